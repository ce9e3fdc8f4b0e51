"""A module for `require`, and a binary rock of it."""
import shutil
from pathlib import Path

from plugin import Plugin, quoted, write_files
from project import Project
from tools import Misuse, pkg_config, require, run

PRELOADED = "coroutine debug io math os package string table utf8".split()


def prepare(project: Project) -> list[str]:
    if project.module in PRELOADED:
        raise Misuse(f"'{project.name}' cannot be a package's name: Lua has a module of that name")
    require("luarocks")
    return pkg_config("lua5.4", "--cflags", "liblua5.4-dev")


def literal(text: str) -> str:
    return quoted(text, "\\{:03d}")


def rockspec(project: Project, libraries: list[Path]) -> str:
    modules = ", ".join(f"[{literal('.'.join(file.with_suffix('').parts))}] = {literal(str(file))}"
                        for file in libraries)
    return f"""rockspec_format = "3.0"
package = {literal(project.name.lower())}
version = "{project.version}-1"
source = {{url = "."}}
description = {{summary = {literal(project.description)}, license = {literal(project.license)}}}
dependencies = {{"lua >= 5.4, < 5.5"}}
build = {{type = "none", install = {{lib = {{{modules}}}}}, copy_directories = {{"doc"}}}}
"""


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    project, tree = plugin.project, plugin.scratch / "rock"
    licences = plugin.link("lua", flags, f"luaopen_{project.module}",
                           folder / f"{project.module}.so")
    shutil.copytree(folder, tree)
    write_files(folder / f"{project.module}_licenses", licences)
    write_files(tree / "doc", licences)
    if project.readme:
        shutil.copy(project.readme, tree / "doc")
    spec = tree / f"{project.name.lower()}-{project.version}-1.rockspec"
    spec.write_text(rockspec(project, [file.relative_to(tree) for file in tree.rglob("*.so")]))
    run("luarocks", "--lua-version=5.4", f"--tree={plugin.scratch}/rocks", "make",
        "--pack-binary-rock", "--deps-mode=none", spec.name, cwd=tree)
    shutil.move(next(tree.glob("*.rock")), folder)
