"""Times Tenon beside its peers, and prints a table for each suite."""
import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import (api, arrays, binding, boundary, callbacks, ffi, functions, hosts, lines, memory,
                   node, ordinary, packages, plugins, programs, sources, sql, stackful, startup,
                   typed, values)
from bench.publish import publish
from bench.setup import Setup
from bench.table import Table, abridged, summary
from bench.timing import BenchmarkError

SUITES: dict[str, Callable[[Setup], Iterator[Table]]] = {
    "boundary": boundary.run,
    "callbacks": callbacks.run,
    "programs": programs.run,
    "ordinary": ordinary.run,
    "memory": memory.run,
    "startup": startup.run,
    "sources": sources.run,
    "plugins": plugins.run,
    "hosts": hosts.run,
    "values": values.run,
    "arrays": arrays.run,
    "typed": typed.run,
    "stackful": stackful.run,
    "node": node.run,
    "packages": packages.run,
    "sql": sql.run,
    "ffi": ffi.run,
    "lines": lines.run,
    "binding": binding.run,
    "functions": functions.run,
    "api": api.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--object-icon", type=Path, metavar="HOME",
                        help="an installed Object Icon, to time as well")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every workload's size")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--every-row", action="store_true",
                        help="print all of a long table, and not only the rows that fall short")
    parser.add_argument("--publish", action="store_true",
                        help="put the summary, the chart and the rows that are lost in "
                        " docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if options.object_icon and not (options.object_icon / "bin/oit").exists():
        parser.error(f"{options.object_icon} has no bin/oit")
    if options.publish and (options.suites or not options.object_icon):
        parser.error("--publish needs every suite, and --object-icon")

    tables = []
    build = Path(os.environ.get("TENON_BUILD", Path(__file__).parent.parent / "build"))
    for name in options.suites or SUITES:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(build.resolve(), options.object_icon and options.object_icon.resolve(),
                          Path(scratch), options.scale, options.rounds)
            try:
                for table in SUITES[name](setup):
                    print(table if options.every_row else abridged(table), flush=True)
                    tables.append(table)
            except BenchmarkError as error:
                sys.exit(f"{name}: {error}")
            if setup.left_out:
                print(f"Left out, as not installed: {', '.join(setup.left_out)}.\n")
    print(summary(tables))
    if options.publish:
        publish(tables)


main()
