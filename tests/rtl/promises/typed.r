/* C types as parameters and results, in functions that also use the runtime and in ones that do not. */

constant int DIMENSIONS = 1 + 2;
constant text GREETING = "hello";
constant int EDOM = EDOM;
constant uint64_t MOST = UINT64_MAX;
constant bytes MAGIC = string(2, "\0z");

function constants() returns (size size_t, greeting text, same bool)
    body {
        double point[DIMENSIONS];

        return row(ElemCount(point), C_string GREETING " there", EDOM > 0);
    }
end
//> constants() => [3,"hello there",&yes]
//> Proc.load("./lib.so", "MOST" | "MAGIC" | "GREETING")() => 18446744073709551615 "\x00z" "hello"

function byte(int8_t n) returns int8_t pure parallel
    body { return n; }
end
//> byte(-128 | 127 | "12" | 3.0) => -128 127 12 3
//> byte(128) => error 101 128
//> byte(-129) => error 101 -129
//> byte(2.5) => error 101 2.5
//> byte() => error 101 &null
//> byte(1, 2) => error 168

function wide(uint64_t n) returns uint64_t parallel
    body { return n; }
end
//> wide(0 | 2 ^ 64 - 1) => 0 18446744073709551615
//> wide(-1) => error 101 -1
//> wide(2 ^ 64) => error 101 18446744073709551616

function single(float x) returns float parallel
    body { return x; }
end
//> single(0.5 | 16777216 | 2 ^ 70) => 0.5 16777216.0 1.180591621e+21
//> single(16777217) => error 102 16777217
//> single(1e39) => error 102 1e+39

function narrow(long long n, unsigned short by = 1) returns uint8_t
    body { return n * by; }
end
//> narrow(255) | narrow(5, 3) | narrow(5, &null) => 255 15 5
//> narrow(256) => error 205

function negate(bool on = true) returns bool parallel
    body { return !on; }
end
//> negate() | negate(&yes | &null | &no | negate()) => &null &null &null &yes &yes
//> negate(1) => error 171 1

function words(text s[n], size_t shortest = 1) returns (start int64_t, token text) pure parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == ' ') {
                if (i - start >= shortest)
                    suspend row(start, string(i - start, s + start));
                start = i + 1;
            }
        fail;
    }
end
//> words("a bc  def", 2) => [2,"bc"] [6,"def"]
//> words(u"\u00e9 1") | words(12) => [0,"\xc3\xa9"] [3,"1"] [0,"12"]
//> words("\xff") => error 103 "\xff"

function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end
//> dot([1, 2, 3], [4, 5, 6.5]) | dot([], []) => 33.5 0.0
//> dot(("x\x00\x00\x80\x3f" || "")[2:0], [3]) => 3.0
//> dot([1], [1, 2]) => error 205
//> dot("abc", "abc") => error 205 "abc"
//> dot([1, "x"], [1, 2]) => error 102 "x"

function doubled(const int16_t v[n]) returns int32_t[] pure parallel
    body {
        int32_t *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = 2 * v[i];
        return array(n, out);
    }
end
//> doubled([1, -32768] | []) => [2,-65536] []
//> *doubled(list(100000, 1)) => 100000

function renewed(bool twice) returns int8_t[] parallel
    body {
        int8_t *out = result_space(1);

        *out = 1;
        if (twice)
            suspend array(1, out);
        else
            return array(1, out);
        out = result_space(1);
        *out = 2;
        suspend array(1, out);
        fail;
    }
end
//> renewed(&yes | &no) => [1] [2] [1]

function fill(uint8_t v[n]) parallel
    body { memset(v, 1, n); return; }
end
//> fill([0]) => error 123 [0]
//> fill("a") => error 123 "a"

function same(bytes b[n] = "none") returns bytes
    body { return b; }
end
//> same("\x00\xff" | &null | "") => "\x00\xff" "none" ""

/* A literal has all its bytes. */
constant bytes WASM = "\0asm";

function joined(bytes b[n] = "\0") returns (head bytes, tail text) pure parallel
    body { return row(b, "a\0" "b"); }
end
//> joined() | Proc.load("./lib.so", "WASM")() => ["\x00","a\x00b"] "\x00asm"

/* Of the spans that share a length, only a default of NULL need not have it. */
function shared(const int a[n] = NULL, const int b[n] = NULL, text c[n] = "xy") returns size_t
    body { return 100 * !!a + 10 * !!b + n; }
end
//> shared() | shared(, [1, 2]) | shared(, , "abc") | shared([1], , "a") => 2 12 3 101
//> shared([1, 2, 3]) => error 205
//> shared([1], [1, 2], "ab") => error 205

enum side { LEFT = -1, RIGHT = 1 };

function ends(double const v[n], enum side const which = RIGHT) returns (side enum side, at double[])
    body {
        if (n == 0)
            return row(which, array(0, NULL));
        return row(which, array(1, which == LEFT ? v : v + n - 1));
    }
end
//> ends([1, 2]) | ends([1, 2], -1) | ends([]) => [1,[2.0]] [-1,[1.0]] [1,[]]

/* A result does not change after it is given, whether it came from the stack or a C_string. */
function rotations(C_string s) returns text parallel
    body {
        size_t n = strlen(s);
        char local[8] = "-";

        for (size_t i = 0; i < n; i++) {
            char first = s[0];

            suspend string(n, s);
            suspend string(1, local);
            memmove(s, s + 1, n - 1);
            local[0] = s[n - 1] = first;
        }
        fail;
    }
