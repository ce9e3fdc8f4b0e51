/* What rtt puts round each C function that holds the author's code, if it is asked to. It defines
 * TENON_CATCHES for --exceptions and TENON_CHECKS_MEMORY for --check-memory, each as 0 or 1.
 * No other plugin includes this.
 *
 * The checks are outside the `try`, so they end in the usual way however the body does. */
#ifndef TENON_WRAPPERS_H
#define TENON_WRAPPERS_H

#include "cxx/catch.h"
#include "rtl.h"

/* One call of such a function. */
typedef struct tenon_step {
    void *first; /* Its first parameter: a callee, a record, a frame or a handle's body. */
    const struct descrip *args;
    int argc;
    dptr result;

    void (*body)(void *step);
    bool catches, is_locked, is_cleanup;
    bool is_aside; /* It runs on a stackful function's stack, within steps that do the checking. */

    /* Each may be NULL. */
    tenon_direct **record;        /* Where a parallel function's errors go, by the time of one. */
    tenon_view **views;           /* Where a generator's start leaves its views. */
    tenon_exceptions *exceptions; /* Those of the stack that this resumes. */

    tenon_checks *checks;
    tenon_outcome outcome;
} tenon_step;

/* Frees `text`, unless the runtime throws for want of memory. */
static TENON_COLD void tenon_report_wrapped(tenon_direct *record, bool is_cleanup, int number,
                                            char *text)
{
    if (is_cleanup) {
        tenon_fail_cleanup(text ? text : "Out of memory");
    } else {
        tenon_direct *outer = tenon_listen(record);

        if (text)
            tenon_errorf("%s", text);
        tenon_set_error(text ? number : 309, NULL);
        tenon_listen(outer);
    }
    free(text);
}

static TENON_ALWAYS_INLINE void tenon_end_with_error(tenon_step *step, int number, char *text)
{
    tenon_report_wrapped(step->record ? *step->record : NULL, step->is_cleanup, number, text);
    step->outcome.status = TENON_ERROR;
}

#if TENON_CATCHES

/* Under the lock the runtime may throw an error of its own, and then `unwinder` has the C++ frames
 * unwound before that goes on. */
static TENON_ALWAYS_INLINE void tenon_catch(tenon_step *step, void *data)
{
    const bool is_locked = TENON_HAS_HEAP && step->is_locked;
    tenon_unwinder unwinder;
    char *text;

    if (is_locked) {
        unwinder.header.callee = (void *)&unwinder;
        unwinder.header.cleanup = NULL;
        unwinder.header.outer = tenon_running_frame;
        unwinder.unwind = tenon_throw_jump;
        tenon_running_frame = &unwinder.header;
    }
    if (step->exceptions)
        tenon_swap_exceptions(step->exceptions);

    int ending = tenon_try(step->body, data, &text);

    if (step->exceptions)
        tenon_swap_exceptions(step->exceptions);
    if (is_locked) {
        tenon_running_frame = unwinder.header.outer;
        if (TENON_UNLIKELY(ending == TENON_JUMPED))
            tenon_throw();
    }
    if (TENON_UNLIKELY(ending != TENON_FINISHED))
        tenon_end_with_error(step, ending == TENON_EXHAUSTED ? 309 : 0, text);
}

#endif

static TENON_ALWAYS_INLINE void tenon_take_step(tenon_step *step)
{
#if TENON_CATCHES
    if (step->catches) {
        tenon_catch(step, step);
        return;
    }
#endif
    step->body(step);
}

static inline tenon_status tenon_take_checked_step(void *data, tenon_checks *checks)
{
    tenon_step *step = data;

    step->checks = checks;
    tenon_take_step(step);
    return step->outcome.status;
}

static TENON_ALWAYS_INLINE tenon_outcome tenon_wrap(tenon_step *step)
{
    char *mistake;

    if (!TENON_CHECKS_MEMORY || step->is_aside) {
        tenon_take_step(step);
    } else if ((mistake = tenon_run_checked(tenon_take_checked_step, step, step->is_locked,
                                            step->views))) {
        tenon_end_with_error(step, 0, mistake);
    }
    return step->outcome;
}

