"""Windows knows a DLL by its path and locks its file. Tenon goes by the file, and replaces it."""
import pytest
from loader.making import c_library, returning
from loader.versions import build_versions, runner


@pytest.fixture(scope="module")
def first(module_work):
    c_library(module_work, "dep.dll", "int dep(void) { return 7; }")
    module_work.plugin(returning("answer", "dep()", "int dep(void);"), "dep.dll", name="v3")
    return build_versions(module_work)


@pytest.fixture
def run(work, first):
    return runner(work, first, """
        procedure rebuild(version)
           Files.string_to_file("new", Files.file_to_string("v" || version || ".dll"))
           Files.rename("new", "lib.dll") | stop(&why)
        end""")


def test_a_rebuilt_file_gives_new_code_and_the_old_goes_on_working(work, run):
    assert run("""
        old := fn("answer")
        series := create fn("series")()
        write(old(), " ", @series)
        rebuild(2)
        write(fn("answer")(), " ", fn("answer")(), " ", old(), " ", @series)
        rebuild(3)
        write(fn("answer")())
    """) == ["101 101", "201 202 102 102", "7", "closed 1"]
    assert list(work.path.glob(".*")) == []


def test_each_of_many_rebuilds_is_loaded(run):
    assert run("""
        every i := 1 to 10 do { rebuild(i % 2 + 1); write(fn("answer")()) }
    """) == ["201", "101"] * 5


def test_a_loaded_file_cannot_be_overwritten_but_can_be_removed(run):
    assert run("""
        old := fn("answer")
        Files.string_to_file("lib.dll", "") | write("refused")
        Files.remove("lib.dll") | stop(&why)
        Files.access("lib.dll") | write("gone ", old())
    """) == ["refused", "gone 101"]


def test_every_spelling_of_a_file_gives_one_library(work, run):
    (work.path / "hard").hardlink_to(work.path / "lib.dll")
    assert run(r"""
        every write(fn("answer", "./hard" | ".\\LIB.DLL" | Files.realpath("lib.dll"))())
    """) == ["101", "102", "103"]


def test_one_name_in_two_directories_gives_two_libraries(work, run):
    work.write("other/lib.dll", (work.path / "v2.dll").read_bytes())
    assert run("""
        write(fn("answer")())
        every Files.chdir("other" | "..") do write(fn("answer")())
    """) == ["101", "201", "102"]
