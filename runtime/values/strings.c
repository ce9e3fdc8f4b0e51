/* Makes strings from C's, and compares them. */
#include "checks.h"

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
