"""What oit writes keeps running: elsewhere, without its sources, and in later releases."""
import shutil
import struct
from pathlib import Path

import pytest
from harness import BUILD

STORED = Path(__file__).with_name("format_2.program")


def format_1(*sources):
    """A program as the first release wrote it. This must never be changed to suit a later one."""
    texts = [f'#line 1 "/old/f{i}.icn"\n{text}'.encode() for i, text in enumerate(sources)]
    body = b"".join(b"source %d\n%s\n" % (len(text), text) for text in texts)
    return b"#!/old/bin/oix\nTenon Icon program, format 1\n" + body + b"finish\n"


@pytest.mark.posix
def test_it_needs_no_source_include_or_package_and_runs_from_any_folder(work):
    work.write("my src/lib é/shapes.icn", "package shapes\nprocedure sides() return 4 end")
    work.write("my src/parts/size.icn", "$define SIZE 10")
    work.write("my src/data.bin", b'\0"\\\r\n\xff_\n')
    work.write("my src/it's.icn", """import shapes
$include "size.icn"
$load DATA "data.bin"
procedure main() write(sides() * SIZE, image(DATA)); write(&file) end""")
    (work.path / "far away").mkdir()
    work.output("oit", "-o", "far away/my prog", "my src/it's.icn",
                env={"OI_PATH": "absent::my src/lib é", "OI_INCL": "my src/parts"})
    shutil.rmtree(work.path / "my src")
    assert work.output(work.path / "far away/my prog", cwd="/") == (
        '40"\\x00\\"\\\\\\r\\n\\xff_\\n"\n' + f"{work.path}/my src/it's.icn\n")


@pytest.mark.posix
def test_the_interpreter_may_have_an_awkward_path(work):
    folder = work.path / "it's a $HOME"
    folder.mkdir()
    (folder / "oix").symlink_to(BUILD / "bin/oix")
    work.write("p.icn", "procedure main(args) every write(!args) end")
    work.output("oit", "p", env={"OIX": str(folder / "oix")})
    assert work.output("./p", "a b", "*") == "a b\n*\n"


def test_format_1_runs(work):
    work.write("old", format_1("import p\nprocedure main() write(f(), &file) end",
                               "package p\nprocedure f() return \"é\" end"))
    assert work.output("oix", "old") == "é/old/f0.icn\n"


def test_names_that_a_later_release_takes_keep_their_meaning(work):
    work.write("old", format_1(
        "import io, mine\nprocedure trim() return 1 end procedure stop() return 2 end\n"
        "procedure main() write(trim(), stop(), open()) end",
        "package mine\nprocedure open() return 3 end"))
    assert work.output("oix", "old") == "123\n"


def test_a_newer_format_is_refused_with_both_versions(work):
    work.write("new", format_1("procedure main() end").replace(b"format 1", b"format 99"))
    assert "format 99, and this Tenon reads up to format 2" in work.complaint("oix", "new")


@pytest.mark.posix
def test_a_file_cut_at_any_point_is_refused(work):
    whole = format_1("procedure main() write(1) end", "global g")
    for length in range(0, len(whole), 3):
        work.write("cut", whole[:length])
        assert work.complaint("oix", "cut").startswith("oix: cut is ")


@pytest.mark.parametrize("source, message", [
    ("procedure f() end", "main"),
    ("procedure main() oops end", "Undeclared identifier 'oops'"),
    ("procedure main() ( end", "Syntax error"),
    ("class A(A) end procedure main() A() end", "Circular inheritance"),
])
def test_a_program_that_was_never_checked_fails_cleanly(work, source, message):
    work.write("bad", format_1(source))
    assert message in work.complaint("oix", "bad")


