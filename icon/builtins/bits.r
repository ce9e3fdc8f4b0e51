/* Integers of any size as strings of bits, in two's complement. */
#include "actions.ri"

typedef void big_operation(const struct descrip *a, const struct descrip *b, dptr out);

/* By value, so that the operands of the usual case can stay in registers. */
static struct descrip apply_to_large(big_operation *operation, struct descrip a, struct descrip b)
{
    operation(&a, &b, &a);
    return a;
}

#begdef NeedAnyInteger(x)
    if !cnv:integer(x) then
        runerr(101, x)
#enddef

#begdef Bitwise(name, symbol, large)
function name(a, b, more[n])
    NeedAnyInteger(a)
    body {
        for (int i = 0;; i++) {
            if (!cnv:integer(b, b))
                runerr(101, b);
            if (IsCInteger(a) && IsCInteger(b))
                MakeInt(IntVal(a) symbol IntVal(b), &a);
            else
                a = apply_to_large(large, a, b);
            if (i == n)
                return a;
            b = more[i];
        }
    }
end
#enddef

"The bits that are set in all of two or more integers."
Bitwise(iand, &, bigand)

"The bits that are set in any of two or more integers."
Bitwise(ior, |, bigor)

"The bits that are set in an odd number of two or more integers."
Bitwise(ixor, ^, bigxor)

"The integer i with every bit inverted."
function icom(i)
    NeedAnyInteger(i)
    body {
        if (IsCInteger(i))
            return C_integer ~IntVal(i);
        return apply_to_large(bigxor, i, minusonedesc);
    }
end

"The integer i shifted left by n bits, or right and rounding down if n is negative."
function ishift(i, n)
    NeedAnyInteger(i)
    NeedInteger(n)
    body {
        if (IsCInteger(i) && n > -WordBits && n < WordBits) {
            word shifted = n < 0 ? IntVal(i) >> -n : (word)((uword)IntVal(i) << n);

            if (n < 0 || shifted >> n == IntVal(i))
                return C_integer shifted;
        }

        struct descrip large = i;

        bigshift(&large, n, &large);
        return large;
    }
end
