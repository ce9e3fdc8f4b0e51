/* Allocates blocks. Each size class bumps through runs of free cells in pages of its own.
 *
 * A run's cells count as in use from when it is handed out, and those still unused are returned
 * before marking. So at that point every cell in use is a whole block, and any word that points
 * into one may safely be traced. */
#include <stdlib.h>

#include "runtime/heap/collector.h"

enum {
    QUICK_CLASSES = TENON_LARGEST_QUICK_BLOCK / sizeof(word) + 1,
    STEPS_PER_DOUBLING = 8,
    SIZE_CLASSES = QUICK_CLASSES + 5 * STEPS_PER_DOUBLING,
    /* Short enough that the runs of a few dozen classes together are well within the least
       allowance. A class that has the heap to itself takes whole pages. */
    LONGEST_RUN = 8 << 10
};

_Static_assert(TENON_LARGEST_QUICK_BLOCK << 5 == TENON_LARGEST_CELL,
               "five doublings of size classes");
_Static_assert(2 * TENON_LARGEST_CELL == PAGE_BYTES, "a page has at least two cells");

tenon_run tenon_block_runs[SIZE_CLASSES];
static struct page *pages_with_room[SIZE_CLASSES];

static void trace_conservatively(void *block)
{
    tenon_mark_memory(block, tenon_block_size(block));
}

const tenon_shape tenon_leaf_shape = {0};
const tenon_shape tenon_opaque_shape = {.trace = trace_conservatively};

/* Rounds `*size` up to the cell size of its class. */
static size_t size_class(size_t *size)
{
    size_t step = sizeof(word), class = 0, floor = 0;

    *size = Max(*size, TENON_SMALLEST_BLOCK);
    for (size_t limit = TENON_LARGEST_QUICK_BLOCK; *size > limit; limit *= 2) {
        class += (limit - floor) / step;
        floor = limit;
        step = limit / STEPS_PER_DOUBLING;
    }

    size_t steps = (*size - floor + step - 1) / step;

    *size = floor + steps * step;
    return class + steps;
}

static void *take_cell(size_t size)
{
    static size_t last_class;
    size_t class = size_class(&size);
    size_t longest = class == last_class ? PAGE_BYTES : LONGEST_RUN;
    size_t most = allocations_are_watched() ? 1 : Max(1, longest / size);
    tenon_run *run = &tenon_block_runs[class];
    struct page **pages = &pages_with_room[class];

    last_class = class;
    while (run->next == run->end) {
        if (!*pages && !(*pages = take_cell_page(&block_space, size)))
            return NULL;
        if (take_cells(&block_space, *pages, 1, most, run))
            count_allocation(&block_space, (size_t)(run->end - run->next));
        else
            *pages = (*pages)->next;
    }
    run->next += size;
    return run->next - size;
}

static void *take_large_block(size_t size)
{
    struct page *span = take_span(&block_space, size);

    return span ? page_start(&block_space, span) : NULL;
}

void *tenon_allocate_slowly(const tenon_shape *shape, size_t size)
{
    /* With no heap the only blocks are the plugin's procedures and classes, which never die. */
    const tenon_shape **block =
        !TENON_HAS_HEAP
            ? calloc(1, size)
            : allocate_with(size <= TENON_LARGEST_CELL ? take_cell : take_large_block, size);

    MemProtect(block);
    *block = shape;
    return (void *)block;
}

void *tenon_allocate_array(const tenon_shape *shape, size_t header, size_t count, size_t item_size)
{
    return tenon_allocate(shape, tenon_array_size(header, count, item_size));
}

static void avoid_large_pages(const struct page *span)
{
    if (span->length >= LONG_EXTENT)
        platform_prefer_large_pages(page_start(&block_space, span), span->cell_size, false);
}

bool tenon_grow_block(void *block, size_t size, bool is_queue)
{
    struct page *page = page_of(&block_space, block);
    bool has_grown = page->kind == PAGE_SPAN && !allocations_are_watched() &&
                     grow_span(&block_space, page, size);

    if (has_grown && is_queue)
        avoid_large_pages(page);
    return has_grown;
}

void *tenon_block_around(const void *address)
{
    if (!space_holds(&block_space, address))
        return NULL;

    const struct page *page = page_of(&block_space, address);

    return page_start(&block_space, page) + cell_index(page, address) * page->cell_size;
}

size_t tenon_block_size(const void *block)
{
    return page_of(&block_space, block)->cell_size;
}

void return_block_runs(void)
{
    for (tenon_run *run = tenon_block_runs; run < tenon_block_runs + SIZE_CLASSES; run++) {
        if (run->next != run->end) {
            struct page *page = page_of(&block_space, run->next);

            fill_bits(page->in_use, cell_index(page, run->next), cell_index(page, run->end - 1) + 1,
                      false);
        }
        *run = (tenon_run){NULL, NULL};
    }
}

