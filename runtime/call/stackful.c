/* Runs the bodies of stackful functions, each on a side stack, which it keeps until its cleanup.
 *
 * The side stack only ever leaves and comes back. All that belongs to a thread or to the lock's
 * holder is set and restored around that by whoever resumes it, so any thread may.
 *
 * A call is never cut off. To end it early, its stack is resumed with `yield` giving false, and the
 * body returns by itself, through the frames of any library that called back. */
#include <stdlib.h>
#include <tenon/entries.h>
#include <tenon/stackful.h>

#include "runtime/call/lock.h"
#include "runtime/call/takers.h"
#include "runtime/call/unwind.h"

/* Each stack takes two of the 65,530 mappings that Linux allows, and the host must not go short. */
enum { STACK_BYTES = 1 << 20, MOST_STACKS = 25000, POOLED_STACKS = 16 };

struct call_stack {
    struct side_stack side;
    tenon_frame *frame;
    const tenon_signature *signature;
    tenon_resume_fn *job;         /* The body or the cleanup. NULL once that has returned. */
    const tenon_yielded *yielded; /* Why the stack has left. */
    tenon_yielded ending;
    bool is_parallel, is_running, is_wanted, has_thrown, has_yielded_unlocked;

    /* Those of whoever resumed it. */
    int lock_depth, error_number;
    tenon_direct *listener;

    /* One that was set before a yield. Of a parallel call's, only the number and text are kept. */
    tenon_pending_error error;
    char *error_text;

    /* For a call that has the lock. `link` joins its running frames to those of its caller. */
    struct catcher catcher;
    tenon_frame link, *running_frame;
};

struct stackful_frame {
    tenon_direct_frame direct;
    struct call_stack *stack;
    void *tracer; /* Through this, the collector sees the stack for as long as it sees the frame. */
};

_Static_assert(sizeof(struct stackful_frame) ==
                   sizeof(tenon_direct_frame) + TENON_STACK_WORDS * sizeof(void *),
               "stackful.h is out of step");

static bool has_lock(const struct call_stack *stack)
{
    return TENON_HAS_HEAP && stack->side.is_traced;
}

static tenon_outcome note_return(struct call_stack *stack)
{
    tenon_outcome outcome = stack->job(stack->frame, NULL);

    stack->has_thrown = false;
    return outcome;
}

static tenon_status guard_job(struct call_stack *stack)
{
    RETURN_GUARDED(&stack->catcher, note_return, stack);
}

static void run_job(struct platform_fiber *fiber)
{
    struct call_stack *stack = (struct call_stack *)fiber;

    stack->has_thrown = true;
    stack->ending.status = has_lock(stack) ? guard_job(stack) : note_return(stack).status;
    stack->yielded = &stack->ending;
    stack->job = NULL;
}

/* The pool. */

static _Atomic(struct call_stack *) pool[POOLED_STACKS];
static atomic_int stacks_made;

static struct call_stack *take_stack(void)
{
    struct call_stack *stack;

    for (int i = 0; i < POOLED_STACKS; i++)
        if (pool[i] && (stack = atomic_exchange(&pool[i], NULL)))
            return stack;
    stack = ++stacks_made <= MOST_STACKS ? calloc(1, sizeof *stack) : NULL;
    if (stack && make_side_stack(&stack->side, STACK_BYTES, run_job))
        return stack;
    stacks_made--;
    free(stack);
    return NULL;
}

static void give_back(struct call_stack *stack)
{
    for (int i = 0; i < POOLED_STACKS; i++)
        if (!pool[i] &&
            atomic_compare_exchange_strong(&pool[i], &(struct call_stack *){NULL}, stack))
            return;
    platform_free_fiber(&stack->side.fiber);
    free(stack);
    stacks_made--;
}

/* Starting. */

struct tracer {
    const tenon_shape *shape;
    struct call_stack *stack; /* Or NULL. */
};

static void trace_stack(void *block)
{
    const struct call_stack *stack = ((struct tracer *)block)->stack;

    if (!stack)
        return;
    mark_side_stack(&stack->side);
    if (stack->error.number)
        tenon_mark_memory(&stack->error, sizeof stack->error);
}

static void make_tracer(void *data)
{
    static const tenon_shape shape = {.trace = trace_stack};
    struct tracer *tracer = tenon_allocate(&shape, sizeof *tracer);

    tracer->stack = NULL;
    ((struct stackful_frame *)data)->tracer = tracer;
}

