"""python3 drive.py HOST WAY WORKLOAD N: runs one workload and prints its checksum."""
import os
import sqlite3
import sys
from importlib import import_module

HOST, WAY, WORKLOAD, STEPS = *sys.argv[1:4], int(sys.argv[4])
QUERIES = {"call": 'SELECT max("add"(value, 1)) FROM count_to(?)',
           "step": "SELECT max(value) FROM count_to(?)"}


def in_python() -> int:
    lib = (import_module("shipped") if WAY == "Package" else
           import_module("tenon").load("./kernels.so"))
    add, last = lib.add, 0
    if WORKLOAD == "call":
        for i in range(STEPS):
            last = add(i, 1)
    else:
        for last in lib.count_to(STEPS):
            pass
    return last


def in_sqlite() -> object:
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    if WAY == "Package":
        db.load_extension("dist/sqlite/shipped")
    else:
        db.load_extension(f"{os.environ['TENON_LIB']}/tenon_sqlite")
        db.execute("SELECT tenon_load('./kernels.so')").fetchall()
    return db.execute(QUERIES[WORKLOAD], [STEPS]).fetchone()


print(in_python() if HOST == "python" else in_sqlite())
