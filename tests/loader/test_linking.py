"""However a plugin's files were translated and linked, each symbol means what its author meant."""
import shutil
import sys

import pytest
from harness import BUILD
from loader.making import (
    by_hand, c_library, call, greeting, icon_lines, link, refusal, returning, translate)


@pytest.mark.parametrize("main, second", [
    ("", ""), ("-x", "-x"), ("-x", "-y"), ("", "-x -y"), ("-x", "-x -y")])
def test_any_mix_of_flags_links_and_loads(work, main, second):
    link(work, "lib.so", translate(work, "a", greeting("one"), *main.split()),
         translate(work, "b", greeting("two"), *second.split()))
    assert call(work, "./lib.so", "one") + call(work, "./lib.so", "two") == "one\ntwo\n"


def test_hidden_stripped_and_collected_sections_keep_the_manifest(work):
    by_hand(work, "lib", greeting("one"), "-O2", "-flto", "-fvisibility=hidden", "-s",
            "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections,--hash-style=sysv")
    assert call(work, "./lib.so", "one") == "one\n"


def test_two_plugins_each_call_their_own_helper(work):
    for n in (1, 2):
        helper = f"int helper(void) {{ return {n}; }}"
        by_hand(work, f"p{n}", returning("answer", "helper()", helper))
    assert icon_lines(work, """
        import io, lang
        procedure main()
           every write(Proc.load(("./p1" | "./p2") || Files.LIB_SUFFIX, "answer")())
        end""") == ["1", "2"]


def test_a_dependency_may_use_the_names_of_the_plugin_api(work):
    c_library(work, "libdep.so", "int hash(void) { return 3; } int why(void) { return 4; }"
                                 "int dep(void) { return hash() * why(); }")
    by_hand(work, "lib", returning("answer", "dep()", "int dep(void);"),
            "-L.", "-ldep", "-Wl,-rpath,$ORIGIN")
    assert call(work, "./lib.so", "answer") == "12\n"


def test_a_plugin_that_another_links_against_is_given_the_table(work):
    work.plugin("TENON_EXPORT word length(void) { return strlen(word2cstr(1234)); }",
                name="libbase")
    work.plugin(returning("answer", "length()", "word length(void);"),
                "-L.", "-lbase", "-Wl,-rpath,$ORIGIN")
    assert call(work, "./lib.so", "answer") == "4\n"


@pytest.mark.parametrize("middle_is_plugin", [True, False])
def test_so_is_one_that_is_reached_through_another_library(work, middle_is_plugin):
    beside = ["-L.", "-Wl,-rpath,$ORIGIN"]
    relay = "long length(void); long relay(void) { return length(); }"
    work.plugin("TENON_EXPORT word length(void) { return strlen(word2cstr(1234)); }",
                name="libbase")
    if middle_is_plugin:
        by_hand(work, "libmiddle", relay, "-lbase", *beside)
    else:
        link(work, "libmiddle.so", work.write("middle.c", relay), "-lbase", *beside)
    work.plugin(returning("answer", "relay()", "long relay(void);"), "-lmiddle", *beside)
    assert call(work, "./lib.so", "answer") == "4\n"


def test_a_dependency_with_an_undefined_symbol_is_refused_every_time(work):
    c_library(work, "libdep.so", "int absent(void); int dep(void) { return absent(); }")
    by_hand(work, "lib", returning("answer", "dep()", "int dep(void);"),
            "-L.", "-ldep", "-Wl,-rpath,$ORIGIN")
    first, second = icon_lines(work, """
        import io, lang
        procedure main()
           every 1 to 2 do write(Proc.load("./lib.so", "answer")() | &why)
        end""")
    assert first == second and "libdep.so" in first and "absent" in first


def test_a_dependency_that_lies_unfound_beside_its_user_is_explained(work):
    c_library(work, "libdep.so", "int dep(void) { return 1; }")
    work.plugin(returning("answer", "dep()", "int dep(void);"), "-L.", "-ldep")
    assert "link with -Wl,-rpath,'$ORIGIN'" in refusal(work, "./lib.so")


def test_inspect_names_the_copy_of_a_dependency_that_is_in_use(work):
    c_library(work, "libdep.so", "int dep(void) { return 1; }")
    chosen = work.write("chosen/libdep.so", (work.path / "libdep.so").read_bytes())
    by_hand(work, "lib", returning("answer", "dep()", "int dep(void);"),
            "-L.", "-ldep", "-Wl,--enable-new-dtags,-rpath,$ORIGIN")
    assert f"libdep.so: {chosen}\n" in work.output(
        "tenon", "inspect", "./lib.so", env={"LD_LIBRARY_PATH": str(chosen.parent)})


def test_a_direct_plugin_loads_when_the_runtime_was_opened_privately(work):
    by_hand(work, "lib", greeting("one"))
    work.output(sys.executable, "-c", f"""if 1:
        import ctypes
        runtime = ctypes.CDLL("{BUILD}/lib/libtenon.so", ctypes.RTLD_LOCAL)
        runtime.tenon_load.restype = ctypes.c_void_p
        assert runtime.tenon_load(b"./lib.so")""")


MAKEFILE = """
include $(OI_HOME)/Makedefs

all: lib.so prog

prog: prog.icn
\toit -s prog.icn

lib.o: lib.r
\trtt $(MODE) lib.r
\t$(CC) $(CPPFLAGS) $(CFLAGS) $(DYNAMIC_LIB_CFLAGS) -c lib.c

lib.so: lib.o
\t$(CC) $(DYNAMIC_LIB_LDFLAGS) -o $@ $<
"""


@pytest.mark.parametrize("mode", ["", "-x"])
def test_makedefs_is_all_that_a_makefile_needs(work, mode):
    work.write("Makefile", MAKEFILE)
    work.write("lib.r", greeting("one") + "int helper(void) { return 1; }")
    work.write("prog.icn", 'import io, lang\nprocedure main()\n'
                           '   write(Proc.load("./lib.so", "one")())\nend\n')
    bare = {"PATH": work.env["PATH"].split(":", 1)[1]}
    work.output(shutil.which("make"), f"MODE={mode}", env=bare | {"OI_HOME": str(BUILD)})
    assert work.output("./prog", env=bare) == "one\n"
    assert work.output("nm", "--dynamic", "--defined-only", "-j", "lib.so") == "tenon_plugin\n"
    assert ("tenon_" in work.output("nm", "--dynamic", "--undefined-only", "lib.so")) == (not mode)
