"""Input past a limit is refused by name, and large input is accepted, in bounded memory."""
import caps
import pytest

pytestmark = pytest.mark.unsanitized("a sanitizer reserves more addresses than the cap allows")

MB = 1 << 20
RTT = ("rtt", "t.r")
LINK = ("tenon", "link", "t.c", "-o", "out.c")
OIT = ("oit", "-s", "t.icn")


def each(template, count):
    """In the template, @ counts from 0 and ` is one ahead of it."""
    return "".join(template.replace("@", str(i)).replace("`", str(i + 1)) for i in range(count))


def nested(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


def doubling(times, leaf, sign="#"):
    return f"{sign}define a0 {leaf}\n" + each(sign + "define a` a@ a@\n", times)


def chain_of_files(line, count, last=""):
    return {f"{i}.x": line.replace("`", str(i + 1)) for i in range(count)} | {f"{count}.x": last}


def rtl(text, **others):
    return RTT, {"t.r": text} | others


def body(code):
    return f"function f(x) body {{ {code} fail; }} end\n"


def library(text, **others):
    return LINK, {"t.c": "#use a.lib\nint main(void) { return f0(); }\n", "a.lib": text} | others


def icon(code, declarations="", **others):
    return OIT, {"t.icn": f"{declarations}\nprocedure main(x)\n{code}\nend\n"} | others


def prototype(text):
    program = 'import io, ffi\nprocedure main()\n'
    program += 'Ffi.load(&null, Files.file_to_string("p")) | stop(&why)\nend'
    return ("tenon", "run", "t.icn"), {"t.icn": program, "p": text}


# Inputs, under what their refusal must say. A number stands for a sparse file of that many bytes.
PAST = {
    "larger than 64 MB": [
        lambda: rtl(64 * MB + 1),
        lambda: rtl('#include "/dev/zero"\n'),
        lambda: rtl('#include "x"\n' * 65, x=f"/*{' ' * MB}*/"),
        lambda: library(64 * MB + 1),
        lambda: (OIT, {"t.icn": 64 * MB + 1}),
        lambda: icon('$load A "/dev/zero"'),
        lambda: icon(each('$load A@ "x"\n', 65), x="x" * MB),
        lambda: icon('$load A "x"', x=17 * MB),
        lambda: icon("a40", doubling(40, "1" * 1000, "$")),
    ],
    "more than 10000 files": [
        lambda: rtl('#include "0.x"\n', **chain_of_files('#include "`.x"\n' * 2, 20)),
        lambda: icon('$include "0.x"', **chain_of_files('$include "`.x"\n' * 2, 20)),
    ],
    "more than 200 deep": [
        lambda: rtl('#include "0.x"\n', **chain_of_files('#include "`.x"\n', 300)),
        lambda: library("#use 0.x\n", **chain_of_files("#use `.x\n", 300)),
        lambda: icon('$include "0.x"', **chain_of_files('$include "`.x"\n', 300)),
    ],
    "too many errors": [lambda: rtl(body("") * 20000)],

    "more than 2000000 tokens": [
        lambda: rtl(doubling(40, "1,") + "int t[] = {a40};"),
        lambda: rtl(doubling(40, "") + "a40"),
        lambda: rtl(doubling(17, f'"{"x" * 10000}"') + "char *s = a17;"),
        lambda: rtl("#define c(a) a##a\n#define d(a) c(a)\nint " + nested("d(", "x", ")", 40)),
        lambda: rtl("#define c(a) #a\n#define d(a) c(a)\n" + nested("d(", "x", ")", 40)),
        lambda: rtl("#define f(x) x\n" + nested("f(", "1+" * 20000, ")", 500)),
    ],
    "10000000 tokens in all": [
        lambda: rtl(doubling(18, "") + "a18 " * 1000),
        lambda: library("#define a0(x) int x;\n" + each("#define a`(x) a@(x) a@(x)\n", 40)
                        + each("a40(f@);\n", 1000)),
    ],
    "more than 512 deep": [
        lambda: rtl("#define f(x) x\n" + nested("f(", "1", ")", 513)),
        lambda: rtl("#if " + nested("(", "1", ")", 513)),
    ],
    "1024 parameters": [lambda: rtl(f"#define f({each('p@,', 1024)}q)\n")],
    "more than 4000000 tokens": [lambda: rtl("int t[] = {" + "1," * 2000000 + "};")],
    "nested more than 1024": [
        lambda: rtl(body(nested("{", "", "}", 1025))),
        lambda: library("int f0 = " + "(" * 1025),
        lambda: library(nested("#if A\n", "", "#endif\n", 1025)),
    ],

    "More than 4000000 defined names": [lambda: icon("a40", doubling(40, "", "$"))],
    "at most 2000000 operands": [lambda: icon("x;" * 2000001)],
    "more than 1000 deep": [lambda: icon(nested("(", "x", ")", 1001))],
    "1000 ancestors": [lambda: icon("", "class C0() end\n" + each("class C`(C@) end\n", 1001))],
    "more than 2000000 members": [
        lambda: icon("", f"class B() {each('public v@ ', 5000)} end "
                     + each("class C@(B) end ", 500)),
    ],

    "over 1048576 bytes": [lambda: prototype("int abs(int);" + " " * MB)],
    "more than 64 deep": [lambda: prototype("int " + nested("(", "abs", ")", 65) + "(int)")],
    "more than 127 parameters": [lambda: prototype(f"int abs({'int,' * 127}int)")],
    "1023 members": [lambda: prototype(f"struct s {{{each('int m@;', 1024)}}}; int abs(int)")],
}

WITHIN = {
    "rtl functions": lambda: rtl(each("function f@(n) body { suspend n; fail; } end\n", 20000)),
    "rtl table": lambda: rtl("int t[] = {" + "1," * 250000 + "};"),
    "versions of a macro": lambda: library(
        each("#if A@\n#define M @\n#endif\n", 5000) + "int f0(void) { return M; }"),
    "icon procedures": lambda: icon(
        "p0()", each("procedure p@(a, b)\n" + "every a +:= b[1 to @] * 2\n" * 20 + "end\n", 10000)),
}


def lay_out(work, case):
    command, files = case()
    for name, content in files.items():
        if isinstance(content, int):
            with work.write(name, "").open("r+") as file:
                file.truncate(content)
        else:
            work.write(name, content)
    return command


@pytest.mark.parametrize(
    "message, index", [(key, i) for key in PAST for i in range(len(PAST[key]))])
def test_input_past_a_limit_is_refused_within_a_gigabyte(work, message, index):
    command = lay_out(work, PAST[message][index])
    assert message in work.complaint(*command, preexec_fn=caps.megabytes(1024))


@pytest.mark.parametrize("name", WITHIN)
def test_large_input_takes_memory_in_proportion(work, name):
    work.output(*lay_out(work, WITHIN[name]), preexec_fn=caps.megabytes(128))


def test_a_body_too_far_into_a_program_to_be_kept_is_still_checked_and_runs(work):
    padding = f"procedure padding(x) {'x;' * 250000} end\n"
    late = 'class C() public m(a) static n; initial n := 40; return "is " || n + a end end\n'
    assert work.icon(padding + late + "procedure main() write(C().m(2)) end").stdout == "is 42\n"
    assert "Line 2 # Undeclared" in work.icon(padding + "procedure main() y end").stderr
    assert "Line 2 # Syntax error" in work.icon(padding + "procedure main() ( end").stderr
