/* The slow paths of the runtime's lock: granting and revoking its bias, waiting for it, and keeping
 * it usable across a fork. */
#include "runtime/call/lock.h"

#include <stdlib.h>
#include <tenon.h>

#include "runtime/call/deferred.h"
#include "runtime/call/start.h"

atomic_uintptr_t lock_word = BIAS_REVOKED;
PLATFORM_THREAD_LOCAL struct bias *own_bias;
PLATFORM_THREAD_LOCAL int mutex_depth;

/* The mutex guards these, and the functions down to take_mutex() need it. */
static bool started;
static struct bias *biases, *owner;

/* A new thread may have the address of one that has ended, and then takes over its record. */
static struct bias *find_bias(const void *thread)
{
    struct bias *bias = biases;

    while (bias && bias->thread != thread)
        bias = bias->next;
    if (!bias && (bias = calloc(1, sizeof *bias))) {
        bias->thread = thread;
        bias->next = biases;
        biases = bias;
    }
    return bias;
}

static void grant_bias(void)
{
    if (!platform_can_fence_all_threads() || !(owner = own_bias = find_bias(this_thread())))
        return;
    set_depth_of(owner, 1);
    for (uintptr_t old = lock_word; !atomic_compare_exchange_weak(
             &lock_word, &old, (uintptr_t)owner | (old & SAFE_POINT_WANTED));)
        continue;
}

static bool revoke_bias(bool wait)
{
    if (!(atomic_fetch_or(&lock_word, BIAS_REVOKED) & BIAS_REVOKED))
        platform_fence_all_threads();

    /* The owner does not signal its leaving, which is what makes that cheap. */
    while (atomic_load_explicit(&owner->depth, memory_order_acquire) > 0) {
        if (!wait)
            return false;
        platform_nap();
    }
    owner = NULL;
    return true;
}

/* A revocation costs as much as taking the mutex some hundreds of times. */
static void count_toward_bias(void)
{
    enum { STREAK_FOR_BIAS = 1 << 14 };
    static const void *latest_thread;
    static unsigned streak;

    streak = latest_thread == this_thread() ? streak + 1 : 1;
    latest_thread = this_thread();
    if (streak % STREAK_FOR_BIAS == 0)
        grant_bias();
}

static void guard_forks(void);

static bool start(void)
{
    entry_frame = __builtin_dwarf_cfa();
    if (!(started = start_runtime()))
        return false;
    guard_forks();
    grant_bias();
    return true;
}

static bool take_mutex(bool wait)
{
    if (wait)
        platform_lock();
    else if (!platform_try_lock())
        return false;

    bool acquired = started ? !owner || revoke_bias(wait) : start();

    if (acquired && !own_bias)
        count_toward_bias();
    if (!acquired || own_bias)
        platform_unlock();
    return acquired;
}

static _Atomic(const tenon_waiting *) host_waiting;

void tenon_on_waiting(const tenon_waiting *waiting)
{
    host_waiting = waiting;
}

void *release_host_lock(void)
{
    const tenon_waiting *host = host_waiting;

    return host ? host->begin() : NULL;
}

void retake_host_lock(void *released)
{
    if (released)
        host_waiting->end(released);
}

/* A thread cannot keep the lock while it takes its host's back, and so may lose its turn. One that
 * does so repeatedly asks the others to stand aside. They do, but only for a moment, since its
 * host's lock may depend on them. */
static atomic_bool is_promised;

static void stand_aside(void)
{
    enum { MOST_NAPS = 10 };

    for (int naps = 0; is_promised && naps < MOST_NAPS; naps++)
        platform_nap();
    is_promised = false;
}

static bool wait_for_lock(void)
{
    enum { TURNS_TO_LOSE = 2 };

    for (int lost = 0;; lost++) {
        void *released = release_host_lock();

        stand_aside();

        bool acquired = take_mutex(true);

        if (!acquired || !released) {
            retake_host_lock(released);
            return acquired;
        }
        is_promised = lost >= TURNS_TO_LOSE;
        set_lock_depth(0);
        retake_host_lock(released);
        acquired = take_by_bias() || take_mutex(false);
        is_promised = false;
        if (acquired)
            return true;
    }
}

bool acquire_lock(bool may_wait)
{
    if (!TENON_HAS_HEAP)
        return false;
    if (take_by_bias() || (!(may_wait && is_promised) && take_mutex(false)))
        return true;
    return may_wait && wait_for_lock();
}

bool enter_quietly(bool may_wait, const char *frame)
{
    int depth = lock_depth();

    if (depth == 0) {
        if (!acquire_lock(may_wait))
            return false;
        entry_frame = frame;
    }
    set_lock_depth(depth + 1);
    return true;
}

static void pass_safe_point(enum safe_point point)
{
    if (TENON_HAS_HEAP &&
        atomic_load_explicit(&lock_word, memory_order_relaxed) & SAFE_POINT_WANTED &&
        lock_depth() == 1)
        run_safe_point(point);
}

bool enter_slowly(bool may_wait, const char *frame)
{
    if (!enter_quietly(may_wait, frame))
        return false;
    pass_safe_point(ON_ENTERING);
    return true;
}

void leave_slowly(void)
{
    pass_safe_point(ON_LEAVING);
    set_lock_depth(lock_depth() - 1);
}

bool(tenon_enter)(void)
{
    return enter_runtime(true);
}

bool(tenon_try_enter)(void)
{
    return enter_runtime(false);
}

void tenon_leave(void)
{
    leave_runtime();
}

/* The thread that has taken the lock to fork, if any. Thread-local words are scarce. */
static _Atomic(const void *) forker;

/* A child has only the thread that forked, so no other may have the lock at that moment. The wait
 * has a limit, since the holder might be waiting for this thread, and most children only exec. */
static void lock_for_fork(void)
{
    enum { MOST_NAPS = 2000 };

    if (lock_depth() > 0)
        return;

    bool is_locked;

    for (int naps = 0; !(is_locked = acquire_lock(false)) && naps < MOST_NAPS; naps++) {
        void *released = release_host_lock();

        is_promised = true;
        platform_nap();
        retake_host_lock(released);
    }
    is_promised = false;
    if (is_locked) {
        set_lock_depth(1);
        forker = this_thread();
    }
}

static void unlock_after_fork(void)
{
    if (forker == this_thread()) {
        forker = NULL;
        set_lock_depth(0);
    }
}

static void start_child(void)
{
    if (lock_depth() == 0)
        return;
    forget_other_threads();
    forget_other_finalizers();

    /* A thread that was revoking the bias had the mutex. */
    if (own_bias)
        platform_renew_lock();
    unlock_after_fork();
}

static void guard_forks(void)
{
    platform_on_fork(lock_for_fork, unlock_after_fork, start_child);
}
