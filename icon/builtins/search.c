/* The parts of searching that are too long to be inline. */
#include "builtins/search.h"

#include "platform/bytes.h"
#include "runtime/values/cset_bitmap.h"

const struct b_cset *search_converted_cset(struct descrip d, search_scratch *scratch)
{
    if (!IsString(d)) {
        if (tenon_cnv_cset(&d, &d))
            return &CsetBlk(d);
        tenon_set_error(104, &d);
        return NULL;
    }

    struct b_cset *cset = memset(scratch->room, 0, sizeof *cset);

    /* A few characters are a range each, in any order. More are known by their bits alone. */
    bitmap_set_bytes(cset->bits, StrLoc(d), StrLen(d));
    for (word i = 0; StrLen(d) <= FEW_RANGES && i < StrLen(d); i++) {
        unsigned char c = (unsigned char)StrLoc(d)[i];

        cset->range[cset->n_ranges++] = (struct b_cset_range){.from = c, .to = c};
    }
    return cset;
}

/* memmem() spends longer preparing than memchr() takes over a line of text, so it is called only
 * once the first byte has proved to be a poor guide. */
enum { FALSE_STARTS = 8 };

char *search_bytes(char *at, const char *end, const char *wanted, word size)
{
    if (size == 0)
        return at;
    for (int tries = 0; end - at >= size; tries++, at++) {
        if (tries == FALSE_STARTS)
            return platform_find_bytes(at, (size_t)(end - at), wanted, (size_t)size);
        at = memchr(at, *wanted, (size_t)(end - at - size + 1));
        if (!at || size == 1 ||
            (at[size - 1] == wanted[size - 1] && !memcmp(at, wanted, (size_t)size)))
            return at;
    }
    return NULL;
}
