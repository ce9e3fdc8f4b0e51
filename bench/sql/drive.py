"""drive.py TABLE ROWS ROUNDS [EXTENSION]: prints a table's nanoseconds for each row, as JSON.

The contenders take turns in this process, and each gets its best time."""
import json
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any

Rows = dict[str, dict[str, float]]
TABLE, ROWS, ROUNDS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
EXTENSIONS = {"Tenon": "dist/duckdb/lib.duckdb_extension",
              "Hand-written": "./peer.duckdb_extension"}
QUERIES = {
    "scalar": "select sum(polynomial(x)) from t",
    "scalar, with NULLs": "select sum(polynomial(gappy)) from t",
    "scalar of text": "select sum(spaces(s)) from t",
}

# DuckDB shares out a table in groups of this many rows, so a smaller one has only one thread.
ROW_GROUP = 122_880


def race(contenders: Mapping[str, Callable[[], object]], rows: int) -> dict[str, float]:
    def timed(run: Callable[[], object]) -> tuple[int, str]:
        start, answer = time.perf_counter_ns(), run()
        return time.perf_counter_ns() - start, repr(answer)

    runs = [{name: timed(run) for name, run in contenders.items()} for _ in range(ROUNDS)]
    if len(answers := {answer for run in runs for _, answer in run.values()}) > 1:
        sys.exit(f"the answers differ: {answers}")
    return {name: min(run[name][0] for run in runs) / rows for name in contenders}


def ask(db: Any, query: str) -> object:
    return db.execute(query).fetchall()


def open_sqlite(name: str) -> Any:
    db = import_module("sqlite3").connect(":memory:", check_same_thread=False)
    db.enable_load_extension(True)
    db.load_extension(sys.argv[4] if name == "Tenon" else "./peer_sqlite")
    if name == "Tenon":
        ask(db, "select tenon_load('./lib.so')")
    return db


def connections() -> Rows:
    query = partial(ask, query=f"select average(plus(value, 1)) from count_to({ROWS})")

    def ask_both(pool: ThreadPoolExecutor, pair: list[Any]) -> object:
        return [*pool.map(query, pair)]

    pairs = {name: [open_sqlite(name), open_sqlite(name)] for name in EXTENSIONS}
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        return {name: race({"One thread": partial(ask_both, one, pair),
                            "Two threads": partial(ask_both, two, pair)}, 2 * ROWS)
                for name, pair in pairs.items()}


def open_duckdb(name: str, rows: int, threads: int = 1) -> Any:
    db = import_module("duckdb").connect(
        config={"allow_unsigned_extensions": True, "threads": threads})
    if name in EXTENSIONS:
        db.execute(f"load '{EXTENSIONS[name]}'")
    db.execute(f"""create table t as
        select (hash(i) % 100000)::bigint n, (i % 1000)::double x,
            if(hash(i) % 10 = 0, null, x) gappy, 'mortise and tenon ' || i s
        from range({rows}) r(i)""")
    return db


def race_queries(databases: Mapping[str, Any], queries: Mapping[str, str], rows: int) -> Rows:
    return {row: race({name: partial(ask, db, query) for name, db in databases.items()}, rows)
            for row, query in queries.items()}


def extensions() -> Rows:
    return race_queries({name: open_duckdb(name, ROWS) for name in EXTENSIONS},
                        QUERIES | {"table": f"select sum(value) from count_to({ROWS})"}, ROWS)


def functions() -> Rows:
    compute = import_module("pyarrow.compute")
    databases = {name: open_duckdb(name, ROWS) for name in (*EXTENSIONS, "Python", "Arrow")}
    forms: dict[str, tuple[str, Callable[[Any], Any], Callable[[Any], Any]]] = {
        "Python": ("native", lambda x: x * x + 1, lambda s: s.count(" ")),
        "Arrow": ("arrow", lambda x: compute.add(compute.multiply(x, x), 1.0),
                  lambda s: compute.count_substring(s, " ")),
    }
    for name, (form, polynomial, spaces) in forms.items():
        databases[name].create_function("polynomial", polynomial, ["DOUBLE"], "DOUBLE", type=form)
        databases[name].create_function("spaces", spaces, ["VARCHAR"], "BIGINT", type=form)
    return race_queries(databases, QUERIES, ROWS)


def threads() -> Rows:
    rows = 2 * ROW_GROUP * max(2, ROWS // (2 * ROW_GROUP))
    return {name: race({title: partial(ask, open_duckdb(name, rows, count),
                                       "select sum(collatz(n)) from t")
                        for title, count in (("One thread", 1), ("Two threads", 2))}, rows)
            for name in EXTENSIONS}


print(json.dumps({table.__name__: table
                  for table in (connections, extensions, functions, threads)}[TABLE]()))
