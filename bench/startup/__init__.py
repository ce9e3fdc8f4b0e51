"""How long an Icon program takes to start, and to get from its source to its output."""
from collections.abc import Iterator
from pathlib import Path

from bench.setup import Setup, icon_environment
from bench.table import Table
from bench.timing import Command, race_in_milliseconds

RUNS_FOR_EACH_ROUND = 20
PROCEDURES = 400
PROGRAMS = {"small": "8 lines and a plugin", "large": "2,000 lines"}


def large_program() -> str:
    """2,000 lines, all of which run."""
    return "import io\n" + "".join(f"""procedure step{i}(text)
   local word
   every word := ("a" | "b") || {i} do if *word > 9 then text ||:= word
   return {f"step{i - 1}(text)" if i else "*text"} + 1
end
""" for i in range(PROCEDURES)) + f'procedure main()\n   write(step{PROCEDURES - 1}(""))\nend\n'


def workloads(setup: Setup, home: Path) -> dict[tuple[str, str], Command]:
    folder = setup.folder("Makefile", "boundary/lib.r", "startup/small.icn")
    env = icon_environment(home)
    (folder / "large.icn").write_text(large_program())
    Command(["make", "lib.so"], folder, env).run()

    commands = {}
    for program, size in PROGRAMS.items():
        translate = Command([home / "bin/oit", "-s", program], folder, env)
        translate.run()
        commands["run", size] = Command([folder / program], folder, env)
        commands["oit -x", size] = translate.plus("-x")
    return commands


def run(setup: Setup) -> Iterator[Table]:
    contenders = {name: workloads(setup, home) for name, home in setup.icon_homes().items()}
    for how, table in (
            ("run", Table("Running a translated program: CPU milliseconds")),
            ("oit -x", Table("From source to output, by `oit -x`: CPU milliseconds",
                             headline="From a changed .icn file to its output"))):
        for size in PROGRAMS.values():
            commands = {name: each[how, size] for name, each in contenders.items()}
            table.add(size, race_in_milliseconds(commands, setup.rounds * RUNS_FOR_EACH_ROUND))
        yield table
