"""What C keeps on its stack lasts across a suspend and into a cleanup, or is refused."""
import pytest
from harness import BUILD, python_host

HEADER = """
#include <pthread.h>
typedef struct { int x, y; } point;
typedef struct __attribute__((packed)) { char tag; char *text; } packed_record;
static inline void wipe(const char **p) { *(char *)*p = 'X'; }
#define UNIT ((point){1, 2})
#define AUTO_WIPE __attribute__((cleanup(wipe)))
#define VECTOR __attribute__((vector_size(16)))
#define TRY(place) if (setjmp(place) == 0)
#define THROW longjmp(b, 1)
#define RETRY_IF(condition) do { if (condition) goto again; } while (0)
#define ADDRESS(lvalue) (&(lvalue))
"""

PLUGIN = r"""
#include "third.h"

static word seen;

/* Leaves nothing of earlier calls on the C stack. */
static __attribute__((noinline)) void scribble(void)
{
    volatile char junk[16384];

    for (size_t i = 0; i < sizeof junk; i++)
        junk[i] = '#';
}

static __attribute__((noinline)) char *letters(void)
{
    return memset(alcstr(NULL, 1000), 'a', 1000);
}

static word count_overwritten(char *(*text_of)(void *), void *holder)
{
    struct descrip junk;
    word count = 0;

    scribble();
    collect(User);
    for (int i = 0; i < 20000; i++)
        bytes2string("################################", 32, &junk);
    for (int i = 0; i < 1000; i++)
        count += text_of(holder)[i] != 'a';
    return count;
}

static char *text_of_record(void *record) { return ((packed_record *)record)->text; }

function last_seen() body { return C_integer seen; } end

#begdef Saver(name, in_declare, in_body)
function name(C_string path, string text)
    declare { FILE *file; in_declare }
    body {
        in_body
        if (!(file = fopen(path, "w")))
            fail;
        setvbuf(file, buffer, _IOFBF, BUFSIZ);
        fwrite(StrLoc(text), 1, StrLen(text), file);
        return C_integer StrLen(text);
    }
    cleanup { scribble(); if (file) fclose(file); }
end
#enddef

Saver(save_declared, char buffer[BUFSIZ];, )
Saver(save_local, , char buffer[BUFSIZ];)
Saver(save_literal, char *buffer = (char[BUFSIZ]){0};, )
Saver(save_local_literal, , char *buffer = (char[BUFSIZ]){0};)

function cleanup_reaches_scalars(C_integer n)
    declare { word m = 20, *first, *second; }
    body { first = &n; second = &m; return; }
    cleanup { scribble(); seen = *first + *second; }
end

function sized_at_run_time(C_string s)
    body { char copy[strlen(s) + 1]; return C_string strcpy(copy, s); }
    cleanup { seen = 0; }
end

function literal()
    body {
        point *p = &UNIT;
        for (int i = 0; i < 3; i++) { scribble(); suspend C_integer p->x++; }
        fail;
    }
end

function literal_in_a_test()
    body {
        int *p = NULL, n = 0;
        while (n < 2 && (p = (int[]){++n})) {
            suspend C_integer 0;
            scribble();
            suspend C_integer *p;
        }
        fail;
    }
end

function parts()
    body {
        struct descrip d = onedesc, e = nulldesc;
        word *value = ADDRESS(d.vword.integer);
        union block **block = &BlkLoc(e);

        suspend d;
        *value = 2;
        *block = (union block *)value;
        suspend d;
        return C_integer BlkLoc(e) == (union block *)value;
    }
end

function header()
    body {
#pragma pack(push, 1)
        struct header { uint16_t type; uint32_t size; } h;
#pragma pack(pop)
        struct { char c; uint32_t n; } after;

        memcpy(&h, "BM\x10\0\0\0\0\0", sizeof h);
        suspend C_integer h.size;
        suspend C_integer sizeof h;
        return C_integer sizeof after;
    }
end

#pragma pack(push, 1)
function under_a_pragma()
    body {
        char c[1] = {0};
        double d[1] = {0};
        struct { char c; uint32_t n; } packed;
        void *volatile address = d;

        suspend C_integer *c + (uword)address % _Alignof(double);
        return C_integer sizeof packed;
    }
end
#pragma pack(pop)

function rearmed()
    declare { jmp_buf place; }
    body {
        for (volatile int i = 0; i < 2; i++) {
            TRY(place)
                longjmp(place, 1);
            suspend C_integer i;
        }
        fail;
    }
end

function aligned()
    declare { _Alignas(64) char line[64]; }
    body {
        _Alignas(32) float lanes[8];
        void *volatile first = line, *volatile second = lanes;

        memset(line, 1, sizeof line);
        suspend C_integer (uword)first % 64 + (uword)second % 32;
        return C_integer first == line && second == lanes && line[63];
    }
    cleanup { void *volatile address = line; seen = (word)((uword)address % 64) + line[0]; }
end

handle Wide { char first; _Alignas(32) float lanes[8]; } end
handle Line { _Alignas(64) char bytes[64]; } end
function misaligned_fields()
    body {
        void *volatile lanes = (new Wide)->lanes, *volatile bytes = (new Line)->bytes;
        return C_integer (uword)lanes % 32 + (uword)bytes % 64;
    }
end

function packed_local()
    body {
        packed_record record;

        record.text = letters();
        suspend C_integer 0;
        return C_integer count_overwritten(text_of_record, &record);
    }
end

function packed_running()
    body {
        packed_record record = {0, letters()};
        return C_integer count_overwritten(text_of_record, &record);
    }
end

handle Packed { packed_record record; } end
function packed_field()
    body { Packed p = new Packed; p->record.text = letters(); return handle(p); }
end
function Packed_check(Packed self)
    body { return C_integer count_overwritten(text_of_record, &self->record); }
end

#begdef Rotations(name, first, result)
function name(C_string s)
    body {
        word n = (word)strlen(s);
        char *p = first;
        struct descrip d;

        MakeStr(p, n, &d);
        for (word i = 0; i < n; i++) {
            suspend result;
            char c = p[0];
            memmove(p, p + 1, n - 1);
            p[n - 1] = c;
        }
        fail;
    }
end
#enddef

Rotations(as_c_string, s, C_string p)
Rotations(as_parameter, s, s)
Rotations(as_bytes, s, string(n, p))
Rotations(as_descriptor, s, d)
Rotations(from_alcstr, alcstr(s, n), string(n, p))

static char *writable(dptr text) { return alcstr(StrLoc(*text), StrLen(*text)); }

function from_a_helper(string s)
    body {
        char *p = writable(&s);

        suspend string(3, p);
        suspend string(3, memcpy(p, "bca", 3));
        return string(3, memcpy(p, "cab", 3));
    }
end

function wiped(C_string secret)
    body { return string(3, secret); }
    cleanup { memset(secret, 'X', strlen(secret)); }
end
"""


