/* The API functions whose usual case is too short to be worth a call. */
#ifndef TENON_INLINE_H
#define TENON_INLINE_H

#include "accessors.h"

static inline int tenon_is_flag(const struct descrip *d)
{
    return d->dword == D_Null || d->dword == D_Yes;
}

static inline void tenon_deref(const struct descrip *d, dptr out)
{
    if (!IsVariable(*d))
        tenon_copy(out, d);
    else if (d->dword == D_NamedVar && VarLoc(*d)->dword != D_Moved)
        tenon_copy(out, VarLoc(*d));
    else
        tenon_read_variable(d, out);
}

static TENON_ALWAYS_INLINE void tenon_list_put(const struct descrip *list,
                                               const struct descrip *value)
{
    struct b_list *block = (struct b_list *)list->vword.integer;

    if (TENON_UNLIKELY(list->dword != D_List || block->size == block->room ||
                       (IsString(*value) && !tenon_in_string_space(value->vword.sptr)))) {
        tenon_list_append(*list, *value);
        return;
    }

    /* A store through a plain pointer might change `*list`, so a loop would have to read a `tended`
     * list again each time. The second of a pair cannot be a lone variable, and compilers know. */
    word size = block->size;
    struct {
        struct descrip before, slot;
    } *pair = (void *)(block->slots + size - 1);

    tenon_copy(&pair->slot, value);
    block->size = size + 1;
}

static inline int tenon_in_cset(const struct b_cset *cset, int c)
{
    if (TENON_LIKELY((unsigned)c < 256))
        return (int)(cset->bits[c >> 6] >> (c & 63)) & 1;
    return tenon_in_cset_ranges(cset, c);
}

static TENON_ALWAYS_INLINE dptr tenon_c_get_instance_data(const struct descrip *object,
                                                          const struct descrip *name,
                                                          struct inline_field_cache *cache)
{
    struct b_object *block = (struct b_object *)BlkLoc(*object);

    if (TENON_LIKELY(cache && object->dword == D_Object && block->class == cache->seen))
        return &block->fields[cache->slot];
    return tenon_find_instance_data(*object, name, cache);
}

static inline word tenon_cvpos(word position, word length)
{
    if (position < -length || position > length + 1)
        return tenon_CvtFail;
    return position > 0 ? position : length + position + 1;
}

static inline word tenon_cvpos_item(word index, word length)
{
    if (index < -length || index > length || index == 0)
        return tenon_CvtFail;
    return index > 0 ? index : length + index + 1;
}

static inline int tenon_cvslice(word *i, word *j, word length)
{
    word from = tenon_cvpos(*i, length), to = tenon_cvpos(*j, length);

    if (from == tenon_CvtFail || to == tenon_CvtFail)
        return 0;
    *i = Min(from, to);
    *j = Max(from, to);
    return 1;
}

#define TENON_ASCII(name, answer)            \
    static inline int tenon_oi_##name(int c) \
    {                                        \
        return answer;                       \
    }

TENON_ASCII(isdigit, c >= '0' && c <= '9')
TENON_ASCII(isupper, c >= 'A' && c <= 'Z')
TENON_ASCII(islower, c >= 'a' && c <= 'z')
TENON_ASCII(isalpha, tenon_oi_isupper(c) || tenon_oi_islower(c))
TENON_ASCII(isalnum, tenon_oi_isalpha(c) || tenon_oi_isdigit(c))
TENON_ASCII(isspace, c == ' ' || (c >= '\t' && c <= '\r'))
TENON_ASCII(isxdigit, tenon_oi_isdigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'))
TENON_ASCII(tolower, tenon_oi_isupper(c) ? c - 'A' + 'a' : c)
TENON_ASCII(toupper, tenon_oi_islower(c) ? c - 'a' + 'A' : c)

#undef TENON_ASCII

#endif
