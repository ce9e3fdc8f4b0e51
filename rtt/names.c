/* Interns spellings in an open-addressed table that is never more than half full. */
#include "rtt/names.h"

#include <string.h>

enum { INITIAL_BITS = 11 };

static size_t home_slot(const rtt_names *names, uint32_t hash)
{
    return (uint32_t)(hash * 2654435769U) >> names->shift;
}

static void grow(rtt_names *names)
{
    rtt_names old = *names;

    names->shift = old.capacity ? old.shift - 1 : 32 - INITIAL_BITS;
    names->capacity = (size_t)1 << (32 - names->shift);
    names->slots = arena_array(names->arena, names->capacity, sizeof *names->slots);
    names->hashes = arena_array(names->arena, names->capacity, sizeof *names->hashes);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i])
            continue;
        size_t slot = home_slot(names, old.hashes[i]);
        while (names->slots[slot])
            slot = (slot + 1) & (names->capacity - 1);
        names->slots[slot] = old.slots[i];
        names->hashes[slot] = old.hashes[i];
    }
}

/* Names are too short to repay a call of memcmp. */
static bool is_spelt(const rtt_name *name, const char *text, size_t length)
{
    size_t same = 0;

    if (name->length != length)
        return false;
    while (same < length && name->text[same] == text[same])
        same++;
    return same == length;
}

rtt_name *rtt_intern_hashed(rtt_names *names, const char *text, size_t length, uint32_t hash)
{
    if (names->count * 2 >= names->capacity)
        grow(names);

    size_t slot = home_slot(names, hash);
    rtt_name *name;

    for (; (name = names->slots[slot]); slot = (slot + 1) & (names->capacity - 1))
        if (names->hashes[slot] == hash && is_spelt(name, text, length))
            return name;

    name = arena_alloc(names->arena, offsetof(rtt_name, text) + length + 1);
    memcpy(name->text, text, length);
    name->length = length;
    names->hashes[slot] = hash;
    names->count++;
    return names->slots[slot] = name;
}
