"""What the same plugin costs from the other hosts, beside code written for each of them."""
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.boundary import WORKLOADS, build_c_drivers, build_c_host, hand_written_peers
from bench.setup import PYTHON, Setup
from bench.sql import elapsed, on_two_threads
from bench.table import Table
from bench.timing import Command, race_for_each_step

STEPS = 10_000_000
SERIES = "generate_series(1, {})"
QUERIES = {
    "row": ("select sum(value) from count_to({})", f"select sum(value) from {SERIES}"),
    "call": (f'select sum("add"(value, 0)) from {SERIES}',
             f"select sum(max(value, 0)) from {SERIES}"),
    "join": (f"select sum(b.value) from {SERIES} a, count_to(a.value % 4) b",
             f"select sum(b.value) from {SERIES} a, generate_series(1, a.value % 4) b"),
}


def script_hosts(setup: Setup, suite: str) -> dict[str, dict[str, Command]]:
    """For each interpreter, the suite's driver on its plugin and on its hand-written module."""
    folder = setup.folder(f"{suite}/lib.r", f"{suite}/drive.lua", f"{suite}/drive.py",
                          "hosts/drive_tenon.lua", "hosts/drive_tenon.py")
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    lib = setup.tenon / "lib"
    ours = {
        "Lua 5.4": Command(["lua5.4", "drive_tenon.lua"], folder, {"LUA_CPATH": f"{lib}/lua/?.so"}),
        "CPython": Command([PYTHON, "drive_tenon.py"], folder, {"PYTHONPATH": f"{lib}/python"}),
    }
    return {host: {"Tenon": ours[host], "Hand-written": hand_written}
            for host, hand_written in hand_written_peers(setup, suite).items()}


def lua_and_python(setup: Setup, folder: Path, steps: int) -> Iterator[Table]:
    for host, drivers in script_hosts(setup, "boundary").items():
        table = Table(f"From {host}: CPU nanoseconds for each of {steps:,} steps",
                      headline=f"From {host}, beside a hand-written module")
        for workload in WORKLOADS:
            contenders = dict(drivers)
            if (host, workload) == ("CPython", "call") and setup.has_python_module("cffi"):
                contenders["cffi"] = Command([PYTHON, "drive_cffi.py"], folder)
            commands = {name: driver.plus(workload, steps) for name, driver in contenders.items()}
            table.add(workload, race_for_each_step(commands, setup.rounds, steps),
                      ["Tenon"], ["Hand-written"])
        yield table


def c_and_sqlite(setup: Setup, folder: Path, steps: int) -> Table:
    table = Table("From C and SQLite: CPU nanoseconds for each step, beside a bare pointer call "
                  "and SQLite's own functions")

    def add(row: str, ours: Command, theirs: Command, count: int) -> None:
        table.add(row, race_for_each_step({"Tenon": ours, "Native": theirs}, setup.rounds, count),
                  ["Tenon"], ["Native"])

    drive = Command([folder / "drive"], folder)
    for workload in ("call", "yield"):
        add(f"C {workload}", drive.plus(workload, 5 * steps), drive.plus("pointer", 5 * steps),
            5 * steps)
    if setup.has("sqlite3", shutil.which("sqlite3")):
        shell = Command(["sqlite3", ":memory:", f".load '{setup.tenon}/lib/tenon_sqlite'",
                         "select tenon_load('./lib.so')"], folder)
        for row, (ours, theirs) in QUERIES.items():
            add(f"SQLite {row}", shell.plus(ours.format(steps)), shell.plus(theirs.format(steps)),
                steps)
    return table


def direct_entries(setup: Setup, folder: Path, steps: int) -> Iterator[Table]:
    Command([setup.tenon / "bin/tenon", "build", "kernels.r"], folder).run()
    drive = build_c_host(setup, folder, "drive_direct")
    table = Table("From C, by the direct entry: elapsed nanoseconds for each step")
    for workload in ("call", "yield"):
        for threads, row in (1, workload), (2, f"{workload}, two threads"):
            drivers = {"Tenon": drive.plus(workload, steps, threads),
                       "Bare pointer": drive.plus("pointer", steps, threads)}
            table.add(row, elapsed(drivers, setup.rounds, steps), peers=["Bare pointer"])
    yield table

    table = Table("From two threads of C: elapsed nanoseconds for each step")
    on_two_threads(table, "direct call", drive.plus("call", steps), setup.rounds, steps)
    yield table


def run(setup: Setup) -> Iterator[Table]:
    folder = build_c_drivers(setup, "boundary/drive.py", "hosts/drive_cffi.py",
                             "hosts/drive_direct.c")
    steps = setup.size(STEPS // 1000) * 1000
    yield from lua_and_python(setup, folder, steps)
    yield c_and_sqlite(setup, folder, steps)
    yield from direct_entries(setup, folder, 20 * steps)
