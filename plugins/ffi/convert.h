/* Converts between values and C's memory. Nothing is truncated: what does not fit throws. */
#ifndef PLUGINS_FFI_CONVERT_H
#define PLUGINS_FFI_CONVERT_H

#include "plugins/ffi/place.h"

/* Where a value is going. */
struct destination {
    const char *role, *name;    /* For messages: "parameter" and its name, which may be NULL. */
    bool is_argument;           /* It is a whole argument, so C's writes to a copy would be lost. */
    bool is_counted;            /* C is told how long it is, so text may hold a NUL. */
    bool is_traced;             /* A pointer that is stored there keeps a copy alive. */
    struct foreign_scope *call; /* The call whose argument it is part of, or NULL. */
};

static inline struct destination foreign_parameter(const struct c_member *parameter,
                                                   struct foreign_scope *call)
{
    return (struct destination){"parameter",
                                parameter->name,
                                .is_argument = parameter->direction == C_IN,
                                .is_counted = parameter->bound.n_factors > 0,
                                .is_traced = true,
                                .call = call};
}

/* to_c.c. `memory` starts as zeros. */

void foreign_store(const struct destination *to, struct c_type *type, const struct descrip *value,
                   void *memory);
void foreign_store_place(const struct destination *to, const struct place *place,
                         const struct descrip *value);

/* Error `number`, saying where the value was going and as what. `hint` follows that. */
TENON_NORETURN void foreign_reject(const struct destination *to, const struct c_type *type,
                                   int number, const struct descrip *value, const char *hint);

/* How many elements text takes in an array of `element`, without a terminator. */
size_t foreign_text_length(const struct c_type *element, const struct descrip *text);

/* The address that C is given. Also says how many bytes are there: FOREIGN_UNKNOWN for NULL. */
void *foreign_to_pointer(const struct destination *to, const struct c_type *type,
                         const struct descrip *value, size_t *room);

/* from_c.c */

void foreign_load(struct c_type *type, const void *memory, dptr out);
void foreign_load_array(struct c_type *element, size_t count, const void *memory, dptr out);

/* Up to a NUL, or `limit` elements. */
void foreign_load_text(const struct c_type *element, size_t limit, const void *memory, dptr out);

/* An integer or bool, extended to 64 bits by its own sign. */
uint64_t foreign_integer_at(const struct c_type *type, const void *memory);
void foreign_put_integer(const struct c_type *type, uint64_t bits, void *memory);

/* Room for any scalar. */
union scalar {
    uint64_t bits;
    void *address;
    long double widest;
};

#endif
