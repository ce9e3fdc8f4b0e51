/* Allocates string bytes. They have no headers: a page is cut into 32-byte lines, a string keeps
 * the lines that it touches, and allocation bumps through the gaps. A string too long for a page
 * has a span, which is trimmed to the part that is still wanted.
 *
 * Any string is put in the main run if it fits. If not, only one shorter than a line moves that run
 * on, and the others have a side run for each class of lengths. So no gap is passed over because of
 * a longer string, and what is kept is not strewn among garbage of another size.
 *
 * The last byte of every run stays unused, so a pointer one past the end of a string still points
 * into that string's own page, and never into another run. */
#include "runtime/heap/collector.h"
#include "runtime/heap/stacks.h"

enum {
    /* Appending to a string this long is worth a span with slack. */
    SHORTEST_GROWING = PAGE_BYTES / 2,
    /* One this long starts a line, so that the gap that it leaves will fit another like it. */
    SHORTEST_ALIGNED = 8 * LINE_BYTES,
    CLASS_BITS = 2,
    LENGTH_CLASSES = (PAGE_SHIFT << CLASS_BITS) + 1,
    /* Short, since many side runs are open at once and each counts toward a collection. */
    SIDE_RUN_BYTES = 4 << 10,
    SIDE_RUN_STRINGS = 4,
    GAPS_WORTH_FILLING = 2 << 20
};

tenon_run tenon_string_run;
static char *run_start; /* How far dealcstr() may go back. */

static tenon_run side_runs[LENGTH_CLASSES];

/* The side run that was used last, and the string that it gave. */
static tenon_run *side_run = side_runs;
static char *side_string;

/* Gaps. A request gets the page with the shortest gaps that will serve it, so short strings fill
 * what long ones cannot use.
 *
 * Pages are filed under a number of lines that none of their gaps exceeds. That starts as a whole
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

static bool has_outgrown_gaps; /* Since the last collection, a string has needed a new page. */

