"""python3 drive.py TABLE N ROUNDS: prints that table's costs, as JSON.

The contenders take turns in one process, and each is given its best time.
"""
import json
import mmap
import os
import sys
import time
import zlib
from array import array
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

tenon = import_module("tenon")
TABLE, N, ROUNDS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
Rows = Iterator[tuple[str, dict[str, float]]]

# Each contender gets its own copy of a loop, since the interpreter specialises it to the callee.
LOOPS = {
    "call": "f = lib.add\nfor i in range(n): x = f(i, 1)",
    "call with reals": "f = lib.hypotenuse\nfor i in range(n): x = f(3.0, 4.0)",
    "call with two arrays of 8": "f = lib.dot\nfor i in range(n): x = f(small, small)",
    "method": "total = lib.Total()\nfor i in range(n): x = total.add(1)",
    "step": "for x in lib.count_to(n): pass",
    "short generator": "f = lib.count_to\nfor i in range(n):\n  for x in f(3): pass",
}


def race(contenders: Mapping[str, Callable[[], object]], unit: float) -> dict[str, float]:
    best, results = dict.fromkeys(contenders, float("inf")), set()
    for _ in range(ROUNDS):
        for name, run in contenders.items():
            start = time.perf_counter()
            results.add(run())
            best[name] = min(best[name], (time.perf_counter() - start) / unit)
    if len(results) > 1:
        sys.exit(f"the results differ: {results}")
    return best


def loop(body: str, lib: object) -> Callable[[], object]:
    names: dict[str, Any] = {}
    exec("def run(lib, n, small):\n " + body.replace("\n", "\n ") + "\n return x", names)
    return partial(names["run"], lib, N, array("f", range(8)))


def calls() -> Rows:
    libraries = {"Tenon": tenon.load("./lib.so")}
    if find_spec("peer"):
        libraries["Cython"] = import_module("peer")
    for row, body in LOOPS.items():
        yield row, race({name: loop(body, lib) for name, lib in libraries.items()}, N / 1e9)


def buffers() -> Rows:
    data, mapped = os.urandom(N), mmap.mmap(-1, N)
    mapped.write(data)
    kinds: dict[str, Any] = {"bytes": data, "mmap": mapped}
    if find_spec("numpy"):
        kinds["NumPy"] = import_module("numpy").frombuffer(data, "u1")
    checksums = {"Tenon": tenon.load("zlib").crc32, "zlib": zlib.crc32}
    for row, buffer in kinds.items():
        yield row, race({name: partial(f, buffer) for name, f in checksums.items()}, 1e-3)


def threads() -> Rows:
    data, crc32 = memoryview(os.urandom(N)), tenon.load("zlib").crc32

    def work(size: int) -> int:
        return sum(crc32(data[start:start + size]) for start in range(0, N, size))

    def share(pool: ThreadPoolExecutor, size: int) -> int:
        return sum(pool.map(work, [size] * 2))

    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        for row, size in (("whole", N), ("in pieces of 256 KB", 1 << 18)):
            yield row, race({"One thread": partial(share, one, size),
                             "Two threads": partial(share, two, size)}, 1e-3)


print(json.dumps(dict({"calls": calls, "buffers": buffers, "threads": threads}[TABLE]())))
