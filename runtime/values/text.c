/* Makes, compares and concatenates strings, and the UTF-8 of a ucs.
 *
 * The bytes of a string never change once it is a value, so any number of strings may share them.
 * Appending writes only past the end of every string that exists. */
#include "text.h"

#include "checks.h"
#include "csets.h"
#include "numerals.h"

void tenon_bytes2string(const char *bytes, word n, dptr out)
{
    char *copy;

    if (TENON_UNLIKELY(n <= 0 || !bytes)) {
        expect_range(n, 0, MaxWord);
        if (n > 0) {
            tenon_errorf("NULL was given as a string of " WordFmt " bytes", n);
            tenon_throw();
        }
        MakeStr(tenon_all_bytes, 0, out);
        return;
    }
    copy = tenon_allocate_string(n);
    tenon_copy_bytes(copy, bytes, n);
    MakeStr(copy, n, out);
}

void tenon_cstr2string(const char *s, dptr out)
{
    if (s)
        tenon_bytes2string(s, (word)strlen(s), out);
    else
        *out = tenon_nulldesc;
}

void tenon_give_c_string(dptr result, const char *s)
{
    if (TENON_UNLIKELY(!s)) {
        tenon_errorf("NULL was returned as a C_string");
        tenon_throw();
    }

    /* Even in the heap, a C string is its holder's to write. */
    tenon_bytes2string(s, (word)strlen(s), result);
}

void tenon_cstrs2string(char *const *strings, const char *separator, dptr out)
{
    struct descrip joined = tenon_emptystr;

    for (size_t i = 0; strings[i]; i++) {
        if (i > 0 && separator)
            tenon_append_bytes(&joined, separator, (word)strlen(separator));
        tenon_append_bytes(&joined, strings[i], (word)strlen(strings[i]));
    }
    *out = joined;
}

static int order(word difference)
{
    return (difference > 0) - (difference < 0);
}

int tenon_lexcmp(const struct descrip *a, const struct descrip *b)
{
    word shared;
    int difference = 0;

    expect_string(a);
    expect_string(b);
    shared = Min(StrLen(*a), StrLen(*b));
    if (shared > 0) {
        /* Most comparisons are settled by the first byte, without a call. */
        difference = (unsigned char)*StrLoc(*a) - (unsigned char)*StrLoc(*b);
        if (difference == 0 && shared > 1)
            difference = memcmp(StrLoc(*a), StrLoc(*b), (size_t)shared);
    }
    return order(difference ? difference : StrLen(*a) - StrLen(*b));
}

int tenon_caseless_lexcmp(const struct descrip *a, const struct descrip *b)
{
    word shared = Min(StrLen(*a), StrLen(*b));

    expect_string(a);
    expect_string(b);
    for (word i = tenon_common_prefix(StrLoc(*a), StrLoc(*b), shared); i < shared; i++) {
        int difference = tenon_oi_tolower((unsigned char)StrLoc(*a)[i]) -
                         tenon_oi_tolower((unsigned char)StrLoc(*b)[i]);

        if (difference)
            return order(difference);
    }
    return order(StrLen(*a) - StrLen(*b));
}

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
