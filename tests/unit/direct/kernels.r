/* Functions for test_direct.c. Each whose name ends in "_locked" is its twin, but not parallel. */

#begdef Twins(SUFFIX, PROMISE)
function inverse##SUFFIX(int32_t n, double scale = 1) returns double pure PROMISE
    body {
        if (n < -1)
            runerr(205, n);
        if (n == -1)
            whyf("minus %s", "one");
        if (n <= 0)
            fail;
        return scale / n;
    }
end

function spelt##SUFFIX(int64_t count) returns (n int64_t, digits text) pure PROMISE
    declare { char digits[24]; }
    body {
        for (int64_t i = 0; i < count; i++) {
            if (i == 5000)
                runerr(203);
            suspend row(i, string(sprintf(digits, "%d", (int)i), digits));
        }
        fail;
    }
    cleanup { cleanups++; }
end

function repeated##SUFFIX(size_t n) returns bytes PROMISE
    body { return string(n, memset(result_space(2 * n), 'x', n)); }
end

aggregate total##SUFFIX(int64_t n) returns int64_t PROMISE
    declare { int64_t sum; }
    step { sum += n; }
    remove { sum -= n; }
    merge { sum += other->sum; }
    body { return sum; }
    cleanup { cleanups++; }
end
#enddef

static _Atomic int cleanups;

Twins(_parallel, parallel)
Twins(_locked, )

function take_cleanups() returns int parallel
    body { int n = cleanups; cleanups = 0; return n; }
end

function trimmed(text s[n]) returns text pure parallel
    body { return string(n - 1, s + 1); }
end

function sum(const double v[n]) returns double pure parallel
    body {
        double sum = 0;

        while (n--)
            sum += *v++;
        return sum;
    }
end

function negated(int16_t v[n]) parallel
    body {
        for (size_t i = 0; i < n; i++)
            v[i] = (int16_t)-v[i];
        return;
    }
end

function upto(int64_t n) returns int64_t pure parallel
    body {
        for (int64_t i = 1; i < n; i++)
            suspend i;
        return n;
    }
end

handle Counter { int64_t count; }
    cleanup { cleanups++; }
end

/* The first handle is kept across every step, and each of the others for one. */
function counters() returns Counter parallel
    body {
        Counter first = new Counter;

        for (int i = 0; i < 3; i++)
            suspend handle(new Counter);
        first->count = 7;
        return handle(first);
    }
end

function Counter_add(Counter self) returns int64_t parallel
    body { return ++self->count; }
end

function counter(Counter old = NULL) returns Counter parallel
    body { Counter made = new Counter; return handle(old ? old : made); }
end
