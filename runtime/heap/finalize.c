/* What happens when a block dies: weak references to it are cleared, and its finaliser is run.
 * That runs once, outside any collection, and all that the block reaches stays intact until then.
 */
#include "runtime/call/errors.h"
#include "runtime/call/lock.h"
#include "runtime/heap/collector.h"

/* Oldest first. An entry whose finaliser is due has DUE added, so queueing one needs no memory, and
 * an entry whose finaliser has been started is NULL. */
static struct pointers tracked;
static struct pointers weakrefs;

/* The thread that is running finalisers, if any. It may have given up the lock in one of them, and
 * the rest wait for it, so as to keep their order. */
static const void *finalizing;

enum { DUE = 1 };

bool tenon_finalizers_due;

static bool is_due(const void *entry)
{
    return (uword)entry & DUE;
}

static void *block_of(void *entry)
{
    return (void *)((uword)entry & ~(uword)DUE);
}

/* Room is made for the next block too, so that running out of memory does not lose this one. */
static TENON_NOINLINE void track_and_grow(void *block)
{
    MemProtect(make_room(&tracked));
    tracked.items[tracked.count++] = block;
    make_room(&tracked);
}

void tenon_track(void *block)
{
    if (TENON_LIKELY(tracked.count + 1 < tracked.capacity))
        tracked.items[tracked.count++] = block;
    else
        track_and_grow(block);
}

void tenon_track_weakref(struct b_weakref *weakref)
{
    MemProtect(make_room(&weakrefs));
    weakrefs.items[weakrefs.count++] = weakref;
}

void clear_dead_weakrefs(void)
{
    size_t remaining = 0;

    for (size_t i = 0; i < weakrefs.count; i++) {
        struct b_weakref *weakref = weakrefs.items[i];

        /* A dead one is cleared too: a finaliser might yet reach it, once it is off this list. */
        if (is_marked(weakref) && is_marked(BlkLoc(weakref->val)))
            weakrefs.items[remaining++] = weakref;
        else
            tenon_make(D_Null, 0, &weakref->val);
    }
    weakrefs.count = remaining;
}

/* Gives whether a tracked block was unmarked. One in the heap is marked now, but not yet traced. */
static TENON_ALWAYS_INLINE bool reprieve(const void *block)
{
    if (TENON_UNLIKELY(!space_holds(&block_space, block)))
        return is_unmarked_adopted(block);

    struct page *page = page_of(&block_space, block);
    size_t index = cell_index(page, block);

    if (bit_is_set(page->marked, index))
        return false;
    set_bit(page->marked, index);
    return true;
}

void queue_finalizers(void)
{
    void **remaining = tracked.items, **first_due = NULL;

    if (tracked.count == 0)
        return;
    for (void **at = remaining, **end = at + tracked.count; at < end; at++) {
        void *entry = *at;

        if (entry && reprieve(block_of(entry))) {
            entry = (void *)((uword)entry | DUE);
            first_due = first_due ? first_due : remaining;
        }
        /* Entries keep their places while tenon_run_finalizers() is walking them. */
        if (entry || finalizing)
            *remaining++ = entry;
    }
    tracked.count = (size_t)(remaining - tracked.items);
    if (!first_due)
        return;
    tenon_finalizers_due = true;
    request_safe_point();

    /* Only now, so that blocks which die together are all finalised together. */
    for (void **at = first_due; at < remaining; at++) {
        if (!is_due(*at))
            continue;
        if (TENON_LIKELY(space_holds(&block_space, *at)))
            trace_block(block_of(*at));
        else
            mark_adopted(block_of(*at));
    }
    finish_marking();
}

/* Runs those that are due among the first `*left` entries. If one throws, `*left` is still right.
 */
static void finalize_down_from(void *data)
{
    size_t *left = data;

    for (size_t i = Min(*left, tracked.count); i-- > 0;) {
        void *entry = tracked.items[i];

        if (TENON_LIKELY(is_due(entry))) {
            *left = i;
            tracked.items[i] = NULL;
            (*(const tenon_shape **)block_of(entry))->finalize(block_of(entry));
            i = Min(i, tracked.count);
        }
    }
    *left = 0;
}

/* Newest first: a statement is usually younger than its connection, and must go before it. */
void tenon_run_finalizers(void)
{
    if (!tenon_finalizers_due || finalizing)
        return;

    /* Whoever happens to be running is not the place for a finaliser's error or reason. */
    tenon_pending_error error = tenon_pending;
    struct descrip reason = tenon_reason;

    finalizing = this_thread();
    tenon_finalizers_due = false;
    for (size_t left = tracked.count; left > 0;)
        tenon_protect(finalize_down_from, &left);
    finalizing = NULL;
    tenon_pending = error;
    tenon_reason = reason;
}

void forget_other_finalizers(void)
{
    if (finalizing && finalizing != this_thread()) {
        finalizing = NULL;
        tenon_finalizers_due = true;
        request_safe_point();
    }
}

void tenon_finalize_all(void)
{
    forget_other_finalizers(); /* That thread may never go on. */

    /* A finaliser may make more blocks to finalise, but must not keep us here for ever. */
    for (int rounds = 0; rounds < 8; rounds++) {
        for (size_t i = 0; i < tracked.count; i++)
            if (tracked.items[i]) {
                tracked.items[i] = (char *)block_of(tracked.items[i]) + DUE;
                tenon_finalizers_due = true;
            }
        tenon_run_finalizers();
    }
}
