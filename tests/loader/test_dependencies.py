"""A library gets the libraries that it was linked with, whole, or it is refused."""
import pytest
from harness import BUILD
from loader.making import link, returning

# How libmid.so, which the plugin needs, finds deps/libdep.so: its flags, and the plugin's.
OLD, NEW = "-Wl,--disable-new-dtags,-rpath,", "-Wl,--enable-new-dtags,-rpath,"
SEARCHES = {
    "RUNPATH": ([NEW + "$ORIGIN"], [NEW + "$ORIGIN/deps"]),
    "RPATH": ([OLD + "${ORIGIN}"], [OLD + "$ORIGIN/deps"]),
    "inherited RPATH": ([], [OLD + "$ORIGIN/deps"]),
    "LD_LIBRARY_PATH": ([], []),
}
LOADERS = {
    "plugin": "tenon.load('./lib.so').answer()",
    "ffi": "tenon.load('ffi').load('./plain.so', 'int answer(void)')()",
}


def library(work, name, source, *flags):
    return link(work, name, work.write(name + ".c", source), *flags)


def python(work, source, **env):
    return work.output("/usr/bin/python3", "-c", "import ctypes, tenon\n" + source,
                       env={"PYTHONPATH": str(BUILD / "lib/python"), **env})


def build_chain(work, search):
    """Returns the environment in which the chain is found."""
    middle, top = SEARCHES[search]
    library(work, "deps/libdep.so", "int big[20000] = {7}; int dep(void) { return *big; }")
    library(work, "deps/libmid.so", "int dep(void); int mid(void) { return dep(); }",
            "-Ldeps", "-ldep", *middle)
    flags = ["-Ldeps", "-lmid", "-Wl,-rpath-link,deps", *top]
    work.plugin(returning("answer", "mid()", "int mid(void);"), *flags)
    library(work, "plain.so", "int mid(void); int answer(void) { return mid(); }", *flags)
    return {} if top else {"LD_LIBRARY_PATH": str(work.path / "deps")}


@pytest.mark.parametrize("search", SEARCHES)
def test_a_truncated_dependency_of_a_dependency_is_refused(work, search):
    env = build_chain(work, search)
    whole = (work.path / "deps/libdep.so").read_bytes()
    work.write("deps/libdep.so", whole[:45000])
    for load in LOADERS.values():
        said = python(work, f"try: {load}\nexcept Exception as refusal: print(refusal)", **env)
        assert "libmid.so, which needs the library" in said
        assert "libdep.so, which is truncated" in said
    done = work.run("tenon", "inspect", "./lib.so", env=env)
    assert done.returncode == 1 and "is truncated" in done.stdout + done.stderr


@pytest.mark.parametrize("search", SEARCHES)
def test_a_symbol_of_the_hosts_does_not_replace_a_dependencys(work, search):
    env = build_chain(work, search)
    library(work, "host.so", "int dep(void) { return -1; } int mid(void) { return -2; }")
    for loads in [*LOADERS.values()], [*LOADERS.values()][::-1]:
        assert python(work, "ctypes.CDLL('./host.so', ctypes.RTLD_GLOBAL)\n"
                            f"print({', '.join(loads)})", **env) == "7 7\n"


@pytest.mark.unsanitized("its preload would replace the sanitizer's")
def test_the_c_library_is_still_the_hosts_and_a_preload_still_wins(work):
    library(work, "libown.so", """#include <stdlib.h>
        extern char **environ;
        const char *zlibVersion(void) { return environ && *environ ? "mine" : "no environ"; }
        int hooked(void) { return 1; }""")
    library(work, "hook.so", "int hooked(void) { return 2; }")
    work.plugin(returning("hook", "hooked()", "int hooked(void); const char *zlibVersion(void);") +
                "function which() body { return C_string zlibVersion(); } end",
                "-L.", "-lown", NEW + "$ORIGIN")
    assert python(work, """ctypes.CDLL('libz.so.1', ctypes.RTLD_GLOBAL)
lib = tenon.load('./lib.so')
print(lib.which(), lib.hook())""", LD_PRELOAD=str(work.path / "hook.so")) == "mine 2\n"


@pytest.mark.parametrize("soname", [[], ["-Wl,-soname,libdep.so"]], ids=["unnamed", "named"])
def test_plugins_that_each_carry_a_library_of_one_name_get_their_own(work, soname):
    for n in (1, 2):
        library(work, f"p{n}/libdep.so", f"int dep(void) {{ return {n}; }}", *soname)
        work.plugin(returning("answer", "dep()", "int dep(void);"),
                    f"-Lp{n}", "-ldep", f"{NEW}$ORIGIN/p{n}", name=f"lib{n}")
    assert python(work, "print(*(tenon.load(f'./lib{n}.so').answer() for n in (1, 2)))") == "1 2\n"


def test_a_file_for_another_processor_is_passed_over(work):
    foreign = bytearray(library(work, "b/libdep.so", "int dep(void) { return 7; }").read_bytes())
    foreign[4] = 1
    work.write("a/libdep.so", bytes(foreign))
    work.plugin(returning("answer", "dep()", "int dep(void);"),
                "-Lb", "-ldep", NEW + "$ORIGIN/a:$ORIGIN/b")
    assert work.output("tenon", "call", "./lib.so", "answer") == "7\n"
