/* Decides when to collect, and runs a collection: mark and sweep, all at once, under the lock.
 *
 * Plugins write to fields through raw pointers, which rules out a write barrier and so generations,
 * and they keep pointers where only a conservative scan finds them, which rules out moving. */
#include "runtime/heap/collector.h"

#include <stdlib.h>

#include "platform/sanitizers.h"

/* A collection is due once the bytes allocated are in proportion to those that the last one had to
 * look at, so its cost is a constant for each byte. The least allowance still fits a second-level
 * cache. A small heap may grow severalfold, by a few megabytes at most, and a large one, where
 * memory matters more, by a fifth. */
enum {
    LEAST_ALLOWANCE = 768 << 10,
    SMALL_HEAP = 4 << 20,
    SMALL_HEAP_GROWTH = 3,
    LARGE_HEAP_SHARE = 5,
    MOST_GARBAGE_WEIGHT = 6
};

bool heap_is_stressed;
size_t collections, bytes_gained;

static size_t allowance = LEAST_ALLOWANCE, spent;
static size_t allocations_until_failure;

/* What a byte that a queue has passed counts for. It is more where the heap is mostly arrays of
 * numbers, since collecting those is cheap. */
static size_t garbage_weight = 1;

void start_heap(void)
{
    const char *stress = getenv("TENON_GC_STRESS");

    heap_is_stressed = stress && *stress && strcmp(stress, "0") != 0;
    definedness_is_checked = platform_checks_definedness();
}

static size_t allowance_after(size_t traced)
{
    size_t if_small = Min(Max(SMALL_HEAP_GROWTH * traced, LEAST_ALLOWANCE), SMALL_HEAP);

    return Max(if_small, traced / LARGE_HEAP_SHARE);
}

void collect(void)
{
    if (!TENON_HAS_HEAP)
        return;
    return_block_runs();
    keep_string_run();

    bytes_scanned = bytes_skimmed = 0;
    hide_path_sources();
    mark_adopted_roots();
    mark_roots();
    mark_stacks();
    finish_marking();
    search_for_paths();
    note_unreachable_adopted();
    clear_dead_weakrefs();
    queue_finalizers();

    size_t live_before = block_space.live + string_space.live;

    block_space.live = string_space.live = 0;
    sweep_adopted();
    sweep_blobs();
    sweep_blocks();
    sweep_strings();
    bytes_gained += Max(block_space.live + string_space.live, live_before) - live_before;

    /* A heap that was once large goes on having many pages to sweep. */
    size_t swept = (page_count(&block_space) + page_count(&string_space)) * sizeof(struct page);
    size_t traced = block_space.live + string_space.live + bytes_scanned + swept;

    allowance = allowance_after(traced);
    garbage_weight = 1 + (MOST_GARBAGE_WEIGHT - 1) * bytes_skimmed / (traced + 1);
    gather_free_pages(&block_space, SMALL_HEAP + 2 * allowance);
    gather_free_pages(&string_space, SMALL_HEAP + 2 * allowance);
    renew_allowance();
    collections++;
}

void renew_allowance(void)
{
    spent = 0;
}

bool collection_is_due_after(size_t bytes)
{
    return spent + bytes >= allowance;
}

/* TENON_GC_STRESS=1 collects at every allocation, and overwrites what it frees.
 * Collecting a large heap at every allocation would take for ever, so beyond two units of live data
 * the collections thin out, faster than their cost grows. */
static bool stress_is_due(void)
{
    enum { UNIT = 128 << 10 };
    static size_t allocations;
    size_t units = (block_space.live + string_space.live) / UNIT;

    if (++allocations < units * units)
        return false;
    allocations = 0;
    return true;
}

void collect_if_due(void)
{
    if (collection_is_due_after(0) || (heap_is_stressed && stress_is_due()))
        collect();
}

void tenon_collect(int reason)
{
    (void)reason;
    collect();
    tenon_run_finalizers();
}

void count_allocation(struct space *space, size_t bytes)
{
    space->allocated += bytes;
    spent += bytes;
}

/* Filling a byte of one takes the program a fraction of the time that small blocks do, so at the
 * same rate it would do little but collect. */
void count_span(struct space *space, size_t bytes)
{
    space->allocated += bytes;
    spent += bytes / 2;
}

void tenon_count_garbage(size_t bytes)
{
    spent += bytes * garbage_weight;
    collect_if_due();
}

void tenon_add_native_memory(size_t bytes)
{
    bytes_gained += bytes;
    spent += Min(bytes, allowance);
}

bool allocations_are_watched(void)
{
    return heap_is_stressed || allocations_until_failure > 0;
}

void *allocate_with(void *(*take)(size_t size), size_t size)
{
    if (allocations_until_failure > 0 && --allocations_until_failure == 0)
        return NULL;
    collect_if_due();

    void *memory = take(size);

    if (memory)
        return memory;
    collect();

    /* Under a limit on address space, what one space has to spare may be what the other needs. */
    unmap_free_pages(&block_space);
    unmap_free_pages(&string_space);
    return take(size);
}

void tenon_stress_heap(bool on)
{
    heap_is_stressed = on;
    return_block_runs();
    drop_string_run();
}

size_t tenon_fail_allocation(size_t n)
{
    size_t remaining = allocations_until_failure;

    allocations_until_failure = n;
    return_block_runs();
    drop_string_run();
    return remaining;
}

tenon_heap_statistics tenon_measure_heap(void)
{
    return (tenon_heap_statistics){
        .collections = collections,
        .live_strings = string_space.live,
        .live_blocks = block_space.live,
        .mapped_strings = string_space.size,
        .mapped_blocks = block_space.size,
        .allocated_strings = string_space.allocated,
        .allocated_blocks = block_space.allocated,
    };
}

bool make_room(struct pointers *array)
{
    if (array->count < array->capacity)
        return true;

    size_t capacity = Max(64, 2 * array->capacity);
    void **items = realloc(array->items, capacity * sizeof *items);

    if (!items)
        return false;
    array->items = items;
    array->capacity = capacity;
    return true;
}
