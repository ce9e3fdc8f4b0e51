/* Finds, adds, removes and walks the entries of tables and sets.
 *
 * As with a list, only the owner marks the entries, storage marks just its owner, and a value that
 * moves leaves a forwarder behind for the variables that point at it. */
#include "members.h"

#include "hash.h"
#include "tables.h"
#include "text.h"

typedef struct tenon_members members;

enum { HOLE = D_Moved, LEAST_CAPACITY = 4, LEAST_TO_SHRINK = 32 };

static void trace_storage(void *block)
{
    tenon_mark_block(((members *)block)->owner);
}

const tenon_shape tenon_members_shape = {trace_storage, NULL};

/* What a table or set has until it needs storage. Each is full, so it is never written to. */
static uint32_t vacant_index[1];
static members no_set_members = {.index = vacant_index, .width = 1};
static members no_table_members = {.index = vacant_index, .width = 2};

static dptr entry_at(const members *m, uint32_t position)
{
    return (dptr)&m->entries[(size_t)position * m->width];
}

static bool is_hole(const members *m, uint32_t position)
{
    return entry_at(m, position)->dword == HOLE;
}

static uint32_t *hashes_of(const members *m)
{
    return m->index + (size_t)m->mask + 1;
}

static word *orders_of(const members *m)
{
    return (word *)entry_at(m, m->capacity);
}

static word order_at(const members *m, uint32_t position)
{
    return position < m->n_listed ? orders_of(m)[position] : m->order_base + position;
}

static uint32_t position_in(const members *m, uint32_t slot)
{
    return (m->index[slot] & m->mask) - 1;
}

static void mark_between(const void *from, const void *to)
{
    tenon_mark_part(from, (size_t)((const char *)to - (const char *)from));
}

void tenon_trace_members(void *keys)
{
    const members *m = ((struct b_set *)keys)->members;

    if (m->capacity > TENON_STRIDE) {
        mark_between(entry_at(m, m->first), entry_at(m, m->used));
        mark_between(orders_of(m), hashes_of(m) + m->used);
    } else {
        tenon_mark_block(m);
    }
    for (uint32_t start = m->first, end; start < m->used; start = end + 1) {
        end = ((struct b_set *)keys)->size == m->used - m->first ? m->used : start;
        while (end < m->used && !is_hole(m, end))
            end++;
        tenon_mark_values(entry_at(m, start), (word)(end - start) * m->width);
    }
}

static size_t power_of_two_from(size_t least)
{
    size_t power = LEAST_CAPACITY;

    while (power < least)
        power *= 2;
    return power;
}

/* It takes the place of the owner's present storage, whose index is no longer of use, and from
 * which the caller is about to move the first `n_moving` entries and holes. */
static members *new_storage(struct b_set *owner, word capacity, word n_listed, size_t n_moving)
{
    const members *old = owner->members;
    size_t width = old->width, entry_size = width * sizeof(struct descrip) + sizeof(uint32_t);
    size_t n_slots;
    members *m;

    if (capacity > TENON_MAX_MEMBERS)
        tenon_fatalerr(309, NULL);
    capacity = Max(capacity, LEAST_CAPACITY);
    n_slots = 2 * power_of_two_from((size_t)capacity);
    m = tenon_allocate_successor(&tenon_members_shape,
                                 sizeof *m + (size_t)capacity * entry_size +
                                     (size_t)n_listed * sizeof(word) + n_slots * sizeof(uint32_t),
                                 old, n_moving * entry_size, false);
    if (n_moving > TENON_STRIDE)
        tenon_vacate(old->index, hashes_of(old));
    m->owner = owner;
    m->mask = (uint32_t)(n_slots - 1);
    m->width = (uint32_t)width;
    m->capacity = (uint32_t)capacity;
    m->used = m->first = 0;
    m->n_listed = (uint32_t)n_listed;
    m->order_base = 0;
    m->lacks_index = false;
    m->index = (uint32_t *)(orders_of(m) + n_listed);
    memset(m->index, 0, n_slots * sizeof(uint32_t));
    return m;
}

void tenon_start_members(struct b_set *keys, int width, word id, word hint)
{
    keys->id = id;
    keys->size = 0;
    keys->members = width == 1 ? &no_set_members : &no_table_members;
    if (hint > 0)
        keys->members = new_storage(keys, hint, 0, 0);
}

static TENON_ALWAYS_INLINE void enter(uint32_t *index, uint32_t mask, uint32_t hash,
                                      uint32_t position)
{
    uint32_t slot = hash & mask;

    while (index[slot])
        slot = (slot + 1) & mask;
    index[slot] = (hash & ~mask) | (position + 1);
}

/* For storage that has been given its entries and hashes in bulk. */
static void build_index(const members *m)
{
    const uint32_t *hashes = hashes_of(m);

    for (uint32_t i = 0, used = m->used, mask = m->mask; i < used; i++)
        enter(m->index, mask, hashes[i], i);
}