static TENON_NOINLINE struct call_stack *start(struct stackful_frame *frame, tenon_resume_fn *body)
{
    tenon_direct *call = frame->direct.call;
    bool is_traced = TENON_HAS_HEAP && (!call->signature->parallel || record_is_boxed(call));
    struct call_stack *stack =
        !is_traced || tenon_protect(make_tracer, frame) ? take_stack() : NULL;

    if (!stack) {
        record_set_error(call, 309, NULL);
        record_set_detail(call,
                          record_printf(call, "no stack is left, with %d stackful calls unfinished",
                                        (int)stacks_made));
        return NULL;
    }
    if (is_traced)
        ((struct tracer *)frame->tracer)->stack = stack;
    stack->side.is_traced = is_traced;
    stack->side.taker = NULL;
    stack->frame = &frame->direct.header;
    stack->signature = call->signature;
    stack->is_parallel = call->signature->parallel;
    stack->job = body;
    stack->is_wanted = true;
    stack->has_yielded_unlocked = false;
    stack->link.callee = stack->frame->callee;
    stack->running_frame = stack->catcher.running_frame = &stack->link;
    return frame->stack = stack;
}

/* Switching. */

/* These two run the stack until it yields, or its job returns. */
static TENON_ALWAYS_INLINE void *begin_entering(struct call_stack *stack, tenon_direct *call)
{
    stack->listener = listener;
    listener = stack->is_parallel ? call : NULL;
    stack->is_running = true;
    if (TENON_HAS_HEAP)
        stack->lock_depth = lock_depth();
    if (has_lock(stack)) {
        stack->catcher.outer = innermost_catcher;
        stack->link.outer = tenon_running_frame;
        innermost_catcher = &stack->catcher;
        tenon_running_frame = stack->running_frame;
    }
    return enter_side_stack(&stack->side);
}

static TENON_ALWAYS_INLINE void end_entering(struct call_stack *stack, void *top)
{
    after_side_stack(&stack->side, top);
    if (has_lock(stack)) {
        stack->running_frame = tenon_running_frame;
        tenon_running_frame = stack->link.outer;
        innermost_catcher = stack->catcher.outer;
    }
    stack->is_running = false;
    listener = stack->listener;
}

/* A callback sets an error and tells its library to stop, but the library may call back again. So
 * an error outlasts any yield, for the body to raise. */

static bool uses_pending_error(const struct call_stack *stack)
{
    return TENON_HAS_HEAP && !stack->is_parallel;
}

static TENON_COLD void keep_error(struct call_stack *stack, const struct tenon_report *report)
{
    if (!uses_pending_error(stack)) {
        const char *text = report->number < 0 ? report->text : report->detail;

        free(stack->error_text);
        stack->error_text = text ? strdup(text) : NULL;
        stack->error.number = report->number;
    } else {
        stack->error = tenon_pending;
    }
}

static TENON_COLD void restore_error(const struct call_stack *stack, tenon_direct *call)
{
    if (uses_pending_error(stack)) {
        tenon_pending = stack->error;
        return;
    }
    if (stack->error_text)
        record_set_text(call, record_printf(call, "%s", stack->error_text));
    if (stack->error.number > 0)
        record_set_error(call, stack->error.number, NULL);
}

static const tenon_yielded error = {.status = TENON_ERROR};

static TENON_NOINLINE const tenon_yielded *conclude(struct call_stack *stack, tenon_direct *call)
{
    /* A fatal error must stay one that no handler can take. */
    if (TENON_HAS_HEAP && stack->has_thrown && !stack->is_parallel)
        tenon_throw();
    if (!stack->has_yielded_unlocked)
        return stack->yielded;
    record_set_text(call, "yield was used in 'unlocked': leave that out, or say 'parallel'");
    return &error;
}

static TENON_NOINLINE void *resume_slowly(struct stackful_frame *frame, tenon_resume_fn *body)
{
    tenon_direct *call = frame->direct.call;
    struct call_stack *stack = frame->stack ? frame->stack : start(frame, body);

    if (!stack)
        return NULL;
    call->report = NULL;
    if (uses_pending_error(stack)) {
        stack->error_number = tenon_pending.number;
        tenon_pending.number = 0;
    }
    if (TENON_UNLIKELY(stack->error.number))
        restore_error(stack, call);
    return begin_entering(stack, call);
}

static TENON_NOINLINE const tenon_yielded *arrive_slowly(struct stackful_frame *frame, void *top)
{
    struct call_stack *stack = frame->stack;

    if (!stack)
        return &error;
    end_entering(stack, top);

    tenon_direct *call = frame->direct.call;

    if (TENON_UNLIKELY(uses_pending_error(stack) ? tenon_pending.number
                                                 : call->report && call->report->number))
        keep_error(stack, call->report);
    else if (uses_pending_error(stack))
        tenon_pending.number = stack->error_number;
    return TENON_LIKELY(stack->job) ? stack->yielded : conclude(stack, call);
}

/* This and the next take the usual step of a parallel call with no frame of their own. */
void *tenon_resume_stack(tenon_frame *header, tenon_resume_fn *body)
{
    struct stackful_frame *frame = (struct stackful_frame *)header;
    struct call_stack *stack = frame->stack;

    if (TENON_UNLIKELY(!stack || uses_pending_error(stack) || stack->error.number))
        return resume_slowly(frame, body);
    frame->direct.call->report = NULL;
    return begin_entering(stack, frame->direct.call);
}

