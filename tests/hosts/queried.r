/* Typed functions for the tests of the two SQL hosts. */
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

constant int DIMENSIONS = 3;
constant text GREETING = "hello";

/* The generators, aggregates and handles that are owed a cleanup. */
static atomic_int owed;

function unfinished() returns int parallel
    body { return (int)owed; }
end

function wide(uint64_t n) returns uint64_t pure parallel
    body { return n; }
end

function said(text s[n]) returns text pure parallel
    body { return string(n, s); }
end

function as_text(bytes b[n]) returns text pure parallel
    body { return string(n, (const char *)b); }
end

function halves(int n, text s[size] = "ab") returns (half int, front text) pure parallel
    body {
        if (n % 2)
            fail;
        return row(n / 2, string(size / 2, s));
    }
end

function is_even(int64_t n) returns bool pure parallel
    body { return n % 2 == 0; }
end

function negate(bool on = true) returns bool parallel
    body { return !on; }
end

function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end

function doubled(const float v[n]) returns float[] pure parallel
    body {
        float *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = 2 * v[i];
        return array(n, out);
    }
end

function trues(const bool v[n]) returns int pure parallel
    body {
        int count = 0;

        for (size_t i = 0; i < n; i++)
            count += v[i];
        return count;
    }
end

function fill(uint8_t v[n]) parallel
    body { memset(v, 1, n); return; }
end

function may_fill(uint8_t v[n] = NULL) returns size_t parallel
    body {
        if (n > 0)
            *v = 1;
        return n;
    }
end

/* Bytes that begin with their own address. */
function placed(size_t n) returns bytes parallel
    body {
        void **out = result_space(n);

        memset(out, 0, n);
        *out = out;
        return string(n, (char *)out);
    }
end

function places(size_t n) returns bytes parallel
    body {
        for (int i = 0; i < 3; i++) {
            void **out = result_space(n);

            memset(out, 0, n);
            *out = out;
            suspend string(n, (char *)out);
        }
        fail;
    }
end

function is_in_place(bytes b[n]) returns bool parallel
    body { return memcmp(b, &b, sizeof b) == 0; }
end

function fillings(size_t n) returns bytes pure parallel
    body {
        for (int c = 'a'; c <= 'c'; c++) {
            char *out = result_space(n);

            memset(out, c, n);
            suspend string(n, out);
        }
        fail;
    }
end

