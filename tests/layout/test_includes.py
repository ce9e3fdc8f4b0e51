"""Folders depend on each other only as folders.txt says."""
import os
import re
from fnmatch import fnmatch
from pathlib import Path

from harness import SOURCE

SUFFIXES = {".c", ".cpp", ".h", ".inc", ".def", ".r", ".ri", ".lib"}
DIRECTIVE = re.compile(r'^[ \t]*#[ \t]*(?:passthru[ \t]*#)?(?:include|use)[ \t]*["<]([^">]+)', re.M)

# Where the build has the compiler look for a header, after the includer's own folder.
SEARCHED = [".", "include", "icon", "plugins"]


def read_table(text):
    """For each row's name or pattern, all the rows that it may include."""
    table = {}
    for first, *used in filter(None, (line.split("#")[0].split() for line in text.splitlines())):
        stem, _, group = first.rstrip("}").partition("{")
        names = [stem + member for member in group.split(",")]
        assert set(used) <= table.keys(), f"{first} lists a row that is not above it"
        reach = {*names, *used}.union(*(table[name] for name in used if not name.endswith(".h")))
        table |= dict.fromkeys(names, reach)
    return table


def row_of(path, table):
    """The row of a file: its own, its folder's, or the last pattern that covers its folder."""
    folder = os.path.dirname(path)
    patterns = [name for name in table if "*" in name and fnmatch(folder, name)]
    return next((name for name in (path, folder, *patterns[::-1]) if name in table), None)


def includes(root, table):
    """Each pair of a source file and a file of the project that it includes."""
    for top in {name.split("/")[0] for name in table}:
        for file in (root / top).rglob("*"):
            if file.suffix not in SUFFIXES:
                continue
            for name in DIRECTIVE.findall(file.read_text()):
                places = (folder / name for folder in (file.parent, *map(root.joinpath, SEARCHED)))
                if found := next(filter(Path.is_file, places), None):
                    yield os.path.relpath(file, root), os.path.relpath(found, root)


def is_allowed(file, header, table):
    row, wanted = row_of(file, table), row_of(header, table)
    if row == wanted and row and "*" in row:  # Of its fellows, it sees only the folders inside it.
        return Path(header).is_relative_to(Path(file).parent)
    return wanted in table.get(row, ())


def trespasses(root, table):
    return {pair for pair in includes(root, table) if not is_allowed(*pair, table)}


TABLE = read_table((SOURCE / "tests/layout/folders.txt").read_text())


def test_each_folder_includes_only_what_the_table_allows():
    found = trespasses(SOURCE, TABLE)
    assert not found, "See tests/layout/folders.txt:\n" + "\n".join(
        f"{file} includes {header}" for file, header in sorted(found))


def test_every_top_folder_of_source_is_in_the_table():
    tops = {folder.name for folder in SOURCE.iterdir()
            if not folder.name.startswith((".", "build", "tests"))
            and any(file.suffix in SUFFIXES for file in folder.rglob("*"))}
    assert tops <= {name.split("/")[0] for name in TABLE}


def test_a_trespass_is_found_however_it_is_spelt(work):
    for header in ("include/tenon.h", "include/imported.h", "runtime/heap/heap.h", "hosts/b/b.h",
                   "include/tenon/api.h", "hosts/a/own.h", "icon/codegen/generate.h",
                   "icon/new/new.h"):
        work.write(header, "")
    work.write("hosts/a/a.c", """#include <tenon.h>
        #include <stdio.h>
        #include "own.h"
        #include <imported.h>
        #include <tenon/api.h>
        #include "../b/b.h"
        #  include "runtime/heap/heap.h"
        """)
    work.write("plugins/p/p.r", '#include <imported.h>\n#passthru #include "runtime/heap/heap.h"')
    work.write("icon/vm/v.c", '#include "codegen/generate.h"\n#include "new/new.h"')
    assert trespasses(work.path, TABLE) == {
        ("hosts/a/a.c", "include/imported.h"), ("hosts/a/a.c", "include/tenon/api.h"),
        ("hosts/a/a.c", "hosts/b/b.h"),
        ("hosts/a/a.c", "runtime/heap/heap.h"), ("plugins/p/p.r", "runtime/heap/heap.h"),
        ("icon/vm/v.c", "icon/codegen/generate.h"), ("icon/vm/v.c", "icon/new/new.h")}