/* There is room, and the key is new. */
static TENON_ALWAYS_INLINE dptr append(members *m, uint32_t hash, const struct descrip *key,
                                       const struct descrip *value)
{
    uint32_t position = m->used++;
    dptr entry = entry_at(m, position);

    enter(m->index, m->mask, hash, position);
    hashes_of(m)[position] = hash;
    tenon_copy(entry, key);
    if (m->width == 2)
        tenon_copy(entry + 1, value);
    return entry;
}

/* Room for as many entries again, or for at least a third more if that halves the index. */
static word capacity_for(word size)
{
    word fitting = (word)power_of_two_from((size_t)(size + size / 3 + LEAST_TO_SHRINK));

    return Max(Min(Min(2 * size, fitting), TENON_MAX_MEMBERS), size + 1);
}

/* Moves the entries from `start` up to `end` onto the end of `m`, which is yet to be indexed. */
static void move_range(members *m, const members *old, uint32_t start, uint32_t end)
{
    size_t width = m->width, used = m->used;
    bool listing = m->n_listed > 0;
    dptr from = entry_at(old, start), to = entry_at(m, m->used);
    const uint32_t *old_hashes = hashes_of(old);
    uint32_t *hashes = hashes_of(m);

    for (uint32_t i = start; i < end; i++, from += width) {
        if (from->dword == HOLE)
            continue;
        if (listing)
            orders_of(m)[used] = order_at(old, i);
        hashes[used++] = old_hashes[i];
        tenon_copy(to++, from);
        if (width == 2) {
            tenon_copy(to, from + 1);
            tenon_make(D_Moved, (word)to++, from + 1);
        }
    }
    m->used = (uint32_t)used;
}

/* Moves the entries, without the holes, to storage with more room. */
static void move_entries(struct b_set *keys)
{
    members *old = keys->members;
    bool in_step = keys->size == old->used - old->first && old->n_listed == 0;
    members *m = new_storage(keys, capacity_for(keys->size), in_step ? 0 : keys->size, old->used);
    const void *entries = old->entries, *orders = orders_of(old), *hashes = hashes_of(old);
    uint32_t start = old->first;

    m->order_base = order_at(old, old->used) - keys->size;
    while (old->used - start > TENON_STRIDE) {
        move_range(m, old, start, start + TENON_STRIDE);
        start += TENON_STRIDE;
        entries = tenon_vacate(entries, entry_at(old, start));
        orders = tenon_vacate(orders, orders_of(old) + Min(start, old->n_listed));
        hashes = tenon_vacate(hashes, hashes_of(old) + start);
    }
    move_range(m, old, start, old->used);
    build_index(m);
    keys->members = m;
}

static TENON_ALWAYS_INLINE bool same_key(const struct descrip *a, const struct descrip *b)
{
    if (a->dword != b->dword)
        return false;
    if (a->vword.integer == b->vword.integer)
        return true;
    return IsString(*b) ? tenon_same_string(a, b) : !IsCInteger(*b) && tenon_equiv(a, b);
}

/* The key's entry, with its slot in `*found`; or NULL. */
static TENON_ALWAYS_INLINE dptr probe(const members *m, const struct descrip *key, uint32_t hash,
                                      uint32_t *found)
{
    for (uint32_t slot = hash & m->mask; m->index[slot]; slot = (slot + 1) & m->mask) {
        dptr entry = entry_at(m, position_in(m, slot));

        if ((m->index[slot] ^ hash) <= m->mask && same_key(entry, key)) {
            *found = slot;
            return entry;
        }
    }
    return NULL;
}

static TENON_ALWAYS_INLINE uint32_t hash_key(const struct descrip *key)
{
    return (uint32_t)(IsCInteger(*key) ? tenon_hash_word((uint64_t)IntVal(*key)) : tenon_hash(key));
}

static TENON_NOINLINE void index_late(members *m)
{
    for (uint32_t i = 0; i < m->used; i++)
        hashes_of(m)[i] = hash_key(entry_at(m, i));
    build_index(m);
    m->lacks_index = false;
}

static TENON_ALWAYS_INLINE members *indexed(members *m)
{
    if (TENON_UNLIKELY(m->lacks_index))
        index_late(m);
    return m;
}

bool tenon_add_distinct(struct b_set *keys, const struct descrip *entries, size_t count)
{
    members *m = keys->members;

    if (count == 0 || count > m->capacity - m->used || (m->used > 0 && !m->lacks_index))
        return count == 0;
    memcpy(entry_at(m, m->used), entries, count * m->width * sizeof *entries);
    m->used += (uint32_t)count;
    m->lacks_index = true;
    keys->size += (word)count;
    return true;
}

static TENON_NOINLINE dptr find_any_key(members *m, const struct descrip *key)
{
    uint32_t slot;

    return probe(indexed(m), key, hash_key(key), &slot);
}

/* The search for an integer makes no call, and so has no registers to save. */
dptr tenon_find_entry(const struct b_set *keys, const struct descrip *key)
{
    uint32_t slot;

    if (!IsCInteger(*key) || TENON_UNLIKELY(keys->members->lacks_index))
        return find_any_key(keys->members, key);
    return probe(keys->members, key, hash_key(key), &slot);
}

