/* Lists, as stacks and queues. */
#include "actions.ri"

#include <runtime/values/lists.h>

"A new list of n elements (by default, none), each of which is x."
function list(n, x)
    DefaultInteger(n, 0)
    body {
        if (n < 0)
            Irunerr(205, n);
        return list(tenon_filled_list(n, &x));
    }
end

#begdef Adder(name, add)
function name(l, x)
    NeedType(list, l, 108)
    body {
        add(&l, &x);
        return l;
    }
end
#enddef

"Adds x at the end of the list l, and produces l."
Adder(put, list_put)

"Adds x at the front of the list l, and produces l."
Adder(push, list_push)

#begdef Remover(name, take)
function name(l)
    NeedType(list, l, 108)
    body {
        struct descrip taken;

        if (ListBlk(l).size == 0)
            fail;
        take(&ListBlk(l), &taken);
        return taken;
    }
end
#enddef

"Removes the first element of the list l, and produces it. Fails if l is empty."
Remover(get, tenon_take_first)

"The same as get."
Remover(pop, tenon_take_first)

"Removes the last element of the list l, and produces it. Fails if l is empty."
Remover(pull, tenon_take_last)

"a ||| b: a new list of the elements of a, then those of b."
function op_concatenate_lists(a, b)
    NeedType(list, a, 108)
    NeedType(list, b, 108)
    body {
        return list(tenon_concatenate_lists(&ListBlk(a), &ListBlk(b)));
    }
end
