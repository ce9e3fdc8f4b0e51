"""Small programs of everyday kinds. Each takes a size, and prints a checksum."""
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import race_and_weigh

SIZES = {
    "recursion": 1, "records": 60, "objects": 4_000, "scanning": 250, "unicode": 600,
    "tables": 500_000, "sorting": 150_000, "reals": 40_000, "generators": 15, "coexpressions": 25,
    "integers": 100, "appending": 400, "lists": 3_000_000, "pushing": 200, "search": 1,
    "gigabyte": 2_000_000,
}
TIMED_ONCE = {"gigabyte"}


def run(setup: Setup) -> Iterator[Table]:
    times = Table("Everyday Icon programs: CPU milliseconds", headline="Everyday Icon programs")
    peaks = Table("Peak memory of everyday Icon programs: MB",
                  headline="Peak memory of everyday Icon programs")
    for program, size in SIZES.items():
        commands = {name: setup.icon_program(home, f"ordinary/{program}.icn").plus(setup.size(size))
                    for name, home in setup.icon_homes().items()}
        milliseconds, megabytes = race_and_weigh(commands,
                                                 1 if program in TIMED_ONCE else setup.rounds)
        times.add(program, milliseconds)
        peaks.add(program, megabytes)
    yield from (times, peaks)
