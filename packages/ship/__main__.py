"""`tenon package`. The first argument is the folder that Tenon is installed in.

Each host is a module called for_HOST, with two functions:

    prepare(project)            Refuses what the host cannot take, before anything is built, and
                                returns the flags that hosts/HOST/*.c are compiled with.
    make(plugin, flags, folder) Writes the host's files in an empty folder, with plugin.link().

No file reaches the user's folder until every host's are made.
"""
import importlib
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

if sys.hexversion < 0x030B0000:
    sys.exit("tenon: error: `tenon package` needs python3 to be Python 3.11 or later")

import tools
from on_linux import Linux
from on_windows import Windows
from plugin import Plugin
from project import read_project

HOSTS = sorted(file.stem.removeprefix("for_") for file in Path(__file__).parent.glob("for_*.py"))


def deliver(made: Path, output: Path, libraries: str) -> None:
    """Copies every file to beside its place, and only then renames them all."""
    moves = []
    try:
        for file in sorted(filter(Path.is_file, made.rglob("*"))):
            place = output / file.relative_to(made)
            place.parent.mkdir(parents=True, exist_ok=True)
            if place.is_dir():
                raise tools.Refusal(f"cannot write {place}: it is a folder")
            moves.append((place.with_name(f".{place.name}.{os.getpid()}"), place))
            shutil.copy(file, moves[-1][0])
        for copy, place in moves:
            copy.replace(place)
    finally:
        for copy, _ in moves:
            copy.unlink(missing_ok=True)
    places = [place for _, place in moves]
    for place in places:
        if place.parent.name != libraries and not place.parent.name.endswith("_licenses"):
            print(place)
            # What an earlier version needed would otherwise be shipped with this one.
            for stale in {*place.parent.glob(f"{libraries}/*")} - {*places}:
                stale.unlink()


def package(root: Path, words: list[str]) -> None:
    project = read_project(words)
    tools.verbose = not {"-v", "--verbose"}.isdisjoint(project.build_arguments)
    for name in project.hosts or [""]:
        if name not in HOSTS:
            raise tools.Misuse(f"unknown host '{name}': choose from {', '.join(HOSTS)}")
    hosts = {name: importlib.import_module(f"for_{name}") for name in project.hosts}
    flags = {name: host.prepare(project) for name, host in hosts.items()}
    target = Windows(project) if project.is_for_windows else Linux(project)
    with tempfile.TemporaryDirectory(prefix="tenon-") as scratch:
        plugin = Plugin(target, root, Path(scratch))
        for name, host in hosts.items():
            folder = Path(scratch, "made", name)
            folder.mkdir(parents=True)
            host.make(plugin, flags[name], folder)
        deliver(Path(scratch, "made"), project.output, project.module + target.libraries)


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        package(Path(sys.argv[1]), sys.argv[2:])
    except (tools.Refusal, OSError) as error:
        if str(error):
            print(f"tenon: error: {error}", file=sys.stderr)
        return getattr(error, "status", tools.Refusal.status)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


sys.exit(main())
