/* The foreign function interface: calls into any C library, from its prototypes.
 *
 * Every value is checked against its declared C type before C sees it, and no error unwinds through
 * a frame of C's. What is made from a declaration (types, signatures, closures) is never freed,
 * since C and hosts keep pointers to it. All state is guarded by the runtime's lock.
 *
 * This header has what all the parts share. They report mistakes by throwing. */
#ifndef PLUGINS_FFI_BASE_H
#define PLUGINS_FFI_BASE_H

#include <tenon/plugin.h>

#include "support/arena.h"

/* For what is never freed. It throws when it runs out. */
extern TENON_HIDDEN struct arena foreign_arena;

static inline TENON_NORETURN void foreign_raise(int number, const struct descrip *value)
{
    tenon_set_error(number, value);
    tenon_throw();
}

/* Error 205, with an explanation. `value` may be NULL. */
#define foreign_refuse(value, ...) \
    (tenon_set_error(205, value), tenon_explain_error(__VA_ARGS__), tenon_throw())

static inline bool foreign_is_text(const struct descrip *value)
{
    return IsString(*value) || value->dword == D_Ucs;
}

/* A string itself, or the UTF-8 of a ucs. */
static inline const struct descrip *foreign_bytes_of(const struct descrip *text)
{
    return IsString(*text) ? text : &UcsBlk(*text).utf8;
}

static inline void foreign_copy_string(char *to, const struct descrip *string)
{
    if (StrLen(*string))
        memcpy(to, StrLoc(*string), (size_t)StrLen(*string));
}

#endif
