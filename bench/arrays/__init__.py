"""Whole arrays from Python, beside Cython and numba, from the conda environment `peers`."""
import os
import statistics
from collections.abc import Iterator
from pathlib import Path

from bench.setup import Setup
from bench.table import Table
from bench.timing import Command, check_outputs

ELEMENTS = 10_000_000


def race_inside(contenders: dict[str, Command], rounds: int) -> dict[str, float]:
    """The median of the seconds that each driver prints, since importing numba takes far longer."""
    runs = [{name: command.run().split() for name, command in contenders.items()}
            for _ in range(rounds)]
    check_outputs({name: printed[0] for name, printed in runs[0].items()})
    return {name: statistics.median(float(run[name][1]) for run in runs) for name in contenders}


def run(setup: Setup) -> Iterator[Table]:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    programs = Path(os.environ.get("TENON_CONDA", cache / "tenon-conda")) / "peers/bin"
    if not all([setup.has(peer, (programs / peer.lower()).exists())
                for peer in ("Cython", "numba")]):
        return
    folder = setup.folder(*(f"arrays/{name}" for name in (
        "lib.r", "drive.py", "peer_cython.pyx", "peer_numba.py")))
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    Command([programs / "cython", "peer_cython.pyx"], folder).run()
    flags = Command([programs / "python3-config", "--includes"], folder).run().decode().split()
    Command(["cc", "-O3", "-shared", "-fPIC", *flags, "peer_cython.c", "-o", "peer_cython.so"],
            folder).run()

    drive = Command([programs / "python", "drive.py"], folder,
                    {"PYTHONPATH": f"{setup.tenon}/lib/python"})
    modules = {"Tenon": "tenon", "Cython": "peer_cython", "numba": "peer_numba"}
    n = setup.size(ELEMENTS)
    table = Table(f"Whole arrays from Python: CPU nanoseconds for each of {n:,} elements")
    for row, workload, peers in (("generator into NumPy", "drain", ["Cython"]),
                                 ("x * x + 1", "poly", ["Cython", "numba"]),
                                 ("Collatz", "collatz", ["Cython", "numba"])):
        seconds = race_inside({name: drive.plus(workload, n, modules[name])
                               for name in ("Tenon", *peers)}, setup.rounds)
        table.add(row, {name: each / n * 1e9 for name, each in seconds.items()}, ["Tenon"], peers)
    yield table
