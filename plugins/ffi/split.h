/* Steers round a fault in libffi 3.4 on x86-64 System V. When a struct's first half goes in the
 * last integer register and its second in a real one, libffi writes the second over the first real
 * argument too. Passed as an integer and a double, the halves land in the same registers. */
#ifndef PLUGINS_FFI_SPLIT_H
#define PLUGINS_FFI_SPLIT_H

#include "plugins/ffi/prototype/types.h"

/* The parameter that has to be passed as two, or -1. */
int foreign_parameter_to_split(const struct c_type *function);

#endif
