"""What it costs to call a plain C function, with no plugin."""
import shutil
from collections.abc import Iterator

from bench.setup import PYTHON, SOURCES, Setup, build_extension
from bench.table import Table
from bench.timing import Command, race_less_starting

WORKLOADS = {"add": "two integers", "scale": "double and int", "peek": "integer and pointer",
             "first": "buffer and size", "mix": "six, mixed", "measure": "integer and string"}
STEPS = 10_000_000
PYTHON_SHARE = 10  # Python is given a tenth of the steps.


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder(*(f"ffi/{name}" for name in (
        "plain.c", "bare.c", "drive.icn", "drive.lua", "drive.py")))
    prototypes = (SOURCES / "ffi/prototypes.txt").read_text()
    build_extension(folder, "plain", "libffi")
    Command(["cc", "-O2", "bare.c", "-o", "bare", "-lffi", "-ldl"], folder).run()

    quick = {"Tenon": Command([setup.tenon / "bin/tenon", "run", "drive.icn", prototypes], folder),
             "ffi_call": Command(["./bare"], folder)}
    if setup.has("LuaJIT", shutil.which("luajit")):
        quick["LuaJIT"] = Command(["luajit", "drive.lua", prototypes], folder)
    slow = {name: Command([PYTHON, "drive.py", name, prototypes], folder)
            for name in ("ctypes", "cffi") if setup.has_python_module(name)}

    table = Table("A plain C function: CPU nanoseconds a call. The ratio is ffi_call to Tenon",
                  headline="A plain C function from Icon, beside `ffi_call` from C")
    for workload, label in WORKLOADS.items():
        costs: dict[str, float] = {}
        for drivers, steps in ((quick, setup.size(STEPS)),
                               (slow, setup.size(STEPS // PYTHON_SHARE))):
            costs |= race_less_starting(drivers, setup.rounds, workload, steps)
        table.add(label, costs, ["Tenon"], ["ffi_call"])
    yield table
