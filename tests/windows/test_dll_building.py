"""Building DLLs. Their authors write no __declspec, and link with nothing of Tenon's.

A test that is imported runs here too, under Wine.
"""
import re

import pytest
from abi.exports import public_names
from harness import BUILD
from loader.making import call, greeting, link, returning, translate
from loader.test_linking import test_two_plugins_each_call_their_own_helper  # noqa: F401
from windows.wine import COMPILER, WINDOWS_BUILD, windows_path

SHARING = """
TENON_EXPORT int counter = 40;
TENON_EXPORT word length(void) { return strlen(word2cstr(10)); }
int helper(void) { return 1; }
"""


def described(work, dll):
    return work.output("x86_64-w64-mingw32-objdump", "-p", dll)


def exports(work, dll):
    return re.findall(r"^\t\[ *\d+\] (\w+)$", described(work, dll), re.MULTILINE)


def test_a_plugin_exports_its_manifest_and_needs_only_the_system(work):
    work.write("lib.r", "#passthru #include <windows.h>\nint helper(void);\n" + greeting("one") +
               "#if MSWIN32 && SIZEOF_LONG == 4 && defined _WIN64 && !defined UNIX\n" +
               returning("answer", "helper() + (GetCurrentProcessId() != 0)") + "#endif\n")
    work.write("other.c", "#include <time.h>\nstatic _Thread_local struct timespec now;\n"
                          "int helper(void) { return 41 + clock_gettime(CLOCK_MONOTONIC, &now); }")
    work.output("tenon", "build", "lib.r", "other.c")
    assert sorted(file.name for file in work.path.iterdir()) == ["lib.dll", "lib.r", "other.c"]
    assert exports(work, "lib.dll") == ["tenon_plugin"]
    needed = re.findall(r"DLL Name: (.*)", described(work, "lib.dll"))
    assert needed == ["KERNEL32.dll", "msvcrt.dll"]
    assert call(work, "./lib.dll", "one") + call(work, "./lib.dll", "answer") == "one\n42\n"


def test_libtenon_exports_the_public_names_and_no_others(work):
    assert set(exports(work, WINDOWS_BUILD / "bin/libtenon.dll")) == public_names()


def test_a_plugin_that_imports_from_libtenon_shares_the_runtime_of_the_program(work):
    work.write("host.c", """#include <tenon.h>
        #include <tenon/api.h>
        const void *imported_null(void) { return tenon_version() ? &tenon_nulldesc : NULL; }""")
    work.write("lib.r", returning("answer", "imported_null() == &nulldesc",
                                  "const void *imported_null(void);"))
    work.output("tenon", "build", "lib.r", "host.c", WINDOWS_BUILD / "bin/libtenon.dll",
                "-o", "lib.dll")
    assert call(work, "./lib.dll", "answer") == "1\n"


@pytest.mark.parametrize("words, env", [
    (["-o", "lib.dll"], {"CC": "cc"}), (["--target=windows"], {}), ([], {"CC": COMPILER})])
def test_there_are_three_ways_to_ask_for_a_dll(work, words, env):
    work.write("lib.r", returning("answer", "MSWIN32"))
    work.output(BUILD / "bin/tenon", "build", "lib.r", *words, env=env)
    assert call(work, "./lib.dll", "answer") == "1\n"


def test_shared_symbols_get_a_def_file_and_an_import_library(work):
    work.plugin(SHARING, name="base")
    assert (work.path / "base.def").read_text().splitlines()[1:] == [
        'LIBRARY "base.dll"', "EXPORTS", "    counter DATA", "    length"]
    work.output("x86_64-w64-mingw32-dlltool", "-d", "base.def", "-l", "from_def.a")
    user = returning("answer", "counter + length()", "extern int counter; word length(void);")
    for library in ("base.dll.a", "from_def.a"):
        work.plugin(user, library)
        assert call(work, "./lib.dll", "answer") == "42\n"

    work.plugin(returning("answer", 1), name="base")
    assert sorted(file.name for file in work.path.glob("base.*")) == ["base.dll", "base.r"]