const tenon_yielded *tenon_after_resume(tenon_frame *header, void *top)
{
    struct stackful_frame *frame = (struct stackful_frame *)header;
    struct call_stack *stack = frame->stack;

    if (TENON_UNLIKELY(!stack || uses_pending_error(stack) || !stack->job || stack->side.errand ||
                       frame->direct.call->report))
        return arrive_slowly(frame, top);
    end_entering(stack, top);
    return stack->yielded;
}

/* The call's outcome is settled by now, so what the stack goes on to report is set aside. */
static void finish(struct call_stack *stack, struct stackful_frame *frame, tenon_resume_fn *cleanup)
{
    tenon_direct between_steps, *const call = frame->direct.call;
    struct tenon_report *report = call ? call->report : NULL;

    tenon_open_boxed(&between_steps, stack->signature);
    frame->direct.call = call ? call : &between_steps;
    frame->direct.call->report = NULL;
    stack->is_wanted = false;
    if (stack->job)
        end_entering(stack, begin_entering(stack, frame->direct.call));
    stack->has_thrown = false;
    if ((stack->job = cleanup))
        end_entering(stack, begin_entering(stack, frame->direct.call));
    if ((frame->direct.call = call))
        call->report = report;
    record_release(&between_steps, NULL, NULL);
}

void tenon_end_stack(tenon_frame *header, tenon_resume_fn *cleanup)
{
    struct stackful_frame *frame = (struct stackful_frame *)header;
    struct call_stack *stack = frame->stack;

    /* It can be running only if the program is ending from inside the call. */
    if (!stack || stack->is_running) {
        if (cleanup)
            cleanup(header, NULL);
        return;
    }
    if (stack->job || cleanup)
        finish(stack, frame, cleanup);

    bool has_thrown = cleanup && stack->has_thrown;

    if (has_lock(stack))
        ((struct tracer *)frame->tracer)->stack = NULL;
    frame->stack = NULL;
    free(stack->error_text);
    stack->error_text = NULL;
    stack->error.number = 0;
    give_back(stack);
    if (TENON_HAS_HEAP && has_thrown)
        tenon_throw();
}

/* Yielding. */

static const char astray[] = "yield was used while no stackful function was running, or in a call "
                             "that one had made through the runtime";

/* Nothing could leave the stack in the middle of such a call, which has state of its own. */
static TENON_ALWAYS_INLINE bool is_innermost(const struct call_stack *stack)
{
    return !TENON_HAS_HEAP || (lock_depth() == stack->lock_depth &&
                               (!has_lock(stack) || innermost_catcher == &stack->catcher));
}

static TENON_COLD void *refuse(struct call_stack *stack)
{
    if (stack && has_lock(stack) && lock_depth() == 0) {
        stack->has_yielded_unlocked = true;
        stack->is_wanted = false;
    } else if (listener) {
        record_set_text(listener, astray);
    } else if (TENON_HAS_HEAP && lock_depth() > 0 && innermost_catcher) {
        tenon_errorf("%s", astray);
        tenon_raise(0, NULL);
    }
    return NULL;
}

/* What a step has to report, it reports by ending. */
static bool is_taken(const struct call_stack *stack)
{
    tenon_direct *call = ((tenon_direct_frame *)stack->frame)->call;
    struct taker *taker = stack->side.taker;

    if (stack->yielded->status != TENON_RESULT || call->report)
        return false;
    if (tenon_give_yielded(call, stack->yielded, taker->types, taker->n_columns,
                           (tenon_lent){.count = -1}, taker->slots) &&
        taker->take(taker))
        return true;
    call->report = NULL;
    return false;
}

static TENON_NOINLINE void *offer(struct call_stack *stack)
{
    return is_taken(stack) ? stack->side.fiber.caller.top
                           : platform_leave_fiber(&stack->side.fiber);
}

void *tenon_yield(const tenon_yielded *yielded)
{
    struct call_stack *stack = (struct call_stack *)running_side;

    if (TENON_UNLIKELY(!stack || !is_innermost(stack)))
        return refuse(stack);
    if (TENON_UNLIKELY(!stack->is_wanted))
        return NULL;
    stack->yielded = yielded;
    return TENON_UNLIKELY(stack->side.taker) ? offer(stack)
                                             : platform_leave_fiber(&stack->side.fiber);
}

bool tenon_after_yield(void *top)
{
    struct call_stack *stack = (struct call_stack *)running_side;

    if (TENON_UNLIKELY(!top))
        return false;
    stack->side.fiber.caller.top = top;
    return stack->is_wanted;
}

bool tenon_yielded_astray(const tenon_direct *call)
{
    return call->report->text == astray;
}