function count_to(int64_t n) returns int64_t pure parallel
    body {
        owed++;
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
    cleanup { owed--; }
end

function elements(const double v[n]) returns double pure parallel
    body {
        for (size_t i = 0; i < n; i++)
            suspend v[i];
        fail;
    }
end

/* Every third row has nulls, and the text after the last is not UTF-8. */
function gaps(int n, bool ends_badly = false) returns (i int, s text) pure parallel
    body {
        for (int i = 0; i < n; i++)
            if (i % 3)
                suspend row(i, C_string "more than twelve bytes");
            else
                suspend row(nulldesc, nulldesc);
        if (ends_badly)
            return row(n, C_string "\xff");
        fail;
    }
end

/* Counts for ever, and takes that many milliseconds over each. */
static atomic_int ticks;

function dawdle(int pause) returns int parallel
    body {
        for (owed++;;) {
            for (clock_t start = clock(); clock() - start < pause * (CLOCKS_PER_SEC / 1000);)
                continue;
            suspend ++ticks;
        }
    }
    cleanup { owed--; }
end

function dawdled() returns int parallel
    body { return (int)ticks; }
end

function words(text s[n], size_t shortest = 1) returns (start int64_t, word text) pure parallel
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

static const float one_and_a_half[] = {1.5F};

function assorted() returns (flag bool, big uint64_t, x double, name text, v float[]) pure parallel
    body {
        suspend row(true, UINT64_MAX, 0.1, C_string "a\"\n", array(1, one_and_a_half));
        return row(nulldesc, nulldesc, nulldesc, nulldesc, nulldesc);
    }
end

function assortment() returns (flag bool, big uint64_t, x double, name text, v float[]) pure parallel
    body { return row(true, UINT64_MAX, 0.1, C_string "a\"\n", array(1, one_and_a_half)); }
end

/* Functions that use the runtime. */

function nested(int n) returns (place int, first, second)
    body {
        for (int i = 1; i <= n; i++) {
            struct descrip first, second;

            C_to_list(&first, "w", (word)i);
            C_to_list(&second, "w", (word)i);
            suspend row(i, first, second);
        }
        fail;
    }
end

function collect_all()
    body {
        struct descrip junk;

        for (int i = 0; i < 300000; i++)
            C_to_list(&junk, "w", (word)-1);
        return nulldesc;
    }
end

function padded(string s, int width) returns text pure
    body { return C_string buffprintf("%*.*s", width, (int)StrLen(s), StrLoc(s)); }
end

function letters(string s) returns (place int, letter text) pure
    body {
        for (word i = 0; i < StrLen(s); i++)
            suspend row(i, string(1, StrLoc(s) + i));
        fail;
    }
end

/* Errors. */

function troubled(int how) returns int parallel
    body {
        if (how == 2)
            runerr(205);
        if (how == 1)
            whyf("out of luck");
        fail;
    }
end

function troubles(int how) returns int pure parallel
    body {
        owed++;
        suspend 1;
        if (how == 2)
            runerr(205);
        whyf("out of luck");
        fail;
    }
    cleanup { owed--; }
end

/* Aggregates. Only the first has `remove`. */

aggregate mean(double x) returns double pure parallel
    declare { double sum; size_t count; }
    step { sum += x; count++; }
    remove { sum -= x; count--; }
    merge { sum += other->sum; count += other->count; }
    body {
        if (!count)
            fail;
        return sum / count;
    }
end

aggregate counted(int by = 1) returns int pure parallel
    declare { int count; }
    step { count += by; }
    body { return count; }
end

aggregate highest(int x) returns int pure parallel
    declare { int most; bool has_any; }
    step {
        if (x < 0)
            runerr(205);
        owed += !has_any;
        has_any = true;
        most = x > most ? x : most;
    }
    body {
        if (!has_any)
            fail;
        return most;
    }
    cleanup { owed -= has_any; }
end

aggregate joined(text s[n]) returns text pure
    declare { char all[256]; size_t size; }
    step { memcpy(all + size, s, n); size += n; }
    body {
        if (!size)
            fail;
        return string(size, all);
    }
end

aggregate sizes(bytes b[n]) returns size_t pure parallel
    declare { size_t total; }
    step { total += n; }
    body { return total; }
end

aggregate gathered(x) returns (count int, all)
    declare { tended struct descrip all; int count; }
    step {
        if (count++ == 0)
            create_list(0, &all);
        list_put(&all, &x);
    }
    body { return row(count, all); }
end

/* Handles. */

handle Tally { int count; }
    cleanup { owed--; }
end

function new_tally(int count) returns Tally constructor parallel
    body {
        Tally made = new Tally;

        owed++;
        made->count = count;
        return handle(made);
    }
end

function tallies(int n) returns Tally parallel
    body {
        for (int i = 1; i <= n; i++) {
            Tally made = new Tally;

            owed++;
            made->count = i;
            suspend handle(made);
        }
        fail;
    }
end

function Tally_count(const Tally self) returns int property parallel
    body { return self->count; }
end

function Tally_size(const Tally self) returns size_t length parallel
    body { return self->count; }
end

function Tally_at(const Tally self, int i) returns int index parallel
    body {
        if (i < 0 || i >= self->count)
            fail;
        return i + 1;
    }
end

function Tally_up(const Tally self) returns int iterator parallel
    body {
        for (int i = 1; i <= self->count; i++)
            suspend i;
        fail;
    }
end

function Tally_scaled(Tally self) returns Tally
    body { self->count *= 10; return self; }
end

/* Each of these is true only if another thread comes to it while the first is still there. */

static bool meets(atomic_int *arrived)
{
    time_t start = time(NULL);

    for (++*arrived; *arrived < 2 && time(NULL) - start < 60;)
        sched_yield();
    return *arrived >= 2 && time(NULL) - start < 60;
}

static atomic_int at_scalar, at_table, at_aggregate;

function meet(bool so_far) returns bool parallel
    body { return meets(&at_scalar) && so_far; }
end

function meetings() returns bool parallel
    body { suspend meets(&at_table); fail; }
end

aggregate meeting(bool so_far, const int v[n]) returns bool parallel
    declare { bool has_met; }
    step { has_met = meets(&at_aggregate) && so_far; }
    body { return has_met; }
end