void *tenon_find_block(bool (*test)(const void *block, const void *data), const void *data)
{
    return_block_runs();
    for (size_t i = 0; i < page_count(&block_space); i++) {
        const struct page *page = &block_space.pages[i];

        if (page->kind != PAGE_CELLS && page->kind != PAGE_SPAN)
            continue;
        for (size_t cell = 0; cell < page->n_cells; cell++) {
            char *block = page_start(&block_space, page) + cell * page->cell_size;

            if (bit_is_set(page->in_use, cell) && test(block, data))
                return block;
        }
    }
    return NULL;
}

/* Large blocks give back the pages that nothing needs while they live on, as behind a queue or past
 * the end of a list that has shrunk. A page is needed if a collection finds a pointer into it, or
 * is told of it by tenon_mark_part(). A block that is never marked in that way keeps all of its
 * pages.
 */

void tenon_mark_part(const void *start, size_t size)
{
    struct page *head = page_of(&block_space, start);

    mark_enclosing_block(start);
    if (head->kind != PAGE_SPAN)
        return;
    head->is_marked_in_parts = true;
    for (struct page *page = page_at(&block_space, start);
         page_start(&block_space, page) < (const char *)start + size; page++)
        page->needs |= PAGE_IN_A_PART;
}

/* Of the pages from `page` up to `end`, gives back each row of at least `least` for which the last
 * collection found none of `needs`. Returns how many those rows have in all. */
static size_t return_unneeded(const struct page *page, const struct page *end, int needs,
                              size_t least)
{
    size_t returned = 0;

    for (; page < end; page++) {
        const struct page *first = page;

        while (page < end && !(page->last_needs & needs))
            page++;
        if ((size_t)(page - first) >= least) {
            discard_pages(&block_space, first, (size_t)(page - first));
            returned += (size_t)(page - first);
        }
    }
    return returned;
}

/* For each span that has survived its sweep. */
static void sweep_parts(struct page *head)
{
    static size_t tally;
    struct page *end = head + head->length;
    size_t unneeded = 0;

    for (struct page *page = head; page < end; page++) {
        unneeded += !page->needs;
        page->last_needs = page->needs;
        page->needs = 0;
    }
    if (!head->is_marked_in_parts || !is_worth_returning(&block_space, head, unneeded, &tally))
        return;

    /* The first page has the block's shape. A short row is likely to be used again soon. */
    block_space.live -=
        return_unneeded(head + 1, end, PAGE_POINTED_INTO | PAGE_IN_A_PART, LONG_EXTENT)
        << PAGE_SHIFT;

    /* Nothing will say so when the block's owner writes to them again. */
    for (struct page *page = head; page < end && !head->is_vacated; page++)
        page->resident = true;
}

static void *take_block_for_queue(size_t size)
{
    void *block = take_large_block(size);

    if (block)
        avoid_large_pages(page_of(&block_space, block));
    return block;
}

/* Only a collection can tell which of the old pages variables point into. So they are vacated only
 * if one is due anyway, or would be after this allocation, and otherwise are ordinary garbage. */
void *tenon_allocate_successor(const tenon_shape *shape, size_t size, const void *old,
                               size_t moving, bool is_queue)
{
    static size_t tally;

    if (moving < LONG_EXTENT * PAGE_BYTES || !collection_is_due_after(Max(size, moving)) ||
        !is_worth_returning(&block_space, page_of(&block_space, old), moving >> PAGE_SHIFT, &tally))
        return tenon_allocate(shape, size);
    collect();

    const tenon_shape **block =
        allocate_with(is_queue ? take_block_for_queue : take_large_block, size);

    MemProtect(block);
    *block = shape;
    page_of(&block_space, old)->is_vacated = true;
    renew_allowance();
    return (void *)block;
}

const void *tenon_vacate(const void *from, const void *to)
{
    const char *reached = (const char *)to - (uword)to % PLATFORM_MEMORY_UNIT;

    if (reached <= (const char *)from || !page_of(&block_space, from)->is_vacated)
        return from;
    return_unneeded(page_at(&block_space, (const char *)from + PAGE_BYTES - 1),
                    page_at(&block_space, reached), PAGE_POINTED_INTO, 1);
    return reached;
}

void sweep_blocks(void)
{
    memset(pages_with_room, 0, sizeof pages_with_room);

    /* From the top down, so that the lowest pages are filled first and the highest can empty. */
    for (size_t i = page_count(&block_space); i-- > 0;) {
        struct page *page = &block_space.pages[i];

        if (page->kind == PAGE_SPAN) {
            sweep_cells(&block_space, page);
            if (page->kind != PAGE_FREE)
                sweep_parts(page);
        } else if (page->kind == PAGE_CELLS && sweep_cells(&block_space, page)) {
            size_t size = page->cell_size;
            struct page **pages = &pages_with_room[size_class(&size)];

            page->next = *pages;
            *pages = page;
        }
    }
}
