/* Arithmetic, on integers of any size and on reals. */
#include "actions.ri"

#include <runtime/values/arithmetic.h>

#begdef Arithmetic(name, operation)
function op_##name(a, b)
    body {
        Must(tenon_arithmetic(operation, &a, &b, &a));
        return a;
    }
end
#enddef

"a + b: the sum."
Arithmetic(add, TENON_ADD)

"a - b: the difference."
Arithmetic(subtract, TENON_SUBTRACT)

"a * b: the product."
Arithmetic(multiply, TENON_MULTIPLY)

"a / b: the quotient. That of integers is truncated toward zero."
Arithmetic(divide, TENON_DIVIDE)

"a % b: the remainder, which has the sign of a."
Arithmetic(remainder, TENON_REMAINDER)

"a ^ b: a to the power b."
Arithmetic(power, TENON_POWER)

"+x: x as a number."
function op_number(x)
    body {
        if (!tenon_cnv_numeric(&x, &x))
            runerr(102, x);
        return x;
    }
end

"-x: the negative of x."
function op_negate(x)
    body {
        Must(tenon_negate(&x, &x));
        return x;
    }
end

"The absolute value of x."
function abs(x)
    body {
        struct descrip operand, magnitude;

        if (IsCInteger(x) && IntVal(x) != MinWord)
            return C_integer Abs(IntVal(x));
        tenon_copy(&operand, &x);
        Must(tenon_absolute(&operand, &magnitude));
        return magnitude;
    }
end

/* Converts the terms of a progression, whose `last` may be NULL. They all become reals if the first
 * term or the step is one, and otherwise integers. Gives the sign of the step, or 0 with the error
 * pending. */
static int start_progression(dptr first, dptr last, dptr step)
{
    struct descrip zero = zerodesc, direction;

    if (!tenon_cnv_numeric(first, first) || !tenon_cnv_numeric(step, step) ||
        (last && !tenon_cnv_numeric(last, last)))
        ReturnErrNum(102, 0);
    if (!tenon_unify_numbers(first, step) ||
        (last && !(is:real(*first) ? cnv:real(*last, *last) : cnv:integer(*last, *last))))
        ReturnErrNum(102, 0);
    direction = *step;
    tenon_unify_numbers(&direction, &zero);

    int sign = tenon_compare_numbers(&direction, &zero);

    if (sign == 0)
        ReturnErrNum(211, 0);
    return sign;
}

static TENON_ALWAYS_INLINE bool advance(dptr term, const struct descrip *step)
{
    word sum;

    if (IsCInteger(*term) && IsCInteger(*step) &&
        !__builtin_add_overflow(IntVal(*term), IntVal(*step), &sum))
        IntVal(*term) = sum;
    else if (is:real(*term) && isfinite(RealVal(*term) + RealVal(*step)))
        RealVal(*term) += RealVal(*step);
    else
        return tenon_arithmetic(TENON_ADD, term, step, term);
    return true;
}

"Generates first, first + step, and so on without end. Both are 1 by default."
function seq(first, step)
    body {
        if (is:null(first))
            first = onedesc;
        if (is:null(step))
            step = onedesc;
        Must(start_progression(&first, NULL, &step));
        for (;;) {
            suspend first;
            Must(advance(&first, &step));
        }
    }
end

"first to last by step: generates first, first + step, and so on for as long as last is not passed."
function op_to(first, last, step)
    body {
        int direction = start_progression(&first, &last, &step);

        Must(direction);
        while (tenon_compare_numbers(&first, &last) != direction) {
            suspend first;

            /* A term too large to be a real is beyond any limit. */
            if (is:real(first) && isinf(RealVal(first) + RealVal(step)))
                break;
            Must(advance(&first, &step));
        }
        fail;
    }
end
