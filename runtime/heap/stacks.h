/* The C stacks that hold roots: the running thread's, and those of threads that are parked in an
 * `unlocked` region. */
#ifndef RUNTIME_HEAP_STACKS_H
#define RUNTIME_HEAP_STACKS_H

#include "platform/thread.h"
#include "runtime/heap/heap.h"

/* Where on its stack the thread that holds the lock entered the runtime. */
extern TENON_HIDDEN const char *entry_frame;

/* The part of this thread's own stack that is known to leave room enough below it. */
extern TENON_HIDDEN PLATFORM_THREAD_LOCAL struct platform_stack safe_stack;

bool measure_stack(void);

/* tenon_check_stack(), but it leaves its error pending instead of throwing it. */
static inline bool has_stack(void)
{
    const char *here = __builtin_dwarf_cfa();

    return TENON_LIKELY(safe_stack.low < here && here < safe_stack.high) || measure_stack();
}

struct parked_stack {
    struct parked_stack *next;
    const void *thread;
    struct platform_stack extent;
    void *detached_frames;
    size_t size;

    /* The thread's registers and newest frames, which go on changing while it is parked. */
    void *snapshot[128];
};

/* `stack` starts a record of `size` bytes, all of which is scanned while it is parked. */
void park_stack(struct parked_stack *stack, size_t size);
void unpark_stack(const struct parked_stack *stack);

/* In a forked child, where the other threads and their stacks are gone. */
void forget_other_threads(void);

/* Replaces the run that strings are allocated from, and returns the old one. That stays whole for
 * as long as it is kept in memory that is scanned. */
tenon_run exchange_string_run(tenon_run run);

#endif