def test_source_saved_on_windows_means_the_same(work):
    text = '$define S "éx"\n' + (
        'procedure main()\n\twrite(*S, *u"é", *\'é\', "a_\n\tb", &line)\nend')
    work.write("w.icn", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    work.output("oit", "w")
    assert work.output("./w") == "311ab4\n"


def test_huge_flat_expressions_run(work):
    count = 20000
    arms = " else ".join(f"if n = {i} then {-i}" for i in range(count))
    work.write("big.icn", f"""procedure main()
   local n
   n := 0
   every n +:= {" | ".join(["1"] * count)}
   write(n, " ", *[{", ".join(["n"] * count)}], " ", *({" || ".join(['"a"'] * count)}))
   n -:= 1
   write({arms})
   write({"-(" * 400}1{")" * 400})
end""")
    work.output("oit", "big")
    assert work.output("./big") == f"{count} {count} {count}\n{1 - count}\n1\n"


@pytest.mark.parametrize("opening, closing", [("abs(", ")"), ("if 1 then ", ""), ("{1; ", "}")])
def test_nesting_up_to_the_limit_runs(work, opening, closing):
    nested = opening * 990 + "7" + closing * 990
    assert work.icon(f"procedure main() write({nested}) end").stdout == "7\n"


PARTS = """import io, p()
global zebra, apple
class C()
   public one() return &line end
$include "method.icn"
   public three(a,
                b) return "# end" || &line
   end
end
procedure main()
   apple := 1
   write(C().one(), C().two()[-10:0], C().three(), " ", "p.unnamed"(), " ", image(p.apple), apple)
   display(0)
end"""


@pytest.fixture
def parts(work):
    work.write("p.icn", "package p\nglobal apple\nprocedure unnamed() return &line end")
    work.write("method.icn", "public two() return &file end")
    work.write("parts.icn", PARTS)
    work.output("oit", "-o", "parts.exe", "parts")
    return work


def test_what_is_loaded_late_keeps_its_places_and_can_all_be_found(parts):
    done = parts.run("oix", "parts.exe")
    assert done.stdout == "4method.icn# end7 3 &null1\n"
    assert done.stderr == parts.run("tenon", "run", "parts").stderr and "zebra" in done.stderr


@pytest.mark.posix
def test_damage_to_format_2_never_crashes(parts):
    whole = (parts.path / "parts.exe").read_bytes()
    unsummed = whole[:whole.rindex(b"sum ")] + b"finish\n"
    for at in range(whole.index(b"format 2"), len(unsummed), 11):
        parts.write("bad", unsummed[:at] + b"9" + unsummed[at + 1:])
        assert parts.run("oix", "bad").returncode in (0, 1)


@pytest.mark.posix
def test_a_damaged_program_is_refused(work):
    whole = STORED.read_bytes()
    for at in range(whole.index(b"files "), len(whole), 41):
        for bad in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:]):
            work.write("bad", bad)
            assert "bad is cut short or has been edited" in work.complaint("oix", "bad")


def test_a_program_that_release_0_3_0_stored_runs(work):
    """It has a package, an include and borrowed names. It must never be written afresh."""
    work.write("old", STORED.read_bytes())
    assert work.output("oix", "old") == (
        "9/projects/shapes/lib/area.h 1 é#é# 1 5\n"
        "11 Rshapes.Point|2Sx|I1Sy|Sab| &null shapes.Square\nzebra.apple.")


def test_format_2_runs_without_a_checksum(work):
    """As it was first written. This must never be changed to suit a later release."""
    text = b'\n#line 1 "/f.icn"\nprocedure main()$=10,1; write(2) end\n\0\0main\0/f.icn\0'
    words = text.index(b"\0") + 1
    parts = {b"files": struct.pack("<3I", words, 1, 3), b"text": text,
             b"index": struct.pack("<6I", words + 1, 0, words + 6, text.index(b"proc"), 1, 0)}
    work.write("old", b"#!/old/bin/oix\nTenon Icon program, format 2\n" + b"".join(
        b"%s %d\n%s\n" % (name, len(parts[name]), parts[name])
        for name in (b"files", b"index", b"text")) + b"finish\n")
    assert work.output("oix", "old") == "2\n"
