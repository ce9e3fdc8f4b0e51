"""What rtt refuses of a typed function, with the line and what to write there."""
import pytest

HANDLES = """
#passthru #include <errno.h>
handle Plain { int n; } end
handle Holder { struct descrip value; } end
handle Noisy { int n; } cleanup { collect(User); } end
static void grows(dptr list) { list_put(list, &onedesc); }
static void explains(void) { whyf("because"); }
static void later(void);
"""


@pytest.mark.parametrize("source, message", [
    ("function f(text s) body { fail; } end", "needs a name for its length, as in 's[n]'"),
    ("function f(const char *s) body { fail; } end", "write 'text s[n]'"),
    ("function f(long double x) body { fail; } end", "hosts have no such type"),
    ("function f(const int v[n] = table) body { fail; } end", "can only be NULL"),
    ("function f(size_t n, const int v[n]) body { fail; } end", "leave out the parameter 'n'"),
    ("function f(Late h) body { fail; } end handle Late { int n; } end", "declared above the"),
    ("function f() pure pure body { fail; } end", "'pure' repeats"),
    ('function f() returns int body { return "one"; } end', "declares int: write a C expression"),
    ("function f(int n) returns text body { return n; } end", "declares text: write string("),
    ("function f() returns int[] body { int *p = 0; return p; } end", "write array(count, "),
    ("function f() returns int body { return; } end", "give one, or write 'fail;'"),
    ("function f() returns (a int, b int) body { return row(1); } end", "this row has 1 column,"),
    ("function f() returns (a int) body { return C_integer 1; } end", "write row(...)"),
    ("function f(text s[n]) body { return C_string s; } end", "write string(n, s)"),
    ("function f(int n) body { return C_integer StrLen(n); } end", "no longer a descriptor"),
    ("function f() returns int body { result_space(1); fail; } end", "result_space() belongs"),
    ("function f() returns bytes body { char *p = result_space(1); for (;;) suspend string(1, p); }"
     " end", "call it inside the loop"),
    ("function f() returns bytes body { char *p = result_space(1); suspend string(1, p); *p = 0;"
     " fail; } end", "call it again for 'p'"),
    ("function f(const Plain p) body { p->n++; fail; } end", "leave out 'const'"),

    ("function f(int (*g)(int)) body { fail; } end", "needs no pointer"),
    ("function f(text g(int)) body { fail; } end", "returns bool, a C number or void"),
    ("function f(C_string g(int)) body { fail; } end", "returns bool, a C number or void"),
    ("function f(int g(const void *a)) body { fail; } end", "or 'void *' and a name"),
    ("function f(void g()) body { if (atexit(g) || 1) fail; fail; } end", "can only be called"),
    ("function f(void g() = NULL) body { atexit(g ?: later); fail; } end", "can only be called"),
    ("function f(int g(char *s)) body { fail; } end", "gets copies: write 'text s[n]'"),
    ("function f(int g(int v[n])) body { fail; } end", "or 'const int v[n]'"),
    ("function f(int g(Plain p)) body { fail; } end", "text, bytes, or 'void *' and a name"),
    ("function f(int g(void *a, void *b)) body { fail; } end", "has one 'void *'"),
    (f"function f(int g({'int, ' * 16}int)) body {{ fail; }} end", "at most 16 parameters"),
    ("function f(int g(int) = abs) body { fail; } end", "default can only be NULL"),
    ("function f(int g(void *n), text s[n]) body { fail; } end", "leave out the parameter 'n'"),
    ("function f(int g(int)) returns int body { suspend g(1); fail; } end", "it 'callable'"),
    ("function f(int g(int), rest[n]) body { fail; } end", "use call_value()"),
    ("function f(const Plain p, void g()) parallel body { fail; } end", "wait for ever"),
    ("function f(void g()) body { fail; } cleanup { g(); } end", "a cleanup cannot use 'g'"),
    ("function f(void g()) body { unlocked { g(); } fail; } end", "'parallel' instead"),
    ("function f(void g()) body { atexit(g); fail; } end", "give it a parameter 'void *data'"),

    ("function f(x) parallel body { fail; } end", "give it a C type"),
    ("function f(string s) parallel body { fail; } end", "give it a C type"),
    ("function f() parallel body { struct descrip d; fail; } end", "'d' is a value of"),
    ("function f() parallel body { alcstr(NULL, 1); fail; } end", "result_space(length)"),
    ("function f() parallel body { safe_malloc(1); fail; } end", "use malloc(), and runerr(309)"),
    ("function f() parallel body { grows(0); fail; } end", "'grows' needs the runtime"),
    ("function f() parallel body { unlocked {} fail; } end", "there is no lock to give up"),
    ("function f() parallel body { fail; } cleanup { explains(); } end", "no caller to tell"),
    ("function f() parallel body { later(); fail; } end static void later(void) { grows(0); }",
     "'later' needs the runtime"),
    ("function f(Holder h) parallel body { fail; } end", "take it as 'const'"),
    ("function f() parallel body { Noisy n = new Noisy; fail; } end", "has a cleanup that needs"),
    ("constant int N = millisec();", "so a constant cannot use it"),

    ("function f() body { yield(nulldesc); fail; } end", "add 'stackful' to the header"),
    ("function f() stackful body { fail; } cleanup { yield(1); } end", "in a cleanup, which has"),
    ("function f() returns text stackful body { yield(1); fail; } end", "declares text"),
    ("function f() returns (a, b) stackful body { yield(row(1)); fail; } end", "has 1 column"),
    ("function f() returns text stackful body { result_space(1); fail; } end", "the next yield"),
    ("function f() stackful body { unlocked { yield(C_integer 1); } fail; } end", "in 'unlocked'"),
    ("aggregate f(int x) stackful step {} body { fail; } end", "repeats or contradicts"),

    ("aggregate f(int x) step {} body { return C_integer x; } end", "keep it in 'declare'"),
    ("aggregate f(int x) step { return x; } body { fail; } end", "only an aggregate's body"),
    ("aggregate f(int x) step {} body { suspend; fail; } end", "cannot be used in an aggregate"),
    ("aggregate f(int x) pure body { fail; } end", "expected 'step'"),
    ("function f() constructor body { fail; } end", "say 'returns TYPE'"),
    ("function f(Plain p) property body { fail; } end", "be a method: TYPE_name(TYPE self)"),
    ("function Plain_f(Plain p) length body { fail; } end", "say 'returns size_t'"),
    ("function Plain_f(Plain p) iterator body { fail; } end", "must suspend"),
    ("function Plain_f(Plain p) index body { fail; } end", "one index or key"),
])
def test_a_refusal_names_the_line_and_the_remedy(work, source, message):
    work.write("lib.r", f"{HANDLES}{source}\n")
    first = work.complaint("rtt", "lib.r").splitlines()[0]
    assert first.startswith(f"lib.r:{HANDLES.count(chr(10)) + 1}:") and message in first


