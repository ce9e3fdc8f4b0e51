/* Calls a callable value from C: for a plugin's callback, or for a host.
 *
 * Nothing that the callee throws gets past these functions. A generator runs in one place at a
 * time, and if it owes a cleanup, someone is sure to close it. A plugin that asks for one result
 * never leaves a call half done without an error. */
#include "runtime/call/generator.h"

#include "runtime/call/start.h"
#include "runtime/classes/class.h"
#include "runtime/heap/stacks.h"

/* Calling a value that is no procedure calls this one, with that value as an extra first argument.
 */
static tenon_outcome construct(struct b_proc *callee, const struct descrip *args, int argc,
                               dptr result)
{
    struct descrip made;

    (void)callee;
    if (args->dword == D_Class) {
        tenon_create_object(args, &made);
    } else if (args->dword == D_Constructor) {
        tenon_create_record(args, &made);
        for (int i = 1; i < argc && i <= ConstructorBlk(*args).n_fields; i++)
            tenon_give(&RecordBlk(made).fields[i - 1], args[i]);
    } else {
        return tenon_runerr(106, args);
    }
    *result = made;
    return TENON_OUTCOME(TENON_LAST);
}

/* The procedure behind any value. Sets `*first` if it takes an argument before the rest. */
static struct b_proc *resolve_callable(const struct descrip *callable, const struct descrip **first)
{
    static tenon_function constructor = {.call = construct, .name = "new", .flags = TENON_VARARGS};

    if (callable->dword == D_Proc)
        return &ProcBlk(*callable);
    if (callable->dword == D_Class && ClassBlk(*callable).constructor)
        return ClassBlk(*callable).constructor;
    if (callable->dword == D_Methp) {
        *first = &MethpBlk(*callable).self;
        return MethpBlk(*callable).proc;
    }
    *first = callable;
    return tenon_proc_for(&constructor);
}

int tenon_is_callable(const struct descrip *d)
{
    return d->dword == D_Proc || d->dword == D_Methp || d->dword == D_Class ||
           d->dword == D_Constructor;
}

static void trace_generator(void *block)
{
    const tenon_generator *generator = block;

    tenon_mark_block(generator->frame.callee);
    tenon_mark(&generator->latest);
    if (generator->state == GENERATOR_DONE)
        return;
    tenon_mark_values(generator->args, generator->argc);
    tenon_mark_memory(&generator->frame,
                      (size_t)((char *)generator->args - (char *)&generator->frame));
}

static void finalize_generator(void *block)
{
    tenon_close_iterator(block);
}

const tenon_shape generator_shape = {trace_generator, finalize_generator};

tenon_generator *spare_generator;

static void forget_spare_generator(void)
{
    spare_generator = NULL;
}

void start_generators(void)
{
    static tenon_tracer tracer = {.trace = forget_spare_generator};

    tenon_add_tracer(&tracer);
}

struct start {
    struct descrip callable;
    const struct descrip *args;
    int argc;
    tenon_generator *generator;
};

static void allocate_and_prepare(void *data)
{
    struct start *start = data;
    const struct descrip *first = NULL;
    struct b_proc *callee = resolve_callable(&start->callable, &first);
    size_t size = offset_of_args(callee) + ((size_t)start->argc + !!first) * sizeof *first;

    start->generator = tenon_allocate(&generator_shape, size);
    start->generator->size = size;
    start->generator->link = NULL;
    start->generator->outlived_drop = false;
    prepare_generator(start->generator, callee, first, start->args, start->argc);
}

tenon_generator *allocate_generator(struct descrip callable, const struct descrip *args, int argc)
{
    struct start start = {callable, args, argc, NULL};

    tenon_protect(allocate_and_prepare, &start);
    return start.generator;
}

tenon_generator *tenon_start_iterator(const struct descrip *callable, int argc,
                                      const struct descrip *args)
{
    tenon_generator *generator = new_generator(*callable, args, argc);

    if (!generator)
        tenon_throw();
    generator->tracked = false;
    return generator;
}

static void read_variable(void *result)
{
    tenon_read_variable(result, result);
}

tenon_status read_result(dptr result, tenon_generator *source)
{
    if (tenon_protect(read_variable, result))
        return TENON_RESULT;
    tenon_close_iterator(source);
    return TENON_ERROR;
}

static void track_generator(void *data)
{
    tenon_generator *generator = data;

    generator->state = GENERATOR_SUSPENDED;
    generator->tracked = true;
    tenon_track(generator);
    tenon_expect_resource();
}

