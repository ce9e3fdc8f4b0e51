"""What everyday values, callbacks and handles cost from Lua and Python."""
from collections.abc import Iterator

from bench import callbacks
from bench.hosts import script_hosts
from bench.setup import Setup
from bench.table import Table
from bench.timing import race_less_starting

SIZES = (8, 80)
SIZED = ("text", "list of texts", "list argument", "varargs", "table argument")
ROWS = {
    "values": [("reals", "reals", 1),
               *((f"{name} of {size}", name, size) for name in SIZED for size in SIZES)],
    "callbacks": [(workload, workload, SIZES[-1]) for workload in callbacks.WORKLOADS],
}
STEPS = 5_000_000


def run(setup: Setup) -> Iterator[Table]:
    steps = setup.size(STEPS)
    tables: dict[str, Table] = {}
    for suite, rows in ROWS.items():
        for host, drivers in script_hosts(setup, suite).items():
            table = tables.setdefault(host, Table(
                f"Other values from {host}: CPU nanoseconds for each byte, item or call",
                headline=f"Other values from {host}, beside a hand-written module"))
            for row, workload, size in rows:
                table.add(row, race_less_starting(drivers, setup.rounds, workload, steps, size),
                          peers=["Hand-written"])
    yield from tables.values()
