/* Chooses between integer and real arithmetic, and finds the errors in each. */
#include "arithmetic.h"

#include <math.h>

#include "numerals.h"

static bool refuse(int number, const struct descrip *offender)
{
    tenon_set_error(number, offender);
    return false;
}

static TENON_ALWAYS_INLINE bool need_number(dptr d)
{
    return (IsString(*d) ? tenon_parse_number(StrLoc(*d), StrLen(*d), d)
                         : tenon_cnv_numeric(d, d)) ||
           refuse(102, d);
}

static bool need_real(dptr d)
{
    return tenon_cnv_real(d, d) || refuse(102, d);
}

static TENON_NOINLINE bool convert_numbers(dptr a, dptr b)
{
    if (!need_number(a) || !need_number(b))
        return false;
    return (IsInteger(*a) && IsInteger(*b)) || (need_real(a) && need_real(b));
}

bool tenon_unify_numbers(dptr a, dptr b)
{
    return (IsInteger(*a) && IsInteger(*b)) || convert_numbers(a, b);
}

int tenon_compare_numbers(const struct descrip *a, const struct descrip *b)
{
    if (a->dword == D_Real)
        return (RealVal(*a) > RealVal(*b)) - (RealVal(*a) < RealVal(*b));
    return tenon_bigcmp(a, b);
}

static bool give_real(double x, dptr out)
{
    if (!isfinite(x))
        return refuse(204, NULL);
    MakeReal(x, out);
    return true;
}

/* An integer exponent may be too large for a double to say whether it is odd. */
static bool real_power(double base, const struct descrip *exponent, dptr out)
{
    struct descrip low_bit = tenon_zerodesc;
    double power;

    if (!tenon_cnv_c_dbl(exponent, &power))
        power = tenon_bigsign(exponent) * HUGE_VAL;
    if (base == 0 && power < 0)
        return refuse(209, NULL);
    if (base < 0 && !IsInteger(*exponent))
        return refuse(206, NULL);
    if (power == 2)
        return give_real(base * base, out);
    if (base < 0)
        tenon_bigand(exponent, &tenon_onedesc, &low_bit);
    return give_real(pow(fabs(base), power) * (IntVal(low_bit) ? -1 : 1), out);
}

static bool power(dptr base, dptr exponent, dptr out)
{
    if (!need_number(base) || !need_number(exponent))
        return false;
    if (IsInteger(*base) && IsInteger(*exponent))
        return tenon_bigpow(base, exponent, out) == tenon_Succeeded;
    return need_real(base) && real_power(RealVal(*base), exponent, out);
}

static double combine_reals(tenon_operation operation, double a, double b)
{
    switch (operation) {
    case TENON_ADD:
        return a + b;
    case TENON_SUBTRACT:
        return a - b;
    case TENON_MULTIPLY:
        return a * b;
    case TENON_DIVIDE:
        return a / b;
    default:
        return fmod(a, b);
    }
}

bool tenon_arithmetic(tenon_operation operation, const struct descrip *a, const struct descrip *b,
                      dptr out)
{
    static void (*const on_integers[])(const struct descrip *, const struct descrip *,
                                       dptr) = {[TENON_ADD] = tenon_bigadd,
                                                [TENON_SUBTRACT] = tenon_bigsub,
                                                [TENON_MULTIPLY] = tenon_bigmul,
                                                [TENON_DIVIDE] = tenon_bigdiv,
                                                [TENON_REMAINDER] = tenon_bigmod};
    struct descrip left, right;

    tenon_copy(&left, a);
    tenon_copy(&right, b);
    if (operation == TENON_POWER)
        return power(&left, &right, out);
    if (!tenon_unify_numbers(&left, &right))
        return false;
    if ((operation == TENON_DIVIDE || operation == TENON_REMAINDER) &&
        (right.dword == D_Real ? RealVal(right) == 0 : tenon_bigsign(&right) == 0))
        return refuse(operation == TENON_DIVIDE ? 201 : 202, NULL);
    if (left.dword == D_Real)
        return give_real(combine_reals(operation, RealVal(left), RealVal(right)), out);
    on_integers[operation](&left, &right, out);
    return true;
}

static bool change_sign(const struct descrip *a, bool only_if_negative, dptr out)
{
    struct descrip number;

    tenon_copy(&number, a);
    if (!need_number(&number))
        return false;
    if (number.dword == D_Real)
        MakeReal(only_if_negative ? fabs(RealVal(number)) : -RealVal(number), out);
    else if (only_if_negative && tenon_bigsign(&number) >= 0)
        *out = number;
    else
        tenon_bigneg(&number, out);
    return true;
}

bool tenon_negate(const struct descrip *a, dptr out)
{
    return change_sign(a, false, out);
}

bool tenon_absolute(const struct descrip *a, dptr out)
{
    return change_sign(a, true, out);
}
