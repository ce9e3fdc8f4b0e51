/* Values, calls and operations as tracebacks and traces show them. */
#ifndef TENON_ICON_SHOW_H
#define TENON_ICON_SHOW_H

#include "support/buffer.h"
#include "vm/machine.h"

/* A variable shows as its value. */
void icon_show_value(struct buffer *out, const struct descrip *value);

/* A variable shows as what it is, and then its value unless it is a table's. */
void icon_show_variable(struct buffer *out, const struct descrip *variable);

/* The procedure that runs in `frame`, with what its parameters now hold. */
void icon_show_call(struct buffer *out, const icon_frame *frame);

void icon_show_native_call(struct buffer *out, const struct b_proc *proc,
                           const struct descrip *args, int argc);

/* The native function that `frame` has called, if it has; or NULL. */
const struct b_proc *icon_native_callee(const icon_frame *frame);

/* What `frame` is doing. Returns false, having shown nothing, if that has no form in Icon. */
bool icon_show_operation(struct buffer *out, const icon_frame *frame);

/* Writes to standard error, after what is waiting for standard output, and empties `text`. */
void icon_print(struct buffer *text);

#endif
