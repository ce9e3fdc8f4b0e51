"""A library is known by its file, and code that has been loaded outlives whatever befalls that."""
import pytest
from loader.making import c_library, returning
from loader.versions import build_versions, runner

# What `cp`, a linker and `cd` do.
CHORES = r"""
#passthru #include <unistd.h>

static int copy(const char *from, const char *to)
{
    FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
    for (int c; (c = getc(in)) != EOF;)
        putc(c, out);
    return fclose(in) | fclose(out);
}

function overwrite(C_string from, C_string to)
    body { return C_integer copy(from, to); }
end

function relink(C_string from, C_string to)
    body { return C_integer remove(to) | copy(from, to); }
end

function enter(C_string folder)
    body { return C_integer chdir(folder); }
end
"""


@pytest.fixture(scope="module")
def first(module_work):
    module_work.plugin(CHORES, name="chores")
    return build_versions(module_work)


@pytest.fixture
def run(work, first):
    return runner(work, first, "global overwrite, relink, enter", """
        overwrite := fn("overwrite", "./chores.so")
        relink := fn("relink", "./chores.so")
        enter := fn("enter", "./chores.so")""")


@pytest.mark.parametrize("change", ["relink", "overwrite"])
def test_a_changed_file_gives_new_code_and_the_old_goes_on_working(work, run, change):
    assert run(f"""
        old := fn("answer")
        name := fn("name")()
        series := create fn("series")()
        write(old(), " ", @series)
        {change}("v2.so", "lib.so")
        write(old(), " ", @series, " ", name)
        write(fn("answer")(), " ", fn("answer")(), " ", fn("name")(), " ", old(), " ", @series)
    """) == ["101 101", "102 102 first", "201 202 second 103 103", "closed 1"]
    assert list(work.path.glob(".*")) == []


def test_old_code_survives_its_file_being_emptied(work, run):
    work.write("empty", "")
    assert run("""
        old := fn("answer")
        overwrite("empty", "lib.so")
        write(old())
        Proc.load("./lib.so", "answer") | write(&why)
    """) == ["101", "./lib.so is empty"]


def test_so_does_code_with_many_pages_of_relocations(work, run):
    names = "char *names[] = {" + '"name", ' * 5000 + "};"
    work.plugin(returning("answer", "strlen(names[4999])", names), name="wide")
    work.write("empty", "")
    assert run("""
        old := fn("answer", "./wide.so")
        overwrite("empty", "wide.so")
        write(old(), " ", fn("answer")())
    """) == ["4 101"]


def test_each_of_many_rebuilds_is_loaded_though_the_system_reuses_inodes(run):
    assert run("""
        every i := 1 to 40 do {
           relink("v" || (i % 2 + 1) || ".so", "lib.so")
           write(fn("answer")())
        }
    """) == ["201", "101"] * 20


def test_an_overwritten_plugin_still_finds_a_dependency_beside_it(work, run):
    c_library(work, "libdep.so", "int dep(void) { return 7; }")
    work.plugin(returning("answer", "dep()", "int dep(void);"),
                "-L.", "-ldep", "-Wl,-rpath,$ORIGIN", name="v3")
    assert run("""
        write(fn("answer")())
        overwrite("v3.so", "lib.so")
        write(fn("answer")())
    """) == ["101", "7"]


def test_every_spelling_of_a_file_gives_one_library(work, run):
    (work.path / "soft.so").symlink_to("lib.so")
    (work.path / "hard.so").hardlink_to(work.path / "lib.so")
    assert run(f"""
        every write(fn("answer", "./lib.so" | "{work.path}//lib.so" | "./soft.so" | "./hard.so")())
    """) == ["101", "102", "103", "104"]


def test_one_spelling_in_two_directories_gives_two_libraries(work, run):
    work.write("other/lib.so", (work.path / "v2.so").read_bytes())
    assert run("""
        write(fn("answer")())
        enter("other")
        write(fn("answer")())
        enter("..")
        write(fn("answer")())
    """) == ["101", "201", "102"]


def test_a_debugger_still_sees_the_source(work, first):
    session = work.output("gdb", "-q", "-batch", "-ex", "set breakpoint pending on",
                          "-ex", "break v1.r:5", "-ex", "run", "-ex", "continue",
                          "--args", "tenon", "call", first, "answer")
    assert "v1.r:5\n5\t" in session and "\n101\n" in session
