"""threads_sqlite.py EXTENSION QUERY THREADS: prints the seconds that it takes to run the query
twice, on that many connections, each with a thread."""
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor

extension, query, threads = sys.argv[1:]


def run(_: int) -> object:
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(extension)
    db.execute("select tenon_load('./lib.so')")
    return db.execute(query).fetchone()


with ThreadPoolExecutor(int(threads)) as pool:
    start = time.perf_counter()
    first, second = pool.map(run, range(2))
    print(time.perf_counter() - start)
assert first == second
