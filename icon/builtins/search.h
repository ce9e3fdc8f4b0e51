/* Looks through spans, for the members of a cset or for other text. */
#ifndef TENON_ICON_SEARCH_H
#define TENON_ICON_SEARCH_H

#include "builtins/span.h"
#include "vm/cset_search.h"

/* Not a union with the cset, whose flexible array could not be in the middle of a frame. */
typedef struct search_scratch {
    _Alignas(
        struct b_cset) char room[sizeof(struct b_cset) + FEW_RANGES * sizeof(struct b_cset_range)];
} search_scratch;

/* The slow half of search_cset(). */
const struct b_cset *search_converted_cset(struct descrip d, search_scratch *scratch);

/* `d` as a cset that is good for searching only, or NULL with the error pending. That of a string
 * is made in `scratch`, which saves allocating one. */
static TENON_ALWAYS_INLINE const struct b_cset *search_cset(const struct descrip *d,
                                                            search_scratch *scratch)
{
    return TENON_LIKELY(d->dword == D_Cset) ? &CsetBlk(*d) : search_converted_cset(*d, scratch);
}

/* Removes leading characters for as long as they are members, or for as long as they are not. */
static TENON_ALWAYS_INLINE void span_skip(icon_span *span, const struct b_cset *cset, bool members)
{
    icon_span rest = *span;

    /* A byte below 128 is never part of a longer character. */
    if (TENON_LIKELY(span_is_narrow(rest)) ||
        (!cset->bits[2] && !cset->bits[3] && !tenon_cset_is_wide(cset))) {
        span_advance(span, search_run_end(rest.at, rest.end, cset, members));
        return;
    }
    while (!span_is_empty(rest) && tenon_in_cset(cset, span_take_first(&rest)) == members)
        *span = rest;
}

static TENON_ALWAYS_INLINE void span_drop_trailing(icon_span *span, const struct b_cset *cset)
{
    icon_span rest = *span;

    if (TENON_LIKELY(span_is_narrow(rest))) {
        while (span_size(rest) >= LANES && search_suits_lanes(cset) &&
               lanes_first(~search_lanes(rest.end - LANES, cset)) == LANES)
            rest.end -= LANES;
        while (rest.end > rest.at && tenon_in_cset(cset, (unsigned char)rest.end[-1]))
            rest.end--;
        span->end = rest.end;
        span->limit = rest.position + span_size(rest);
        return;
    }
    while (!span_is_empty(rest) && tenon_in_cset(cset, span_take_last(&rest)))
        *span = rest;
}

static TENON_ALWAYS_INLINE bool span_starts_with(icon_span span, icon_span prefix)
{
    return span_size(prefix) <= span_size(span) &&
           tenon_same_bytes(span.at, prefix.at, span_size(prefix));
}

/* The first place from `at` to `end` where the `size` bytes of `wanted` occur, or NULL. It takes
 * linear time. */
char *search_bytes(char *at, const char *end, const char *wanted, word size);

#endif
