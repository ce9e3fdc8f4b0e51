/* What a function takes and gives, as data, and the entries that pass it C values.
 *
 * tenon_function has a frozen size, so all this is in a second record, which starts with its own
 * size and only grows at its end. Every number here is compiled into plugins, and never changes. */
#ifndef TENON_SIGNATURE_H
#define TENON_SIGNATURE_H

#include <stdbool.h>

#include "function.h"

typedef enum tenon_kind {
    TENON_KIND_ANY, /* Nothing is declared. */

    /* C's types. Numbers come in order of size. */
    TENON_KIND_BOOL,
    TENON_KIND_INT8,
    TENON_KIND_INT16,
    TENON_KIND_INT32,
    TENON_KIND_INT64,
    TENON_KIND_UINT8,
    TENON_KIND_UINT16,
    TENON_KIND_UINT32,
    TENON_KIND_UINT64,
    TENON_KIND_FLOAT,
    TENON_KIND_DOUBLE,
    TENON_KIND_TEXT,
    TENON_KIND_BYTES,
    TENON_KIND_ARRAY,

    TENON_KIND_HANDLE, /* Of one declared type. */

    /* Icon's conversions. */
    TENON_KIND_C_INTEGER,
    TENON_KIND_C_DOUBLE,
    TENON_KIND_C_STRING,
    TENON_KIND_INTEGER,
    TENON_KIND_REAL,
    TENON_KIND_NUMERIC,
    TENON_KIND_STRING,
    TENON_KIND_UCS,
    TENON_KIND_STRING_OR_UCS,
    TENON_KIND_CSET,

    /* Icon's types, which are tested and never converted to. */
    TENON_KIND_FLAG,
    TENON_KIND_CALLABLE,
    TENON_KIND_LIST,
    TENON_KIND_SET,
    TENON_KIND_TABLE,
    TENON_KIND_OTHER
} tenon_kind;

enum tenon_qualifiers {
    TENON_OPTIONAL = 1,   /* It has a default. */
    TENON_WRITTEN = 2,    /* An array that is written in place. */
    TENON_CONST = 4,      /* A handle that several calls may use at once. */
    TENON_EXACT = 8,      /* Icon's conversion to an integer, but of no real. */
    TENON_PROTOTYPED = 16 /* A callable that is a typed callback. */
};

/* The declared type of a parameter, a result or a column. */
typedef struct tenon_declared {
    uint8_t kind;    /* A tenon_kind. */
    uint8_t element; /* An array's tenon_kind. */
    uint8_t qualifiers;
    tenon_handle_type *handle; /* Or NULL. */
} tenon_declared;

/* What a typed callback is given, and must give: a number, or TENON_KIND_ANY for nothing. */
typedef struct tenon_prototype {
    const tenon_declared *parameters;
    int n_parameters;
    tenon_declared result;
} tenon_prototype;

enum { TENON_PROTOTYPE_LIMIT = 16 }; /* Of parameters. */

static inline bool tenon_is_integer_kind(int kind)
{
    return kind >= TENON_KIND_INT8 && kind <= TENON_KIND_UINT64;
}

/* A bool counts, since it too is passed by value and packed into arrays. */
static inline bool tenon_is_number_kind(int kind)
{
    return kind >= TENON_KIND_BOOL && kind <= TENON_KIND_DOUBLE;
}

/* Text, bytes and arrays: whatever is passed as a length and an address. */
static inline bool tenon_is_span_kind(int kind)
{
    return kind >= TENON_KIND_TEXT && kind <= TENON_KIND_ARRAY;
}

/* The size of an element of an array or a tenon_vector. */
static inline size_t tenon_size_of_kind(int kind)
{
    if (tenon_is_integer_kind(kind))
        return (size_t)1 << (unsigned)(kind - TENON_KIND_INT8) % 4;
    return kind == TENON_KIND_BOOL     ? sizeof(bool)
           : kind == TENON_KIND_FLOAT  ? sizeof(float)
           : kind == TENON_KIND_DOUBLE ? sizeof(double)
                                       : sizeof(tenon_value);
}

