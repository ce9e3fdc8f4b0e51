"""What is to be packaged, from the command line and pyproject.toml. All of it is checked here."""
import argparse
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tools import Misuse

PROJECT_FILE = Path("pyproject.toml")
SETTINGS = "sources", "options", "windows-options", "for", "library-licenses"

# What every ecosystem takes as it stands.
NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*")
VERSION = re.compile(r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){0,2}((a|b|rc)(0|[1-9][0-9]*))?")
LONGEST_NAME = 64
LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)([-.].*)?")


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    description: str
    license: str
    license_files: list[Path]
    readme: Path | None
    urls: dict[str, str]
    authors: list[str]  # Each is NAME <ADDRESS>, or only one of those.
    keywords: list[str]
    classifiers: list[str]  # Python's, as the dependencies are.
    dependencies: list[str]
    library_licenses: dict[str, Path]
    hosts: list[str]
    is_for_sqlite: bool  # Now or by the project file. If so, the wheel has the extension too.
    build_arguments: list[str]
    output: Path
    is_for_windows: bool
    sysroot: Path | None
    local: bool

    @property
    def module(self) -> str:
        """The name that programs use, and so that of the files."""
        return self.name.replace("-", "_")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Misuse(message)


def compiles_for_windows() -> bool:
    """Whether CC does, by the rule that `tenon build` has."""
    return bool(re.search("-mingw32|-windows-gnu", os.environ.get("CC", "")))


def read_options(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Returns ours, and the words that are left for `tenon build`."""
    parser = Parser(add_help=False, allow_abbrev=False)
    for option in "--name", "--version", "--description", "--license", "--readme", "--target":
        parser.add_argument(option)
    parser.add_argument("--for", dest="hosts")
    parser.add_argument("-o", dest="output", type=Path, default=Path("dist"))
    parser.add_argument("--license-file", action="append")
    parser.add_argument("--library-license", action="append", default=[])
    parser.add_argument("--sysroot", type=Path)
    parser.add_argument("--local", action="store_true")
    return parser.parse_known_args(words)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Misuse(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Misuse(f"{path} is not UTF-8") from None


def plainly(described: dict[str, Any]) -> dict[str, Any]:
    """[project] with strings in place of the small tables that it may have."""
    match described.get("readme"):
        case {"file": file}:
            described["readme"] = file
    match described.get("license"):
        case {"text": text}:
            described["license"] = text
        case {"file": file}:
            described |= {"license": "", "license-files": [file]}
    authors = described.get("authors")
    if type(authors) is list and all(type(each) is dict for each in authors):
        described["authors"] = [
            " ".join(form.format(each[key]) for key, form in (("name", "{}"), ("email", "<{}>"))
                     if key in each) for each in authors]
    return described


def read_project_file() -> dict[str, Any]:
    """Its [project] and [tool.tenon] as one table. One with no [tool.tenon] is someone else's."""
    if not PROJECT_FILE.exists():
        return {}
    try:
        tables = tomllib.loads(read_text(PROJECT_FILE))
    except tomllib.TOMLDecodeError as error:
        raise Misuse(f"{PROJECT_FILE}: {error}") from None
    match tables:
        case {"tool": {"tenon": dict(ours)}, "project": dict(described)}:
            pass
        case {"tool": {"tenon": dict(ours)}}:
            described = {}
        case _:
            return {}
    if unknown := ours.keys() - SETTINGS:
        raise Misuse(f"{PROJECT_FILE}: [tool.tenon] has no setting '{min(unknown)}', only "
                     + ", ".join(SETTINGS))
    return plainly(described) | ours


def setting(table: dict[str, Any], key: str, default: Any) -> Any:
    """A string, or a list or table of strings, as `default` is."""
    value = table.get(key, default)
    parts = value.values() if type(value) is dict else value if type(value) is list else [value]
    if type(value) is not type(default) or not all(type(part) is str for part in parts):
        kind: dict[type, str] = {
            str: "a string", list: "a list of strings", dict: "a table of strings"}
        raise Misuse(f"{PROJECT_FILE}: '{key}' must be {kind[type(default)]}")
    return value


def existing(name: str) -> Path:
    if not Path(name).is_file():
        raise Misuse(f"there is no file {name}")
    return Path(name).absolute()


def usual_licences() -> list[str]:
    return sorted(name for name in os.listdir() if LICENCE.fullmatch(name) and os.path.isfile(name))


def check(project: Project) -> None:
    if not project.name or not project.version:
        raise Misuse(f"missing --{'version' if project.name else 'name'}")
    if not NAME.fullmatch(project.name) or len(project.name) > LONGEST_NAME:
        raise Misuse(f"{project.name!r} cannot be a package's name: start with a letter, and use "
                     f"up to {LONGEST_NAME} ASCII letters and digits, with _ or - between them")
    if not VERSION.fullmatch(project.version):
        raise Misuse(f"{project.version!r} cannot be a version: write one like 1.2.0 or 2.0.0rc1")
    for line in (project.description, project.license, *project.urls, *project.urls.values(),
                 *project.authors, *project.keywords, *project.classifiers, *project.dependencies):
        if not line.isprintable():
            raise Misuse(f"{line!r} must be one line of text")
    if project.readme:
        read_text(project.readme)
    nearest = next(each for each in (project.output, *project.output.parents) if each.exists())
    if not nearest.is_dir():
        raise Misuse(f"cannot write in {project.output}: {nearest} is not a folder")


def read_project(words: list[str]) -> Project:
    options, rest = read_options(words)
    table = read_project_file()

    def text(key: str) -> str:
        given = getattr(options, key)
        return str(setting(table, key, "") if given is None else given)

    for word in rest:
        if word.startswith("--") and word not in ("--", "--checked", "--verbose"):
            raise Misuse(f"unknown option '{word}'")
    if options.target not in (None, "windows"):
        raise Misuse(f"unknown target '{options.target}': the only one is windows")
    is_for_windows = bool(options.target) or compiles_for_windows()
    own_options = "windows-options" if is_for_windows and "windows-options" in table else "options"
    if not any(word.endswith(".r") for word in rest):
        rest = setting(table, "sources", []) + rest
    libraries = setting(table, "library-licenses", {})
    for pair in options.library_license:
        if "=" not in pair:
            raise Misuse(f"--library-license takes LIB=FILE, not '{pair}'")
        libraries.update([pair.split("=", 1)])
    licenses = options.license_file or [
        match for pattern in setting(table, "license-files", [])
        for match in sorted(map(str, Path().glob(pattern))) or [pattern]]
    hosts = (setting(table, "for", ["python", "lua", "sqlite"]) if options.hosts is None
             else options.hosts.split(","))
    project = Project(
        name=text("name"), version=text("version"), description=text("description"),
        license=text("license"),
        license_files=[*map(existing, licenses or usual_licences())],
        readme=existing(text("readme")) if text("readme") else None,
        urls=setting(table, "urls", {}),
        **{key: setting(table, key, [])
           for key in ("authors", "keywords", "classifiers", "dependencies")},
        library_licenses={name: existing(file) for name, file in libraries.items()},
        hosts=[*dict.fromkeys(hosts)], is_for_sqlite="sqlite" in hosts + setting(table, "for", []),
        build_arguments=rest + setting(table, own_options, []),
        output=options.output, is_for_windows=is_for_windows,
        sysroot=options.sysroot and options.sysroot.absolute(),
        local=options.local)
    check(project)
    return project
