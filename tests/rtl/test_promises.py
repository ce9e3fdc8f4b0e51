"""Runs the plugins in promises/, which hold their own expected results.

A comment `//> EXPRESSION => TEXT` says that the Icon expression gives results whose images are
TEXT, and then, if it raises an error, "error", its number or text, and the offending value.
"""
import re
from pathlib import Path

import pytest
from harness import BUILD

FOLDER = Path(__file__).parent / "promises"
SOURCES = sorted(FOLDER.glob("*.r"))
PROMISE = re.compile(r"^//> (.*?)\s*=>\s*(.*)$", re.MULTILINE)
FUNCTION = re.compile(r"^function(?:\{.*?\})? (\w+)", re.MULTILINE)

BRIEF = """procedure brief(x)
   local s
   if type(x) ~== "list" then return image(x)
   s := ""
   every s ||:= "," || brief(!x)
   return "[" || s[2:0] || "]" | "[]"
end
"""
DRIVER = """
import io, lang
global a, b, {globals}
record pair(left, right)

""" + BRIEF + """
procedure show(results)
   local x
   errorclear()
   while x := @results do writes(brief(x), " ")
   if &errortext then
      writes("error ", &errornumber | image(&errortext), " ", brief(&errorvalue) | "")
   write()
end

procedure error_of(results)
   local cause
   &handler := &current
   cause := (not @results, &errornumber | &errortext)
   &handler := &main
   errorclear()
   return cause
end

procedure main()
   &handler := &current
{body}
end
"""


def strict_flags(source):
    standard = ["-std=gnu11"] if source.stem.startswith("gnu") else ["-std=c11", "-pedantic"]
    return [*standard, "-Wall", "-Wextra", "-Werror"]


def each_source():
    """Windows lacks a header that header_macros.r includes."""
    return pytest.mark.parametrize("source", [
        pytest.param(source, id=source.stem,
                     marks=[pytest.mark.posix] if source.stem == "header_macros" else [])
        for source in SOURCES])


@each_source()
def test_functions_give_the_results_written_beside_them(work, source):
    text = source.read_text()
    names, promises = sorted(set(FUNCTION.findall(text))), PROMISE.findall(text)
    body = [f'   {name} := Proc.load("./lib.so", "{name}") | stop(&why)' for name in names]
    body += [f"   show(create {{{expression}}})" for expression, _ in promises]
    work.write("prog.icn", DRIVER.format(globals=", ".join(names), body="\n".join(body)))
    work.output("tenon", "build", source, "-o", "lib.so", *strict_flags(source))

    for stress in ({}, {"TENON_GC_STRESS": "1"}):
        printed = work.output("tenon", "run", "prog.icn", env=stress).splitlines()
        expressions = [expression for expression, _ in promises]
        assert list(zip(expressions, map(str.strip, printed), strict=True)) == promises


@pytest.mark.posix
@each_source()
@pytest.mark.parametrize("wrappers", [[], ["--check-memory", "--exceptions"]],
                         ids=["bare", "wrapped"])
def test_clang_finds_nothing_to_warn_of_in_a_checked_build(work, source, wrappers):
    assert work.run("rtt", *wrappers, "-o", "lib.c", source).stderr == ""
    work.output("clang", "-fsyntax-only", "-DTENON_CHECKED", *strict_flags(source),
                f"-I{BUILD / 'include'}", f"-I{FOLDER}", "lib.c")
