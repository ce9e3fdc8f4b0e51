"""What oit says about a faulty program."""
import pytest

MAIN = "\nprocedure main() end"


def complaint(work, source):
    work.write("t.icn", source)
    return work.complaint("oit", "t")


def test_an_error_has_its_place_its_line_and_a_hint(work):
    assert complaint(work, "procedure main()\n\tlocal total\n\twrite(\"é\", totl, total)\nend") == (
        "File t.icn; Line 3 # Undeclared identifier 'totl' in procedure main\n"
        "\twrite(\"é\", totl, total)\n"
        "\t           ^~~~\n"
        "  note: did you mean 'total'?\n")


def test_a_missing_end_points_back_to_the_procedure(work):
    said = complaint(work, "procedure f()\n   f()\n" + MAIN)
    assert "Line 4 # Syntax error: expected ';' or 'end', but found the reserved word 'proc" in said
    assert "note: t.icn, line 1: what is unfinished begins here" in said


@pytest.mark.posix
def test_an_included_file_has_its_own_name_and_lines(work):
    work.write("sub/part.icn", "\n\noops\n")
    said = complaint(work, 'procedure main()\n$include "sub/part.icn"\nagain\nend')
    assert [line.split(" #")[0] for line in said.splitlines() if line.startswith("File")] == [
        "File sub/part.icn; Line 3", "File t.icn; Line 3"]


def test_an_include_cycle_is_an_error(work):
    work.write("other.icn", '$include "t.icn"')
    assert "File other.icn; Line 1 # Circular include" in complaint(work, '$include "other.icn"')


def test_definitions_that_explode_are_stopped(work):
    doubling = "".join(f"$define n{i + 1} n{i} n{i}\n" for i in range(60))
    assert "larger than 64 MB" in complaint(work, f"$define n0 {'1' * 4000}\n{doubling}n60")


def test_a_file_saved_in_an_unreadable_form_is_explained(work):
    assert "save it as UTF-8" in complaint(work, MAIN.encode("utf-16"))


def test_unused_names_draw_warnings(work):
    work.write("t.icn", "import io, lang(Proc, Class), util-(use)\n"
               "procedure main(args) local a, b; static c; b := Proc end")
    done = work.run("oit", "t")
    assert done.returncode == 0
    assert [line.split("Warning: ")[1] for line in done.stderr.splitlines() if "#" in line] == [
        "Unused local variable: 'a' in procedure main",
        "Unused local variable: 'c' in procedure main",
        "Unused import: io", "Unused import symbol: Class", "Unused import: util"]


@pytest.mark.parametrize("source, message", [
    ("import absent", "Cannot resolve package 'absent'"),
    ("import io, io", "Duplicate import: io"),
    ("import io(read), io-(write)", "different import mode"),
    ("global g import io", "imports must come before"),
    ("link strings", "import a package instead"),
    ("global g record g()", "Global redeclaration: g"),
    ("global trim", "uses name of builtin function"),
    ("record r(a, a)", "Local redeclaration: a"),
    ("package global g", "no package line"),
    ("native procedure f()", "A procedure cannot be native"),
    ("invocable absent", "Couldn't resolve invocable 'absent'"),
    ('invocable "+"', "Couldn't resolve invocable '+'"),
    ("procedure f() Proc end", "lang.Proc needs 'import lang'"),
    ("procedure f() lang.Proc end", "a full name needs 'import lang'"),
    ("import io procedure f() io.wirte end", "did you mean 'write'"),
    ("import util procedure f() Math.sole end", "Class util.Math has no member 'sole'"),
    ("import p procedure f() hidden end", "p.hidden is private to its package"),
    ("import p class A(Shut) end", "protected and in another package"),
    ("class A(B) end", "Couldn't resolve superclass of class A: 'B'"),
    ("class A(main) end", "'main', is not a class"),
    ("class A(B) end class B(A) end", "Circular inheritance"),
    ("class A() end class B(A) end class C(A, B) end", "inheritance list for class C"),
    ("class A() end class B(A, A) end", "inheritance list for class B"),
    ("final class A() end class B(A) end", "marked final"),
    ("class A() x end", "expected 'public', 'private'"),
    ("class A() static x end", "exactly one of public"),
    ("class A() public x, x end", "Duplicate class field: x"),
    ("class A() public readable x end", "A public class variable cannot be readable"),
    ("class A() public const f() end end", "A method cannot be const"),
    ("class A() public static final f() end end", "A static method cannot be final"),
    ("class A() public init() end end", "init field must be a private static method"),
    ("class A() public static new() end end", "new field must be a non-static method"),
    ("class A() public f(self) end end", "Local redeclaration: self"),
    ("class A() public x public static f() x end end", "'x' from static method A.f"),
    ("class A() public override f() end end", "didn't override"),
    ("class A() public abstract f() end", "not itself declared abstract"),
    ("class A() private x end class B(A) private x end", "Inheritance clash: field 'x'"),
    ("class A() public f() end end class B(A) public f() end end", "without setting override"),
    ("class A() public f() end end class B() public f() end end class C(A, B) end",
     "Method f in class A overrides a method in class B"),
    ("class A() private f() end end class B(A) public override f() end end", "a private method"),
    ("class A() public final f() end end class B(A) public override f() end end", "a final method"),
    pytest.param("".join(f"class C{i}(C{i + 1}) end " for i in range(5000)),
                 "at most 1000 ancestors", id="deep inheritance"),
])
def test_each_link_error_is_named(work, source, message):
    work.write("p.icn", "package p package global hidden protected class Shut() end")
    said = complaint(work, source + MAIN)
    assert said.startswith("File t.icn; Line 1 # ") and message in said


def test_a_missing_member_of_a_class_is_found_before_the_program_runs(work):
    work.write("p.icn", "package p\nclass C() public static sides() return C.nothing end end")
    work.write("main.icn", """import io, p
procedure main() write(1); p.C.side().x; Files.remove; create Files.absent end""")
    lines = [line for line in work.complaint("oit", "main").splitlines()
             if line.startswith(("File", "  note: did you mean 'sides"))]
    assert lines == ["File main.icn; Line 2 # Class p.C has no member 'side'",
                     "  note: did you mean 'sides'?",
                     "File main.icn; Line 2 # Warning: Class io.Files has no member 'absent'",
                     "File p.icn; Line 2 # Warning: Class p.C has no member 'nothing'"]
    assert work.run("tenon", "run", "main").stdout == ""
    assert work.run("oit", "-W", "-M", "-", stdin="import p procedure f() C end").returncode == 0


@pytest.mark.parametrize("source", ["import ipl.printf\nprocedure main() end",
                                    "import util\nprocedure main() cvslice_def() end"])
def test_what_object_icons_library_may_have_says_how_to_get_it(work, source):
    work.write("main.icn", source)
    complaint = work.complaint("oit", "main")
    assert "paths.sh" in complaint and "OI_PATH" in complaint


def test_a_programs_own_name_wins_over_the_librarys_with_a_warning(work):
    work.write("main.icn", "import posix\nrecord Errno()\nprocedure main() write(image(Errno)) end")
    done = work.run("oit", "main", "-x")
    assert done.stdout == "constructor Errno\n"
    assert "Warning: Symbol 'Errno' resolves to multiple targets" in done.stderr
