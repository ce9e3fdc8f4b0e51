/* The algebra of sets, and of csets. */
#include <runtime/values/csets.h>
#include <runtime/values/tables.h>

#begdef SetOperator(name)
function op_##name(a, b)
    body {
        if (is:set(a) && is:set(b)) {
            struct descrip made;

            tenon_set_##name(&a, &b, &made);
            return made;
        }
        if (!cnv:cset(a, a))
            runerr(120, a);
        if (!cnv:cset(b, b))
            runerr(120, b);
        return cset(tenon_cset_##name(&CsetBlk(a), &CsetBlk(b)));
    }
end
#enddef

"a ++ b: what is in either of two sets or two csets."
SetOperator(union)

"a ** b: what is in both of two sets or two csets."
SetOperator(intersection)

"a -- b: what is in the first of two sets or two csets, and not in the second."
SetOperator(difference)

"~c: every code point that is not in the cset c."
function op_complement(c)
    if !cnv:cset(c) then
        runerr(104, c)
    body {
        return cset(tenon_cset_complement(&CsetBlk(c)));
    }
end
