"""Typed, parallel functions from Python, beside Cython and the standard library."""
import json
import os
from collections.abc import Iterator
from pathlib import Path

from bench.setup import PYTHON, Setup
from bench.table import Table
from bench.timing import Command

# Where `scripts/conda-environment peers` puts them.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
PEERS = Path(os.environ.get("TENON_CONDA", CACHE / "tenon-conda")) / "peers"
STEPS, BYTES = 200_000, 100_000_000


def build_cython(folder: Path) -> None:
    headers, = PEERS.glob("include/python3.*")
    Command([PEERS / "bin/cython", "peer.pyx"], folder).run()
    Command(["cc", "-O3", "-DNDEBUG", "-shared", "-fPIC", f"-I{headers}", "peer.c", "-lm", "-o",
             "peer.so"], folder).run()


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder("typed/lib.r", "typed/peer.pyx", "typed/drive.py")
    Command([setup.tenon / "bin/tenon", "build", "lib.r", "-lm"], folder).run()
    if has_peers := setup.has("Cython", (PEERS / "bin/cython").exists()):
        build_cython(folder)

    def measure(table: Table, python: str | Path, name: str, size: int, rounds: int,
                ours: str, peer: str) -> Table:
        driver = Command([python, "drive.py"], folder, {"PYTHONPATH": f"{setup.tenon}/lib/python"})
        for row, costs in json.loads(driver.plus(name, size, rounds).run()).items():
            table.add(row, costs, [ours], [peer])
        return table

    size = setup.size(BYTES)
    yield measure(Table("Parallel functions from Python: nanoseconds each",
                        headline="Parallel functions from Python, beside Cython"),
                  PEERS / "bin/python" if has_peers else PYTHON, "calls", setup.size(STEPS),
                  10 * setup.rounds, "Tenon", "Cython")
    # The system's Python has the same zlib as the plugin does.
    yield measure(Table(f"crc32 of {size:,} bytes from Python: milliseconds"),
                  PYTHON, "buffers", size, 2 * setup.rounds, "Tenon", "zlib")
    yield measure(Table(f"crc32 of {size:,} bytes, twice, from Python: elapsed milliseconds"),
                  PYTHON, "threads", size, 2 * setup.rounds, "Two threads", "One thread")
