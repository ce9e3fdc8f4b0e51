/* Typed handles, as a plugin sees them: by a pointer to the body that it declared. */
#ifndef TENON_HANDLES_H
#define TENON_HANDLES_H

#include "results.h"

static inline struct b_handle *tenon_handle_of(const void *body)
{
    return (struct b_handle *)((char *)body - offsetof(struct b_handle, body));
}

static inline int tenon_is_handle(const struct descrip *d, const tenon_handle_type *type)
{
    return d->dword == D_Handle && ((struct b_handle *)BlkLoc(*d))->class == type->runtime_class;
}

/* The body of `d`, or NULL unless `d` is an open handle of that type. */
static inline void *tenon_handle_body(const struct descrip *d, const tenon_handle_type *type)
{
    struct b_handle *handle = (struct b_handle *)BlkLoc(*d);

    return tenon_is_handle(d, type) && !handle->closed ? handle->body : NULL;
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
    if (!ChkNull(*d))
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

static inline void tenon_give_handle(dptr result, void *body)
{
    tenon_give_pointer(result, D_Handle, body ? tenon_handle_of(body) : NULL);
}

/* A pinned handle may be closed, but its cleanup waits until the last pin is gone. */
static inline void tenon_pin(void *body)
{
    tenon_handle_of(body)->pins++;
}

/* Accepts NULL, so that a cleanup need not know how far its call got. */
static inline void tenon_unpin(void *body)
{
    if (body && --tenon_handle_of(body)->pins == 0 && tenon_handle_of(body)->closed)
        tenon_close_handle(body);
}

/* A call keeps its pins in an array, where NULL is none. This is true, to suit `cnv && pin`. */
static inline int tenon_pin_in(void **pin, void *body)
{
    if (body && !*pin) {
        tenon_pin(body);
        *pin = body;
    }
    return 1;
}

static inline void tenon_unpin_all(void **pins, int count)
{
    for (int i = 0; i < count; i++)
        tenon_unpin(pins[i]);
}

static inline struct b_handle *tenon_first_closed(void *const *pins, int count)
{
    for (int i = 0; i < count; i++)
        if (pins[i] && TENON_UNLIKELY(tenon_handle_of(pins[i])->closed))
            return tenon_handle_of(pins[i]);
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

/* tenon_guarded() for a call whose only cleanup is to drop its pins. While the handles are open
 * that runs no code of the plugin's, so it needs no protection. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_pinned(tenon_frame *frame, tenon_resume_fn *step,
                                                      dptr result, void **pins, int count)
{
    tenon_outcome outcome = tenon_registered(frame, step, result);

    if (outcome.status == TENON_RESULT)
        return outcome;
    if (tenon_first_closed(pins, count))
        return tenon_ended(frame, outcome, result);
    frame->cleanup = NULL;
    tenon_unpin_all(pins, count);
    return outcome;
}

#endif
