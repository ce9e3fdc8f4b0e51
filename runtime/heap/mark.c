/* Marks what is reachable. Marked blocks wait on an explicit stack to be traced, so the depth of a
 * structure does not matter.
 *
 * A block is marked before it is pushed, and so is pushed once. A conservative scan marks only
 * cells that are in use, so whatever it finds has a shape. A bare pointer to a string keeps its
 * page. */
#include <stdlib.h>

#include "platform/sanitizers.h"
#include "runtime/heap/collector.h"

enum { BATCH = 128, DEEPEST_BATCH = 4, QUEUE = 16, CACHE_LINE = 64 };

size_t bytes_scanned, bytes_skimmed;
bool definedness_is_checked;

static struct pointers untraced;
static bool untraced_overflowed;
static int nesting; /* Of mark_in_batches(). */

TENON_NOINLINE void push_untraced(const void *block)
{
    if (make_room(&untraced))
        untraced.items[untraced.count++] = (void *)block;
    else
        untraced_overflowed = true;
}

static TENON_ALWAYS_INLINE void mark_cell(struct page *page, size_t index, const void *block)
{
    if (bit_is_set(page->marked, index))
        return;
    set_bit(page->marked, index);
    if (TENON_LIKELY(untraced.count < untraced.capacity))
        untraced.items[untraced.count++] = (void *)block;
    else
        push_untraced(block);
}

static TENON_ALWAYS_INLINE void mark_block(const void *block)
{
    if (space_holds(&block_space, block)) {
        struct page *page = page_of(&block_space, block);

        mark_cell(page, cell_index(page, block), block);
    } else if (may_be_adopted(block)) {
        mark_adopted(block);
    }
}

void tenon_mark_block(const void *block)
{
    if (TENON_HAS_HEAP)
        mark_block(block);
}

const char *mark_enclosing_block(const void *address)
{
    struct page *page = page_of(&block_space, address);
    size_t index = cell_index(page, address);

    if (page->kind == PAGE_FREE || !bit_is_set(page->in_use, index))
        return NULL;

    const char *block = page_start(&block_space, page) + index * page->cell_size;

    mark_cell(page, index, block);
    if (page->kind == PAGE_SPAN)
        page_at(&block_space, address)->needs |= PAGE_POINTED_INTO;
    return block + page->cell_size;
}

void mark_string(const char *bytes, size_t length)
{
    if (length == 0)
        return;
    if (!space_holds(&string_space, bytes)) {
        /* A string may point into the body of a handle, or the frame of a generator. */
        if (space_holds(&block_space, bytes))
            mark_enclosing_block(bytes);
        else if (may_be_adopted(bytes))
            mark_adopted(bytes);
        return;
    }

    struct page *page = page_of(&string_space, bytes);

    if (page->kind == PAGE_CELLS) {
        size_t from = (uword)bytes % PAGE_BYTES, first = from / LINE_BYTES;
        size_t last = (from + Min(length, PAGE_BYTES - from) - 1) / LINE_BYTES;

        /* A short string lies in one line or two, and no branch could guess which. */
        set_bit(page->marked, first);
        set_bit(page->marked, last);
        if (TENON_UNLIKELY(last - first > 1))
            fill_bits(page->marked, first, last, true);
    } else if (page->kind == PAGE_SPAN) {
        size_t room = (size_t)(page_start(&string_space, page) + page->cell_size - 1 - bytes);
        char *low = (char *)bytes, *high = low + Min(length, room);

        page->low = page->high ? Min(page->low, low) : low;
        page->high = Max(page->high, high);
    }
}

/* Nothing says where the string at a bare pointer begins or ends, so its neighbours stay too. */
static void mark_strings_around(const void *address)
{
    struct page *page = page_of(&string_space, address);

    if (page->kind == PAGE_CELLS)
        for (size_t i = 0; i < ElemCount(page->marked); i++)
            page->marked[i] |= page->in_use[i];
    else if (page->kind == PAGE_SPAN)
        mark_string(page_start(&string_space, page), page->cell_size);
}

/* Marks what a word may point into. If that is a block, returns the descriptor that it may point
 * at. */
