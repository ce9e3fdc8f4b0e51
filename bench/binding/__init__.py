"""What it costs to load a library and bind a class's native methods to it."""
import statistics
from collections.abc import Iterator
from pathlib import Path

from bench.setup import Setup, icon_environment
from bench.table import Table
from bench.timing import Command

SIZES = (100, 1_000, 10_000)

# It prints how long Class.load_library took, once the last method has shown that it is bound.
# Given an argument, it loads the library beforehand.
PROGRAM = """import io, lang
global cost, loaded

class Wide()
{methods}
   private static init()
      local clock
      clock := Proc.load("./clock.so", "microseconds") | stop(&why)
      if \\loaded then Proc.load("./lib.so", "Wide_method0")
      cost := -clock()
      Class.load_library("./lib.so") | stop(&why)
      cost +:= clock()
   end
end

procedure main(args)
   loaded := args[1]
   if Wide().method{last}() = {last} then write(cost) else stop("wrong method")
end
"""


def binder(setup: Setup, home: Path, size: int) -> Command:
    folder = setup.folder("Makefile", "clock.r")
    (folder / "lib.r").write_text("".join(
        f"function Wide_method{i}(self)\n body {{ return C_integer {i}; }}\nend\n"
        for i in range(size)))
    (folder / "bind.icn").write_text(PROGRAM.format(
        methods="".join(f"   public native method{i}()\n" for i in range(size)), last=size - 1))
    env = icon_environment(home)
    Command(["make", "lib.so", "clock.so", "bind"], folder, env).run()
    return Command([folder / "bind"], folder, env)


def median_costs(binders: dict[str, Command], rounds: int, *arguments: str) -> dict[str, float]:
    costs = [{name: int(command.plus(*arguments).run()) for name, command in binders.items()}
             for _ in range(rounds)]
    return {name: statistics.median(cost[name] for cost in costs) for name in binders}


def run(setup: Setup) -> Iterator[Table]:
    table = Table("One Class.load_library: CPU microseconds")
    for size in map(setup.size, SIZES):
        binders = {name: binder(setup, home, size) for name, home in setup.icon_homes().items()}
        for row, costs in (("binding", median_costs(binders, setup.rounds, "loaded")),
                           ("loading and binding", median_costs(binders, setup.rounds))):
            table.add(f"{size:,} methods, {row}", costs)
    yield table
