/* The two-word value that hosts, the runtime and plugins all pass around. */
#ifndef TENON_VALUE_H
#define TENON_VALUE_H

#include <stdint.h>

#include "compiler.h"

/* These numbers are compiled into plugins, so they never change. */
typedef enum tenon_type {
    TENON_STRING = 0,
    TENON_NULL = -1,
    TENON_YES = -2,
    TENON_INTEGER = -3,
    TENON_REAL = -4,

    /* From here on, the second word points at a block of the heap. */
    TENON_LARGE_INTEGER = -5,
    TENON_UCS = -6,
    TENON_CSET = -7,
    TENON_LIST = -8,
    TENON_SET = -9,
    TENON_TABLE = -10,
    TENON_RECORD = -11,
    TENON_CONSTRUCTOR = -12,
    TENON_CLASS = -13,
    TENON_OBJECT = -14,
    TENON_HANDLE = -15,
    TENON_METHP = -16,
    TENON_PROC = -17,
    TENON_COEXPR = -18,
    TENON_WEAKREF = -19
} tenon_type;

/* A string is its length, then its first byte, with no NUL after the last: a substring is free.
 * Any other value has its negative tenon_type in `dword`. Zeroed memory is an empty string. */
typedef struct descrip {
    intptr_t dword;
    union {
        intptr_t integer;
        double real;
        char *sptr;
        union block *bptr;
        struct descrip *descptr;
    } vword;
} tenon_value;

static inline tenon_type tenon_type_of(tenon_value value)
{
    return value.dword >= 0 ? TENON_STRING : (tenon_type)value.dword;
}

/* Icon's false is null. A host that tells the two apart puts this in the second word of its false,
 * which is still null in every other way. */
enum { TENON_FALSE_MARK = 0x66616C73 };

static inline int tenon_is_false(tenon_value value)
{
    return value.dword == TENON_NULL && value.vword.integer == TENON_FALSE_MARK;
}

/* Whether an argument asks for its parameter's default, as false never does. */
static inline int tenon_is_absent(tenon_value value)
{
    return value.dword == TENON_NULL && value.vword.integer != TENON_FALSE_MARK;
}

/* Assignment for hot paths. A value is usually written a word at a time, and a processor stalls
 * if it then has to read both words at once, which is how compilers copy a struct of this size. */
static inline void tenon_copy(tenon_value *to, const tenon_value *from)
{
    intptr_t first = from->dword, second = from->vword.integer;
    TENON_OPAQUE(second);
    to->dword = first;
    to->vword.integer = second;
}

#endif
