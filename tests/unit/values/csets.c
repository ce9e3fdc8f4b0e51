/* Csets, against arrays of flags. */
#include "runtime/values/csets.h"
#include "support.h"

/* Beyond a builder's first bitmap, so that runs are listed, and then enough to make it grow. */
enum { SPAN = 5000 };

typedef struct model {
    bool has[SPAN];
    struct b_cset *cset;
} model;

static model random_cset(void)
{
    struct rangeset *builder = tenon_init_rangeset();
    word limit = roll(2) ? SPAN : roll(2) ? 600 : 256;
    model made = {0};

    for (word runs = roll(roll(3) ? 12 : 150); runs > 0; runs--) {
        word from = roll(limit), length = roll(3) ? roll(4) : roll(150);
        word to = Min(from + length, limit - 1);

        tenon_add_range(builder, (int)from, (int)to);
        memset(made.has + from, true, (size_t)(to - from + 1));
    }
    made.cset = tenon_rangeset_to_block(builder);
    tenon_free_rangeset(builder);
    return made;
}

static void assert_agrees(const model *expected)
{
    const struct b_cset *cset = expected->cset;
    struct descrip value = block_value(D_Cset, cset), members = converted(&value, TENON_AS_UCS);
    word size = 0, runs = 0;

    for (int c = 0; c < SPAN; c++) {
        assert_int_equal(tenon_in_cset(cset, c), expected->has[c]);
        assert_int_equal(tenon_cset_offset(cset, c), expected->has[c] ? size : -1);
        if (!expected->has[c])
            continue;
        assert_int_equal(tenon_cset_member(cset, size++), c);
        assert_int_equal(tenon_ucs_char(&UcsBlk(members), size), c);
        runs += c == 0 || !expected->has[c - 1];
    }
    assert_int_equal(cset->size, size);
    assert_int_equal(cset->n_ranges, runs);
    assert_same(HELD(converted(&members, TENON_AS_CSET)), &value);
    assert_int_equal(tenon_cnv_str(&value, &members), !tenon_cset_is_wide(cset));
    assert_same(HELD(converted(&members, TENON_AS_CSET)), &value);
}

static void cset_algebra_agrees_with_flags(TENON_UNUSED void **state)
{
    for (word i = 0; i < steps(400); i++) {
        model a = random_cset(), b = random_cset(), either, both, only_a;

        for (int c = 0; c < SPAN; c++) {
            either.has[c] = a.has[c] || b.has[c];
            both.has[c] = a.has[c] && b.has[c];
            only_a.has[c] = a.has[c] && !b.has[c];
        }
        either.cset = tenon_cset_union(a.cset, b.cset);
        both.cset = tenon_cset_intersection(a.cset, b.cset);
        only_a.cset = tenon_cset_difference(a.cset, b.cset);
        assert_agrees(&either);
        assert_agrees(&both);
        assert_agrees(&only_a);
        assert_int_equal(tenon_cset_complement(a.cset)->size, MAX_CODE_POINT + 1 - a.cset->size);
        a.cset = tenon_cset_complement(tenon_cset_complement(a.cset));
        assert_agrees(&a);
    }
}

static void a_section_is_a_ucs_only_if_it_has_a_wide_member(TENON_UNUSED void **state)
{
    struct b_cset *cset = &CsetBlk(*CSET("þÿĀ\U0010FFFF"));
    struct descrip section;

    tenon_cset_section(cset, 0, 2, &section);
    assert_image(&section, "\"\\xfe\\xff\"");
    tenon_cset_section(cset, 1, 3, &section);
    assert_image(&section, "u\"\\u00ff\\u0100\\U10ffff\"");
    tenon_cset_section(cset, 4, 0, &section);
    assert_image(&section, "\"\"");
    assert_false(tenon_in_cset(tenon_k_uset, -1) || tenon_in_cset(tenon_emptycs, 300));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ALSO_STRESSED(cset_algebra_agrees_with_flags),
        cmocka_unit_test(a_section_is_a_ucs_only_if_it_has_a_wide_member),
    };

    return RUN(tests);
}
