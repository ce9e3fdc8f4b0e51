/* The runtime's one recursive lock.
 *
 * It is biased toward the first thread to take it, which uses no atomic instruction: it announces
 * that it is inside, then checks that the lock is not shared. A second thread makes the lock shared
 * for good, fences every thread so that one of the two must see the other's store, and waits for
 * the first to come out. From then on it is an ordinary mutex. */
#ifndef RUNTIME_CALL_LOCK_H
#define RUNTIME_CALL_LOCK_H

#include <stdatomic.h>

#include "runtime/heap/stacks.h"

#pragma GCC visibility push(hidden)
extern PLATFORM_THREAD_LOCAL bool is_favourite;
extern atomic_bool lock_is_shared;

/* How many times the favourite has entered, and so whether it is inside. Only it writes this. */
extern atomic_int favourite_depth;

bool enter_slowly(bool may_wait, const char *frame);
void leave_slowly(void);
#pragma GCC visibility pop

/* Runs `wait` without the runtime's lock, if this thread has it, and without the host's. */
void wait_unlocked(void (*wait)(void *data), void *data);

/* From a call with true until its match with false, tenon_unlock() lets no other thread in. */
void tenon_keep_lock(bool keep);

/* Takes the lock if this is the favourite, it is not inside already, and nothing else is due. */
static TENON_ALWAYS_INLINE bool enter_outermost(void)
{
    if (TENON_UNLIKELY(!is_favourite ||
                       atomic_load_explicit(&favourite_depth, memory_order_relaxed) > 0))
        return false;
    atomic_store_explicit(&favourite_depth, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (TENON_UNLIKELY(atomic_load_explicit(&lock_is_shared, memory_order_relaxed) ||
                       atomic_load_explicit(&tenon_finalizers_due, memory_order_relaxed))) {
        atomic_store_explicit(&favourite_depth, 0, memory_order_release);
        return false;
    }
    entry_frame = __builtin_dwarf_cfa();
    return true;
}

/* If so, it has the lock, and need not take it again for something that cannot wait or throw. */
static TENON_ALWAYS_INLINE bool is_favourite_inside(void)
{
    return is_favourite && atomic_load_explicit(&favourite_depth, memory_order_relaxed) > 0;
}

static TENON_ALWAYS_INLINE void add_to_depth(int change)
{
    atomic_store_explicit(&favourite_depth,
                          atomic_load_explicit(&favourite_depth, memory_order_relaxed) + change,
                          memory_order_release);
}

static TENON_ALWAYS_INLINE bool enter_runtime(bool may_wait)
{
    if (is_favourite_inside()) {
        add_to_depth(1);
        return true;
    }
    return TENON_LIKELY(enter_outermost()) || enter_slowly(may_wait, __builtin_dwarf_cfa());
}

/* Until the lock is shared, only the favourite can have it. */
static TENON_ALWAYS_INLINE bool leave_quickly(void)
{
    if (TENON_UNLIKELY(atomic_load_explicit(&lock_is_shared, memory_order_relaxed)))
        return false;
    add_to_depth(-1);
    return true;
}

static TENON_ALWAYS_INLINE void leave_runtime(void)
{
    if (!leave_quickly())
        leave_slowly();
}

#endif