static TENON_NOINLINE dptr add_new_key(struct b_set *keys, struct descrip key, uint32_t hash)
{
    if (TENON_UNLIKELY(keys->members->used == keys->members->capacity))
        move_entries(keys);
    keys->size++;
    return append(keys->members, hash, &key, &((struct b_table *)keys)->defvalue);
}

dptr tenon_add_entry(struct b_set *keys, const struct descrip *key)
{
    uint32_t hash = hash_key(key), slot;
    dptr entry = probe(indexed(keys->members), key, hash, &slot);

    return entry ? entry : add_new_key(keys, *key, hash);
}

/* Empties a slot, and moves back into it each later one that a probe would no longer reach. */
static void close_gap(members *m, uint32_t gap)
{
    for (uint32_t slot = (gap + 1) & m->mask; m->index[slot]; slot = (slot + 1) & m->mask) {
        uint32_t home = hashes_of(m)[position_in(m, slot)];

        if (((slot - home) & m->mask) >= ((slot - gap) & m->mask)) {
            m->index[gap] = m->index[slot];
            gap = slot;
        }
    }
    m->index[gap] = 0;
}

bool tenon_remove_entry(struct b_set *keys, const struct descrip *key)
{
    members *m = indexed(keys->members);
    uint32_t slot;
    dptr entry = probe(m, key, hash_key(key), &slot);

    if (!entry)
        return false;
    close_gap(m, slot);
    tenon_make(HOLE, 0, entry);
    keys->size--;
    while (m->first < m->used && is_hole(m, m->first))
        m->first++;

    /* A walk or a random pick costs in proportion to the holes, so they are kept in bounds. */
    if (m->used >= LEAST_TO_SHRINK && keys->size < m->used / 4)
        move_entries(keys);
    return true;
}

void tenon_clear_members(struct b_set *keys)
{
    members *old = keys->members;

    if (keys->size == 0)
        return;
    keys->members = new_storage(keys, 0, 0, 0);
    keys->members->order_base = order_at(old, old->used);
    keys->size = 0;
}

/* `to` is empty, and has room. `from` has no holes. */
static void copy_all(members *to, const members *from)
{
    to->used = from->used;
    memcpy(to->entries, from->entries, (size_t)from->used * from->width * sizeof *to->entries);
    memcpy(hashes_of(to), hashes_of(from), from->used * sizeof(uint32_t));
    if (to->mask == from->mask)
        memcpy(to->index, from->index, ((size_t)from->mask + 1) * sizeof(uint32_t));
    else
        build_index(to);
}

void tenon_copy_members(struct b_set *to, const struct b_set *from, const struct b_set *filter,
                        bool wanted)
{
    const members *m = indexed(from->members);

    if (!filter && m->used > 0 && from->size == m->used && to->members->used == 0 &&
        to->members->capacity >= m->used) {
        copy_all(to->members, m);
        to->size = from->size;
        return;
    }
    for (uint32_t i = m->first; i < m->used; i++) {
        dptr entry = entry_at(m, i);
        uint32_t hash = hashes_of(m)[i], slot;

        if (entry->dword == HOLE ||
            (filter && (probe(indexed(filter->members), entry, hash, &slot) != NULL) != wanted))
            continue;
        if (to->members->used == to->members->capacity)
            move_entries(to);
        append(to->members, hash, entry, entry + 1);
        to->size++;
    }
}

/* The first position whose order is at least `order`. */
static uint32_t find_order(const members *m, word order)
{
    uint32_t low = 0, high = m->used;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (order_at(m, middle) < order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A cursor holds the lowest order that it has yet to visit, where that was last seen, and one more
 * than the order at which it stops. */
static TENON_NOINLINE dptr seek_entry(const members *m, struct tenon_cursor *cursor)
{
    uint32_t position = (uint32_t)cursor->index;

    if (cursor->end == 0)
        cursor->end = order_at(m, m->used) + 1;
    if (position > m->used || (position > 0 && order_at(m, position - 1) != cursor->order - 1))
        position = find_order(m, cursor->order);
    position = Max(position, m->first);
    while (position < m->used && is_hole(m, position))
        position++;
    if (position == m->used || order_at(m, position) + 1 >= cursor->end)
        return NULL;
    cursor->index = position + 1;
    cursor->order = order_at(m, position) + 1;
    return entry_at(m, position);
}

dptr tenon_next_entry(const struct b_set *keys, struct tenon_cursor *cursor)
{
    dptr entry = tenon_adjacent_entry(keys->members, keys->members->width, cursor);

    return TENON_LIKELY(entry) || cursor->order + 1 == cursor->end
               ? entry
               : seek_entry(keys->members, cursor);
}

dptr tenon_pick_entry(const struct b_set *keys, double fraction)
{
    const members *m = keys->members;
    uint64_t dice = (uint64_t)(fraction * 0x1p63);
    uint32_t span = m->used - m->first, offset = (uint32_t)(fraction * span);

    while (is_hole(m, m->first + offset))
        offset = (uint32_t)(tenon_hash_word(++dice) % span);
    return entry_at(m, m->first + offset);
}
