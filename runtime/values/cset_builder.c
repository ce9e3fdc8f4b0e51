/* Makes csets from members that come in any order. */
#include <stdlib.h>
#include <tenon/shortcuts.h>

#include "checks.h"
#include "cset_bitmap.h"
#include "csets.h"

struct rangeset {
    uint64_t *bits; /* NULL until there is a member. */
    word n_words;
};

static word words_to_hold(int c)
{
    return Max(c / 64 + 1, BITMAP_MIN_WORDS);
}

struct rangeset *tenon_init_rangeset(void)
{
    return tenon_safe_zalloc(sizeof(struct rangeset));
}

void tenon_free_rangeset(struct rangeset *builder)
{
    if (builder)
        free(builder->bits);
    free(builder);
}

void tenon_add_range(struct rangeset *builder, int from, int to)
{
    if (from > to)
        return;
    expect_range(from, 0, MAX_CODE_POINT);
    expect_range(to, 0, MAX_CODE_POINT);
    if (words_to_hold(to) > builder->n_words) {
        word old = builder->n_words, n_words = Max(words_to_hold(to), 2 * old);

        builder->bits = tenon_safe_realloc(builder->bits, (size_t)n_words * sizeof(uint64_t));
        memset(builder->bits + old, 0, (size_t)(n_words - old) * sizeof(uint64_t));
        builder->n_words = n_words;
    }
    bitmap_set_range(builder->bits, from, to);
}

void tenon_add_char(struct rangeset *builder, int c)
{
    tenon_add_range(builder, c, c);
}

struct b_cset *tenon_rangeset_to_block(struct rangeset *builder)
{
    return builder->bits ? tenon_cset_of_bitmap(builder->bits, builder->n_words) : tenon_emptycs;
}

/* Scanning converts strings such as " " over and over, so the cset of each byte is made once. */
static struct b_cset *cset_of_byte(unsigned char byte)
{
    static struct b_cset *made[256];

    if (!made[byte]) {
        struct descrip cset;

        MakeDesc(D_Cset, tenon_cset_of_range(byte, byte), &cset);
        tenon_keep(cset);
        made[byte] = &CsetBlk(cset);
    }
    return made[byte];
}

static struct b_cset *cset_of_bytes(const char *bytes, word n)
{
    uint64_t bits[BITMAP_MIN_WORDS] = {0};

    if (n == 1)
        return cset_of_byte((unsigned char)*bytes);
    bitmap_set_bytes(bits, bytes, n);
    return tenon_cset_of_bitmap(bits, BITMAP_MIN_WORDS);
}

static struct b_cset *cset_of_utf8(char *bytes, word n)
{
    struct {
        const tenon_shape *shape;
        uint64_t bits[];
    } * bitmap;
    int largest = 0;
    word n_words;

    for (char *next = bytes; next < bytes + n;) {
        int c = tenon_utf8_iter(&next);

        largest = Max(largest, c);
    }
    if (n == tenon_utf8_width(*bytes))
        return tenon_cset_of_range(largest, largest);
    n_words = words_to_hold(largest);
    bitmap =
        tenon_allocate_array(&tenon_leaf_shape, sizeof *bitmap, (size_t)n_words, sizeof(uint64_t));
    memset(bitmap->bits, 0, (size_t)n_words * sizeof(uint64_t));
    for (char *next = bytes; next < bytes + n;)
        bitmap_set(bitmap->bits, tenon_utf8_iter(&next));
    return tenon_cset_of_bitmap(bitmap->bits, n_words);
}

struct b_cset *tenon_cset_of_text(const struct descrip *text)
{
    const struct descrip *bytes = tenon_text_bytes(text);

    if (StrLen(*bytes) == tenon_text_length(text))
        return cset_of_bytes(StrLoc(*bytes), StrLen(*bytes));
    return cset_of_utf8(StrLoc(*bytes), StrLen(*bytes));
}
