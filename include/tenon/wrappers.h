/* What rtt puts round each C function that holds the author's code, if it is asked to. It defines
 * TENON_HAS_EXCEPTIONS for --exceptions and TENON_CHECKS_MEMORY for --check-memory, each as 0 or 1.
 * No other plugin includes this.
 *
 * The checks are outside the `try`, so they end in the usual way however the body does. */
#ifndef TENON_WRAPPERS_H
#define TENON_WRAPPERS_H

#include "cxx/catch.h"
#include "rtl.h"

#define TENON_RECORD_IN(header) (((tenon_direct_frame *)(header))->call)

/* One call of such a function. */
typedef struct tenon_step {
    void *first; /* Its first parameter: a callee, a record, a frame or a handle's body. */
    const struct descrip *args;
    int argc;
    dptr result;
    tenon_checks *checks;
    tenon_outcome outcome;
} tenon_step;

/* How to make it. This is passed by value, so that its constants fold. */
typedef struct tenon_wrapping {
    void (*body)(void *step);
    bool catches, is_locked, is_cleanup;
    bool is_aside; /* It runs on a stackful function's stack, within steps that do the checking. */

    /* Each may be NULL. */
    tenon_direct *record;         /* Where a parallel function's errors go. */
    tenon_view **views;           /* Where a generator's start leaves its views. */
    tenon_exceptions *exceptions; /* Those of the stack that this resumes. */
} tenon_wrapping;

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

/* A stackful function's record may be another after each yield, so it is looked up afresh. */
static TENON_ALWAYS_INLINE void tenon_end_with_error(tenon_step *step, tenon_wrapping how,
                                                     int number, char *text)
{
    tenon_report_wrapped(how.record && how.is_aside ? TENON_RECORD_IN(step->first) : how.record,
                         how.is_cleanup, number, text);
    step->outcome.status = TENON_ERROR;
}

/* Under the lock the runtime may throw an error of its own, and then `unwinder` has the C++ frames
 * unwound before that goes on. */
static TENON_ALWAYS_INLINE void tenon_take_step(tenon_step *step, tenon_wrapping how)
{
#if TENON_HAS_EXCEPTIONS
    if (how.catches) {
        const bool is_locked = TENON_HAS_HEAP && how.is_locked;
        tenon_unwinder unwinder;
        char *text;

        if (is_locked) {
            unwinder.header.callee = (void *)&unwinder;
            unwinder.header.cleanup = NULL;
            unwinder.header.outer = tenon_running_frame;
            unwinder.unwind = tenon_throw_jump;
            tenon_running_frame = &unwinder.header;
        }

        int ending = how.exceptions ? tenon_try_apart(how.body, step, &text, how.exceptions)
                                    : tenon_try(how.body, step, &text);

        if (is_locked)
            tenon_running_frame = unwinder.header.outer;
        if (TENON_LIKELY(ending == TENON_FINISHED))
            return;
        if (is_locked && ending == TENON_JUMPED)
            tenon_throw();
        tenon_end_with_error(step, how, ending == TENON_EXHAUSTED ? 309 : 0, text);
        return;
    }
#endif
    how.body(step);
}

typedef struct tenon_wrapped {
    tenon_step *step;
    tenon_wrapping how;
} tenon_wrapped;

static inline tenon_status tenon_take_checked_step(void *data, tenon_checks *checks)
{
    const tenon_wrapped *wrapped = data;

    wrapped->step->checks = checks;
    tenon_take_step(wrapped->step, wrapped->how);
    return wrapped->step->outcome.status;
}

static TENON_ALWAYS_INLINE void tenon_wrap(tenon_step *step, tenon_wrapping how)
{
    char *mistake;

    if (!TENON_CHECKS_MEMORY || how.is_aside)
        tenon_take_step(step, how);
    else if ((mistake = tenon_run_checked(tenon_take_checked_step, &(tenon_wrapped){step, how},
                                          how.is_locked, how.views)))
        tenon_end_with_error(step, how, 0, mistake);
}

/* For a parallel function, whose cleanup the runtime does not run. */
static inline tenon_outcome tenon_after_cleanup(tenon_direct *_call, tenon_outcome outcome)
{
    return outcome.status == TENON_RESULT || TENON_REPORTING(tenon_cleanups_succeeded())
               ? outcome
               : TENON_OUTCOME(TENON_ERROR);
}

/* The rest of rtt's vocabulary, which adds the names `_step`, `_how` and `_checks`. */
#define TENON_CHECKS TENON_UNUSED tenon_checks *_checks
#define TENON_AFTER_CLEANUP(outcome) tenon_after_cleanup(TENON_RECORD_IN(_header), outcome)

#if TENON_HAS_EXCEPTIONS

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
typedef struct tenon_protected {
    tenon_step step;
    void (*body)(void *data);
} tenon_protected;

static inline void tenon_enter_protected(void *step)
{
    ((tenon_protected *)step)->body(((tenon_step *)step)->first);
}

static inline void tenon_run_protected(void *step)
{
    tenon_take_step(step,
                    (tenon_wrapping){tenon_enter_protected, .catches = true, .is_locked = true});
    if (((tenon_step *)step)->outcome.status == TENON_ERROR)
        tenon_throw();
}

static inline bool tenon_protect_catching(void (*body)(void *data), void *data)
{
    return tenon_protect(tenon_run_protected, &(tenon_protected){{.first = data}, body});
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
