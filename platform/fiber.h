/* Fibers: C stacks that one thread at a time enters, and that it leaves again in the middle of a
 * call. Debuggers, Valgrind and the sanitizers are told of each. */
#ifndef TENON_PLATFORM_FIBER_H
#define TENON_PLATFORM_FIBER_H

#include "platform/thread.h"

/* Where a stack stands while its thread is elsewhere. All its frames and registers lie at or above
 * `top`, or else in the frames that platform_detached_frames() gave. */
struct platform_pause {
    char *top;
    void *detached_frames;
};

/* It must not move. Its own code may go on in another thread, and so must not rely on the address
 * of a thread-local variable from before it last left. */
struct platform_fiber {
    struct platform_stack stack;  /* Known once it has been entered. */
    struct platform_pause own;    /* Once it has left. */
    struct platform_pause caller; /* Until then. */

    /* The rest is private. */
    void (*run)(struct platform_fiber *fiber);
    void *handle, *callers_handle; /* Windows's, or ThreadSanitizer's. */
    const void *callers_low;
    size_t callers_size;
    unsigned valgrind_id;
    bool is_watched;
};

/* Makes a stack of `size` bytes, a multiple of PLATFORM_MEMORY_UNIT, with a guard below it.
 * Entering calls `run`, and returning from that leaves; entering again then calls it afresh. */
bool platform_make_fiber(struct platform_fiber *fiber, size_t size,
                         void (*run)(struct platform_fiber *fiber));

/* `run` must not be in progress. */
void platform_free_fiber(struct platform_fiber *fiber);

/* Entering returns once the fiber has left, and leaving once it has been entered again. */
#ifdef _WIN32
void platform_enter_fiber(struct platform_fiber *fiber);
void platform_leave_fiber(struct platform_fiber *fiber);
#else
/* Boost.Context's, whose header is C++. A context is the top of a stack that has been left. */
struct fcontext_transfer {
    void *context, *data;
};

#pragma GCC visibility push(hidden)
void *make_fcontext(void *high, size_t size, void (*start)(struct fcontext_transfer));
struct fcontext_transfer jump_fcontext(void *context, void *data);
#pragma GCC visibility pop

void platform_enter_watched_fiber(struct platform_fiber *fiber);
void platform_leave_watched_fiber(struct platform_fiber *fiber);

/* These are inline since each return that follows a switch is mispredicted. */

static inline void platform_enter_fiber(struct platform_fiber *fiber)
{
    if (__builtin_expect(fiber->is_watched, 0))
        platform_enter_watched_fiber(fiber);
    else
        fiber->own.top = jump_fcontext(fiber->own.top, fiber).context;
}

static inline void platform_leave_fiber(struct platform_fiber *fiber)
{
    if (__builtin_expect(fiber->is_watched, 0))
        platform_leave_watched_fiber(fiber);
    else
        fiber->caller.top = jump_fcontext(fiber->caller.top, fiber).context;
}
#endif

#endif
