/* A host's calls. These are the hot entries. Each is written once, and compiled both for the usual
 * outermost entry and, out of line, for any other. */
#include "runtime/call/errors.h"
#include "runtime/call/generator.h"
#include "runtime/call/lock.h"
#include "runtime/classes/counted.h"
#include "runtime/heap/drops.h"
#include "runtime/host/entry.h"

/* The generators that hosts hold, newest first. */
static tenon_generator *held;

static void trace_held(void)
{
    for (tenon_generator *generator = held; generator; generator = generator->next) {
        generator->outlived_drop |= is_collecting_drops && generator->state != GENERATOR_DONE;
        tenon_mark_block(generator);
    }
}

/* For a generator that has ended. */
static TENON_ALWAYS_INLINE void drop_arguments(tenon_generator *generator)
{
    if (TENON_UNLIKELY(generator->outlived_drop)) {
        generator->outlived_drop = false;
        note_drop(generator->frame.callee->function);
    }
}

static bool is_scalar(const tenon_value *value)
{
    return value->dword < 0 && value->dword >= TENON_REAL;
}

static TENON_ALWAYS_INLINE void forget_reason(void)
{
    tenon_pending.is_draft = false;
    if (TENON_UNLIKELY(StrLen(tenon_reason) > 0))
        StrLen(tenon_reason) = 0;
}

static TENON_NOINLINE int leave_slowly_with(int status)
{
    leave_slowly();
    return status;
}

/* Releases the lock, unless the host may keep it and there is something to keep it for. */
static TENON_ALWAYS_INLINE int finish(int status, bool may_hold, bool leaves_something)
{
    if (may_hold && leaves_something)
        return status | TENON_HOLDING;
    return leave_quickly() ? status : leave_slowly_with(status);
}

static TENON_NOINLINE int finish_without_result(int status, const struct b_proc *callee,
                                                bool may_hold)
{
    if (status == TENON_ERROR && callee)
        host_blame(callee);
    return finish(status, may_hold, status == TENON_ERROR || StrLen(tenon_reason) > 0);
}

static TENON_ALWAYS_INLINE int call_locked(struct catcher *catcher, tenon_value callable,
                                           const tenon_value *args, int argc, tenon_value *result,
                                           bool may_hold)
{
    forget_reason();

    int status = take_first_result(catcher, callable, args, argc, result);

    if (TENON_LIKELY(status == TENON_RESULT))
        return finish(TENON_RESULT, may_hold, TENON_UNLIKELY(!is_scalar(result)));
    return finish_without_result(status,
                                 callable.dword == D_Proc    ? &ProcBlk(callable)
                                 : callable.dword == D_Methp ? MethpBlk(callable).proc
                                                             : NULL,
                                 may_hold);
}

static TENON_NOINLINE int call_generally(tenon_value callable, const tenon_value *args, int argc,
                                         tenon_value *result, bool may_hold)
{
    struct catcher catcher;

    if (!enter_runtime(true))
        return TENON_ERROR;
    return call_locked(&catcher, callable, args, argc, result, may_hold);
}

static TENON_ALWAYS_INLINE int call(tenon_value callable, const tenon_value *args, int argc,
                                    tenon_value *result, bool may_hold)
{
    if (TENON_LIKELY(callable.dword == D_Proc && enter_outermost()))
        return call_locked(&outermost_catcher, callable, args, argc, result, may_hold);
    return call_generally(callable, args, argc, result, may_hold);
}

tenon_status tenon_call(tenon_value callable, const tenon_value *args, int argc,
                        tenon_value *result)
{
    return (tenon_status)call(callable, args, argc, result, false);
}

int tenon_call_holding(tenon_value callable, const tenon_value *args, int argc, tenon_value *result)
{
    return call(callable, args, argc, result, true);
}

