/* Arithmetic on integers of any size: in a word if that is enough, and otherwise by libtommath. */
#include "arithmetic.h"
#include "large.h"
#include "runtime/call/errors.h"

typedef mp_err large_operation(const mp_int *a, const mp_int *b, mp_int *result);

static bool both_small(const struct descrip *a, const struct descrip *b)
{
    return IsCInteger(*a) && IsCInteger(*b);
}

static TENON_NOINLINE void operate(large_operation *operation, const struct descrip *a,
                                   const struct descrip *b, dptr out)
{
    large_view left_view, right_view;
    const mp_int *left = tenon_large_view(a, &left_view), *right = tenon_large_view(b, &right_view);

    tenon_large_finish(operation(left, right, tenon_large_result()), out);
}

void tenon_bigadd(const struct descrip *a, const struct descrip *b, dptr out)
{
    word sum;

    if (both_small(a, b) && !__builtin_add_overflow(IntVal(*a), IntVal(*b), &sum))
        MakeInt(sum, out);
    else
        operate(mp_add, a, b, out);
}

void tenon_bigsub(const struct descrip *a, const struct descrip *b, dptr out)
{
    word difference;

    if (both_small(a, b) && !__builtin_sub_overflow(IntVal(*a), IntVal(*b), &difference))
        MakeInt(difference, out);
    else
        operate(mp_sub, a, b, out);
}

void tenon_bigneg(const struct descrip *a, dptr out)
{
    large_view view;

    if (IsLrgint(*a))
        tenon_large_finish(mp_neg(tenon_large_view(a, &view), tenon_large_result()), out);
    else
        tenon_bigsub(&tenon_zerodesc, a, out);
}

static mp_err multiply(const mp_int *a, const mp_int *b, mp_int *product)
{
    mp_err status;

    if (a->used < b->used)
        return multiply(b, a, product);
    if (a->used + b->used > TENON_MAX_INTEGER_BITS / MP_DIGIT_BIT)
        tenon_large_check_size(mp_count_bits(a) + mp_count_bits(b) - 1);
    if (b->used != 1)
        return a->dp == b->dp ? mp_sqr(a, product) : mp_mul(a, b, product);
    status = mp_mul_d(a, b->dp[0], product);
    return b->sign == MP_NEG ? THEN(mp_neg(product, product)) : status;
}

void tenon_bigmul(const struct descrip *a, const struct descrip *b, dptr out)
{
    word product;

    if (both_small(a, b) && !__builtin_mul_overflow(IntVal(*a), IntVal(*b), &product))
        MakeInt(product, out);
    else
        operate(multiply, a, b, out);
}

static mp_err divide(const mp_int *a, const mp_int *b, mp_int *quotient)
{
    if (mp_iszero(b))
        tenon_raise(201, NULL);
    return tenon_large_divide(a, b, quotient, tenon_large_spare());
}

static mp_err take_remainder(const mp_int *a, const mp_int *b, mp_int *remainder)
{
    if (mp_iszero(b))
        tenon_raise(202, NULL);
    return tenon_large_divide(a, b, tenon_large_spare(), remainder);
}

/* The processor traps on these two divisors: on 0 always, and on -1 if the quotient overflows. */
static bool can_divide_words(const struct descrip *a, const struct descrip *b)
{
    return both_small(a, b) && IntVal(*b) != 0 && IntVal(*b) != -1;
}

void tenon_bigdiv(const struct descrip *a, const struct descrip *b, dptr out)
{
    if (can_divide_words(a, b))
        MakeInt(IntVal(*a) / IntVal(*b), out);
    else
        operate(divide, a, b, out);
}

void tenon_bigmod(const struct descrip *a, const struct descrip *b, dptr out)
{
    if (can_divide_words(a, b))
        MakeInt(IntVal(*a) % IntVal(*b), out);
    else
        operate(take_remainder, a, b, out);
}

void tenon_bigand(const struct descrip *a, const struct descrip *b, dptr out)
{
    if (both_small(a, b))
        MakeInt(IntVal(*a) & IntVal(*b), out);
    else
        operate(mp_and, a, b, out);
}

void tenon_bigor(const struct descrip *a, const struct descrip *b, dptr out)
{
    if (both_small(a, b))
        MakeInt(IntVal(*a) | IntVal(*b), out);
    else
        operate(mp_or, a, b, out);
}

void tenon_bigxor(const struct descrip *a, const struct descrip *b, dptr out)
{
    if (both_small(a, b))
        MakeInt(IntVal(*a) ^ IntVal(*b), out);
    else
        operate(mp_xor, a, b, out);
}

static void shift_large(const struct descrip *a, word n, dptr out)
{
    large_view view;
    const mp_int *number = tenon_large_view(a, &view);
    int bits = mp_count_bits(number);

    if (n < 0) {
        tenon_large_finish(mp_signed_rsh(number, n < -bits ? bits : (int)-n, tenon_large_result()),
                           out);
    } else {
        tenon_large_check_size((double)bits + (double)n);
        tenon_large_finish(mp_mul_2d(number, (int)n, tenon_large_result()), out);
    }
}

