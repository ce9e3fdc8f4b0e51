/* Generates the parts of a value, which may change between one result and the next. */
#include "actions.ri"

#include <builtins/elements.h>
#include <builtins/positions.h>
#include <runtime/values/tables.h>
#include <vm/host.h>

/* Assigning to a character puts new text in its variable, so that is read again at each step.
 * Returns false, with the error pending, if it no longer holds text of the same type. */
static TENON_ALWAYS_INLINE bool follow_text(const struct descrip *source, dptr sequence)
{
    struct descrip now;

    if (!IsVariable(*source) || !tenon_is_text(sequence))
        return true;
    if (source->dword == D_NamedVar)
        tenon_copy(&now, VarLoc(*source));
    else if (!tenon_fetch(source, &now))
        return false;
    if (tenon_type_of(now) != tenon_type_of(*sequence))
        ReturnErrVal(is:ucs(*sequence) ? 128 : 103, now, false);
    tenon_copy(sequence, &now);
    return true;
}

#begdef GenerateFrom(first)
    for (word offset = (first); offset < icon_sequence_length(&x); offset++) {
        suspend icon_element(&source, &x, offset);
        Must(follow_text(&source, &x));
    }
    fail
#enddef

"!x: generates the elements of x, the values of a table, or the results of a fresh copy of a "
"co-expression."
function op_generate(underef source -> x)
    body {
        if (icon_has_entries(&x)) {
            struct tenon_cursor cursor = {0};

            for (dptr entry; (entry = tenon_next_entry(icon_keys(&x), &cursor));)
                suspend icon_entry_element(&x, entry);
            fail;
        }

        if (is:coexpr(x)) {
            struct b_coexpr *fresh = icon_refresh(&CoexprBlk(x), false);

            Must(fresh);
            for (;;) {
                Try(icon_await(fresh, &x));
                suspend x;
            }
        }

        if (icon_to_sequence(&source, &x)) {
            GenerateFrom(0);
        }

        struct descrip method;

        if (!icon_method_in_role(&x, TENON_ROLE_ITERATOR, &method))
            runerr(116, x);

        tenon_generator *elements = start_iterator(&method, 1, &x);

        for (;;) {
            Try(next_result(elements, &x));
            suspend x;
        }
    }
end

#begdef DeclareStart(position, fallback)
    word position;

    Try(icon_to_word(&i, &(word){fallback}, &position));
    if (!icon_to_sequence(&source, &x))
        runerr(116, x);
    position = cvpos(position, icon_sequence_length(&x));
    if (position == CvtFail)
        fail
#enddef

"Generates the elements of a list, record, text or cset from position i (by default, the start)."
function forward(underef source -> x, i)
    body {
        DeclareStart(position, 1);
        GenerateFrom(position - 1);
    }
end

"Generates the elements of a list, record, text or cset before position i (by default, the end), "
"last first."
function back(underef source -> x, i)
    body {
        DeclareStart(position, 0);

        /* Counted from the end, as a negative index is, in case the length changes. */
        for (word behind = icon_sequence_length(&x) - position + 2;
             behind <= icon_sequence_length(&x); behind++) {
            suspend icon_element(&source, &x, icon_sequence_length(&x) - behind);
            Must(follow_text(&source, &x));
        }
        fail;
    }
end
