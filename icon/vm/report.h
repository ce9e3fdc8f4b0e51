/* The report of an error that nothing caught. It is written where the error arises, while the calls
 * that it shows still exist, and printed only if the error gets all the way out. */
#ifndef TENON_ICON_VM_REPORT_H
#define TENON_ICON_VM_REPORT_H

#include "vm/machine.h"

/* For the pending error, which is about to leave the innermost run. */
void icon_prepare_report(void);
void icon_discard_report(void);
void icon_print_report(void);

/* Leaves the oldest calls out of tracebacks, for a host whose own they are. */
void icon_hide_outer_calls(word count);

/* Notes that the pending error arose in the assignment that ends a compound instruction. */
void icon_blame_assignment(const icon_op *op, const struct descrip *variable,
                           const struct descrip *value);

typedef struct icon_failed_call {
    const icon_frame *frame;
    const struct b_proc *proc;
    const struct descrip *args;
    int argc;
} icon_failed_call;

/* icon_handle_error(), for a native call that its instruction may not describe: one made by name,
 * through a method pointer or with `!`. */
icon_op *icon_handle_error_of_call(const icon_failed_call *call);

#endif
