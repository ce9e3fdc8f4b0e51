"""What it costs to cross from a script into native code."""
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.setup import PYTHON, SOURCES, Setup, build_extension, icon_environment
from bench.table import Table
from bench.timing import Command, race_less_starting

WORKLOADS = ("call", "yield", "short", "string", "list", "method")
STEPS = 5_000_000


def icon_driver(setup: Setup, home: Path, *rtt_flags: str, suite: str = "boundary") -> Command:
    folder = setup.folder("Makefile", f"{suite}/lib.r", f"{suite}/drive.icn")
    env = icon_environment(home)
    Command(["make", "lib.so", "drive", f"RTT_FLAGS={' '.join(rtt_flags)}"], folder, env).run()
    return Command([folder / "drive"], folder, env)


def hand_written_peers(setup: Setup, suite: str = "boundary") -> dict[str, Command]:
    peers = {}
    for peer, program, package, module, driver in (
            ("Lua 5.4", "lua5.4", "lua5.4", "peer_lua", "drive.lua"),
            ("CPython", PYTHON, "python3", "peer_python", "drive.py")):
        if setup.has_package(peer, program, package):
            folder = setup.folder(f"{suite}/{module}.c", f"{suite}/{driver}")
            build_extension(folder, module, package)
            peers[peer] = Command([program, driver], folder)
    return peers


def build_c_host(setup: Setup, folder: Path, name: str) -> Command:
    lib = setup.tenon / "lib"
    Command(["cc", "-O2", "-pthread", f"-I{setup.tenon}/include", f"{name}.c", f"-L{lib}",
             f"-Wl,-rpath,{lib}", "-ltenon", "-o", name], folder).run()
    return Command([folder / name], folder)


def build_c_drivers(setup: Setup, *sources: str) -> Path:
    """A folder with these sources, lib.so, the plain C library and the driver in C."""
    folder = setup.folder("boundary/lib.r", "hosts/drive.c", "hosts/plain.c", *sources)
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    Command(["cc", "-O2", "-shared", "-fPIC", "plain.c", "-o", "plain.so"], folder).run()
    build_c_host(setup, folder, "drive")
    return folder


def limits(setup: Setup) -> dict[str, Command]:
    """The `call` workload as a plain C function, with no interpreter in the way."""
    folder = build_c_drivers(setup, "boundary/drive_luajit.lua")
    commands = {"Bare C": Command([folder / "drive"], folder).plus("pointer")}
    if setup.has("LuaJIT", shutil.which("luajit")):
        commands["LuaJIT FFI"] = Command(["luajit", "drive_luajit.lua"], folder)
    return commands


def typed_driver(setup: Setup, suite: str = "boundary") -> Command:
    """The same workloads, on typed.r."""
    folder = setup.folder("Makefile", f"{suite}/drive.icn")
    shutil.copy(SOURCES / suite / "typed.r", folder / "lib.r")
    env = icon_environment(setup.tenon)
    Command(["make", "lib.so", "drive"], folder, env).run()
    return Command([folder / "drive"], folder, env)


def run(setup: Setup) -> Iterator[Table]:
    ours = {"Tenon": icon_driver(setup, setup.tenon),
            "Tenon -x": icon_driver(setup, setup.tenon, "-x"),
            "Tenon typed": typed_driver(setup)}
    peers = {name: icon_driver(setup, home)
             for name, home in setup.icon_homes().items() if name not in ours}
    peers |= hand_written_peers(setup)

    steps = setup.size(STEPS // 1000) * 1000
    table = Table(f"From a script into native code: CPU nanoseconds for each of {steps:,} steps",
                  headline="From Icon into native code", charted=True)
    for workload in WORKLOADS:
        drivers = ours | peers | (limits(setup) if workload == "call" else {})
        table.add(workload, race_less_starting(drivers, setup.rounds, workload, steps),
                  [*ours], [*peers])
    yield table
