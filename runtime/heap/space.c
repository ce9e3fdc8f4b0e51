/* Hands out the pages of a space, and takes them back.
 *
 * Every page below `size` is in use or in exactly one free extent. Extents are not merged as pages
 * are freed, but rebuilt after each sweep, lowest first, so that the top of the space empties and
 * can be unmapped. Free pages lower down lose their memory, but keep their addresses until those
 * run out.
 */
#include "runtime/heap/space.h"

#include "platform/sanitizers.h"
#include "runtime/heap/collector.h"

struct space block_space, string_space;
struct tenon_extent tenon_string_space;

enum {
    UNIT_PAGES = PLATFORM_MEMORY_UNIT / PAGE_BYTES,
    SMALL_STEP = 1 << 20,
    LARGE_STEP = 4 << 20,
    /* Large pages would multiply the size of a small program, so they begin only here. */
    DENSE_FROM = 16 << 20
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t table_bytes(size_t space_bytes)
{
    return round_up((space_bytes >> PAGE_SHIFT) * sizeof(struct page), PLATFORM_MEMORY_UNIT);
}

static size_t mapping_for(size_t size)
{
    return size <= SMALL_STEP ? SMALL_STEP : round_up(size, LARGE_STEP);
}

/* Maps enough for `size` bytes of pages, which may be less than before. The table only grows. */
static bool map_pages(struct space *space, size_t size)
{
    size_t from = space->memory.size, to = mapping_for(size);

    if ((table_bytes(to) > space->table.size &&
         !platform_resize_region(&space->table, table_bytes(to), table_bytes(LARGEST_SPACE))) ||
        !platform_resize_region(&space->memory, to, LARGEST_SPACE))
        return false;
    space->pages = (struct page *)space->table.start;
    space->start = space->memory.start;
    if (to > from && from >= DENSE_FROM)
        platform_prefer_large_pages(space->start + from, to - from, true);
    if (space == &string_space)
        tenon_string_space = (struct tenon_extent){(uword)space->start, to};
    return true;
}

static struct page *take_new_pages(struct space *space, size_t length)
{
    size_t first = page_count(space), size = space->size + (length << PAGE_SHIFT);

    if (size > LARGEST_SPACE || (size > space->memory.size && !map_pages(space, size)))
        return NULL;
    space->size = size;
    return space->pages + first;
}

static void add_free_extent(struct space *space, struct page *first, size_t length)
{
    struct page **list = &space->free_extents[logarithm(length)];

    first->length = (uint32_t)length;
    first->next = *list;
    *list = first;
}

/* Maps again each unit that these free pages touch, if it was unmapped. */
static bool remap_pages(const struct space *space, struct page *first, size_t length)
{
    struct page *end = first + length;

    for (struct page *page = first - (first - space->pages) % UNIT_PAGES; page < end;) {
        struct page *hole = page;

        while (page < end && page->is_unmapped)
            page += UNIT_PAGES;
        if (page == hole)
            page += UNIT_PAGES;
        else if (!platform_remap_part(page_start(space, hole), (size_t)(page - hole) << PAGE_SHIFT))
            return false;
        else
            for (; hole < page; hole++)
                hole->is_unmapped = false;
    }
    return true;
}

/* Unlinks the extent that `*link` points at, and puts back what it has beyond `length` pages. */
static struct page *take_from_extent(struct space *space, struct page **link, size_t length)
{
    struct page *first = *link;

    *link = first->next;
    if (first->length > length)
        add_free_extent(space, first + length, first->length - length);
    return first;
}

/* Only the head of each list is tried, so this takes constant time. */
static struct page *take_pages(struct space *space, size_t length)
{
    for (size_t i = logarithm(length); i < ElemCount(space->free_extents); i++) {
        struct page *first = space->free_extents[i];

        if (first && first->length >= length)
            return remap_pages(space, first, length)
                       ? take_from_extent(space, &space->free_extents[i], length)
                       : NULL;
    }
    return take_new_pages(space, length);
}

void cut_into_cells(struct page *page, size_t cell_size)
{
    *page = (struct page){
        .kind = PAGE_CELLS,
        .resident = true,
        .length = 1,
        .cell_size = cell_size,
        .n_cells = (uint32_t)(PAGE_BYTES / cell_size),
        .reciprocal = (uint32_t)(UINT32_MAX / cell_size + 1),
    };
}

void join_span(struct page *head, size_t length)
{
    *head = (struct page){
        .kind = PAGE_SPAN,
        .resident = true,
        .length = (uint32_t)length,
        .cell_size = length << PAGE_SHIFT,
        .n_cells = 1,
        .in_use = {1},
    };
    for (size_t i = 1; i < length; i++) {
        head[i].kind = PAGE_SPAN_TAIL;
        head[i].resident = true;
        head[i].length = (uint32_t)i;
    }
}

struct page *take_cell_page(struct space *space, size_t cell_size)
{
    struct page *page = take_pages(space, 1);

