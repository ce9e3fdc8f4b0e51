"""A wheel for Python's stable ABI. The package's __init__ is the library itself, so importing it
runs no Python code."""
import keyword
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import for_sqlite
from cache import portable_headers
from plugin import Plugin
from project import Project, read_text
from tools import Misuse, Refusal, require, run, write_files

TAKEN = {"tenon", "test", *sys.stdlib_module_names}
MARKUP = {".md": "text/markdown", ".rst": "text/x-rst"}

OWN_TYPES = """from . import _native as _tenon
from ._support import Error as Error
from ._support import Failure as Failure

__version__: _b.str
"""

# The stable ABI's headers are the same on every system, but for what they need of this one.
WINDOWS_CONFIGURATION = """#include <io.h>
#include <sys/types.h>
#define MS_WINDOWS
#define MS_WIN32
#define MS_WIN64
#define NT_THREADS
#define Py_ENABLE_SHARED
#define HAVE_DECLSPEC_DLL
#define HAVE_ERRNO_H
#define HAVE_SSIZE_T 1
#define HAVE_STDDEF_H
#define SIZEOF_INT 4
#define SIZEOF_LONG 4
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 8
#define SIZEOF_VOID_P 8
#define SIZEOF_WCHAR_T 2
#define SIZEOF_PID_T 4
"""

OFFER_TO_SQLITE = '''"""The functions of this package, for Python's sqlite3."""
import os
import sqlite3

path = os.path.join(os.path.dirname(__file__), "{}")


def load(connection: sqlite3.Connection) -> None:
    """Defines them on that connection, whose SQL is then unable to load extensions."""
    connection.enable_load_extension(True)
    try:
        connection.load_extension(path)
    finally:
        connection.enable_load_extension(False)
'''


def prepare(project: Project) -> list[str]:
    if keyword.iskeyword(project.module) or project.module in TAKEN:
        raise Misuse(f"'{project.name}' cannot be a package's name: `import {project.module}` "
                     "would not find it")
    require("wheel", *([] if project.local or project.is_for_windows else ["auditwheel"]))
    if project.is_for_sqlite:
        for_sqlite.prepare(project)
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").exists():
        raise Refusal("install Python's headers (apt install libpython3-dev)")
    return ["-DPy_LIMITED_API=0x030B0000", *(
        portable_headers(headers, "*.h", "cpython/*.h",
                         replacements={"pyconfig.h": WINDOWS_CONFIGURATION})
        if project.is_for_windows else [f"-I{headers}"])]


def metadata(project: Project, licences: list[str]) -> str:
    readme = project.readme
    fields = [("Metadata-Version", "2.4"), ("Name", project.name), ("Version", project.version),
              ("Summary", project.description), ("License", project.license),
              ("Author", ", ".join(each for each in project.authors if "<" not in each)),
              ("Author-email", ", ".join(each for each in project.authors if "<" in each)),
              ("Keywords", ",".join(project.keywords)),
              *(("Classifier", each) for each in project.classifiers),
              *(("License-File", name) for name in licences),
              *(("Project-URL", f"{label}, {url}") for label, url in project.urls.items()),
              ("Requires-Python", ">=3.11"),
              *(("Requires-Dist", needed) for needed in project.dependencies),
              ("Description-Content-Type",
               readme and MARKUP.get(readme.suffix.lower(), "text/plain"))]
    header = "".join(f"{name}: {value}\n" for name, value in fields if value)
    return f"{header}\n{read_text(readme) if readme else ''}"


def lay_out(plugin: Plugin, flags: list[str], package: Path) -> dict[str, bytes]:
    project = plugin.project
    library = package / ("__init__.pyd" if project.is_for_windows else "__init__.abi3.so")
    licences = plugin.link("python", flags, f"PyInit_{project.module}", library)
    for helper in plugin.runtime.files("hosts/python/tenon/_[a-z]*.py*"):
        shutil.copy(helper, package)
    stub = plugin.inspect("--pyi").replace("import tenon as _tenon\n", OWN_TYPES, 1)
    (package / "__init__.pyi").write_text(stub, encoding="utf-8")
    (package / "py.typed").touch()
    if project.is_for_sqlite:
        extension = f"sqlite-extension{plugin.target.suffix}"
        for_sqlite.link(plugin, for_sqlite.prepare(project), package / extension)
        (package / "sqlite.py").write_text(OFFER_TO_SQLITE.format(extension))
    return licences


def pack(info: Path, platform: str, folder: Path) -> None:
    (info / "WHEEL").write_text("Wheel-Version: 1.0\nGenerator: tenon\nRoot-Is-Purelib: false\n"
                                f"Tag: cp311-abi3-{platform}\n")
    run("wheel", "pack", "--dest-dir", folder, info.parent)


def judge(wheel: Path) -> str:
    """The oldest manylinux that it is fit for. Its libraries are inside, so it needs no repair."""
    verdict = " ".join(run("auditwheel", "show", wheel).split())
    tag = re.search(r'following platform tag: "(manylinux_\w+)"', verdict)
    if not tag:
        raise Refusal(f"auditwheel finds no manylinux tag for the wheel: {verdict}")
    return tag[1]


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    project, tree = plugin.project, plugin.scratch / "wheel"
    info = tree / f"{project.module.lower()}-{project.version}.dist-info"
    licences = lay_out(plugin, flags, tree / project.module)
    write_files(info / "licenses", licences)
    if Path(f"{project.module}.so").is_file():
        print(f"tenon: warning: in this folder, `import {project.module}` finds "
              f"{project.module}.so instead of the package: run python3 -P", file=sys.stderr)
    platform = re.sub(r"\W", "_", sysconfig.get_platform())
    (info / "METADATA").write_text(metadata(project, [*licences]), encoding="utf-8")
    if project.is_for_windows:
        platform = "win_amd64"
    elif not project.local:
        pack(info, platform, plugin.scratch)
        platform = judge(next(plugin.scratch.glob("*.whl")))
    pack(info, platform, folder)
