/* Bitmaps of code points, in which the members of a cset are gathered in any order. */
#ifndef RUNTIME_VALUES_CSET_BITMAP_H
#define RUNTIME_VALUES_CSET_BITMAP_H

#include <tenon/plugin.h>

/* No bitmap is shorter than the one that a cset keeps. */
enum { BITMAP_MIN_WORDS = 4 };

static inline void bitmap_set(uint64_t *bits, int c)
{
    bits[c >> 6] |= (uint64_t)1 << (c & 63);
}

/* ASCII is gathered in registers, where a byte need not wait for the store of the one before. */
static inline void bitmap_set_bytes(uint64_t *bits, const char *bytes, word n)
{
    uint64_t low = 0, high = 0;

    for (word i = 0; i < n; i++) {
        unsigned c = (unsigned char)bytes[i];

        if (TENON_LIKELY(c < 128)) {
            low |= (uint64_t)(c < 64) << (c & 63);
            high |= (uint64_t)(c >> 6) << (c & 63);
        } else {
            bitmap_set(bits, (int)c);
        }
    }
    bits[0] |= low;
    bits[1] |= high;
}

static inline void bitmap_set_range(uint64_t *bits, word from, word to)
{
    uint64_t mask = UINT64_MAX << (from & 63);

    for (word i = from >> 6; i < to >> 6; i++, mask = UINT64_MAX)
        bits[i] |= mask;
    bits[to >> 6] |= mask & UINT64_MAX >> (63 - (to & 63));
}

struct b_cset *tenon_cset_of_bitmap(const uint64_t *bits, word n_words);

#endif