end
//> (a := [], (every put(a, rotations("abc"))) | a) => ["abc","-","bca","a","cab","b"]

function rewritten(C_string s) returns (whole text, first text) parallel
    body {
        suspend row(C_string s, string(1, s));
        s[0] = '+';
        return row(s, string(1, s));
    }
    cleanup { memset(s, '#', strlen(s)); }
end
//> (a := [], (every put(a, rewritten("ab"))) | a) => [["ab","a"],["+b","+"]]

function icons(C_integer n, C_double x = 0.5) parallel
    body { suspend n; suspend x; suspend C_string "c"; suspend nulldesc; return C_integer UINT64_MAX; }
end
//> icons("7.9") => 7 0.5 "c" &null 18446744073709551615
//> icons("x") => error 101 "x"

/* Old and new forms together. */
function mixed(list items, int skip, rest[n]) returns (item, count int, flag bool)
    body {
        struct descrip made;

        for (word i = 1 + skip; i <= ListBlk(items).size; i++)
            suspend row(*get_element(&items, i), n, nulldesc);
        create_list(3, &made);
        list_put(&made, &nulldesc);
        list_put(&made, n ? rest : &onedesc);
        list_put(&made, &yesdesc);
        return made;
    }
end
//> mixed([1, "two", [3]], 1) => ["two",0,&null] [[3],0,&null] [&null,1,&yes]
//> mixed([], 0, "x") => error 205

function as_doubles(x) returns double[]
    body { return x; }
end
//> as_doubles([1, 2.5]) => [1.0,2.5]
//> as_doubles(table()) => error 205

function passes_on(callable f, text s[n], uint64_t big)
    body {
        struct descrip result;

        every result := f(s, n, big) do
            suspend result;
        runerr(205, s);
    }
end
//> passes_on(pair, "ab", 2 ^ 63).left => "ab" error 205 "ab"

/* Errors and reasons, from the body and from a helper that knows nothing of its caller. */
static bool is_small(int n)
{
    if (n > 9)
        ReturnErrNum(203, false);
    return true;
}

static int complain(int n)
{
    errno = ENOENT;
    whyf("%d: %s", n, get_system_error());
    return n;
}

function troubled(int n) returns int parallel
    body {
        if (!is_small(n))
            runerr(0);
        if (n == 1) {
            errorf("only %d", n);
            runerr(0, n);
        }
        if (n == 2 && complain(n))
            fail;
        if (n == 3)
            runerr(205, C_string "three");
        return n;
    }
end
//> troubled(0 | 10) => 0 error 203
//> troubled(1) => error "only 1" 1
//> troubled(2) | &why => "2: No such file or directory (errno=2)"
//> troubled(3) => error 205 "three"

static int defined_later(int n);

function indirectly(int n) returns int parallel
    body {
        int (*called_back)(int) = complain;

        suspend 0;
        if (n == 1 ? called_back(n) : defined_later(n))
            fail;
        return n;
    }
end

static int defined_later(int n) { whyf("later"); return n; }
//> (every indirectly(1)) | &why[1:3] | (every indirectly(2)) | &why => "1:" "later"

/* Handles, which both kinds of function share. */
static int closed;

handle Tally { int64_t count; }
    cleanup { closed++; }
end

function tally(int64_t start = 0) returns Tally constructor parallel
    body {
        Tally made = new Tally;

        made->count = start;
        return handle(made);
    }
end

function Tally_add(Tally self, const Tally other = NULL) returns int64_t parallel
    body { return self->count += other ? other->count : 1; }
end

function Tally_boxed(Tally self) returns Tally
    body { self->count *= 10; return self; }
end

function Tally_down(const Tally self) returns int64_t iterator parallel
    declare { int64_t left; }
    body {
        for (left = self->count; left > 0; left--)
            suspend left;
        fail;
    }
    cleanup { closed += 100 * (int)left; }
end

function closings() returns int
    body { int n = closed; closed = 0; return n; }
end
//> (a := tally(2), a.add() | a.add(a) | a.boxed().add(tally(1))) => 3 6 61
//> (a := tally(3), a.down() \ 2) | closings() / 100 => 3 2 2
//> (a := tally(3), error_of(create every a.down() do a.close())) => 219
//> error_of(create Tally_add(a)) | error_of(create Tally_add(1)) => 219 123

aggregate mean(double x, double weight = 1) returns double pure parallel
    declare { double sum, total; }
    step { sum += weight * x; total += weight; }
    remove { sum -= weight * x; total -= weight; }
    merge { sum += other->sum; total += other->total; }
    body {
        if (!total)
            fail;
        return sum / total;
    }
end
//> Proc.load("./lib.so", "mean") ! ([[1, 2, 6]] | [[]] | [[1, 4], [2, 1]] | [[1, 3], 5]) => 3.0 2.0 2.0
//> Proc.load("./lib.so", "mean")([1], [1, 2]) => error 205
//> Proc.load("./lib.so", "mean")([1, "x"]) => error 102 "x"
//> Proc.load("./lib.so", "mean")(1) => error 108 1

aggregate gathered(x) returns (count int, all)
    declare { tended struct descrip all; int count = 100; }
    step {
        if (is:null(x))
            return;
        if (is:null(all))
            create_list(0, &all);
        list_put(&all, &x);
        count++;
    }
    body { return row(count, all); }
    cleanup { closed = -count; }
end
//> Proc.load("./lib.so", "gathered")(["a", &null, [1]]) | closings() => [102,["a",[1]]] -102