/* Whatever follows an outcome, other than simply suspending or ending. A throw may have left a
 * cleanup owed. */
tenon_status settle_generator(tenon_generator *generator, tenon_status status, dptr result)
{
    if (status == TENON_RESULT)
        generator->latest = *result;
    if (status == TENON_RESULT && generator->state == GENERATOR_RUNNING) {
        if (tenon_protect(track_generator, generator))
            return status;
        status = TENON_ERROR;
    }
    abandon_generator(generator);
    return status;
}

bool abandon_generator(tenon_generator *generator)
{
    /* Not done until the cleanup is, since that may collect, and needs the frame's values. */
    generator->state = GENERATOR_CLOSING;

    bool cleaned = !generator->frame.cleanup || tenon_close_frame(&generator->frame);

    generator->state = GENERATOR_DONE;
    return cleaned;
}

bool stop_generator(tenon_generator *generator)
{
    if (generator->state <= GENERATOR_SUSPENDED)
        return abandon_generator(generator);
    if (generator->state == GENERATOR_RUNNING)
        generator->state = GENERATOR_CLOSING;
    return true;
}

void tenon_close_iterator(tenon_generator *iterator)
{
    if (iterator)
        stop_generator(iterator);
}

tenon_status refuse_to_run(const tenon_generator *generator)
{
    if (generator->state == GENERATOR_DONE)
        return TENON_FAILED;
    tenon_set_error(205, NULL);
    LitStr("the generator is already running", &tenon_pending.detail);
    return TENON_ERROR;
}

/* Decides the outcome of a call, given that of its first stretch. It may take more results. */
typedef tenon_status finisher(tenon_generator *generator, tenon_status status, dptr result);

/* `value` is on the stack, since the rest of the call may collect. */
static TENON_ALWAYS_INLINE tenon_status finish_call(tenon_generator *generator, tenon_status status,
                                                    dptr value, dptr result, finisher *finish)
{
    status = finish(generator, status, value);
    if (generator->state != GENERATOR_DONE && !stop_generator(generator))
        status = TENON_ERROR;
    if (status == TENON_RESULT)
        tenon_copy(result, value);
    spare_generator = generator;
    return status;
}

static TENON_ALWAYS_INLINE tenon_status call_and_finish(struct descrip callable,
                                                        const struct descrip *args, int argc,
                                                        dptr result, finisher *finish)
{
    tenon_generator *generator = new_generator(callable, args, argc);
    struct catcher catcher;
    struct descrip value = {.dword = D_Null};

    if (!generator)
        return TENON_ERROR;
    generator->tracked = true;
    generator->frame.resume = NULL;
    return finish_call(generator, take_next_result(&catcher, generator, &value), &value, result,
                       finish);
}

static TENON_NOINLINE tenon_status finish_in_block(struct host_frame *frame, tenon_status status,
                                                   dptr value, dptr result, finisher *finish)
{
    struct descrip callable;

    MakeDesc(D_Proc, frame->frame.callee, &callable);

    tenon_generator *generator = new_generator(callable, NULL, 0);

    if (!generator) {
        tenon_close_frame(&frame->frame);
        return TENON_ERROR;
    }
    memcpy(&generator->frame, frame, sizeof *frame);
    generator->tracked = true;
    generator->state = status == TENON_RESULT ? GENERATOR_SUSPENDED : GENERATOR_DONE;
    return finish_call(generator, as_value(status, value, generator), value, result, finish);
}

/* Any function of a host's might generate, but few do. So its call gets a block only then. */
static TENON_ALWAYS_INLINE tenon_status call_host_and_finish(struct catcher *catcher,
                                                             struct b_proc *callee,
                                                             const struct descrip *args, int argc,
                                                             dptr result, finisher *finish)
{
    struct host_frame frame = {.frame.callee = callee};
    struct descrip value;

    start_catching(catcher);

    tenon_status status = guard_start(catcher, &frame.frame, args, argc, &value);

    stop_catching(catcher);
    if (TENON_UNLIKELY(frame.frame.resume))
        return finish_in_block(&frame, status, &value, result, finish);
    if ((status = as_value(status, &value, NULL)) == TENON_RESULT)
        tenon_copy(result, &value);
    return status;
}

static tenon_status keep_first(tenon_generator *generator, tenon_status status, dptr result)
{
    (void)generator, (void)result;
    return status;
}

tenon_status call_through_generator(struct descrip callable, const struct descrip *args, int argc,
                                    dptr result)
{
    return call_and_finish(callable, args, argc, result, keep_first);
}

