/* Takers let a stackful function fill a batch without leaving its stack for each row.
 *
 * During a step that has one, `yield` first offers it the result, and goes straight on if that is
 * taken. Any other result ends the step as usual, so a taker may refuse whatever is not simple, and
 * no error is ever its to report. */
#ifndef RUNTIME_CALL_TAKERS_H
#define RUNTIME_CALL_TAKERS_H

#include <tenon/arguments.h>
#include <tenon/direct.h>

#include "runtime/call/record.h"
#include "runtime/heap/sides.h"

struct taker {
    /* It runs on the function's stack, so it must not call a host. The result is in `slots`, with
     * its declared types, but its bytes last only until this returns. */
    bool (*take)(struct taker *taker);

    tenon_value *slots; /* They also get the result that ends the step. */
    const tenon_declared *types;
    int n_columns;
};

static inline struct taker make_taker(bool (*take)(struct taker *),
                                      const tenon_signature *signature, tenon_value *slots)
{
    return (struct taker){take, slots, tenon_result_types(signature),
                          signature->function->n_columns};
}

/* Of a suspended direct call, or NULL unless that is stackful. It comes first after the header. */
static inline struct side_stack *side_stack_of(const tenon_direct_frame *frame,
                                               const tenon_signature *signature)
{
    return signature->function->flags & TENON_STACKFUL ? *(struct side_stack *const *)(frame + 1)
                                                       : NULL;
}

/* Others may use a call's handles between its steps, and those that it makes are released then. So
 * its steps must stay apart if it has any, as must those that hold the lock. */
static inline bool can_offer_results(const tenon_direct *call)
{
    const tenon_signature *signature = call->signature;
    bool can =
        call->is_suspended && signature->function->flags & TENON_STACKFUL && !signature->makes;

    for (int i = 0; can && i < signature->function->n_parameters; i++)
        can = signature->parameters[i].kind != TENON_KIND_HANDLE;
    return can;
}

/* Makes a step of a call that can offer results. It releases none of the earlier ones. */
static inline tenon_status resume_offering(tenon_direct *call, struct taker *taker)
{
    struct side_stack *side = side_stack_of(call->frame, call->signature);

    side->taker = taker;

    tenon_status status = tenon_direct_step(call, call->frame, taker->slots);

    if (call->is_suspended) /* Otherwise it has given up its stack. */
        side->taker = NULL;
    return status;
}

#endif
