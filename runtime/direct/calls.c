/* A host's direct calls, other than the plain parallel ones that tenon/direct.h makes inline.
 *
 * A parallel function's frame is the record's. Any other function runs under the lock and a guard,
 * and its frame is in one of the runtime's generators, where the collector sees it. */
#include "platform/fiber.h"
#include "runtime/call/deferred.h"
#include "runtime/call/failed_cleanups.h"
#include "runtime/call/generator.h"
#include "runtime/direct/direct.h"
#include "runtime/host/entry.h"
#include "runtime/loader/library.h"

/* A call of an entry that is not parallel. The runtime takes its address for that of a result. */
struct request {
    tenon_value result;
    tenon_direct *call;
    tenon_start_fn *section; /* Of an aggregate; NULL for its value. */
    const tenon_value *args;
    int argc;
    tenon_value *results;
    tenon_status status;
};

static tenon_outcome call_plainly(struct b_proc *callee, const struct descrip *args, int argc,
                                  dptr result)
{
    struct request *request = (struct request *)result;

    (void)callee;
    return request->call->signature->call(request->call, args, argc, request->results);
}

static void describe_entry(void *data)
{
    tenon_extended_function *extended = data;
    const tenon_signature *signature = extended->signature;
    tenon_function *entry = arena_new(&loader_arena, tenon_function);

    *entry = (tenon_function){.call = signature->call ? call_plainly : NULL,
                              .start = signature->start,
                              .frame_size = signature->frame_size,
                              .name = extended->function.name};
    tenon_proc_for(entry);
    extended->direct = entry;
}

static TENON_NOINLINE tenon_status start_locked(tenon_direct *call, const tenon_value *args,
                                                int argc, tenon_value *results)
{
    tenon_extended_function *extended = (tenon_extended_function *)call->signature->function;
    struct descrip entry;

    if (!extended->direct && !host_run(describe_entry, extended))
        return TENON_ERROR;
    MakeDesc(D_Proc, extended->direct->proc, &entry);
    if (call->signature->call) {
        struct request request = {tenon_null(), call, .results = results};
        tenon_status status = tenon_call(entry, args, argc, &request.result);

        return status == TENON_RESULT ? TENON_LAST : status;
    }
    if (!(call->generator = tenon_start(entry, args, argc)))
        return TENON_ERROR;
    ((tenon_direct_frame *)&call->generator->frame)->call = call;
    *results = tenon_null();
    return tenon_resume(call->generator, results);
}

tenon_status tenon_direct_start(tenon_direct *call, const tenon_value *args, int argc,
                                tenon_value *results)
{
    const tenon_signature *signature = call->signature;

    if (!signature->parallel)
        return start_locked(call, args, argc, results);
    call->frame = call->has_room_for_frame ? (tenon_direct_frame *)(call + 1)
                                           : tenon_direct_allocate(call, signature->frame_size);
    if (!call->frame)
        return TENON_ERROR;
    call->frame->header.callee = NULL;
    call->frame->header.cleanup = NULL;
    call->frame->call = call;
    tenon_direct_retain(call);

    tenon_status status = signature->start(&call->frame->header, args, argc, results).status;

    call->is_suspended = status == TENON_RESULT;
    return status;
}

tenon_status tenon_direct_resume(tenon_direct *call, tenon_value *results)
{
    return call->generator ? tenon_resume(call->generator, results) : TENON_FAILED;
}

PLATFORM_RETURN_BY_JUMP(tenon_outcome, tenon_return_by_jump)
PLATFORM_RETURN_BY_JUMP(void *, tenon_direct_return)

void tenon_direct_release(tenon_direct *call)
{
    record_release(call, call->lasting, call->is_suspended ? call->frame : NULL);
    call->end = call->first_end;
}

bool tenon_direct_stop(tenon_direct *call)
{
    bool is_clean = !call->generator || tenon_close(call->generator);

    if (call->is_suspended && call->frame->header.cleanup) {
        call->frame->header.cleanup(&call->frame->header);
        is_clean = cleanup_succeeded(true);
    }
    if (call->owned || call->report)
        record_release(call, NULL, NULL);
    tenon_direct_rewind(call);
    return is_clean;
}

struct dropping {
    struct tenon_task task;
    tenon_direct *call;
    void (*done)(tenon_direct *call);
};

static void close_dropped(struct tenon_task *task)
{
    struct dropping dropping = *(struct dropping *)task; /* Closing frees it. */

    tenon_direct_stop(dropping.call);
    dropping.done(dropping.call);
}

void tenon_direct_drop(tenon_direct *call, void (*done)(tenon_direct *call))
{
    struct dropping *queued = record_allocate(call, sizeof *queued);
    struct dropping dropping = {{NULL, close_dropped}, call, done};

    if (queued) {
        *queued = dropping;
        tenon_defer(&queued->task);
    } else {
        close_dropped(&dropping.task);
    }
}

static tenon_status run_section(struct request *request, tenon_frame *frame)
{
    return request->status =
               request->section
                   ? request->section(frame, request->args, request->argc, request->results).status
                   : request->call->signature->aggregate->value(frame, request->results).status;
}

/* To the runtime, an aggregate is a generator that suspends after each section. */
static tenon_outcome resume_section(tenon_frame *frame, dptr result)
{
    return TENON_OUTCOME(
        run_section((struct request *)result, frame) == TENON_ERROR ? TENON_ERROR : TENON_RESULT);
}

/* With no section it runs the body. It releases nothing. */
tenon_status tenon_direct_section(tenon_direct *call, tenon_start_fn *section,
                                  const tenon_value *args, int argc, tenon_value *results)
{
    struct request request = {tenon_null(), call, section, args, argc, results, TENON_FAILED};

    call->report = NULL;
    if (call->is_suspended)
        return run_section(&request, &call->frame->header);
    if (!call->generator)
        return TENON_FAILED;
    call->generator->frame.resume = resume_section;
    return tenon_resume(call->generator, &request.result) == TENON_ERROR ? TENON_ERROR
                                                                         : request.status;
}

tenon_status tenon_direct_merge(tenon_direct *call, const tenon_direct *other)
{
    tenon_value frame =
        tenon_from_integer(other->generator ? (word)&other->generator->frame : (word)other->frame);

    return tenon_direct_section(call, call->signature->aggregate->merge, &frame, 1, NULL);
}
