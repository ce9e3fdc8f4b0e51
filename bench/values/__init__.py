"""What everyday values, callbacks and handles cost from Lua and Python."""
from collections.abc import Iterator

from bench import callbacks
from bench.hosts import add_forms, script_hosts
from bench.setup import Setup
from bench.table import Table
from bench.timing import race_less_starting

SIZES = (8, 80)
SIZED = ("text", "list of texts", "list argument", "varargs", "table argument")
ROWS = {
    "values": [("reals", "reals", 1),
               *((f"{name} of {size}", name, size) for name in SIZED for size in SIZES)],
    "callbacks": [("untyped callback", "callback", SIZES[-1]),
                  *((workload, workload, SIZES[-1]) for workload in callbacks.WORKLOADS)],
}
UNTYPED_ONLY = ("list of texts", "varargs", "table argument", "untyped callback", "generator")
STEPS = 1_000_000


def run(setup: Setup) -> Iterator[Table]:
    tables: dict[str, Table] = {}
    for suite, rows in ROWS.items():
        for host, drivers in script_hosts(setup, suite).items():
            table = tables.setdefault(host, Table(
                f"Other values from {host}: CPU nanoseconds for each byte, item or call",
                headline=f"Other values from {host}, beside a hand-written module"))
            for row, workload, size in rows:
                contenders = {name: driver for name, driver in drivers.items()
                              if name != "Typed" or not row.startswith(UNTYPED_ONLY)}
                # An item costs so little that fewer would be lost in the time of starting.
                steps = setup.size(STEPS * (8 if workload in SIZED else 1))
                add_forms(table, row,
                          race_less_starting(contenders, setup.rounds, workload, steps, size))
    yield from tables.values()
