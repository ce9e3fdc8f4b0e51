/* Runs generators for tenon/iterators.js, a batch of results at a time.
 *
 * A batch is the columns of its results, end to end. If they are all numbers they go by the wire;
 * if there is just one it is the native function's result; and otherwise that is an array of them.
 * The wire's subject is left as the run, or as 0 if that is over and has been released. */
#include "hosts/node/host.h"

static void free_run(tenon_direct *record)
{
    free((char *)record - offsetof(struct run, call.record));
}

/* It waits for the lock only if the cleanup may use a buffer, which just this thread can let go. */
static void release_run(struct held *held)
{
    struct run *run = (struct run *)held;
    struct call *call = &run->call;

    if (run->job && !release_job(run->job))
        return;
    if (call->is_direct && call->needs_lock && !call->loans) {
        tenon_direct_drop(&call->record, free_run);
        return;
    }
    if (call->generator)
        tenon_drop(call->generator);
    else
        close_call(call);
    free(run);
}

struct run *new_run(struct realm *realm)
{
    const struct held *callee = address_in(realm->wire->subject);
    const tenon_signature *signature = callee->signature;
    size_t room = signature ? tenon_direct_size(signature) : sizeof(tenon_direct);
    struct run *run = malloc(offsetof(struct run, call.record) + room);

    realm->wire->subject = 0;
    if (!run) {
        throw_no_memory(realm);
        return NULL;
    }
    run->held = (struct held){.realm = realm, .key = run, .release = release_run};
    run->job = NULL;
    run->batch = 1;
    open_call(&run->call, callee, room);
    run->call.outlives_arguments = true;
    run->call.buffers =
        signature && signature->parallel && signature->function->flags & TENON_OWES_NOTHING ? LEND
                                                                                            : COPY;
    return hold(&run->held) ? run : NULL;
}

/* A pure generator runs at most as far ahead as it has come, so a loop that stops early has not
 * waited long for results that it never takes. A callback could tell, so none may be in reach. */
size_t next_batch_size(struct run *run)
{
    const struct call *call = &run->call;
    size_t size = run->batch;

    if (call->signature && call->signature->function->flags & TENON_PURE &&
        2 * size * width_of(call) <= MOST_IN_BATCH &&
        !(call->needs_lock && has_callbacks(call->realm)))
        run->batch *= 2;
    return size;
}

napi_value list_batch(struct realm *realm, napi_value *values, size_t count, bool has_thrown)
{
    if (has_thrown)
        values[count++] = take_exception(realm->env);
    return call_helper(realm, HELPER_listOf, count, values);
}

static TENON_ALWAYS_INLINE tenon_status resume(struct call *call, tenon_value *results)
{
    return call->is_direct ? tenon_direct_next(&call->record, results)
                           : tenon_resume(call->generator, results);
}

static TENON_ALWAYS_INLINE bool are_numbers(const struct call *call, const tenon_value *results,
                                            int width, double *numbers)
{
    if (!call->is_direct && call->signature->function->n_columns > 0)
        return false;
    for (int i = 0; i < width; i++)
        if (!is_number(results[i], &numbers[i]))
            return false;
    return true;
}

struct batch {
    tenon_status status; /* Of the latest step, whose results have yet to be added. */
    tenon_value *results;
    const tenon_value *args;
    int argc;
    size_t count, end;
    double *numbers;
};

/* Whether to go on, once the latest results have been added. */
static TENON_ALWAYS_INLINE bool take_step(struct call *call, struct batch *batch, int width)
{
    batch->count += width;
    if (batch->status == TENON_LAST || batch->count >= batch->end)
        return false;
    batch->status = resume(call, batch->results);
    return batch->status <= TENON_LAST;
}

/* Whether there is a result left that is not made of numbers. */
static TENON_ALWAYS_INLINE bool add_numbers(struct call *call, struct batch *batch, int width)
{
    while (are_numbers(call, batch->results, width, batch->numbers + batch->count))
        if (!take_step(call, batch, width))
            return false;
    return true;
}

static bool add_values(struct call *call, struct batch *batch, napi_value *values)
{
    enum { MOST_BYTES = 1 << 16 };
    int width = width_of(call);
    size_t bytes = 0;

    do {
        /* There is no telling how large a structure is, so it counts for a good deal. */
        for (int i = 0; i < (call->is_direct ? width : 1); i++)
            bytes += batch->results[i].dword >= 0            ? (size_t)batch->results[i].dword
                     : tenon_is_structure(batch->results[i]) ? 64 * tenon_size_of(batch->results[i])
                                                             : 0;
        if (bytes > MOST_BYTES)
            batch->end = 0;
        if (!make_columns(call, batch->results, values + batch->count))
            return false;
    } while (take_step(call, batch, width));
    return true;
}

static napi_value end_batch(struct wire *wire, const struct run *run, size_t count, bool has_thrown,
                            napi_value result)
{
    wire->subject = number_for(run);
    wire->count = (int32_t)count;
    wire->has_thrown = has_thrown;
    return result;
}

