/* Strings, ucs and UTF-8. */
#include "runtime/values/text.h"
#include "support.h"

static void every_code_point_survives_utf8(TENON_UNUSED void **state)
{
    for (int c = 0; c <= MAX_CODE_POINT; c++) {
        char bytes[MAX_UTF8_SEQ_LEN], *next = bytes;
        int length = tenon_utf8_seq(c, bytes);

        assert_int_equal(tenon_utf8_check(&next, bytes + length), c);
        assert_ptr_equal(next, bytes + length);
        assert_int_equal(tenon_utf8_rev_iter(&next), c);
        assert_int_equal(tenon_utf8_length(next, length - 1), length == 1 ? 0 : -1);
    }
}

static void malformed_utf8_is_no_ucs(TENON_UNUSED void **state)
{
    static const char *const malformed[] = {"\x80",
                                            "\xc0\x80",
                                            "\xc1\xbf",
                                            "\xe0\x9f\xbf",
                                            "\xf0\x8f\xbf\xbf",
                                            "\xf4\x90\x80\x80",
                                            "\xf8\x88\x80\x80\x80",
                                            "\xff",
                                            "\xc3(",
                                            "some plain text and then \xe9"};
    struct descrip text;

    for (size_t i = 0; i < ElemCount(malformed); i++) {
        CMakeStr(malformed[i], &text);
        assert_false(tenon_is_ascii_string(&text));
        assert_false(tenon_cnv_ucs(&text, &text));
    }
}

static void positions_in_a_ucs_agree_with_an_array(TENON_UNUSED void **state)
{
    enum { LONGEST = 700 };
    int characters[LONGEST];

    for (word round = 0; round < steps(200); round++) {
        word length = 1 + roll(LONGEST), limit = (word)1 << (7 + roll(14)), at = 0;
        struct descrip text = block_value(D_Ucs, tenon_emptystr_ucs), part;

        for (word i = 0; i < length; i++) {
            characters[i] = (int)roll(roll(2) ? limit : 128);
            MakeDesc(D_Ucs, tenon_make_one_char_ucs_block(characters[i]), &part);
            assert_true(tenon_concatenate(&text, &part, &text));
        }
        for (word i = 0; i < 200; i++) {
            word n;

            at = roll(2) ? roll(length) : (at + length * 10 + roll(19) - 9) % length;
            n = 1 + roll(length - at);
            assert_int_equal(tenon_ucs_char(&UcsBlk(text), at + 1), characters[at]);
            tenon_substring(&text, at, n, &part);
            assert_int_equal(
                tenon_utf8_length(StrLoc(UcsBlk(part).utf8), StrLen(UcsBlk(part).utf8)), n);
            assert_int_equal(tenon_ucs_char(&UcsBlk(part), n), characters[at + n - 1]);
        }
    }
}

static void concatenation_is_in_ucs_if_either_operand_needs_it(TENON_UNUSED void **state)
{
    struct descrip joined;

    assert_true(tenon_concatenate(INT(1), REAL(2.5), &joined));
    assert_image(&joined, "\"12.5\"");
    assert_true(tenon_concatenate(&joined, INT(MinWord), &joined));
    assert_text(&joined, "12.5-9223372036854775808");
    assert_true(tenon_concatenate(STR(""), INT(0), &joined));
    assert_text(&joined, "0");
    assert_true(tenon_concatenate(CSET("Ā"), STR("é"), &joined));
    assert_image(&joined, "u\"\\u0100\\u00e9\"");
    assert_false(tenon_concatenate(STR("\xff"), UCS("a"), &joined));
    assert_int_equal(tenon_pending.number, 128);
    assert_false(tenon_concatenate(STR("a"), &tenon_nulldesc, &joined));
    assert_int_equal(tenon_pending.number, 129);
}

static void appending_takes_linear_memory_and_spares_earlier_strings(TENON_UNUSED void **state)
{
    enum { N = 400000 };
    struct descrip text = *STR("start"), earlier = text, other;
    size_t before = 0;

    for (word i = 0; i < N; i++) {
        if (i == N / 10)
            before = tenon_measure_heap().allocated_strings;
        tenon_concatenate_strings(&text, &tenon_blank, &text);
        if (before)
            tenon_concatenate_strings(&earlier, &tenon_blank, &other);
    }
    assert_text(&earlier, "start");
    assert_int_equal(strspn(tenon_buffstr(&text) + 5, " "), N);
    assert_in_range(tenon_measure_heap().allocated_strings - before, 0, N * 20);
}

static void comparison_is_by_unsigned_bytes(TENON_UNUSED void **state)
{
    assert_int_equal(tenon_lexcmp(STR("a\xff"), STR("ab")), tenon_Greater);
    assert_int_equal(tenon_lexcmp(STR("a"), STR("a\0")), tenon_Less);
    assert_int_equal(tenon_lexcmp(&(struct descrip){0}, STR("")), tenon_Equal);
    assert_int_equal(tenon_caseless_lexcmp(STR("HeLLo"), STR("hello")), tenon_Equal);
    assert_int_equal(tenon_caseless_lexcmp(STR("the same, then A1"), STR("the same, then a2")),
                     tenon_Less);
    assert_int_equal(tenon_caseless_lexcmp(STR("Z"), STR("ab")), tenon_Greater);
}

static void case_mapping_covers_unicode(TENON_UNUSED void **state)
{
    assert_int_equal(tenon_oi_towupper(0xFF), 0x178);
    assert_int_equal(tenon_oi_towupper(0xDF), 0xDF);
    assert_int_equal(tenon_oi_towlower(0x3A3), 0x3C3);
    assert_int_equal(tenon_oi_towlower(0x10400), 0x10428);
    assert_int_equal(tenon_oi_towlower('I'), 'i');
}

static void c_strings_go_both_ways(TENON_UNUSED void **state)
{
    char *words[] = {"one", "", "three", NULL}, *first, *second;
    struct descrip text;

    tenon_cstrs2string(words, ", ", &text);
    tenon_buffnstr(&text, &first, STR(""), &second, NULL);
    assert_string_equal(first, "one, , three");
    assert_string_equal(second, "");
    assert_int_equal(strlen(tenon_buffprintf("%s%5000d", tenon_buffprintf("%300d", 1), 2)), 5300);
    tenon_cstr2string(NULL, &text);
    assert_true(ChkNull(text));
    tenon_bytes2string(NULL, 0, &text);
    assert_text(&text, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_survives_utf8),
        cmocka_unit_test(malformed_utf8_is_no_ucs),
        ALSO_STRESSED(positions_in_a_ucs_agree_with_an_array),
        ALSO_STRESSED(concatenation_is_in_ucs_if_either_operand_needs_it),
        cmocka_unit_test(appending_takes_linear_memory_and_spares_earlier_strings),
        cmocka_unit_test(comparison_is_by_unsigned_bytes),
        cmocka_unit_test(case_mapping_covers_unicode),
        ALSO_STRESSED(c_strings_go_both_ways),
    };

    return RUN(tests);
}
