/* Sorting. Values are ordered by type first, and every sort makes a new list. */
#include "actions.ri"

#include <runtime/values/sort.h>

static inline bool is_collection(const struct descrip *x)
{
    return is:list(*x) || is:set(*x) || is:record(*x);
}

"The elements of a list, set or record in order. A table gives [key, value] pairs, by key if how "
"is 1 (the default) and by value if it is 2; with 3 and 4, keys and values alternate in one list."
function sort(x, how)
    body {
        struct descrip sorted;
        word order;

        if (is_collection(&x)) {
            tenon_sort(&x, 0, &sorted);
            return sorted;
        }
        if (!is:table(x))
            runerr(115, x);
        DefCInteger(how, 1, order);
        if (order < 1 || order > 4)
            Irunerr(205, order);
        tenon_sort_table(&x, (int)order, &sorted);
        return sorted;
    }
end

"The elements of a list, set or record in order, with lists and records among them compared by "
"their element i (by default, the first)."
function sortf(x, i)
    DefaultInteger(i, 1)
    body {
        struct descrip sorted;

        if (i == 0)
            Irunerr(205, i);
        if (!is_collection(&x))
            runerr(125, x);
        tenon_sort(&x, i, &sorted);
        return sorted;
    }
end
