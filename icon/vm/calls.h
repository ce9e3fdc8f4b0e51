/* Calls and returns in full. Each function that gives an instruction is a slow path of the
 * interpreter: it may change icon_vm.frame, and the interpreter carries on where it says. */
#ifndef TENON_ICON_CALLS_H
#define TENON_ICON_CALLS_H

#include "vm/errors.h"
#include "vm/stack.h"

/* Makes the call that `op` describes, and rewrites `op` for a quicker call next time. */
icon_op *icon_call(icon_frame *frame, icon_op *op);

/* Calls anything that can be called, for `op` to take the outcome. The arguments, which may be
 * variables, are overwritten, and so may be the descriptor before them. */
icon_op *icon_invoke(icon_frame *frame, icon_op *op, struct descrip callee, dptr args, int argc);

icon_op *icon_apply(icon_frame *frame, icon_op *op, struct descrip callee,
                    struct descrip arguments);

/* Room for `count` arguments and one before them: in `few` if they fit, or else in the heap. */
typedef struct descrip icon_few_arguments[ICON_FEW_ARGUMENTS + 1];
dptr icon_argument_room(icon_few_arguments few, word count);

/* Makes a new frame for `code` current, with `count` values as its first parameters. */
static TENON_ALWAYS_INLINE icon_frame *icon_enter_code(icon_frame *frame, icon_op *op,
                                                       icon_code *code,
                                                       const struct descrip *values, int count)
{
    icon_frame *callee = icon_reserve_frame(frame, code->frame_size);

    for (int i = 0; i < count; i++)
        tenon_copy(icon_local(callee, i), &values[i]);
    icon_clear_locals(callee, count, code->local_count);
    icon_open_frame(callee, code, frame, op, frame->level + 1);
    callee->pc = code->ops;
    return icon_vm.frame = callee;
}

/* Once a native call is over, text that it gave errorf() explains no later error. */
static inline void icon_forget_draft(void)
{
    tenon_pending.is_draft = false;
}

/* Where to go on after a native function, called for `op`, has ended as `status` says. */
static inline icon_op *icon_after_native(icon_frame *frame, icon_op *op, tenon_status status,
                                         dptr result, icon_op *next)
{
    icon_forget_draft();
    if (status == TENON_FAILED)
        return op->fail;
    if (status == TENON_ERROR)
        return icon_handle_error();
    if (op->flags & ICON_KEEPS_VARIABLE)
        tenon_copy(icon_in_frame(frame, op->a), result);
    else
        tenon_deref(result, icon_in_frame(frame, op->a));
    return next;
}

/* Pops a native generator that has ended, or that will not be resumed. Gives its final status. */
static inline tenon_status icon_drop_generator(icon_frame *caller, const icon_frame *generator,
                                               tenon_status status)
{
    if (!icon_close_frames(generator, generator->below))
        status = TENON_ERROR;
    icon_unlink_child(caller, generator);
    return status;
}

/* The `resume` of a generator that has given its last result. */
tenon_outcome icon_resume_nothing(tenon_frame *frame, dptr result);

icon_op *icon_unwind(icon_frame *frame, icon_op *op);

/* `result` is NULL for failure. */
icon_op *icon_return(icon_frame *frame, const struct descrip *result);
icon_op *icon_suspend(icon_frame *frame, const struct descrip *result);

/* The index of the local that a variable is, or is a part of; otherwise -1. */
int icon_local_index(const icon_frame *frame, const struct descrip *variable);

#endif
