/* Operations that pass control to other Icon code. A built-in cannot do that itself: it leaves a
 * request with the machine, and ends as if in error. */
#include "actions.ri"

#include <vm/host.h>

#begdef DeclareOptionalCoexpr(name, d)
    if (!is:null(d) && !is:coexpr(d))
        runerr(118, d);

    struct b_coexpr *name = is:null(d) ? NULL : &CoexprBlk(d)
#enddef

#begdef Transmit(value)
    DeclareOptionalCoexpr(receiver, target);
    DeclareOptionalCoexpr(new_source, activator);

    icon_request_activation(value, receiver, new_source);
    runerr(0)
#enddef

"Transmits x to the co-expression target (by default, &source), whose &source becomes activator if "
"that is given."
function coact(underef x, target, activator)
    body {
        Transmit(&x);
    }
end

"Transmits failure, as coact transmits a value."
function cofail(target, activator)
    body {
        Transmit(NULL);
    }
end

"x @ c: transmits x to the co-expression c, and produces whatever is transmitted back."
function op_activate(underef x, c)
    NeedType(coexpr, c, 118)
    body {
        icon_request_activation(&x, &CoexprBlk(c), icon_current_coexpr());
        runerr(0);
    }
end

#begdef Refresher(name, private_copy)
function name(c)
    NeedType(coexpr, c, 118)
    body {
        struct b_coexpr *fresh = icon_refresh(&CoexprBlk(c), private_copy);

        Must(fresh);
        return coexpr(fresh);
    }
end
#enddef

"^c: a co-expression that starts c afresh, and shares its variables."
Refresher(op_refresh, false)

"A co-expression that starts c afresh, with its own copy of the variables."
Refresher(cocopy, true)

"p ! arguments: calls p with the elements of a list or a record."
function op_apply(p, arguments)
    body {
        icon_request_apply(&p, &arguments);
        runerr(0);
    }
end

"The procedure, function or keyword that x names, or the operator if x is a symbol that takes "
"arity operands (by default, 1). A procedure is its own result."
function proc(x, arity, program)
    body {
        word operands;

        if (is:proc(x))
            return x;
        if (!cnv:string(x, x))
            fail;
        DefCInteger(arity, 1, operands);
        if (operands < 1 || operands > 3)
            Irunerr(205, operands);

        /* There is only the one program, so any co-expression stands for it. */
        if (!is:null(program) && !is:coexpr(program))
            runerr(118, program);
        if (!icon_callable_named(&x, (int)operands, &x) || !is:proc(x))
            fail;
        return x;
    }
end
