"""A user's copy of a built-in package supplies the names that Tenon's lacks."""
import shutil

import pytest
from harness import BUILD

ON_PATH = {"OI_PATH": "copy"}


@pytest.fixture
def copy(work):
    work.write("copy/one.icn", """# Its own need_integer is never used.
package util
import lang, shapes, absent
$define TWO 2
global first, second
package readable global sealed
procedure need_integer(x) return "the copy's" end
procedure doubled(x) return TWO * need_integer(x) end
procedure unfinished() return nowhere end
package procedure within() return "its own helper" end
procedure helped() sealed := &line; return within() end
class Square(Shape)
   public sides() return doubled(2) end
   public draw() return from_absent() end
end""")
    work.write("copy/two.icn", "package util\nprocedure faulty() return nowhere end")
    work.write("copy/shapes.icn", """package shapes
class Shape() public name() return "shape" end end
procedure unfinished() return nowhere end""")
    return work


def program(work, body, imports="util"):
    return work.write("main.icn", f"import {imports}\nprocedure main() {body} end")


def test_declarations_are_borrowed_one_at_a_time_and_stored(copy):
    program(copy, """second := doubled("4"); write(second, " ", helped(), " ", util.sealed)
        write(Square().name(), Square().sides())""")
    expected = "8 its own helper 11\nshape4\n"
    assert copy.output("tenon", "run", "main", env=ON_PATH) == expected
    listed = copy.run("oit", "-v", "2", "main", env=ON_PATH).stderr
    assert "one.icn, for util.doubled\n" in listed and "unfinished" not in listed
    shutil.rmtree(copy.path / "copy")
    assert copy.output("./main") == expected


@pytest.mark.parametrize("body, imports, message", [
    ("faulty()", "util", "two.icn; Line 2 # Undeclared identifier 'nowhere'"),
    ("within()", "util", "util.within is private to its package"),
    ("doubled(1)", "util-(doubled)", "Undeclared identifier 'doubled'"),
    ("doubled(1)", "lang", "Undeclared identifier 'doubled'"),
    ("sealed := 1", "util", "Variable expected"),
    ("write(1); Square().draw()", "util", "Line 14 # Undeclared identifier 'from_absent'")])
def test_what_is_borrowed_keeps_the_rules(copy, body, imports, message):
    program(copy, body, imports)
    assert message in copy.run("tenon", "run", "main", env=ON_PATH).stderr


def test_borrowing_does_not_change_a_name_in_another_file(copy):
    copy.write("mine.icn", "package mine\nprocedure doubled() return \"mine\" end")
    program(copy, "write(util.doubled(1), doubled())", "util, mine")
    copy.output("oit", "main", env=ON_PATH)
    assert copy.output("./main") == "2mine\n"


def test_the_prompt_borrows(copy):
    done = copy.run("tenon", "run", env=ON_PATH,
                    stdin="doubled(1) + slip\ndoubled(2)\nfirst := 5\ndoubled(first)\n")
    assert done.stdout == "4\n5\n10\n"


def test_the_rules_of_paths_come_with_what_uses_them(work):
    work.write("copy/files.icn", """package io
package class UnixFileSystem() public root() return "/" end end
procedure root() return Files.FS.root() end""")
    program(work, "write(root())", "io")
    assert work.output("tenon", "run", "main", env=ON_PATH) == "/\n"


@pytest.mark.parametrize("declaration, flag, found", [
    ("", "-s", "no"), ("", "-f", "yes"), ("invocable all", "-s", "yes"),
    ("invocable util.doubled", "-s", "yes")])
def test_a_string_finds_what_is_invocable(copy, declaration, flag, found):
    program(copy, 'write((proc("util.doubled") & "yes") | "no")', f"util\n{declaration}")
    copy.output("oit", flag, "main", env=ON_PATH)
    assert copy.output("./main") == found + "\n"


def test_the_native_method_of_package_parser_is_supplied(work):
    work.write("copy/ucode.icn",
               "package parser\nclass UReader() public static native raw_convert(s) end")
    program(work, r'every write(UReader.raw_convert("\x01\x02" | "\xfe\xff\xff\xff"))', "parser")
    assert work.output("tenon", "run", "main", env=ON_PATH) == "513\n-2\n"


@pytest.mark.posix
def test_three_commands_move_a_program(copy):
    """Those of docs/moving.md, where the other system's own oit comes first on PATH."""
    copy.write("bin/oit", "#!/bin/sh\nexit 9\n").chmod(0o755)
    copy.write("paths.sh", f"export OI_PATH='{copy.path}/copy'\nPATH='{copy.path}/bin':$PATH\n")
    program(copy, "write(doubled(21))")
    assert copy.output("sh", "-c", '. ./paths.sh; export OI_HOME="$0" PATH="$0/bin:$PATH"; '
                       "oit main -x", BUILD) == "42\n"
