/* The collected heap, as the rest of the runtime and the Icon host use it.
 *
 * Nothing moves. Blocks are traced precisely, through their shapes. C stacks, generator frames and
 * handle bodies are scanned conservatively, so a pointer to or into a block or string that is held
 * in a C local keeps it alive. Anything else needs a root. Any allocation may collect, and throws
 * error 309 when memory runs out. */
#ifndef RUNTIME_HEAP_HEAP_H
#define RUNTIME_HEAP_HEAP_H

#include <tenon/plugin.h>

struct tenon_shape {
    /* Marks what the block points at; NULL if it points at nothing. It must not allocate. */
    void (*trace)(void *block);

    /* For blocks given to tenon_track(). It runs once, at a safe point after the block has become
     * unreachable or at shutdown, with all that the block points at still intact. */
    void (*finalize)(void *block);
};

/* Allocation. */

/* A stretch of free memory that is handed out by bumping a pointer. */
typedef struct tenon_run {
    char *next, *end;
} tenon_run;

enum { TENON_GRANULE = 16, TENON_SMALLEST_BLOCK = 32, TENON_LARGEST_QUICK_BLOCK = 512 };

/* Any larger block has pages of its own. */
enum { TENON_LARGEST_CELL = 16 << 10 };

extern TENON_HIDDEN tenon_run tenon_block_runs[]; /* Indexed by size in words. */
extern tenon_run tenon_string_run;

void *tenon_allocate_slowly(const tenon_shape *shape, size_t size);

/* The next cell of `size` bytes, from TENON_SMALLEST_BLOCK to TENON_LARGEST_QUICK_BLOCK, or NULL
 * if its run has ended. */
static TENON_ALWAYS_INLINE void *tenon_try_allocate(const tenon_shape *shape, size_t size)
{
    tenon_run *run = &tenon_block_runs[size / sizeof(word)];
    char *block = run->next;

    if (TENON_UNLIKELY(block == run->end))
        return NULL;
    run->next = block + size;
    *(const tenon_shape **)block = shape;
    return block;
}

/* A block of `size` bytes, a whole number of words, that need only be aligned as a word is. Only
 * its shape is set: before allocating again, the caller sets every member that the shape's trace
 * function reads. */
static TENON_ALWAYS_INLINE void *tenon_allocate_packed(const tenon_shape *shape, size_t size)
{
    void *block = TENON_LIKELY(size <= TENON_LARGEST_QUICK_BLOCK)
                      ? tenon_try_allocate(shape, Max(size, TENON_SMALLEST_BLOCK))
                      : NULL;

    return TENON_LIKELY(block) ? block : tenon_allocate_slowly(shape, size);
}

/* The same for a block of any size, aligned to TENON_GRANULE. */
static TENON_ALWAYS_INLINE void *tenon_allocate(const tenon_shape *shape, size_t size)
{
    if (TENON_UNLIKELY(size > TENON_LARGEST_QUICK_BLOCK))
        return tenon_allocate_slowly(shape, size);
    return tenon_allocate_packed(shape, (size + TENON_GRANULE - 1) / TENON_GRANULE * TENON_GRANULE);
}

/* The size of `header` bytes and `count` items, with error 309 if that overflows. */
static inline size_t tenon_array_size(size_t header, size_t count, size_t item_size)
{
    size_t size;

    if (__builtin_mul_overflow(count, item_size, &size) ||
        __builtin_add_overflow(size, header, &size))
        tenon_fatalerr(309, NULL);
    return size;
}

/* A block of that size. */
void *tenon_allocate_array(const tenon_shape *shape, size_t header, size_t count, size_t item_size);

/* Lengthens a large block to at least `size` bytes, if the memory after it is free. It never
 * collects. A queue gets the system's small pages, as it would leave part of a large one idle at
 * each end. */
bool tenon_grow_block(void *block, size_t size, bool is_queue);

/* The start of the block that `address` is in; NULL if it is outside the block space. */
void *tenon_block_around(const void *address);

/* How many bytes a block really has, which may be more than were asked for. */
size_t tenon_block_size(const void *block);

/* The shape of a block that points at nothing, and of one that is scanned conservatively. */
extern const tenon_shape tenon_leaf_shape, tenon_opaque_shape;

/* `length` uninitialised string bytes. */
static TENON_ALWAYS_INLINE char *tenon_allocate_string(word length)
{
    char *bytes = tenon_string_run.next;

    if (TENON_UNLIKELY((uword)length > (uword)(tenon_string_run.end - bytes)))
        return tenon_alcstr(NULL, length);
    tenon_string_run.next = bytes + length;
    return bytes;
}

