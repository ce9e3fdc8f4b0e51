/* Counted handles that have become values. They lie outside the heap, but are marked and traced as
 * blocks are, and the heap has a reference to each for as long as it is reachable.
 *
 * While anyone else has a reference, the body is a root, since it may hold values. So a handle
 * stays in this set until it has no reference left and a collection has found no pointer to it.
 *
 * The set and its marks are bits of slabs, so only slabs are sorted and searched. */
#include <stdlib.h>

#include "runtime/classes/counted.h"
#include "runtime/heap/collector.h"

struct tenon_extent adopted_extent;

/* The slabs that have any, in order of address during a collection. */
static struct pointers slabs;
static bool is_sorted;

/* Handles that are reached together were mostly made together. */
static struct slab *last_found;

static struct counted *cell_at(const struct slab *slab, size_t place)
{
    return (struct counted *)(slab->cells + place * slab->cell_size);
}

static uword end_of(const struct slab *slab)
{
    return (uword)cell_at(slab, (size_t)(64 - __builtin_clzll(slab->adopted)));
}

static size_t whole_size(const struct counted *counted)
{
    return sizeof *counted + sizeof(struct b_handle) +
           handle_after(counted)->class->handle_type->size;
}

static struct counted *first_of(const struct slab *slab, uint64_t bits)
{
    return cell_at(slab, (size_t)__builtin_ctzll(bits));
}

enum which { MARKED, UNMARKED };

static TENON_ALWAYS_INLINE void visit_all(enum which which, void (*visit)(struct counted *counted))
{
    for (size_t i = 0; i < slabs.count; i++) {
        const struct slab *slab = slabs.items[i];
        uint64_t left = which == MARKED ? slab->marked : slab->adopted & ~slab->marked;

        for (; left; left &= left - 1)
            visit(first_of(slab, left));
    }
}

/* A finalizer that finds the handle still reachable is being run for shutdown. */
static void give_up_reference(void *block)
{
    void *body = ((struct b_handle *)block)->body;
    struct counted *counted = counted_of(body);

    if (counted->heap_references > counted->is_reachable) {
        counted->heap_references--;

        /* The release would do this too, but it cannot know that it has the lock. */
        if (counted->references == 1)
            close_counted(counted, true);
    } else {
        counted->heap_references = counted->is_reachable = false;
        close_counted(counted, false);
    }
    tenon_release(body);
}

const tenon_shape adopted_shape = {trace_handle, give_up_reference};

static TENON_NOINLINE void enrol_slab_of(struct counted *counted)
{
    MemProtect(make_room(&slabs));
    if (!counted->slab) {
        MemProtect(counted->slab = malloc(sizeof *counted->slab));
        *counted->slab = (struct slab){.cells = (char *)counted, .cell_size = whole_size(counted)};
    }
    slabs.items[slabs.count++] = counted->slab;
    is_sorted = false;
}

void tenon_adopt(void *body)
{
    struct counted *counted = counted_of(body);

    if (counted->is_reachable)
        return;
    if (!counted->slab || !counted->slab->adopted)
        enrol_slab_of(counted);
    counted->slab->adopted |= bit_in_slab(counted);
    atomic_store_explicit(&counted->is_adopted, true, memory_order_release);
    tenon_track(handle_after(counted));
    tenon_retain(body);
    counted->heap_references++;
    counted->is_reachable = true;
    tenon_add_native_memory(whole_size(counted));
}

static int by_address(const void *a, const void *b)
{
    uword first = (uword)(*(struct slab *const *)a)->cells;
    uword second = (uword)(*(struct slab *const *)b)->cells;

    return (first > second) - (first < second);
}

static int against_slab(const void *address, const void *item)
{
    const struct slab *slab = *(struct slab *const *)item;

    return (uword)address < (uword)slab->cells ? -1 : (uword)address >= end_of(slab);
}

/* Gives the bit in `last_found` of the handle that `address` is in, if that is unmarked; else 0. */
static uint64_t find_unmarked(const void *address)
{
    if (against_slab(address, &last_found) != 0) {
        void **item = bsearch(address, slabs.items, slabs.count, sizeof *item, against_slab);

        if (!item)
            return 0;
        last_found = *item;
    }

    size_t offset = (uword)address - (uword)last_found->cells, size = last_found->cell_size;

    return offset % size < sizeof(struct counted)
               ? 0
               : (UINT64_C(1) << offset / size) & last_found->adopted & ~last_found->marked;
}

/* The flag is read first, since a thread that abandons a handle sets it last. */
static bool is_held_elsewhere(const struct counted *counted)
{
    size_t own = (size_t)counted->heap_references + counted->is_abandoned;

    return own == 0 || counted->references != own;
}

static void mark_if_root(struct counted *counted)
{
    bytes_scanned += sizeof *counted + sizeof(struct b_handle) + LEAST_BODY;
    if (is_held_elsewhere(counted))
        trace_handle(handle_after(counted));
}

void mark_adopted_roots(void)
{
    if (slabs.count == 0)
        return;
    if (!is_sorted)
        qsort(slabs.items, slabs.count, sizeof *slabs.items, by_address);
    is_sorted = true;
    last_found = slabs.items[0];
    adopted_extent.start = (uword)last_found->cells;
    adopted_extent.size = end_of(slabs.items[slabs.count - 1]) - adopted_extent.start;
    visit_all(UNMARKED, mark_if_root);
}

void mark_adopted(const void *address)
{
    uint64_t bit = find_unmarked(address);

    if (bit) {
        last_found->marked |= bit;
        push_untraced(handle_after(first_of(last_found, bit)));
    }
}

bool is_unmarked_adopted(const void *address)
{
    return may_be_adopted(address) && find_unmarked(address);
}

static void trace_again(struct counted *counted)
{
    trace_handle(handle_after(counted));
}

void trace_marked_adopted(void)
{
    visit_all(MARKED, trace_again);
}

static void note_unreachable(struct counted *counted)
{
    counted->is_reachable = false;
}

void note_unreachable_adopted(void)
{
    visit_all(UNMARKED, note_unreachable);
}

/* Gives whether it still has any. If not, it may have gone with the last of them. */
static bool sweep_slab(struct slab *slab)
{
    uint64_t kept = slab->adopted, left = kept & ~slab->marked;

    for (slab->marked = 0; left; left &= left - 1) {
        struct counted *counted = first_of(slab, left);

        if (counted->is_abandoned && counted->references == 1) {
            slab->adopted = kept &= ~bit_in_slab(counted);
            free_counted(counted);
        }
    }
    return kept != 0;
}

void sweep_adopted(void)
{
    size_t remaining = 0;

    for (size_t i = 0; i < slabs.count; i++)
        if (sweep_slab(slabs.items[i]))
            slabs.items[remaining++] = slabs.items[i];
    slabs.count = remaining;
    adopted_extent.size = 0;
}