@pytest.fixture(scope="module")
def lib(module_work):
    module_work.write("third.h", HEADER)
    return python_host().load(module_work.plugin(PLUGIN))


@pytest.mark.parametrize("name", ["declared", "local", "literal", "local_literal"])
def test_a_buffer_that_a_cleanup_reaches_by_pointer_is_alive(lib, work, name):
    getattr(lib, f"save_{name}")(str(work.path / "out"), "a" * 500)
    assert (work.path / "out").read_text() == "a" * 500


def test_a_cleanup_reaches_scalars_and_parameters_by_pointer(lib):
    lib.cleanup_reaches_scalars(3)
    assert lib.last_seen() == 23


def test_a_body_with_a_cleanup_may_size_an_array_at_run_time(lib):
    assert lib.sized_at_run_time("abc") == "abc"


@pytest.mark.parametrize("name, results", [
    ("literal", [1, 2, 3]), ("literal_in_a_test", [0, 1, 0, 2]), ("parts", [1, 2, 1]),
    ("header", [16, 6, 8]), ("under_a_pragma", [0, 5]), ("rearmed", [0, 1]),
])
def test_a_generator_gives_what_c_would(lib, name, results):
    assert list(getattr(lib, name)()) == results


@pytest.mark.parametrize("declaration", [
    "int v __attribute__((vector_size(16)))", "VECTOR int v", "four v"])
def test_an_element_of_a_vector_keeps_its_address(work, declaration):
    work.write("third.h", HEADER)
    work.write("lib.r", '#include "third.h"\ntypedef VECTOR int four;\n'
               f"function f() body {{ {declaration} = {{1, 2, 3, 4}}; int *p = &v[2];\n"
               "   suspend C_integer *p; v[2] = 9; return C_integer *p; } end\n")
    work.output("tenon", "build", "lib.r", env={"CC": "gcc"})
    assert work.output("tenon", "call", "./lib.so", "f") == "3\n9\n"


def test_locals_are_aligned_wherever_the_frame_lies(lib, module_work):
    calls = [lib.aligned() for _ in range(20)]
    assert [list(call) for call in calls] == [[0, 1]] * 20
    assert lib.last_seen() == 1
    assert module_work.icon("""import io, lang
        procedure below(n)
           suspend if n = 0 then Proc.load("./lib.so", "aligned")() else below(n - 1)
        end
        procedure main()
           every writes(below(0 to 7))
        end""").stdout == "01" * 8


def test_the_fields_of_handles_are_aligned(lib):
    assert {lib.misaligned_fields() for _ in range(1000)} == {0}


