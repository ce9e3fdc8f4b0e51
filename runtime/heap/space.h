/* A space is one contiguous range of addresses, divided into pages. The heap has one for blocks and
 * one for strings, so a subtraction tells which kind of thing an address is, if either.
 *
 * A page in use is either cut into equal cells, or part of a span that holds one large thing.
 * Its bookkeeping is kept apart from it, so sweeping never touches the memory that it frees. */
#ifndef RUNTIME_HEAP_SPACE_H
#define RUNTIME_HEAP_SPACE_H

#include "platform/memory.h"
#include "runtime/heap/bitmap.h"
#include "runtime/heap/heap.h"

enum { PAGE_SHIFT = 15, PAGE_BYTES = 1 << PAGE_SHIFT, MAX_CELLS = PAGE_BYTES / 32 };

/* The cells of the string space. */
enum { LINE_BYTES = PAGE_BYTES / MAX_CELLS };

#define LARGEST_SPACE ((size_t)1 << (sizeof(size_t) > 4 ? 37 : 29))

/* So many pages in a row are worth a call to the system. */
enum { LONG_EXTENT = (1 << 20) / PAGE_BYTES };

enum page_kind { PAGE_FREE, PAGE_CELLS, PAGE_SPAN, PAGE_SPAN_TAIL };

enum page_need { PAGE_POINTED_INTO = 1, PAGE_IN_A_PART = 2 };

struct page {
    uint8_t kind;
    bool resident;    /* It has been used since the system last took it back. */
    bool is_unmapped; /* It is free, and the system has even its addresses. */

    /* For each page of a span of the block space: its page_needs in this collection, and in the
     * last. */
    uint8_t needs, last_needs;

    uint32_t length;   /* Pages in the span or free extent; for a tail, pages back to the head. */
    struct page *next; /* In a list of free extents, or of pages that have free cells. */

    /* A span of the block space is a single cell. */
    size_t cell_size;
    uint32_t n_cells;
    uint32_t reciprocal; /* offset * reciprocal >> 32 is offset / cell_size. */
    uint32_t search;     /* Where the search for free cells goes on. */

    /* For a span of the block space: it has been given to tenon_mark_part(), or has a successor
     * that is to take its memory. Neither is ever undone. */
    bool is_marked_in_parts, is_vacated;

    /* For a span of the string space: the extent that is marked, and the end of the string that
     * may grow into the rest of the span, or NULL. */
    char *low, *high, *growing;

    uint64_t in_use[MAX_CELLS / 64], marked[MAX_CELLS / 64];
};

/* It starts as zeros, and takes no addresses until its first page is wanted. */
struct space {
    char *start;
    size_t size; /* Of the pages, in use or free. */
    struct page *pages;
    struct platform_region memory, table; /* Where those two lie. */
    struct page *free_extents[32];        /* By the logarithm of their length. */
    size_t live, allocated;               /* Bytes: at the last collection, and ever. */
};

extern TENON_HIDDEN struct space block_space, string_space;

/* Each gives NULL if the system has no more memory. A span has at least `size` bytes. */
struct page *take_cell_page(struct space *space, size_t cell_size);
struct page *take_span(struct space *space, size_t size);

/* Adds the pages that follow a span to it, if they are free, until it has `size` bytes. */
bool grow_span(struct space *space, struct page *head, size_t size);

/* Makes `page` a page of cells, all of them free. */
void cut_into_cells(struct page *page, size_t cell_size);

/* Makes `length` pages one span. */
void join_span(struct page *head, size_t length);

void free_pages(struct page *first, size_t length);

/* Returns pages' memory to the system, in whole units, and says how many of them had any. */
size_t discard_pages(const struct space *space, const struct page *first, size_t length);

/* Whether to return `pages` on account of the span at `head`, although they may soon be wanted
 * again. Each caller has a `tally` of its own, which starts at 0 and which this adds to. */
bool is_worth_returning(const struct space *space, const struct page *head, size_t pages,
                        size_t *tally);

/* Claims the next free cells of a page, at least `least` and at most `most` of them together. */
bool take_cells(const struct space *space, struct page *page, size_t least, size_t most,
                tenon_run *run);

/* Frees a cell page's unmarked cells, or the page if that is all of them. Returns whether it
 * is left with both kinds. */
bool sweep_cells(struct space *space, struct page *page);

/* After a sweep: gathers the free pages, and returns all but `keep` bytes of them to the system. */
void gather_free_pages(struct space *space, size_t keep);

/* When memory has run out: gives up the addresses of the long free extents too. */
void unmap_free_pages(struct space *space);

static inline size_t page_count(const struct space *space)
{
    return space->size >> PAGE_SHIFT;
}

static inline char *page_start(const struct space *space, const struct page *page)
{
    return space->start + ((size_t)(page - space->pages) << PAGE_SHIFT);
}

static inline bool space_holds(const struct space *space, const void *address)
{
    return (uword)address - (uword)space->start < space->size;
}

static inline struct page *page_at(const struct space *space, const void *address)
{
    return &space->pages[((uword)address - (uword)space->start) >> PAGE_SHIFT];
}

/* The page that an address of the space is in, or the head of its span. */
static inline struct page *page_of(const struct space *space, const void *address)
{
    struct page *page = page_at(space, address);

    return TENON_UNLIKELY(page->kind == PAGE_SPAN_TAIL) ? page - page->length : page;
}

/* Spaces start on a page boundary, so the low bits of an address are its offset in its page. */
static inline size_t cell_index(const struct page *page, const void *address)
{
    return (size_t)(((uint64_t)((uword)address % PAGE_BYTES) * page->reciprocal) >> 32);
}

#endif
