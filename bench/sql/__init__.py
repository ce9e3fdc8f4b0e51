"""Typed functions in SQL, beside extensions that are written by hand, and on two threads."""
import shutil
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.setup import PYTHON, SOURCES, Setup, build_extension
from bench.table import Table
from bench.timing import Command, race_for_each_step

ROWS = 10_000_000
SQLITE_QUERIES = {
    "scalar": "select sum(plus(value, 1)) from generate_series(1, {})",
    "scalar of text":
        "select sum(spaces('mortise and tenon ' || value)) from generate_series(1, {})",
    "row": "select sum(value) from count_to({})",
    "short table": "select sum(b.value) from generate_series(1, {}) a, count_to(a.value % 4) b",
    "aggregate": "select average(value) from generate_series(1, {})",
}


def elapsed(drivers: Mapping[str, Command], rounds: int, rows: int) -> dict[str, float]:
    """The median nanoseconds for each row, of drivers that print how many seconds they took."""
    runs = [{name: float(driver.run()) for name, driver in drivers.items()} for _ in range(rounds)]
    return {name: statistics.median(run[name] for run in runs) / rows * 1e9 for name in drivers}


def on_two_threads(table: Table, row: str, driver: Command, rounds: int, rows: int) -> None:
    drivers = {"One thread": driver.plus(1), "Two threads": driver.plus(2)}
    table.add(row, elapsed(drivers, rounds, rows), ["Two threads"], ["One thread"])


def sqlite(setup: Setup, folder: Path, rows: int) -> Iterator[Table]:
    build_extension(folder, "peer_sqlite", "sqlite3")
    extension = setup.tenon / "lib/tenon_sqlite"
    shell = Command(["sqlite3", ":memory:"], folder)
    shells = {"Tenon": shell.plus(f".load '{extension}'",
                                  "select 1 where tenon_load('./lib.so') = 0"),
              "Hand-written": shell.plus(".load ./peer_sqlite")}
    table = Table("From SQLite: CPU nanoseconds for each row",
                  headline="From SQLite, beside a hand-written extension")
    for row, query in SQLITE_QUERIES.items():
        commands = {name: each.plus(query.format(rows)) for name, each in shells.items()}
        table.add(row, race_for_each_step(commands, setup.rounds, rows), peers=["Hand-written"])
    yield table

    table = Table("From two SQLite connections: elapsed nanoseconds for each row")
    driver = Command([PYTHON, "threads_sqlite.py", extension], folder)
    on_two_threads(table, "table, scalar and aggregate",
                   driver.plus(f"select average(plus(value, 1)) from count_to({rows})"),
                   setup.rounds, 2 * rows)
    yield table


def build_for_duckdb(setup: Setup, folder: Path) -> dict[str, Path]:
    headers = Command([SOURCES.parent / "scripts/duckdb-headers"], folder).run().decode().strip()
    ours, peer = folder / "dist/duckdb/lib.duckdb_extension", folder / "peer.duckdb_extension"
    Command([setup.tenon / "bin/tenon", "package", "lib.r", "--name", "lib", "--version", "1",
             "--for", "duckdb"], folder).run()
    Command(["cc", "-O3", "-shared", "-fPIC", f"-I{headers}", "peer_duckdb.c", "-o", peer],
            folder).run()
    peer.write_bytes(peer.read_bytes() + ours.read_bytes()[-512:])  # What DuckDB checks first.
    return {"Tenon": ours, "Hand-written": peer}


def duckdb(setup: Setup, folder: Path, rows: int) -> Iterator[Table]:
    home = Command([SOURCES.parent / "scripts/conda-environment", "duckdb"], folder).run()
    driver = Command([f"{home.decode().strip()}/bin/python3", "drive_duckdb.py"], folder)
    extensions = build_for_duckdb(setup, folder)
    scalar = "select sum(polynomial(x)) from t"
    table = Table("From DuckDB, on one thread: elapsed nanoseconds for each row")
    for row, query in {"scalar": scalar, "table": "select sum(value) from count_to({})"}.items():
        drivers = {name: driver.plus(file, rows, query, 1) for name, file in extensions.items()}
        table.add(row, elapsed(drivers, setup.rounds, rows), peers=["Hand-written"])
    few = max(1, rows // 10)
    python = elapsed({"Python": driver.plus("python", few, scalar, 1)}, setup.rounds, few)
    table.add("scalar, beside Python", {"Tenon": table.costs["scalar"]["Tenon"]} | python,
              peers=["Python"])
    yield table

    table = Table("From DuckDB's threads: elapsed nanoseconds for each row")
    on_two_threads(table, "scalar", driver.plus(extensions["Tenon"], few,
                                                "select sum(collatz(n)) from t"), setup.rounds, few)
    yield table


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder("sql/lib.r", "sql/peer_sqlite.c", "sql/threads_sqlite.py",
                          "sql/peer_duckdb.c", "sql/drive_duckdb.py")
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    if setup.has("sqlite3", shutil.which("sqlite3")):
        yield from sqlite(setup, folder, setup.size(ROWS))
    if setup.has("DuckDB", shutil.which("micromamba") and shutil.which("npm")):
        yield from duckdb(setup, folder, setup.size(ROWS))
