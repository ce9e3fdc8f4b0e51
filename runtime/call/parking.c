/* Gives up the lock in the middle of a call: for a plugin's `unlocked` region, or for a pause in
 * which a host runs code of its own. All that belongs to the lock's holder moves into a record,
 * where the collector sees it, and comes back with the lock. Records are independent of one
 * another, so calls that are parked may go on in any order. */
#include <errno.h>
#include <stdlib.h>
#include <tenon.h>

#include "runtime/call/deferred.h"
#include "runtime/call/lock.h"
#include "runtime/call/unwind.h"
#include "runtime/heap/drops.h"

struct tenon_parked {
    struct parked_stack stack;
    int depth;
    const char *entry_frame;
    struct catcher *catcher, outermost_catcher;
    tenon_frame *running_frame;
    tenon_pending_error error;
    struct descrip reason;
    bool has_lent;

    /* Only for an `unlocked` region. */
    tenon_run strings; /* The thread may be filling bytes that it has reserved. */
    void *host_lock;
};

static int keepers;

void tenon_keep_lock(bool keep)
{
    keepers += keep ? 1 : -1;
}

static TENON_ALWAYS_INLINE void set_aside(tenon_parked *parked)
{
    parked->depth = lock_depth();
    parked->entry_frame = entry_frame;
    parked->catcher = innermost_catcher;
    parked->outermost_catcher = outermost_catcher;
    parked->running_frame = tenon_running_frame;
    parked->error = tenon_pending;
    parked->reason = tenon_reason;
    parked->has_lent = holder_has_lent;
    innermost_catcher = NULL;
    tenon_running_frame = NULL;
    holder_has_lent = false;
}

static TENON_ALWAYS_INLINE void take_back(const tenon_parked *parked)
{
    if (TENON_UNLIKELY(!take_by_bias()))
        acquire_lock(true);
    set_lock_depth(parked->depth);
    entry_frame = parked->entry_frame;
    innermost_catcher = parked->catcher;
    outermost_catcher = parked->outermost_catcher;
    tenon_running_frame = parked->running_frame;
    tenon_pending = parked->error;
    tenon_reason = parked->reason;
    if ((holder_has_lent = parked->has_lent))
        request_safe_point();
}

/* With no memory the lock is simply kept, here and in a pause, which is slow for others. */
tenon_parked *tenon_unlock(void)
{
    int number = errno;
    tenon_parked *parked = keepers ? NULL : park_stack(sizeof *parked);

    if (parked) {
        set_aside(parked);
        parked->strings = exchange_string_run((tenon_run){NULL, NULL});

        /* The region may be about to wait for something that a dropped handle has. */
        if (drops_are_waiting())
            run_safe_point(ON_ENTERING);
        set_lock_depth(0);
        parked->host_lock = release_host_lock();
    }
    errno = number;
    return parked;
}

void tenon_relock(tenon_parked *parked)
{
    int number = errno;

    if (!parked)
        return;
    retake_host_lock(parked->host_lock);
    take_back(parked);
    exchange_string_run(parked->strings);
    unpark_stack(&parked->stack);
    errno = number;
}

void wait_unlocked(void (*wait)(void *data), void *data)
{
    tenon_parked *parked = TENON_HAS_HEAP && lock_depth() > 0 ? tenon_unlock() : NULL;
    void *released = parked ? NULL : release_host_lock();

    wait(data);
    retake_host_lock(released);
    if (parked)
        tenon_relock(parked);
}

tenon_parked *tenon_pause(void)
{
    tenon_parked *parked =
        !TENON_HAS_HEAP || lock_depth() == 0 || keepers ? NULL : copy_stack(sizeof *parked);

    if (parked) {
        set_aside(parked);
        parked->strings = (tenon_run){NULL, NULL};
        set_lock_depth(0);
    }
    return parked;
}

void tenon_unpause(tenon_parked *parked)
{
    if (TENON_HAS_HEAP && parked) {
        take_back(parked);
        unpark_stack(&parked->stack);
    }
}
