/* The ways out of a call, each of which closes the native generators that it abandons. */
#include "vm/calls.h"
#include "vm/errors.h"
#include "vm/trace.h"

icon_op *icon_unwind(icon_frame *frame, icon_op *op)
{
    const icon_frame *oldest = frame->child;

    while ((uword)oldest->sibling->site >= (uword)op->next)
        oldest = oldest->sibling;

    bool clean = icon_close_frames(frame->last, oldest->below);

    icon_unlink_child(frame, oldest);
    return clean ? op + 1 : icon_handle_error();
}

int icon_local_index(const icon_frame *frame, const struct descrip *variable)
{
    const icon_environment *shared = icon_environment_of(frame);

    if (variable->dword == D_Tvsubs)
        variable = &TvsubsBlk(*variable).whole;
    if (variable->dword != D_NamedVar)
        return -1;

    uword address = (uword)VarLoc(*variable);
    uword index = ((uword)icon_local(frame, 0) - address) / sizeof *variable;

    if (index < (uword)frame->code->local_count)
        return (int)index;
    if (!shared)
        return -1;
    index = (address - (uword)shared->locals) / sizeof *variable;
    return index < (uword)shared->count ? (int)index : -1;
}

/* Gives a result to the caller, after tracing it as `event`. */
static void deliver(icon_frame *frame, const struct descrip *result, const char *event)
{
    struct descrip given;
    dptr place = icon_in_frame(frame->caller, frame->site->a);

    if (icon_local_index(frame, result) >= 0)
        tenon_read_variable(result, &given);
    else
        tenon_copy(&given, result);
    if (icon_is_tracing())
        icon_trace_exit(frame, event, &given);
    if (frame->site->flags & ICON_KEEPS_VARIABLE)
        tenon_copy(place, &given);
    else
        tenon_deref(&given, place);
}

static icon_op *pop(icon_frame *frame, icon_op *next)
{
    if (!icon_close_frames(frame->last, frame))
        return icon_handle_error();
    icon_vm.frame = frame->caller;
    return next;
}

icon_op *icon_return(icon_frame *frame, const struct descrip *result)
{
    if (result)
        deliver(frame, result, "returned");
    else if (icon_is_tracing())
        icon_trace_exit(frame, "failed", NULL);
    return pop(frame, result ? frame->site + 1 : frame->site->fail);
}

icon_op *icon_suspend(icon_frame *frame, const struct descrip *result)
{
    deliver(frame, result, "suspended");
    if (frame->site->flags & ICON_ONCE)
        return pop(frame, frame->site + 1);
    icon_link_child(frame->caller, frame, frame->last);
    icon_vm.frame = frame->caller;
    return frame->site + 1;
}
