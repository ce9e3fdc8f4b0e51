"""`tenon build`."""
import pytest

ANSWER = "function answer()\n    body { return C_integer %s; }\nend\n"


def answer(work, library="./lib.so"):
    return int(work.output("tenon", "call", library, "answer"))


def test_the_library_is_named_for_the_first_file_and_is_all_that_is_left(work):
    work.write("my src/-é.r", '#passthru #include "beside.h"\n' + ANSWER % "BESIDE")
    work.write("my src/beside.h", "#define BESIDE 42\n")
    work.write("my src/-é.c", "written by hand")
    (work.path / "tmp").mkdir()
    done = work.run("tenon", "build", "my src/-é.r", env={"TMPDIR": str(work.path / "tmp")})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert answer(work, "./-é.so") == 42
    assert sorted(file.name for file in work.path.rglob("*") if file.is_file()) == [
        "-é.c", "-é.r", "-é.so", "beside.h"]
    assert (work.path / "my src/-é.c").read_text() == "written by hand"


@pytest.mark.unsanitized("the sanitizer adds symbols")
def test_several_files_make_one_library_that_hides_its_helpers_and_needs_no_host(work):
    work.write("a/lib.r", '#include "shared.h"\n' + ANSWER % "twice(once()) + EXTRA")
    work.write("b/lib.r", "int once(void) { return strlen(word2cstr(BASE)); }")
    work.write("lib.c", "#include <math.h>\nint twice(int n) { return pow(n, n) + BASE; }")
    work.write("inc/shared.h", "int once(void);\nint twice(int);\n")
    work.output("tenon", "build", "a/lib.r", "b/lib.r", "lib.c", "-I", "inc", "-DBASE=100",
                "-D", "EXTRA=1000")
    assert answer(work) == 1127
    symbols = work.output("nm", "--dynamic", "lib.so").splitlines()
    assert [line.split()[-1] for line in symbols if line[0] != " " or "tenon" in line] == [
        "tenon_plugin"]


def test_a_rebuild_replaces_the_file_and_a_failed_one_leaves_it(work):
    library = work.plugin(ANSWER % 1)
    with library.open("rb") as reader:
        old = library.read_bytes()
        work.plugin(ANSWER % 2)
        assert reader.read() == old
    work.write("lib.r", ANSWER % "undeclared")
    assert "lib.r:2:" in work.complaint("tenon", "build", "lib.r")
    assert answer(work) == 2


@pytest.mark.parametrize("declaration, use, definition", [
    ("extern const int version;", "version", 'const char version[] = "10.1";'),
    ("int version(int);", "version(1)", "double version(double x) { return x; }"),
    ("extern int version;", "version", "float version = 1;"),
    ("extern int version;", "version", "int version(void) { return 1; }"),
    ("int version(int);", "version(1)", "int version(int a, int b) { return a + b; }"),
], ids=["size", "function", "kind", "function for variable", "parameters"])
def test_files_that_disagree_about_a_type_are_refused(work, declaration, use, definition):
    work.write("lib.r", f"{declaration}\n" + ANSWER % use)
    work.write("other.c", definition)
    message = work.complaint("tenon", "build", "lib.r", "other.c")
    assert "lib.r:1:" in message and "other.c:1:" in message and "version" in message
    assert not (work.path / "lib.so").exists()


def test_an_undefined_symbol_is_given_its_likely_cause(work):
    work.write("lib.r", "#passthru #include <tommath.h>\n"
                        "#passthru __attribute__((noinline)) inline int one(void) { return 1; }\n"
                        + ANSWER % "one() + *mp_error_to_string(0)")
    message = work.complaint("tenon", "build", "lib.r", "-O0")
    assert "'mp_error_to_string' is undefined: libtommath.so has it, so link with -lt" in message
    assert "'one' is undefined" in message and "C99 inline" in message


def test_a_helper_defined_in_two_files_is_explained(work):
    for name in ("a.c", "b.c"):
        work.write(name, "int helper(void) { return 1; }")
    assert "'helper' is defined in more than one" in work.complaint("tenon", "build", "a.c", "b.c")


def test_a_checked_build_is_asked_for_by_a_macro(work):
    work.plugin("#ifdef TENON_CHECKED\n" + ANSWER % "TENON_CHECKED" + "#endif\n", "--checked")
    assert answer(work) == 1


@pytest.mark.parametrize("words, status, message", [
    ([], 2, "missing a .r or .c file"),
    (["lib.r", "-o"], 2, "missing the value of -o"),
    (["lib.r", "-o", "lib.r"], 2, "named like a source file"),
    (["lib.r", "--fast"], 2, "unknown option '--fast'"),
    (["notes.txt"], 2, "'notes.txt' is not a .r"),
    (["absent.r"], 1, "cannot read absent.r: No such file"),
    (["lib.r", "-o", "absent/lib.so"], 1, "cannot write absent/lib.so: No such file"),
])
def test_a_mistaken_command_is_explained(work, words, status, message):
    source = work.write("lib.r", ANSWER % 1)
    done = work.run("tenon", "build", *words)
    assert done.returncode == status and message in done.stderr
    assert source.read_text() == ANSWER % 1


def test_a_missing_compiler_is_named(work):
    work.write("lib.c", "")
    message = work.complaint("tenon", "build", "lib.c", env={"CC": "absent-cc"})
    assert "cannot run absent-cc" in message


def test_a_condition_sees_a_header_in_a_folder_that_cppflags_quotes(work):
    work.write("my headers/level.h", "#define LEVEL 2\n")
    work.write("lib.r", "#include <level.h>\n#if LEVEL > 1\n" + ANSWER % "LEVEL" + "#endif\n")
    done = work.run("tenon", "build", "lib.r", env={"CPPFLAGS": '-I"my headers"'})
    assert (done.returncode, done.stderr) == (0, "")
    assert answer(work) == 2
