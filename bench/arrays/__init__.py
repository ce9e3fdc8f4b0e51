"""Whole arrays from Python, beside Cython and numba, from the conda environment `peers`."""
import statistics
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import Command, check_outputs
from bench.typed import PEERS, build_cython

ELEMENTS = 10_000_000


def race_inside(contenders: dict[str, Command], rounds: int) -> dict[str, float]:
    """The median of the seconds that each driver prints, since importing numba takes far longer."""
    runs = [{name: command.run().split() for name, command in contenders.items()}
            for _ in range(rounds)]
    check_outputs({name: printed[0] for name, printed in runs[0].items()})
    return {name: statistics.median(float(run[name][1]) for run in runs) for name in contenders}


def run(setup: Setup) -> Iterator[Table]:
    programs = PEERS / "bin"
    if not all([setup.has(peer, (programs / peer.lower()).exists())
                for peer in ("Cython", "numba")]):
        return
    folder = setup.folder(*(f"arrays/{name}" for name in (
        "lib.r", "drive.py", "peer.pyx", "peer_numba.py")))
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    build_cython(folder)

    drive = Command([programs / "python", "drive.py"], folder,
                    {"PYTHONPATH": f"{setup.tenon}/lib/python"})
    modules = {"Tenon": "tenon", "Cython": "peer", "numba": "peer_numba"}
    n = setup.size(ELEMENTS)
    table = Table(f"Whole arrays from Python: CPU nanoseconds for each of {n:,} elements")
    for row, workload, peers in (("generator into NumPy", "drain", ["Cython"]),
                                 ("x * x + 1", "poly", ["Cython", "numba"]),
                                 ("Collatz", "collatz", ["Cython", "numba"])):
        seconds = race_inside({name: drive.plus(workload, n, modules[name])
                               for name in ("Tenon", *peers)}, setup.rounds)
        table.add(row, {name: each / n * 1e9 for name, each in seconds.items()}, ["Tenon"], peers)
    yield table
