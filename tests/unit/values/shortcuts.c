/* The inline cases that plugins get, against the functions that they stand in for. */
#include <tenon/shortcuts.h>

#include "support.h"

#undef tenon_get_element
#undef tenon_lgnext
#undef tenon_utf8_iter
#undef tenon_utf8_check
#undef tenon_utf8_seq

static void elements_are_found_as_the_functions_find_them(void **state)
{
    struct descrip list;

    (void)state;
    tenon_C_to_list(&list, "iii", 1, 2, 3);
    for (word i = -5; i <= 5; i++) {
        struct lgstate quick = {i, 7, 7}, full = quick;

        assert_ptr_equal(tenon_quick_get_element(&list, i), tenon_get_element(&list, i));
        assert_ptr_equal(tenon_quick_lgnext(&ListBlk(list), &quick, NULL),
                         tenon_lgnext(&ListBlk(list), &full, NULL));
        assert_memory_equal(&quick, &full, sizeof full);
    }
}

static void characters_are_coded_as_the_functions_code_them(void **state)
{
    (void)state;
    for (int c = 0; c < 0x900; c++) {
        char quick[MAX_UTF8_SEQ_LEN] = "", full[MAX_UTF8_SEQ_LEN] = "", *next = quick;
        int length = tenon_utf8_seq(c, full);

        assert_int_equal(tenon_quick_utf8_seq(c, NULL), length);
        assert_int_equal(tenon_quick_utf8_seq(c, quick), length);
        assert_memory_equal(quick, full, sizeof full);
        assert_int_equal(tenon_quick_utf8_iter(&next), c);
        assert_ptr_equal(next, quick + length);
        next = quick;
        assert_int_equal(tenon_quick_utf8_check(&next, quick + length), c);
        assert_ptr_equal(next, quick + length);
        next = quick;
        assert_int_equal(tenon_quick_utf8_check(&next, quick + length - 1), -1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_are_found_as_the_functions_find_them),
        cmocka_unit_test(characters_are_coded_as_the_functions_code_them),
    };

    return RUN(tests);
}
