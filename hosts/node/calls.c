/* Calls a plain function, and does for any call what is the same for all. */
#include "hosts/node/host.h"

void open_call(struct call *call, const struct held *callee, size_t room)
{
    const tenon_signature *signature = callee->signature;

    call->realm = callee->realm;
    call->signature = signature;
    call->callable = callee->value;
    call->is_direct = signature && tenon_has_direct_entry(signature);
    call->needs_lock = !(call->is_direct && signature->parallel);
    call->buffers = BORROW;
    call->outlives_arguments = call->is_pooled = false;
    call->loans = NULL;
    call->generator = NULL;
    if (call->is_direct)
        tenon_direct_open(&call->record, room, signature);
}

bool close_call(struct call *call)
{
    bool is_clean = call->is_direct ? tenon_direct_close(&call->record)
                                    : !call->generator || tenon_close(call->generator);

    call->generator = NULL;
    if (!is_clean)
        throw_latest(call->realm);
    if (call->loans)
        end_loans(call);
    return is_clean;
}

static const tenon_error *error_of(struct call *call, const tenon_value *args, int argc)
{
    if (call->is_direct)
        return tenon_direct_error(&call->record, &wording, args, argc);
    if (call->generator)
        tenon_explain_generator(&wording, call->generator);
    else
        tenon_explain_call(&wording, call->signature, args, argc);
    return tenon_last_error();
}

bool ends_quietly(struct call *call, tenon_status status, const tenon_value *args, int argc)
{
    if (status == TENON_ERROR)
        return throw_error(call->realm, error_of(call, args, argc));

    const char *reason = call->is_direct ? tenon_direct_reason(&call->record) : tenon_last_reason();

    return !reason || throw_failure(call->realm, reason);
}

static bool has_columns(const struct call *call)
{
    return call->signature && call->signature->function->n_columns > 0;
}

napi_value give_result(struct call *call, const tenon_value *results)
{
    napi_value columns[width_of(call)];

    if (!make_columns(call, results, columns))
        return NULL;
    return has_columns(call) ? call_helper(call->realm, HELPER_listOf, width_of(call), columns)
                             : columns[0];
}

TENON_NOINLINE napi_value run_call(struct call *call,
                                   napi_value (*body)(struct call *call, napi_callback_info),
                                   napi_callback_info info)
{
    struct realm *realm = call->realm;
    bool needs_lock = call->needs_lock; /* The body may free the call. */

    if (needs_lock && !enter(realm))
        return NULL;

    napi_value result = body(call, info);

    if (needs_lock && has_callbacks(realm)) {
        /* Leaving may run cleanups, and they may call back. */
        struct wire outcome = *realm->wire;

        tenon_leave();
        *realm->wire = outcome;
    } else if (needs_lock) {
        tenon_leave();
    }
    return result;
}

/* A number goes by the wire. The function then gives undefined, as it does for a failure. */
static TENON_ALWAYS_INLINE napi_value give_number(struct wire *wire, double number, bool is_given)
{
    wire->numbers[0] = number;
    wire->count = is_given;
    return NULL;
}

static TENON_NOINLINE napi_value finish(struct call *call, tenon_status status,
                                        const tenon_value *args, int argc,
                                        const tenon_value *results)
{
    double number = 0;
    bool is_given = status <= TENON_LAST && !has_columns(call) && is_number(*results, &number);
    napi_value result = NULL;

    if (status > TENON_LAST)
        ends_quietly(call, status, args, argc);
    else if (!is_given)
        result = give_result(call, results);
    if (call->loans)
        write_back(call);
    close_call(call);
    give_number(call->realm->wire, number, is_given);
    return result;
}

static TENON_NOINLINE napi_value read_and_call(struct call *call, napi_callback_info info)
{
    int argc = call->realm->wire->count;
    tenon_value args[argc + 1], results[width_of(call)];

    if (!read_arguments(call, info, args, argc)) {
        close_call(call);
        return NULL;
    }
    if (!call->is_direct)
        return finish(call, tenon_call(call->callable, args, argc, results), args, argc, results);
    call->record.allocator = &buffer_allocator;
    return finish(call, tenon_direct_call(&call->record, args, argc, results), args, argc, results);
}

static napi_value paced(struct realm *realm, napi_value result)
{
    if (result)
        pace(realm);
    return result;
}

static TENON_NOINLINE napi_value call_with_anything(const struct held *callee,
                                                    napi_callback_info info)
{
    struct call call;

    open_call(&call, callee, sizeof call.record);
    return paced(callee->realm, run_call(&call, read_and_call, info));
}

/* Reads the arguments if they are all on the wire, and need neither the heap nor a record. */
static TENON_ALWAYS_INLINE bool read_from_wire(const struct wire *wire,
                                               const tenon_signature *signature, tenon_value *args)
{
    for (int i = 0; i < wire->count; i++) {
        const struct held *held = address_in(wire->numbers[i]);

        if (TENON_LIKELY(wire->tags[i] == TAG_NUMBER))
            args[i] = read_number(signature->parameters[i].kind, wire->numbers[i]);
        else if (wire->tags[i] == TAG_HELD && held->counted && signature->parallel)
            args[i] = tenon_handle_slot(held->counted);
        else if (wire->tags[i] == TAG_HELD && held->ref && !tenon_has_direct_entry(signature))
            args[i] = held->value;
        else
            return false;
    }
    return true;
}

static TENON_NOINLINE napi_value finish_holding(const struct held *callee, int status,
                                                const tenon_value *args, int argc,
                                                const tenon_value *result)
{
    struct call call;

    open_call(&call, callee, sizeof call.record);
    if (!(status & TENON_HOLDING) && status == TENON_FAILED)
        return give_number(callee->realm->wire, 0, false);
    if (!(status & TENON_HOLDING) && !enter(callee->realm))
        return NULL;

    napi_value made = finish(&call, status & ~TENON_HOLDING, args, argc, result);

    tenon_leave();
    return made ? paced(callee->realm, made) : give_number(callee->realm->wire, 0, false);
}

napi_value native_call(napi_env env, napi_callback_info info)
{
    struct wire *wire = realm_of(env)->wire;
    const struct held *callee = address_in(wire->subject);
    const tenon_signature *signature = callee->signature;
    int argc = wire->count;
    tenon_value args[MOST_ANNOUNCED], result;
    double number;

    if (!signature || signature->function->n_columns > 0 || argc > MOST_ANNOUNCED ||
        argc > signature->function->n_parameters || (signature->call && !signature->parallel) ||
        !read_from_wire(wire, signature, args))
        return call_with_anything(callee, info);
    if (!signature->call) {
        int status = tenon_call_holding(callee->value, args, argc, &result);

        return status == TENON_RESULT && is_number(result, &number)
                   ? give_number(wire, number, true)
                   : finish_holding(callee, status, args, argc, &result);
    }

    struct call call;

    open_call(&call, callee, sizeof call.record);
    call.record.allocator = &buffer_allocator;

    tenon_status status = signature->call(&call.record, args, argc, &result).status;

    if (status != TENON_LAST || !is_number(result, &number))
        return paced(callee->realm, finish(&call, status, args, argc, &result));
    tenon_direct_clear(&call.record);
    return give_number(wire, number, true);
}
