"""A package of parallel functions: its size, and its calls beside the same plugin's when it is
loaded. The suite `typed` times its import."""
import shutil
from collections.abc import Iterator

from bench.setup import PYTHON, Setup
from bench.table import Table
from bench.timing import Command, race_less_starting

STEPS = 10_000_000
LIBRARIES = {"Python": "shipped/__init__.abi3.so", "Lua": "dist/lua/shipped.so",
             "SQLite": "dist/sqlite/shipped.so"}


def run(setup: Setup) -> Iterator[Table]:
    if not all([setup.has(tool, shutil.which(tool))
                for tool in ("wheel", "luarocks", "patchelf", "lua5.4")]):
        return
    folder = setup.folder("packages/drive.py", "packages/drive.lua")
    tenon = Command([setup.tenon / "bin/tenon"], folder)
    tenon.plus("build", "kernels.r").run()
    tenon.plus("package", "kernels.r", "--name", "shipped", "--version", "1", "--local").run()
    shutil.unpack_archive(next(folder.glob("dist/python/*.whl")), folder, "zip")

    table = Table("A package of six parallel functions: kilobytes")
    for host, library in LIBRARIES.items():
        table.add(host, {"Library": (folder / library).stat().st_size / 1000})
    yield table

    env = {"PYTHONPATH": f"{setup.tenon}/lib/python", "TENON_LIB": f"{setup.tenon}/lib",
           "LUA_CPATH": f"dist/lua/?.so;{setup.tenon}/lib/lua/?.so"}
    drivers = {"Python": Command([PYTHON, "drive.py", "python"], folder, env),
               "Lua": Command(["lua5.4", "drive.lua"], folder, env),
               "SQLite": Command([PYTHON, "drive.py", "sqlite"], folder, env)}
    table = Table("A package, beside the plugin when it is loaded: CPU nanoseconds for each step")
    for host, driver in drivers.items():
        for workload in "call", "step":
            costs = race_less_starting({way: driver.plus(way) for way in ("Package", "Loaded")},
                                       setup.rounds, workload, setup.size(STEPS))
            table.add(f"{host}, {workload}", costs, ["Package"], ["Loaded"])
    yield table
