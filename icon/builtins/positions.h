/* Positions and indexes, as arguments. One that is out of range makes its operation fail, however
 * large it is. These give Succeeded, Failed, or Error with 101 pending. */
#ifndef TENON_ICON_POSITIONS_H
#define TENON_ICON_POSITIONS_H

#include <tenon/plugin.h>

/* `d` as a word, or `fallback` if `d` is &null and `fallback` is not NULL. */
static TENON_ALWAYS_INLINE int icon_to_word(const struct descrip *d, const word *fallback,
                                            word *out)
{
    struct descrip integer;

    if (fallback && ChkNull(*d)) {
        *out = *fallback;
        return tenon_Succeeded;
    }
    if (!tenon_cnv_int(d, &integer)) {
        tenon_runerr(101, d);
        return tenon_Error;
    }
    *out = IntVal(integer);
    return IsCInteger(integer) ? tenon_Succeeded : tenon_Failed;
}

/* A position among `length` things, made positive. */
static TENON_ALWAYS_INLINE int icon_to_position(const struct descrip *d, word length, word *out)
{
    int status = icon_to_word(d, NULL, out);

    if (status != tenon_Succeeded)
        return status;
    *out = tenon_cvpos(*out, length);
    return *out == tenon_CvtFail ? tenon_Failed : tenon_Succeeded;
}

#endif
