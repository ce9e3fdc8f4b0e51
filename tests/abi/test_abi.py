"""A plugin that was built for one release runs on every later one."""
import re
import shutil

import pytest
from abi.facts import facts, recorded
from harness import BUILD

# It uses only the table and the manifest, so it compiles against a list of any length.
PLUGIN = r"""
#define TENON_USE_TABLE
#include <tenon/api.h>

static tenon_outcome greet(struct b_proc *callee, const tenon_value *args, int argc, dptr result)
{
    tenon_cstr2string("hello", result);
    return (tenon_outcome){TENON_LAST};
}

static tenon_function function = {.call = greet, .name = "greet", .file = __FILE__};
static tenon_function *const functions[] = {&function, NULL};
TENON_UNIT(functions, NULL);
TENON_PLUGIN;
"""


def headers_with(work, name, edit):
    """A copy of the headers in which `edit` has changed one file."""
    include = shutil.copytree(BUILD / "include", work.path / "include")
    header = include / "tenon" / name
    edited = edit(header.read_text())
    assert edited != header.read_text()
    header.write_text(edited)
    return include


def build_against(work, name, edit):
    work.write("lib.c", PLUGIN)
    work.output("tenon", "build", "lib.c", "-I", headers_with(work, name, edit))


def broken_by(include):
    current = set(facts(include))
    return [fact for fact in recorded() if fact not in current]


def slots():
    return sum(fact.startswith("tenon_table.tenon_") for fact in facts(BUILD / "include"))


def test_nothing_that_plugins_rely_on_has_changed():
    assert broken_by(BUILD / "include") == []


def test_everything_that_plugins_rely_on_is_recorded():
    new = set(facts(BUILD / "include")) - set(recorded())
    assert not new, "run: python3 tests/abi/facts.py build/include"


@pytest.mark.parametrize("name, old, new, culprit", [
    ("api.def", r"(TENON_VARIABLE\(nulldesc.*\n)(TENON_VARIABLE\(yesdesc.*\n)", r"\2\1", "yesdesc"),
    ("api.def", r"\(hashcstr, uword", "(hashcstr, int", "hashcstr"),
    ("api.def", r"FUNCTION\(hashcstr,", "INLINE(hashcstr,", "hashcstr is a symbol"),
    ("blocks.h", r"(    word size;\n)(    dptr slots;.*\n)", r"\2\1", "b_list.slots"),
    ("value.h", "TENON_REAL = -4", "TENON_REAL = -40", "TENON_REAL"),
    ("function.h", r"(tenon_frame \*outer;)", r"\1 int more;", "tenon_frame has"),
], ids=["reordered list", "changed slot", "lost symbol", "moved member",
        "renumbered tag", "grown frame"])
def test_a_breaking_change_is_noticed(work, name, old, new, culprit):
    include = headers_with(work, name, lambda text: re.sub(old, new, text))
    assert any(culprit in fact for fact in broken_by(include))


def test_a_plugin_built_against_a_shorter_table_loads(work):
    build_against(work, "api.def", lambda text: re.sub(
        r'TENON_TOPIC\("Unicode"\).*?(?=#undef)', "", text, count=1, flags=re.DOTALL))
    assert work.output("tenon", "call", "./lib.so", "greet") == "hello\n"
    assert int(re.search(r"ABI 1\.(\d+)", work.output("tenon", "inspect", "./lib.so"))[1]) < slots()


def test_a_plugin_that_needs_a_longer_table_is_refused_with_both_versions(work):
    build_against(work, "api.def", lambda text: text.replace(
        "#undef TENON_TOPIC", 'TENON_FUNCTION(novelty, int, (void), "")\n#undef TENON_TOPIC'))
    message = work.complaint("tenon", "call", "./lib.so", "greet")
    count = slots()
    assert f"./lib.so needs a newer Tenon: it was built for ABI 1.{count + 1}," in message
    assert f"has ABI 1.{count};" in message


def test_a_plugin_for_another_abi_is_refused_before_any_of_it_runs(work):
    work.write("noisy.c", "#include <stdio.h>\n"
                          '__attribute__((constructor)) static void f(void) { puts("ran"); }')
    work.write("lib.c", PLUGIN)
    include = headers_with(work, "manifest.h", lambda text: text.replace("ABI 1", "ABI 7"))
    work.output("tenon", "build", "lib.c", "noisy.c", "-I", include)
    done = work.run("tenon", "call", "./lib.so", "greet")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(r"\./lib\.so was built for ABI 7, and Tenon \S+ has ABI 1", done.stderr)
