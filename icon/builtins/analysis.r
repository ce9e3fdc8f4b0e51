/* String analysis: functions that report positions within s[i:j], which is by default the rest of
 * &subject. */
#include "actions.ri"

#include <builtins/positions.h>
#include <builtins/search.h>
#include <vm/host.h>

/* Converts `s` to text, and selects the part of it to be analysed. */
static TENON_ALWAYS_INLINE int select_span(dptr s, const struct descrip *i, const struct descrip *j,
                                           icon_span *span)
{
    word from = 1, to;
    int status;

    if (is:null(*s)) {
        tenon_copy(s, &icon_keywords.subject);
        from = IntVal(icon_keywords.pos);
    } else if (!cnv:string_or_ucs(*s, *s)) {
        ReturnErrVal(129, *s, Error);
    }

    word length = tenon_text_length(s);

    to = length + 1;
    if (!is:null(*i) && (status = icon_to_position(i, length, &from)) != Succeeded)
        return status;
    if (!is:null(*j) && (status = icon_to_position(j, length, &to)) != Succeeded)
        return status;
    *span = span_between(s, Min(from, to), Max(from, to));
    return Succeeded;
}

#begdef DeclareSpan(span)
    icon_span span;

    Try(select_span(&s, &i, &j, &span))
#enddef

#begdef DeclareCset(name, d)
    search_scratch name##_scratch;
    const struct b_cset *name = search_cset(&d, &name##_scratch);

    Must(name)
#enddef

"The position after the first character of s[i:j], if that is in the cset c."
function any(c, s, i, j)
    body {
        DeclareSpan(span);
        DeclareCset(members, c);

        if (span_is_empty(span) || !in_cset(members, span_take_first(&span)))
            fail;
        return C_integer span.position;
    }
end

"The position after the longest run of members of c that begins s[i:j]. Fails if there is none."
function many(c, s, i, j)
    body {
        DeclareSpan(span);
        DeclareCset(members, c);
        word start = span.position;

        span_skip(&span, members, true);
        if (span.position == start)
            fail;
        return C_integer span.position;
    }
end

"Generates the positions in s[i:j] that come before a member of the cset c."
function upto(c, s, i, j)
    body {
        DeclareSpan(span);
        DeclareCset(members, c);

        for (;; span_take_first(&span)) {
            span_skip(&span, members, false);
            if (span_is_empty(span))
                fail;
            suspend C_integer span.position;
        }
    }
end

"The position after the text t, if s[i:j] begins with it."
function match(t, s, i, j)
    body {
        DeclareSpan(span);
        icon_span wanted;

        Must(span_like(&s, &t, &wanted));
        if (!span_starts_with(span, wanted))
            fail;
        return C_integer span.position + span_length(wanted);
    }
end

"Generates the positions in s[i:j] at which the text t occurs."
function find(t, s, i, j)
    body {
        DeclareSpan(span);
        icon_span wanted;

        Must(span_like(&s, &t, &wanted));
        if (span_is_empty(wanted) && span_is_empty(span))
            return C_integer span.position;
        for (;;) {
            char *found = search_bytes(span.at, span.end, wanted.at, span_size(wanted));

            if (!found)
                fail;
            span_advance(&span, found);
            if (span_is_empty(span))
                return C_integer span.position;
            suspend C_integer span.position;
            span_take_first(&span);
        }
    }
end

/* Whether `c` is in `cset`, or with no cset, whether it is `only`. */
static inline bool is_bracket(int c, const struct b_cset *cset, int only)
{
    return cset ? in_cset(cset, c) : c == only;
}

#begdef DeclareOptionalCset(name, d)
    const struct b_cset *name = NULL;

    if (!is:null(d)) {
        if (!cnv:cset(d, d))
            runerr(104, d);
        name = &CsetBlk(d);
    }
#enddef

"Generates the positions in s[i:j] that come before a member of c (by default, &cset) and "
"after text that is balanced in the openers and closers (by default, parentheses)."
function bal(c, openers, closers, s, i, j)
    body {
        DeclareSpan(span);
        DeclareOptionalCset(members, c);
        DeclareOptionalCset(opening, openers);
        DeclareOptionalCset(closing, closers);

        for (word depth = 0; depth >= 0 && !span_is_empty(span);) {
            int next = span_take_first(&span);

            if (depth == 0 && in_cset(members ? members : k_cset, next))
                suspend C_integer span.position - 1;
            if (is_bracket(next, opening, '('))
                depth++;
            else if (is_bracket(next, closing, ')'))
                depth--;
        }
        fail;
    }
end
