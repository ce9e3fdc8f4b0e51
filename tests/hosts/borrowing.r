/* What Python's tests of typed functions need, beyond edges.r. */
#include <stdatomic.h>
#include <unistd.h>

static atomic_int cleanups;

function cleanups_since() returns int parallel
    body { return atomic_exchange(&cleanups, 0); }
end

function address(bytes b[n]) returns uint64_t pure parallel
    body { return (uintptr_t)b; }
end

function address_of(const double v[n]) returns uint64_t pure parallel
    body { return (uintptr_t)v; }
end

function scale(double v[n], double by = 2) parallel
    body { for (size_t i = 0; i < n; i++) v[i] *= by; return; }
end

function each(bytes b[n]) returns (place size_t, byte uint8_t) parallel
    body { for (size_t i = 0; i < n; i++) suspend row(i, b[i]); fail; }
    cleanup { cleanups += n ? b[n - 1] : 0; }
end

function each_through(bytes b[n], callable f) returns int
    body {
        struct descrip result;

        for (size_t i = 0; i < n; i++)
            every result := f(C_integer b[i]) do
                suspend result;
        fail;
    }
    cleanup { cleanups += n ? b[n - 1] : 0; }
end

function filled(size_t room, size_t n) returns bytes pure parallel
    body { char *out = result_space(room); memset(out, 'x', n); return string(n, out); }
end

function ramp(size_t n) returns int64_t[] pure parallel
    body {
        int64_t *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = i;
        return array(n, out);
    }
end

function upto(int64_t n, int nap = 0) returns int64_t pure parallel
    body { for (int64_t i = 0; i < n; i++) { if (nap) usleep(nap); suspend i; } fail; }
end

function receive(int descriptor) returns int parallel
    body { char byte; if (read(descriptor, &byte, 1) != 1) fail; return byte; }
end

/* It claims to be pure, so only its argument and its history say that it takes long. */
function await_flag(const uint8_t flag[n], int64_t tries) returns bool pure parallel
    body {
        tries = tries < 0 ? -tries : tries;
        while (tries-- > 0 && !__atomic_load_n(flag, __ATOMIC_RELAXED))
            usleep(1000);
        return __atomic_load_n(flag, __ATOMIC_RELAXED);
    }
end

"Some squares."
handle Squares { int64_t count; }
    cleanup { cleanups++; }
end

function squares(int64_t count = 3) returns Squares constructor parallel
    body { Squares made = new Squares; made->count = count; return handle(made); }
end

"The greatest."
function Squares_last(const Squares self) returns int64_t property parallel
    body { return (self->count - 1) * (self->count - 1); }
end

function Squares_size(const Squares self) returns size_t length parallel
    body { return self->count; }
end

function Squares_at(const Squares self, uint8_t i) returns int64_t index parallel
    body { if (i >= self->count) fail; return i * i; }
end

function Squares_all(const Squares self) returns int64_t iterator parallel
    body { for (int64_t i = 0; i < self->count; i++) suspend i * i; fail; }
end

function Squares_grow(Squares self, int by = 1) returns Squares parallel
    body { self->count += by; return self; }
end

function Squares_old_style(Squares self)
    body { return self; }
end

handle Hoard { char *bytes; }
    cleanup { free(self->bytes); }
end

"Takes a megabyte, and writes to the start of it."
function hoard(size_t written) returns Hoard parallel
    body {
        Hoard made = new Hoard;

        if (!(made->bytes = malloc(1 << 20)))
            runerr(309);
        memset(made->bytes, 1, written);
        return handle(made);
    }
end

handle Lengths { int unused; } end

function lengths() returns Lengths constructor
    body { Lengths made = new Lengths; return handle(made); }
end

function Lengths_of(Lengths self, string word) index
    body { if (StrLen(word) > 3) fail; return StrLen(word) ? onedesc : nulldesc; }
end

aggregate mean(double x, double weight = 1) returns double pure parallel
    declare { double sum, total; }
    step { sum += weight * x; total += weight; }
    body { if (!total) fail; return sum / total; }
end

aggregate gathered(x)
    declare { tended struct descrip all; }
    step { if (is:null(all)) create_list(0, &all); list_put(&all, &x); }
    body { return all; }
end
