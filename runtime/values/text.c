/* Concatenation, of strings and of ucs. */
#include "text.h"

#include "csets.h"
#include "numerals.h"

static TENON_ALWAYS_INLINE void append_bytes(dptr string, const char *bytes, word n)
{
    word length = StrLen(*string);
    char *joined = tenon_extend_string(string, n);

    tenon_copy_bytes(joined + length, bytes, n);
    MakeStr(joined, length + n, string);
}

void tenon_append_bytes(dptr string, const char *bytes, word n)
{
    append_bytes(string, bytes, n);
}

/* As successive matches are in scanning. No string ends its page, so they share that too. */
static bool are_adjacent(const struct descrip *a, const struct descrip *b)
{
    return StrLoc(*a) + StrLen(*a) == StrLoc(*b) && tenon_in_string_space(StrLoc(*a));
}

void tenon_concatenate_strings(const struct descrip *a, const struct descrip *b, dptr out)
{
    struct descrip joined;

    tenon_copy(&joined, StrLen(*a) == 0 ? b : a);
    if (StrLen(*a) > 0 && StrLen(*b) > 0) {
        if (are_adjacent(a, b))
            MakeStr(StrLoc(*a), StrLen(*a) + StrLen(*b), &joined);
        else
            append_bytes(&joined, StrLoc(*b), StrLen(*b));
    }
    tenon_copy(out, &joined);
}

static bool convert_operand(dptr operand, bool as_ucs)
{
    if (as_ucs ? tenon_cnv_ucs(operand, operand) : tenon_cnv_str(operand, operand))
        return true;
    tenon_set_error(as_ucs ? 128 : 129, operand);
    return false;
}

int tenon_need_ucs(const struct descrip *d)
{
    return d->dword == D_Ucs || (d->dword == D_Cset && tenon_cset_is_wide(&CsetBlk(*d)));
}

bool tenon_unify_text(dptr a, dptr b)
{
    bool as_ucs;

    if (TENON_LIKELY(IsString(*a) && IsString(*b)) || (a->dword == D_Ucs && b->dword == D_Ucs))
        return true;
    as_ucs = tenon_need_ucs(a) || tenon_need_ucs(b);
    return convert_operand(a, as_ucs) && convert_operand(b, as_ucs);
}

bool tenon_concatenate(const struct descrip *a, const struct descrip *b, dptr out)
{
    struct descrip left, right, joined;

    tenon_copy(&left, a);
    tenon_copy(&right, b);

    /* A numeral in the heap would be garbage between the strings that are kept. */
    if (IsString(left) && IsCInteger(right)) {
        char numeral[TENON_NUMERAL_SIZE];

        append_bytes(&left, numeral, tenon_format_word(IntVal(right), numeral));
        tenon_copy(out, &left);
        return true;
    }
    if (!tenon_unify_text(&left, &right))
        return false;
    tenon_concatenate_strings(tenon_text_bytes(&left), tenon_text_bytes(&right), &joined);
    if (IsString(left))
        tenon_copy(out, &joined);
    else
        MakeDesc(D_Ucs, tenon_make_ucs_block(&joined, UcsBlk(left).length + UcsBlk(right).length),
                 out);
    return true;
}
