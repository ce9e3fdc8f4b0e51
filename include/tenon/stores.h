/* Strings that RTL code writes into a structure through a pointer, where no API function sees them.
 *
 * Bytes of the plugin's own may be gone by the time that anyone reads such an element. So MakeStr
 * copies them if it is writing to one. An assignment cannot, so a checked build has the runtime
 * watch each element whose address it takes, and look at them when the call gives its outcome. */
#ifndef TENON_STORES_H
#define TENON_STORES_H

#include "shortcuts.h"

/* The compiler knows the size of a variable, and never that of a block. */
static TENON_ALWAYS_INLINE void tenon_make_string(const char *bytes, word length, dptr out)
{
    if (__builtin_object_size(out, 0) != (size_t)-1 || tenon_in_string_space(bytes))
        tenon_make(length, (word)bytes, out);
    else
        tenon_store_string(bytes, length, out);
}

#undef MakeStr
#undef CMakeStr
#undef LitStr
#define MakeStr(s, n, dp) tenon_make_string((const char *)(s), (word)(n), dp)
#define CMakeStr(s, dp) tenon_make_terminated_string(s, dp)
#define LitStr(literal, dp) tenon_make(sizeof(literal) - 1, (word)("" literal), dp)

static TENON_ALWAYS_INLINE void tenon_make_terminated_string(const char *s, dptr out)
{
    MakeStr(s, strlen(s), out);
}

#ifdef TENON_CHECKED

/* By thread, so that a `parallel` function never calls the runtime. */
static _Thread_local int tenon_is_watching TENON_UNUSED;

static inline void *tenon_watched(void *element, const char *file, int line)
{
    tenon_is_watching = 1;
    tenon_watch_elements(element, element != NULL, file, line);
    return element;
}

static inline dptr tenon_watched_fields(dptr d, const char *file, int line)
{
    tenon_is_watching = 1;
    tenon_watch_fields(d, file, line);
    return d;
}

static inline tenon_outcome tenon_checked_outcome(tenon_status status)
{
    int is_wrong = tenon_is_watching && !tenon_check_watched(status != TENON_ERROR);

    tenon_is_watching = 0;
    return TENON_OUTCOME(is_wrong ? TENON_ERROR : status);
}

/* A name that goes through the table is a macro already, so each is first given another. */
#define TENON_UNWATCHED(name, type, parameters, arguments) \
    static inline type tenon_unwatched_##name parameters   \
    {                                                      \
        return tenon_##name arguments;                     \
    }
TENON_UNWATCHED(table_lookup, dptr, (const struct descrip *t, const struct descrip *key), (t, key))
TENON_UNWATCHED(lgfirst, struct b_lelem *, (struct b_list * l, struct lgstate *at), (l, at))
TENON_UNWATCHED(lglast, struct b_lelem *, (struct b_list * l, struct lgstate *at), (l, at))
TENON_UNWATCHED(lginit, struct b_lelem *, (struct b_list * l, word i, struct lgstate *at),
                (l, i, at))
TENON_UNWATCHED(lgprev, struct b_lelem *,
                (struct b_list * l, struct lgstate *at, struct b_lelem *from), (l, at, from))

#define TENON_WATCH(call) ((__typeof__(call))tenon_watched(call, __FILE__, __LINE__))
#define TENON_WATCH_FIELDS(d, type, accessor) \
    BlkLoc(*tenon_watched_fields(&TENON_AS(type, d, accessor), __FILE__, __LINE__))

#undef tenon_get_element
#undef tenon_table_lookup
#undef tenon_lgfirst
#undef tenon_lglast
#undef tenon_lginit
#undef tenon_lgnext
#undef tenon_lgprev
#undef RecordBlk
#undef ObjectBlk
#undef TENON_OUTCOME
#define tenon_get_element(...) TENON_WATCH(tenon_quick_get_element(__VA_ARGS__))
#define tenon_table_lookup(...) TENON_WATCH(tenon_unwatched_table_lookup(__VA_ARGS__))
#define tenon_lgfirst(...) TENON_WATCH(tenon_unwatched_lgfirst(__VA_ARGS__))
#define tenon_lglast(...) TENON_WATCH(tenon_unwatched_lglast(__VA_ARGS__))
#define tenon_lginit(...) TENON_WATCH(tenon_unwatched_lginit(__VA_ARGS__))
#define tenon_lgnext(...) TENON_WATCH(tenon_quick_lgnext(__VA_ARGS__))
#define tenon_lgprev(...) TENON_WATCH(tenon_unwatched_lgprev(__VA_ARGS__))
#define tenon_c_get_instance_data(...) TENON_WATCH(tenon_c_get_instance_data(__VA_ARGS__))
#define RecordBlk(d) (*(struct b_record *)TENON_WATCH_FIELDS(d, TENON_RECORD, "RecordBlk"))
#define ObjectBlk(d) (*(struct b_object *)TENON_WATCH_FIELDS(d, TENON_OBJECT, "ObjectBlk"))
#define TENON_OUTCOME(status) tenon_checked_outcome(status)

#endif

#endif
