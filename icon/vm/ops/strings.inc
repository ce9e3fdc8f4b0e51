/* Handlers for strings and string scanning. */

#define STRING_COMPARISON(name, holds)  \
    HANDLER(name)                       \
    {                                   \
        dptr left = B, right = C;       \
                                        \
        if (!both_strings(left, right)) \
            goto OPERATOR_handler;      \
        if (!(holds))                   \
            FAIL;                       \
        tenon_copy(A, right);           \
        NEXT;                           \
    }

STRING_COMPARISON(LEX_EQ, tenon_same_string(left, right))
STRING_COMPARISON(LEX_NE, !tenon_same_string(left, right))
STRING_COMPARISON(LEX_LT, compare_strings(left, right) < 0)
STRING_COMPARISON(LEX_LE, compare_strings(left, right) <= 0)
STRING_COMPARISON(LEX_GT, compare_strings(left, right) > 0)
STRING_COMPARISON(LEX_GE, compare_strings(left, right) >= 0)

HANDLER(CONCAT)
{
    dptr left = B, right = C;

    SAVE;
    if (both_strings(left, right))
        tenon_concatenate_strings(left, right, A);
    else if (!tenon_concatenate(left, right, A))
        goto error;
    NEXT;
}

/* Begins scanning `b`. The outer &subject goes in `a`, and its &pos in the slot after. */
HANDLER(SCAN)
{
    dptr saved = A;

    SAVE;
    if (!tenon_cnv_str_or_ucs(B, saved))
        SLOWLY(icon_raise(129, B));
    MakeInt(1, saved - 1);
}
/* fall through */

HANDLER(SCAN_SWAP)
{
    dptr saved = A;
    struct descrip subject;
    word pos = IntVal(icon_keywords.pos);

    tenon_copy(&subject, &icon_keywords.subject);
    tenon_copy(&icon_keywords.subject, saved);
    tenon_copy(saved, &subject);
    IntVal(icon_keywords.pos) = IntVal(saved[-1]);
    IntVal(saved[-1]) = pos;
    NEXT;
}

/* The three ways to move &pos. Each leaves the old one in slot `c`, for UNDO_MOVE. */
#define BEGIN_MOVE(is_usual)                                 \
    dptr operand = B;                                        \
    word pos = IntVal(icon_keywords.pos);                    \
    word length = tenon_text_length(&icon_keywords.subject); \
                                                             \
    MakeInt(pos, icon_in_frame(fp, pc->c));                  \
    if (TENON_UNLIKELY(!(is_usual)))                         \
    goto operate

#define END_MOVE(target)                                                             \
    GIVE_SUBSTRING(&icon_keywords.subject, Min(pos, target) - 1, Abs((target)-pos)); \
    IntVal(icon_keywords.pos) = (target);                                            \
    NEXT

HANDLER(TAB)
{
    BEGIN_MOVE(IsCInteger(*operand));

    word target = tenon_cvpos(IntVal(*operand), length);

    if (target == tenon_CvtFail)
        FAIL;
    END_MOVE(target);
}

HANDLER(MOVE_BY)
{
    BEGIN_MOVE(IsCInteger(*operand));
    if (IntVal(*operand) < 1 - pos || IntVal(*operand) > length + 1 - pos)
        FAIL;

    word target = pos + IntVal(*operand);

    END_MOVE(target);
}

HANDLER(MATCH)
{
    BEGIN_MOVE(both_strings(operand, &icon_keywords.subject));

    word target = pos + StrLen(*operand);
    const char *here = StrLoc(icon_keywords.subject) + pos - 1;

    if (target > length + 1 || !tenon_same_bytes(StrLoc(*operand), here, StrLen(*operand)))
        FAIL;
    END_MOVE(target);
}

HANDLER(UNDO_MOVE)
{
    dptr old = icon_in_frame(fp, pc->c);

    if (TENON_UNLIKELY(IntVal(*old) > tenon_text_length(&icon_keywords.subject) + 1))
        SLOWLY(icon_raise(205, old));
    IntVal(icon_keywords.pos) = IntVal(*old);
    FAIL;
}
