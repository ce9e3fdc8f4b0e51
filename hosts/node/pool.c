/* Runs a parallel function on Node's thread pool, a batch of results for each promise.
 *
 * Between native_queue() and the promise's settling the record is the pool's, and nothing of
 * JavaScript's is in it: its arguments are copies, or memory that the run keeps alive. */
#include "hosts/node/host.h"

struct job {
    struct run *run;
    napi_async_work work;
    napi_deferred deferred; /* NULL unless it is queued or running. */
    bool is_orphan, has_started;

    tenon_status status;
    size_t count, end;
    tenon_vector *columns;

    int argc;
    tenon_value args[];
};

bool release_job(struct job *job)
{
    if (job->deferred) {
        job->is_orphan = true;
        return false;
    }
    if (job->work)
        napi_delete_async_work(job->run->call.realm->env, job->work);
    job->run->job = NULL;
    free(job->columns);
    free(job);
    return true;
}

static void execute(napi_env env, void *data)
{
    struct job *job = data;

    (void)env;
    job->count = 0;
    job->status = tenon_direct_fill(&job->run->call.record, job->has_started ? NULL : job->args,
                                    job->argc, job->columns, &job->count, job->end);
}

static void read_row(const struct job *job, size_t row, tenon_value *results)
{
    const struct call *call = &job->run->call;

    for (int i = 0; i < width_of(call); i++) {
        const tenon_vector *column = &job->columns[i];

        results[i] = column->validity[row / 8] >> row % 8 & 1
                         ? tenon_unpack(tenon_result_types(call->signature)[i].kind,
                                        (char *)column->data + row * column->stride)
                         : tenon_null();
    }
}

/* The results' columns, end to end; whether there may be more; and whether the first ends with an
 * exception. */
static napi_value describe_batch(struct job *job)
{
    struct call *call = &job->run->call;
    struct realm *realm = call->realm;
    int width = width_of(call);
    napi_value values[job->end * width + 1];
    tenon_value results[width];
    size_t row = 0;
    bool is_sound = write_back(call);

    for (; is_sound && row < job->count; row += is_sound) {
        read_row(job, row, results);
        is_sound = make_columns(call, results, values + row * width);
    }
    if (is_sound && job->status > TENON_LAST)
        is_sound = ends_quietly(call, job->status, job->args, job->argc);

    napi_value list = list_batch(realm, values, row * width, !is_sound);

    return HELP(realm, listOf, list, make_number(realm->env, job->status == TENON_RESULT),
                make_number(realm->env, !is_sound));
}

static void complete(napi_env env, napi_status status, void *data)
{
    struct job *job = data;
    napi_deferred deferred = job->deferred;

    (void)status;
    job->deferred = NULL;
    job->has_started = true;
    if (job->is_orphan) {
        job->run->held.release(&job->run->held);
        return;
    }

    napi_value batch = describe_batch(job);

    tenon_direct_clear(&job->run->call.record);
    if (batch)
        napi_resolve_deferred(env, deferred, batch);
    else
        napi_reject_deferred(env, deferred, take_exception(env));
}

static bool prepare(struct run *run, napi_callback_info info)
{
    struct call *call = &run->call;
    napi_env env = call->realm->env;
    int argc = call->realm->wire->count;
    struct job *job = run->job = calloc(1, sizeof *job + argc * sizeof *job->args);

    if (!job)
        return throw_no_memory(call->realm);
    job->run = run;
    job->argc = argc;
    call->buffers = COPY;
    call->is_pooled = true;
    return read_arguments(call, info, job->args, argc) &&
           !napi_create_async_work(env, NULL, make_name(env, call->signature->function->name),
                                   execute, complete, job, &job->work);
}

/* Gives the run's address. */
napi_value native_prepare(napi_env env, napi_callback_info info)
{
    struct run *run = new_run(realm_of(env));

    if (run && prepare(run, info))
        return make_number(env, number_for(run));
    if (run)
        let_go(&run->held);
    return NULL;
}

/* The vectors, their elements and their validities are all in one block. */
static bool make_room(struct job *job)
{
    const struct call *call = &job->run->call;
    size_t width = width_of(call), rows = job->end;
    tenon_vector *columns =
        realloc(job->columns, width * (sizeof *columns + rows * (sizeof(tenon_value) + 1)));

    if (!columns)
        return throw_no_memory(call->realm);

    tenon_value *elements = (tenon_value *)(columns + width);
    uint8_t *validities = memset(elements + width * rows, 0xFF, width * rows);

    for (size_t i = 0; i < width; i++)
        columns[i] = (tenon_vector){elements + i * rows, sizeof *elements, validities + i * rows};
    job->columns = columns;
    return true;
}

napi_value native_queue(napi_env env, napi_callback_info info)
{
    struct run *run = address_in(realm_of(env)->wire->subject);
    struct job *job = run->job;
    napi_value promise;

    (void)info;
    job->end = next_batch_size(run);
    if (!make_room(job) || (job->has_started && !renew_loans(&run->call)) ||
        napi_create_promise(env, &job->deferred, &promise) != napi_ok)
        return NULL;
    napi_queue_async_work(env, job->work);
    pace(run->call.realm);
    return promise;
}
