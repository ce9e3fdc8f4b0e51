/* Typed handles, as a plugin sees them: by a pointer to the body that it declared. */
#ifndef TENON_HANDLES_H
#define TENON_HANDLES_H

#include "counted.h"
#include "results.h"

static inline int tenon_is_handle(const struct descrip *d, const tenon_handle_type *type)
{
    return d->dword == D_Handle && ((struct b_handle *)BlkLoc(*d))->class == type->runtime_class;
}

/* The body of `d`, or NULL unless `d` is an open handle of that type. */
static inline void *tenon_handle_body(const struct descrip *d, const tenon_handle_type *type)
{
    struct b_handle *handle = (struct b_handle *)BlkLoc(*d);

    return tenon_is_handle(d, type) && !tenon_is_closed(handle->body) ? handle->body : NULL;
}

/* cnv:T. `out` is the address of a pointer to the body. */
static inline int tenon_cnv_handle(const struct descrip *d, const tenon_handle_type *type,
                                   void *out)
{
    void *body = tenon_handle_body(d, type);

    if (body)
        memcpy(out, &body, sizeof body);
    return body != NULL;
}

static inline int tenon_def_handle(const struct descrip *d, void *fallback,
                                   const tenon_handle_type *type, void *out)
{
    if (!tenon_is_absent(*d))
        return tenon_cnv_handle(d, type, out);
    memcpy(out, &fallback, sizeof fallback);
    return 1;
}

/* Ends a call that was given `d` for an open handle of that type. */
static inline tenon_outcome tenon_wrong_handle(struct descrip d, const tenon_handle_type *type)
{
    tenon_refuse_handle(d, type);
    return TENON_OUTCOME(TENON_ERROR);
}

static inline int tenon_is_counted_value(struct descrip d)
{
    return d.dword == D_Handle && ((struct b_handle *)BlkLoc(d))->pins < 0;
}

static inline void tenon_give_handle(dptr result, void *body)
{
    if (body && TENON_UNLIKELY(tenon_is_counted(body)))
        tenon_adopt(body);
    tenon_give_pointer(result, D_Handle, body ? tenon_handle_of(body) : NULL);
}

/* A pinned handle may be closed, but its cleanup waits until the last pin is gone. */
static inline void tenon_pin(void *body)
{
    if (TENON_UNLIKELY(tenon_is_counted(body)))
        tenon_pin_counted(body);
    else
        tenon_handle_of(body)->pins++;
}

/* Accepts NULL, so that a cleanup need not know how far its call got. */
static inline void tenon_unpin(void *body)
{
    if (!body)
        return;
    if (TENON_UNLIKELY(tenon_is_counted(body)))
        tenon_unpin_counted(body);
    else if (--tenon_handle_of(body)->pins == 0 && tenon_handle_of(body)->closed)
        tenon_close_handle(body);
}

/* A call keeps its pins in an array, where NULL is none. While it runs a step or its cleanup, it
 * also holds those that are counted, which keeps `parallel` calls out. The pin of a handle that is
 * held has TENON_HELD added, so holding again does nothing, however the call is left. One that
 * need never be held has TENON_ONLY_READ added. */
enum { TENON_HELD = 1, TENON_ONLY_READ = 2 };

static inline void *tenon_pinned_body(const void *pin)
{
    return (void *)((uword)pin & ~(uword)(TENON_HELD | TENON_ONLY_READ));
}

static inline int tenon_pin_needs_holding(const void *pin)
{
    return pin && pin == tenon_pinned_body(pin) && tenon_is_counted(pin);
}

/* Gives whether there were any. It may let other threads in while it waits. */
static TENON_ALWAYS_INLINE int tenon_hold_pins(void **pins, int count)
{
    for (int i = 0; i < count; i++)
        if (TENON_UNLIKELY(tenon_pin_needs_holding(pins[i]))) {
            tenon_hold_counted(pins, count);
            return 1;
        }
    return 0;
}

