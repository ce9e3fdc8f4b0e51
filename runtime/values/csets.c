/* Csets: ascending runs of code points, no two of which touch. */
#include "csets.h"

#include "checks.h"
#include "cset_bitmap.h"

/* Bit `2 * in_a + in_b` says whether a code point is in the result. */
enum combination { UNION = 0xE, INTERSECTION = 0x8, DIFFERENCE = 0x4 };

static struct b_cset *new_cset(word max_ranges)
{
    struct b_cset *cset = tenon_allocate(
        &tenon_leaf_shape, sizeof *cset + (size_t)max_ranges * sizeof(struct b_cset_range));

    cset->size = cset->n_ranges = 0;
    memset(cset->bits, 0, sizeof cset->bits);
    return cset;
}

static void append_run(struct b_cset *cset, word from, word to)
{
    cset->range[cset->n_ranges++] = (struct b_cset_range){cset->size, from, to};
    cset->size += to - from + 1;
}

void tenon_extend_cset(struct b_cset *cset, word from, word to)
{
    append_run(cset, from, to);
    if (from < 256)
        bitmap_set_range(cset->bits, from, Min(to, 255));
}

struct b_cset *tenon_cset_of_range(int from, int to)
{
    struct b_cset *cset = new_cset(1);

    expect_range(from, 0, MAX_CODE_POINT);
    expect_range(to, from, MAX_CODE_POINT);
    tenon_extend_cset(cset, from, to);
    return cset;
}

struct b_cset *tenon_cset_of_runs(const struct b_cset_range *runs, word n)
{
    struct b_cset *cset = new_cset(n);

    for (const struct b_cset_range *run = runs; run < runs + n;) {
        word from = run->from, to = run->to;

        for (run++; run < runs + n && run->from <= to + 1; run++)
            to = Max(to, run->to);
        tenon_extend_cset(cset, from, to);
    }
    return cset;
}

/* For x86-64 at large, the compiler's own is a call. */
static word count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (word)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

struct b_cset *tenon_cset_of_bitmap(const uint64_t *bits, word n_words)
{
    word n_runs = 0, size = 0;

    for (word i = 0; i < n_words; i++)
        if (bits[i])
            n_runs += count_bits(bits[i] & ~(bits[i] << 1 | (i > 0 ? bits[i - 1] >> 63 : 0)));

    struct b_cset *cset = new_cset(n_runs);
    struct b_cset_range *next = cset->range;

    memcpy(cset->bits, bits, sizeof cset->bits);
    for (word i = 0; i < n_words; i++) {
        for (uint64_t left = bits[i], beyond; left; left &= beyond) {
            /* Adding the lowest bit clears its run, and sets the bit after that. */
            beyond = left + (left & -left);

            word from = i * 64 + __builtin_ctzll(left);
            word end = i * 64 + (beyond ? __builtin_ctzll(beyond) : 64);

            if (TENON_UNLIKELY(from == i * 64) && i > 0 && bits[i - 1] >> 63)
                next[-1].to = end - 1;
            else
                *next++ = (struct b_cset_range){size, from, end - 1};
            size += end - from;
        }
    }
    cset->size = size;
    cset->n_ranges = n_runs;
    return cset;
}

/* The `i`th code point at which membership changes. */
static word edge_at(const struct b_cset *cset, word i)
{
    if (i == 2 * cset->n_ranges)
        return MaxWord;
    return i % 2 ? cset->range[i / 2].to + 1 : cset->range[i / 2].from;
}

static struct b_cset *combine_runs(const struct b_cset *a, const struct b_cset *b,
                                   enum combination how)
{
    struct b_cset *cset = new_cset(a->n_ranges + b->n_ranges);
    word i = 0, j = 0, from = -1;

    for (;;) {
        word next_a = edge_at(a, i), next_b = edge_at(b, j), edge = Min(next_a, next_b);

        if (edge == MaxWord)
            return cset;
        i += next_a == edge;
        j += next_b == edge;
        if (how >> (i % 2 * 2 + j % 2) & 1) {
            from = from < 0 ? edge : from;
        } else if (from >= 0) {
            tenon_extend_cset(cset, from, edge - 1);
            from = -1;
        }
    }
}

/* Most csets are all in their bitmaps, which combine a word at a time. */
static TENON_ALWAYS_INLINE struct b_cset *combine(const struct b_cset *a, const struct b_cset *b,
                                                  enum combination how)
{
    uint64_t bits[ElemCount(a->bits)];

