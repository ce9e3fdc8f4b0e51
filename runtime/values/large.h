/* Large integers, as the rest of runtime/values sees them.
 *
 * The digits of one lie in its block, in libtommath's format, and the library reads them in place.
 * It writes to scratch numbers in C memory, and a result is copied from there. Those are static, so
 * nothing leaks when the copy throws. An integer that fits a word is never large. */
#ifndef RUNTIME_VALUES_LARGE_H
#define RUNTIME_VALUES_LARGE_H

#include <tommath.h>

#include "runtime/call/errors.h"

struct b_large {
    const tenon_shape *shape;
    int used;
    mp_sign sign;
    mp_digit digits[];
};

#define LargeBlk(d) (*(struct b_large *)BlkLoc(d))

/* Room to present an integer of either size to the library. */
typedef struct large_view {
    mp_int number;
    mp_digit digits[(64 + MP_DIGIT_BIT - 1) / MP_DIGIT_BIT];
} large_view;

/* Read-only, and valid while `n` is alive. Throws error 101 if `n` is no integer. */
static inline const mp_int *tenon_large_view(const struct descrip *n, large_view *view)
{
    mp_int *number = &view->number;

    if (IsLrgint(*n)) {
        number->dp = LargeBlk(*n).digits;
        number->used = LargeBlk(*n).used;
        number->sign = LargeBlk(*n).sign;
    } else if (IsCInteger(*n)) {
        uword rest = IntVal(*n) < 0 ? -(uword)IntVal(*n) : (uword)IntVal(*n);

        number->dp = view->digits;
        number->sign = IntVal(*n) < 0 ? MP_NEG : MP_ZPOS;
        view->digits[0] = 0;
        for (number->used = 0; rest; rest >>= MP_DIGIT_BIT)
            view->digits[number->used++] = rest & MP_MASK;
    } else {
        tenon_raise(101, n);
    }
    number->alloc = Max(number->used, 1);
    return number;
}

/* The scratch number that tenon_large_finish() takes, and a second for anything else. */
mp_int *tenon_large_result(void);
mp_int *tenon_large_spare(void);

/* Makes the result a value, or throws if the library's `status` is an error. */
void tenon_large_finish(mp_err status, dptr out);

/* Throws error 203 if a result of this many bits would be over the limit. */
void tenon_large_check_size(double bits);

/* Of the magnitude of an integer of either size, which is not 0. */
double tenon_large_log2(const struct descrip *n);

/* Correctly rounded, and infinite if it is out of range. */
double tenon_large_to_double(const struct descrip *n);
void tenon_large_from_double(double x, dptr out);
bool tenon_large_to_uint64(const struct descrip *n, uint64_t *out);

/* mp_div(), in less than quadratic time. The results are distinct from the operands. */
mp_err tenon_large_divide(const mp_int *a, const mp_int *b, mp_int *quotient, mp_int *remainder);

/* Replaces `n` by the quotient, and returns the remainder of its magnitude. */
mp_digit tenon_large_divide_in_place(mp_int *n, mp_digit divisor);

/* tenon_format_integer() and tenon_parse_digits(), once their arguments have been checked. */
void tenon_large_format(const struct descrip *n, int radix, dptr out);
void tenon_large_parse(const char *digits, word length, int radix, bool negative, dptr out);

/* From 0 to 35, or more if `c` is not a digit in any radix. */
static inline int digit_value(char c)
{
    if (tenon_oi_isdigit(c))
        return c - '0';
    return tenon_oi_isalpha(c) ? tenon_oi_tolower(c) - 'a' + 10 : 36;
}

/* Runs a library call unless an earlier one has left an error in `status`. */
#define THEN(call) (status = status == MP_OKAY ? (call) : status)

#endif