/* Resumes a call that is being run to its end. Running out of results is TENON_LAST here, so that
 * TENON_FAILED can be a failure with a reason, which says that the work was not all done. */
static tenon_status carry_on(tenon_generator *generator, dptr result)
{
    struct descrip reason = tenon_reason;
    struct catcher catcher;

    StrLen(tenon_reason) = 0;

    tenon_status status = take_next_result(&catcher, generator, result);

    if (status == TENON_FAILED && StrLen(tenon_reason) > 0)
        return status;
    tenon_reason = reason;
    return status == TENON_FAILED ? TENON_LAST : status;
}

/* Icon's and RTL's generators are written to be abandoned after any result. A host's function may
 * have yielded in the middle of its work, as to a scheduler. */
static tenon_status insist_on_one(tenon_generator *generator, tenon_status status, dptr result)
{
    struct b_proc *callee = generator->frame.callee;
    struct descrip second, offender;

    (void)result;
    if (generator->state == GENERATOR_DONE || !(callee->function->flags & TENON_OF_HOST))
        return status;
    if ((status = carry_on(generator, &second)) != TENON_RESULT)
        return status == TENON_LAST ? TENON_RESULT : status;
    MakeDesc(D_Proc, callee, &offender);
    tenon_set_error(205, &offender);
    LitStr("the callback suspended and then gave a second result, where only one is wanted",
           &tenon_pending.detail);
    return TENON_ERROR;
}

struct gathering {
    tenon_generator *generator;
    tenon_status status;
    dptr result;
};

static void gather(void *data)
{
    struct gathering *gathering = data;
    struct descrip list;

    tenon_create_list(0, &list);
    while (gathering->status == TENON_RESULT) {
        tenon_list_put(&list, gathering->result);
        gathering->status = carry_on(gathering->generator, gathering->result);
    }
    *gathering->result = list;
}

static tenon_status gather_all(tenon_generator *generator, tenon_status status, dptr result)
{
    bool is_empty = status == TENON_FAILED && generator->frame.resume;
    struct gathering gathering = {generator, is_empty ? TENON_LAST : status, result};

    if (generator->state == GENERATOR_DONE && !is_empty)
        return status;
    if (!tenon_protect(gather, &gathering))
        return TENON_ERROR;
    return gathering.status == TENON_LAST ? TENON_RESULT : gathering.status;
}

static int plugin_status(tenon_status status)
{
    return status == TENON_RESULT   ? tenon_Succeeded
           : status == TENON_FAILED ? tenon_Failed
                                    : tenon_Error;
}

static TENON_ALWAYS_INLINE tenon_status call_unguarded(struct b_proc *callee,
                                                       const struct descrip *args, int argc,
                                                       dptr out)
{
    tenon_status status = callee->function->call(callee, args, argc, out).status;

    return status == TENON_LAST ? TENON_RESULT : status;
}

/* Native code can only recurse through the rest, so they are where the stack is checked. */

static TENON_ALWAYS_INLINE int call_back(const struct descrip *callable, int argc,
                                         const struct descrip *args, dptr out, finisher *finish)
{
    struct catcher catcher;

    if (!has_stack())
        return tenon_Error;
    if (callable->dword == D_Proc && ProcBlk(*callable).function->flags & TENON_CATCHES)
        return plugin_status(call_unguarded(&ProcBlk(*callable), args, argc, out));
    if (is_plain(*callable))
        return plugin_status(take_first_result(&catcher, *callable, args, argc, out));
    if (callable->dword == D_Proc && ProcBlk(*callable).function->flags & TENON_OF_HOST)
        return plugin_status(
            call_host_and_finish(&catcher, &ProcBlk(*callable), args, argc, out, finish));
    return plugin_status(call_and_finish(*callable, args, argc, out, finish));
}

int tenon_call_value(const struct descrip *callable, int argc, const struct descrip *args, dptr out)
{
    return call_back(callable, argc, args, out, insist_on_one);
}

int tenon_call_to_end(const struct descrip *callable, int argc, const struct descrip *args,
                      dptr out)
{
    return call_back(callable, argc, args, out, gather_all);
}

int call_bounded(const struct descrip *callable, int argc, const struct descrip *args, dptr out)
{
    return call_back(callable, argc, args, out, keep_first);
}

int tenon_next_result(tenon_generator *iterator, dptr out)
{
    struct catcher catcher;

    if (iterator->state <= GENERATOR_SUSPENDED && !has_stack()) {
        abandon_generator(iterator);
        return tenon_Error;
    }
    return plugin_status(take_next_result(&catcher, iterator, out));
}
