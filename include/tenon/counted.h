/* Counted handles: those of a type that a `parallel` function takes or makes. Each is named by its
 * body, as any handle is, but lies outside the heap and lives by a count of references. Any thread
 * that has a reference may call what is here, without the runtime's lock.
 *
 *   tenon_new_counted(type)              a zeroed body with one reference, or NULL
 *   tenon_retain(), tenon_release()      the last release closes the handle and frees it
 *   tenon_begin_use(), tenon_end_use()   around each call, and each step of a generator
 *   tenon_close_handle()                 the cleanup waits for the last use and the last pin
 *   tenon_pin(), tenon_unpin()           a reference that also holds back the cleanup
 *   tenon_give_handle()                  makes a value, for which the heap takes its own reference
 *
 * The last three are those of any handle. The very last needs the lock. */
#ifndef TENON_COUNTED_H
#define TENON_COUNTED_H

#include "api.h"
#include "slots.h"

static inline struct b_handle *tenon_handle_of(const void *body)
{
    return (struct b_handle *)((char *)body - offsetof(struct b_handle, body));
}

static inline int tenon_is_counted(const void *body)
{
    return tenon_handle_of(body)->pins < 0;
}

/* If it is false during a use, the body stays whole until that use ends. */
static inline int tenon_is_closed(const void *body)
{
    return __atomic_load_n(&tenon_handle_of(body)->closed, __ATOMIC_RELAXED);
}

/* The word of a readers-writer lock. It is 0 while the handle is open and idle, and equal to the
 * tenon_use of a lone user. In every other state the runtime does the work. */
static inline unsigned *tenon_lock_of(const void *body)
{
    return (unsigned *)tenon_handle_of(body) - 1;
}

static TENON_ALWAYS_INLINE int tenon_swap_lock(void *body, unsigned from, unsigned to)
{
    unsigned *lock = tenon_lock_of(body);

    /* Looking first keeps threads that share the handle from writing to one cache line. */
    if (TENON_UNLIKELY(__atomic_load_n(lock, __ATOMIC_RELAXED) != from))
        return 0;
    if (TENON_UNLIKELY(!TENON_HAS_ONE_THREAD)) /* Beside an atomic instruction, a jump is free. */
        return __atomic_compare_exchange_n(lock, &from, to, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
    __atomic_store_n(lock, to, __ATOMIC_RELAXED);
    return 1;
}

/* Waits until `kind`, TENON_EXCLUSIVE or TENON_SHARED_USE, is possible. It succeeds on a closed
 * handle too, so that a generator's cleanup can run: ask tenon_is_closed() afterwards. */
static TENON_ALWAYS_INLINE tenon_use tenon_begin_use(void *body, tenon_use kind)
{
    return TENON_LIKELY(tenon_swap_lock(body, 0, kind)) ? kind : tenon_begin_busy_use(body, kind);
}

/* `use` is what tenon_begin_use() gave. If the handle was closed meanwhile, this may clean it up.
 */
static TENON_ALWAYS_INLINE void tenon_end_use(void *body, tenon_use use)
{
    if (TENON_UNLIKELY(use > TENON_SHARED_USE || !tenon_swap_lock(body, use, 0)))
        tenon_end_busy_use(body, use);
}

/* Ends what tenon_begin_uses() began. */
static inline void tenon_end_uses(const tenon_handle_use *uses, int count)
{
    for (int i = 0; i < count; i++)
        if (uses[i].use)
            tenon_end_use(uses[i].body, uses[i].use);
}

#endif
