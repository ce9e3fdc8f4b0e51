/* C's types, as a prototype describes them, with the layout that this platform gives them. */
#ifndef PLUGINS_FFI_PROTOTYPE_TYPES_H
#define PLUGINS_FFI_PROTOTYPE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

enum c_kind {
    C_VOID,
    C_BOOL,
    C_INTEGER,
    C_FLOAT,
    C_DOUBLE,
    C_LONG_DOUBLE,
    C_POINTER,
    C_ARRAY,
    C_STRUCT,
    C_UNION,
    C_FUNCTION
};

/* What an integer type is for, where that changes how a pointer is converted. */
enum c_role { C_NUMBER, C_CHARACTER, C_WIDE_CHARACTER, C_SIZE };

enum c_direction { C_IN, C_OUT, C_INOUT };

enum { C_MAX_FACTORS = 2 };

/* How many elements a pointer parameter has: a constant times some other parameters, each of which
 * is an integer or points at one. */
struct c_bound {
    size_t constant; /* 0 if the prototype does not say. */
    int n_factors, factors[C_MAX_FACTORS];
    bool is_implied; /* Not written, but taken from the size_t that follows. */
};

/* A member of a struct or union, or a parameter of a function. */
struct c_member {
    const char *name;
    struct c_type *type;
    size_t offset;
    enum c_direction direction;
    struct c_bound bound;
};

struct c_type {
    enum c_kind kind;
    size_t size, alignment; /* The size is 0 if it is unknown. */
    int depth;
    const char *name; /* A keyword or the first typedef; or NULL. */
    const char *tag;  /* Or NULL. */

    bool is_signed;
    enum c_role role;

    struct c_type *target; /* What is pointed at, the element, or the function's result. */
    bool target_is_const, is_nonnull;
    size_t count; /* Of an array's elements; 0 if it is unknown. */

    struct c_member *members;
    int n_members;
    bool is_variadic;

    bool has_pointers;
    bool is_irregular; /* It holds a union or a flexible array, which libffi cannot describe. */

    /* What the runtime makes of the type, when it first needs to. */
    struct b_constructor *record_type;
    struct _ffi_type *ffi_type;
    struct signature *signature;
};

static inline bool c_is_real(const struct c_type *type)
{
    return type->kind >= C_FLOAT && type->kind <= C_LONG_DOUBLE;
}

static inline bool c_has_members(const struct c_type *type)
{
    return type->kind == C_STRUCT || type->kind == C_UNION;
}

/* Whether a pointer to this is a pointer to plain memory. */
static inline bool c_is_byte(const struct c_type *type)
{
    return type->kind == C_VOID || (type->kind == C_INTEGER && type->size == 1);
}

static inline bool c_is_text(const struct c_type *type)
{
    return type->role == C_CHARACTER || type->role == C_WIDE_CHARACTER;
}

/* How far a pointer to this moves at each step. Manual pages count `void` in bytes. */
static inline size_t c_stride(const struct c_type *type)
{
    return type->kind == C_VOID ? 1 : type->size;
}

/* Whether two types, perhaps from different prototypes, are the same but for signs and `const`. */
bool c_types_match(const struct c_type *a, const struct c_type *b);

/* NULL if there is none. */
const struct c_member *c_find_member(const struct c_type *type, const char *name, size_t length);

/* A type's name for a message, shortened if it is very long. */
struct c_description {
    char text[96];
};

struct c_description c_describe(const struct c_type *type);

#endif
