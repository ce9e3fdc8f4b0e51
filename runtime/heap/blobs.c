/* Blobs: strings that remember that they are bytes, and not text.
 *
 * A string's two words have no room to say so, and a type of its own would be a stranger to every
 * plugin. So a blob is known by where it is: in the middle of a line that has its bit set here,
 * with its length just before it. Whatever is computed from one is an ordinary string. */
#include <limits.h>

#include "runtime/heap/collector.h"

enum { OFFSET = LINE_BYTES / 2 };

/* A bit for each of the first `n_lines` lines of the string space. A host asks about a result after
 * it has let go of the lock, so they are changed atomically. */
static struct platform_region bitmap;
static size_t n_lines;

static size_t line_of(const char *address)
{
    return ((uword)address - (uword)string_space.start) / LINE_BYTES;
}

static uint64_t *word_for(size_t line)
{
    return (uint64_t *)bitmap.start + line / 64;
}

static uint64_t bit_for(size_t line)
{
    return (uint64_t)1 << line % 64;
}

static void cover(size_t line)
{
    size_t size = (line / CHAR_BIT / PLATFORM_MEMORY_UNIT + 1) * PLATFORM_MEMORY_UNIT;

    MemProtect(platform_resize_region(&bitmap, size, LARGEST_SPACE / LINE_BYTES / CHAR_BIT));
    __atomic_store_n(&n_lines, size * CHAR_BIT, __ATOMIC_RELEASE);
}

static char *allocate_blob(word length)
{
    char *blob = tenon_alcstr(NULL, (word)tenon_array_size(LINE_BYTES + OFFSET, length, 1));

    blob += -(uword)blob % LINE_BYTES + OFFSET;
    memcpy(blob - sizeof length, &length, sizeof length);
    if (line_of(blob) >= n_lines)
        cover(line_of(blob));
    __atomic_fetch_or(word_for(line_of(blob)), bit_for(line_of(blob)), __ATOMIC_RELAXED);
    return blob;
}

/* An empty string keeps nothing alive, so all empty blobs share a line that is kept for them. */
static char *empty_blob(void)
{
    static char *shared;

    if (!shared) {
        char *blob = allocate_blob(0);

        tenon_keep((struct descrip){1, {.sptr = blob}});
        shared = blob;
    }
    return shared;
}

void tenon_bytes2blob(const char *bytes, word n, dptr out)
{
    char *blob = n == 0 ? empty_blob() : allocate_blob(n);

    MakeStr(bytes ? memcpy(blob, bytes, (size_t)n) : blob, n, out);
}

int tenon_is_blob(const struct descrip *d)
{
    const char *bytes = d->vword.sptr;

    if (!IsString(*d) || (uword)bytes % LINE_BYTES != OFFSET)
        return false;

    size_t covered = __atomic_load_n(&n_lines, __ATOMIC_ACQUIRE), line = line_of(bytes);

    return line < covered && __atomic_load_n(word_for(line), __ATOMIC_RELAXED) & bit_for(line) &&
           memcmp(bytes - sizeof d->dword, &d->dword, sizeof d->dword) == 0;
}

static bool stays(const char *blob)
{
    const struct page *page = page_of(&string_space, blob);

    return page->kind == PAGE_CELLS ? bit_is_set(page->marked, cell_index(page, blob))
                                    : page->high && page->low <= blob && blob < page->high;
}

void sweep_blobs(void)
{
    size_t end = Min(n_lines, string_space.size / LINE_BYTES);

    for (size_t line = 0; line < end && (line = find_bit(word_for(0), line, end, true)) < end;
         line++)
        if (!stays(string_space.start + line * LINE_BYTES + OFFSET))
            __atomic_fetch_and(word_for(line), ~bit_for(line), __ATOMIC_RELAXED);
}
