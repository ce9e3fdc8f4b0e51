"""The suite really has the newer releases in use, and not the system's."""
import re
import sys
from pathlib import Path

import pytest
from harness import BUILD, conda

pytestmark = pytest.mark.newest


@pytest.mark.parametrize("plugin, library", [
    ("regex", "libpcre2-8"), ("sqlite", "libsqlite3"), ("zlib", "libz"), ("ffi", "libffi")])
def test_a_command_loads_the_newer_library(plugin, library, work):
    done = work.run(BUILD / "bin/tenon", "inspect", plugin, env={"LD_DEBUG": "libs"})
    loaded = re.findall(rf"calling init: (.*)/{library}\.so", done.stderr)
    assert (done.returncode, loaded) == (0, [str(conda("main") / "lib")])


def test_python_and_sqlite_are_the_newer_ones(work):
    assert Path(sys.prefix) == conda("main")
    asked = "import sqlite3; print(sqlite3.sqlite_version)"
    for command in ("python3", "-c", asked), ("sqlite3", ":memory:", "select sqlite_version()"):
        assert [*map(int, work.output(*command).split("."))] >= [3, 53]


def test_plugins_are_compiled_by_the_newer_gcc(work):
    plugin = work.plugin("function compiler() body { return C_integer __GNUC__; } end")
    assert int(work.output("tenon", "call", plugin, "compiler")) >= 16
