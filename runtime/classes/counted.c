/* The life of a counted handle, from its first reference to its last.
 *
 * Whoever touches one has a reference, so its memory outlasts every use, pin and queued cleanup.
 * One that has never been a value holds nothing of the runtime's: any thread cleans it up and frees
 * it, with no lock. Once the heap has adopted it, the cleanup runs under the runtime's lock, and
 * only the collector frees it, since a finalizer may yet reach a value that points at it.
 *
 * Most are made, used by one owner and dropped. That enters the monitor twice, and needs no other
 * atomic operation: a count of 1 is never lowered, and only changes if its owner shares it. While
 * the process has one thread it needs neither, and a class keeps its freed handles as spares. */
#include "runtime/classes/counted.h"

#include <stdlib.h>
#include <tenon.h>

#include "platform/memory.h"
#include "platform/monitor.h"
#include "platform/tools.h"
#include "runtime/call/failed_cleanups.h"

struct counted all_counted = {.older = &all_counted, .newer = &all_counted};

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

static struct counted *allocate_alone(size_t size, size_t alignment)
{
    struct counted *counted = platform_allocate_aligned(size, alignment);

    return counted ? memset(counted, 0, size) : NULL;
}

/* Valgrind or AddressSanitizer has to see each handle come and go, and where its body ends. */
void *allocate_counted(struct b_class *class)
{
    enum { LARGEST_CELL = 512, MOST_SPARE_BYTES = 64 * 1024 };
    bool is_watched = platform_has_memory_tool();
    size_t body_size = class->handle_type->size;
    size_t size = sizeof(struct counted) + sizeof(struct b_handle) +
                  (is_watched ? body_size : Max(body_size, LEAST_BODY));
    bool is_cell = size <= LARGEST_CELL && !is_watched;
    struct counted *counted = is_cell ? NULL : allocate_alone(size, alignment_for(body_size));

    lock_list();
    if (is_cell)
        counted = take_cell(class, size + -size % _Alignof(struct b_handle));
    if (counted) {
        if (class->instances == 0 && !is_watched)
            class->room_for_spares = MOST_SPARE_BYTES / size;
        *handle_after(counted) = (struct b_handle){&adopted_shape, 0, class, 0, -1};
        list_counted(counted, class);
    }
    unlock_list();
    return counted ? handle_after(counted)->body : NULL;
}

void *tenon_new_counted(const tenon_handle_type *type)
{
    struct b_class *class = type->runtime_class;

    return has_spare(class) ? take_spare(class) : allocate_counted(class);
}

static TENON_NOINLINE void free_memory(struct counted *counted)
{
    if (counted->stripes)
        free(counted->stripes);
    if (!counted->number) {
        free(counted->slab);
        platform_free_aligned(counted);
        return;
    }
    lock_list();
    return_cell(counted);
    unlock_list();
}

/* A spare needs next to nothing done to it. */
static TENON_ALWAYS_INLINE void spare_or_free(struct counted *counted)
{
    struct b_class *class = handle_after(counted)->class;

    if (TENON_UNLIKELY(!TENON_HAS_ONE_THREAD || counted->stripes || !class->room_for_spares)) {
        free_memory(counted);
        return;
    }
    class->room_for_spares--;
    counted->older = class->spares;
    class->spares = counted;
}

void free_counted(struct counted *counted)
{
    counted->is_reachable = false;
    counted->heap_references = 0;
    atomic_init(&counted->is_adopted, false);
    atomic_init(&counted->is_abandoned, false);
    spare_or_free(counted);
}

static TENON_ALWAYS_INLINE void unlist(const struct counted *counted)
{
    struct counted *older = counted->older, *newer = counted->newer;

    newer->older = older;
    older->newer = newer;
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

        if (is_last)
            unlist(counted);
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

/* Nobody else can reach it, so closing it takes no lock. */
static TENON_ALWAYS_INLINE void end_unadopted(struct counted *counted)
{
    struct b_handle *handle = handle_after(counted);

    if (handle->class->handle_type->cleanup && TENON_LIKELY(!(counted->lock & CLAIMED))) {
        __atomic_store_n(&handle->closed, 1, __ATOMIC_RELAXED);
        atomic_store_explicit(&counted->lock, CLOSING | CLAIMED, memory_order_relaxed);
        run_cleanup(counted);
        cleanup_succeeded(false);

        /* The cleanup may have made a value of it. */
        if (TENON_UNLIKELY(counted->is_adopted)) {
            counted->is_abandoned = true;
            return;
        }
    }
    spare_or_free(counted);
}

static TENON_NOINLINE void release_any(struct counted *counted)
{
    if (!is_left_alone(counted))
        return;
    if (counted->is_adopted) {
        close_counted(counted, false);
        counted->is_abandoned = true;
    } else {
        end_unadopted(counted);
    }
}

void tenon_release(void *body)
{
    if (!body)
        return;

    struct counted *counted = counted_of(body);

    if (TENON_UNLIKELY(!TENON_HAS_ONE_THREAD || counted->references > 1 || counted->is_adopted)) {
        release_any(counted);
        return;
    }
    unlist(counted);
    end_unadopted(counted);
}

void close_all_counted(void)
{
    for (struct counted *closed = &all_counted, *next;; closed = next) {
        platform_enter_monitor();
        if ((next = closed->older) != &all_counted)
            next->references++;
        platform_leave_monitor();
        if (closed != &all_counted)
            tenon_release(handle_after(closed)->body);
        if (next == &all_counted)
            return;
        close_counted(next, false);
    }
}

static void start_child(void)
{
    for (struct counted *counted = all_counted.older; counted != &all_counted;
         counted = counted->older)
        forget_lost_uses(counted);
    platform_reset_monitor();
}

/* Before the runtime's lock is guarded, so that a fork takes the monitor after that lock, as every
 * other thread does. */
__attribute__((constructor)) static void guard_forks(void)
{
    platform_on_fork(platform_enter_monitor, platform_leave_monitor, start_child);
}
