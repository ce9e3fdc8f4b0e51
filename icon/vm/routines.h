/* Procedures, methods and built-ins as values. */
#ifndef TENON_ICON_ROUTINES_H
#define TENON_ICON_ROUTINES_H

#include "vm/runs.h"

/* The value of a declaration, which lasts for ever. `owner` is a method's class, or NULL. */
struct b_proc *icon_new_routine(icon_procedure *declaration, struct b_class *owner);

/* NULL unless the procedure is written in Icon. */
static inline icon_routine *icon_routine_of(const struct b_proc *proc)
{
    const tenon_function *function = proc->function;
    bool is_icon = function->start == icon_start_callback || function->call == icon_call_back;

    return is_icon ? (icon_routine *)proc : NULL;
}

/* The procedure that is running in `frame`, or that a hidden frame is working for; or NULL. */
static inline icon_frame *icon_visible_frame(icon_frame *frame)
{
    while (frame && !frame->code->routine)
        frame = frame->caller;
    return frame;
}

static inline icon_routine *icon_routine_at(icon_frame *frame)
{
    frame = icon_visible_frame(frame);
    return frame ? frame->code->routine : NULL;
}

/* Throws if the body cannot be had. */
const icon_body *icon_routine_body(const icon_routine *routine);

static inline icon_code *icon_code_of(icon_routine *routine)
{
    if (TENON_UNLIKELY(!routine->code))
        icon_vm.parts.generate(routine);
    return routine->code;
}

/* Whether it is a native method that no library has supplied yet. */
bool icon_is_unbound(const struct b_proc *proc);

/* The one value of an operator or keyword, whose name is `prefix` and then `name`. */
struct b_proc *icon_builtin_proc(tenon_function *function, const char *kind, const char *prefix,
                                 const char *name);

#endif
