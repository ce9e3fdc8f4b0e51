"""The programs of Object Icon's own benchmark suite, which are read from its installation.

Each runs for only milliseconds, so its main procedure is called over and over.
"""
import math
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.setup import Setup, icon_environment
from bench.table import Table
from bench.timing import Command, check_outputs, race, race_and_weigh

ARGUMENTS = {
    "tgrlink": "tgrlink.dat", "geddump": "geddump.dat", "deal": "-h 5000", "ipxref": "bytecode.icn",
    "queens": "-n10", "rsg": "rsg.dat", "concord": "concord.dat", "cochain": "2000", "case": "",
    "operators": "",
}
MILLISECONDS = 1000
MARGIN = 1.1  # The first passes, on fresh memory, are the slowest.
DRIVER = b"""
procedure main(args)
   every 1 to get(args) do once(copy(args))
end

procedure Term__()
end
"""


def rewrite(file: Path, old: bytes, new: bytes) -> None:
    file.write_bytes(file.read_bytes().replace(old, new))


def contenders(setup: Setup, object_icon: Path, program: str) -> dict[str, Command]:
    folder = setup.folder()
    shutil.copytree(object_icon / "bmark", folder, dirs_exist_ok=True)

    rewrite(folder / f"{program}.icn", b"procedure main(", b"procedure once(")

    # Their Term__ prints a version and a time, which would make the outputs differ.
    rewrite(folder / "post.icn", b"procedure Term__(", DRIVER + b"procedure unused(")

    # It sets locals in an initial clause, so as it stands it cannot run twice.
    rewrite(folder / "ipxref.icn", b"initial {", b"{")

    commands = {}
    for number, (name, home) in enumerate(setup.icon_homes().items()):
        commands[name] = Command([folder / f"run{number}"], folder, icon_environment(home))
        Command([home / "bin/oit", "-s", "-o", f"run{number}", f"{program}.icn", "post.icn"],
                folder, commands[name].env).run()
    if setup.has("Icon 9", shutil.which("icont") and shutil.which("iconx")):
        (folder / "classic.icn").write_bytes(Command(
            [object_icon / "bin/oit", "-s", "-E", "-D_OBJECT_ICON", f"{program}.icn", "post.icn"],
            folder, icon_environment(object_icon)).run())
        Command(["icont", "-s", "classic.icn"], folder).run()
        commands["Icon 9"] = Command([folder / "classic"], folder)
    return commands


def check_work(commands: dict[str, Command], arguments: list[str]) -> None:
    outputs = {name: replace(each, env={**each.env, "BM_OUTPUT": "1"}).plus(2, *arguments).run()
               for name, each in commands.items()}

    # Icon 9 has other random numbers, so it can only be asked for as many lines.
    check_outputs({name: b"%d lines" % text.count(b"\n") for name, text in outputs.items()})
    check_outputs({name: text for name, text in outputs.items() if name != "Icon 9"})


def repeats_to_fill(command: Command, arguments: list[str], seconds: float) -> int:
    repeats = 1
    while (spent := race({"": command.plus(repeats, *arguments)}, 1)[""]) < seconds / 8:
        repeats *= 4
    return math.ceil(repeats * seconds / spent * MARGIN)


def run(setup: Setup) -> Iterator[Table]:
    home = setup.object_icon
    if not (setup.has("Object Icon's bmark/", home and (home / "bmark").is_dir()) and home):
        return
    times = Table("Object Icon's benchmark programs: CPU milliseconds for each pass",
                  headline="Object Icon's benchmark programs", charted=True)
    peaks = Table("Peak memory of those programs: MB. The ratio is to Object Icon",
                  headline="Peak memory of Object Icon's benchmark programs")
    for program, text in ARGUMENTS.items():
        commands, arguments = contenders(setup, home, program), text.split()
        check_work(commands, arguments)

        # One peer can be fifty times slower than the other, so each has its own count.
        repeats = {name: repeats_to_fill(command, arguments, setup.size(MILLISECONDS) / 1000)
                   for name, command in commands.items() if name != "Tenon"}
        repeats["Tenon"] = repeats["Object Icon"]
        commands = {name: each.plus(repeats[name], *arguments) for name, each in commands.items()}
        milliseconds, megabytes = race_and_weigh(commands, setup.rounds)
        times.add(program, {name: total / repeats[name] for name, total in milliseconds.items()},
                  peers=["Object Icon", "Icon 9"])
        peaks.add(program, megabytes)
    yield from (times, peaks)
