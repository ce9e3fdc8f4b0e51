/* Calls a plain function, and does for any call what is the same for all. */
#include "hosts/node/host.h"

static void describe_call(struct call *call, const struct held *callee)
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
}

void open_call(struct call *call, const struct held *callee, size_t room)
{
    describe_call(call, callee);
    if (call->is_direct)
        tenon_direct_open(&call->record, room, call->signature);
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

/* Leaving may run cleanups, and they may call back, which must not change what is on the wire. */
static void leave(struct realm *realm)
{
    if (!has_callbacks(realm)) {
        tenon_leave();
        return;
    }

    struct wire outcome = *realm->wire;

    tenon_leave();
    *realm->wire = outcome;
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

    if (needs_lock)
        leave(realm);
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

/* The short ways, for plain functions with one result. They take only those arguments that need no
 * script and no allocation, and leave any other call to call_with_anything() before it has begun.
 */

static const struct held *held_at(const struct wire *wire, int i)
{
    return address_in(wire->numbers[i]);
}

static TENON_NOINLINE napi_value finish_holding(const struct held *callee, int status,
                                                const tenon_value *args, int argc,
                                                const tenon_value *result)
{
    struct call call;

    describe_call(&call, callee);
    if (!(status & TENON_HOLDING) && status == TENON_FAILED)
        return give_number(callee->realm->wire, 0, false);
    if (!(status & TENON_HOLDING) && !enter(callee->realm))
        return NULL;

    napi_value made = finish(&call, status & ~TENON_HOLDING, args, argc, result);

    leave(callee->realm);
    return paced(callee->realm, made);
}

static TENON_NOINLINE napi_value call_old(const struct held *callee, napi_callback_info info)
{
    struct wire *wire = callee->realm->wire;
    int argc = wire->count;
    tenon_value args[MOST_ANNOUNCED], result;
    double number;

    for (int i = 0; i < argc; i++) {
        if (TENON_LIKELY(wire->tags[i] == TAG_NUMBER))
            args[i] = read_number(callee->kinds[i], wire->numbers[i]);
        else if (wire->tags[i] == TAG_HELD && held_at(wire, i)->ref)
            args[i] = held_at(wire, i)->value;
        else
            return call_with_anything(callee, info);
    }

    int status = tenon_call_holding(callee->value, args, argc, &result);

    return status == TENON_RESULT && is_number(result, &number)
               ? give_number(wire, number, true)
               : finish_holding(callee, status, args, argc, &result);
}

/* Room on the stack for a call's text. */
struct scratch {
    size_t used;
    char text[2048];
};

static TENON_ALWAYS_INLINE bool read_span(const struct held *callee, napi_callback_info info, int i,
                                          struct scratch *scratch, tenon_value *out)
{
    struct realm *realm = callee->realm;
    struct argument argument = {NULL, realm->wire->numbers[i], realm->wire->tags[i]};
    napi_value values[MOST_ANNOUNCED];
    size_t size = 0;
    char *bytes = scratch->text + scratch->used;

    napi_get_cb_info(realm->env, info, &(size_t){i + 1}, values, NULL, NULL);
    argument.value = values[i];
    if (argument.tag == TAG_BYTES && callee->kinds[i] == TENON_KIND_BYTES) {
        napi_get_buffer_info(realm->env, argument.value, (void **)&bytes, &size);
    } else if (argument.tag == TAG_STRING && takes_text(callee->kinds[i]) &&
               MOST_BYTES_IN_CHARACTER * argument.number + (double)scratch->used <
                   sizeof scratch->text) {
        if (!encode(realm, &argument, bytes, sizeof scratch->text - scratch->used, &size))
            return false;
        scratch->used += size;
    }
    *out = tenon_span_slot(size, bytes);
    return size > 0;
}

static TENON_ALWAYS_INLINE napi_value call_parallel(const struct held *callee, struct wire *wire,
                                                    napi_callback_info info)
{
    int argc = wire->count;
    tenon_value args[MOST_ANNOUNCED], result;
    struct scratch scratch;
    struct call call;
    double number;

    scratch.used = 0;
    for (int i = 0; i < argc; i++) {
        if (TENON_LIKELY(wire->tags[i] == TAG_NUMBER))
            args[i] = read_number(callee->kinds[i], wire->numbers[i]);
        else if (wire->tags[i] == TAG_HELD && held_at(wire, i)->counted)
            args[i] = tenon_handle_slot(held_at(wire, i)->counted);
        else if (!read_span(callee, info, i, &scratch, &args[i]))
            return call_with_anything(callee, info);
    }
    tenon_direct_open(&call.record, sizeof call.record, callee->signature);
    call.record.allocator = &buffer_allocator;
    call.realm = callee->realm;

    tenon_status status = callee->entry(&call.record, args, argc, &result).status;

    if (TENON_LIKELY(status == TENON_LAST && !tenon_direct_owns_memory(&call.record) &&
                     is_number(result, &number)))
        return give_number(wire, number, true);
    describe_call(&call, callee);
    return paced(callee->realm, finish(&call, status, args, argc, &result));
}

void choose_way(struct held *callee)
{
    const tenon_signature *signature = callee->signature;

    if (!signature || signature->function->n_columns > 0 ||
        (signature->call && !signature->parallel))
        return;
    callee->entry = signature->call;
    for (int i = 0; i < MOST_ANNOUNCED; i++)
        callee->kinds[i] = (uint8_t)tenon_kind_at(signature, i);
    callee->short_counts = MOST_ANNOUNCED + 1;
}

napi_value native_call(napi_env env, napi_callback_info info)
{
    struct wire *wire = realm_of(env)->wire;
    const struct held *callee = address_in(wire->subject);

    if (TENON_UNLIKELY(wire->count >= callee->short_counts))
        return call_with_anything(callee, info);
    return callee->entry ? call_parallel(callee, wire, info) : call_old(callee, info);
}
