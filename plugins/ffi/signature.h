/* What is worked out once about a function type, to call it or to be called as it. */
#ifndef PLUGINS_FFI_SIGNATURE_H
#define PLUGINS_FFI_SIGNATURE_H

#include <ffi.h>

#include "plugins/ffi/direct.h"

struct signature {
    struct c_type *type;
    ffi_cif cif; /* For its fixed parameters. */
    int split;   /* A struct parameter that libffi is given as two halves, or -1. */

    int n_inputs;
    int n_outputs;            /* Its result, unless that is void, and its out-parameters. */
    struct c_member *outputs; /* Several are given as a record of this type: */
    struct b_constructor *record_type;

    /* Callbacks that have ended, oldest first. */
    struct closure *oldest_spare, *newest_spare;
    int n_spares;

    /* For the direct path. */
    unsigned bounded; /* A bit for each parameter that has a bound. */
    struct direct_result direct_result;
    struct direct_parameter direct_parameters[];
};

struct signature *foreign_signature(struct c_type *function);

/* The value of a bound, given the address of each argument. It is negative if a factor is. */
word foreign_count(const struct c_type *function, const struct c_bound *bound, void *const *values);

/* Throws if an argument that has `room` bytes is smaller than its parameter's bound. */
void foreign_check_bound(const struct c_type *function, int parameter, void *const *values,
                         size_t room, const struct descrip *argument);

/* libffi passes a narrow integer result as a whole ffi_arg. */
static inline bool foreign_is_widened(const struct c_type *result)
{
    return (result->kind == C_INTEGER || result->kind == C_BOOL) && result->size < sizeof(ffi_arg);
}

#endif
