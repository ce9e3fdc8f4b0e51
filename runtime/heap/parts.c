/* Gives back the pages of a large block that nothing needs, while the block itself lives on.
 *
 * A page is needed if a collection finds a pointer into it, or is told of it by tenon_mark_part().
 * A block that is never marked in that way keeps all of its pages. */
#include "platform/memory.h"
#include "runtime/heap/collector.h"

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

void sweep_parts(struct page *head)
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

/* Only a collection can tell which of the old pages variables point into. So they are vacated only
 * if one is due anyway, or would be after this allocation, and otherwise are ordinary garbage. */
void *tenon_allocate_successor(const tenon_shape *shape, size_t size, const void *old,
                               size_t moving)
{
    static size_t tally;

    if (moving < LONG_EXTENT * PAGE_BYTES || !collection_is_due_after(Max(size, moving)) ||
        !is_worth_returning(&block_space, page_of(&block_space, old), moving >> PAGE_SHIFT, &tally))
        return tenon_allocate(shape, size);
    collect();

    void *block = tenon_allocate(shape, size);

    page_of(&block_space, old)->is_vacated = true;
    renew_allowance();
    return block;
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
