/* Raising errors, and looking into them. */
#include "actions.ri"

#include <runtime/call/errors.h>
#include <vm/host.h>

/* Leaves pending the error that `error` stands for, by number or by text; or, if it stands for
 * none, an error that says so. */
static void set_user_error(struct descrip error, const struct descrip *offender)
{
    struct descrip converted;

    if (cnv:integer(error, converted) && IsCInteger(converted)) {
        if (IntVal(converted) <= 0 || IntVal(converted) > INT_MAX)
            tenon_set_error(205, &error);
        else
            tenon_set_error((int)IntVal(converted), offender);
    } else if (cnv:string(error, t_errortext)) {
        tenon_set_error(-1, offender);
    } else {
        tenon_set_error(170, &error);
    }
}

"Raises the run-time error with that number or text. An offending value may follow."
function runerr(error, offender[n])
    body {
        set_user_error(error, n > 0 ? offender : NULL);
        runerr(0);
    }
end

"The same as runerr, except that &handler cannot trap the error."
function fatalerr(error, offender[n])
    body {
        set_user_error(error, n > 0 ? offender : NULL);
        tenon_pending.severity = TENON_FATAL;
        runerr(0);
    }
end

"Ends the program with an internal error, which message describes."
function syserr(message)
    NeedString(message)
    body {
        syserr("%.*s", StrF(message));
    }
end

"Makes &errornumber, &errortext, &errorvalue and &errorcoexpr fail."
function errorclear(unused)
    body {
        icon_clear_error();
        return nulldesc;
    }
end

"Writes to standard error the local variables of the innermost calls (by default, all) of the "
"co-expression c (by default, &current), and then the global ones."
function display(levels, c)
    DefaultInteger(levels, -1)
    body {
        if (!is:null(c) && !is:coexpr(c))
            runerr(118, c);
        icon_display(is:null(c) ? icon_current_coexpr() : &CoexprBlk(c), levels);
        return nulldesc;
    }
end
