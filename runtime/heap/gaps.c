/* Finds free lines in the pages of the string space. A request gets the page with the shortest gaps
 * that will serve it, so short strings fill what long ones cannot use. */
#include "runtime/heap/collector.h"

/* Pages are filed under a number of lines that none of their gaps exceeds. That starts as a whole
 * page, and is only measured once a search of the page has failed. */
static struct page *pages_by_gap[MAX_CELLS + 1];
static uint64_t has_pages[MAX_CELLS / 64 + 1];

static void file_page(struct page *page, size_t lines)
{
    page->next = bit_is_set(has_pages, lines) ? pages_by_gap[lines] : NULL;
    page->search = 0;
    pages_by_gap[lines] = page;
    set_bit(has_pages, lines);
}

static size_t longest_gap(const struct page *page)
{
    size_t longest = 0, from = 0;

    while ((from = find_clear_row(page->in_use, from + longest, MAX_CELLS, longest + 1)) <
           MAX_CELLS)
        longest = find_bit(page->in_use, from, MAX_CELLS, true) - from;
    return longest;
}

void forget_gaps(void)
{
    memset(has_pages, 0, sizeof has_pages);
}

void add_gaps(struct page *page)
{
    file_page(page, MAX_CELLS);
}

bool take_lines(size_t least, size_t most, tenon_run *lines)
{
    for (;;) {
        size_t filed = find_bit(has_pages, least, MAX_CELLS + 1, true);
        struct page *page;

        if (filed > MAX_CELLS) {
            if (!(page = take_cell_page(&string_space, LINE_BYTES)))
                return false;
            add_gaps(page);
            continue;
        }
        page = pages_by_gap[filed];
        if (take_cells(&string_space, page, least, most, lines))
            return true;
        if (!(pages_by_gap[filed] = page->next))
            fill_bits(has_pages, filed, filed + 1, false);
        file_page(page, longest_gap(page));
    }
}
