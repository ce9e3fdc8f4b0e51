"""How packages are found, and what a name means."""
import os

import pytest


def package(name, body):
    return f"# A comment first.\n$define UNUSED\npackage {name}\n{body}\n"


def constant(name, value):
    return f"procedure {name}() return {value} end"


def printed(work, imports, expression, *words, **options):
    work.write("main.icn", f"{imports}\nprocedure main() write({expression}) end")
    work.output("oit", "main", *words, **options)
    return work.output("./main").strip()


@pytest.mark.posix
def test_a_package_is_gathered_from_all_its_files_and_their_imports(work):
    work.write("one.icn", package("a.b", "import c\nprocedure f() return g() + h() end"))
    work.write("x/two.icn", package("a.b", constant("g", 1)))
    work.write("y/two.icn", package("a.b", constant("g", 1000)))
    work.write("y/three.icn", "\ufeffpackage c\r\nimport a.b\r\n" + constant("h", "g() + 1"))
    work.write("y/broken.icn", package("a.bc", "not even Icon"))
    work.write("y/foreign.u", b"\0\1 Object Icon's")
    (work.path / "y/folder.icn").mkdir()
    assert printed(work, "import a.b", "f(), a.b.g()", env={"OI_PATH": "x:y"}) == "31"


def test_packages_are_found_beside_the_program(work):
    work.write("src/p.icn", package("p", constant("f", 5)))
    work.write("src/main.icn", "import p\nprocedure main() write(f()) end")
    assert work.output("tenon", "run", "src/main.icn") == "5\n"


def test_named_files_come_in_any_order_and_shut_out_stray_copies(work):
    work.write("p.icn", package("p", constant("f", 1)))
    work.write("p_old.icn", package("p", constant("f", 2)))
    assert printed(work, "import p", "f()", "p") == "1"
    assert work.output("oit", "p_old", "main", "-x") == "2\n"
    assert "Global redeclaration: p.f" in work.complaint("oit", "main")


def test_a_unit_keeps_its_definitions_until_its_source_is_edited(work):
    source = work.write("p.icn", package("p", constant("f", "N")))
    work.output("oit", "-c", "-D", "N=8", "p")
    assert printed(work, "import p", "f()") == "8"
    work.write("p.icn", package("p", constant("f", 9)))
    os.utime(source, (0, (work.path / "p.u").stat().st_mtime + 1))
    assert printed(work, "import p", "f()") == "9"
    source.unlink()
    work.output("oit", "-c", "main")
    assert work.output("oit", "main.u", "p.u", "-x") == "8\n"


def test_a_library_package_can_be_added_to_and_its_copy_is_read_only_at_need(work):
    work.write("elsewhere/io.icn", package("io", "not even Icon"))
    work.write("extra.icn", package("util", constant("mine", "need_integer(3)")))
    assert printed(work, "import io, util", "mine()", "extra", env={"OI_PATH": "elsewhere"}) == "3"
    work.output("oit", "-c", "extra")
    assert printed(work, "import util", "mine()") == "3"


def test_imports_choose_which_short_names_are_seen(work):
    work.write("p.icn", package("p", constant("f", 1) + "\n" + constant("g", 2)))
    work.write("q.icn", package("q", constant("f", 3) + "\n" + constant("g", 4)))
    assert printed(work, "import p(f), q-(f)", "f(), g(), p.g(), q.f()") == "1423"


def test_a_local_hides_a_member_which_hides_a_global(work):
    assert work.icon("""
global a, b, c
class C()
   public a, b
   public f(a) b := 2; write(a, b, c, self.a, default.b) end
end
procedure main()
   local trim
   a := b := c := 9
   trim := default.trim(" 1 ")
   C().f(trim)
end""").stdout == "1299\n"


def test_io_is_the_last_resort(work):
    assert work.icon("procedure read() return 1 end procedure main() write(read()) end"
                     ).stdout == "1\n"


def test_any_global_can_be_found_by_its_full_name(work):
    work.write("p.icn", package("p", constant("f", 1)))
    assert printed(work, "import p", '"p.f"(), image(proc("util.need_flag")), proc("f") | 0'
                   ) == "1procedure util.need_flag0"


def test_the_first_definition_in_c3_order_wins(work):
    classes = {"A": "", "E": "", "B": "A", "C": "E, A", "D": "B, C"}
    assert work.icon("".join(
        f"class {name}({parents}) public static who() return '{name}' end "
        + (f"public static rest() return '{name}' end " if name in "AE" else "") + "end\n"
        for name, parents in classes.items()
    ) + "procedure main() write(D.who(), D.rest(), B.rest()) end").stdout == "DEA\n"


def test_a_short_name_from_two_packages_is_an_error(work):
    work.write("p.icn", package("p", constant("f", 1)))
    work.write("main.icn", "import p\nprocedure f() end\nprocedure main() f() end")
    assert "multiple targets: write default.f or p.f" in work.complaint("oit", "main")