/* Claims from `least` to `most` lines in a row, from a new page if need be. */
static bool take_lines(size_t least, size_t most, tenon_run *lines)
{
    for (;;) {
        size_t filed = find_bit(has_pages, least, MAX_CELLS + 1, true);
        struct page *page;

        if (filed > MAX_CELLS) {
            if (!(page = take_cell_page(&string_space, LINE_BYTES)))
                return false;
            file_page(page, MAX_CELLS);
            has_outgrown_gaps = true;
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

/* Gives `run` at least `size` bytes, and more as far as `wanted` if they are there. */
static void *take_room(size_t size, size_t wanted, tenon_run *run)
{
    if (size >= PAGE_BYTES) {
        struct page *span = take_span(&string_space, size + 1);

        if (!span)
            return NULL;
        run->next = page_start(&string_space, span);
        run->end = run->next + span->cell_size;
    } else {
        size_t lines = size / LINE_BYTES + 1;

        if (!take_lines(lines, allocations_are_watched() ? lines : wanted / LINE_BYTES, run))
            return NULL;
        count_allocation(&string_space, (size_t)(run->end - run->next));
    }
    run->end = allocations_are_watched() ? run->next + size : run->end - 1;
    return run->next;
}

static void *take_main_run(size_t size)
{
    return take_room(size, PAGE_BYTES, &tenon_string_run) ? run_start = tenon_string_run.next
                                                          : NULL;
}

/* A class is the place of a length's highest bit, and the few bits after that. */
static tenon_run *side_run_for(size_t size)
{
    size_t length = Min(size, PAGE_BYTES), shift = logarithm(length) - CLASS_BITS;

    return &side_runs[(shift << CLASS_BITS) + (length >> shift)];
}

static void *take_side_run(size_t size)
{
    return take_room(size, Max(SIDE_RUN_STRINGS * size, SIDE_RUN_BYTES), side_run_for(size));
}

static bool has_room(const tenon_run *run, size_t size)
{
    return run->next && size <= (size_t)(run->end - run->next);
}

/* Where the next `size` bytes of `run` are, once `take` has renewed it if need be; or NULL. */
static char *reserve_in(tenon_run *run, void *(*take)(size_t size), size_t size)
{
    if (has_room(run, size))
        return run->next;
    return size < LARGEST_SPACE ? allocate_with(take, size) : NULL;
}

char *tenon_reserve(int region, uword n)
{
    (void)region;
    return reserve_in(&tenon_string_run, take_main_run, n);
}

char *tenon_alcstr(const char *bytes, word n)
{
    tenon_run *run = &tenon_string_run;
    char *copy;

    if (n < LINE_BYTES || has_room(run, (size_t)n)) {
        copy = reserve_in(run, take_main_run, (size_t)n);
    } else {
        run = side_run_for((size_t)n);
        if (n >= SHORTEST_ALIGNED && run->next)
            run->next += Min(-(uword)run->next % LINE_BYTES, (uword)(run->end - run->next));
        copy = side_string = reserve_in(run, take_side_run, (size_t)n);
        side_run = run;
    }
    MemProtect(copy);
    run->next = copy + n;
    /* The source may be the reserved bytes themselves. */
    return bytes ? memmove(copy, bytes, (size_t)n) : copy;
}

void tenon_dealcstr(char *from)
{
    if (run_start <= from && from <= tenon_string_run.next)
        tenon_string_run.next = from;
    else if (side_string && side_string <= from && from <= side_run->next)
        side_run->next = from;
}

/* Apart from the run, so that other strings made between two appends do not get in the way. */
static void *take_growing_span(size_t size)
{
    struct page *span = take_span(&string_space, size + size / 2);

    if (!span && !(span = take_span(&string_space, size + 1)))
        return NULL;
    span->growing = page_start(&string_space, span) + size;
    return page_start(&string_space, span);
}

static bool grow_in_span(char *end, word extra)
{
    if (!space_holds(&string_space, end))
        return false;

    struct page *span = page_of(&string_space, end);

    if (span->kind != PAGE_SPAN || span->growing != end ||
        extra >= page_start(&string_space, span) + span->cell_size - end)
        return false;
    span->growing += extra;
    return true;
}

static bool grow_in_run(tenon_run *run, const char *end, word extra)
{
    if (end != run->next || extra > run->end - run->next)
        return false;
    run->next += extra;
    return true;
}

/* The bytes to append have often just been made in another side run. The string's own is then that
 * of its class, or of a class that it has outgrown. */
static bool grow_in_side_run(const char *end, word length, word extra)
{
    if (grow_in_run(side_run, end, extra))
        return true;
    if (length < LINE_BYTES || length >= SHORTEST_GROWING)
        return false;
    for (tenon_run *run = side_run_for((size_t)length); run >= side_run_for(LINE_BYTES); run--)
        if (grow_in_run(run, end, extra))
            return true;
    return false;
}

char *tenon_extend_string(const struct descrip *string, word extra)
{
    char *bytes = StrLoc(*string), *copy;
    word length = StrLen(*string);

    if (length == 0)
        return tenon_allocate_string(extra);
    if (grow_in_run(&tenon_string_run, bytes + length, extra) ||
        grow_in_side_run(bytes + length, length, extra))
        return bytes;
    if ((uword)extra >= LARGEST_SPACE)
        tenon_fatalerr(309, NULL);
    if (length < SHORTEST_GROWING)
        copy = tenon_allocate_string(length + extra);
    else if (grow_in_span(bytes + length, extra))
        return bytes;
    else
        MemProtect(copy = allocate_with(take_growing_span, (size_t)(length + extra)));
    return memcpy(copy, bytes, (size_t)length);
}

/* Pieces. A program that keeps a few bytes from each of many strings leaves gaps that are just too
 * short for the next ones. Once a collection has seen that, short substrings are copied, to a run
 * of their own that fills those gaps. */
uint8_t tenon_longest_piece;
static tenon_run piece_run;

/* Taking a substring cannot collect, so a loop that does nothing else must stop copying. */
static bool renew_piece_run(size_t size)
{
    return !collection_is_due_after(0) && take_room(size, SIDE_RUN_BYTES, &piece_run);
}

char *tenon_place_piece(char *bytes, word n, word whole)
{
    if (whole < 2 * (word)LINE_BYTES || whole >= PAGE_BYTES || !space_holds(&string_space, bytes) ||
        !(has_room(&piece_run, (size_t)n) || renew_piece_run((size_t)n)))
        return bytes;
    piece_run.next += n;
    return memcpy(piece_run.next - n, bytes, (size_t)n);
}

static void drop_side_runs(void)
{
    piece_run = (tenon_run){NULL, NULL};
    memset(side_runs, 0, sizeof side_runs);
    side_string = NULL;
}

/* The main run outlives a collection, since it may hold bytes that are reserved and already
 * written. */
void keep_string_run(void)
{
    drop_side_runs();
    run_start = tenon_string_run.next;
    mark_string(run_start, (size_t)(tenon_string_run.end - run_start));
}

void drop_string_run(void)
{
    drop_side_runs();
    tenon_string_run.end = run_start = tenon_string_run.next;
}

tenon_run exchange_string_run(tenon_run run)
{
    tenon_run old = tenon_string_run;

    tenon_string_run = run;
    run_start = run.next;
    side_string = NULL;
    return old;
}

static void sweep_lines(struct page *page)
{
    if (sweep_cells(&string_space, page))
        file_page(page, MAX_CELLS);
}

/* Frees the pages of a span that lie outside its marked extent. */
static void sweep_span(struct page *span)
{
    char *start = page_start(&string_space, span), *low = span->low, *high = span->high;
    char *growing = span->growing && high >= span->growing ? span->growing : NULL;
    size_t length = span->length;

    if (!high) {
        free_pages(span, length);
        return;
    }

    size_t first = (size_t)(low - start) >> PAGE_SHIFT;
    size_t end = growing ? length : ((size_t)(high - start) >> PAGE_SHIFT) + 1;

    free_pages(span, first);
    free_pages(span + end, length - end);
    span += first;
    if (end - first == 1 && !growing) {
        cut_into_cells(span, LINE_BYTES);
        mark_string(low, (size_t)(high - low));
        sweep_lines(span);
    } else {
        join_span(span, end - first);
        span->growing = growing;
        string_space.live += span->cell_size;
    }
}

static size_t unclaimed_bytes(const struct page *page)
{
    size_t lines = MAX_CELLS;

    for (size_t i = 0; i < ElemCount(page->in_use); i++)
        lines -= (size_t)__builtin_popcountll(page->in_use[i]);
    return lines * LINE_BYTES;
}

void sweep_strings(void)
{
    bool may_be_strewn = has_outgrown_gaps && !tenon_longest_piece;
    size_t unclaimed = 0;

    memset(has_pages, 0, sizeof has_pages);
    for (size_t i = page_count(&string_space); i-- > 0;) {
        struct page *page = &string_space.pages[i];

        if (page->kind == PAGE_CELLS) {
            unclaimed += may_be_strewn ? unclaimed_bytes(page) : 0;
            sweep_lines(page);
        } else if (page->kind == PAGE_SPAN) {
            sweep_span(page);
        }
    }
    if (unclaimed > Max(GAPS_WORTH_FILLING, string_space.live / 2))
        tenon_longest_piece = LINE_BYTES / 2;
    has_outgrown_gaps = false;
}
