/* Callables as C function pointers. */
#ifndef PLUGINS_FFI_CALLBACK_H
#define PLUGINS_FFI_CALLBACK_H

#include <tenon/compiler.h>

#include "plugins/ffi/prototype/types.h"
#include "plugins/ffi/scope.h"

/* While there are any, a call of C gives up the runtime's lock, since C may wait for a thread that
 * needs it to run one. */
extern TENON_HIDDEN size_t foreign_live_callbacks;

/* The address of a callback that lasts until foreign_end_scoped_callbacks(). */
void *foreign_scoped_callback(struct c_type *function, const struct descrip *callable,
                              struct foreign_scope *call);
void foreign_end_scoped_callbacks(struct foreign_scope *call);

/* A Pointer to a callback that lasts until it is closed. */
void foreign_new_callback(struct c_type *function, const struct descrip *callable, dptr out);

void foreign_end_callback(struct closure *closure);

#endif
