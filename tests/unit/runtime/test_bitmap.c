/* Searches of bitmaps, against a search that goes a bit at a time. */
#include "fixture.h"
#include "runtime/heap/bitmap.h"

enum { BITS = 512 };

static size_t first_clear_row(const uint64_t *bits, size_t from, size_t to, size_t n)
{
    for (size_t i = from; i < to; i++) {
        if (bit_is_set(bits, i))
            from = i + 1;
        else if (i + 1 - from == n)
            return from;
    }
    return to;
}

static void the_first_row_that_is_long_enough_is_found(void **state)
{
    uint64_t seed = 3;

    (void)state;
    for (int i = 0; i < 100000; i++) {
        uint64_t bits[BITS / 64] = {0};
        size_t to = next_random(&seed) % (BITS + 1), from = next_random(&seed) % (to + 1);
        size_t n = 1 + next_random(&seed) % (2U << i % 8);

        for (size_t marks = next_random(&seed) % (2U << i % 9); marks > 0; marks--)
            set_bit(bits, next_random(&seed) % BITS);
        assert_int_equal(find_clear_row(bits, from, to, n), first_clear_row(bits, from, to, n));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_row_that_is_long_enough_is_found)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
