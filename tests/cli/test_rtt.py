"""The rtt command: its files, its options, and what it does when things go wrong."""
import caps
import pytest

SOURCE = """\
/* Größe: “quoted” */
#define TWICE(x) \\
    ((x) * 2)
function twice(n)
    if !cnv:C_integer(n) then runerr(101, n)
    body { puts("é“”"); return C_integer TWICE(n); }
end
#if 1
#endif
"""
LARGE = "".join(f"function f{i}() body {{ return C_integer {i}; }} end\n" for i in range(3000))


def names(work):
    return sorted(path.name for path in work.path.iterdir())


def test_a_file_translates_the_same_however_it_was_saved(work):
    outputs = set()
    for text in (SOURCE, SOURCE.replace("\n", "\r\n"), SOURCE.replace("\n", "\r"),
                 "\ufeff" + SOURCE, SOURCE.rstrip()):
        work.write("lib.r", text)
        work.output("rtt", "lib.r")
        outputs.add((work.path / "lib.c").read_bytes())
    assert len(outputs) == 1 and '"é“”"'.encode() in outputs.pop()


def test_the_output_is_named_after_the_source(work):
    work.write("my dir é/a b.r", SOURCE)
    work.write("b.r", SOURCE)
    work.output("rtt", "-xy", "my dir é/a b.r", "b", "-", stdin=SOURCE)
    assert '"my dir é/a b.r"' in (work.path / "my dir é/a b.c").read_text()
    assert names(work) == ["b.c", "b.r", "my dir é", "stdin.c"]


@pytest.mark.parametrize("arguments, status, message", [
    (["gone.r"], 1, "rtt: error: cannot read 'gone.r': No such file"),
    (["lib.c"], 1, "'lib.c' is not an RTL source"),
    (["-h", "gone.h", "lib.r"], 1, "cannot read 'gone.h'"),
    (["lib.r", "-o", "gone/lib.c"], 1, "cannot write 'gone/lib.c': No such file"),
    (["-D", "1=2", "lib.r"], 1, "expected a macro name"),
    (["--depfile", "lib.r", "lib.r"], 1, "will not replace 'lib.r'"),
    (["-o", "a.c", "lib.r", "lib.r"], 2, "one source file at a time"),
    (["-Q", "lib.r"], 2, "rtt --help"),
    ([], 2, "no file to translate"),
])
def test_a_bad_command_says_why_and_leaves_nothing(work, arguments, status, message):
    work.write("lib.r", SOURCE)
    done = work.run("rtt", *arguments)
    assert done.returncode == status and message in done.stderr
    assert names(work) == ["lib.r"] and (work.path / "lib.r").read_text() == SOURCE


def test_help_and_version(work):
    assert "--depfile FILE" in work.output("rtt", "--help")
    assert work.output("rtt", "--version").startswith("rtt (Tenon) ")


@pytest.mark.parametrize("source", [SOURCE, "function broken("], ids=["sound", "broken"])
def test_a_hand_written_c_file_is_left_alone(work, source):
    work.write("lib.r", source)
    mine = work.write("lib.c", "int mine;\n")
    assert "will not replace 'lib.c'" in work.complaint("rtt", "lib.r")
    assert mine.read_text() == "int mine;\n"


def test_a_failure_part_way_leaves_the_old_output_whole(work):
    work.write("lib.r", SOURCE)
    work.output("rtt", "lib.r")
    old = (work.path / "lib.c").read_text()

    work.write("lib.r", LARGE)
    assert "cannot write 'lib.c': File too large" in work.complaint(
        "rtt", "lib.r", preexec_fn=caps.file_size(200_000))
    work.write("lib.r", LARGE + "@")
    assert "lib.r:3001:1: error" in work.complaint("rtt", "lib.r")
    assert (work.path / "lib.c").read_text() == old and names(work) == ["lib.c", "lib.r"]


def test_a_large_output_is_complete_and_knows_its_own_lines(work):
    work.write("lib.r", LARGE)
    work.output("rtt", "lib.r")
    lines = (work.path / "lib.c").read_text().splitlines()
    assert sum('.name = "f' in line for line in lines) == 3000
    [(number, line)] = [pair for pair in enumerate(lines, 1) if pair[1].endswith('"lib.c"')]
    assert line == f'#line {number + 1} "lib.c"'


def test_make_follows_the_depfile(work):
    work.write("lib.r", '#include "a $b#.ri"\n')
    included = work.write("a $b#.ri", "")
    work.write("Makefile", "lib.c: lib.r\n\trtt --depfile lib.d lib.r\n-include lib.d\n")
    work.output("make")
    assert work.run("make", "-q").returncode == 0
    assert work.run("make", "-q", "-W", included.name).returncode == 1

    included.unlink()
    work.write("lib.r", "")
    work.output("make")
    assert (work.path / "lib.d").read_text() == "lib.c: lib.r\n"


def test_macro_options_apply_in_order_and_h_files_give_only_macros(work):
    work.write("lib.r", "A B C F(2) H UNIX\n")
    work.write("one.h", "#if UNIX\n#define H B\n#endif\ntypedef int unseen;\n#passthru unseen\n")
    assert work.output("rtt", "-EP", "-h", "one.h", "-DA", "-DB=1", "-D", "B=2", "-DC", "-UC",
                       "-DF(x)=[x]", "lib.r") == "1 2 C [2] 2 1\n"


def test_preprocessed_text_keeps_its_lines_or_its_layout(work):
    work.write("lib.r",
               "#passthru #define A 1\n#define B(x) -x\n  /* c */ -B( 1 )\t// d\n\n\n\n\n\nz\n")
    assert work.output("rtt", "-E", "lib.r") == (
        '#line 1 "lib.r"\n#passthru #define A 1\n\n- -1\n#line 9 "lib.r"\nz\n')
    assert "  /* c */ - -1\t// d\n\n\n\n\n\nz\n" in work.output("rtt", "-EWP", "lib.r")


def test_the_date_can_be_fixed_for_a_reproducible_build(work):
    assert work.output("rtt", "-EP", "-", stdin="__DATE__ __TIME__",
                       env={"SOURCE_DATE_EPOCH": "90061"}) == '"Jan  2 1970" "01:01:01"\n'


def test_an_error_in_a_macro_shows_the_calls_that_led_there(work):
    assert work.complaint("rtt", "-", stdin="#define A `\n#define B A\nint B;\n") == """\
stdin:1:11: error: stray character '`' (U+0060)
#define A `
          ^
stdin:2:11: note: in the expansion of 'A'
#define B A
          ^
stdin:3:5: note: in the expansion of 'B'
int B;
    ^
"""