/* How a host presents a function. */
typedef enum tenon_role {
    TENON_ROLE_NONE,
    TENON_ROLE_CONSTANT,  /* It takes nothing, and its result is the constant. */
    TENON_ROLE_AGGREGATE, /* Its parameters are those of one row. */

    /* Of the handle type that it gives. */
    TENON_ROLE_CONSTRUCTOR,

    /* Of the handle type that it takes first. Each is a method too, but for a property. */
    TENON_ROLE_PROPERTY,
    TENON_ROLE_LENGTH,
    TENON_ROLE_INDEX, /* An integer index counts from 0, whatever the host's own do. */
    TENON_ROLE_ITERATOR
} tenon_role;

typedef struct tenon_direct tenon_direct;

/* A column of a batch. Numbers are in their C types, and anything else is in a tenon_value. */
typedef struct tenon_vector {
    void *data;       /* NULL for an argument that is left out. */
    ptrdiff_t stride; /* In bytes; 0 repeats one element. */

    /* Bit i % 8 of byte i / 8 is clear if row i is null. NULL if no row is, or can be. An entry
     * clears bits of its results' columns, and never sets one. */
    uint8_t *validity;
} tenon_vector;

/* tenon/slots.h says what these take and give, and hosts call them through tenon/direct.h. */
typedef tenon_outcome tenon_direct_fn(tenon_direct *call, const tenon_value *args, int argc,
                                      tenon_value *results);
typedef tenon_outcome tenon_batch_fn(tenon_direct *call, const tenon_vector *args,
                                     const tenon_vector *results, size_t *row, size_t end);

/* How the frame of a direct call starts. Its caller sets `call`, as well as what it sets in any. */
typedef struct tenon_direct_frame {
    tenon_frame header;
    tenon_direct *call;
} tenon_direct_frame;

/* An aggregate's state is a frame, which the signature's `start` sets up with no arguments. */
typedef struct tenon_aggregate {
    tenon_start_fn *step;
    tenon_start_fn *remove; /* Or NULL. */
    tenon_resume_fn *value;

    /* Or NULL. Its one argument is the other frame's address, as an integer. */
    tenon_start_fn *merge;
} tenon_aggregate;

typedef struct tenon_signature {
    size_t size;                    /* Of this record, as the plugin knew it. */
    const tenon_function *function; /* Which has the names, and says how many of these there are. */
    const tenon_declared *parameters;
    const tenon_declared *columns;
    tenon_declared result;
    tenon_role role;

    /* It needs neither the lock nor the heap, and may run on several threads at once. */
    bool parallel;

    /* The direct entry, of a plain function or of one with a frame. A function with neither can be
     * called only with the runtime's values. */
    tenon_direct_fn *call;
    tenon_start_fn *start;
    size_t frame_size;

    tenon_batch_fn *batch;            /* Or NULL. */
    const tenon_aggregate *aggregate; /* Or NULL. */

    /* The handle types that a parallel function makes. It ends with NULL, or is NULL. */
    tenon_handle_type *const *makes;

    const tenon_prototype *const *prototypes; /* Use tenon_prototype_at(). */
} tenon_signature;

/* NULL unless that parameter is a typed callback. */
static inline const tenon_prototype *tenon_prototype_at(const tenon_signature *signature,
                                                        int position)
{
    return position < signature->function->n_parameters &&
                   signature->parameters[position].qualifiers & TENON_PROTOTYPED
               ? signature->prototypes[position]
               : NULL;
}

static inline bool tenon_takes_callbacks(const tenon_signature *signature)
{
    return signature->size > offsetof(tenon_signature, prototypes) && signature->prototypes;
}

/* A function whose flags have TENON_EXTENDED is the start of one of these. */
typedef struct tenon_extended_function {
    tenon_function function;
    const tenon_signature *signature;

    tenon_function *direct; /* The runtime's: the direct entry, as a function that it can run. */
} tenon_extended_function;

/* The signature that the plugin wrote, or NULL. */
static inline const tenon_signature *tenon_own_signature(const tenon_function *function)
{
    return function->flags & TENON_EXTENDED ? ((const tenon_extended_function *)function)->signature
                                            : NULL;
}

static inline bool tenon_has_direct_entry(const tenon_signature *signature)
{
    return !TENON_HAS_HEAP || signature->call || signature->start;
}

#endif
