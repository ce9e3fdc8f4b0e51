"""Typed, parallel functions from Python, beside Cython, nanobind and the standard library."""
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.setup import PYTHON, SOURCES, Setup
from bench.table import Table
from bench.timing import Command

# Where `scripts/conda-environment peers` puts them.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
PEERS = Path(os.environ.get("TENON_CONDA", CACHE / "tenon-conda")) / "peers"
DIRECTIVES = ("boundscheck=False,wraparound=False,initializedcheck=False,cdivision=True,"
              "binding=False,always_allow_keywords=False,auto_pickle=False")
STEPS, BYTES = 100_000, 100_000_000


def compile_peer(folder: Path, compiler: str, module: str, *arguments: str | Path) -> None:
    headers, = PEERS.glob("include/python3.*")
    Command([compiler, "-O3", "-DNDEBUG", "-shared", "-fPIC", "-fno-plt", "-fvisibility=hidden",
             "-s", f"-I{headers}", *arguments, "-o", f"{module}.so"], folder).run()


def build_cython(folder: Path, module: str = "peer") -> None:
    Command([PEERS / "bin/cython", "-3", "-X", DIRECTIVES, f"{module}.pyx"], folder).run()
    compile_peer(folder, "cc", module, f"{module}.c", "-lm")


def build_nanobind(folder: Path, home: Path) -> None:
    compile_peer(folder, "c++", "peer_nanobind", "-std=c++17", "-fno-strict-aliasing",
                 "-ffunction-sections", "-Wl,--gc-sections", f"-I{home}/include",
                 f"-I{home}/ext/robin_map/include", f"-idirafter{PEERS}/include",
                 "peer_nanobind.cpp", home / "src/nb_combined.cpp")


def build_package(setup: Setup, folder: Path, source: str) -> None:
    Command([setup.tenon / "bin/tenon", "package", f"{source}.r", "-lm", "--name", f"our_{source}",
             "--version", "1", "--for", "python", "--local"], folder).run()
    shutil.unpack_archive(next(folder.glob(f"dist/python/our_{source}-*.whl")), folder, "zip")


def driver(setup: Setup, folder: Path, python: str | Path) -> Command:
    return Command([python, "-B", "drive.py"], folder,
                   {"PYTHONPATH": f"{setup.tenon}/lib/python{os.pathsep}{SOURCES.parent}"})


def filled(table: Table, command: Command, peers: Sequence[str], ours: str = "Tenon") -> Table:
    for row, costs in json.loads(command.run()).items():
        table.add(row, costs, [ours], peers)
    return table


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder(*(f"typed/{name}" for name in (
        "lib.r", "scalars.r", "drive.py", "peer.pyx", "scalars.pyx", "peer_nanobind.cpp")))
    Command([setup.tenon / "bin/tenon", "build", "lib.r", "-lm"], folder).run()
    if has_peers := setup.has("Cython", (PEERS / "bin/cython").exists()):
        build_cython(folder)
        build_cython(folder, "scalars")
    nanobind = [*PEERS.glob("lib/python3.*/site-packages/nanobind")]
    if setup.has("nanobind", nanobind and shutil.which("c++")):
        build_nanobind(folder, nanobind[0])

    drive = driver(setup, folder, PEERS / "bin/python" if has_peers else PYTHON)
    yield filled(Table("Parallel functions from Python: nanoseconds each, and the ratio to Cython",
                       headline="Parallel functions from Python, beside Cython", charted=True),
                 drive.plus("calls", setup.size(STEPS), 5 * setup.rounds), ["Cython"])
    if setup.has("wheel", shutil.which("wheel")):
        for source in "lib", "scalars":
            build_package(setup, folder, source)
        yield filled(Table("Importing them as a package: microseconds"),
                     drive.plus("imports", 0, 5 * setup.rounds), ["Cython"])

    # The system's Python has the same zlib as the plugin does.
    drive, size = driver(setup, folder, PYTHON), setup.size(BYTES)
    yield filled(Table(f"crc32 of {size:,} bytes from Python: milliseconds"),
                 drive.plus("buffers", size, setup.rounds), ["zlib"])
    yield filled(Table(f"A hash of {size // 2:,} bytes, twice, from Python: elapsed milliseconds"),
                 drive.plus("threads", size // 2, 2 * setup.rounds), ["One thread"], "Two threads")
