/* The C stacks that hold roots: the running thread's, and those of calls that are parked. */
#ifndef RUNTIME_HEAP_STACKS_H
#define RUNTIME_HEAP_STACKS_H

#include "platform/thread.h"
#include "runtime/heap/heap.h"

/* Where on its stack the thread that holds the lock entered the runtime. */
extern TENON_HIDDEN const char *entry_frame;

/* This thread's own stack, once it is known, and how low in it a call still leaves room enough. */
extern TENON_HIDDEN PLATFORM_THREAD_LOCAL struct platform_stack thread_stack;
extern TENON_HIDDEN PLATFORM_THREAD_LOCAL const char *safe_floor;

/* An address that stands for the calling thread. */
static inline const void *this_thread(void)
{
    return &thread_stack;
}

bool measure_stack(void);

/* For a call that may not have the lock, and so cannot ask about any other stack. */
bool is_own_stack_spent(void);

/* tenon_check_stack(), but it leaves its error pending instead of throwing it. */
static inline bool has_stack(void)
{
    const char *here = __builtin_dwarf_cfa();

    return TENON_LIKELY(safe_floor < here && here < thread_stack.high) || measure_stack();
}

/* Set once a host has made a value without taking the lock for longer, as a program with one thread
 * may. Until then, no frame outside the runtime's entry holds a value that is needed. */
extern TENON_HIDDEN bool hosts_rely_on_locals;

/* Collects, when all the calls that are in progress are parked. */
void collect_outside_calls(void);

void mark_stack(struct platform_stack stack, void *detached_frames);

/* The start of a record, all of which is scanned while it is parked. */
struct parked_stack {
    struct parked_stack *next, **link;
    struct parked_stack *outer; /* The `unlocked` region that the thread was already in. */
    const void *thread;
    const char *entry_frame;
    struct platform_stack extent; /* What to scan where it is. */
    bool is_copied;               /* A later record has a copy of that. */
    void *detached_frames;
    const struct side_stack *side; /* That `extent` is on. Its callers are scanned too. */
    char *end_of_first;
    size_t size, room; /* Of the record, with the copy of the stack that follows it. */
};

/* Each makes a record of `size` bytes, or gives NULL. After the first, the stack stays where it is
 * and may go on changing. The second is for a host that may move it away, as greenlets do. */
void *park_stack(size_t size);
void *copy_stack(size_t size);

/* Frees the record too. */
void unpark_stack(struct parked_stack *stack);

/* In a forked child, where the other threads and their stacks are gone. */
void forget_other_threads(void);

/* Replaces the run that strings are allocated from, and returns the old one. That stays whole for
 * as long as it is kept in memory that is scanned. */
tenon_run exchange_string_run(tenon_run run);

#endif
