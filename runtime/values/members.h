/* The storage that tables and sets share: entries in order of insertion, and an index over them. */
#ifndef RUNTIME_VALUES_MEMBERS_H
#define RUNTIME_VALUES_MEMBERS_H

#include "runtime/heap/heap.h"

/* One block holds this, then `entries`, `orders`, `index` and `hashes`.
 *
 * Removing an entry leaves a hole, which goes when the entries next move. An entry's order, which
 * is how many had been added before it, stays the same when its position does not. */
struct tenon_members {
    const tenon_shape *shape;
    struct b_set *owner;

    /* Open addressing, at most half full. A slot is 0, or holds an entry's position plus 1 in the
     * bits of `mask`, and in the others those of its hash: a probe rarely visits a wrong entry. */
    uint32_t *index;
    uint32_t mask;

    uint32_t width; /* Descriptors in an entry. */
    uint32_t capacity, used;
    uint32_t first; /* Only holes come before this position. */

    /* The first entries have their orders listed. That of a later one is its position plus this. */
    uint32_t n_listed;
    word order_base;

    bool lacks_index; /* No key has been hashed yet, so every probe misses. */

    _Alignas(16) struct descrip entries[];
};

extern const tenon_shape tenon_members_shape;

/* Gives a new table, if `width` is 2, or set, if it is 1, its serial number and empty storage. */
void tenon_start_members(struct b_set *keys, int width, word id, word hint);

/* For their trace functions. */
void tenon_trace_members(void *keys);

/* Adds each entry of `from` to `to`, which is of the same kind and has none of those keys. If there
 * is a `filter`, an entry is added only when whether that has its key equals `wanted`. */
void tenon_copy_members(struct b_set *to, const struct b_set *from, const struct b_set *filter,
                        bool wanted);

/* Adds entries whose keys are unlike each other and all that are there, and hashes none until one
 * is looked up. Returns false, having added none, if they do not fit or that time has come. */
bool tenon_add_distinct(struct b_set *keys, const struct descrip *entries, size_t count);

/* The usual step of tenon_next_entry(), for storage of that width. It gives NULL for any other. */
static TENON_ALWAYS_INLINE dptr tenon_adjacent_entry(struct tenon_members *m, size_t width,
                                                     struct tenon_cursor *cursor)
{
    word order = cursor->order;
    uword position = (uword)(order - m->order_base);

    if (TENON_UNLIKELY(m->n_listed > 0 || position >= m->used))
        return NULL;
    if (cursor->end == 0)
        cursor->end = m->order_base + m->used + 1;
    if (TENON_UNLIKELY(order + 1 >= cursor->end || m->entries[position * width].dword == D_Moved))
        return NULL;
    cursor->index = (word)position + 1;
    cursor->order = order + 1;
    return &m->entries[position * width];
}

void tenon_clear_members(struct b_set *keys);

#endif