static const struct descrip *mark_target(const void *address)
{
    if (space_holds(&string_space, address)) {
        mark_strings_around(address);
    } else if (space_holds(&block_space, address)) {
        const char *end = mark_enclosing_block(address);

        if (end && (uword)address % sizeof(word) == 0 &&
            (size_t)(end - (const char *)address) >= sizeof(struct descrip))
            return address;
    } else if (may_be_adopted(address)) {
        mark_adopted(address);
    }
    return NULL;
}

/* The slot may be in a handle that an unlocked thread is writing to. */
UNCHECKED static void mark_possible_pointer(const void *address)
{
    const struct descrip *slot = mark_target(address);

    /* A real chain of forwarders has no cycle, but stray bits could look like one that has. */
    for (size_t hops = block_space.size / sizeof *slot; slot && hops > 0; hops--) {
        struct descrip held = {slot->dword, {slot->vword.integer}};

        if (definedness_is_checked)
            platform_copy_as_defined(&held, slot, sizeof held);

        const struct descrip *next = mark_target(VarLoc(held));

        slot = held.dword == D_Moved ? next : NULL;
    }
}

/* A packed struct may have a pointer at any offset. */
typedef void *loose_pointer __attribute__((aligned(1), may_alias));

typedef unsigned char byte_lanes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t word_lanes __attribute__((vector_size(16)));