tenon_generator *tenon_start(tenon_value callable, const tenon_value *args, int argc)
{
    static tenon_tracer tracer = {.trace = trace_held};
    static bool tracing;

    if (TENON_UNLIKELY(!enter_runtime(true)))
        return NULL;
    if (TENON_UNLIKELY(!tracing)) {
        tenon_add_tracer(&tracer);
        tracing = true;
    }

    tenon_generator *generator = new_generator(callable, args, argc);

    if (generator) {
        generator->tracked = true;
        generator->link = &held;
        generator->next = held;
        if (held)
            held->link = &generator->next;
        held = generator;
    }
    leave_runtime();
    return generator;
}

tenon_generator *tenon_restart(tenon_generator *generator, tenon_value callable,
                               const tenon_value *args, int argc)
{
    if (TENON_UNLIKELY(!enter_runtime(true)))
        return NULL;
    if (TENON_LIKELY(can_hold(generator, callable, argc) && generator->state == GENERATOR_DONE))
        prepare_generator(generator, &ProcBlk(callable), NULL, args, argc);
    else
        generator = tenon_close(generator) ? tenon_start(callable, args, argc) : NULL;
    leave_runtime();
    return generator;
}

static TENON_ALWAYS_INLINE int resume_locked(struct catcher *catcher, tenon_generator *generator,
                                             tenon_value *result, bool may_hold)
{
    forget_reason();

    int status = take_next_result(catcher, generator, result);

    if (TENON_UNLIKELY(status != TENON_RESULT)) {
        if (status == TENON_FAILED)
            generator->latest.dword = D_Null;
        drop_arguments(generator);
        return finish_without_result(status, generator->frame.callee, may_hold);
    }
    if (TENON_LIKELY(is_scalar(result)))
        return finish(status, may_hold, false);
    tenon_copy(&generator->latest, result);
    return finish(status, may_hold, !IsString(*result));
}

static TENON_NOINLINE int resume_generally(tenon_generator *generator, tenon_value *result,
                                           bool may_hold)
{
    struct catcher catcher;

    if (!enter_runtime(true))
        return TENON_ERROR;
    return resume_locked(&catcher, generator, result, may_hold);
}

static TENON_ALWAYS_INLINE int resume(tenon_generator *generator, tenon_value *result,
                                      bool may_hold)
{
    if (TENON_LIKELY(enter_outermost()))
        return resume_locked(&outermost_catcher, generator, result, may_hold);
    return resume_generally(generator, result, may_hold);
}

tenon_status tenon_resume(tenon_generator *generator, tenon_value *result)
{
    return (tenon_status)resume(generator, result, false);
}

int tenon_resume_holding(tenon_generator *generator, tenon_value *result)
{
    return resume(generator, result, true);
}

static TENON_ALWAYS_INLINE bool stop(tenon_generator *generator)
{
    bool cleaned = generator->state == GENERATOR_DONE || stop_generator(generator);

    if (!cleaned)
        host_blame(generator->frame.callee);
    drop_arguments(generator);
    return cleaned;
}

bool tenon_stop(tenon_generator *generator)
{
    if (!enter_runtime(true))
        return false;

    bool cleaned = stop(generator);

    leave_runtime();
    return cleaned;
}

bool tenon_close(tenon_generator *generator)
{
    if (!generator)
        return true;
    if (!enter_runtime(true))
        return false;

    bool cleaned = stop(generator);

    *generator->link = generator->next;
    if (generator->next)
        generator->next->link = generator->link;
    generator->link = NULL;
    if (generator->state == GENERATOR_DONE)
        spare_generator = generator;
    leave_runtime();
    return cleaned;
}

static void finish_drop(struct tenon_task *task)
{
    tenon_close((tenon_generator *)((char *)task - offsetof(tenon_generator, drop)));
}

void tenon_drop(tenon_generator *generator)
{
    if (generator) {
        generator->drop.run = finish_drop;
        tenon_defer(&generator->drop);
    }
}

static void close_everything(void *unused)
{
    (void)unused;

    /* Generators first, since they may be using handles. A cleanup may release or start any of
     * them; if that is the one we stand on, the walk begins again. */
    for (tenon_generator *generator = held; generator;) {
        tenon_close_iterator(generator);
        generator = generator->link ? generator->next : held;
    }
    tenon_finalize_all();
    close_all_counted();
}

void tenon_shutdown(void)
{
    host_run(close_everything, NULL);
}
