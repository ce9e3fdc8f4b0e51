/* The buffers and handles that a call uses while scripts may run.
 *
 * A script may detach a buffer or shrink it, and Node-API can neither prevent that nor keep the
 * memory. So a buffer is either checked before each step, or copied; only a SharedArrayBuffer,
 * which cannot lose its memory, needs neither. A copy that is written goes back after each step. */
#include <stdio.h>

#include "hosts/node/host.h"

struct loan {
    struct loan *next;
    void *handle;
    napi_ref view;
    void *original, *copy;
    size_t size;
};

static bool add_loan(struct call *call, struct loan terms)
{
    struct loan *loan = malloc(sizeof *loan);

    if (!loan)
        return throw_no_memory(call->realm);
    *loan = terms;
    loan->next = call->loans;
    call->loans = loan;
    return true;
}

bool borrow_handle(struct call *call, void *body)
{
    if (!add_loan(call, (struct loan){.handle = body}))
        return false;
    tenon_counted_retain(body);
    return true;
}

bool borrow_view(struct call *call, napi_value object, const struct view *view, bool is_written,
                 tenon_value *slot)
{
    void *copy = NULL;

    if (call->buffers == COPY && !view->is_shared) {
        if (!(copy = tenon_direct_allocate(&call->record, view->size)))
            return throw_no_memory(call->realm);
        *slot = tenon_span_slot(view->size, memcpy(copy, view->array.data, view->size));
        if (!is_written)
            return true;
    }
    return add_loan(
               call,
               (struct loan){.original = view->array.data, .copy = copy, .size = view->size}) &&
           !napi_create_reference(call->realm->env, object, 1, &call->loans->view);
}

static bool is_intact(struct call *call, const struct loan *loan)
{
    napi_env env = call->realm->env;
    void *data = NULL;
    size_t size = 0;
    char message[200];

    napi_get_buffer_info(env, referent(env, loan->view), &data, &size);
    if (data == loan->original && size >= loan->size)
        return true;
    snprintf(message, sizeof message, "%.100s: a buffer was detached or shrunk during the call",
             call->signature->function->name);
    return throw_message(call->realm, TENON_WRONG_TYPE, message);
}

bool renew_loans(struct call *call)
{
    for (const struct loan *loan = call->loans; loan; loan = loan->next) {
        if (loan->view && !is_intact(call, loan))
            return false;
        if (loan->copy)
            memcpy(loan->copy, loan->original, loan->size);
    }
    return true;
}

bool write_back(struct call *call)
{
    for (const struct loan *loan = call->loans; loan; loan = loan->next) {
        if (!loan->copy)
            continue;
        if (!is_intact(call, loan))
            return false;
        memcpy(loan->original, loan->copy, loan->size);
    }
    return true;
}

void end_loans(struct call *call)
{
    for (struct loan *loan; (loan = call->loans); free(loan)) {
        call->loans = loan->next;
        tenon_counted_release(loan->handle);
        if (loan->view)
            napi_delete_reference(call->realm->env, loan->view);
    }
}