@pytest.mark.parametrize("name", [
    "as_c_string", "as_parameter", "as_bytes", "as_descriptor", "from_alcstr", "from_a_helper"])
def test_a_result_does_not_change_after_it_is_given(lib, module_work, name):
    assert module_work.icon(f"""import io, lang
        procedure main()
           local results
           results := []
           every put(results, Proc.load("./lib.so", "{name}")("abc"))
           every writes(!results, " ")
        end""").stdout == "abc bca cab "


def test_a_cleanup_does_not_change_the_result(lib):
    assert lib.wiped("abcd") == "abc"


@pytest.mark.parametrize("code, message", [
    ('body { const AUTO_WIPE char *p = ""; suspend; fail; }', "a cleanup attribute"),
    ('body { const char *AUTO_WIPE p = ""; suspend; fail; }', "a cleanup attribute"),
    ('body { const char *q, *p AUTO_WIPE = ""; suspend; fail; }', "a cleanup attribute"),
    ('declare { AUTO_WIPE const char *p; } body { fail; } cleanup { }', "a cleanup attribute"),
    ("body { char *p = 0; for (;;) { suspend; if (!p) p = alloca(9); } }", "on the C stack"),
    ('body { char *p; again: suspend; p = strdupa(""); RETRY_IF(*p); fail; }', "on the C stack"),
    ("declare { char *p; } body { p = alloca(9); fail; } cleanup { puts(p); }", "on the C stack"),
    ("declare { char a[IntVal(x)]; } body { fail; } cleanup { }", "error"),
    ("body { int g(void) { return 1; } int (*p)(void) = g; suspend; fail; }", "nested function"),
    ("body { jmp_buf b; TRY(b) { suspend; longjmp(b, 1); } fail; }", "a setjmp cannot"),
    ("body { jmp_buf b; TRY(b) { suspend; THROW; } fail; }", "a setjmp cannot"),
    ("body { __auto_type n = ({ 1; }); suspend; fail; }", "error"),
    ("body { pthread_cleanup_push(free, 0); suspend; pthread_cleanup_pop(0); fail; }", "cannot"),
    ("body { char *p = (alloca)(9); suspend; fail; }", "on the C stack"),
    ("body { point (p) = {0}; suspend; fail; }", "-t point"),
])
def test_what_cannot_be_kept_is_refused_with_its_line(work, code, message):
    work.write("third.h", HEADER)
    work.write("lib.r", f'#include "third.h"\nfunction f(x)\n{code}\nend\n')
    errors = work.complaint("tenon", "build", "lib.r")
    assert message in errors and "lib.r:3:" in errors


@pytest.mark.parametrize("lines, message", [
    ("#passthru int n = 1;", "without #passthru"),
    ("#passthru #if 1\nint a[1] = {1};\n#passthru #else\nint a[2];\n#passthru #endif", "twice"),
])
def test_passed_lines_cannot_hide_a_variable(work, lines, message):
    work.write("lib.r", f"function f() body {{\n{lines}\nsuspend; fail; }} end\n")
    assert message in work.complaint("rtt", "lib.r")


def test_a_macro_that_rtt_could_not_see_is_refused_by_the_compiler(work):
    work.write("elsewhere/third.h", HEADER)
    bodies = {"macro": "point *p = &UNIT;", "plain": "point p[1] = {{isdigit(0)}};"}
    for name, body in bodies.items():
        work.write(f"{name}.r", "#include <third.h>\n"
                   f"function f() body {{ {body} suspend; return C_integer p->x; }} end\n")
        work.output("rtt", f"{name}.r")
    flags = ["-fsyntax-only", "-Ielsewhere", f"-I{BUILD / 'include'}"]
    work.output("cc", *flags, "plain.c")
    errors = work.complaint("cc", *flags, "macro.c")
    assert "macro.r:2:" in errors and "rtt has to see the macro UNIT" in errors


AUTO = """function f(C_integer n) body {
    const auto half = 1.5;
    for (auto i = 0; i < n; i++) suspend C_double i * half;
    fail; } end
"""


def test_auto_with_no_type_is_an_int_before_c23(work):
    work.plugin(AUTO, "-std=gnu11", "-Wno-implicit-int")
    assert work.output("tenon", "call", "./lib.so", "f", "3").split() == ["0.0", "1.0", "2.0"]


@pytest.mark.newest
def test_auto_infers_a_type_in_c23(work):
    work.plugin(AUTO)
    assert work.output("tenon", "call", "./lib.so", "f", "3").split() == ["0.0", "1.5", "3.0"]


def test_the_collector_sees_a_pointer_in_a_packed_struct(lib):
    for _ in range(5):
        assert list(lib.packed_local()) == [0, 0]
        assert lib.packed_running() == 0
        assert lib.packed_field().check() == 0
