"""What callbacks and handles cost. Object Icon has neither, so the peers are Lua and CPython."""
from collections.abc import Iterator

from bench.boundary import hand_written_peers, icon_driver, typed_driver
from bench.functions import SIZES
from bench.setup import Setup
from bench.table import Table
from bench.timing import race_less_starting

WORKLOADS = ("callback", "generator", "new handle", "handle argument", "handle method")
STEPS = 4_000_000


def run(setup: Setup) -> Iterator[Table]:
    peers = hand_written_peers(setup, suite="callbacks")
    untyped = {"Tenon": icon_driver(setup, setup.tenon, suite="callbacks")}
    typed = {"Tenon typed": typed_driver(setup, suite="callbacks")}
    steps = setup.size(STEPS)
    table = Table(f"Callbacks and handles in Icon: CPU nanoseconds for each of {steps:,} steps",
                  headline="Callbacks and handles in Icon")
    for workload in WORKLOADS:
        ours = untyped if workload == "generator" else untyped | typed
        for size in SIZES:
            table.add(f"{workload}, {size} at a time",
                      race_less_starting(ours | peers, setup.rounds, workload, steps, size),
                      [*ours], [*peers])
    yield table
