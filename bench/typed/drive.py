"""Times calls, buffers, threads and importing, for whichever peers have been built."""
import mmap
import os
import statistics
import subprocess
import sys
import zlib
from array import array
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bench.turns import Rows, race, race_threads, serve

tenon = import_module("tenon")
PEERS = {"Cython": "peer", "nanobind": "peer_nanobind"}

# Each contender gets its own copy of a loop, since the interpreter specialises it to the callee.
LOOPS = {
    "call": "f = lib.add\nfor i in range(n): x = f(i, 1)",
    "call with reals": "f = lib.hypotenuse\nfor i in range(n): x = f(3.0, 4.0)",
    "call with two arrays of 8": "f = lib.dot\nfor i in range(n): x = f(small, small)",
    "new handle": "f = lib.Total\nfor i in range(n): total = f()\nx = total.add(1)",
    "method": "total = lib.Total()\nfor i in range(n): x = total.add(1)",
    "step": "for x in lib.count_to(n): pass",
    "short generator": "f = lib.count_to\nfor i in range(n):\n  for x in f(3): pass",
}


def loop(body: str, lib: object, steps: int) -> Callable[[], object]:
    names: dict[str, Any] = {}
    exec("def run(lib, n, small):\n " + body.replace("\n", "\n ") + "\n return x", names)
    return partial(names["run"], lib, steps, array("f", range(8)))


def calls(steps: int, rounds: int) -> Rows:
    libraries = {"Tenon": tenon.load("./lib.so")}
    libraries |= {name: import_module(peer) for name, peer in PEERS.items() if find_spec(peer)}
    for row, body in LOOPS.items():
        yield row, race({name: loop(body, lib, steps) for name, lib in libraries.items()},
                        rounds, steps / 1e9)


def buffers(size: int, rounds: int) -> Rows:
    data, mapped = os.urandom(size), mmap.mmap(-1, size)
    mapped.write(data)
    kinds: dict[str, Any] = {"bytes": data, "mmap": mapped}
    if find_spec("numpy"):
        kinds["NumPy"] = import_module("numpy").frombuffer(data, "u1")
    checksums = {"Tenon": tenon.load("zlib").crc32, "zlib": zlib.crc32}
    for row, buffer in kinds.items():
        yield row, race({name: partial(f, buffer) for name, f in checksums.items()}, rounds, 1e-3)


def threads(size: int, rounds: int) -> Rows:
    """crc32 keeps a core full, so Python's own shows how much of a second one the machine gives."""
    data = memoryview(os.urandom(size))
    functions = {"FNV-1a": tenon.load("./lib.so").fnv, "crc32": tenon.load("zlib").crc32,
                 "Python's own crc32": zlib.crc32}

    def work(function: Callable[[memoryview], int], piece: int) -> int:
        return sum(function(data[start:start + piece]) for start in range(0, size, piece))

    for name, function in functions.items():
        for row, piece in (("whole", size), ("in pieces of 256 KB", 1 << 18)):
            yield f"{name}, {row}", race_threads(partial(work, function), [piece] * 2, rounds)


def imports(_: int, rounds: int) -> Rows:
    def microseconds(code: str) -> float:
        timed = f"from time import perf_counter as now\nstart = now()\n{code}\nprint(now() - start)"
        return float(subprocess.check_output([sys.executable, "-c", timed])) * 1e6

    for row, modules in (("all", {"Tenon": "our_lib", "Cython": "peer"}),
                         ("a function and a class", {"Tenon": "our_scalars", "Cython": "scalars"})):
        for more, code in ("", ""), (", and a first call", "; lib.hypotenuse(3.0, 4.0)"):
            runs = [{name: microseconds(f"import {module} as lib{code}")
                     for name, module in modules.items() if find_spec(module)}
                    for _ in range(rounds)]
            yield row + more, {name: statistics.median(run[name] for run in runs)
                               for name in runs[0]}


serve(calls, buffers, threads, imports)
