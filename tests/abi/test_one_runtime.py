"""Only the public names leave the runtime, and all who use them in one process share it."""
import sys

import pytest
from abi.exports import public_names
from harness import BUILD
from loader.making import by_hand, call, greeting, icon_lines, link, returning


def exports(work, file):
    listing = work.output("nm", "--dynamic", "--defined-only", "-j", file).split()
    return {name for name in listing if not name.startswith("_") and "@" not in name}


@pytest.mark.parametrize("file", ["lib/libtenon.so", "bin/tenon", "bin/oix"])
def test_the_public_names_are_exported_and_no_others(work, file):
    assert exports(work, BUILD / file) == public_names()


@pytest.mark.parametrize("flags", [[], [f"-Wl,-rpath,{BUILD}/lib"]], ids=["unfound", "findable"])
def test_a_plugin_that_needs_libtenon_gets_the_runtime_of_the_program(work, flags):
    copies = returning("copies", """system(buffprintf("grep -q /libtenon /proc/%d/maps",
                                                      (int)getpid())) == 0""")
    by_hand(work, "lib", greeting("one") + copies, f"-L{BUILD}/lib", "-ltenon", *flags)
    assert call(work, "./lib.so", "one") + call(work, "./lib.so", "copies") == "one\n0\n"


def test_a_host_module_that_a_plugin_loads_shares_the_runtime_of_the_program(work):
    work.plugin(f"""
        #passthru #include <sqlite3.h>
        static struct descrip *seen;
        function note_runtime() body {{ seen = &nulldesc; return nulldesc; }} end
        function query()
            body {{
                struct descrip *own = &nulldesc;
                sqlite3 *db;
                int status = sqlite3_open(":memory:", &db) || sqlite3_enable_load_extension(db, 1)
                    || sqlite3_load_extension(db, "{BUILD}/lib/tenon_sqlite", NULL, NULL)
                    || sqlite3_exec(db, "select tenon_load('./lib.so')", NULL, NULL, NULL)
                    || sqlite3_exec(db, "select note_runtime()", NULL, NULL, NULL);
                sqlite3_close(db);
                return C_integer status == 0 && seen == own;
            }}
        end""", "-lsqlite3")
    assert icon_lines(work, """
        import io, lang
        procedure main()
           write(Proc.load("./lib.so", "query")())
        end""") == ["1"]


def test_libraries_that_link_the_core_each_have_a_runtime_of_their_own(work):
    work.write("package.c", """#include <tenon.h>
        #include <tenon/api.h>
        const void *runtime(void)
        {
            tenon_value text;
            return tenon_from_bytes("text", 4, &text) ? &tenon_nulldesc : NULL;
        }""")
    archives = [next(BUILD.rglob(f"libtenon_{part}.a"))
                for part in ["core", "image", "support", "platform"]]
    for name in "ab":
        link(work, f"{name}.so", "package.c", *archives, "-ltommath", "-l:libboost_context.a",
             "-lm", "-Wl,--exclude-libs,ALL")
    assert exports(work, "a.so") == {"runtime"}
    work.output(sys.executable, "-c", f"""if 1:
        import ctypes
        ctypes.CDLL("{BUILD}/lib/libtenon.so", ctypes.RTLD_GLOBAL)
        packages = [ctypes.CDLL(name, ctypes.RTLD_GLOBAL) for name in ["./a.so", "./b.so"]]
        for package in packages:
            package.runtime.restype = ctypes.c_void_p
        assert len({{None, *(package.runtime() for package in packages)}}) == 3""")
