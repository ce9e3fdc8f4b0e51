"""A module for `require`, and a binary rock of it."""
import shutil
from pathlib import Path

from cache import portable_headers
from plugin import Plugin, quoted
from project import Project
from tools import Misuse, pkg_config, require, run, write_files

PRELOADED = "coroutine debug io math os package string table utf8".split()


def prepare(project: Project) -> list[str]:
    if project.module in PRELOADED:
        raise Misuse(f"'{project.name}' cannot be a package's name: Lua has a module of that name")
    require("luarocks")
    flags = pkg_config("lua5.4", "--cflags", "liblua5.4-dev")
    if not project.is_for_windows:
        return flags
    folders = [flag[2:] for flag in flags if flag.startswith("-I")] + ["/usr/include"]
    headers = next(Path(folder) for folder in folders if Path(folder, "lua.h").exists())
    # Debian's luaconf.h includes one more, for its own search path.
    return ["-DLUA_BUILD_AS_DLL", *portable_headers(
        headers, "lua*.h", "lauxlib.h", replacements={"lua5.4-deb-multiarch.h": ""})]


def literal(text: str) -> str:
    return quoted(text, "\\{:03d}")


def rockspec(project: Project, libraries: list[Path]) -> str:
    """Each file is installed as if it were a module, whose name says in which folder."""
    names = [".".join([*file.parts[:-1], file.stem.replace(".", "_")]) for file in libraries]
    modules = ", ".join(f"[{literal(name)}] = {literal(str(file))}"
                        for name, file in zip(names, libraries))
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
                           folder / f"{project.module}{plugin.target.suffix}")
    shutil.copytree(folder, tree)
    libraries = [file.relative_to(tree) for file in sorted(tree.rglob("*")) if file.is_file()]
    write_files(folder / f"{project.module}_licenses", licences)
    write_files(tree / "doc", licences)
    if project.readme:
        shutil.copy(project.readme, tree / "doc")
    spec = tree / f"{project.name.lower()}-{project.version}-1.rockspec"
    spec.write_text(rockspec(project, libraries))
    settings = plugin.scratch / "luarocks.lua"
    settings.write_text('arch, lib_extension = "win32-x86_64", "dll"\n')
    run("luarocks", "--lua-version=5.4", f"--tree={plugin.scratch}/rocks", "make",
        "--pack-binary-rock", "--deps-mode=none", spec.name, cwd=tree,
        env={"LUAROCKS_CONFIG_5_4": str(settings)} if project.is_for_windows else {})
    shutil.move(next(tree.glob("*.rock")), folder)
