/* The life of a counted handle, from its first reference to its last.
 *
 * Whoever touches one has a reference, so its memory outlasts every use, pin and queued cleanup.
 * One that has never been a value holds nothing of the runtime's: any thread cleans it up and frees
 * it, with no lock. Once the heap has adopted it, the cleanup runs under the runtime's lock, and
 * only the collector frees it, since a finalizer may yet reach a value that points at it. */
#include "runtime/classes/counted.h"

#include <stdlib.h>
#include <tenon.h>

#include "platform/memory.h"
#include "platform/monitor.h"

/* The end of a list of them all, for exit and fork(). */
static struct counted *newest;

void *tenon_new_counted(const tenon_handle_type *type)
{
    size_t size = sizeof(struct counted) + sizeof(struct b_handle) + type->size;
    struct counted *counted = platform_allocate_aligned(size, TENON_HANDLE_ALIGNMENT);
    struct b_class *class = type->runtime_class;

    if (!counted)
        return NULL;
    memset(counted, 0, size);
    atomic_init(&counted->references, 1);
    platform_enter_monitor();
    *handle_after(counted) = (struct b_handle){&adopted_shape, ++class->instances, class, 0, -1};
    if ((counted->older = newest))
        newest->newer = counted;
    newest = counted;
    platform_leave_monitor();
    return handle_after(counted)->body;
}

static void unlist(struct counted *counted)
{
    platform_enter_monitor();
    *(counted->newer ? &counted->newer->older : &newest) = counted->older;
    if (counted->older)
        counted->older->newer = counted->newer;
    platform_leave_monitor();
}

void free_counted(struct counted *counted)
{
    free(counted->stripes);
    platform_free_aligned(counted);
}

static void run_cleanup(void *data)
{
    struct b_handle *handle = handle_after(data);

    handle->class->handle_type->cleanup(handle->body);
}

static void run_queued_cleanup(struct tenon_task *task)
{
    struct counted *counted = (struct counted *)((char *)task - offsetof(struct counted, task));

    tenon_protect(run_cleanup, counted);
    tenon_release(handle_after(counted)->body);
}

bool clean_counted(struct counted *counted, bool may_wait)
{
    bool succeeded = true;

    if (!handle_after(counted)->class->handle_type->cleanup)
        return true;
    if (!TENON_HAS_HEAP || !counted->is_adopted) {
        run_cleanup(counted);
    } else if (may_wait && tenon_enter()) {
        succeeded = tenon_protect(run_cleanup, counted);
        tenon_leave();
    } else {
        tenon_retain(handle_after(counted)->body);
        counted->task.run = run_queued_cleanup;
        tenon_defer(&counted->task);
    }
    return succeeded;
}

void tenon_retain(void *body)
{
    atomic_fetch_add_explicit(&counted_of(body)->references, 1, memory_order_relaxed);
}

void tenon_release(void *body)
{
    if (!body || atomic_fetch_sub(&counted_of(body)->references, 1) > 1)
        return;

    struct counted *counted = counted_of(body);

    /* The cleanup may pin its own handle, so the count must not reach 0 again. */
    unlist(counted);
    counted->references += 2;
    close_counted(counted, false);
    if (counted->is_adopted) {
        counted->is_abandoned = true;
        counted->references--;
    } else {
        free_counted(counted);
    }
}

/* The first handle from `counted` back that is not dying already, with a new reference. */
static struct counted *retain_from(struct counted *counted)
{
    for (; counted; counted = counted->older)
        for (size_t seen = counted->references; seen > 0;)
            if (atomic_compare_exchange_weak(&counted->references, &seen, seen + 1))
                return counted;
    return NULL;
}

void close_all_counted(void)
{
    for (struct counted *closed = NULL, *next;; closed = next) {
        platform_enter_monitor();
        next = retain_from(closed ? closed->older : newest);
        platform_leave_monitor();
        if (closed)
            tenon_release(handle_after(closed)->body);
        if (!next)
            return;
        close_counted(next, false);
    }
}

static void start_child(void)
{
    for (struct counted *counted = newest; counted; counted = counted->older)
        forget_lost_uses(counted);
    platform_reset_monitor();
}

/* Before the runtime's lock is guarded, so that a fork takes the monitor after that lock, as every
 * other thread does. */
__attribute__((constructor)) static void guard_forks(void)
{
    platform_on_fork(platform_enter_monitor, platform_leave_monitor, start_child);
}
