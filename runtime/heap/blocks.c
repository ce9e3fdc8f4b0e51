/* Allocates blocks. Each size class bumps through runs of free cells in pages of its own.
 *
 * A run's cells count as in use from when it is handed out, and those still unused are returned
 * before marking. So at that point every cell in use is a whole block, and any word that points
 * into one may safely be traced. */
#include "runtime/heap/collector.h"

enum {
    QUICK_CLASSES = TENON_LARGEST_QUICK_BLOCK / sizeof(word) + 1,
    STEPS_PER_DOUBLING = 8,
    SIZE_CLASSES = QUICK_CLASSES + 5 * STEPS_PER_DOUBLING,
    /* Short enough that the runs of a few dozen classes together are well within the least
       allowance. */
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
    size_t class = size_class(&size);
    size_t most = allocations_are_watched() ? 1 : Max(1, LONGEST_RUN / size);
    tenon_run *run = &tenon_block_runs[class];
    struct page **pages = &pages_with_room[class];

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
    const tenon_shape **block =
        allocate_with(size <= TENON_LARGEST_CELL ? take_cell : take_large_block, size);

    MemProtect(block);
    *block = shape;
    return (void *)block;
}

void *tenon_allocate_array(const tenon_shape *shape, size_t header, size_t count, size_t item_size)
{
    return tenon_allocate(shape, tenon_array_size(header, count, item_size));
}

bool tenon_grow_block(void *block, size_t size)
{
    struct page *page = page_of(&block_space, block);

    return page->kind == PAGE_SPAN && !allocations_are_watched() &&
           grow_span(&block_space, page, size);
}

void *tenon_block_around(const void *address)
{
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
