/* Declares the plugin API from its list: as libtenon's own symbols, or, when TENON_USE_TABLE is
 * defined, as slots of the table that the loader hands to a plugin. */
#ifndef TENON_API_H
#define TENON_API_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "blocks.h"
#include "signature.h"
#include "steps.h"

/* The heap's string space. A string that lies outside it is copied when it becomes a result. */
struct tenon_extent {
    uword start, size;
};

/* An error that has been set aside, to be raised later. */
struct tenon_saved_error {
    word private_words[16];
};

struct tenon_yielded;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists. */

/* Each slot has both spellings, so Object Icon's `(*(imported->why))` still names it. */
struct tenon_table {
    unsigned abi;
    size_t size;
#define TENON_FUNCTION(name, type, parameters, doc) \
    union {                                         \
        type(*tenon_##name) parameters;             \
        type(*name) parameters;                     \
    };
#define TENON_VARIABLE(name, type, doc) \
    union {                             \
        type *tenon_##name;             \
        type *name;                     \
    };
#define TENON_INLINE TENON_FUNCTION
#define TENON_SUPPORT(name, type, parameters, doc) type(*tenon_##name) parameters;
#define TENON_SUPPORT_VARIABLE(name, type, doc) type *tenon_##name;
#include "api.def"
};

#ifndef TENON_USE_TABLE
#define TENON_FUNCTION(name, type, parameters, doc) TENON_API type tenon_##name parameters;
#define TENON_VARIABLE(name, type, doc) extern TENON_API type tenon_##name;
#define TENON_SUPPORT TENON_FUNCTION
#define TENON_SUPPORT_VARIABLE TENON_VARIABLE
#include "api.def"
#else
#include "library.h"
#include <tenon/table_names.h>
#endif

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
