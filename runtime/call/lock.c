/* The slow paths of the runtime's lock, and giving it up in the middle of a call. */
#include "runtime/call/lock.h"

#include <errno.h>
#include <stdlib.h>
#include <tenon.h>

#include "runtime/call/start.h"
#include "runtime/call/unwind.h"

PLATFORM_THREAD_LOCAL bool is_favourite;
atomic_bool lock_is_shared;
atomic_int favourite_depth;

static PLATFORM_THREAD_LOCAL int mutex_depth; /* The same count, for any other thread. */

static bool started; /* Guarded by the mutex, which the next two functions need. */

static void guard_forks(void);

static bool start_as_favourite(void)
{
    entry_frame = __builtin_dwarf_cfa();
    if (!start_runtime())
        return false;
    started = true;
    guard_forks();
    is_favourite = platform_can_fence_all_threads();
    atomic_store(&lock_is_shared, !is_favourite);
    atomic_store(&favourite_depth, is_favourite);
    return true;
}

static bool outwait_favourite(bool wait)
{
    if (!atomic_load_explicit(&lock_is_shared, memory_order_relaxed)) {
        atomic_store(&lock_is_shared, true);
        platform_fence_all_threads();
    }
    /* The favourite does not signal its leaving, which is what makes that cheap. */
    while (atomic_load_explicit(&favourite_depth, memory_order_acquire) > 0) {
        if (!wait)
            return false;
        platform_nap();
    }
    return true;
}

static bool take_mutex(bool wait)
{
    if (wait)
        platform_lock();
    else if (!platform_try_lock())
        return false;

    bool acquired = started ? outwait_favourite(wait) : start_as_favourite();

    if (!acquired || is_favourite)
        platform_unlock();
    return acquired;
}

static _Atomic(const tenon_waiting *) host_waiting;

void tenon_on_waiting(const tenon_waiting *waiting)
{
    host_waiting = waiting;
}

/* One spell in which the host's own lock is released. */
struct wait {
    const tenon_waiting *host;
    void *begun;
};

static struct wait begin_wait(void)
{
    const tenon_waiting *host = host_waiting;

    return (struct wait){host, host ? host->begin() : NULL};
}

static void end_wait(struct wait wait)
{
    if (wait.host)
        wait.host->end(wait.begun);
}

/* Takes the lock for a thread that does not have it. */
static bool acquire(bool may_wait)
{
    if (is_favourite) {
        atomic_store(&favourite_depth, 1);
        if (!atomic_load(&lock_is_shared))
            return true;
        atomic_store(&favourite_depth, 0);
        is_favourite = false;
    }
    if (take_mutex(false))
        return true;
    if (!may_wait)
        return false;

    struct wait wait = begin_wait();
    bool acquired = take_mutex(true);

    end_wait(wait);
    return acquired;
}

static int depth(void)
{
    return is_favourite ? atomic_load_explicit(&favourite_depth, memory_order_relaxed)
                        : mutex_depth;
}

/* For the thread that has the lock. A depth of 0 releases it. */
static void set_depth(int depth)
{
    if (is_favourite)
        atomic_store_explicit(&favourite_depth, depth, memory_order_release);
    else if ((mutex_depth = depth) == 0)
        platform_unlock();
}

bool enter_slowly(bool may_wait, const char *frame)
{
    if (mutex_depth > 0) {
        mutex_depth++;
        return true;
    }
    if (!acquire(may_wait))
        return false;
    set_depth(1);
    entry_frame = frame;
    tenon_run_finalizers();
    return true;
}

void leave_slowly(void)
{
    set_depth(depth() - 1);
}

bool tenon_enter(void)
{
    return enter_runtime(true);
}

bool tenon_try_enter(void)
{
    return enter_runtime(false);
}

void tenon_leave(void)
{
    leave_runtime();
}

static PLATFORM_THREAD_LOCAL bool locked_for_fork;

/* A child has only the thread that forked, so no other may have the lock at that moment. The wait
 * has a limit, since the holder might be waiting for this thread, and most children only exec. */
static void lock_for_fork(void)
{
    enum { MOST_NAPS = 2000 };

    if (depth() > 0)
        return;
    if (!(locked_for_fork = acquire(false))) {
        struct wait wait = begin_wait();

        for (int naps = 0; naps < MOST_NAPS && !(locked_for_fork = acquire(false)); naps++)
            platform_nap();
        end_wait(wait);
    }
    if (locked_for_fork)
        set_depth(1);
}

static void unlock_after_fork(void)
{
    if (locked_for_fork)
        set_depth(0);
    locked_for_fork = false;
}

static void start_child(void)
{
    if (depth() > 0)
        forget_other_threads();
    unlock_after_fork();
}

static void guard_forks(void)
{
    platform_on_fork(lock_for_fork, unlock_after_fork, start_child);
}

/* All that belongs to the lock's holder, while it is not the holder. */
struct tenon_parked {
    struct parked_stack stack;
    int depth;
    const char *entry_frame;
    struct catcher *catcher, outermost_catcher;
    tenon_frame *running_frame;
    tenon_pending_error error;
    struct descrip reason;
    tenon_run strings; /* The thread may be filling bytes that it has reserved. */
    struct wait wait;
};

static int keepers;

void tenon_keep_lock(bool keep)
{
    keepers += keep ? 1 : -1;
}

tenon_parked *tenon_unlock(void)
{
    int number = errno;
    tenon_parked *parked = keepers ? NULL : malloc(sizeof *parked);

    /* With no memory the lock is simply kept, which is slow for others but still right. */
    if (parked) {
        parked->depth = depth();
        parked->entry_frame = entry_frame;
        parked->catcher = innermost_catcher;
        parked->outermost_catcher = outermost_catcher;
        parked->running_frame = tenon_running_frame;
        parked->error = tenon_pending;
        parked->reason = tenon_reason;
        parked->strings = exchange_string_run((tenon_run){NULL, NULL});
        park_stack(&parked->stack, offsetof(tenon_parked, wait));

        innermost_catcher = NULL;
        tenon_running_frame = NULL;
        set_depth(0);
        parked->wait = begin_wait();
    }
    errno = number;
    return parked;
}

void tenon_relock(tenon_parked *parked)
{
    int number = errno;

    if (!parked)
        return;
    acquire(true);
    set_depth(parked->depth);
    entry_frame = parked->entry_frame;
    innermost_catcher = parked->catcher;
    outermost_catcher = parked->outermost_catcher;
    tenon_running_frame = parked->running_frame;
    tenon_pending = parked->error;
    tenon_reason = parked->reason;
    exchange_string_run(parked->strings);
    unpark_stack(&parked->stack);
    end_wait(parked->wait);
    free(parked);
    errno = number;
}

void wait_unlocked(void (*wait)(void *data), void *data)
{
    tenon_parked *parked = depth() > 0 ? tenon_unlock() : NULL;
    struct wait spell = parked ? (struct wait){NULL, NULL} : begin_wait();

    wait(data);
    end_wait(spell);
    tenon_relock(parked);
}
