"""What users built with release 0.1.0 runs on this tree. scripts/test --releases builds that
release's commands. Nothing here may be changed to suit a later release."""
import re
import shutil
import sys

import pytest
from harness import BUILD, SOURCE, Workspace
from hosts.test_every_host import HOSTS, call, disagreements

OLD_SOURCE = BUILD / "releases/0.1.0/source"
OLD_BUILD = BUILD / "releases/0.1.0/build"

MAKEFILE = """
include $(OI_HOME)/Makedefs
LINK = $(CC) $(CPPFLAGS) $(CFLAGS) $(DYNAMIC_LIB_CFLAGS) $(DYNAMIC_LIB_LDFLAGS) -o $@ $^
wide.c: RTTFLAGS = -y
specimen.so: specimen.c wide.c ; $(LINK)
%.so: %.c ; $(LINK)
"""

CASES = [
    (call("specimen.plus", "40", 2), "42"),
    (call("specimen.plus", 2), "3"),
    (call("specimen.same", "caf\u00e9"), "caf\u00e9"),
    (call("specimen.power", 3, 50), str(3 ** 50)),
    (call("specimen.beyond_a_word"), str(2 ** 64 - 1)),
    (call("specimen.conversions", "12", 1.5, 34, "abc", "\u00e9\u00e8"), "12,1.5,34,1,2,7"),
    (call("specimen.kind", 1), "small"),
    (call("specimen.kind", 0.125), "0.25"),
    (call("specimen.kind"), "null"),
    (call("specimen.count", 1, 2, 3), "3"),
    (call("specimen.each*", 1, "b"), "1 b"),
    (call("specimen.pieces*", "abcd"), "bc local literal new"),
    (call("specimen.code_points*", "a\u00e9\u20ac"), "97 233 8364"),
    (call("specimen.lists", 1000), "500499,1001,2,1000"),
    (call("specimen.structures"), "1,1000,12,0.5,why,2"),
    (call("specimen.kept*"), "0 root1 frame2"),
    (call("specimen.without_the_lock", "four"), "4"),
    (call("specimen.span*", 1, 4), "1 2 3 4"),
    (call("specimen.abandoning*", 5, 2), "1 2 0"),
    (call("specimen.abandoning*", 1, 2), "!Invalid value"),
    (call("specimen.refuse", "plain"), ""),
    (call("specimen.refuse", "reason"), "!out of luck"),
    (call("specimen.plus", "x"), "!Integer expected|must be an int"),
    (call("specimen.plus", 1, 2, 3), "!Incorrect number of arguments"),
    (call("specimen.formatted_error", 3), "!error 3 of its own"),
    (call("specimen.one_then*", "error"), "!Invalid value"),
    (call("specimen.guarded"), "0"),
    (call("specimen.unfinished"), "0"),
    (call("specimen.Tally_upto*", call("specimen.tally", 3)), "1 2 3"),
    (call("specimen.Box_content", call("specimen.box", "inside")), "inside"),
    (call("specimen.Tally_add", call("specimen.box", ""), 1), "!Tally expected|must be a Tally"),
    (call("specimen.closes_once"), "0"),
]


def old_workspace(path):
    """A folder in which the commands are the release's."""
    work = Workspace(path)
    work.env |= {"PATH": f"{OLD_BUILD}/bin:{work.env['PATH']}", "OI_HOME": str(OLD_BUILD)}
    assert "0.1.0" in work.output("tenon", "--version")
    return work


@pytest.fixture(scope="module", params=["table", "symbols"])
def plugins(request, tmp_path_factory):
    """The folder of specimen.so, and of countdown.so, which is written in plain C."""
    old = old_workspace(tmp_path_factory.mktemp(request.param))
    for file in (OLD_SOURCE / "tests/hosts/specimen.r", SOURCE / "tests/releases/wide.r",
                 OLD_SOURCE / "examples/plain_c/countdown.c"):
        shutil.copy(file, old.path)
    if request.param == "table":
        old.output("tenon", "build", "specimen.r", "wide.r")
        old.output("tenon", "build", "countdown.c")
    else:
        old.write("Makefile", MAKEFILE)
        old.output("make", "specimen.so", "countdown.so")
    needs = old.output("nm", "--dynamic", "--undefined-only", "specimen.so")
    assert ("tenon_" in needs) == (request.param == "symbols")
    return old.path


