"""A loadable extension, for `.load`."""
from pathlib import Path

from cache import portable_headers
from plugin import Plugin
from project import Project
from tools import pkg_config, write_files


def prepare(project: Project) -> list[str]:
    if project.is_for_windows:
        folder, = pkg_config("sqlite3", "--variable=includedir", "libsqlite3-dev")
        return portable_headers(Path(folder), "sqlite3.h", "sqlite3ext.h")
    return pkg_config("sqlite3", "--cflags", "libsqlite3-dev")


def link(plugin: Plugin, flags: list[str], library: Path) -> dict[str, bytes]:
    """SQLite tries this entry first, whatever the file has come to be called."""
    return plugin.link("sqlite", flags, "sqlite3_extension_init", library)


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    module = plugin.project.module
    write_files(folder / f"{module}_licenses",
                link(plugin, flags, folder / f"{module}{plugin.target.suffix}"))
