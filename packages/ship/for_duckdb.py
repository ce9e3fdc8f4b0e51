"""An extension for `LOAD`, through DuckDB's stable C API."""
import os
import sys
from pathlib import Path

from plugin import Plugin
from project import Project
from tools import Misuse, Refusal, write_files

PLATFORMS = {62: "linux_amd64", 183: "linux_arm64"}  # By ELF's number for the processor.
WINDOWS = "windows_amd64"


def prepare(project: Project) -> list[str]:
    if project.module != project.module.lower():
        raise Misuse(f"'{project.name}' cannot be a package's name: DuckDB's are in lower case")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tenon-duckdb")
    folder = Path(os.environ.get("DUCKDB_HEADERS") or cache)
    if not (folder / "duckdb_extension.h").exists():
        raise Refusal(f"put duckdb.h and duckdb_extension.h in {folder}, or name their folder in "
                      "DUCKDB_HEADERS (`npm pack duckdb@1.4.4` has them)")
    return ["-isystem", str(folder.resolve()), "-fexceptions"]  # hosts/duckdb/host.h says why.


def footer(platform: str | None, version: str) -> bytes:
    """Eight fields that DuckDB reads before it loads the file, and room for a signature."""
    if not platform:
        raise Refusal("DuckDB has no extensions for this processor")
    fields = "", "", "", "C_STRUCT", version, "v1.2.0", platform, "4"
    return b"".join(field.encode()[:32].ljust(32, b"\0") for field in fields) + bytes(256)


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    project = plugin.project
    left_out = {function["name"]: reason for function in plugin.report["functions"]
                if (reason := function.get("left_out", {}).get("DuckDB"))}
    for name, reason in left_out.items():
        print(f"tenon: note: left out of DuckDB: {name} {reason}", file=sys.stderr)
    if len(left_out) == len(plugin.report["functions"]):
        raise Refusal("DuckDB can offer none of these functions")
    if project.is_for_windows:  # The file's name is fixed, and the one for Linux has it too.
        folder /= WINDOWS
    file = folder / f"{project.module}.duckdb_extension"
    write_files(folder / f"{project.module}_licenses",
                plugin.link("duckdb", flags, f"{project.module}_init_c_api", file))
    library = file.read_bytes()
    platform = (WINDOWS if project.is_for_windows else
                PLATFORMS.get(int.from_bytes(library[18:20], "little")))
    file.write_bytes(library + footer(platform, project.version))
