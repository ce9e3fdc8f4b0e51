/* Looks through bytes for the members of a cset. */
#ifndef TENON_ICON_CSET_SEARCH_H
#define TENON_ICON_CSET_SEARCH_H

#include "runtime/values/csets.h"
#include "vm/lanes.h"

enum { FEW_RANGES = 5 };

/* The csets that programs scan with are mostly a few ranges, which can be tested many bytes at a
 * time. That wins on short runs too, since no branch has to guess where the run ends. */
static inline bool search_suits_lanes(const struct b_cset *cset)
{
    return cset->n_ranges > 0 && cset->n_ranges <= FEW_RANGES;
}

/* All ones in the lane of each byte from `at` that is a member. */
static TENON_ALWAYS_INLINE lanes search_lanes(const char *at, const struct b_cset *cset)
{
    lanes bytes = lanes_load(at), inside = {0};

    for (word i = 0; i < cset->n_ranges && cset->range[i].from < 256; i++)
        inside |= lanes_within(bytes, cset->range[i].from, Min(cset->range[i].to, 255));
    return inside;
}

/* The first byte from `at` whose being in `cset` is not `members`, or else `end`. */
static TENON_ALWAYS_INLINE char *search_run_end(char *at, const char *end,
                                                const struct b_cset *cset, bool members)
{
    if (search_suits_lanes(cset)) {
        for (; end - at >= LANES; at += LANES) {
            lanes inside = search_lanes(at, cset);
            int first = lanes_first(members ? ~inside : inside);

            if (first < LANES)
                return at + first;
        }
    }
    while (at < end && tenon_in_cset(cset, (unsigned char)*at) == members)
        at++;
    return at;
}

#endif
