/* Which parameter takes an argument, how a host's values reach it, and how a wrong one is reported.
 * Every host asks here, so that a value means the same in all of them. Part of tenon.h.
 *
 * A number or a null is passed as it is, whatever the parameter. */
#ifndef TENON_ARGUMENTS_H
#define TENON_ARGUMENTS_H

#include "signature.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tenon_generator;

/* The plugin's own record, or else one that is made from the function's conversions. That has no
 * entries, and does not say which type a handle has. Either lasts as long as the process. It is
 * NULL if `function` is, or if memory runs out. */
TENON_API const tenon_signature *tenon_signature_of(const tenon_function *function);

/* The kind of the parameter that takes an argument, counting from 0. `signature` may be NULL. */
static inline tenon_kind tenon_kind_at(const tenon_signature *signature, intptr_t position)
{
    return signature && position < signature->function->n_parameters
               ? (tenon_kind)signature->parameters[position].kind
               : TENON_KIND_ANY;
}

/* A call gives a slot for each column, or else just one. These are their number and types. */
static inline int tenon_count_results(const tenon_signature *signature)
{
    return signature->function->n_columns > 0 ? signature->function->n_columns : 1;
}

static inline const tenon_declared *tenon_result_types(const tenon_signature *signature)
{
    return signature->function->n_columns > 0 ? signature->columns : &signature->result;
}

/* Whether an `index` function with this key takes positions, which hosts shift to count from 0. */
static inline bool tenon_is_counting_kind(tenon_kind kind)
{
    return tenon_is_integer_kind(kind) || kind == TENON_KIND_C_INTEGER ||
           kind == TENON_KIND_INTEGER;
}

/* How many parameters can be given by name. `function` may be NULL. */
static inline int tenon_count_named(const tenon_function *function)
{
    return function ? function->n_parameters - !!(function->flags & TENON_VARARGS) : 0;
}

/* The position of the one that has this name, or -1. */
TENON_API int tenon_position_of(const tenon_function *function, const char *name, size_t length);

/* Later releases may add more. */
typedef enum tenon_host {
    TENON_IN_PYTHON,
    TENON_IN_LUA,
    TENON_IN_SQL,
    TENON_IN_ICON,
    TENON_IN_DUCKDB
} tenon_host;

/* NULL if that host offers the function. Otherwise no call from there could succeed, and this says
 * why, in words to follow the function's name. They last as long as the process. */
TENON_API const char *tenon_why_left_out(const tenon_signature *signature, tenon_host host);

/* Whether it is a plain, pure and parallel function from numbers to numbers, which a host may map
 * over whole arrays. */
TENON_API bool tenon_is_elementwise(const tenon_signature *signature);

/* A host's boolean: 1 or 0 where a number is wanted, and otherwise yes or tenon_false(). */
TENON_API tenon_value tenon_boolean_for(tenon_kind kind, bool truth);

/* A host's text: a ucs if the parameter can count characters and the text is valid UTF-8, and
 * otherwise a string. */
TENON_API bool tenon_text_for(tenon_kind kind, const char *text, size_t length, tenon_value *out);

/* Bytes, from a host that keeps them apart from text. If nothing is declared they are a blob: a
 * string in every way, but one that the plugin can tell from text, and that comes back as bytes. */
TENON_API bool tenon_bytes_for(tenon_kind kind, const char *bytes, size_t length, tenon_value *out);

/* Needs no lock. */
TENON_API int tenon_is_blob(const tenon_value *value);

/* What a string holds, if it is a result or a part of one whose function declares `declared`. */
static inline tenon_content tenon_content_of(tenon_value string, tenon_content declared)
{
    return declared == TENON_UNDECLARED && tenon_is_blob(&string) ? TENON_BYTES : declared;
}

/* For hosts that have neither booleans nor containers, such as SQL. */

static inline bool tenon_is_truth_kind(tenon_kind kind)
{
    return kind == TENON_KIND_FLAG || kind == TENON_KIND_BOOL;
}

/* 0 and 1 are booleans where one is wanted. */
static inline tenon_value tenon_sql_integer_for(tenon_kind kind, intptr_t n)
{
    tenon_value integer = {TENON_INTEGER, {n}};

    return tenon_is_truth_kind(kind) && (n == 0 || n == 1) ? tenon_boolean_for(kind, n) : integer;
}

/* Text is read as JSON if a structure is wanted and it begins as one; or if nothing is declared,
 * and the host knows that it `is_json`. */
TENON_API bool tenon_sql_text_for(tenon_kind kind, const char *text, size_t length, bool is_json,
                                  tenon_value *out);

/* Whether SQL's NULL as this argument gives NULL, or no rows, without a call. */
static inline bool tenon_sql_null_skips(const tenon_signature *signature, intptr_t position)
{
    return signature->function->start || signature->role == TENON_ROLE_AGGREGATE ||
           (signature->function->flags & TENON_PURE &&
            tenon_kind_at(signature, position) != TENON_KIND_ANY);
}

/* Wrong arguments. Each of these changes the latest error, so the caller holds the lock. */

/* What a host's users call three values, such as "None", and each type, such as "an int". */
typedef struct tenon_wording {
    const char *null, *yes, *no;
    const char *boolean, *integer, *number, *text, *callable, *list, *set, *table;
    const char *bytes; /* Or NULL, if that is the same as text. */
} tenon_wording;

TENON_UNUSED static const tenon_wording tenon_sql_wording = {
    "NULL", "true",       "false",        "0 or 1",       "an integer",    "a number",
    "text", "a function", "a JSON array", "a JSON array", "a JSON object", "a blob"};

/* After a call has given TENON_ERROR: if an argument was of the wrong type, has the error say which
 * parameter it was for, what was wanted and what came. `signature` may be NULL. */
TENON_API void tenon_explain_call(const tenon_wording *wording, const tenon_signature *signature,
                                  const tenon_value *args, int argc);
TENON_API void tenon_explain_generator(const tenon_wording *wording,
                                       struct tenon_generator *generator);

/* Makes the latest error that a value of the host's has no counterpart, and returns false. `what`
 * is such as "a complex". */
TENON_API bool tenon_refuse_value(const char *what);

/* Has an error in reading an argument name its function and parameter. `signature` may be NULL. */
TENON_API void tenon_blame_argument(const tenon_signature *signature, intptr_t position);

#ifdef __cplusplus
}
#endif

#endif
