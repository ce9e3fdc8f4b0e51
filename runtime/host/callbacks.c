/* Wraps a host's function as a procedure, in the one calling convention. */
#include <stdlib.h>

#include "runtime/call/generator.h"
#include "runtime/call/lock.h"
#include "runtime/call/procs.h"
#include "runtime/heap/drops.h"
#include "runtime/heap/paths.h"
#include "runtime/heap/sides.h"
#include "runtime/host/entry.h"

struct host_proc {
    struct b_proc proc;
    const tenon_callback *callback; /* NULL once `data` has been released. */
    void *data;
};

/* The calls that a callback makes leave their reasons behind. Unless it failed too, one of those
 * must not pass for the reason that the plugin gives later. */
static tenon_outcome conclude(tenon_status status, struct descrip earlier_reason)
{
    if (status != TENON_FAILED)
        tenon_reason = earlier_reason;
    return TENON_OUTCOME(status);
}

/* A call of a host's `call`, or with no `iteration`, of its `resume`. */
struct errand {
    const tenon_callback *callback;
    void *data;
    const struct descrip *args;
    int argc;
    dptr result;
    void **iteration;
    tenon_status status;
};

static TENON_ALWAYS_INLINE tenon_status call_here(struct errand e)
{
    return e.iteration ? e.callback->call(e.data, e.args, e.argc, e.result, e.iteration)
                       : e.callback->resume(e.data, e.result);
}

static void run_errand(void *data)
{
    struct errand *errand = data;

    errand->status = call_here(*errand);
}

static TENON_ALWAYS_INLINE tenon_outcome ask_host(struct errand errand)
{
    struct descrip reason = tenon_reason;

    if (!needs_errand())
        return conclude(call_here(errand), reason);

    struct errand sent = errand;

    on_hosts_stack(run_errand, &sent);
    return conclude(sent.status, reason);
}

static tenon_outcome call_host(struct b_proc *callee, const struct descrip *args, int argc,
                               dptr result, void **iteration)
{
    const struct host_proc *proc = (struct host_proc *)callee;

    if (!proc->callback)
        return tenon_runerr(219, NULL);
    return ask_host(
        (struct errand){proc->callback, proc->data, args, argc, result, .iteration = iteration});
}

static tenon_outcome call_plain(struct b_proc *callee, const struct descrip *args, int argc,
                                dptr result)
{
    void *iteration = NULL;
    tenon_outcome outcome = call_host(callee, args, argc, result, &iteration);

    /* With no `resume`, the first result is the last, whichever the host called it. */
    return outcome.status == TENON_RESULT ? TENON_OUTCOME(TENON_LAST) : outcome;
}

static void close_iteration(tenon_frame *frame)
{
    const struct host_frame *self = (struct host_frame *)frame;

    if (self->callback->close)
        on_hosts_stack(self->callback->close, self->iteration);
}

static tenon_outcome step_iteration(tenon_frame *frame, dptr result)
{
    const struct host_frame *self = (struct host_frame *)frame;

    return ask_host((struct errand){self->callback, self->iteration, .result = result});
}

static tenon_outcome resume_iteration(tenon_frame *frame, dptr result)
{
    return tenon_guarded(frame, step_iteration, result);
}

static tenon_outcome start_iteration(tenon_frame *frame, const struct descrip *args, int argc,
                                     dptr result)
{
    struct host_frame *self = (struct host_frame *)frame;

    self->callback = ((struct host_proc *)frame->callee)->callback;
    self->iteration = NULL;

    tenon_outcome outcome = call_host(frame->callee, args, argc, result, &self->iteration);

    /* An iteration that is over at once has generated nothing, which is more than just failing. */
    if (outcome.status == TENON_RESULT || self->iteration)
        frame->resume = resume_iteration;
    if (outcome.status == TENON_RESULT)
        frame->cleanup = close_iteration;
    return outcome;
}

static void release_host_proc(void *block)
{
    struct host_proc *proc = block;
    const tenon_callback *callback = proc->callback;

    proc->callback = NULL;
    if (callback)
        on_hosts_stack(callback->release, proc->data);
}

static const tenon_shape host_proc_shape = {tenon_trace_proc, release_host_proc};

