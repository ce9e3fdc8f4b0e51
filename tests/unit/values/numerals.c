/* Numbers as text, against the C library. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/values/numerals.h"
#include "support.h"

static void numeric_text_is_read_as_icon_reads_it(TENON_UNUSED void **state)
{
    static const char *const numbers[][2] = {
        {" -1 ", "-1"},
        {"\v+1\f\r", "1"},
        {"-16rff", "-255"},
        {"016Rf", "15"},
        {"36rZ", "35"},
        {".5", "0.5"},
        {"5.", "5.0"},
        {"1e3", "1000.0"},
        {"0x10", "16.0"},
        {"1e-999", "0.0"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"000000000000000000000000000007", "7"},
        {"0.000000000000000000000000000000000000000000000000000000000000000000000025", "2.5e-71"}};
    static const char *const others[] = {"",      " ",   "-",     ".",           "+ 1", "--1",
                                         "+-1.0", "1e",  "2r",    "2r2",         "1r0", "37r1",
                                         "16r-f", "r1",  "inf",   "nan",         "1d3", "1,5",
                                         "1.2.3", "1 2", "1e999", "4294967312r1"};
    struct descrip number;

    for (size_t i = 0; i < ElemCount(numbers); i++) {
        assert_true(tenon_parse_number(numbers[i][0], (word)strlen(numbers[i][0]), &number));
        assert_image(&number, numbers[i][1]);
    }
    for (size_t i = 0; i < ElemCount(others); i++)
        assert_false(tenon_parse_number(others[i], (word)strlen(others[i]), &number));
    assert_false(tenon_parse_number("1.0\0", 4, &number));
}

static void a_failed_conversion_changes_nothing(TENON_UNUSED void **state)
{
    struct descrip value = *UCS("1.5");

    assert_false(tenon_coerce(&value, TENON_AS_EXACT_INTEGER));
    assert_image(&value, "u\"1.5\"");
    assert_image(HELD(converted(&value, TENON_AS_INTEGER)), "1");
    assert_false(tenon_cnv_int(REAL(INFINITY), &value) || tenon_cnv_int(REAL(NAN), &value));
    assert_false(tenon_cnv_c_str(STR("a\0b"), &value) || tenon_cnv_str(&tenon_nulldesc, &value));
}

static void integers_are_written_as_printf_writes_them(TENON_UNUSED void **state)
{
    assert_string_equal(tenon_word2cstr(MinWord), "-9223372036854775808");
    for (word i = 0; i < 20000; i++) {
        word n = (word)random_bits() >> roll(64);

        assert_text(HELD(converted(INT(n), TENON_AS_STRING)), tenon_buffprintf(WordFmt, n));
    }
}

/* Any bits, an everyday size, or something close to a tie or to a power of ten. */
static double random_real(void)
{
    uint64_t bits = random_bits();
    double x;

    memcpy(&x, &bits, sizeof x);
    if (roll(4) == 0 && isfinite(x) && x != 0)
        return x;
    x = roll(3) ? (double)(1 + roll(100000000000)) : 1e11 + (double)roll(13) - 6;
    return x * pow(10, (double)(roll(50) - 30)) * (roll(2) ? 1 : -1);
}

static void reals_are_written_to_ten_digits_and_read_exactly(TENON_UNUSED void **state)
{
    for (word i = 0; i < 100000; i++) {
        double x = random_real();
        char *text = tenon_buffprintf("%.10g", x);
        struct descrip back;

        text = tenon_buffprintf("%s%s", text, strpbrk(text, ".e") ? "" : ".0");
        assert_string_equal(tenon_double2cstr(x), text);
        text = tenon_buffprintf("%#.*g", 1 + (int)roll(18), x / 2);
        assert_true(tenon_parse_number(text, (word)strlen(text), &back));
        assert_true(RealVal(back) == strtod(text, NULL));
    }
    assert_string_equal(tenon_double2cstr(-0.0), "0.0");
    assert_string_equal(tenon_double2cstr(-INFINITY), "-inf");
    assert_string_equal(tenon_double2cstr(NAN), "nan");
}

int main(void)
{
    tenon_rounds_reals = true;

    const struct CMUnitTest tests[] = {
        ALSO_STRESSED(numeric_text_is_read_as_icon_reads_it),
        cmocka_unit_test(a_failed_conversion_changes_nothing),
        cmocka_unit_test(integers_are_written_as_printf_writes_them),
        cmocka_unit_test(reals_are_written_to_ten_digits_and_read_exactly),
    };

    return RUN(tests);
}
