/* The life of a counted handle, from its first reference to its last.
 *
 * Whoever touches one has a reference, so its memory outlasts every use, pin and queued cleanup.
 * One that has never been a value holds nothing of the runtime's: any thread cleans it up and frees
 * it, with no lock. Once the heap has adopted it, the cleanup runs under the runtime's lock, and
 * only the collector frees it, since a finalizer may yet reach a value that points at it.
 *
 * Most are made, used by one owner and dropped. That enters the monitor twice, and needs no other
 * atomic operation: a count of 1 is never lowered, and only changes if its owner shares it. */
#include "runtime/classes/counted.h"

#include <stdlib.h>
#include <tenon.h>

#include "platform/memory.h"
#include "platform/monitor.h"
#include "platform/sanitizers.h"
#include "runtime/call/failed_cleanups.h"

/* The end of a list of them all, for exit and fork(). */
static struct counted *newest;

/* The monitor, for a stretch that starts no thread and waits for none. */
static void lock_list(void)
{
    if (!TENON_HAS_ONE_THREAD)
        platform_enter_monitor();
}

static void unlock_list(void)
{
    if (!TENON_HAS_ONE_THREAD)
        platform_leave_monitor();
}

/* A type's size is a multiple of its alignment, and more than malloc()'s own is slow to get. */
static size_t alignment_for(size_t size)
{
    return Min(Max(size & -size, _Alignof(struct b_handle)), TENON_HANDLE_ALIGNMENT);
}

static size_t whole_size(const struct b_class *class)
{
    return sizeof(struct counted) + sizeof(struct b_handle) + class->handle_type->size;
}

static struct counted *allocate(struct b_class *class)
{
    struct counted *spare = TENON_HAS_ONE_THREAD ? class->spares : NULL;

    if (!spare)
        return platform_allocate_aligned(whole_size(class),
                                         alignment_for(class->handle_type->size));
    class->spares = spare->older;
    class->spare_bytes -= whole_size(class);
    return spare;
}

/* malloc() and free() would be a third of the cost of a small handle. */
void free_counted(struct counted *counted)
{
    enum { MOST_SPARE_BYTES = PLATFORM_CHECKS_ADDRESSES ? 0 : 64 * 1024 };
    struct b_class *class = handle_after(counted)->class;

    if (counted->stripes)
        free(counted->stripes);
    if (!TENON_HAS_ONE_THREAD || class->spare_bytes + whole_size(class) > MOST_SPARE_BYTES) {
        platform_free_aligned(counted);
        return;
    }
    counted->older = class->spares;
    class->spares = counted;
    class->spare_bytes += whole_size(class);
}

void *tenon_new_counted(const tenon_handle_type *type)
{
    struct b_class *class = type->runtime_class;
    struct counted *counted = allocate(class);

    if (!counted)
        return NULL;
    memset(counted, 0, whole_size(class));
    atomic_init(&counted->references, 1);
    lock_list();
    *handle_after(counted) = (struct b_handle){&adopted_shape, ++class->instances, class, 0, -1};
    if ((counted->older = newest))
        newest->newer = counted;
    newest = counted;
    unlock_list();
    return handle_after(counted)->body;
}

static bool change_count(struct counted *counted, size_t *seen, size_t count)
{
    if (!TENON_HAS_ONE_THREAD)
        return atomic_compare_exchange_weak(&counted->references, seen, count);
    atomic_store_explicit(&counted->references, count, memory_order_relaxed);
    return true;
}

/* Gives up a reference; or else finds that it is the last, takes the handle off the list, and gives
 * true. That one then stands until the handle is freed, so a cleanup may pin its own handle. */
static bool is_left_alone(struct counted *counted)
{
    for (;;) {
        for (size_t seen = counted->references; seen > 1;)
            if (change_count(counted, &seen, seen - 1))
                return false;

        /* Until now close_all_counted() could take another. */
        lock_list();

        bool is_last = counted->references == 1;

        if (is_last) {
            *(counted->newer ? &counted->newer->older : &newest) = counted->older;
            if (counted->older)
                counted->older->newer = counted->newer;
        }
        unlock_list();
        if (is_last)
            return true;
    }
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
    cleanup_succeeded(false);
    tenon_release(handle_after(counted)->body);
}

bool clean_counted(struct counted *counted, bool may_wait)
{
    bool succeeded = true;

    if (!handle_after(counted)->class->handle_type->cleanup)
        return true;
    if (!TENON_HAS_HEAP || !counted->is_adopted) {
        run_cleanup(counted);
        succeeded = cleanup_succeeded(may_wait);
    } else if (may_wait && tenon_enter()) {
        succeeded = tenon_protect(run_cleanup, counted) && cleanup_succeeded(true);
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
    for (size_t seen = counted_of(body)->references;
         !change_count(counted_of(body), &seen, seen + 1);)
        continue;
}

void tenon_release(void *body)
{
    struct counted *counted = body ? counted_of(body) : NULL;

    if (!counted || !is_left_alone(counted))
        return;
    if (counted->is_adopted)
        close_counted(counted, false);
    else if (close_unshared(counted))
        clean_counted(counted, false);
    if (counted->is_adopted)
        counted->is_abandoned = true;
    else
        free_counted(counted);
}

void close_all_counted(void)
{
    for (struct counted *closed = NULL, *next;; closed = next) {
        platform_enter_monitor();
        if ((next = closed ? closed->older : newest))
            next->references++;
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
