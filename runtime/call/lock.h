/* The runtime's one recursive lock. Whoever holds it may use the heap and run a plugin's code, and
 * no one waits for a host's own lock while holding it.
 *
 * It is a biased lock. The bias owner takes it with no atomic instruction: it announces that it is
 * inside, then checks that `lock_word` still names it. Any other thread takes a mutex and revokes
 * the bias: it changes that word, fences every thread so that one of the two must see the other's
 * store, and waits for the owner to come out. The first thread starts as the owner, and so becomes
 * any that takes the mutex many times in a row. */
#ifndef RUNTIME_CALL_LOCK_H
#define RUNTIME_CALL_LOCK_H

#include <stdatomic.h>

#include "runtime/heap/stacks.h"

/* One for each thread that has been the owner. It is never freed, since a thread that revokes the
 * bias reads it, and the owner may have ended. */
struct bias {
    atomic_int depth; /* How many times the thread has entered. Only it writes this. */
    const void *thread;
    struct bias *next;
};

/* `lock_word` is the address of the latest owner's bias, with these added. Either one sends the
 * owner down the slow paths. */
enum { BIAS_REVOKED = 1, SAFE_POINT_WANTED = 2 };

#pragma GCC visibility push(hidden)
extern atomic_uintptr_t lock_word;

/* NULL unless this thread is the owner, or has yet to notice that it no longer is. */
extern PLATFORM_THREAD_LOCAL struct bias *own_bias;

bool enter_slowly(bool may_wait, const char *frame);
void leave_slowly(void);

/* enter_slowly(), without passing a safe point. */
bool enter_quietly(bool may_wait, const char *frame);

/* The depth of a thread that has no bias. */
extern PLATFORM_THREAD_LOCAL int mutex_depth;

/* Takes the lock for a thread that does not have it, which must then set its depth. */
bool acquire_lock(bool may_wait);

/* The first gives NULL if this thread has no lock of a host's. */
void *release_host_lock(void);
void retake_host_lock(void *released);

/* parking.c. Calls `wait` with the host's lock and the runtime's released. It may have neither. */
void wait_unlocked(void (*wait)(void *data), void *data);
#pragma GCC visibility pop

/* From a call with true until its match with false, the lock's holder lets no other thread in. */
void tenon_keep_lock(bool keep);

/* Has run_safe_point() called when the runtime is next entered or left. It needs no lock. */
static inline void request_safe_point(void)
{
    if (!(atomic_load(&lock_word) & SAFE_POINT_WANTED))
        atomic_fetch_or(&lock_word, SAFE_POINT_WANTED);
}

static TENON_ALWAYS_INLINE bool has_clear_way(const struct bias *bias)
{
    return atomic_load_explicit(&lock_word, memory_order_relaxed) == (uintptr_t)bias;
}

static TENON_ALWAYS_INLINE int depth_of(const struct bias *bias)
{
    return atomic_load_explicit(&bias->depth, memory_order_relaxed);
}

static TENON_ALWAYS_INLINE void set_depth_of(struct bias *bias, int depth)
{
    atomic_store_explicit(&bias->depth, depth, memory_order_release);
}

/* How many times this thread has entered. */
static inline int lock_depth(void)
{
    return own_bias ? depth_of(own_bias) : mutex_depth;
}

/* A depth of 0 releases the lock. */
static inline void set_lock_depth(int depth)
{
    if (TENON_LIKELY(own_bias))
        set_depth_of(own_bias, depth);
    else if ((mutex_depth = depth) == 0)
        platform_unlock();
}

/* acquire_lock() for the bias owner, whatever else is due. */
static TENON_ALWAYS_INLINE bool take_by_bias(void)
{
    struct bias *bias = own_bias;

    if (TENON_UNLIKELY(!bias))
        return false;
    atomic_store_explicit(&bias->depth, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (TENON_LIKELY((lock_word & ~(uintptr_t)SAFE_POINT_WANTED) == (uintptr_t)bias))
        return true;
    set_depth_of(bias, 0);
    own_bias = NULL;
    return false;
}

/* Takes the lock if this is the bias owner, it is not inside already, and nothing else is due. */
static TENON_ALWAYS_INLINE bool enter_outermost(void)
{
    struct bias *bias = own_bias;

    if (TENON_UNLIKELY(!TENON_HAS_HEAP || !bias || depth_of(bias) > 0))
        return false;
    atomic_store_explicit(&bias->depth, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (TENON_UNLIKELY(!has_clear_way(bias))) {
        set_depth_of(bias, 0);
        return false;
    }
    entry_frame = __builtin_dwarf_cfa();
    return true;
}

/* If so, it has the lock, and need not take it again for something that cannot wait or throw. */
static TENON_ALWAYS_INLINE bool is_inside_by_bias(void)
{
    return TENON_HAS_HEAP && own_bias && depth_of(own_bias) > 0;
}

static TENON_ALWAYS_INLINE bool enter_runtime(bool may_wait)
{
    if (!TENON_HAS_HEAP)
        return false;
    if (is_inside_by_bias()) {
        set_depth_of(own_bias, depth_of(own_bias) + 1);
        return true;
    }
    return TENON_LIKELY(enter_outermost()) || enter_slowly(may_wait, __builtin_dwarf_cfa());
}

static TENON_ALWAYS_INLINE bool leave_quickly(void)
{
    struct bias *bias = own_bias;

    if (TENON_UNLIKELY(!has_clear_way(bias)))
        return false;
    set_depth_of(bias, depth_of(bias) - 1);
    return true;
}

static TENON_ALWAYS_INLINE void leave_runtime(void)
{
    if (TENON_HAS_HEAP && !leave_quickly())
        leave_slowly();
}

#endif
