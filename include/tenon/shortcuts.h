/* The usual cases of API functions that a plugin calls once for each element or character.
 *
 * Each name below becomes a macro, as C's getc may be. The function stays in the library, for every
 * other case and for plugins that were built to call it. */
#ifndef TENON_SHORTCUTS_H
#define TENON_SHORTCUTS_H

#include "plugin.h"

/* The runtime never sees `out`, so the caller can fill the list with that in registers. */
static inline void tenon_quick_create_list(word hint, dptr out)
{
    struct descrip made;

    tenon_create_list(hint, &made);
    MakeDesc(D_List, BlkLoc(made), out);
}

static inline dptr tenon_quick_get_element(const struct descrip *structure, word i)
{
    const struct b_list *list = (const struct b_list *)BlkLoc(*structure);

    if (TENON_LIKELY(structure->dword == D_List && (uword)i - 1 < (uword)list->size))
        return &list->slots[i - 1];
    return tenon_get_element(structure, i);
}

static inline struct b_lelem *tenon_quick_lgnext(struct b_list *list, struct lgstate *state,
                                                 struct b_lelem *le)
{
    word passed = state->listindex;

    if (TENON_UNLIKELY((uword)passed >= (uword)list->size))
        return tenon_lgnext(list, state, le);
    *state = (struct lgstate){passed + 1, 0, list->size - passed - 1};
    return (struct b_lelem *)&list->slots[passed];
}

/* These two give the function a copy, so that the caller's pointer can stay in a register. */

static inline int tenon_quick_utf8_iter(char **p)
{
    if (TENON_LIKELY(!(**p & 0x80)))
        return *(*p)++;

    char *next = *p;
    int c = tenon_utf8_iter(&next);

    *p = next;
    return c;
}

static inline int tenon_quick_utf8_check(char **p, const char *end)
{
    if (TENON_LIKELY(*p < end && !(**p & 0x80)))
        return *(*p)++;

    char *next = *p;
    int c = tenon_utf8_check(&next, end);

    *p = next;
    return c;
}

static inline int tenon_quick_utf8_seq(int c, char *out)
{
    if (TENON_UNLIKELY((unsigned)c >= 0x80 || !out))
        return tenon_utf8_seq(c, out);
    *out = (char)c;
    return 1;
}

#undef tenon_create_list
#undef tenon_get_element
#undef tenon_lgnext
#undef tenon_utf8_iter
#undef tenon_utf8_check
#undef tenon_utf8_seq
#define tenon_create_list tenon_quick_create_list
#define tenon_get_element tenon_quick_get_element
#define tenon_lgnext tenon_quick_lgnext
#define tenon_utf8_iter tenon_quick_utf8_iter
#define tenon_utf8_check tenon_quick_utf8_check
#define tenon_utf8_seq tenon_quick_utf8_seq

#endif
