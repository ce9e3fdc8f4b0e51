/* Makes csets from members that come in any order.
 *
 * They are gathered in a bitmap, which costs in proportion to the largest code point. So the runs
 * that lie beyond it are listed instead, and it grows only once there are many of those. */
#include <stdlib.h>
#include <tenon/shortcuts.h>

#include "checks.h"
#include "cset_bitmap.h"
#include "csets.h"

/* The least bitmap holds the alphabets that take two bytes in UTF-8. */
enum { LEAST_WORDS = 0x800 / 64, MOST_LISTED = 32 };

struct rangeset {
    uint64_t *bits;         /* `least_bits`, or else from malloc. */
    word capacity, n_words; /* The words after `n_words` are zero. */
    word n_listed;
    uint64_t least_bits[LEAST_WORDS];
    struct b_cset_range listed[MOST_LISTED]; /* In order of `from`. */
};

static struct rangeset *start(struct rangeset *builder)
{
    builder->bits = memset(builder->least_bits, 0, sizeof builder->least_bits);
    builder->capacity = LEAST_WORDS;
    builder->n_words = BITMAP_MIN_WORDS;
    builder->n_listed = 0;
    return builder;
}

static void release_bits(struct rangeset *builder)
{
    if (builder->bits != builder->least_bits)
        free(builder->bits);
    builder->bits = NULL;
}

struct rangeset *tenon_init_rangeset(void)
{
    return start(tenon_safe_malloc(sizeof(struct rangeset)));
}

void tenon_free_rangeset(struct rangeset *builder)
{
    if (builder)
        release_bits(builder);
    free(builder);
}

static void absorb_listed(struct rangeset *builder)
{
    word n_words = 2 * builder->capacity;
    uint64_t *bits;

    for (word i = 0; i < builder->n_listed; i++)
        n_words = Max(n_words, builder->listed[i].to / 64 + 1);
    bits = tenon_safe_calloc((size_t)n_words, sizeof *bits);
    memcpy(bits, builder->bits, (size_t)builder->n_words * sizeof *bits);
    for (word i = 0; i < builder->n_listed; i++)
        bitmap_set_range(bits, builder->listed[i].from, builder->listed[i].to);
    release_bits(builder);
    builder->bits = bits;
    builder->capacity = builder->n_words = n_words;
    builder->n_listed = 0;
}

static TENON_NOINLINE void list_run(struct rangeset *builder, int from, int to)
{
    if (builder->n_listed == MOST_LISTED)
        absorb_listed(builder);

    struct b_cset_range *place = builder->listed + builder->n_listed++;

    for (; place > builder->listed && place[-1].from > from; place--)
        *place = place[-1];
    *place = (struct b_cset_range){.from = from, .to = to};
}

static TENON_ALWAYS_INLINE void add_run(struct rangeset *builder, int from, int to)
{
    if (TENON_UNLIKELY(to / 64 >= builder->n_words)) {
        if (to / 64 >= builder->capacity) {
            list_run(builder, from, to);
            return;
        }
        builder->n_words = to / 64 + 1;
    }
    bitmap_set_range(builder->bits, from, to);
}

void tenon_add_range(struct rangeset *builder, int from, int to)
{
    if (from > to)
        return;
    expect_range(from, 0, MAX_CODE_POINT);
    expect_range(to, 0, MAX_CODE_POINT);
    add_run(builder, from, to);
}

void tenon_add_char(struct rangeset *builder, int c)
{
    expect_range(c, 0, MAX_CODE_POINT);
    add_run(builder, c, c);
}

struct b_cset *tenon_rangeset_to_block(struct rangeset *builder)
{
    struct b_cset *mapped = tenon_cset_of_bitmap(builder->bits, builder->n_words), *listed;

    if (builder->n_listed == 0)
        return mapped;
    listed = tenon_cset_of_runs(builder->listed, builder->n_listed);
    return mapped->size == 0 ? listed : tenon_cset_union(mapped, listed);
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
    /* Static, so that what a throw leaves in it is freed the next time. */
    static struct rangeset builder;
    struct b_cset *cset;

    release_bits(&builder);
    start(&builder);
    for (char *next = bytes; next < bytes + n;) {
        int c = tenon_utf8_iter(&next);

        add_run(&builder, c, c);
    }
    cset = tenon_rangeset_to_block(&builder);
    release_bits(&builder);
    return cset;
}

struct b_cset *tenon_cset_of_text(const struct descrip *text)
{
    const struct descrip *bytes = tenon_text_bytes(text);

    if (StrLen(*bytes) == tenon_text_length(text))
        return cset_of_bytes(StrLoc(*bytes), StrLen(*bytes));
    return cset_of_utf8(StrLoc(*bytes), StrLen(*bytes));
}
