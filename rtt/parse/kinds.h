/* The names that follow is:, cnv: and def:, and that stand before a typed parameter. */
#ifndef RTT_PARSE_KINDS_H
#define RTT_PARSE_KINDS_H

#include <tenon/signature.h>

/* What a parameter's name stands for. A conversion in place changes it. */
typedef enum rtt_meaning {
    RTT_AS_DESCRIPTOR,
    RTT_AS_WORD,
    RTT_AS_DOUBLE,
    RTT_AS_TEXT,
    RTT_AS_HANDLE,
    RTT_MEANING_COUNT
} rtt_meaning;

typedef struct rtt_kind {
    const char *name;
    int error; /* what a parameter of this kind raises when it is given something else */

    /* is: compares with `tag`, or else applies the macro `predicate`. */
    const char *tag;
    const char *predicate;
    bool wraps_pointer; /* NAME(pointer) is a form of result */

    /* cnv: calls tenon_cnv_CONVERSION, and def: calls tenon_def_CONVERSION. */
    const char *conversion;
    const char *exact_conversion;
    rtt_meaning meaning;
    bool default_by_address;

    tenon_kind declared; /* what a signature calls it, unless that is TENON_KIND_OTHER */
} rtt_kind;

/* Ends with a NULL name. */
extern const rtt_kind rtt_kinds[];

/* Stands for every declared handle type. */
extern const rtt_kind rtt_handle_kind;

/* The form array(count, elements). */
extern const rtt_kind rtt_array_kind;

static inline bool rtt_is_variable_kind(const rtt_kind *kind)
{
    return kind->error == 111;
}

#endif
