/* What the runtime needs to know and do about threads. */
#ifndef TENON_PLATFORM_THREAD_H
#define TENON_PLATFORM_THREAD_H

#include <stdbool.h>
#include <stddef.h>

#if defined _WIN32 || defined TENON_PACKAGE
#define PLATFORM_THREAD_LOCAL _Thread_local
#else
/* One instruction an access, even in a library opened by dlopen(). All such libraries share room
 * for a few words, so packages, of which a process may have any number, do without. */
#define PLATFORM_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#endif

/* The process's one mutex. It is not recursive. */
void platform_lock(void);
bool platform_try_lock(void);
void platform_unlock(void);

/* Unlocks it in a forked child, whichever thread had it. */
void platform_renew_lock(void);

/* Sleeps for about a millisecond. */
void platform_nap(void);

/* The second acts as a full memory barrier in every thread. It needs the first to be true. */
bool platform_can_fence_all_threads(void);
void platform_fence_all_threads(void);

/* Has these called around each fork(), where there is such a thing. */
void platform_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* The calling thread's own stack, which grows down from `high`. Both are NULL if it is unknown. */
struct platform_stack {
    char *low, *high;
};

struct platform_stack platform_thread_stack(void);

/* memcpy() of whole words, which sanitizers allow although it reads between locals. */
void platform_copy_stack(void *to, const void *from, size_t size);

/* AddressSanitizer may keep a thread's locals in frames away from its stack. The first function
 * identifies the calling thread's set of them, and is NULL if there is none. The second finds the
 * frame that `address` is in, if any. */
void *platform_detached_frames(void);
bool platform_find_detached_frame(void *frames, void *address, struct platform_stack *frame);

#endif
