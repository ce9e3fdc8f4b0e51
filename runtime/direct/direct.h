/* Direct calls: the runtime's side of tenon/direct.h, for hosts, and of tenon/typed.h and
 * tenon/entries.h, for plugins.
 *
 * Whatever a parallel function can reach from a host touches only its own record. The one exception
 * takes the lock for itself: reading numeric text for a C_integer or a C_double. */
#ifndef RUNTIME_DIRECT_DIRECT_H
#define RUNTIME_DIRECT_DIRECT_H

#include <tenon.h>

#include "runtime/call/record.h"

static inline const tenon_declared *declared_result(const tenon_signature *signature, int column)
{
    return column < 0 ? &signature->result : &signature->columns[column];
}

/* A writable copy of the arguments, with at least one for each named parameter. It is in `room`,
 * which has a slot for each parameter, unless there are more. NULL if the record has an error. */
tenon_value *copy_arguments(tenon_direct *call, const tenon_value *args, int *argc,
                            tenon_value *room);

/* Icon's number for a value that is not of this type. */
int error_for(const tenon_declared *type, tenon_value came);

/* Makes a slot ready for its parameter, or returns false with the error in the record. */
bool settle_argument(tenon_direct *call, int position, tenon_value *slot);

/* Reads a value of the runtime's as that type, if it is one in all but form: a ucs as its UTF-8, a
 * list as an array. An argument also converts as Icon's functions convert theirs. Any other value
 * is left for the caller to refuse. Returns false if the record has an error. It may throw. */
bool slot_from_value(tenon_direct *call, const tenon_declared *type, bool is_argument,
                     tenon_value *value);

/* The parts of a message, in the record's memory. With no wording they are in Icon's. */
const char *describe_refusal(tenon_direct *call, const tenon_wording *wording);
const char *describe_type(tenon_direct *call, const tenon_wording *wording,
                          const tenon_declared *type, tenon_value came);
const char *describe_slot(tenon_direct *call, const tenon_wording *wording, tenon_value slot);

#endif