@pytest.mark.parametrize("source, message", [
    ("function f() returns float[] body { double x; return array(1, &x); } end",
     "not of the type that the header declares"),
    ("function f(int n) returns text body { return strerror(n); } end", "write C_string e"),
    ("function f(int n) body { return 2 * n; } end", "declare its type after returns"),
    ("function f(int n) body { return array(1, &n); } end", "only if the header declares it"),
    ("function f(stream s) body { fail; } end", "stream is not a number"),
])
def test_what_only_c_can_check_is_refused_in_the_author_s_terms(work, source, message):
    work.write("lib.r", f"typedef FILE *stream;\n{source}\n")
    complaint = work.complaint("tenon", "build", "lib.r")
    assert message in next(line for line in complaint.splitlines() if "error" in line)
    assert "lib.r:2:" in complaint


def test_a_header_s_types_need_no_declaring(work):
    work.write("digits.h", "typedef unsigned char digit;\ntypedef unsigned long total;\n")
    work.plugin("""
        #passthru #include "digits.h"
        constant digit BASE = 10;
        function value(const digit digits[n], total start = 0) returns total pure parallel
            body {
                for (size_t i = 0; i < n; i++)
                    start = BASE * start + digits[i];
                return start;
            }
        end
    """)
    assert work.output("tenon", "call", "./lib.so", "value", "[3, 4]", "2") == "234\n"


def test_a_parallel_function_has_the_errors_of_a_helper_in_another_file(work):
    work.write("checks.h", "#include <stdbool.h>\nbool is_digit(int n);\n")
    work.write("checks.r", """
        #include "checks.h"
        bool is_digit(int n) { if (n > 9) errorf("%d is too big", n); return n <= 9; }
    """)
    work.plugin("""
        #include "checks.h"
        static bool suits(int n) { return is_digit(n); }
        function near(int n) parallel body { if (!is_digit(n)) runerr(0); return n; } end
        function far(int n) parallel body { if (!suits(n)) runerr(0); return n; } end
    """, "checks.r")
    for name in ("near", "far"):
        assert "10 is too big" in work.complaint("tenon", "call", "./lib.so", name, "10")


def test_the_new_words_are_still_ordinary_names(work):
    work.plugin("""
        typedef int constant, aggregate;
        static int yield(int stackful) { return stackful; }
        static constant parallel = 1;
        static aggregate step(int index) { return index + 1; }
        static struct descrip row(int n) { struct descrip d; MakeInt(n, &d); return d; }
        function array(text, length, bytes)
            body { int iterator = yield(step(parallel)); return row(iterator); }
        end
    """)
    assert work.output("tenon", "call", "./lib.so", "array") == "2\n"
