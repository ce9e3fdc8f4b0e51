"""The regex plugin, against Python's own re."""
import itertools
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import SOURCE, python_host

tenon = python_host()


def compile_(*args):
    return tenon.load("regex").compile(*args)


@pytest.mark.parametrize("pattern", [
    "a", "", "a*", "a*?", r"\b", r"(\w)(b)?", "(?<=a)b|$", "^.", "\u00e9+|", r"(?:(a)|(b))+",
    r"\D", r"\W+", r"\S\s", r"[^\w ]|\Z", r"[\D]b", "(?i)\u00c9A", r"(a)(?=(b))|.",
    "(a)?" * 31 + "b", "(a)?" * 32 + "b"])
def test_it_agrees_with_python(pattern):
    ours, theirs, generator = compile_(pattern), re.compile(pattern), random.Random(pattern)
    for size in range(40):
        subject = "".join(generator.choices("aab1 \u00e9\u20ac\0", k=size))
        matches = list(theirs.finditer(subject))
        edges = [0, *(edge for match in matches for edge in match.span()), len(subject)]
        assert list(ours.matches(subject)) == [[match[0], *match.groups()] for match in matches]
        assert list(ours.captures(subject)) == [
            (nth, part, None if text is None else len(subject[:match.start(part)].encode()), text)
            for nth, match in enumerate(matches, 1)
            for part, text in enumerate([match[0], *match.groups()])]
        assert list(ours.find(subject)) == [match[0] for match in matches]
        assert list(ours.split(subject)) == [subject[i:j] for i, j in zip(edges[::2], edges[1::2])]
        assert ours.replace(subject, "<$0>") == ours.substitute(subject, "<$0>") == theirs.sub(
            r"<\g<0>>", subject)
        assert ours.replace(subject, lambda *groups: len(groups[0])) == theirs.sub(
            lambda match: str(len(match[0])), subject)


@pytest.mark.parametrize("pattern, subject", [
    (r"(?:EU|USD)\d{4}", "pay EU1234 USD1234"), (r"-?x\d{2}", "yx12 -x12"), (r"(?=1)\d*1", "1"),
    (r"(?:https|ftp)\W{3}", "a ftp:// https://"), ("(1|)b*1", "1"), ("(?=b)a?b", "b")])
@pytest.mark.parametrize("flags", ["", "b"])
def test_no_match_is_skipped(pattern, subject, flags):
    assert list(compile_(pattern, flags).find(subject)) == [
        match[0] for match in re.finditer(pattern, subject)]


def test_captures_outlast_other_searches():
    pair = compile_(r"(\w)=(\d)")
    assert [(text, *pair.find("long before x=9")) for *_, text in pair.captures("a=1")] == [
        ("a=1", "x=9"), ("a", "x=9"), ("1", "x=9")]


def test_templates_are_filled_at_every_match():
    assert compile_(r"(\w+)=(\d+)?").replace("a=1 b=2 c=", "$2=$1") == "1=a 2=b =c"
    assert compile_("x*").replace("ab", "-") == "-a-b-"
    assert compile_("a", "b").replace("aba", "-") == "-b-"
    assert compile_(r"\w*").replace(b"a\xff\x80b", "<$0>").replace("<>", "") == "<a>\udcff\udc80<b>"


def test_backslash_k_moves_the_start_of_a_match():
    assert compile_(r"a\K").replace("aab", "-") == "a-a-b"
    assert list(compile_(r"a\Kb").split("abcab")) == ["a", "ca", ""]


@pytest.mark.parametrize("pattern", [r"(?=(?1))(?(DEFINE)(ab\K))", r"(?<=(?1))(?(DEFINE)(\Ka))"])
@pytest.mark.parametrize("method, more", [
    ("find", []), ("matches", []), ("split", []), ("replace", ["-"]),
    ("replace", [lambda *_: "-"])])
def test_backslash_k_in_a_lookaround_is_an_error(pattern, method, more):
    with pytest.raises(tenon.Error, match=r"\\K"):
        list(itertools.islice(getattr(compile_(pattern), method)("abab", *more), 20))


def test_the_class_compiles_and_counts_groups():
    assert tenon.load("regex").Regex("(a)(?:b)(c)").groups == 2