enum { SHORTEST_SIFTED = sizeof(byte_lanes) + sizeof(void *) - 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the scan knows an address by its bytes");

UNCHECKED static TENON_ALWAYS_INLINE void scan_one(const char *at)
{
    void *address = *(const loose_pointer *)at;

    if (is_within((struct tenon_extent){(uword)block_space.start, block_space.size}, address) ||
        is_within(tenon_string_space, address) || is_within(adopted_extent, address))
        mark_possible_pointer(address);
}

UNCHECKED static TENON_ALWAYS_INLINE void scan_each(const char *at, const char *end)
{
    for (; (size_t)(end - at) >= sizeof(void *); at++)
        scan_one(at);
}

/* A space that starts at 0 does not exist yet. */
static bool is_low(uword start)
{
    return start - 1 < ((uword)1 << 40) - 1;
}

/* Sixteen offsets are sifted at once. The spaces lie below 2^48, so an address in one has two zero
 * bytes at its top. They lie above 64 KB, and usually above 2^40, which rules out small numbers. */
UNCHECKED static TENON_NOINLINE void scan(const char *bytes, size_t size)
{
    const char *at = bytes, *end = bytes + size;
    unsigned char if_low = is_low((uword)block_space.start) || is_low(tenon_string_space.start) ||
                                   is_low(adopted_extent.start)
                               ? 0xFF
                               : 0;

    for (; (size_t)(end - at) >= SHORTEST_SIFTED; at += sizeof(byte_lanes)) {
#define BYTE(n) (*(const byte_lanes *)(at + (n)))
        word_lanes hits = (word_lanes)(((BYTE(7) | BYTE(6)) == 0) &
                                       ((BYTE(5) | ((BYTE(4) | BYTE(3) | BYTE(2)) & if_low)) != 0));
#undef BYTE
        for (int half = 0; half < 2; half++)
            for (uint64_t left = hits[half] & 0x0101010101010101; left; left &= left - 1)
                scan_one(at + 8 * half + __builtin_ctzll(left) / 8);
    }
    scan_each(at, end);
}

/* Valgrind would follow each undefined word that a scan reads into the marks, and report them all.
 */
static TENON_NOINLINE void scan_a_defined_copy(const char *bytes, size_t size)
{
    enum { PIECE = 256 };
    char copy[PIECE + sizeof(void *) - 1];

    for (size_t i = 0; i < size; i += PIECE) {
        size_t length = Min(size - i, sizeof copy);

        platform_copy_as_defined(copy, bytes + i, length);
        scan(copy, length);
    }
}

UNCHECKED void tenon_mark_memory(const void *start, size_t size)
{
    if (!TENON_HAS_HEAP)
        return;
    bytes_scanned += size;
    if (TENON_UNLIKELY(definedness_is_checked))
        scan_a_defined_copy(start, size);
    else if (size >= SHORTEST_SIFTED)
        scan(start, size);
    else
        scan_each(start, (const char *)start + size);
}

/* Blocks pass from the stack through a short queue, so that each has been fetched from memory by
 * the time that it is traced. */
static void trace_down_to(size_t count)
{
    char *queue[QUEUE];

    for (size_t joined = 0, left = 0;;) {
        while (untraced.count > count && joined - left < QUEUE) {
            char *block = queue[joined++ % QUEUE] = untraced.items[--untraced.count];

            __builtin_prefetch(block);
            __builtin_prefetch(block + CACHE_LINE);
        }
        if (left == joined)
            return;
        trace_block(queue[left++ % QUEUE]);
    }
}

static TENON_ALWAYS_INLINE void mark_each(const struct descrip *values, word count)
{
    for (const struct descrip *value = values; value < values + count; value++) {
        if (IsString(*value))
            mark_string(StrLoc(*value), (size_t)StrLen(*value));
        else if (value->dword > D_Lrgint)
            continue;
        else if (IsVariable(*value))
            mark_possible_pointer(VarLoc(*value));
        else
            mark_block(BlkLoc(*value));
    }
}

/* Whether a whole batch is of nulls and small numbers, which takes no branch for each to tell. */
static bool is_plain_batch(const struct descrip *values)
{
    word tags = values->dword;

    _Static_assert(D_Lrgint == -5, "the tags that point at nothing are the four above it");
    if ((tags | 3) != -1)
        return false;
#pragma GCC unroll 16
    for (int i = 0; i < BATCH; i++)
        tags &= values[i].dword;
    return (tags | 3) == -1;
}

/* The blocks of a long array are traced a batch at a time, which
 * keeps the stack short. Arrays nested too deeply for that are marked whole. */
static TENON_NOINLINE void mark_in_batches(const struct descrip *values, word count)
{
    size_t waiting = untraced.count;

    nesting++;
    for (word done = 0; done < count; done += BATCH) {
        if (count - done >= BATCH && is_plain_batch(values + done)) {
            bytes_skimmed += BATCH * sizeof *values;
            continue;
        }
        mark_each(values + done, Min(count - done, BATCH));
        if (nesting <= DEEPEST_BATCH)
            trace_down_to(waiting);
    }
    nesting--;
}

void tenon_mark_values(const struct descrip *values, word count)
{
    if (!TENON_HAS_HEAP)
        return;

    if (count > BATCH)
        mark_in_batches(values, count);
    else
        mark_each(values, count);
}

void tenon_mark_stale_values(const struct descrip *values, word count)
{
    bytes_scanned += (size_t)count * sizeof *values;
    if (definedness_is_checked) {
        scan_a_defined_copy((const char *)values, (size_t)count * sizeof *values);
        return;
    }
    for (const struct descrip *value = values; value < values + count; value++) {
        if (IsString(*value))
            mark_string(StrLoc(*value), (size_t)StrLen(*value));
        else if (value->dword <= D_Lrgint)
            mark_possible_pointer(BlkLoc(*value));
    }
}

/* With no memory for its stack, the marker dropped some blocks. Tracing twice is harmless. */
static void trace_all_marked_blocks(void)
{
    for (struct page *page = block_space.pages; page < block_space.pages + page_count(&block_space);
         page++) {
        if (page->kind != PAGE_CELLS && page->kind != PAGE_SPAN)
            continue;
        for (size_t i = 0; i < page->n_cells; i++)
            if (bit_is_set(page->marked, i))
                trace_block(page_start(&block_space, page) + i * page->cell_size);
    }
    trace_marked_adopted();
}

void finish_marking(void)
{
    enum { WORTH_KEEPING = 4096 };

    while (untraced.count > 0 || untraced_overflowed) {
        trace_down_to(0);
        if (untraced_overflowed) {
            untraced_overflowed = false;
            trace_all_marked_blocks();
        }
    }
    if (untraced.capacity > WORTH_KEEPING) {
        free(untraced.items);
        untraced = (struct pointers){0};
    }
}

bool take_children(void *block, struct pointers *children)
{
    nesting = DEEPEST_BATCH;
    trace_block(block);
    nesting = 0;
    while (untraced.count > 0 && make_room(children))
        children->items[children->count++] = untraced.items[--untraced.count];
    return untraced.count == 0 && !untraced_overflowed;
}