void tenon_bigshift(const struct descrip *a, word n, dptr out)
{
    if (IsCInteger(*a) && (n <= 0 || IntVal(*a) == 0))
        MakeInt(IntVal(*a) >> (n < -63 || n > 0 ? 63 : -n), out);
    else if (IsCInteger(*a) && n <= __builtin_clrsbll(IntVal(*a)))
        MakeInt((uword)IntVal(*a) << n, out);
    else
        shift_large(a, n, out);
}

static bool power_of_word(word base, word exponent, word *power)
{
    for (*power = 1; exponent > 0; exponent >>= 1) {
        if (exponent & 1 && __builtin_mul_overflow(*power, base, power))
            return false;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base))
            return false;
    }
    return true;
}

/* The base's factors of two are put back by a shift, which is far cheaper than squaring zeros. */
static void power_of_large(const struct descrip *a, word exponent, dptr out)
{
    large_view view;
    const mp_int *base = tenon_large_view(a, &view);
    mp_int *odd = tenon_large_spare(), *power = tenon_large_result();
    int twos = mp_cnt_lsb(base);
    mp_err status = mp_div_2d(base, twos, odd, NULL);

    /* From the highest bit down, so that one factor is always the short one. The library's own
     * power goes the other way, and allocates. The copy stands for the highest bit. */
    THEN(mp_copy(odd, power));
    for (int bit = 62 - __builtin_clzll((uint64_t)exponent); bit >= 0; bit--) {
        THEN(mp_sqr(power, power));
        if (exponent >> bit & 1)
            THEN(multiply(power, odd, power));
    }
    THEN(mp_mul_2d(power, twos * (int)exponent, power));
    tenon_large_finish(status, out);
}

int tenon_bigpow(const struct descrip *a, const struct descrip *b, dptr out)
{
    int base_sign = tenon_bigsign(a), exponent_sign = tenon_bigsign(b);
    struct descrip low_bit;
    word power;

    if (base_sign == 0 && exponent_sign < 0) {
        tenon_set_error(209, NULL);
        return tenon_Error;
    }
    if (IsCInteger(*a) && IntVal(*a) == base_sign && exponent_sign != 0) {
        tenon_bigand(b, &tenon_onedesc, &low_bit);
        MakeInt(IntVal(low_bit) ? base_sign : base_sign * base_sign, out);
    } else if (exponent_sign <= 0) {
        MakeInt(exponent_sign == 0, out);
    } else if (both_small(a, b) && power_of_word(IntVal(*a), IntVal(*b), &power)) {
        MakeInt(power, out);
    } else {
        tenon_large_check_size(tenon_large_log2(a) * tenon_large_to_double(b));
        power_of_large(a, IntVal(*b), out);
    }
    return tenon_Succeeded;
}

int tenon_bigcmp(const struct descrip *a, const struct descrip *b)
{
    large_view left, right;

    if (!TENON_HAS_HEAP || both_small(a, b))
        return (IntVal(*a) > IntVal(*b)) - (IntVal(*a) < IntVal(*b));
    return mp_cmp(tenon_large_view(a, &left), tenon_large_view(b, &right));
}

int tenon_bigsign(const struct descrip *a)
{
    if (IsCInteger(*a))
        return (IntVal(*a) > 0) - (IntVal(*a) < 0);
    if (!IsLrgint(*a))
        tenon_raise(101, a);
    return LargeBlk(*a).sign == MP_NEG ? -1 : 1;
}

/* 32 bits more than the limit has, drawn 32 at a time from the low end, so that the remainder is
 * fair. That is also how Object Icon draws them, so a seed gives the same numbers. */
void tenon_random_large(const struct descrip *limit, word *seed, dptr out)
{
    large_view view;
    const mp_int *bound = tenon_large_view(limit, &view);
    word n_bits = (mp_count_bits(bound) + 63) / 32 * 32;
    int n_digits = (int)(n_bits / MP_DIGIT_BIT + 2);
    mp_int *drawn = tenon_large_result();
    mp_err status = mp_grow(drawn, n_digits);
    struct descrip number;

    mp_zero(drawn);
    for (word bit = 0; status == MP_OKAY && bit < n_bits; bit += 32) {
        uint64_t bits = (uint64_t)(tenon_random_fraction(seed) * 0x1p32);
        word shift = bit % MP_DIGIT_BIT;

        drawn->dp[bit / MP_DIGIT_BIT] |= bits << shift & MP_MASK;
        drawn->dp[bit / MP_DIGIT_BIT + 1] |= bits >> (MP_DIGIT_BIT - shift);
        drawn->used = n_digits;
    }
    mp_clamp(drawn);
    tenon_large_finish(status, &number);
    tenon_bigmod(&number, limit, &number);
    tenon_bigadd(&number, &tenon_onedesc, out);
}
