/* Calls without libffi, for functions whose parameters and result are all scalars. */
#ifndef PLUGINS_FFI_DIRECT_H
#define PLUGINS_FFI_DIRECT_H

#include "plugins/ffi/base.h"
#include "plugins/ffi/prototype/types.h"

/* A value with this tag, whose second word is in this range, is passed as it is. */
struct direct_parameter {
    word tag;
    uint64_t least, span;
    int slot;
    int size_at; /* The parameter that is its size in bytes, or -1. */
    bool takes_text;
    const struct c_type *accepted; /* What the last Pointer that was passed here pointed at. */
};

/* The value has this tag, and its second word is the register's `mask` bits extended by `sign`;
 * unless the tag is 0, or the register has the `unusual` bit. */
struct direct_result {
    word tag;
    uint64_t mask, sign, unusual;
    bool is_real;
};

/* The quickest function that can call a procedure with this signature. */
tenon_call_fn *foreign_choose_caller(struct signature *signature);

#endif
