/* Functions for the tests of NumPy's ufuncs and of Arrow streams. */
#include <stdatomic.h>

function line(double x, double slope = 2, float offset = 0) returns double pure parallel
    body { return slope * x + offset; }
end

function add(uint8_t a, uint8_t b) returns uint8_t pure parallel
    body { return a + 2 * b; }
end

function larger(int32_t a, int32_t b) returns int64_t pure parallel
    body { return a > b ? a : b; }
end

function split(uint64_t n, bool up = false) returns (half uint64_t, is_odd bool) pure parallel
    body { return row(n / 2 + (up && n % 2), n % 2 == 1); }
end

function inverse(C_integer n) returns double pure parallel
    body {
        if (n < -1)
            runerr(205, n);
        if (n == -1)
            whyf("minus one");
        if (n <= 0)
            fail;
        return 1.0 / n;
    }
end

/* It ends only once another thread has been here too. */
static atomic_int arrivals;

function meet(int n) returns int pure parallel
    body {
        for (arrivals++; arrivals < 2;)
            continue;
        return n;
    }
end

static atomic_int cleanups;

function take_cleanups() returns int parallel
    body { int n = cleanups; cleanups = 0; return n; }
end

#begdef Twins(SUFFIX, PROMISE)
function count##SUFFIX(int64_t n, int64_t bad = -1, bool quietly = false) returns int64_t PROMISE
    body {
        for (int64_t i = 0; i < n; i++) {
            if (i == bad && !quietly)
                runerr(205, C_integer i);
            if (i == bad) {
                whyf("worn out");
                fail;
            }
            suspend i;
        }
        fail;
    }
    cleanup { cleanups++; }
end

function rows##SUFFIX(int n, text s[size])
        returns (i int, odd bool, name text, raw bytes, parts float[], bits bool[]) PROMISE
    body {
        float parts[] = {0.5, 1.5};
        bool bits[] = {true, false, true};

        for (int i = 0; i < n; i++)
            if (i % 5 == 4)
                suspend row(nulldesc, nulldesc, nulldesc, nulldesc, nulldesc, nulldesc);
            else
                suspend row(i, i % 2 == 1, string(size, s), string(i % 3, "\0\xff"),
                            array(i % 3, parts), array(i % 4, bits));
        fail;
    }
end
#enddef

Twins(_parallel, parallel)
Twins(_locked, )

function flags(int n) returns bool parallel
    body {
        for (int i = 0; i < n; i++)
            suspend i % 3 == 0;
        fail;
    }
end

function gaps() returns (x double, n int8_t) parallel
    body { suspend row(1.5, nulldesc); suspend row(nulldesc, 2); fail; }
end

function each(items[n]) returns text
    body {
        for (int i = 0; i < n; i++)
            suspend items[i];
        fail;
    }
end

function undeclared()
    body { suspend C_integer 1; fail; }
end