@pytest.fixture
def user(work, plugins):
    """A folder in which the commands are this tree's, and find the old plugins."""
    work.env["OI_NATIVE"] = str(plugins)
    return work


@pytest.mark.parametrize("stress", [{}, {"TENON_GC_STRESS": "1"}], ids=["", "stressed"])
@pytest.mark.parametrize("host", HOSTS.values())
def test_a_plugin_runs_in_every_host(host, stress, user):
    user.env |= stress
    assert disagreements(host, user, CASES) == []


def test_a_plugin_calls_back_into_python(user):
    assert user.output(sys.executable, "-c", """if True:
        import tenon
        lib = tenon.load("specimen")
        print(lib.apply(lambda a, b: a * b, 6, 7), lib.tally(1).add(2), lib.raw("a"))
        print([tuple(row) for row in lib.located("a bc")])
        """, env={"PYTHONPATH": f"{BUILD}/lib/python"}) == "42 3 b'a'\n[(1, 'a'), (3, 'bc')]\n"


def test_a_plugin_calls_back_into_lua(user):
    assert user.output("lua5.4", "-e", """
        local lib = require("tenon").load("specimen")
        for _ in lib.span(1, 9) do break end
        print(lib.unfinished(), lib.apply(function(a, b) return a * b end, 6, 7),
              lib.tally(1):add(2))
        """, env={"LUA_CPATH": f"{BUILD}/lib/lua/?.so"}) == "0\t42\t3\n"


def test_a_plugin_in_plain_c_runs(user):
    assert user.output("tenon", "call", "countdown", "countdown", "3") == "3\n2\n1\n"


def test_a_fatal_error_comes_back_to_the_host(user):
    assert "beyond saving" in user.complaint("tenon", "call", "specimen", "refuse", "fatal")


def test_every_name_that_a_plugin_or_host_could_link_to_is_still_exported(work):
    api = (OLD_SOURCE / "include/tenon/api.def").read_text()
    host = (OLD_SOURCE / "include/tenon.h").read_text()
    promised = {f"tenon_{name}" for name in re.findall(
        r"^TENON_(?:FUNCTION|VARIABLE|SUPPORT|SUPPORT_VARIABLE)\((\w+)", api, re.M)}
    promised |= set(re.findall(r"^TENON_\w+ [^(]*\b(tenon_\w+)\(", host, re.M))
    assert {"tenon_list_push", "tenon_running_frame", "tenon_resume"} <= promised
    exported = work.output("nm", "--dynamic", "--defined-only", BUILD / "lib/libtenon.so")
    assert promised - set(re.findall(r"tenon_\w+", exported)) == set()


PACKAGE = """
package shapes
import lang

class Counter()
   private ptr
   public native bump()
   private static init()
      Class.load_library(Files.find_native_lib("specimen")) | stop(&why)
   end
   public new()
      ptr := START
      return
   end
end

procedure sides(n)
   suspend 3 to n
end
"""

PROGRAM = """
import io, lang, shapes, exception
record point(x, y)

procedure main(args)
   local lib
   lib := Proc.load_all(Files.find_native_lib("specimen")) | stop(&why)
   every writes(lib.results_of(sides, 5), " ")
   write(lib.span(1, 9) > 2 & lib.apply(point, 1, args[1]).y)
   write(lib.unfinished(), " ", Counter().bump(), " ", *u"caf\u00e9", " ", 2 ^ 70)
   try1{lib.apply(throw, "ball")} | write(&why)
   write(decode(encode([point(1, "two")]))[1].y)
end
"""
PRINTED = "3 4 5 given\n0 42 4 1180591620717411303424\nball\ntwo\n"


@pytest.fixture
def stored(user):
    """The same folder, with the release's program `old` and unit shapes.u, but not its source."""
    old = old_workspace(user.path)
    old.write("shapes.icn", PACKAGE)
    old.write("main.icn", PROGRAM)
    old.output("oit", "-c", "-D", "START=41", "shapes.icn")
    (old.path / "shapes.icn").unlink()
    old.output("oit", "-o", "old", "main.icn", env={"OIX": str(BUILD / "bin/oix")})
    return user


def test_a_program_runs(stored):
    (stored.path / "shapes.u").unlink()
    assert stored.output("./old", "given") == PRINTED


def test_a_unit_links_into_a_new_program(stored):
    stored.output("oit", "-o", "new", "main.icn")
    assert stored.output("./new", "given") == PRINTED
