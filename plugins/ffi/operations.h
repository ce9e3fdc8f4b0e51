/* The functions of the library "ffi". Each is given at least as many arguments as it declares,
 * returns false to fail, and throws its errors. library.c says what each does. */
#ifndef PLUGINS_FFI_OPERATIONS_H
#define PLUGINS_FFI_OPERATIONS_H

#include "plugins/ffi/place.h"

typedef bool foreign_operation(const struct descrip *args, int argc, dptr out);

/* functions.c */
foreign_operation foreign_op_load, foreign_op_load_all, foreign_op_callback, foreign_op_errno,
    foreign_op_Pointer_call;

/* memory.c */
foreign_operation foreign_op_variable, foreign_op_buffer, foreign_op_cell, foreign_op_array,
    foreign_op_pointer, foreign_op_size_of;
foreign_operation foreign_op_Pointer_get, foreign_op_Pointer_set, foreign_op_Pointer_at,
    foreign_op_Pointer_cast, foreign_op_Pointer_read, foreign_op_Pointer_write,
    foreign_op_Pointer_string, foreign_op_Pointer_size, foreign_op_Pointer_address,
    foreign_op_Pointer_release_with;

/* Each throws unless its argument is what it names. */
size_t foreign_expect_count(const struct descrip *value);
void foreign_expect_release(const struct descrip *value);

#endif
