/* Stacks of frames. They are chains of segments in the heap, so a frame never moves. */
#ifndef TENON_ICON_STACK_H
#define TENON_ICON_STACK_H

#include "vm/machine.h"

/* The first frame of a new stack, with `spare` bytes free above it. Its locals are not set. */
icon_frame *icon_new_stack(icon_code *code, word spare);

/* Room for a frame of `size` bytes in the segment that follows `last`'s. */
icon_frame *icon_next_segment(const icon_frame *last, word size);

/* The header of a frame of `size` bytes above all that `caller` holds, with `below` and `limit`
 * set. The collector does not see it until it is running or linked. */
static TENON_ALWAYS_INLINE icon_frame *icon_reserve_frame(const icon_frame *caller, word size)
{
    icon_frame *last = caller->last;
    icon_frame *frame = (icon_frame *)((char *)last + size);
    char *limit = last->limit;

    if (TENON_UNLIKELY((char *)frame > limit))
        return icon_next_segment(last, size);
    frame->below = last;
    frame->limit = limit;
    return frame;
}

static TENON_ALWAYS_INLINE void icon_open_frame(icon_frame *frame, icon_code *code,
                                                icon_frame *caller, icon_op *site, word level)
{
    frame->site = site;
    frame->caller = caller;
    frame->last = frame;
    frame->child = &icon_no_child;
    frame->code = code;
    frame->level = level;
}

static TENON_ALWAYS_INLINE void icon_clear_locals(const icon_frame *frame, int from, int to)
{
    for (int i = from; i < to; i++)
        tenon_make(D_Null, 0, icon_local(frame, i));
}

/* A frame for code of the machine's own, which does not count as a level. It becomes current. */
static TENON_ALWAYS_INLINE icon_frame *icon_push_hidden_frame(icon_code *code, icon_op *site)
{
    icon_frame *caller = icon_vm.frame;
    icon_frame *frame = icon_reserve_frame(caller, code->frame_size);

    icon_open_frame(frame, code, caller, site, caller->level);
    icon_clear_locals(frame, 0, code->local_count);
    frame->pc = code->ops;
    return icon_vm.frame = frame;
}

/* Makes `child`, whose topmost frame is `last`, the newest suspended call of `caller`. */
static TENON_ALWAYS_INLINE void icon_link_child(icon_frame *caller, icon_frame *child,
                                                icon_frame *last)
{
    child->sibling = caller->child;
    caller->child = child;
    caller->last = last;
}

static TENON_ALWAYS_INLINE void icon_unlink_child(icon_frame *caller, const icon_frame *child)
{
    caller->child = child->sibling;
    caller->last = child->below;
}

static inline word icon_native_frame_size(const tenon_function *function)
{
    size_t size = Max(function->frame_size, sizeof(tenon_frame)) + sizeof(icon_frame);

    return (word)((size + TENON_FRAME_ALIGNMENT - 1) & -(size_t)TENON_FRAME_ALIGNMENT);
}

/* Has the collector close the current co-expression's native frames if it is dropped. */
void icon_track_current(void);

/* A linked frame for a native generator that is about to start. */
static TENON_ALWAYS_INLINE icon_frame *icon_push_native_frame(icon_frame *caller, icon_op *site,
                                                              struct b_proc *callee, word size)
{
    if (TENON_UNLIKELY(!icon_vm.current->tracked))
        icon_track_current();

    icon_frame *frame = icon_reserve_frame(caller, size);
    tenon_frame *native = (tenon_frame *)((char *)(frame + 1) - size);

    native->callee = callee;
    native->cleanup = NULL;
    frame->site = site;
    frame->code = NULL;
    frame->native = native;
    icon_link_child(caller, frame, frame);
    return frame;
}

/* Runs the cleanups that are owed by the frames from `top` down to, but not including, `stop`.
 * Returns false, with the error pending, if one of them raised an error. */
static inline bool icon_close_frames(const icon_frame *top, const icon_frame *stop)
{
    bool clean = true;

    for (; top != stop; top = top->below)
        if (TENON_UNLIKELY(!top->code && top->native->cleanup))
            clean &= tenon_close_frame(top->native) != 0;
    return clean;
}

/* Clears the temporaries of `frame` and its callers that a collection would scan before they have
 * been written. */
void icon_clear_stale_slots(icon_frame *frame);

/* For the collector: marks `frame`, what is suspended within it, and all that lies below. */
void icon_mark_stack(const icon_frame *frame);

#endif
