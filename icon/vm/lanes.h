/* Sixteen bytes at a time, by the compiler's vector types, which every processor has some form of.
 */
#ifndef TENON_ICON_LANES_H
#define TENON_ICON_LANES_H

#include <stdint.h>
#include <string.h>

enum { LANES = 16 };

typedef unsigned char lanes __attribute__((vector_size(LANES)));

static inline lanes lanes_load(const char *bytes)
{
    lanes loaded;

    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* All ones in each lane whose byte is from `low` to `high`, and zeros in the others. */
static inline lanes lanes_within(lanes bytes, unsigned char low, unsigned char high)
{
    return (lanes)(bytes - low <= (unsigned char)(high - low));
}

/* The first lane that is not zero, or LANES. */
static inline int lanes_first(lanes mask)
{
    uint64_t halves[2];

    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first lane is the lowest");
    memcpy(halves, &mask, sizeof halves);
    if (halves[0])
        return __builtin_ctzll(halves[0]) / 8;
    return halves[1] ? LANES / 2 + __builtin_ctzll(halves[1]) / 8 : LANES;
}

#endif
