"""Typed functions in SQL, beside extensions that are written by hand, and on two threads."""
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.setup import PYTHON, SOURCES, Setup, build_extension
from bench.table import Table
from bench.timing import Command, race

ROWS = 5_000_000
SQLITE_QUERIES = {
    "scalar": "select sum(plus(value, 1)) from generate_series(1, {})",
    "scalar of text":
        "select sum(spaces('mortise and tenon ' || value)) from generate_series(1, {})",
    "row": "select sum(value) from count_to({})",
    "short table": "select sum(b.value) from generate_series(1, {}) a, count_to(a.value % 4) b",
    "aggregate": "select average(value) from generate_series(1, {})",
    "aggregate with no remove": "select total_of(value) from generate_series(1, {})",
}


def on_two_threads(title: str, driver: Command) -> Table:
    """The hand-written row shows what the machine allows."""
    table = Table(f"{title}: elapsed nanoseconds for each row")
    for row, costs in json.loads(driver.run()).items():
        table.add(row, costs, ["Two threads"], ["One thread"])
    return table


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
        idle, busy = (race({name: each.plus(query.format(n)) for name, each in shells.items()},
                           2 * setup.rounds - 1) for n in (1, rows))
        table.add(row, {name: (busy[name] - idle[name]) / rows * 1e9 for name in shells},
                  peers=["Hand-written"])
    yield table
    yield on_two_threads("A table, a scalar and an aggregate on two SQLite connections", Command(
        [PYTHON, "drive.py"], folder).plus("connections", rows // 2, 4 * setup.rounds, extension))


def build_for_duckdb(setup: Setup, folder: Path) -> None:
    headers = Command([SOURCES.parent / "scripts/duckdb-headers"], folder).run().decode().strip()
    ours, peer = folder / "dist/duckdb/lib.duckdb_extension", folder / "peer.duckdb_extension"
    Command([setup.tenon / "bin/tenon", "package", "lib.r", "--name", "lib", "--version", "1",
             "--for", "duckdb"], folder).run()
    Command(["cc", "-O3", "-shared", "-fPIC", f"-I{headers}", "peer_duckdb.c", "-o", peer],
            folder).run()
    peer.write_bytes(peer.read_bytes() + ours.read_bytes()[-512:])  # What DuckDB checks first.


def duckdb(setup: Setup, folder: Path, rows: int) -> Iterator[Table]:
    home = Command([SOURCES.parent / "scripts/conda-environment", "dataframes"], folder).run()
    driver = Command([f"{home.decode().strip()}/bin/python3", "drive.py"], folder)
    build_for_duckdb(setup, folder)
    table = Table("From DuckDB, on one thread: elapsed nanoseconds for each row",
                  headline="From DuckDB, beside a hand-written extension")
    for row, costs in json.loads(driver.plus("extensions", rows, 10 * setup.rounds).run()).items():
        table.add(row, costs, peers=["Hand-written"])
    yield table

    table = Table("The same, beside DuckDB's Python functions, of a row and of Arrow arrays",
                  headline="From DuckDB, beside its Python functions")
    figures = json.loads(driver.plus("functions", max(1, rows // 5), setup.rounds).run())
    for peer in "Python", "Arrow":
        for row, costs in figures.items():
            # The hand-written extension shows the limit: most of its time is DuckDB's own.
            table.add(f"{row}; {peer}", {"Tenon": costs["Tenon"], "Peer": costs[peer],
                                         "Hand-written": costs["Hand-written"]},
                      peers=["Peer"])
    yield table
    yield on_two_threads("A scalar on DuckDB's threads",
                         driver.plus("threads", rows // 2, 2 * setup.rounds))


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder("sql/lib.r", "sql/peer_sqlite.c", "sql/peer_duckdb.c", "sql/drive.py")
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    if setup.has("sqlite3", shutil.which("sqlite3")):
        yield from sqlite(setup, folder, setup.size(ROWS))
    if setup.has("DuckDB", shutil.which("micromamba") and shutil.which("npm")):
        yield from duckdb(setup, folder, setup.size(ROWS))
