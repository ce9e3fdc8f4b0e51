/* Converts values from one type to another. */
#include <math.h>

#include "csets.h"
#include "large.h"
#include "numerals.h"
#include "text.h"

static bool to_string(dptr d)
{
    char numeral[TENON_NUMERAL_SIZE];

    switch (tenon_type_of(*d)) {
    case TENON_STRING:
        return true;
    case TENON_UCS:
        tenon_copy(d, &UcsBlk(*d).utf8);
        return true;
    case TENON_INTEGER:
    case TENON_LARGE_INTEGER:
        tenon_format_integer(d, 10, d);
        return true;
    case TENON_REAL:
        tenon_bytes2string(numeral, tenon_format_real(RealVal(*d), numeral), d);
        return true;
    case TENON_CSET:
        if (tenon_cset_is_wide(&CsetBlk(*d)))
            return false;
        tenon_cset_to_string(&CsetBlk(*d), 1, CsetBlk(*d).size, d);
        return true;
    default:
        return false;
    }
}

/* Always a copy, since a plugin may write to it. */
static bool to_c_string(dptr d)
{
    if (!to_string(d) || tenon_holds_nul(d))
        return false;
    MakeStr(tenon_terminated_copy(d), StrLen(*d) + 1, d);
    return true;
}

static bool to_ucs(dptr d)
{
    word length;

    if (d->dword == D_Cset)
        MakeDesc(D_Ucs, tenon_cset_to_ucs_block(&CsetBlk(*d), 1, CsetBlk(*d).size), d);
    if (d->dword == D_Ucs)
        return true;
    if (!to_string(d))
        return false;
    length = tenon_utf8_length(StrLoc(*d), StrLen(*d));
    if (length < 0)
        return false;
    MakeDesc(D_Ucs, tenon_make_ucs_block(d, length), d);
    return true;
}

static bool to_cset(dptr d)
{
    if (d->dword == D_Cset)
        return true;
    if (!tenon_is_text(d) && !to_string(d))
        return false;
    MakeDesc(D_Cset, tenon_cset_of_text(d), d);
    return true;
}

static bool to_number(dptr d)
{
    return IsInteger(*d) || d->dword == D_Real ||
           ((IsString(*d) || to_string(d)) && tenon_parse_number(StrLoc(*d), StrLen(*d), d));
}

static bool to_integer(dptr d)
{
    if (!to_number(d))
        return false;
    if (IsInteger(*d))
        return true;
    if (!isfinite(RealVal(*d)))
        return false;
    if (fabs(RealVal(*d)) < 0x1p63)
        MakeInt(RealVal(*d), d);
    else
        tenon_large_from_double(RealVal(*d), d);
    return true;
}

static bool to_real(dptr d)
{
    if (!to_number(d))
        return false;
    if (d->dword == D_Real)
        return true;
    MakeReal(IsCInteger(*d) ? (double)IntVal(*d) : tenon_large_to_double(d), d);
    return isfinite(RealVal(*d));
}

static bool convert(dptr d, tenon_coercion kind)
{
    switch (kind) {
    case TENON_AS_INTEGER:
        return to_integer(d);
    case TENON_AS_EXACT_INTEGER:
        return to_number(d) && IsInteger(*d);
    case TENON_AS_REAL:
        return to_real(d);
    case TENON_AS_NUMBER:
        return to_number(d);
    case TENON_AS_STRING:
        return to_string(d);
    case TENON_AS_C_STRING:
        return to_c_string(d);
    case TENON_AS_UCS:
        return to_ucs(d);
    case TENON_AS_STRING_OR_UCS:
        return tenon_need_ucs(d) ? to_ucs(d) : to_string(d);
    case TENON_AS_CSET:
        return to_cset(d);
    }
    return false;
}

int tenon_coerce(dptr d, tenon_coercion kind)
{
    struct descrip converted;

    tenon_deref(d, &converted);
    if (!convert(&converted, kind))
        return 0;
    tenon_copy(d, &converted);
    return 1;
}

int tenon_narrow_integer(const struct descrip *d, size_t size, int is_signed, uint64_t *bits)
{
    uint64_t largest = UINT64_MAX >> (64 - 8 * size + (is_signed != 0));
    bool fits;

    if (IsCInteger(*d)) {
        *bits = (uint64_t)IntVal(*d);
        fits = IntVal(*d) < 0 ? is_signed && ~*bits <= largest : *bits <= largest;
    } else {
        fits = IsLrgint(*d) && tenon_large_to_uint64(d, bits) && *bits <= largest;
    }
    if (!fits)
        tenon_set_error(101, d);
    return fits;
}