struct request {
    const tenon_callback *callback;
    void *data;
    const char *name;
    dptr out;
};

static void wrap_callback(void *data)
{
    static const tenon_parameter rest = {.name = "args"};
#define ANY_ARGUMENTS                                                              \
    .name = "callback", .flags = TENON_VARARGS | TENON_OF_HOST, .n_parameters = 1, \
    .parameters = &rest
    static const tenon_function plain = {ANY_ARGUMENTS, .call = call_plain};
    static const tenon_function generator = {ANY_ARGUMENTS, .start = start_iteration,
                                             .frame_size = sizeof(struct host_frame)};
    const struct request *request = data;
    struct descrip name;

    /* The host's closure may be large, and its own collector cannot free it before we do. */
    if (request->callback->release)
        tenon_expect_resource();
    tenon_cstr2string(request->name ? request->name : plain.name, &name);

    struct host_proc *proc = (struct host_proc *)tenon_new_proc(
        &host_proc_shape, sizeof *proc, request->callback->resume ? &generator : &plain, "function",
        name);

    if (request->callback->release)
        tenon_track(proc);
    proc->callback = request->callback;
    proc->data = request->data;
    MakeDesc(D_Proc, proc, request->out);
}

bool tenon_from_callback(const tenon_callback *callback, void *data, const char *name,
                         tenon_value *out)
{
    return host_run(wrap_callback, &(struct request){callback, data, name, out});
}

void *tenon_callback_data(tenon_value value, const tenon_callback *callback)
{
    const struct host_proc *proc = (struct host_proc *)BlkLoc(value);

    if (value.dword != D_Proc || proc->proc.shape != &host_proc_shape || proc->callback != callback)
        return NULL;
    return proc->data;
}

static void record_reason(void *reason)
{
    tenon_why(reason ? reason : "");
}

tenon_status tenon_callback_failure(const char *reason)
{
    return host_run(record_reason, (void *)reason) ? TENON_FAILED : TENON_ERROR;
}

struct complaint {
    const char *text;
    const void *origin;
};

static void record_error(void *data)
{
    const struct complaint *complaint = data;

    tenon_errorf("%s", complaint->text);
    tenon_pending.origin = complaint->origin;
}

tenon_status tenon_callback_error(const char *text, const void *origin)
{
    host_run(record_error, &(struct complaint){text, origin});
    return TENON_ERROR;
}

void tenon_drop_on_leaving(void)
{
    holder_has_lent = true;
    request_safe_point();
}

/* The search for a host's callbacks, and its result. */
static struct {
    const tenon_callback *callback;
    tenon_edge *edges;
    size_t count, capacity;
} found;

/* The suspended call of a host's callback that a block holds, if any. */
static const struct host_frame *iteration_in(const void *block)
{
    const tenon_generator *generator = block;

    if (generator->shape != &generator_shape || generator->state != GENERATOR_SUSPENDED ||
        generator->frame.callee->shape != &host_proc_shape)
        return NULL;
    return (const struct host_frame *)&generator->frame;
}

static bool is_sought(const void *block)
{
    const struct host_proc *proc = block;

    if (iteration_in(block))
        return iteration_in(block)->callback == found.callback;
    return proc->proc.shape == &host_proc_shape && proc->callback == found.callback;
}

static bool add_edge(const void *from, const void *to)
{
    if (found.count == found.capacity) {
        size_t capacity = Max(64, 2 * found.capacity);
        tenon_edge *edges = realloc(found.edges, capacity * sizeof *edges);

        if (!edges)
            return false;
        found.edges = edges;
        found.capacity = capacity;
    }

    const struct host_frame *frame = to ? NULL : iteration_in(from);
    void *data = to ? NULL : frame ? frame->iteration : ((const struct host_proc *)from)->data;

    found.edges[found.count++] = (tenon_edge){from, to, data, frame != NULL};
    return true;
}

const tenon_edge *tenon_find_callbacks(const tenon_callback *callback, const void *const *holders,
                                       size_t n_holders, size_t *count)
{
    struct path_search search = {holders, n_holders, is_sought, add_edge};

    found.callback = callback;
    found.count = 0;
    *count = find_paths(&search) ? found.count : 0;
    return found.edges;
}
