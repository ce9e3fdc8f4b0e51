"""drive_duckdb.py EXTENSION ROWS QUERY THREADS: prints the seconds that the query takes on a table
of that many rows. With the extension `python`, the function is Python's."""
import importlib
import sys
import timeit

extension, rows, query, threads = sys.argv[1:]
db = importlib.import_module("duckdb").connect(
    config={"allow_unsigned_extensions": True, "threads": threads})
if extension == "python":
    db.create_function("polynomial", lambda x: x * x + 1, ["DOUBLE"], "DOUBLE")
else:
    db.execute(f"load '{extension}'")
db.execute(f"create table t as select n, n::double x from range({rows}) r(n)")
print(min(timeit.repeat(lambda: db.execute(query.format(rows)).fetchall(), number=1, repeat=3)))