    if (page)
        cut_into_cells(page, cell_size);
    return page;
}

static size_t count_resident(const struct page *first, size_t length)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += first[i].resident;
    return count;
}

size_t discard_pages(const struct space *space, const struct page *first, size_t length)
{
    size_t index = (size_t)(first - space->pages);
    size_t from = round_up(index, UNIT_PAGES), to = (index + length) / UNIT_PAGES * UNIT_PAGES;
    size_t resident = from < to ? count_resident(space->pages + from, to - from) : 0;

    if (resident == 0)
        return 0;
    for (size_t i = from; i < to; i++)
        space->pages[i].resident = false;
    platform_discard_memory(space->start + (from << PAGE_SHIFT), (to - from) << PAGE_SHIFT);
    return resident;
}

/* A program that keeps refilling structures of a few megabytes would spend most of its time taking
 * the same pages back. It works in the lowest pages, which are used first, so those are given up
 * only a few times over: taking a page back costs a fault. */
bool is_worth_returning(const struct space *space, const struct page *head, size_t pages,
                        size_t *tally)
{
    enum { LOW_PAGES = (32 << 20) / PAGE_BYTES, QUOTA = 2 * LOW_PAGES };

    if (pages < LONG_EXTENT)
        return false;
    if (head + head->length > space->pages + LOW_PAGES)
        return true;
    if (*tally >= QUOTA)
        return false;
    *tally += pages;
    return true;
}

/* Something that grows by moving leaves holes that it will never fit again. So when the span at
 * `head` needs `fresh` pages from the system, as many that are lying idle go back. */
static void exchange_idle_pages(const struct space *space, const struct page *head, size_t fresh)
{
    static size_t tally;

    if (!is_worth_returning(space, head, fresh, &tally))
        return;
    for (size_t i = logarithm(LONG_EXTENT); i < ElemCount(space->free_extents); i++) {
        for (struct page *idle = space->free_extents[i]; idle && fresh > 0; idle = idle->next) {
            size_t returned = discard_pages(space, idle, idle->length);

            fresh -= Min(fresh, returned);
        }
    }
}

struct page *take_span(struct space *space, size_t size)
{
    if (size > LARGEST_SPACE)
        return NULL;

    size_t length = round_up(size, PAGE_BYTES) >> PAGE_SHIFT;
    struct page *head = take_pages(space, length);

    if (head) {
        size_t fresh = length - count_resident(head, length);

        join_span(head, length);
        exchange_idle_pages(space, head, fresh);
        platform_allow_memory(page_start(space, head), head->cell_size);
        count_span(space, head->cell_size);
    }
    return head;
}

bool grow_span(struct space *space, struct page *head, size_t size)
{
    if (size > LARGEST_SPACE)
        return false;

    size_t length = Max(round_up(size, PAGE_BYTES) >> PAGE_SHIFT, head->length);
    size_t more = length - head->length;
    struct page *after = head + head->length, *top = space->pages + page_count(space);
    size_t vacant = after < top && after->kind == PAGE_FREE ? after->length : 0;

    if ((vacant < more && after + vacant < top) || !remap_pages(space, after, Min(vacant, more)) ||
        (vacant < more && !take_new_pages(space, more - vacant)))
        return false;
    if (vacant > 0) {
        struct page **link = &space->free_extents[logarithm(vacant)];

        while (*link != after)
            link = &(*link)->next;
        take_from_extent(space, link, more);
    }
    join_span(head, length);
    platform_allow_memory(page_start(space, head), head->cell_size);
    count_allocation(space, more << PAGE_SHIFT);
    return true;
}

void free_pages(struct page *first, size_t length)
{
    for (size_t i = 0; i < length; i++)
        first[i].kind = PAGE_FREE;
}

