"""How much memory an Icon program takes to keep many things alive, in various shapes."""
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import race_and_weigh

SHAPES = ("a list, by put", "a list, by push", "two lists in turn", "a queue", "a queue of records",
          "lists that shrink", "short lists", "a table", "a set", "linked records",
          "short strings among garbage", "mixed strings among garbage", "ends of longer strings",
          "nested calls")
THINGS = 1_500_000


def run(setup: Setup) -> Iterator[Table]:
    things = setup.size(THINGS)
    programs = {name: setup.icon_program(home, "memory/shapes.icn")
                for name, home in setup.icon_homes().items()}
    table = Table(f"Peak memory with {things:,} things alive: MB",
                  headline="Peak memory of large structures")
    for shape in SHAPES:
        _, megabytes = race_and_weigh(
            {name: program.plus(shape, things) for name, program in programs.items()}, 1)
        table.add(shape, megabytes)
    yield table