static TENON_ALWAYS_INLINE void tenon_let_go_pins(void **pins, int count)
{
    for (int i = 0; i < count; i++)
        if (TENON_UNLIKELY((uword)pins[i] & TENON_HELD))
            tenon_let_go_counted(&pins[i]);
}

static TENON_ALWAYS_INLINE void tenon_unpin_all(void **pins, int count)
{
    tenon_let_go_pins(pins, count);
    for (int i = 0; i < count; i++)
        tenon_unpin(tenon_pinned_body(pins[i]));
}

static inline void tenon_pin_in(void **pin, void *body)
{
    if (body && !*pin) {
        tenon_pin(body);
        *pin = body;
    }
}

static inline struct b_handle *tenon_first_closed(void *const *pins, int count)
{
    for (int i = 0; i < count; i++)
        if (pins[i] && TENON_UNLIKELY(tenon_is_closed(tenon_pinned_body(pins[i]))))
            return tenon_handle_of(tenon_pinned_body(pins[i]));
    return NULL;
}

/* If not, error 219 is pending. */
static inline int tenon_pins_are_open(void *const *pins, int count)
{
    struct descrip closed;

    MakeDesc(D_Handle, tenon_first_closed(pins, count), &closed);
    if (!BlkLoc(closed))
        return 1;
    tenon_runerr(219, &closed);
    return 0;
}

/* For the pins of a call's header. If one was closed while the call waited for it, they are all
 * dropped, and error 219 is pending. */
static TENON_ALWAYS_INLINE int tenon_hold_open(void **pins, int count)
{
    if (!tenon_hold_pins(pins, count) || tenon_pins_are_open(pins, count))
        return 1;
    tenon_unpin_all(pins, count);
    return 0;
}

/* For `cnv:T(x) && ...` in a function's body, which fails if the handle is closed meanwhile. */
static inline int tenon_pin_and_hold(void **pin, void *body)
{
    tenon_pin_in(pin, body);
    return !tenon_hold_pins(pin, 1) || !tenon_first_closed(pin, 1);
}

/* tenon_registered(), for a call that has pins. One that ends holds them through its cleanup. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_held(tenon_frame *frame, tenon_resume_fn *step,
                                                    dptr result, void **pins, int count)
{
    tenon_outcome outcome;

    tenon_hold_pins(pins, count);
    outcome = tenon_registered(frame, step, result);
    if (outcome.status == TENON_RESULT)
        tenon_let_go_pins(pins, count);
    return outcome;
}

/* tenon_guarded(), for such a call. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_guarded_pins(tenon_frame *frame,
                                                            tenon_resume_fn *step, dptr result,
                                                            void **pins, int count)
{
    tenon_outcome outcome = tenon_held(frame, step, result, pins, count);

    return outcome.status == TENON_RESULT ? outcome : tenon_ended(frame, outcome, result);
}

/* The same where the only cleanup is to drop the pins. While the handles are open that runs no code
 * of the plugin's, so it needs no protection. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_pinned(tenon_frame *frame, tenon_resume_fn *step,
                                                      dptr result, void **pins, int count)
{
    tenon_outcome outcome = tenon_held(frame, step, result, pins, count);

    if (outcome.status == TENON_RESULT)
        return outcome;
    if (tenon_first_closed(pins, count))
        return tenon_ended(frame, outcome, result);
    frame->cleanup = NULL;
    tenon_unpin_all(pins, count);
    return outcome;
}

/* A function that calls nothing has no pins. Given a counted handle, it has the runtime call it
 * again with that held, which is the only time that it finds itself the running frame's callee. */
static TENON_ALWAYS_INLINE int tenon_must_hold(struct descrip argument, const struct b_proc *callee)
{
    return TENON_UNLIKELY(tenon_is_counted_value(argument)) &&
           !(tenon_running_frame && tenon_running_frame->callee == callee);
}

#endif