/* For a parallel function, whose cleanup the runtime does not run. */
static inline tenon_outcome tenon_after_cleanup(tenon_direct *_call, tenon_outcome outcome)
{
    return outcome.status == TENON_RESULT || TENON_REPORTING(tenon_cleanups_succeeded())
               ? outcome
               : TENON_OUTCOME(TENON_ERROR);
}

/* The rest of rtt's vocabulary, which adds the names `_step` and `_checks`. */
#define TENON_CHECKS TENON_UNUSED tenon_checks *_checks
#define TENON_RECORD_IN(header) (((tenon_direct_frame *)(header))->call)
#define TENON_AFTER_CLEANUP(outcome) tenon_after_cleanup(TENON_RECORD_IN(_header), outcome)

#if TENON_CATCHES

static inline void tenon_relock_parked(tenon_parked *const *parked)
{
    tenon_relock(*parked);
}

#undef TENON_UNLOCK
#undef TENON_RELOCK
#define TENON_UNLOCK \
    __attribute__((cleanup(tenon_relock_parked))) tenon_parked *const _parked = tenon_unlock()
#define TENON_RELOCK (void)_parked

/* An exception must not cross the runtime's frames, so `protect` catches it too. */
static inline void tenon_run_protected(void *data)
{
    tenon_step *step = data;

    tenon_catch(step, step->first);
    if (step->outcome.status == TENON_ERROR)
        tenon_throw();
}

static inline bool tenon_protect_catching(void (*body)(void *data), void *data)
{
    tenon_step step = {.first = data, .body = body, .is_locked = true};

    return tenon_protect(tenon_run_protected, &step);
}

#undef tenon_protect
#define tenon_protect tenon_protect_catching

#endif

#if TENON_CHECKS_MEMORY

#define TENON_SITE(what, name) ((tenon_site){what, name, __FILE__, __LINE__})

/* A generator that has no cleanup owes this one. */
#define TENON_OWE_VIEWS(outcome, forget)  \
    _header->cleanup = forget;            \
    if ((outcome).status != TENON_RESULT) \
    forget(_header)

static inline void *tenon_new_fenced_handle(const tenon_handle_type *type)
{
    return tenon_fence_handle(NULL, tenon_new_handle(type));
}

static inline void *tenon_new_fenced_direct(tenon_checks *checks, tenon_direct *call,
                                            const tenon_handle_type *type)
{
    void *body = tenon_direct_new(call, type);

    return checks ? tenon_fence_handle(checks, body) : body;
}

static inline void *tenon_fenced_space(tenon_checks *checks, tenon_direct *call, size_t count,
                                       size_t size, tenon_site site)
{
    if (count > PTRDIFF_MAX / size)
        return tenon_result_space(call, count, size);

    char *room = tenon_result_space(call, count * size + TENON_ROOM_FOR_FENCES, 1);

    return room ? tenon_fence_within(checks, room, count * size, site) : NULL;
}

#undef tenon_alcstr
#undef tenon_dealcstr
#undef tenon_reserve
#undef tenon_new_handle
#undef tenon_direct_new
#undef TENON_RESULT_SPACE
#define tenon_alcstr(bytes, n) \
    tenon_fenced_alcstr(bytes, n, TENON_SITE("the memory from", "alcstr"))
#define tenon_dealcstr tenon_fenced_dealcstr
#define tenon_reserve tenon_fenced_reserve
#define tenon_new_handle tenon_new_fenced_handle
#define tenon_direct_new(call, type) tenon_new_fenced_direct(_checks, call, type)
#define TENON_RESULT_SPACE(count)                                                  \
    TENON_NEEDED(tenon_fenced_space(_checks, _call, count, sizeof(union _element), \
                                    TENON_SITE("the memory from", "result_space")))

#endif

#endif
