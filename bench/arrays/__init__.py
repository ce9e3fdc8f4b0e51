"""Whole arrays from Python, beside Cython and numba, from the conda environment `peers`."""
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import Command
from bench.typed import PEERS, build_cython, driver, filled

ELEMENTS = 10_000_000


def run(setup: Setup) -> Iterator[Table]:
    programs = PEERS / "bin"
    if not all([setup.has(peer, (programs / peer.lower()).exists())
                for peer in ("Cython", "numba")]):
        return
    folder = setup.folder(*(f"arrays/{name}" for name in (
        "lib.r", "drive.py", "peer.pyx", "peer_numba.py")))
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    build_cython(folder)

    drive, n = driver(setup, folder, programs / "python"), setup.size(ELEMENTS)
    yield filled(Table(f"Whole arrays from Python: nanoseconds for each of {n:,} elements",
                       headline="Whole arrays from Python, beside Cython and numba"),
                 drive.plus("kernels", n, setup.rounds), ["Cython", "numba"])
    yield filled(Table(f"Collatz on {n // 10:,} elements, twice: elapsed milliseconds"),
                 drive.plus("threads", n // 10, setup.rounds), ["One thread"], "Two threads")
