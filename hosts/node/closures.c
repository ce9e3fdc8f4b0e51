/* Lends a function to one call, as a typed callback. An exception is simply left pending. */
#include "hosts/node/host.h"

struct closure {
    tenon_closure base;
    struct realm *realm;
    napi_value function;
};

static tenon_value call_closure(tenon_closure *base, const tenon_prototype *prototype,
                                const tenon_value *args)
{
    const struct closure *closure = (struct closure *)base;
    struct realm *realm = closure->realm;
    napi_value values[TENON_PROTOTYPE_LIMIT];
    napi_handle_scope scope;
    struct argument reply;

    napi_open_handle_scope(realm->env, &scope);
    for (int i = 0; i < prototype->n_parameters; i++)
        values[i] = copy_slot(realm, &prototype->parameters[i], args[i]);

    napi_value value = call_script(realm->env, closure->function, prototype->n_parameters, values);
    tenon_value slot = value && prototype->result.kind == TENON_KIND_ANY ? tenon_null()
                       : value && describe(realm, value, &reply)
                           ? read_scalar(realm->env, &reply, prototype->result.kind)
                           : tenon_slot(TENON_RAISED, 0);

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
