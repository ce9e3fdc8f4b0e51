"""A checked plugin's mistakes with Tenon's memory are reported at their lines, with no help from
the Tenon that it runs in."""
import re
import sys

import pytest
from harness import BUILD, SOURCE

pytestmark = pytest.mark.unsanitized("they need a Tenon that has no sanitizer of its own")

FILE = SOURCE / "tests/checked/mistakes.r"

# How Python makes each mistake, and what Tenon says of it.
MISTAKES = {
    "in_helper": ("lib.in_helper(more)", "the memory from 'alcstr' was written past its end"),
    "before_string": ("lib.before_string(more)", "'alcstr' was written before its start"),
    "in_result": ("lib.in_result(more)", "the memory from 'result_space' was written past its end"),
    "in_handle": ("lib.in_handle(more, lib.tag())", "a handle of type 'Tag' was written past"),
    "in_new_handle": ("lib.in_new_handle(more)", "a handle of type 'Tag' was written past its end"),
    "in_frame": ("list(lib.in_frame(more))", "the variable 'word' was written past its end"),
    "to_const": ("lib.to_const(more, data)", "the parameter 'b' is const, but was written"),
    "past_view": ("lib.past_view(more, 'abc')", "'s' was read or written past its end"),
    "aside": ("list(lib.aside(more, 'abc'))", "the memory from 'alcstr' was written past its end"),
    "view_aside": ("list(lib.view_aside(more, 'abc'))", "'s' was read or written past its end"),
    "after_call": ("next(lib.keep('abc')), lib.after_call(more)",
                   "the parameter 's' was used after its call had ended"),
}


def line_of(mark):
    number, = (number for number, line in enumerate(FILE.read_text().splitlines(), 1)
               if re.search(rf"(/\*|,) {mark}(,| \*/)", line))
    return f"mistakes.r:{number}"


@pytest.fixture(scope="module")
def work(module_work):
    module_work.output("tenon", "build", FILE, "--checked", "-o", "checked.so", "-Wall", "-Werror")
    module_work.output("tenon", "build", FILE, "-fsanitize=address", "-o", "sanitized.so")
    module_work.env["PYTHONPATH"] = f"{BUILD}/lib/python"
    return module_work


def program(library, text):
    return f"import tenon\nlib = tenon.load('./{library}.so')\ndata = b'abc'\n{text}"


def test_with_no_tool_each_is_an_error_and_the_host_goes_on(work):
    lines = work.output(sys.executable, "-", stdin=program("checked", f"""
for action, _ in {[*MISTAKES.values()]}:
    for more in 0, 1, 0:
        try:
            eval(action)
            assert not more
        except tenon.Error as error:
            assert more, error
            print(error)
assert data.decode() == 'abc'
""")).splitlines()
    for line, (name, (_, words)) in zip(lines, MISTAKES.items(), strict=True):
        assert f"{line_of(f'from {name}')}: " in line and words in line


@pytest.fixture(scope="module")
def preload(work):
    """As the refusal says to."""
    refusal = work.complaint(sys.executable, "-c", program("sanitized", ""))
    library, = re.findall(r"built with AddressSanitizer, so .* LD_PRELOAD=(\S+)", refusal)
    return {"LD_PRELOAD": library, "ASAN_OPTIONS": "detect_leaks=0"}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_sanitizer_stops_python_at_the_very_line(name, work, preload):
    done = work.run(sys.executable, "-S", "-", env=preload, stdin=program(
        "sanitized", f"for more in 0, 1: print(more, flush=True); {MISTAKES[name][0]}"))
    assert done.stdout == "0\n1\n" and "ERROR: AddressSanitizer" in done.stderr
    assert re.search(rf"#0 .*{line_of(name)}\b", done.stderr), done.stderr


def test_tenon_call_preloads_the_sanitizer_itself(work):
    assert work.output("tenon", "call", "./sanitized.so", "in_helper", "0") == "xxxx\n"
    assert line_of("in_helper") in work.complaint("tenon", "call", "./sanitized.so", "in_helper", 1)
    assert "in_helper" in work.output("tenon", "inspect", "./sanitized.so")


@pytest.mark.parametrize("call", ["in_helper 1", "in_frame 1", "to_const 1 abc"])
def test_valgrind_names_the_very_line(call, work):
    done = work.run("valgrind", "-q", "tenon", "call", "./checked.so", *call.split())
    assert f"({line_of(call.split()[0])})" in done.stderr, done.stderr


def test_valgrind_sees_where_a_handle_ends_and_what_it_leaks_with_no_checks(work):
    plugin = work.plugin("""#include <stdlib.h>
        handle Note { char *text; char tag[8]; } end
        function careless(int at) returns int parallel
            body {
                Note note = new Note;
                note->text = malloc(77);
                note->tag[at] = 1;
                return at;
            }
        end""")
    done = work.run("valgrind", "-q", "--leak-check=full", "tenon", "call", plugin, "careless", 8)
    assert "Invalid write of size 1" in done.stderr and "(lib.r:7)" in done.stderr, done.stderr
    assert "77 bytes in 1 blocks are definitely lost" in done.stderr, done.stderr


@pytest.mark.parametrize("library", ["checked", "sanitized"])
def test_correct_code_gives_what_it_would_unchecked(library, work, preload):
    work.output(sys.executable, "-", env=preload | {"TENON_GC_STRESS": "1"} if library != "checked"
                else {}, stdin=program(library, """
import array, threading
v, w = array.array("d", [1, 1, 1]), array.array("d", [3, 4, 5])
lib.doubled(v, w)
assert list(v) == [1, 6, 8]
lib.doubled(v, v)
assert list(v) == [1, 2, 4]
assert list(lib.words("a,b,,c", ",")) == ["a", "b", "", "c"] and list(lib.words("", ",")) == [""]
assert lib.strings(200) == ["abcd"] + ["01"] * 199
texts = ["one", "two", "a" * 3000, "b" * 3000, ""]
assert [each.text() for each in [*map(lib.label, texts)]] == texts
assert lib.longest(["a", "abc", "ab"]) == "abc"
try:
    lib.strings(0)
except tenon.Error as error:
    assert "Invalid value" in str(error)

def maps():
    return len(open("/proc/self/maps").readlines())
def abandon():
    for _ in range(3000):
        assert next(lib.words("a,b", ",")) == "a" and next(lib.keep("a")) == 1
abandon()
before = maps()
threads = [threading.Thread(target=abandon) for _ in range(2)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
assert maps() < before + 1000
"""))


def test_icon_gets_the_same_errors(work):
    done = work.icon("""
        import io, lang
        procedure main()
           local lib
           lib := Proc.load_all("./checked.so")
           every writes(lib.words("a,b", ",") | lib.in_frame(0) | lib.in_result(0)[3])
           lib.keep("abc")
           lib.after_call(1)
        end""")
    assert done.stdout == "abdefabc0"
    assert f"{line_of('from after_call')}: the parameter 's' was used after" in done.stderr
