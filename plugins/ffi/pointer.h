/* The handle type Pointer: a place, and what its owner owes when it is done with it. Buffers,
 * cells, variables and callbacks are all Pointers. */
#ifndef PLUGINS_FFI_POINTER_H
#define PLUGINS_FFI_POINTER_H

#include "plugins/ffi/place.h"

struct pointer {
    struct place place;

    /* Itself, or the Pointer that it was derived from. The rest is set only in an owner. */
    struct pointer *owner;

    struct descrip release; /* A callable, or null. */
    void *releaser;         /* The C function behind `release`, if there is one. */
    struct closure *closure;
    bool is_tracked;
};

extern tenon_handle_type foreign_pointer_type;

/* `owner` may be NULL. */
struct pointer *foreign_new_pointer(const struct place *place, struct pointer *owner, dptr out);

/* NULL unless `value` is a Pointer whose memory has not been released. */
static inline struct pointer *foreign_open_pointer(const struct descrip *value)
{
    struct pointer *pointer = tenon_handle_body(value, &foreign_pointer_type);

    return pointer && !tenon_handle_of(pointer->owner)->closed ? pointer : NULL;
}

/* The same, but it throws in place of NULL. */
struct pointer *foreign_expect_pointer(const struct descrip *value);

/* Has `release` called with the pointer once, when it is closed or collected; null cancels that. */
void foreign_set_release(struct pointer *owner, const struct descrip *release);

/* Calls `release` with a plain Pointer to the place. Throws its error. */
void foreign_release(const struct descrip *release, struct place place);

#endif