    if (tenon_cset_is_wide(a) || tenon_cset_is_wide(b))
        return combine_runs(a, b, how);
    for (size_t i = 0; i < ElemCount(bits); i++) {
        uint64_t left = a->bits[i], right = b->bits[i];

        bits[i] = how == UNION ? left | right : left & (how == INTERSECTION ? right : ~right);
    }
    return tenon_cset_of_bitmap(bits, ElemCount(bits));
}

struct b_cset *tenon_cset_union(const struct b_cset *a, const struct b_cset *b)
{
    return combine(a, b, UNION);
}

struct b_cset *tenon_cset_intersection(const struct b_cset *a, const struct b_cset *b)
{
    return combine(a, b, INTERSECTION);
}

struct b_cset *tenon_cset_difference(const struct b_cset *a, const struct b_cset *b)
{
    return combine(a, b, DIFFERENCE);
}

struct b_cset *tenon_cset_complement(const struct b_cset *a)
{
    return tenon_cset_difference(tenon_k_uset, a);
}

/* The last run whose member at `member_offset` is at most `target`, or else the first run. */
static const struct b_cset_range *search_runs(const struct b_cset *cset, size_t member_offset,
                                              word target)
{
    const struct b_cset_range *run = cset->range;

    for (word n = cset->n_ranges; n > 1; n -= n / 2) {
        if (*(const word *)((const char *)&run[n / 2] + member_offset) <= target)
            run += n / 2;
    }
    return run;
}

word tenon_cset_offset(const struct b_cset *cset, int c)
{
    const struct b_cset_range *run = search_runs(cset, offsetof(struct b_cset_range, from), c);

    return cset->size > 0 && c >= run->from && c <= run->to ? run->index + c - run->from : -1;
}

int tenon_in_cset_ranges(const struct b_cset *cset, int c)
{
    return tenon_cset_offset(cset, c) >= 0;
}

static const struct b_cset_range *run_at(const struct b_cset *cset, word offset)
{
    return search_runs(cset, offsetof(struct b_cset_range, index), offset);
}

int tenon_cset_member(const struct b_cset *cset, word offset)
{
    const struct b_cset_range *run = run_at(cset, offset);

    return (int)(run->from + offset - run->index);
}

/* Writes `n` members from `offset`, which exist, as UTF-8, or as bytes if they all fit one. */
static TENON_ALWAYS_INLINE void spell_members(const struct b_cset *cset, word offset, word n,
                                              bool as_utf8, dptr out)
{
    const struct b_cset_range *run = offset == 0 ? cset->range : run_at(cset, offset);
    word c = run->from + offset - run->index;
    word last = offset + n == cset->size ? cset->range[cset->n_ranges - 1].to
                                         : tenon_cset_member(cset, offset + n - 1);
    char *start, *next;

    expect_range(last, 0, as_utf8 ? MAX_CODE_POINT : 255);
    if (last <= run->to && last < (as_utf8 ? 128 : 256)) {
        MakeStr(tenon_all_bytes + c, n, out);
        return;
    }
    next = start = tenon_allocate_string(as_utf8 ? n * tenon_utf8_seq((int)last, NULL) : n);
    for (; n > 0; n--, c++) {
        if (c > run->to)
            c = (++run)->from;
        if (as_utf8)
            next += tenon_utf8_seq((int)c, next);
        else
            *next++ = (char)c;
    }
    MakeStr(start, next - start, out);
}

void tenon_cset_to_string(const struct b_cset *cset, word position, word n, dptr out)
{
    expect_section(position, n, cset->size);
    if (n == 0) {
        *out = tenon_emptystr;
        return;
    }
    spell_members(cset, position - 1, n, false, out);
}

struct b_ucs *tenon_cset_to_ucs_block(const struct b_cset *cset, word position, word n)
{
    struct descrip utf8;

    expect_section(position, n, cset->size);
    if (n == 0)
        return tenon_emptystr_ucs;
    spell_members(cset, position - 1, n, true, &utf8);
    return tenon_make_ucs_block(&utf8, n);
}

void tenon_cset_section(const struct b_cset *cset, word offset, word n, dptr out)
{
    int last = n > 0 ? tenon_cset_member(cset, offset + n - 1) : 0;

    if (last > 255)
        MakeDesc(D_Ucs, tenon_cset_to_ucs_block(cset, offset + 1, n), out);
    else if (n == 1)
        tenon_one_char_string((unsigned char)last, out);
    else
        tenon_cset_to_string(cset, offset + 1, n, out);
}
