/* The matching functions, which move &pos and put it back if they are resumed. */
#include "actions.ri"

#include <builtins/search.h>
#include <vm/host.h>

static inline word subject_length(void)
{
    return tenon_text_length(&icon_keywords.subject);
}

/* Ends a call by moving to `target`, a positive position that is in range. */
#begdef MoveTo(target)
    word from = IntVal(icon_keywords.pos), to = (target);
    struct descrip passed;

    tenon_substring(&icon_keywords.subject, Min(from, to) - 1, Abs(to - from), &passed);
    IntVal(icon_keywords.pos) = to;
    suspend passed;

    /* The subject may have been replaced by a shorter one meanwhile. */
    if (from > subject_length() + 1)
        Irunerr(205, from);
    IntVal(icon_keywords.pos) = from;
    fail
#enddef

"Moves &pos to i, and produces the text that it passed over."
function tab(i)
    NeedInteger(i)
    body {
        i = cvpos(i, subject_length());
        if (i == CvtFail)
            fail;
        MoveTo(i);
    }
end

"Moves &pos by n characters, backward if n is negative, and produces the text that it passed over."
function move(n)
    NeedInteger(n)
    body {
        word position = IntVal(icon_keywords.pos);

        if (n <= -position || n > subject_length() + 1 - position)
            fail;
        MoveTo(position + n);
    }
end

"=s: moves &pos past the text s, if that comes next, and produces it."
function op_match(s)
    body {
        word position = IntVal(icon_keywords.pos);
        icon_span wanted;

        Must(span_like(&icon_keywords.subject, &s, &wanted));
        if (!span_starts_with(span_between(&icon_keywords.subject, position, subject_length() + 1),
                              wanted))
            fail;
        MoveTo(position + span_length(wanted));
    }
end

"&pos, if it is at position i."
function pos(i)
    NeedInteger(i)
    body {
        if (cvpos(i, subject_length()) != IntVal(icon_keywords.pos))
            fail;
        return icon_keywords.pos;
    }
end
