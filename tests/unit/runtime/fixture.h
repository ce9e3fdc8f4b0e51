/* What the runtime's tests share. */
#ifndef TESTS_UNIT_RUNTIME_FIXTURE_H
#define TESTS_UNIT_RUNTIME_FIXTURE_H

#include <tenon.h>

#include "runtime/call/errors.h"
#include "runtime/call/procs.h"
#include "tests/unit/unit.h"

static inline int enter(void **state)
{
    (void)state;
    return tenon_enter() ? 0 : -1;
}

static inline int leave(void **state)
{
    (void)state;
    tenon_stress_heap(false);
    tenon_leave();
    return 0;
}

/* A test that runs with the lock held. */
#define LOCKED(test) cmocka_unit_test_setup_teardown(test, enter, leave)

/* Wipes the dead part of the stack, where stale pointers would keep garbage alive. A sanitizer
 * would put the array somewhere else. */
__attribute__((no_sanitize("address"))) static TENON_NOINLINE TENON_UNUSED void wipe_stack(void)
{
    volatile char wiped[16384];

    for (size_t i = 0; i < sizeof wiped; i++)
        wiped[i] = 0;
}

static inline void collect_thoroughly(void)
{
    wipe_stack();
    tenon_collect_garbage();
}

static inline tenon_value value_of(tenon_function *function)
{
    tenon_value value;

    assert_true(tenon_enter());
    MakeDesc(D_Proc, tenon_proc_for(function), &value);
    tenon_leave();
    return value;
}

/* A seeded generator, so that a failure repeats. */
static inline uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

static inline void assert_text(tenon_value value, const char *expected)
{
    size_t length = 0;
    const char *bytes = tenon_bytes_of(value, &length);

    assert_non_null(bytes);
    assert_int_equal(length, strlen(expected));
    assert_memory_equal(bytes, expected, length);
}

#endif
