/* Conversions. A value that already has the wanted type never leaves the caller's code. */
#ifndef TENON_CONVERSIONS_H
#define TENON_CONVERSIONS_H

#include "accessors.h"

/* Takes and gives values, so that no address of the caller's escapes. D_Moved is failure. The words
 * go separately, or a compiler may join them in a vector, which stalls. */
static TENON_COLD struct descrip tenon_coerced(word dword, word vword, tenon_coercion kind)
{
    struct descrip value, result;

    tenon_make(dword, vword, &value);
    if (!tenon_coerce(&value, kind))
        value.dword = D_Moved;
    tenon_copy(&result, &value);
    return result;
}

/* Leaves both arguments untouched on failure. */
static TENON_ALWAYS_INLINE int tenon_convert(const struct descrip *source, int ready,
                                             tenon_coercion kind, dptr out)
{
    struct descrip value;

    tenon_make(source->dword, source->vword.integer, &value);
    if (!ready && (value = tenon_coerced(value.dword, value.vword.integer, kind)).dword == D_Moved)
        return 0;
    tenon_make(value.dword, value.vword.integer, out);
    return 1;
}

/* tenon_ready_NAME says whether conversion NAME can do without tenon_coercion_NAME. */
#define TENON_READINESS(name, ready, kind)                                          \
    enum { tenon_coercion_##name = (kind) };                                        \
    static TENON_ALWAYS_INLINE int tenon_ready_##name(const struct descrip *source) \
    {                                                                               \
        return ready;                                                               \
    }

#define TENON_CONVERSION(name, ready, kind)                                                 \
    TENON_READINESS(name, ready, kind)                                                      \
    static TENON_ALWAYS_INLINE int tenon_cnv_##name(const struct descrip *source, dptr out) \
    {                                                                                       \
        return tenon_convert(source, ready, kind, out);                                     \
    }

TENON_CONVERSION(int, IsInteger(*source), TENON_AS_INTEGER)
TENON_CONVERSION(eint, IsInteger(*source), TENON_AS_EXACT_INTEGER)
TENON_CONVERSION(real, source->dword == D_Real, TENON_AS_REAL)
TENON_CONVERSION(numeric, IsCInteger(*source) || source->dword == D_Real || IsLrgint(*source),
                 TENON_AS_NUMBER)
TENON_CONVERSION(str, IsString(*source), TENON_AS_STRING)
TENON_CONVERSION(ucs, source->dword == D_Ucs, TENON_AS_UCS)
TENON_CONVERSION(str_or_ucs, IsString(*source) || source->dword == D_Ucs, TENON_AS_STRING_OR_UCS)
TENON_CONVERSION(cset, source->dword == D_Cset, TENON_AS_CSET)
TENON_READINESS(c_int, IsCInteger(*source), TENON_AS_INTEGER)
TENON_READINESS(ec_int, IsCInteger(*source), TENON_AS_EXACT_INTEGER)
TENON_READINESS(c_dbl, source->dword == D_Real || IsCInteger(*source), TENON_AS_REAL)

static TENON_ALWAYS_INLINE int tenon_convert_to_word(const struct descrip *source,
                                                     tenon_coercion kind, word *out)
{
    struct descrip integer;

    if (!tenon_convert(source, IsCInteger(*source), kind, &integer) || !IsCInteger(integer))
        return 0;
    *out = integer.vword.integer;
    return 1;
}

static TENON_ALWAYS_INLINE int tenon_cnv_c_int(const struct descrip *source, word *out)
{
    return tenon_convert_to_word(source, TENON_AS_INTEGER, out);
}

static TENON_ALWAYS_INLINE int tenon_cnv_ec_int(const struct descrip *source, word *out)
{
    return tenon_convert_to_word(source, TENON_AS_EXACT_INTEGER, out);
}

static TENON_ALWAYS_INLINE int tenon_cnv_c_dbl(const struct descrip *source, double *out)
{
    struct descrip real;

    if (IsCInteger(*source))
        MakeReal((double)source->vword.integer, &real);
    else if (!tenon_cnv_real(source, &real))
        return 0;
    *out = real.vword.real;
    return 1;
}

/* Every string needs its NUL added, so here the runtime is the usual path. */
static inline int tenon_cnv_c_str(const struct descrip *source, dptr out)
{
    struct descrip value;

    tenon_copy(&value, source);
    if (!tenon_coerce(&value, TENON_AS_C_STRING))
        return 0;
    tenon_copy(out, &value);
    return 1;
}

/* cnv:C_string into a `char *`. */
static inline int tenon_cnv_c_string(const struct descrip *source, char **out)
{
    struct descrip terminated;

    if (!tenon_cnv_c_str(source, &terminated))
        return 0;
    *out = terminated.vword.sptr;
    return 1;
}

static inline int tenon_cnv_const_string(const struct descrip *source, const char **out)
{
    return tenon_cnv_c_string(source, (char **)out);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and a statement. */
#define TENON_DEFAULT(kind, fallback_type, out_type, store)                               \
    static TENON_ALWAYS_INLINE int tenon_def_##kind(const struct descrip *source,         \
                                                    fallback_type fallback, out_type out) \
    {                                                                                     \
        if (!tenon_is_absent(*source))                                                    \
            return tenon_cnv_##kind(source, out);                                         \
        store;                                                                            \
        return 1;                                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

TENON_DEFAULT(int, word, dptr, MakeInt(fallback, out))
TENON_DEFAULT(eint, word, dptr, MakeInt(fallback, out))
TENON_DEFAULT(c_int, word, word *, *out = fallback)
TENON_DEFAULT(ec_int, word, word *, *out = fallback)
TENON_DEFAULT(real, double, dptr, MakeReal(fallback, out))
TENON_DEFAULT(c_dbl, double, double *, *out = fallback)
TENON_DEFAULT(str, const struct descrip *, dptr, *out = *fallback)
TENON_DEFAULT(str_or_ucs, const struct descrip *, dptr, *out = *fallback)
TENON_DEFAULT(c_str, const char *, dptr, MakeStr(fallback, fallback ? strlen(fallback) : 0, out))
TENON_DEFAULT(c_string, const char *, char **, *out = (char *)fallback)
TENON_DEFAULT(const_string, const char *, const char **, *out = fallback)
TENON_DEFAULT(numeric, word, dptr, MakeInt(fallback, out))
TENON_DEFAULT(ucs, const struct b_ucs *, dptr, MakeDesc(D_Ucs, fallback, out))
TENON_DEFAULT(cset, const struct b_cset *, dptr, MakeDesc(D_Cset, fallback, out))

#undef TENON_READINESS
#undef TENON_CONVERSION
#undef TENON_DEFAULT

/* cnv:C_string and def:C_string, into a descriptor or either kind of pointer to char. */
/* clang-format off */
#define TENON_FOR_TEXT(verb, out)                       \
    _Generic(out,                                       \
        dptr: tenon_##verb##_c_str,                     \
        const char **: tenon_##verb##_const_string,     \
        default: tenon_##verb##_c_string)
/* clang-format on */
#define tenon_cnv_c_text(source, out) TENON_FOR_TEXT(cnv, out)(source, out)
#define tenon_def_c_text(source, fallback, out) TENON_FOR_TEXT(def, out)(source, fallback, out)

static inline const struct descrip *tenon_or_else(const struct descrip *d,
                                                  const struct descrip *fallback)
{
    return tenon_is_absent(*d) ? fallback : d;
}

static inline int tenon_is_int_or_real(const struct descrip *d)
{
    return IsInteger(*d) || d->dword == D_Real;
}

static inline int tenon_is_str_or_ucs(const struct descrip *d)
{
    return IsString(*d) || d->dword == D_Ucs;
}

/* The bodies of convert_to_T(source, out) and convert_from_T(value, out), for any integer type. */
#define TENON_IS_SIGNED(T) ((T)-1 < (T)1)

#define TENON_CONVERT_TO(T, source, out)                                           \
    uint64_t tenon_bits;                                                           \
    if (!tenon_narrow_integer(source, sizeof(T), TENON_IS_SIGNED(T), &tenon_bits)) \
        return 0;                                                                  \
    *(out) = (T)tenon_bits;                                                        \
    return 1

#define TENON_CONVERT_FROM(T, value, out) \
    (TENON_IS_SIGNED(T) ? MakeInt(value, out) : tenon_convert_from_uint64_t((uint64_t)(value), out))

#endif
