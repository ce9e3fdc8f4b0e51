"""`tenon inspect`."""
import json
import re

import pytest
from harness import BUILD, SOURCE

LIBRARY = r"""
"A \"door\", à la carte."
handle Door { int knocks; }
end

"Knocks.\nThen waits."
function Door_knock(Door self, C_integer times = 1 + 1)
    body { while (times--) suspend C_integer ++self->knocks; fail; }
end

function rest(first, others[n])
    body { return C_integer n; }
end
"""


@pytest.fixture(scope="module")
def doors(module_work):
    module_work.plugin(LIBRARY)
    return module_work


def test_the_report_gives_signatures_docs_and_handles(doors):
    report = doors.output("tenon", "inspect", "./lib.so")
    assert report.startswith("./lib.so: a Tenon plugin for ABI 1.")
    assert ("  Door_knock(Door self, C_integer times = 1 + 1)  [generator, lib.r:7]\n"
            "      Knocks.\n      Then waits.\n"
            "  rest(first, others[])  [lib.r:11]\n") in report
    assert "Methods: knock, close\n" in report
    assert "symbols" not in report


def test_the_same_as_json(doors):
    report = json.loads(doors.output("tenon", "inspect", "--json", "./lib.so"))
    knock, rest = report["functions"]
    assert knock["parameters"][1] == {
        "name": "times", "conversion": "C_integer", "type": None, "default": "1 + 1"}
    assert (knock["doc"], knock["generator"], knock["line"]) == ("Knocks.\nThen waits.", True, 7)
    assert (rest["doc"], rest["generator"], rest["varargs"]) == (None, False, True)
    assert [(h["name"], h["doc"], h["methods"]) for h in report["handles"]] == [
        ("Door", 'A "door", à la carte.', ["knock", "close"])]
    assert (report["problem"], report["unresolved"], report["leaked"]) == (None, [], [])


@pytest.fixture(scope="module")
def typed(module_work):
    module_work.plugin((SOURCE / "tests/cli/typed.r").read_text(), name="typed")
    return module_work


def test_the_report_gives_types_roles_and_what_hosts_leave_out(typed):
    report = re.sub(r"typed.r:\d+", "@", typed.output("tenon", "inspect", "./typed.so"))
    assert '''Constants:
  uint64_t MOST = 18446744073709551615  [@]
  double THIRD = 0.3333333333333333  [@]
  text GREETING = "hello"  [@]
  bool IS_LOUD = false  [@]
''' in report
    for line in ["doubled(const float[] v) -> float[]  [pure, parallel, @]",
                 "words(text s) -> (int64_t start, text word, bool is_last)  [generator, parallel,",
                 "mean(double x, double weight = 1) -> double  [aggregate, pure, parallel, @]",
                 "tally(int64_t start = 0) -> Tally  [constructor, parallel, @]",
                 "Tally_count(const Tally self) -> int64_t  [property, parallel, @]",
                 "Properties: count\n      Methods: size, at, each, close\n",
                 "Not in SQL: it writes an array in place"]:
        assert f"  {line}" in report


def test_the_same_types_as_json(typed):
    report = json.loads(typed.output("tenon", "inspect", "--json", "./typed.so"))
    named = {function["name"]: function for function in report["functions"]}
    assert (named["IS_LOUD"]["role"], named["IS_LOUD"]["value"]) == ("constant", "false")
    doubled = named["doubled"]
    assert (doubled["parameters"][0]["type"], doubled["type"]) == ("float[]", "float[]")
    assert (doubled["parallel"], doubled["role"], doubled["left_out"]) == (True, None, {})
    assert [column["type"] for column in named["words"]["columns"]] == ["int64_t", "text", "bool"]
    assert named["wipe"]["left_out"].keys() == {"Lua", "SQL", "Icon", "DuckDB"}
    assert report["handles"][0]["properties"] == ["count"]


RIGHT = """
import array, numpy, typed
from typing import assert_type
assert_type(typed.MOST, int)
typed.doubled([1, 2.5]).tolist(), typed.doubled(numpy.ones(2)), typed.doubled(array.array("f"))
typed.wipe(bytearray(2)), typed.wipe(numpy.ones(2, "u1")), typed.negate(), typed.negate(on=False)
typed.half(1.5) + 1, typed.half(numpy.ones(2), out=numpy.ones(2), where=True).shape
typed.mean(x / 2 for x in range(3)), typed.mean(numpy.ones(2), weight=2)
assert_type(list(typed.words("a b")), list[tuple[int, str, bool]])
with typed.Tally(start=3) as tally:
    assert_type(list(tally), list[int])
    tally.count + tally[0] + len(tally)
"""
WRONG = ['typed.doubled(["1"])', "typed.wipe([1])", "typed.negate(1)", 'typed.half("1")',
         "typed.half(1).upper()", "typed.half(1, 2)", 'typed.mean(["1"])', "typed.words(b'a')",
         "typed.Tally(1.5)", "tally.count = 1", "tally.count()", "tally['a']", "typed.MOST = 1"]


def test_mypy_accepts_right_calls_and_rejects_each_wrong_one(typed):
    typed.write("typed.pyi", typed.output("tenon", "inspect", "--pyi", "./typed.so"))
    typed.write("user.py", RIGHT + "\n".join(WRONG))
    report = typed.run("mypy", "--strict", "user.py", env={"MYPYPATH": str(BUILD / "lib/python")})
    first = RIGHT.count("\n") + 1
    assert set(re.findall(r"(?m)^(.*): error", report.stdout)) == {
        f"user.py:{first + i}" for i in range(len(WRONG))}, report.stdout


def test_a_plugin_that_does_not_load_has_its_symbols_explained(work):
    work.write("lib.c", """
        #include <imported.h>
        TENON_PLUGIN;
        void _assert_true(void);
        inline int one(void) { return 1; }
        int careless(void) { _assert_true(); return one() + puts(""); }""")
    work.output("cc", "-shared", "-fPIC", "-I", BUILD / "include", "lib.c", "-o", "lib.so")
    done = work.run("tenon", "inspect", "./lib.so", "--json")
    report = json.loads(done.stdout)
    causes = {symbol["name"]: symbol["cause"] for symbol in report["unresolved"]}
    assert done.returncode == 1 and "undefined symbols" in report["problem"]
    assert causes.keys() == {"one", "_assert_true"}
    assert "C99 inline" in causes["one"] and "-lcmocka" in causes["_assert_true"]
    assert report["leaked"] == ["careless"]
    assert all(needed["path"].endswith(needed["name"]) for needed in report["dependencies"])
    assert "Unresolved symbols:\n" in work.run("tenon", "inspect", "./lib.so").stdout


def test_a_file_that_is_no_plugin_gets_only_the_reason(work):
    work.write("lib.so", "")
    done = work.run("tenon", "inspect", "./lib.so")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "tenon: error: ./lib.so is empty\n"
