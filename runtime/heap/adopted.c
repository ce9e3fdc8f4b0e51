/* Counted handles that have become values. They lie outside the heap, but are marked and traced as
 * blocks are, and the heap has a reference to each for as long as it is reachable.
 *
 * While anyone else has a reference, the body is a root, since it may hold values. So a handle
 * stays in this set until it has no reference left and a collection has found no pointer to it. */
#include <stdlib.h>

#include "runtime/classes/counted.h"
#include "runtime/heap/collector.h"

struct tenon_extent adopted_extent;

static struct pointers adopted; /* Of struct counted, in order of address during a collection. */
static bool is_sorted;

static size_t body_size(const struct counted *counted)
{
    return handle_after(counted)->class->handle_type->size;
}

static uword end_of(const struct counted *counted)
{
    return (uword)handle_after(counted)->body + body_size(counted);
}

/* A finalizer that finds the handle still reachable is being run for shutdown. */
static void give_up_reference(void *block)
{
    void *body = ((struct b_handle *)block)->body;
    struct counted *counted = counted_of(body);

    if (counted->heap_references > counted->is_reachable) {
        counted->heap_references--;
    } else {
        counted->heap_references = counted->is_reachable = false;
        close_counted(counted, false);
    }
    tenon_release(body);
}

const tenon_shape adopted_shape = {trace_handle, give_up_reference};

void tenon_adopt(void *body)
{
    struct counted *counted = counted_of(body);

    if (counted->is_reachable)
        return;
    if (!counted->is_adopted) {
        MemProtect(make_room(&adopted));
        adopted.items[adopted.count++] = counted;
        is_sorted = false;
        counted->is_adopted = true;
    }
    tenon_track(handle_after(counted));
    tenon_retain(body);
    counted->heap_references++;
    counted->is_reachable = true;
    tenon_add_native_memory(sizeof *counted + sizeof(struct b_handle) + body_size(counted));
}

static int by_address(const void *a, const void *b)
{
    uword first = (uword) * (void *const *)a, second = (uword) * (void *const *)b;

    return (first > second) - (first < second);
}

static int against_handle(const void *address, const void *item)
{
    const struct counted *counted = *(void *const *)item;

    return (uword)address < (uword)handle_after(counted) ? -1 : (uword)address >= end_of(counted);
}

static struct counted *adopted_around(const void *address)
{
    if (!may_be_adopted(address))
        return NULL;

    void **item = bsearch(address, adopted.items, adopted.count, sizeof *item, against_handle);

    return item ? *item : NULL;
}

/* The flag is read first, since a thread that abandons a handle sets it last. */
static bool is_held_elsewhere(const struct counted *counted)
{
    size_t own = (size_t)counted->heap_references + counted->is_abandoned;

    return own == 0 || counted->references != own;
}

void mark_adopted_roots(void)
{
    if (adopted.count == 0)
        return;
    if (!is_sorted)
        qsort(adopted.items, adopted.count, sizeof *adopted.items, by_address);
    is_sorted = true;
    adopted_extent.start = (uword)adopted.items[0];
    adopted_extent.size = end_of(adopted.items[adopted.count - 1]) - adopted_extent.start;
    bytes_scanned += adopted.count * sizeof(struct counted);
    for (size_t i = 0; i < adopted.count; i++)
        if (is_held_elsewhere(adopted.items[i]))
            trace_handle(handle_after(adopted.items[i]));
}

void mark_adopted(const void *address)
{
    struct counted *counted = adopted_around(address);

    if (counted && !counted->is_marked) {
        counted->is_marked = true;
        push_untraced(handle_after(counted));
    }
}

bool is_unmarked_adopted(const void *address)
{
    const struct counted *counted = adopted_around(address);

    return counted && !counted->is_marked;
}

void trace_marked_adopted(void)
{
    for (size_t i = 0; i < adopted.count; i++)
        if (((struct counted *)adopted.items[i])->is_marked)
            trace_handle(handle_after(adopted.items[i]));
}

void note_unreachable_adopted(void)
{
    for (size_t i = 0; i < adopted.count; i++) {
        struct counted *counted = adopted.items[i];

        counted->is_reachable &= counted->is_marked;
    }
}

void sweep_adopted(void)
{
    size_t remaining = 0;

    for (size_t i = 0; i < adopted.count; i++) {
        struct counted *counted = adopted.items[i];

        if (!counted->is_marked && counted->is_abandoned && counted->references == 1) {
            free_counted(counted);
        } else {
            counted->is_marked = false;
            adopted.items[remaining++] = counted;
        }
    }
    adopted.count = remaining;
    adopted_extent.size = 0;
}
