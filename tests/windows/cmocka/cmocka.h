/* As much of CMocka's interface as the unit tests use. A failure ends the whole program. */
#ifndef TESTS_WINDOWS_CMOCKA_H
#define TESTS_WINDOWS_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    test_fixture *setup_func, *teardown_func;
    void *initial_state;
};

int run_tests(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
              test_fixture *teardown);
__attribute__((format(gnu_printf, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                                 const char *format, ...);
_Noreturn void skip(void);
void check_range(uintmax_t found, uintmax_t least, uintmax_t most, const char *file, int line);
void check_strings(const char *found, const char *expected, const char *file, int line);

#define cmocka_unit_test_setup_teardown(test, setup, teardown) \
    {                                                          \
#test, test, setup, teardown, NULL                     \
    }
#define cmocka_unit_test_setup(test, setup) cmocka_unit_test_setup_teardown(test, setup, NULL)
#define cmocka_unit_test_teardown(test, teardown) \
    cmocka_unit_test_setup_teardown(test, NULL, teardown)
#define cmocka_unit_test_prestate(test, state) \
    {                                          \
#test, test, NULL, NULL, state         \
    }
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown) \
    run_tests(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

#define fail_msg(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define fail() fail_msg("fail()")
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((uintptr_t)(pointer) == 0)
#define assert_non_null(pointer) assert_true((uintptr_t)(pointer) != 0)
#define assert_ptr_equal(a, b) assert_true((uintptr_t)(a) == (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_true((uintptr_t)(a) != (uintptr_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_string_equal(a, b) check_strings(a, b, __FILE__, __LINE__)
#define assert_in_range(found, least, most) \
    check_range((uintmax_t)(found), (uintmax_t)(least), (uintmax_t)(most), __FILE__, __LINE__)
#define assert_int_equal(a, b) check_integers((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)

static inline void check_integers(uintmax_t found, uintmax_t expected, const char *file, int line)
{
    check_range(found, expected, expected, file, line);
}

#endif
