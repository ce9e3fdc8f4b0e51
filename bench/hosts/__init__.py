"""What the same plugin costs from the other hosts, beside code written for each of them."""
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.boundary import WORKLOADS, build_c_drivers, build_c_host, hand_written_peers
from bench.setup import PYTHON, Setup
from bench.table import Table
from bench.timing import Command, elapsed, race_for_each_step, race_less_starting

STEPS = 2_000_000
SERIES = "generate_series(1, {})"
QUERIES = {
    "row": ("select sum(value) from count_to({})", f"select sum(value) from {SERIES}"),
    "call": (f'select sum("add"(value, 0)) from {SERIES}',
             f"select sum(max(value, 0)) from {SERIES}"),
    "join": (f"select sum(b.value) from {SERIES} a, count_to(a.value % 4) b",
             f"select sum(b.value) from {SERIES} a, generate_series(1, a.value % 4) b"),
}


def script_hosts(setup: Setup, suite: str) -> dict[str, dict[str, Command]]:
    """For each interpreter, the suite's driver on its two plugins and its hand-written module."""
    hosts = {host: {"Hand-written": driver}
             for host, driver in hand_written_peers(setup, suite).items()}
    lib = setup.tenon / "lib"
    env = {"LUA_CPATH": f"{lib}/lua/?.so", "PYTHONPATH": f"{lib}/python"}
    ours = {"Lua 5.4": ["lua5.4", "drive_tenon.lua"], "CPython": [PYTHON, "drive_tenon.py"]}
    for form, source in ("Untyped", "lib.r"), ("Typed", "typed.r"):
        folder = setup.folder(f"{suite}/{source}", f"{suite}/drive.lua", f"{suite}/drive.py",
                              "hosts/drive_tenon.lua", "hosts/drive_tenon.py")
        Command([setup.tenon / "bin/tenon", "build", source, "-o", "lib.so"], folder).run()
        for host, drivers in hosts.items():
            drivers[form] = Command(ours[host], folder, env)
    return hosts


def add_forms(table: Table, row: str, costs: Mapping[str, float]) -> None:
    """The ratio is that of the typed form, if there is one."""
    table.add(row, costs, ["Typed" if "Typed" in costs else "Untyped"], ["Hand-written"])


def lua_and_python(setup: Setup, folder: Path, steps: int) -> Iterator[Table]:
    for host, drivers in script_hosts(setup, "boundary").items():
        table = Table(f"From {host}: CPU nanoseconds for each of {steps:,} steps",
                      headline=f"From {host}, beside a hand-written module")
        for workload in WORKLOADS:
            contenders = dict(drivers)
            if (host, workload) == ("CPython", "call") and setup.has_python_module("cffi"):
                contenders["cffi"] = Command([PYTHON, "drive_cffi.py"], folder)
            add_forms(table, workload,
                      race_less_starting(contenders, setup.rounds, workload, steps))
        yield table


def c_and_sqlite(setup: Setup, folder: Path, steps: int) -> Table:
    table = Table("Untyped functions from C and SQLite: CPU nanoseconds for each step, beside a "
                  "bare pointer call and SQLite's own functions")

    def add(row: str, ours: Command, theirs: Command, count: int) -> None:
        table.add(row, race_for_each_step({"Tenon": ours, "Native": theirs}, setup.rounds, count),
                  ["Tenon"], ["Native"])

    drive = Command([folder / "drive"], folder)
    for workload in ("call", "yield"):
        add(f"C {workload}", drive.plus("tenon", workload, 10 * steps),
            drive.plus("pointer", workload, 10 * steps), 10 * steps)
    if setup.has("sqlite3", shutil.which("sqlite3")):
        shell = Command(["sqlite3", ":memory:", f".load '{setup.tenon}/lib/tenon_sqlite'",
                         "select tenon_load('./lib.so')"], folder)
        for row, (ours, theirs) in QUERIES.items():
            add(f"SQLite {row}", shell.plus(ours.format(steps)), shell.plus(theirs.format(steps)),
                steps)
    return table


def direct_entries(setup: Setup, folder: Path, steps: int) -> Iterator[Table]:
    Command([setup.tenon / "bin/tenon", "build", "typed.r"], folder).run()
    drive = build_c_host(setup, folder, "drive_direct")
    threads = {"One thread": 1, "Two threads": 2}
    runs = elapsed({f"{workload}, {name.lower()}": drive.plus(workload, steps, count)
                    for workload in ("pointer", "call", "yield", "method")
                    for name, count in threads.items()}, setup.rounds, steps)

    table = Table("From C, by the direct entry: elapsed nanoseconds for each step",
                  headline="From C, beside a bare pointer call")
    for workload in ("call", "yield"):
        for name in map(str.lower, threads):
            table.add(f"{workload}, {name}", {"Tenon": runs[f"{workload}, {name}"],
                                              "Bare pointer": runs[f"pointer, {name}"]},
                      peers=["Bare pointer"])
    yield table

    # The bare pointer shows how much of a second core the machine really gives.
    table = Table("From two threads of C: elapsed nanoseconds for each step")
    for workload in ("pointer", "call", "yield", "method"):
        table.add(workload, {name: runs[f"{workload}, {name.lower()}"] for name in threads},
                  ["Two threads"], ["One thread"])
    yield table


def run(setup: Setup) -> Iterator[Table]:
    folder = build_c_drivers(setup, "boundary/drive.py", "boundary/typed.r",
                             "hosts/drive_cffi.py", "hosts/drive_direct.c")
    steps = setup.size(STEPS // 1000) * 1000
    yield from lua_and_python(setup, folder, steps)
    yield c_and_sqlite(setup, folder, steps)
    yield from direct_entries(setup, folder, 25 * steps)
