/* Each C type as a parameter and as a result, for the table that every host runs. */
#include <inttypes.h>
#include <math.h>

constant int ANSWER = 42;
constant text GREETING = "hello";

function i8(int8_t n) returns int8_t pure parallel body { return n; } end
function u8(uint8_t n) returns uint8_t pure parallel body { return n; } end
function i16(int16_t n) returns int16_t pure parallel body { return n; } end
function u16(uint16_t n) returns uint16_t pure parallel body { return n; } end
function i32(int32_t n) returns int32_t pure parallel body { return n; } end
function u32(uint32_t n) returns uint32_t pure parallel body { return n; } end
function i64(int64_t n) returns int64_t pure parallel body { return n; } end
function u64(uint64_t n) returns uint64_t pure parallel body { return n; } end
function f32(float x) returns float pure parallel body { return x; } end
function f64(double x) returns double pure parallel body { return x; } end
function same_text(text s[n]) returns text pure parallel body { return s; } end
function same_bytes(bytes b[n]) returns bytes pure parallel body { return b; } end
function negated(bool on) returns bool pure parallel body { return !on; } end
function narrowed(int n) returns int8_t pure parallel body { return n; } end
function most() returns uint64_t pure parallel body { return UINT64_MAX; } end
function ratio(double a, double b) returns double pure parallel body { return a / b; } end
function not_utf8() returns text pure parallel body { return string(1, "\xff"); } end

/* These say what arrived, in words that every host prints alike. */

#define SAY(...) char said[200]; snprintf(said, sizeof said, __VA_ARGS__)

function truth(bool on = true) returns text pure parallel
    body { return C_string on ? "on" : "off"; }
end

function digits(uint64_t n = 7) returns text pure parallel
    body { SAY("%" PRIu64, n); return C_string said; }
end

function spelt(double x) returns text pure parallel
    body { SAY("%.17g", isnan(x) ? NAN : x); return C_string said; }
end

function size(text s[n]) returns size_t pure parallel
    body { return n; }
end

function hex(bytes b[n]) returns text pure parallel
    body {
        char *out = result_space(2 * n + 1);

        for (size_t i = 0; i < n; i++)
            snprintf(out + 2 * i, 3, "%02x", b[i]);
        return string(2 * n, out);
    }
end

function total(const int16_t v[n]) returns int64_t pure parallel
    body {
        int64_t sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += v[i];
        return sum;
    }
end

"The dot product."
function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end

function doubled(const int16_t v[n]) returns int16_t[] pure parallel
    body {
        int16_t *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = (int16_t)(2 * v[i]);
        return array(n, out);
    }
end

function words(text s[n], size_t shortest = 1) returns text pure parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == ' ') {
                if (i - start >= shortest)
                    suspend string(i - start, s + start);
                start = i + 1;
            }
        fail;
    }
end

function one_then_error() returns int pure parallel
    body { suspend 1; runerr(205); }
end

function missing() returns int parallel
    body { errno = ENOENT; errno2why(); fail; }
end

/* Not parallel, so it may mix C's types with the runtime's. */
function sized(list items, uint8_t more, text s[n] = "ab") returns int64_t
    body { return ListBlk(items).size + more + n; }
end

handle Box { int64_t content; } end

function box(int64_t content) returns Box constructor parallel
    body { Box made = new Box; made->content = content; return handle(made); }
end

function Box_opened(const Box self) returns int64_t parallel
    body { return self->content; }
end

function Box_locked(Box self) returns int64_t
    body { return self->content; }
end
