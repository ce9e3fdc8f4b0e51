/* Icon's arithmetic on operands of any type. A function that returns false has left the error
 * pending and `out` untouched. `out` may be an operand. */
#ifndef RUNTIME_VALUES_ARITHMETIC_H
#define RUNTIME_VALUES_ARITHMETIC_H

#include <tenon/plugin.h>

/* About 80 million decimal digits. An operation whose result is longer throws error 203. */
enum { TENON_MAX_INTEGER_BITS = 1 << 28 };

typedef enum tenon_operation {
    TENON_ADD,
    TENON_SUBTRACT,
    TENON_MULTIPLY,
    TENON_DIVIDE,
    TENON_REMAINDER,
    TENON_POWER
} tenon_operation;

bool tenon_arithmetic(tenon_operation operation, const struct descrip *a, const struct descrip *b,
                      dptr out);
bool tenon_negate(const struct descrip *a, dptr out);
bool tenon_absolute(const struct descrip *a, dptr out);

/* Converts both in place: to integers if both read as integers, and otherwise to reals. */
bool tenon_unify_numbers(dptr a, dptr b);

/* Less, Equal or Greater, for numbers that have been unified. What a numeric comparison produces
 * is the unified `b`. */
int tenon_compare_numbers(const struct descrip *a, const struct descrip *b);

/* Steps `*seed`, which is &random, and gives a fraction from 0 up to but not including 1. */
static inline double tenon_random_fraction(word *seed)
{
    /* Slightly under 2^-63, so that rounding cannot reach 1. */
    const double scale = 1.0842021724855e-19;

    *seed = (word)((3249286849523012805U * (uword)*seed + 1442695040888963407U) & MaxWord);
    return (double)*seed * scale;
}

/* From 0 up to but not including `count`. */
static inline word tenon_random_offset(word count, word *seed)
{
    return (word)(tenon_random_fraction(seed) * (double)count);
}

void tenon_random_large(const struct descrip *limit, word *seed, dptr out);

/* `?limit`: from 1 to `limit`, which is a positive integer of either size. */
static inline void tenon_random_integer(const struct descrip *limit, word *seed, dptr out)
{
    if (IsCInteger(*limit))
        MakeInt(tenon_random_offset(IntVal(*limit), seed) + 1, out);
    else
        tenon_random_large(limit, seed, out);
}

#endif
