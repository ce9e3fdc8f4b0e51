/* Typed functions, for what is particular to the Lua host. */
#include <stdlib.h>

constant int DIMENSIONS = 3;
constant text GREETING = "hello";
constant bool OFF = false;

static _Atomic int live;

function unfinished() returns int parallel
    body { return live; }
end

function byte(int8_t n) returns int8_t pure parallel
    body { return n; }
end

function wide(uint64_t n) returns uint64_t pure parallel
    body { return n; }
end

function sized(size_t n) returns size_t pure parallel
    body { return n; }
end

function single(float x) returns float pure parallel
    body { return x; }
end

function exact(double x) returns double pure parallel
    body { return x; }
end

function negate(bool on = true) returns bool parallel
    body { return !on; }
end

function as_text(bytes b[n]) returns text parallel
    body { return string(n, (const char *)b); }
end

function address(text s[n]) returns uint64_t parallel
    body { return (uintptr_t)s; }
end

function locked_address(bytes b[n], other) returns uint64_t
    body { return (uintptr_t)b; }
end

function doubled(const int16_t v[n]) returns int32_t[] pure parallel
    body {
        int32_t *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = 2 * v[i];
        return array(n, out);
    }
end

function fill(uint8_t v[n]) parallel
    body { memset(v, 1, n); return; }
end

function filler(size_t n) returns bytes parallel
    body { return string(n, memset(result_space(n), 'x', n)); }
end

function root(double x) returns (whole int, fraction double) parallel
    body {
        if (x < 0)
            whyf("%g is negative", x);
        if (x < 0 || x > 100)
            fail;
        return row((int)x, x - (int)x);
    }
end

function words(text s[n]) returns (start int64_t, token text) pure parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == ' ') {
                suspend row(start, string(i - start, s + start));
                start = i + 1;
            }
        fail;
    }
end

function upto(int last, int trouble = 0) returns int parallel
    body {
        for (int i = 1; i <= last; i++)
            suspend i;
        if (trouble == 1)
            whyf("out of luck");
        if (trouble == 2)
            runerr(205);
        fail;
    }
end

function tidy(const double v[n]) returns double parallel
    body {
        live++;
        for (size_t i = 0; i < n; i++)
            suspend v[i];
        fail;
    }
    cleanup { live--; }
end

function gaps() returns (first int, second int, third int)
    body { suspend row(nulldesc, nulldesc, 3); fail; }
end

function mapped(callable f, text s[n], rest[count]) returns (result, same text)
    body {
        struct descrip result;

        live++;
        for (int i = 0; i < count; i++)
            every result := f(rest[i]) do
                suspend row(result, string(n, s));
        fail;
    }
    cleanup { live--; }
end

/* Its cleanup reads its argument. */
function watchful(text s[n], other) returns int
    body { live++; suspend 1; fail; }
    cleanup { live -= n == 100 && s[0] == 'w' && s[n - 1] == 'w'; }
end

function careless(text s[n], other) returns int
    body { suspend s[0]; suspend s[n - 1]; fail; }
end

aggregate mean(double x, double weight = 1) returns double pure parallel
    declare { double sum, total; }
    step { sum += weight * x; total += weight; }
    body {
        if (!total)
            fail;
        return sum / total;
    }
end

aggregate gathered(x) returns (count int, all)
    declare { tended struct descrip all; int count; }
    step {
        if (!count++)
            create_list(0, &all);
        list_put(&all, &x);
    }
    body { return row(count, all); }
end

handle Squares { int count; }
    cleanup { live--; }
end

function squares(int count) returns Squares constructor parallel
    body {
        Squares made = new Squares;

        live++;
        made->count = count;
        return handle(made);
    }
end

function Squares_last(const Squares self) returns int property parallel
    body { return self->count * self->count; }
end

function Squares_size(const Squares self) returns int length parallel
    body { return self->count; }
end

function Squares_at(const Squares self, size_t i) returns int index parallel
    body {
        if (i >= (size_t)self->count)
            fail;
        return (i + 1) * (i + 1);
    }
end

function Squares_all(const Squares self) returns int iterator parallel
    body {
        for (int i = 1; i <= self->count; i++)
            suspend i * i;
        fail;
    }
end

function Squares_grow(Squares self) returns Squares parallel
    body { self->count++; return self; }
end

function same(x)
    body { return x; }
end

handle Letters { int unused; } end

function letters() returns Letters constructor
    body { Letters made = new Letters; return handle(made); }
end

function Letters_code(Letters self, text key[n]) returns int index
    body {
        if (n != 1)
            fail;
        return *key;
    }
end

function Letters_all(Letters self) returns (letter text, code int) iterator
    body { suspend row(C_string "a", 97); suspend row(C_string "b", 98); fail; }
end

handle Inline { char bytes[1 << 20]; }
    cleanup { live--; }
end

function in_fields() returns Inline parallel
    body {
        Inline made = new Inline;

        live++;
        memset(made->bytes, 1, sizeof made->bytes);
        return handle(made);
    }
end

handle Outside { char *bytes; }
    cleanup { free(self->bytes); live--; }
end

function from_malloc() returns Outside parallel
    body {
        Outside made = new Outside;

        live++;
        if ((made->bytes = malloc(1 << 20)))
            memset(made->bytes, 1, 1 << 20);
        return handle(made);
    }
end

function pairs_of(int last) returns (first text, second text, both int[]) parallel
    body {
        for (int i = 1; i <= last; i++) {
            char digits[16];
            int length = snprintf(digits, sizeof digits, "%d", i), both[] = {i, i};

            suspend row(string(length, digits), string(length, digits), array(2, both));
        }
        fail;
    }
end
