/* Lends a function to one call, as a typed callback. An exception is simply left pending. */
#include "hosts/node/host.h"

struct closure {
    tenon_closure base;
    struct realm *realm;
    napi_value function;
};

static tenon_value raised(void)
{
    return tenon_slot(TENON_RAISED, 0);
}

/* A void callback may return anything but a promise, whose work and errors would come too late. */
static tenon_value read_reply(struct realm *realm, napi_value value, tenon_kind kind)
{
    struct argument reply;
    bool is_promise = false;

    if (kind != TENON_KIND_ANY)
        return describe(realm, value, &reply) ? read_scalar(realm->env, &reply, kind) : raised();
    napi_is_promise(realm->env, value, &is_promise);
    if (!is_promise)
        return tenon_null();
    throw_message(realm, TENON_WRONG_TYPE, "a callback returned a Promise, which nothing awaits");
    return raised();
}

static tenon_value call_closure(tenon_closure *base, const tenon_prototype *prototype,
                                const tenon_value *args)
{
    const struct closure *closure = (struct closure *)base;
    struct realm *realm = closure->realm;
    napi_value values[TENON_PROTOTYPE_LIMIT];
    napi_handle_scope scope;

    napi_open_handle_scope(realm->env, &scope);
    for (int i = 0; i < prototype->n_parameters; i++)
        values[i] = copy_slot(realm, &prototype->parameters[i], args[i]);

    napi_value value = call_script(realm->env, closure->function, prototype->n_parameters, values);
    tenon_value slot = value ? read_reply(realm, value, prototype->result.kind) : raised();

    napi_close_handle_scope(realm->env, scope);
    return slot;
}

bool lend_function(struct call *call, napi_value function, tenon_value *out)
{
    struct closure *closure = tenon_direct_allocate(&call->record, sizeof *closure);

    if (!closure)
        return throw_no_memory(call->realm);
    *closure = (struct closure){{call_closure}, call->realm, function};
    *out = tenon_closure_slot(&closure->base);
    call->buffers = COPY;
    return true;
}
