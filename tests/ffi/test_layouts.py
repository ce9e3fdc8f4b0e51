"""A type has the size that the C compiler gives it, or it is refused."""
import random

import pytest

PROGRAM = r"""
import ffi, io
procedure main()
   local text, types
   types := open("types")
   while text := read(types) do {
      &handler := &current
      write(@(create Ffi.size_of(map(text, "@", "\n"))) | "refused")
   }
end
"""
BODY = "{ char c; int i; }"
UNKNOWN_LAYOUTS = [
    "struct epoll_event { uint32_t events; uint64_t data; } __EPOLL_PACKED",
    f"struct s {BODY} WIRE_FORMAT; struct s", f"struct s {BODY} CACHE(); struct s",
    f"typedef struct s {BODY} PACKED; struct s", f"struct __packed {BODY}",
    f"struct {{ char c; struct {BODY} PACKED; }}", f"struct {BODY} __attribute_packed__",
    f"struct {BODY} __attribute__((WIRE_FORMAT))", f"struct [[gnu::packed]] {BODY}",
    f"struct {BODY} __attribute__((unused, copy(other)))", f"struct DECLSPEC_CACHEALIGN s {BODY}",
    f'_Pragma("pack(1)") struct {BODY}', f"#include <pshpack1.h>\nstruct {BODY}",
    f"#pragma pack(1)\nstruct {BODY}", "enum e { A } SMALL", "enum e : char { A }",
    "unsigned INT64", "unsigned __int64[2]", f"struct {{ struct inner {BODY}; char c; }}",
    "#define N 1 + 2\nchar[N * 2]", "char[1 << 32]", "char[2147483647 + 1]",
]


def sizes(work, types):
    work.write("types", "".join(text.replace("\n", "@") + "\n" for text in types))
    done = work.icon(PROGRAM)
    assert done.stderr == ""
    return done.stdout.split()


def test_a_word_that_might_change_a_layout_is_refused(work):
    assert dict(zip(UNKNOWN_LAYOUTS, sizes(work, UNKNOWN_LAYOUTS))) == \
        dict.fromkeys(UNKNOWN_LAYOUTS, "refused")


@pytest.mark.parametrize("text, size", [
    ("typedef uint8_t U8; typedef uint32_t U32;"
     "enum { T = ((U32)(U8)('a') << 0) | ((U32)(U8)('b') << 8) }; char[T]", 0x6261),
    (f'struct {BODY} __attribute__((__may_alias__, deprecated("packed")))', 8),
    ("#include <stdalign.h>\n#define N 1 + 2\nchar[N][(N) * 2]", 18),
    ("enum { A = 1 << 31, B = -1 }", 4), ("enum { A = ~0u, B = -1 }", 8),
])
def test_a_type_has_its_size(work, text, size):
    assert sizes(work, [text]) == [str(size)]


def expression(chooser, depth):
    if depth == 0:
        return chooser.choice(["0", "1", "7", "200", "3u", "0x80000000", "4000000000", "5l", "9ull",
                               "'a'", r"'\n'", r"'\xff'", r"'\0'", "'ab'", "sizeof(short)", "017"])
    a, b, c = (expression(chooser, depth - 1) for _ in range(3))
    cast = chooser.choice(["uint8_t", "int8_t", "char", "short", "unsigned", "int64_t", "_Bool"])
    sign = chooser.choice("+ - * & | ^ < <= > >= == != && ||".split())
    return chooser.choice([f"({a} {sign} {b})", f"{a} {sign} {b}", f"({cast}){a}", f"~{a}", f"!{a}",
                           f"-({a})", f"({a} ? {b} : {c})", f"(({a}) >> 3)", f"(({a}) << 9)",
                           f"({a}) / 7", f"({a}) % 5u"])


@pytest.mark.posix
@pytest.mark.unsanitized("some of the expressions overflow, on purpose")
def test_constants_have_the_values_that_the_compiler_gives_them(work):
    chooser = random.Random(1)
    types = [f"char[(uint64_t)({expression(chooser, 3)}) % 1000003 + 1]" for _ in range(300)]
    work.write("sizes.c", "#include <stdint.h>\n#include <stdio.h>\nint main(void) {" + "".join(
        f'printf("%d\\n", (int)({text[5:-1]}));\n' for text in types) + "}")
    work.output("cc", "-w", "sizes.c", "-o", "sizes")
    pairs = list(zip(types, sizes(work, types), work.output("./sizes").split()))
    assert [pair for pair in pairs if pair[1] not in (pair[2], "refused")] == []
    assert sum(ours == "refused" for _, ours, _ in pairs) < 10  # Those that overflow.