def test_a_def_file_written_by_hand_is_kept(work):
    work.write("lib.def", "EXPORTS mine")
    work.write("lib.r", SHARING)
    assert "lib.def was not written by tenon build" in work.complaint("tenon", "build", "lib.r")
    assert (work.path / "lib.def").read_text() == "EXPORTS mine"


def test_mistakes_with_symbols_are_explained(work):
    work.write("lib.r", returning("answer", "version", "extern const int version;"))
    work.write("other.c", 'const char version[] = "10.1";')
    assert "'version' is undefined: a -l option" in work.complaint("tenon", "build", "lib.r")
    assert "disagree about a type" in work.complaint("tenon", "build", "lib.r", "other.c")


@pytest.mark.parametrize("main, second", [("", ""), ("-x", "-y"), ("", "-x -y")])
def test_any_mix_of_flags_links_and_loads(work, main, second):
    link(work, "lib.dll", translate(work, "a", greeting("one"), *main.split()),
         translate(work, "b", greeting("two"), *second.split()), "-s", "-Wl,--gc-sections")
    assert call(work, "./lib.dll", "one") + call(work, "./lib.dll", "two") == "one\ntwo\n"


# Wine has no compiler. This one notes its arguments, and copies what the test has made ready.
STAND_IN = r"""
#include <stdio.h>
#include <windows.h>

int wmain(int argc, wchar_t **argv)
{
    FILE *log = fopen("arguments", "ab");

    for (int i = 1; i < argc; i++) {
        fwrite(argv[i], sizeof(wchar_t), wcslen(argv[i]) + 1, log);
        if (wcscmp(argv[i], L"-o") == 0)
            CopyFileW(L"ready.dll", argv[i + 1], FALSE);
    }
    return fclose(log);
}
"""


def test_on_windows_itself_the_tools_get_their_arguments_unchanged(work):
    work.plugin(returning("answer", 42), name="ready")
    work.write("my src/é ζ.r", returning("answer", 42))
    work.write("tools/gcc.c", STAND_IN)
    work.output("cc", "-municode", "tools/gcc.c", "-o", "tools/gcc.exe")
    build = ["wine", WINDOWS_BUILD / "bin/tenon.exe", "build", "my src\\é ζ.r"]
    awkward = ['A="two words"', "B=\\\\", 'C=\\"&%PATH%^ \\ ', "D=ζ"]

    assert "cannot run gcc" in work.complaint(*build, env={"CC": ""})
    work.output(*build, *(f"-D{text}" for text in awkward),
                env={"WINEPATH": windows_path(work.path / "tools"), "CC": ""})
    given = (work.path / "arguments").read_bytes().decode("utf-16").split("\0")
    assert set(awkward) < set(given) and "-shared" in given
    assert call(work, "./é ζ.dll", "answer") == "42\n"


def test_a_dll_with_cxx_catches_and_needs_only_the_system(work):
    work.write("lib.r", "void provoke(void);\n"
                        "function thrown() body { provoke(); fail; } end\n"
                        "function overrun(text s[n]) returns int body { return s[n]; } end\n")
    work.write("glue.cpp", '#include <stdexcept>\n'
                           'extern "C" void provoke() { throw std::runtime_error("from C++"); }')
    work.output("tenon", "build", "lib.r", "glue.cpp", "--checked")
    assert exports(work, "lib.dll") == ["tenon_plugin"]
    assert re.findall(r"DLL Name: (.*)", described(work, "lib.dll")) == [
        "KERNEL32.dll", "msvcrt.dll"]
    assert "thrown: from C++" in work.complaint("tenon", "call", "./lib.dll", "thrown")
    assert "lib.r:3: the parameter 's' was read or written past its end" in work.complaint(
        "tenon", "call", "./lib.dll", "overrun", "text")