bool take_cells(const struct space *space, struct page *page, size_t least, size_t most,
                tenon_run *run)
{
    size_t from = find_clear_row(page->in_use, page->search, page->n_cells, least);
    size_t to = find_bit(page->in_use, from, Min(from + most, page->n_cells), true);

    page->search = (uint32_t)to;
    if (from == to)
        return false;
    fill_bits(page->in_use, from, to, true);
    run->next = page_start(space, page) + from * page->cell_size;
    run->end = run->next + (to - from) * page->cell_size;
    platform_allow_memory(run->next, (size_t)(run->end - run->next));
    return true;
}

/* In a test, a pointer that the collector missed should go wrong at once, and visibly. */
static void spoil_dead_cells(const struct space *space, const struct page *page)
{
    for (size_t i = 0; i < ElemCount(page->marked); i++)
        for (uint64_t dead = page->in_use[i] & ~page->marked[i]; dead; dead &= dead - 1) {
            char *cell =
                page_start(space, page) + (i * 64 + __builtin_ctzll(dead)) * page->cell_size;

            /* It is forbidden already if a stale descriptor marked it while it was free. */
            platform_allow_memory(cell, page->cell_size);
            if (heap_is_stressed)
                memset(cell, 0xDB, page->cell_size);
            platform_forbid_memory(cell, page->cell_size);
        }
}

bool sweep_cells(struct space *space, struct page *page)
{
    size_t survivors = 0;

    if (heap_is_stressed || PLATFORM_CHECKS_ADDRESSES)
        spoil_dead_cells(space, page);
    for (size_t i = 0; i * 64 < page->n_cells; i++) {
        page->in_use[i] = page->marked[i];
        if (page->marked[i])
            survivors += (size_t)__builtin_popcountll(page->marked[i]);
        page->marked[i] = 0;
    }
    space->live += survivors * page->cell_size;
    page->search = 0;
    if (survivors == 0)
        free_pages(page, page->length);
    return survivors > 0 && survivors < page->n_cells;
}

/* Unmaps as many as `most` of the free pages at the top, if that frees a whole step of addresses.
 * Returns how many. */
static size_t shrink(struct space *space, size_t most)
{
    size_t count = page_count(space), kept = count;

    while (count - kept < most && space->pages[kept - 1].kind == PAGE_FREE)
        kept--;

    size_t size = mapping_for(kept << PAGE_SHIFT);

    if (size >= space->size || !map_pages(space, size))
        return 0;
    space->size = size;
    for (size_t i = page_count(space); i < count; i++)
        space->pages[i] = (struct page){0};
    return count - page_count(space);
}

void gather_free_pages(struct space *space, size_t keep)
{
    size_t spare = 0;

    for (size_t i = 0; i < page_count(space); i++)
        spare += space->pages[i].kind == PAGE_FREE;
    spare -= Min(spare, keep >> PAGE_SHIFT);
    spare -= shrink(space, spare);

    /* From the top down: the lowest extent of each list is then used first, and the highest pages
     * are the ones given back. */
    memset(space->free_extents, 0, sizeof space->free_extents);
    for (size_t end = page_count(space); end > 0;) {
        size_t first = end;

        while (first > 0 && space->pages[first - 1].kind == PAGE_FREE)
            first--;
        if (first == end) {
            end--;
            continue;
        }
        add_free_extent(space, &space->pages[first], end - first);

        size_t surplus = Min(spare, end - first);

        discard_pages(space, &space->pages[end - surplus], surplus);
        spare -= surplus;
        end = first;
    }
}

/* The first unit stays, since it is what keeps other runtimes from starting a space there. */
void unmap_free_pages(struct space *space)
{
    gather_free_pages(space, 0);
    for (size_t i = logarithm(LONG_EXTENT); i < ElemCount(space->free_extents); i++)
        for (struct page *idle = space->free_extents[i]; idle; idle = idle->next) {
            size_t index = (size_t)(idle - space->pages);
            size_t from = round_up(Max(index, 1), UNIT_PAGES);
            size_t to = (index + idle->length) / UNIT_PAGES * UNIT_PAGES;

            if (platform_unmap_part(&space->memory, space->start + (from << PAGE_SHIFT),
                                    (to - from) << PAGE_SHIFT))
                for (; from < to; from++)
                    space->pages[from].is_unmapped = true;
        }
}
