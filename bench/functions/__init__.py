"""What each of Icon's built-in functions and operators costs, at a usual size and at ten times it.

Every line of expressions.txt is timed inside one program, since most take only nanoseconds.
"""
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.setup import SOURCES, Setup
from bench.table import Table
from bench.timing import BenchmarkError, Command

SIZES = (40, 400)
MICROSECONDS = 10_000
WORKLOAD = """   local count, x, y
   count := 0
   every 1 to rounds do every {expression} do count +:= 1
   return count
"""


def rows(source: str) -> list[str]:
    """The lines of a file of bench/, less comments. An indented one continues the one before."""
    lines = (SOURCES / source).read_text().replace("\n ", " ").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def driver(setup: Setup, home: Path, bodies: list[str], plugins: Mapping[str, str]) -> Command:
    names = ", ".join(f"workload{number}" for number in range(len(bodies)))
    procedures = f"procedure workloads() return [{names}] end\n" + "".join(
        f"procedure workload{number}(rounds)\n{body}end\n" for number, body in enumerate(bodies))
    program = setup.icon_program(home, "functions/drive.icn", procedures)
    for name, source in {"clock": (SOURCES / "clock.r").read_text(), **plugins}.items():
        (program.folder / f"{name}.r").write_text(source)
        Command(["make", "-f", SOURCES / "Makefile", f"{name}.so"],
                program.folder, program.env).run()
    return program


def time_workloads(setup: Setup, subject: str, workloads: Mapping[str, str],
                   plugins: Mapping[str, str]) -> Iterator[Table]:
    """A workload is the body of a procedure that works `rounds` times and returns a result."""
    drivers = {name: driver(setup, home, [*workloads.values()], plugins)
               for name, home in setup.icon_homes().items()}
    for size in SIZES:
        table = Table(f"{subject}, on operands of size {size}: CPU nanoseconds for all results",
                      headline=f"{subject}, size {size}")
        for number, label in enumerate(workloads, 1):
            reports = {name: command.plus(number, size, setup.size(MICROSECONDS), setup.rounds)
                       .run().splitlines() for name, command in drivers.items()}
            if len({report[0] for report in reports.values()}) > 1:
                raise BenchmarkError(f"the results differ: {label}")
            # A median would count one of Object Icon's long collections in every run, or in none.
            table.add(label, {name: statistics.mean(map(float, report[1:]))
                              for name, report in reports.items()})
        yield table


def run(setup: Setup) -> Iterator[Table]:
    workloads = {"`" + expression.replace("|", r"\|") + "`": WORKLOAD.format(expression=expression)
                 for expression in rows("functions/expressions.txt")}
    yield from time_workloads(setup, "Built-ins and operators", workloads, {})