/* The bytes of `string` followed by `extra` uninitialised ones. They are copied only if the string
 * cannot grow where it is, and long ones are given slack, so repeated appending takes linear time.
 */
char *tenon_extend_string(const struct descrip *string, word extra);

/* Where a substring of `n` bytes, of a string of `whole`, had best lie: at `bytes`, or in a copy.
 * It never collects. It is for those no longer than tenon_longest_piece, which is usually 0. */
extern TENON_HIDDEN uint8_t tenon_longest_piece;
char *tenon_place_piece(char *bytes, word n, word whole);

/* Marking, for trace functions and tracers. All of these ignore what is not in the heap. */

void tenon_mark_values(const struct descrip *values, word count);

/* `block` is NULL, or the start of a block. */
void tenon_mark_block(const void *block);

/* Treats the word at each byte as a possible pointer to or into a block or string. If one points at
 * a descriptor inside a block, that descriptor is kept too, even where the block's own trace
 * function skips it: a variable outlives the removal of its element. */
void tenon_mark_memory(const void *start, size_t size);

/* For descriptors that may be stale or uninitialised, such as an interpreter's temporaries. Unlike
 * tenon_mark_memory(), it keeps just the bytes of a string, and not its whole page. */
void tenon_mark_stale_values(const struct descrip *values, word count);

static inline void tenon_mark(const struct descrip *value)
{
    tenon_mark_values(value, 1);
}

/* Large blocks that are only partly in use. Those of their pages that nothing points into may go
 * back to the system, and then have unspecified contents. */

/* Marks the block that `start` is in, which needs only its beginning and the parts so marked. */
void tenon_mark_part(const void *start, size_t size);

/* Says that so many more bytes will be left out of those parts, and collects if that is due. */
void tenon_count_garbage(size_t bytes);

/* tenon_allocate(), for a block that takes over `moving` bytes from the block that `old` is in.
 * The caller moves them at once, without allocating, and calls tenon_vacate() as it goes, so that
 * they need not take their memory twice. */
void *tenon_allocate_successor(const tenon_shape *shape, size_t size, const void *old,
                               size_t moving, bool is_queue);

/* Says that the old block no longer needs a range. Returns where the next range should start, if it
 * is to follow on from this one. */
const void *tenon_vacate(const void *from, const void *to);

/* How many values are worth marking as a part, counting as garbage or vacating at a time. */
enum { TENON_STRIDE = 1 << 14 };

/* Roots. tenon_add_root() and tenon_remove_root() are part of the plugin API. */

/* Keeps a value for as long as the process runs. */
void tenon_keep(struct descrip value);

/* Something outside the heap that marks its own roots at each collection. It is never removed. */
typedef struct tenon_tracer {
    void (*trace)(void);
    struct tenon_tracer *next;
} tenon_tracer;

void tenon_add_tracer(tenon_tracer *tracer);

/* Finalisation and weak references. */

/* Has the block's finalize function called once the block is unreachable. */
void tenon_track(void *block);

/* Has `weakref->val` set to &null once nothing else reaches it. */
void tenon_track_weakref(struct b_weakref *weakref);

/* A collection only queues finalisers, since it can strike in the middle of anything. They run at
 * safe points: the two calls below, tenon_collect(), and a host's next entry. */
extern TENON_HIDDEN bool tenon_finalizers_due;
void tenon_run_finalizers(void);

/* Called before making a tracked block that may own an operating-system resource. It counts that
 * toward the next collection, and collects at once if file descriptors are running short. */
void tenon_expect_resource(void);

/* Stops waiting for any other thread that is in the middle of a finaliser. */
void forget_other_finalizers(void);

/* Finalises every tracked block, reachable or not, newest first. */
void tenon_finalize_all(void);

/* Observation and testing. */

typedef struct tenon_heap_statistics {
    size_t collections;
    size_t live_strings, live_blocks;           /* Bytes, as of the last collection. */
    size_t mapped_strings, mapped_blocks;       /* Bytes that each space spans. */
    size_t allocated_strings, allocated_blocks; /* Bytes handed out since the start. */
} tenon_heap_statistics;

tenon_heap_statistics tenon_measure_heap(void);

/* Searches the whole heap for a block that passes `test`, which must not allocate. The block may be
 * unreachable, but all that it points at is intact. NULL if there is none. */
void *tenon_find_block(bool (*test)(const void *block, const void *data), const void *data);

/* Makes every allocation collect while the heap is small, as TENON_GC_STRESS=1 does. */
void tenon_stress_heap(bool on);

/* Makes the nth allocation from now fail, counting from 1; 0 cancels that. Returns how many
 * allocations the previous request had still to wait for. */
size_t tenon_fail_allocation(size_t n);

#endif
