/* Catching thrown errors. A guarded call that throws gives TENON_ERROR, as if it had returned that.
 * Use tenon_protect(), except where its extra call would be a noticeable part of the work:
 *
 *     struct catcher catcher;
 *     start_catching(&catcher);
 *     status = guard_call(&catcher, ...);
 *     stop_catching(&catcher);
 *
 * In between, nothing may throw except under a guard. */
#ifndef RUNTIME_CALL_UNWIND_H
#define RUNTIME_CALL_UNWIND_H

#include "platform/guard.h"
#include "platform/jump.h"
#include "runtime/call/errors.h"

/* RETURN_GUARDED is a whole function's body: it calls `function` with up to four arguments, and
 * returns the status of its outcome, or TENON_ERROR if land() cuts it short. */
#ifdef PLATFORM_HAS_GUARD
typedef platform_guard landing;
#define land(landing) platform_cut_short(landing, TENON_ERROR)
#define FOUR_WORDS(a, b, c, d, ...) (word)(a), (word)(b), (word)(c), (word)(d)
#define RETURN_GUARDED(catcher, function, ...)                                   \
    return (tenon_status)platform_call_guarded(FOUR_WORDS(__VA_ARGS__, 0, 0, 0), \
                                               (void (*)(void))(function), (catcher)->landing)
#else
typedef platform_jump landing;
#define land platform_take_jump
#define RETURN_GUARDED(catcher, function, ...) \
    if (platform_set_jump((catcher)->landing)) \
        return TENON_ERROR;                    \
    return (function)(__VA_ARGS__).status
#endif

struct catcher {
    struct catcher *outer;
    tenon_frame *running_frame; /* The frames that a throw must leave alone. */
    landing landing;
};

#pragma GCC visibility push(hidden)
extern struct catcher *innermost_catcher;

/* For a call that is all that the lock's holder has entered the runtime for. There is nothing
 * around that to remember, so it starts and stops with one store. */
extern struct catcher outermost_catcher;
#pragma GCC visibility pop

static inline void start_catching(struct catcher *catcher)
{
    if (catcher != &outermost_catcher) {
        catcher->outer = innermost_catcher;
        catcher->running_frame = tenon_running_frame;
    }
    innermost_catcher = catcher;
}

static inline void stop_catching(const struct catcher *catcher)
{
    innermost_catcher = catcher == &outermost_catcher ? NULL : catcher->outer;
}

static inline tenon_status guard_call(struct catcher *catcher, struct b_proc *callee,
                                      const struct descrip *args, int argc, dptr result)
{
    RETURN_GUARDED(catcher, callee->function->call, callee, args, argc, result);
}

static inline tenon_status guard_start(struct catcher *catcher, tenon_frame *frame,
                                       const struct descrip *args, int argc, dptr result)
{
    RETURN_GUARDED(catcher, frame->callee->function->start, frame, args, argc, result);
}

static inline tenon_status guard_resume(struct catcher *catcher, tenon_frame *frame, dptr result)
{
    RETURN_GUARDED(catcher, frame->resume, frame, result);
}

#endif