/* Everything but a batch of numbers that has more to follow it. */
static TENON_NOINLINE napi_value finish_batch(struct run *run, struct batch *batch, bool has_other)
{
    struct call *call = &run->call;
    struct realm *realm = call->realm;
    size_t n_numbers = batch->count;
    napi_value values[batch->end + 1], result = NULL;
    bool is_sound = !has_other || add_values(call, batch, values);

    if (is_sound && batch->status > TENON_LAST)
        is_sound = ends_quietly(call, batch->status, batch->args, batch->argc);
    is_sound &= write_back(call);
    if (!is_sound || batch->status != TENON_RESULT) {
        is_sound &= close_call(call);
        let_go(&run->held);
        run = NULL;
    }
    if (is_sound && !has_other) {
        memcpy(realm->wire->numbers, batch->numbers, n_numbers * sizeof(double));
    } else {
        for (size_t i = 0; i < n_numbers; i++)
            values[i] = make_number(realm->env, batch->numbers[i]);
        result = is_sound && batch->count == 1 ? values[0]
                                               : list_batch(realm, values, batch->count, !is_sound);
    }
    return end_batch(realm->wire, run, batch->count, !is_sound, result);
}

static napi_value give_batch(struct run *run, tenon_status status, tenon_value *results,
                             const tenon_value *args, int argc)
{
    struct call *call = &run->call;
    struct wire *wire = call->realm->wire;
    int width = width_of(call);
    size_t end = next_batch_size(run) * width;
    double numbers[end];
    struct batch batch = {status, results, args, argc, 0, end, numbers};
    bool has_other = status <= TENON_LAST &&
                     (width == 1 ? add_numbers(call, &batch, 1) : add_numbers(call, &batch, width));

    if (has_other || batch.status != TENON_RESULT || call->loans) {
        struct batch rest = batch;

        return finish_batch(run, &rest, has_other);
    }
    memcpy(wire->numbers, numbers, end * sizeof *numbers);
    return end_batch(wire, run, end, false, NULL);
}

/* Leaves the exception pending. */
static napi_value abandon(struct run *run)
{
    struct wire *wire = run->call.realm->wire;

    let_go(&run->held);
    return end_batch(wire, NULL, 0, false, NULL);
}

static napi_value start(struct call *call, napi_callback_info info)
{
    int argc = call->realm->wire->count;
    tenon_value args[argc + 1], results[width_of(call)];
    tenon_status status;

    if (!read_arguments(call, info, args, argc))
        return abandon(run_of(call));
    if (call->is_direct)
        status = tenon_direct_call(&call->record, args, argc, results);
    else if ((call->generator = tenon_start(call->callable, args, argc)))
        status = tenon_resume(call->generator, results);
    else
        status = TENON_ERROR;
    return give_batch(run_of(call), status, results, args, argc);
}

static napi_value step(struct call *call, napi_callback_info info)
{
    tenon_value results[width_of(call)];

    (void)info;
    if (call->loans && !renew_loans(call))
        return abandon(run_of(call));
    return give_batch(run_of(call), resume(call, results), results, NULL, 0);
}

/* A batch may have had handles in it. */
static napi_value paced(struct realm *realm, napi_value batch)
{
    if (batch && realm->has_new_held) {
        struct wire *wire = realm->wire;
        const struct run *run = address_in(wire->subject);
        int32_t count = wire->count, has_thrown = wire->has_thrown;

        pace(realm);
        end_batch(wire, run, count, has_thrown, batch);
    }
    return batch;
}

napi_value native_start(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    struct run *run = new_run(realm);

    return run ? paced(realm, run_call(&run->call, start, info)) : NULL;
}

napi_value native_step(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    struct call *call = &((struct run *)address_in(realm->wire->subject))->call;

    if (call->needs_lock || call->loans || call->signature->function->n_columns > 0 ||
        call->signature->function->flags & TENON_PURE)
        return paced(realm, run_call(call, step, info));

    /* The short way, for a batch of one. */
    tenon_value result;
    tenon_status status = tenon_direct_next(&call->record, &result);

    if (TENON_LIKELY(status == TENON_RESULT && is_number(result, realm->wire->numbers)))
        return end_batch(realm->wire, run_of(call), 1, false, NULL);
    return paced(realm, give_batch(run_of(call), status, &result, NULL, 0));
}

static napi_value stop(struct call *call, napi_callback_info info)
{
    (void)info;
    close_call(call);
    let_go(&run_of(call)->held);
    return NULL;
}

napi_value native_stop(napi_env env, napi_callback_info info)
{
    struct run *run = address_in(realm_of(env)->wire->subject);

    return run_call(&run->call, stop, info);
}

napi_value native_watch(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    napi_value owner;

    napi_get_cb_info(env, info, &(size_t){1}, &owner, NULL, NULL);
    if (watch(address_in(realm->wire->subject), owner))
        pace(realm);
    return NULL;
}
