/* Writes and reads the numbers that fit a word or a double, and passes on those that do not. */
#include "numerals.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"
#include "large.h"
#include "platform/locale.h"

enum { SIGNIFICANT_DIGITS = 10, LARGEST_EXACT_POWER = 22 };

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* With one rounding, since the power is exact. */
static double scale(double x, int power)
{
    return power >= 0 ? x * powers_of_ten[power] : x / powers_of_ten[-power];
}

static int count_digits(uword n)
{
    int count = 1;

    for (; n >= 10000; n /= 10000)
        count += 4;
    return count + (n >= 10) + (n >= 100) + (n >= 1000);
}

static int decimal_length(word n)
{
    return n < 0 ? 1 + count_digits(-(uword)n) : count_digits((uword)n);
}

static void write_decimal(word n, char *text, int length)
{
    uword rest = n < 0 ? -(uword)n : (uword)n;
    char *next = text + length;

    *text = '-';
    for (; rest >= 10; rest /= 100) {
        *--next = (char)('0' + rest % 100 % 10);
        *--next = (char)('0' + rest % 100 / 10);
    }
    if (rest > 0 || n == 0)
        *--next = (char)('0' + rest);
}

int tenon_format_word(word n, char text[TENON_NUMERAL_SIZE])
{
    int length = decimal_length(n);

    write_decimal(n, text, length);
    text[length] = '\0';
    return length;
}

void tenon_format_integer(const struct descrip *n, int radix, dptr out)
{
    if (IsCInteger(*n) && radix == 10) {
        int length = decimal_length(IntVal(*n));
        char *text = tenon_allocate_string(length);

        write_decimal(IntVal(*n), text, length);
        MakeStr(text, length, out);
    } else {
        expect_range(radix, 2, 36);
        tenon_large_format(n, radix, out);
    }
}

bool tenon_rounds_reals;

/* Each of these writes the significant digits of `x`, which is positive, and returns the first
 * one's power. */

/* This one also says whether they read back as `x`. */
static int print_digits(double x, int count, char *digits, bool *is_exact)
{
    char text[2 * TENON_NUMERAL_SIZE];

    /* Whatever the locale puts after the first digit is left out. */
    snprintf(text, sizeof text, "%.*e", count - 1, x);

    const char *exponent = strrchr(text, 'e');

    digits[0] = text[0];
    memcpy(digits + 1, exponent - (count - 1), (size_t)count - 1);
    if (is_exact)
        *is_exact = strtod(text, NULL) == x;
    return (int)strtol(exponent + 1, NULL, 10);
}

static int find_exact_digits(double x, char digits[TENON_NUMERAL_SIZE])
{
    bool is_exact = false;
    int power = 0;

    for (int count = DBL_DIG; !is_exact && count <= DBL_DECIMAL_DIG; count++)
        power = print_digits(x, count, digits, &is_exact);
    return power;
}

static int round_to_digits(double x, char digits[TENON_NUMERAL_SIZE])
{
    int power = (int)floor(ilogb(x) * 0.3010299956639812);

    /* Scaling is wrong by less than 1e-5, which matters only if that is next to a tie. */
    if (abs(SIGNIFICANT_DIGITS - 1 - power) < LARGEST_EXACT_POWER) {
        double scaled;

        power += scale(x, SIGNIFICANT_DIGITS - 1 - power) >= powers_of_ten[SIGNIFICANT_DIGITS];
        scaled = scale(x, SIGNIFICANT_DIGITS - 1 - power);
        if (fabs(scaled - (double)(word)scaled - 0.5) > 1e-5)
            return power + tenon_format_word((word)(scaled + 0.5), digits) - SIGNIFICANT_DIGITS;
    }
    return print_digits(x, SIGNIFICANT_DIGITS, digits, NULL);
}

static char *write_bytes(char *to, const char *from, int n)
{
    tenon_copy_bytes(to, from, n);
    return to + n;
}

