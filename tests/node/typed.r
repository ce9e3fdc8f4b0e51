/* The typed functions that Node's tests load. */
#include <stdatomic.h>

constant int DIMENSIONS = 3;
constant text GREETING = "hello";

static atomic_int open_resources, steps_taken, gate_is_open, waiters;

function unfinished() returns int parallel
    body { return atomic_load(&open_resources); }
end

"Counts the steps that generators have taken since this was last called."
function steps() returns int parallel
    body { return atomic_exchange(&steps_taken, 0); }
end

function add(int64_t a, int64_t b = 1) returns int64_t pure parallel
    body { return a + b; }
end

function byte(uint8_t n) returns uint8_t pure parallel
    body { return n; }
end

function wide(uint64_t n) returns uint64_t pure parallel
    body { return n; }
end

function half(double x) returns double pure parallel
    body { return x / 2; }
end

function negate(bool on = true) returns bool pure parallel
    body { return !on; }
end

function echo(text s[n]) returns text pure parallel
    body { return string(n, s); }
end

function as_text(bytes b[n]) returns text pure parallel
    body { return string(n, (const char *)b); }
end

function address(bytes b[n]) returns uint64_t parallel
    body { return (uintptr_t)b; }
end

function repeated(uint8_t byte, size_t n, size_t room = 0) returns bytes pure parallel
    body {
        uint8_t *out = result_space(room > n ? room : n);
        memset(out, byte, n);
        return string(n, (char *)out);
    }
end

function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end

function doubled(const int64_t v[n]) returns int64_t[] pure parallel
    body {
        int64_t *out = result_space(n);
        for (size_t i = 0; i < n; i++)
            out[i] = 2 * v[i];
        return array(n, out);
    }
end

function bump(int32_t v[n]) parallel
    body {
        for (size_t i = 0; i < n; i++)
            v[i]++;
        return;
    }
end

function divide(int a, int b) returns (quotient int, remainder int) pure parallel
    body {
        if (b == 0)
            runerr(201);
        if (b < 0)
            fail;
        return row(a / b, a % b);
    }
end

function upto(int64_t last, int64_t first = 1) returns int64_t pure parallel
    body {
        for (int64_t i = first; i <= last; i++) {
            atomic_fetch_add(&steps_taken, 1);
            suspend i;
        }
        fail;
    }
end

"Like upto, but it has a cleanup, and so is not pure."
function ticks(int64_t last) returns int64_t parallel
    declare { int started; }
    body {
        atomic_fetch_add(&open_resources, started = 1);
        for (int64_t i = 1; i <= last; i++) {
            atomic_fetch_add(&steps_taken, 1);
            suspend i;
        }
        fail;
    }
    cleanup { atomic_fetch_sub(&open_resources, started); }
end

function upto_trouble(int last, bool has_reason) returns int pure parallel
    body {
        for (int i = 1; i <= last; i++)
            suspend i;
        if (!has_reason)
            runerr(205);
        errno = ENOENT;
        errno2why();
        fail;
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

function each_byte(bytes b[n]) returns int parallel
    body {
        for (size_t i = 0; i < n; i++)
            suspend b[i];
        fail;
    }
end

"Its cleanup reads its argument."
function bumps(int32_t v[n]) returns int32_t parallel
    body { for (;;) suspend ++v[n - 1]; }
    cleanup { atomic_store(&steps_taken, v[n - 1]); }
end

function descriptors() returns int parallel
    declare { FILE *file; }
    body {
        if (!(file = fopen("/dev/null", "r"))) {
            errno2why();
            fail;
        }
        for (;;)
            suspend fileno(file);
    }
    cleanup { if (file) fclose(file); }
end

function set_gate(bool is_open) parallel
    body { atomic_store(&gate_is_open, is_open); return; }
end

function waiting() returns int parallel
    body { return atomic_load(&waiters); }
end

"Waits for the gate to open, and then adds up its argument."
function sum_later(bytes b[n]) returns int64_t parallel
    body {
        int64_t sum = 0;
        atomic_fetch_add(&waiters, 1);
        while (!atomic_load(&gate_is_open))
            usleep(1000);
        for (size_t i = 0; i < n; i++)
            sum += b[i];
        atomic_fetch_sub(&waiters, 1);
        return sum;
    }
end

handle Digits { int64_t n; } end

function digits() returns Digits constructor parallel
    body { Digits made = new Digits; return made; }
end

function Digits_add(Digits self, int digit, int milliseconds) parallel
    body { usleep(1000 * milliseconds); self->n = 10 * self->n + digit; return; }
end

function Digits_later(const Digits self) returns int64_t parallel
    body {
        atomic_fetch_add(&waiters, 1);
        while (!atomic_load(&gate_is_open))
            usleep(1000);
        atomic_fetch_sub(&waiters, 1);
        return self->n;
    }
end

function sum_after(callable f, bytes b[n]) returns int64_t
    body {
        struct descrip ignored;
        int64_t sum = 0;
        if (call_value(&f, 0, NULL, &ignored) == Error)
            runerr(0);
        for (size_t i = 0; i < n; i++)
            sum += b[i];
        return sum;
    }
end

function despite_reason(C_integer n)
    body { LitWhy("but no matter"); return C_integer n; }
end

static struct descrip kept;

function keep(f)
    body { add_root(&kept); kept = f; return; }
end

function call_kept()
    body {
        struct descrip result;
        if (call_value(&kept, 0, NULL, &result) == Error)
            runerr(0);
        return result;
    }
end

"Some multiples of a number."
handle Table { int64_t factor; int size; }
    cleanup { atomic_fetch_sub(&open_resources, 1); }
end

function times_table(int64_t factor, int size = 3) returns Table constructor parallel
    body {
        Table made = new Table;
        made->factor = factor;
        made->size = size;
        atomic_fetch_add(&open_resources, 1);
        return handle(made);
    }
end

function Table_factor(const Table self) returns int64_t property parallel
    body { return self->factor; }
end

function Table_size(const Table self) returns size_t length parallel
    body { return self->size; }
end

function Table_entry(const Table self, int64_t i) returns int64_t index parallel
    body { if (i < 0 || i >= self->size) fail; return i * self->factor; }
end

function Table_entries(const Table self) returns int64_t iterator parallel
    body {
        for (int i = 0; i < self->size; i++)
            suspend i * self->factor;
        fail;
    }
end

function Table_grow(Table self) returns Table
    body { self->size++; return self; }
end

aggregate mean(double x, double weight = 1) returns double pure parallel
    declare { double sum, total; }
    step { sum += weight * x; total += weight; }
    body { if (!total) fail; return sum / total; }
end

aggregate longest(text s[n]) returns int
    declare { size_t most; }
    step { most = n > most ? n : most; }
    body { return most; }
end
