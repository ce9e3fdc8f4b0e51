"""A loadable extension, for `.load`."""
from pathlib import Path

from plugin import Plugin, write_files
from project import Project
from tools import pkg_config


def prepare(project: Project) -> list[str]:
    return pkg_config("sqlite3", "--cflags", "libsqlite3-dev")


def link(plugin: Plugin, flags: list[str], library: Path) -> dict[str, bytes]:
    """SQLite tries this entry first, whatever the file has come to be called."""
    return plugin.link("sqlite", flags, "sqlite3_extension_init", library)


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    module = plugin.project.module
    write_files(folder / f"{module}_licenses", link(plugin, flags, folder / f"{module}.so"))
