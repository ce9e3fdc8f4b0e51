/* How the parts of the heap call one another. A collection goes through them in this order. */
#ifndef RUNTIME_HEAP_COLLECTOR_H
#define RUNTIME_HEAP_COLLECTOR_H

#include "runtime/heap/space.h"

/* Conservative scans read padding, dead frames and the stacks of other threads, all on purpose. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

/* collector.c */
extern bool heap_is_stressed;
extern size_t collections;
extern size_t bytes_gained; /* For tenon_take_memory_gained(). */
void start_heap(void);
void collect(void);
void collect_if_due(void);
void count_allocation(struct space *space, size_t bytes);
void count_span(struct space *space, size_t bytes);
bool collection_is_due_after(size_t bytes);

/* Forgets what has been allocated since the last collection. */
void renew_allowance(void);

/* Whether each allocation must come through the slow path, to collect or to be counted. */
bool allocations_are_watched(void);

/* Calls `take`, which claims memory for `size` bytes or gives NULL. It collects first if that is
 * due, and again before it gives up. */
void *allocate_with(void *(*take)(size_t size), size_t size);

/* blocks.c, strings.c: before marking. */
void return_block_runs(void);
void keep_string_run(void);
void drop_string_run(void);

/* roots.c, stacks.c */
void mark_roots(void);
void mark_stacks(void);

/* adopted.c: the extent covers all adopted handles, and is empty outside a collection. */
extern TENON_HIDDEN struct tenon_extent adopted_extent;
void mark_adopted_roots(void);
void mark_adopted(const void *address);
bool is_unmarked_adopted(const void *address);
void trace_marked_adopted(void);
void note_unreachable_adopted(void);
void sweep_adopted(void);

static TENON_ALWAYS_INLINE bool is_within(struct tenon_extent extent, const void *address)
{
    return (uword)address - extent.start < extent.size;
}

static inline bool may_be_adopted(const void *address)
{
    return TENON_UNLIKELY(is_within(adopted_extent, address));
}

/* mark.c */
extern size_t bytes_scanned;
extern size_t bytes_skimmed;        /* Of arrays that had nothing to mark. */
extern bool definedness_is_checked; /* Asking valgrind costs more than a short scan. */
void mark_string(const char *bytes, size_t length);

/* Marks the block that `address` is in, and returns its end; or NULL if there is no such block. */
const char *mark_enclosing_block(const void *address);

void push_untraced(const void *block);
void finish_marking(void);

static inline void trace_block(void *block)
{
    const tenon_shape *shape = *(const tenon_shape **)block;

    if (shape->trace)
        shape->trace(block);
}

static inline bool is_marked(const void *block)
{
    if (TENON_UNLIKELY(!space_holds(&block_space, block)))
        return !is_unmarked_adopted(block);

    const struct page *page = page_of(&block_space, block);

    return bit_is_set(page->marked, cell_index(page, block));
}

/* paths.c: before the roots are marked, and after all that they reach. */
void hide_path_sources(void);
void search_for_paths(void);

/* finalize.c */
void clear_dead_weakrefs(void);
void queue_finalizers(void);

/* blobs.c, blocks.c, strings.c: after marking. */
void sweep_blobs(void);
void sweep_blocks(void);
void sweep_strings(void);

/* A growable array in C memory. */
struct pointers {
    void **items;
    size_t count, capacity;
};

/* Makes room for another item, or returns false. */
bool make_room(struct pointers *array);

/* mark.c: traces one block, and adds those that this marks to `children`, untraced. Returns false
 * if memory runs out. */
bool take_children(void *block, struct pointers *children);

#endif