def test_options_that_lead_a_pattern_hold():
    assert list(compile_("(*NOTEMPTY)a*").find("baab")) == ["aa"]
    assert list(compile_("(*NO_JIT)(a)(c)?").matches("ab")) == [["a", "a", None]]


def test_a_group_keeps_nothing_from_another_search():
    assert list(compile_("(a)(b)(c)").matches("abc")) == [["abc", "a", "b", "c"]]
    assert list(compile_("(x)(y)?(z)?").matches("x")) == [["x", "x", None, None]]
    assert compile_("(x)(y)?(z)?").substitute("x", "[$3]") == "[]"
    with pytest.raises(tenon.Error, match="Bad replacement"):
        compile_("(x)").substitute("x", "$2")


def test_threads_share_a_pattern():
    pair = compile_(r"(\w+)=(\d+)")

    def work(n):
        subject = f"k{n}={n} " * 3000
        return set(pair.find(subject)), pair.substitute(subject, "$2") == f"{n} " * 3000
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(20))) == [({f"k{n}={n}"}, True) for n in range(20)]


def test_a_replacement_may_wait_for_a_thread_that_uses_the_same_pattern():
    letter = compile_(r"\w")
    with ThreadPoolExecutor(1) as pool:
        def doubled(found):
            return pool.submit(letter.substitute, found, "$0$0").result(timeout=60)
        assert letter.replace("a-b", doubled) == "aa-bb"


def test_icon_may_pass_a_ucs_or_a_number(work):
    done = work.icon(r"""
        import io, lang
        procedure main()
           local two
           two := Proc.load(Files.find_native_lib("regex"), "compile")(u"..")
           every write(two.find(u"\u00e9\u20acab" | 123))
        end""")
    assert (done.stdout, done.stderr) == ("\u00e9\u20ac\nab\n12\n", "")


def test_flags():
    assert list(compile_("^ \u00c9.$", "imsx").find("x\n\u00e9\n")) == ["\u00e9\n"]
    assert len(list(compile_(".", "b").find("\u00e9"))) == 2
    assert list(compile_(r"\w+").find(b"ab\xffcd")) == ["ab", "cd"]


def test_templates_may_name_groups_and_outgrow_the_subject():
    run = "a" * 5000
    assert compile_("(?<x>a+)(b)?").replace(run, "${x}$2$$$0") == f"{run}${run}"


def test_a_template_of_other_bytes_needs_the_flag():
    assert compile_("a", "b").replace("xax", b"\xff\xe2z") == "x\udcff\udce2zx"
    with pytest.raises(ValueError):
        compile_("a").replace("xax", b"\xff\xe2z")


def test_one_regex_serves_nested_searches():
    word = compile_(r"\w")
    assert [a + b for a in word.find("ab") for b in word.find("xy")] == ["ax", "ay", "bx", "by"]
    assert word.replace("a-b", lambda letter: word.replace("x" + letter, "$0$0")) == "xxaa-xxbb"


def test_a_replacement_that_generates_is_finished_and_has_one_result():
    finished = []

    def letters(word):
        yield from word.upper()
        finished.append(word)
    assert (compile_(r"\w+").replace("a b", letters), finished) == ("A B", ["a", "b"])
    with pytest.raises(tenon.Error):
        compile_(r"\w+").replace("ab", letters)


def test_a_long_match_does_not_overflow():
    assert len(next(compile_("(?:(a)|b)*").find("ab" * 200_000))) == 400_000


@pytest.mark.parametrize("call, message", [
    (lambda: compile_("a(b"), "offset 3: missing closing"),
    (lambda: compile_("(*UTF)a", "b"), "UTF is disabled"),
    (lambda: compile_("a", "q"), "flags"),
    (lambda: compile_("a").replace("a", "$7"), "Bad replacement"),
    (lambda: compile_("a").replace("a", lambda match: []), "String expected"),
    (lambda: list(compile_(r"^(a|aa)+$").find("a" * 60 + "b")), "given up")])
def test_trouble_is_an_error(call, message):
    with pytest.raises(tenon.Error, match=message):
        call()


def test_the_example(work):
    assert work.output("tenon", "run", SOURCE / "examples/plugins/regex.icn") == (
        "2\n1\nCut the tenon 50.8 mm long and 25.4 mm wide.\n")
