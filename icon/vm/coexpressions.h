/* Co-expressions. What gives an instruction is a slow path of the interpreter, as in calls.h. */
#ifndef TENON_ICON_COEXPRESSIONS_H
#define TENON_ICON_COEXPRESSIONS_H

#include "vm/trace.h"

/* Moves the locals that co-expressions share into the heap. */
void icon_capture_locals(icon_frame *frame);

icon_coexpr *icon_new_coexpr(icon_code *code, icon_environment *environment);

icon_op *icon_activate(icon_frame *frame, icon_op *op);
icon_op *icon_next_of_coexpr(icon_frame *frame, icon_op *op, icon_coexpr *target);

/* Transmits a co-expression's own result, or its failure if that is NULL. */
icon_op *icon_produce(icon_frame *frame, icon_op *op, const icon_argument *result);

/* Does what icon_request_activation() describes, for `op` to take the outcome. */
icon_op *icon_activate_for(icon_frame *frame, icon_op *op, const struct descrip *value,
                           icon_coexpr *target, icon_coexpr *activator);

/* Ends the current co-expression, and closes its native generators. Frames that native code is
 * still waiting on are left until that code has returned. */
void icon_kill_current(void);

/* Transmits failure to `target`, which has started or has an activator, as if to throw to it. */
icon_op *icon_fail_to(icon_coexpr *target, icon_transfer event);

static inline icon_op *icon_switch_to(icon_coexpr *target, icon_op *pc)
{
    if (TENON_LIKELY(!icon_vm.current->dead))
        icon_vm.current->frame = icon_vm.frame;
    icon_vm.current = target;
    icon_vm.frame = target->frame;
    return pc;
}

#endif
