/* Comparisons. An operator that succeeds produces its right operand, as it was converted. */
#include "actions.ri"

#include <runtime/values/arithmetic.h>
#include <runtime/values/text.h>

#begdef NumericComparison(name, relation)
function op_##name(a, b)
    body {
        Must(tenon_unify_numbers(&a, &b));
        if (tenon_compare_numbers(&a, &b) relation Equal)
            return b;
        fail;
    }
end
#enddef

"a < b, as numbers."
NumericComparison(less, <)

"a <= b, as numbers."
NumericComparison(at_most, <=)

"a = b, as numbers."
NumericComparison(equal, ==)

"a >= b, as numbers."
NumericComparison(at_least, >=)

"a > b, as numbers."
NumericComparison(greater, >)

"a ~= b, as numbers."
NumericComparison(unequal, !=)

#begdef TextComparison(name, relation)
function op_text_##name(a, b)
    body {
        Must(tenon_unify_text(&a, &b));
        if (lexcmp(tenon_text_bytes(&a), tenon_text_bytes(&b)) relation Equal)
            return b;
        fail;
    }
end
#enddef

"a << b, as text."
TextComparison(less, <)

"a <<= b, as text."
TextComparison(at_most, <=)

"a == b, as text."
TextComparison(equal, ==)

"a >>= b, as text."
TextComparison(at_least, >=)

"a >> b, as text."
TextComparison(greater, >)

"a ~== b, as text."
TextComparison(unequal, !=)

"a === b: succeeds if they are the same structure, or equal values of one type."
function op_same(a, b)
    body {
        if (!equiv(&a, &b))
            fail;
        return b;
    }
end

"a ~=== b: succeeds if a === b does not."
function op_different(a, b)
    body {
        if (equiv(&a, &b))
            fail;
        return b;
    }
end

#begdef Extreme(name, relation)
function name(values[n])
    body {
        dptr best = values;

        if (n == 0)
            fail;
        for (dptr next = values + 1; next < values + n; next++) {
            if (IsCInteger(*next) && IsCInteger(*best) ? IntVal(*next) relation IntVal(*best)
                                                       : anycmp(next, best) relation Equal)
                best = next;
        }
        return *best;
    }
end
#enddef

"The argument that sort would put last. Fails if there are none."
Extreme(max, >)

"The argument that sort would put first. Fails if there are none."
Extreme(min, <)
