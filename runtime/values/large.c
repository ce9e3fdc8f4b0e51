/* Moves integers between Tenon's values, libtommath's numbers and C's types. */
#include "large.h"

#include <math.h>

#include "arithmetic.h"
#include "runtime/call/errors.h"
#include "runtime/heap/heap.h"

/* libtommath clears all of a number's memory at many operations, so a scratch number that has grown
 * beyond this many digits is kept only while the results are about as long. */
enum { DIGITS_TO_KEEP = 64, MOST_DIGITS_TO_KEEP = 16384 };

static mp_int result, spare;

static mp_int *ready(mp_int *scratch)
{
    if (!scratch->dp && mp_init(scratch) != MP_OKAY)
        tenon_fatalerr(309, NULL);
    return scratch;
}

mp_int *tenon_large_result(void)
{
    return ready(&result);
}

mp_int *tenon_large_spare(void)
{
    return ready(&spare);
}

static word count_bits(const mp_int *n)
{
    if (n->used == 0)
        return 0;
    return (word)(n->used - 1) * MP_DIGIT_BIT + 64 - __builtin_clzll(n->dp[n->used - 1]);
}

/* The 64 bits of the magnitude from bit `lowest` up. */
static uint64_t bits_from(const mp_int *n, word lowest)
{
    uint64_t bits = 0;

    for (word i = lowest / MP_DIGIT_BIT; i < n->used && i * MP_DIGIT_BIT < lowest + 64; i++) {
        word shift = i * MP_DIGIT_BIT - lowest;

        bits |= shift >= 0 ? (uint64_t)n->dp[i] << shift : (uint64_t)n->dp[i] >> -shift;
    }
    return bits;
}

void tenon_large_check_size(double bits)
{
    if (bits > TENON_MAX_INTEGER_BITS) {
        tenon_set_error(203, NULL);
        tenon_explain_error("An integer may have at most %d bits", TENON_MAX_INTEGER_BITS);
        tenon_throw();
    }
}

static TENON_ALWAYS_INLINE void make_value(const mp_int *n, dptr out)
{
    word bits = count_bits(n);
    size_t size = (size_t)n->used * sizeof(mp_digit);
    struct b_large *large;

    if (bits <= 64) {
        uint64_t magnitude = bits_from(n, 0);

        if (magnitude <= (uint64_t)MaxWord + (n->sign == MP_NEG)) {
            MakeInt(n->sign == MP_NEG ? -magnitude : magnitude, out);
            return;
        }
    }
    tenon_large_check_size((double)bits);
    large = tenon_allocate(&tenon_leaf_shape, sizeof *large + size);
    large->used = n->used;
    large->sign = n->sign;
    memcpy(large->digits, n->dp, size);
    MakeDesc(D_Lrgint, large, out);
}

void tenon_large_finish(mp_err status, dptr out)
{
    int worth_keeping = DIGITS_TO_KEEP + 4 * Min(result.used, MOST_DIGITS_TO_KEEP / 4);

    if (status == MP_OKAY)
        make_value(&result, out);
    if (result.alloc > worth_keeping)
        mp_clear(&result);
    if (spare.alloc > worth_keeping)
        mp_clear(&spare);
    if (status != MP_OKAY)
        tenon_fatalerr(309, NULL);
}

void tenon_convert_from_uint64_t(uint64_t value, dptr out)
{
    if (value <= (uint64_t)MaxWord) {
        MakeInt(value, out);
    } else {
        mp_set_u64(tenon_large_result(), value);
        tenon_large_finish(MP_OKAY, out);
    }
}

bool tenon_large_to_uint64(const struct descrip *n, uint64_t *out)
{
    large_view view;
    const mp_int *number = tenon_large_view(n, &view);

    *out = bits_from(number, 0);
    return number->sign != MP_NEG && count_bits(number) <= 64;
}

void tenon_large_from_double(double x, dptr out)
{
    int exponent;
    double fraction = frexp(x, &exponent);
    struct descrip significand;

    MakeInt(ldexp(fraction, 53), &significand);
    tenon_bigshift(&significand, exponent - 53, out);
}

/* The magnitude is the result times 2 to the `*exponent`. */
static double leading_bits(const struct descrip *n, int *exponent)
{
    large_view view;
    const mp_int *number = tenon_large_view(n, &view);

    *exponent = (int)Max(count_bits(number) - 64, 0);

    /* The lowest bit stands for all that were dropped, so that only a true tie rounds to even. */
    return (double)(bits_from(number, *exponent) | (mp_cnt_lsb(number) < *exponent));
}

double tenon_large_to_double(const struct descrip *n)
{
    int exponent;
    double leading = leading_bits(n, &exponent);

    return tenon_bigsign(n) * ldexp(leading, exponent);
}

double tenon_large_log2(const struct descrip *n)
{
    int exponent;
    double leading = leading_bits(n, &exponent);

    return log2(leading) + exponent;
}