/* As "%g" would with that many digits, but a whole number gains ".0". */
static char *write_positive_real(char *next, double x)
{
    char digits[TENON_NUMERAL_SIZE] = "";
    int power = tenon_rounds_reals ? round_to_digits(x, digits) : find_exact_digits(x, digits);
    int precision = tenon_rounds_reals ? SIGNIFICANT_DIGITS : (int)strlen(digits), n = precision;

    while (digits[n - 1] == '0')
        n--;
    if (power < -4 || power >= precision) {
        *next++ = digits[0];
        if (n > 1)
            next = write_bytes(write_bytes(next, ".", 1), digits + 1, n - 1);
        next = write_bytes(next, power < 0 ? "e-0" : "e+0", abs(power) < 10 ? 3 : 2);
        write_decimal(abs(power), next, count_digits((uword)abs(power)));
        return next + count_digits((uword)abs(power));
    }
    if (power < 0)
        return write_bytes(write_bytes(next, "0.000", 1 - power), digits, n);
    next = write_bytes(write_bytes(next, digits, power + 1), ".", 1);
    return n > power + 1 ? write_bytes(next, digits + power + 1, n - power - 1)
                         : write_bytes(next, "0", 1);
}

int tenon_format_real(double x, char text[TENON_NUMERAL_SIZE])
{
    char *next = text;

    if (x < 0 || (x == 0 && signbit(x) && !tenon_rounds_reals))
        *next++ = '-';
    if (x != 0 && isfinite(x))
        next = write_positive_real(next, fabs(x));
    else
        next = write_bytes(next, x == 0 ? "0.0" : isinf(x) ? "inf" : "nan", 3);
    *next = '\0';
    return (int)(next - text);
}

bool tenon_parse_digits(const char *digits, word length, int radix, bool negative, dptr out)
{
    word value = 0;
    bool overflowed = false;

    for (word i = 0; i < length; i++) {
        int digit = digit_value(digits[i]);

        if (digit >= radix)
            return false;
        overflowed |= __builtin_mul_overflow(value, radix, &value);
        overflowed |= __builtin_add_overflow(value, digit, &value);
    }
    if (length <= 0 || (overflowed && !TENON_HAS_HEAP))
        return false;
    if (overflowed)
        tenon_large_parse(digits, length, radix, negative, out);
    else
        MakeInt(negative ? -value : value, out);
    return true;
}

/* Digits around one point, few enough that they and their power of ten are exact. */
static bool parse_short_decimal(const char *next, const char *end, double *x)
{
    const char *point = NULL;
    word digits = 0;

    if (end - next < 2 || end - next > 16)
        return false;
    for (; next < end; next++) {
        if (tenon_oi_isdigit(*next))
            digits = digits * 10 + (*next - '0');
        else if (*next == '.' && !point)
            point = next;
        else
            return false;
    }
    *x = scale((double)digits, point ? (int)(point + 1 - end) : 0);
    return true;
}

static bool parse_unsigned_real(const char *start, const char *end, double *x)
{
    char short_copy[TENON_HAS_HEAP ? 64 : 2048], *copy, *stop;
    word length = end - start;

    if (!tenon_oi_isdigit(*start) && *start != '.')
        return false;
    if (!TENON_HAS_HEAP && length >= (word)sizeof short_copy)
        return false;
    if (parse_short_decimal(start, end, x))
        return true;
    copy = length < (word)sizeof short_copy ? short_copy : tenon_allocate_string(length + 1);
    memcpy(copy, start, (size_t)length);
    copy[length] = '\0';
    *x = platform_strtod(copy, &stop);
    return stop == copy + length && isfinite(*x);
}

bool tenon_parse_number(const char *text, word length, dptr out)
{
    const char *end = text + length, *next;
    bool negative;
    word leading = 0; /* The digits at the start, or MaxWord if there are too many. */
    double x;

    while (text < end && tenon_oi_isspace(*text))
        text++;
    while (text < end && tenon_oi_isspace(end[-1]))
        end--;
    negative = text < end && *text == '-';
    if (negative || (text < end && *text == '+'))
        text++;

    for (next = text; next < end && tenon_oi_isdigit(*next); next++)
        leading = leading < MaxWord / 10 ? leading * 10 + (*next - '0') : MaxWord;
    if (next == end && next > text && leading < MaxWord) {
        MakeInt(negative ? -leading : leading, out);
        return true;
    }
    if (next == end && tenon_parse_digits(text, end - text, 10, negative, out))
        return true;
    if (text == end)
        return false;
    if (next < end && (*next == 'r' || *next == 'R'))
        return leading >= 2 && leading <= 36 &&
               tenon_parse_digits(next + 1, end - next - 1, (int)leading, negative, out);
    if (!parse_unsigned_real(text, end, &x))
        return false;
    MakeReal(negative ? -x : x, out);
    return true;
}
