/* Direct calls, batches and aggregates, as a host makes them. A test that takes a suffix runs with
 * the parallel function and with its twin that needs the lock. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon.h>

#include "tests/unit/unit.h"

static void open_call(tenon_direct *call, const char *name, const char *suffix)
{
    char whole[40];
    tenon_value function;

    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    assert_true(tenon_lookup(tenon_load(KERNELS), whole, &function));
    tenon_direct_open(call, sizeof *call, tenon_signature_of(tenon_function_of(function)));
}

static tenon_status call_with(tenon_direct *call, tenon_value argument, tenon_value *results)
{
    assert_true(tenon_direct_close(call));
    return tenon_direct_call(call, &argument, 1, results);
}

static const char *message_of(tenon_direct *call)
{
    return tenon_direct_error(call, NULL, NULL, 0)->message;
}

static int take_cleanups(void)
{
    tenon_direct call;
    tenon_value count;

    open_call(&call, "take_cleanups", "");
    assert_int_equal(tenon_direct_call(&call, NULL, 0, &count), TENON_LAST);
    return (int)tenon_integer_of(count);
}

static void each_outcome_is_in_the_record(void **suffix)
{
    tenon_direct call;
    tenon_value result;

    open_call(&call, "inverse", *suffix);
    assert_int_equal(call_with(&call, tenon_from_integer(4), &result), TENON_LAST);
    assert_true(result.dword == TENON_REAL && tenon_real_of(result) == 0.25);
    assert_int_equal(call_with(&call, tenon_from_integer(-1), &result), TENON_FAILED);
    assert_string_equal(tenon_direct_reason(&call), "minus one");
    assert_int_equal(call_with(&call, tenon_from_integer(0), &result), TENON_FAILED);
    assert_null(tenon_direct_reason(&call));
    assert_int_equal(call_with(&call, tenon_from_integer(-2), &result), TENON_ERROR);
    assert_non_null(strstr(message_of(&call), ": Invalid value; offending value: -2"));

    assert_int_equal(call_with(&call, tenon_unsigned_slot(1U << 31), &result), TENON_ERROR);
    assert_non_null(
        strstr(message_of(&call),
               ": argument 'n' must be an integer from -2147483648 to 2147483647, not 2147483648"));
    assert_int_equal(call_with(&call, tenon_unfit_slot("a dict"), &result), TENON_ERROR);
    assert_non_null(strstr(message_of(&call), "must be an integer, not a dict"));
    tenon_direct_close(&call);
}

static void a_cleanup_runs_once_however_the_call_ends(void **suffix)
{
    tenon_direct call;
    tenon_value row[2];

    take_cleanups();
    open_call(&call, "spelt", *suffix);
    assert_int_equal(call_with(&call, tenon_from_integer(2), row), TENON_RESULT);
    assert_int_equal(tenon_direct_next(&call, row), TENON_RESULT);
    assert_memory_equal(row[1].vword.sptr, "1", row[1].dword);
    assert_int_equal(tenon_direct_next(&call, row), TENON_FAILED);
    assert_int_equal(tenon_direct_next(&call, row), TENON_FAILED);
    assert_int_equal(call_with(&call, tenon_from_integer(2), row), TENON_RESULT);
    assert_int_equal(take_cleanups(), 1);
    tenon_direct_close(&call);
    tenon_direct_close(&call);
    assert_int_equal(take_cleanups(), 1);
}

static void a_batch_marks_nulls_and_stops_at_a_reason(void **suffix)
{
    int32_t numbers[] = {1, 0, 2, 9, 4, -1, 8};
    double scale = 8, results[7] = {0};
    uint8_t given = (uint8_t) ~(1 << 3), valid = 0xFF;
    tenon_vector in[] = {{numbers, sizeof *numbers, &given}, {&scale, 0, NULL}};
    tenon_vector out = {results, sizeof *results, &valid};
    tenon_direct call;
    size_t row = 0;

    open_call(&call, "inverse", *suffix);
    assert_int_equal(tenon_direct_map(&call, in, &out, &row, 7), TENON_FAILED);
    assert_int_equal(row++, 5);
    assert_string_equal(tenon_direct_reason(&call), "minus one");
    in[1].data = NULL;
    assert_int_equal(tenon_direct_map(&call, in, &out, &row, 7), TENON_LAST);
    assert_int_equal(valid, 0xFF & ~(1 << 1 | 1 << 3));
    assert_memory_equal(results, ((double[]){8, 0, 4, 0, 2, 0, 0.125}), sizeof results);

    row = 0;
    out.validity = NULL;
    assert_int_equal(tenon_direct_map(&call, in, &out, &row, 7), TENON_FAILED);
    assert_int_equal(row, 1);
    tenon_direct_close(&call);
}

static void an_error_comes_after_the_rows_before_it(void **suffix)
{
    enum { ROWS = 3000 };
    static int64_t numbers[ROWS];
    static tenon_value digits[ROWS];
    tenon_vector out[] = {{numbers, sizeof *numbers, NULL}, {digits, sizeof *digits, NULL}};
    tenon_value count = tenon_from_integer(9999);
    tenon_direct call;
    size_t row = 0;

    open_call(&call, "spelt", *suffix);
    assert_int_equal(tenon_direct_fill(&call, &count, 1, out, &row, ROWS), TENON_RESULT);
    assert_int_equal(row, ROWS);
    tenon_direct_clear(&call);
    row = 0;
    assert_int_equal(tenon_direct_fill(&call, NULL, 0, out, &row, ROWS), TENON_ERROR);
    assert_int_equal(row, 5000 - ROWS);
    for (size_t i = 0; i < row; i++) {
        char expected[24];

        assert_int_equal(numbers[i], ROWS + i);
        assert_int_equal(digits[i].dword, sprintf(expected, "%d", (int)numbers[i]));
        assert_memory_equal(digits[i].vword.sptr, expected, digits[i].dword);
    }
    assert_int_equal(tenon_direct_error(&call, NULL, NULL, 0)->number, 203);
    tenon_direct_close(&call);
}

static void a_host_takes_a_large_result_with_no_copy(void **suffix)
{
    tenon_direct call;
    tenon_value result;
    bool is_allocators = true;

    open_call(&call, "repeated", *suffix);
    assert_int_equal(call_with(&call, tenon_from_integer(3), &result), TENON_LAST);
    assert_null(tenon_direct_take(&call, result, &is_allocators));
    assert_int_equal(call_with(&call, tenon_from_integer(1 << 20), &result), TENON_LAST);

    char *taken = tenon_direct_take(&call, result, &is_allocators);

    assert_int_equal(call_with(&call, tenon_from_integer(INTPTR_MAX / 2), &result), TENON_ERROR);
    assert_int_equal(tenon_direct_error(&call, NULL, NULL, 0)->kind, TENON_NO_MEMORY);
    tenon_direct_close(&call);
    assert_false(is_allocators);
    assert_int_equal(taken[(1 << 20) - 1], 'x');
    free(taken);
}

static int64_t value_of(tenon_direct *aggregate)
{
    tenon_value result;

    assert_int_equal(tenon_direct_aggregate(aggregate, TENON_VALUE, NULL, 0, &result), TENON_LAST);
    return tenon_integer_of(result);
}

static void an_aggregate_steps_removes_and_merges(void **suffix)
{
    tenon_direct one, other;
    tenon_value five = tenon_from_integer(5), unused;
    tenon_vector rows = {(int64_t[]){10, 20, 30}, sizeof(int64_t), &(uint8_t){5}};
    size_t row = 0;

    take_cleanups();
    open_call(&one, "total", *suffix);
    open_call(&other, "total", *suffix);
    assert_int_equal(tenon_direct_call(&one, NULL, 0, &unused), TENON_RESULT);
    assert_int_equal(tenon_direct_call(&other, NULL, 0, &unused), TENON_RESULT);
    assert_int_equal(tenon_direct_aggregate(&one, TENON_STEP, &five, 1, NULL), TENON_LAST);
    assert_int_equal(value_of(&one), 5);
    assert_int_equal(tenon_direct_map(&other, &rows, NULL, &row, 3), TENON_LAST);
    assert_int_equal(tenon_direct_merge(&one, &other), TENON_LAST);
    assert_int_equal(tenon_direct_aggregate(&one, TENON_REMOVE, &five, 1, NULL), TENON_LAST);
    assert_int_equal(value_of(&one), 40);
    assert_int_equal(value_of(&other), 40);
    assert_true(tenon_direct_close(&one) && tenon_direct_close(&other));
    assert_int_equal(take_cleanups(), 2);
}

static void buffers_are_borrowed_unless_they_are_unaligned(void **state)
{
    static const char text[] = " text";
    _Alignas(double) char bytes[1 + 2 * sizeof(double)];
    int16_t numbers[] = {1, -2};
    tenon_direct call;
    tenon_value result;

    (void)state;
    open_call(&call, "trimmed", "");
    assert_int_equal(call_with(&call, tenon_span_slot(5, text), &result), TENON_LAST);
    assert_ptr_equal(result.vword.sptr, text + 1);
    assert_int_equal(call_with(&call, tenon_span_slot(0, text), &result), TENON_ERROR);
    tenon_direct_close(&call);

    memcpy(bytes + 1, (double[]){1.5, 2}, 2 * sizeof(double));
    open_call(&call, "sum", "");
    assert_int_equal(call_with(&call, tenon_span_slot(16, bytes + 1), &result), TENON_LAST);
    assert_true(tenon_real_of(result) == 3.5);
    tenon_direct_close(&call);

    open_call(&call, "negated", "");
    assert_int_equal(call_with(&call, tenon_span_slot(4, numbers), &result), TENON_LAST);
    assert_true(numbers[0] == -1 && numbers[1] == 2);
    assert_int_equal(call_with(&call, tenon_span_slot(4, bytes + 1), &result), TENON_ERROR);
    tenon_direct_close(&call);
}

static void an_array_of_another_form_is_converted_unless_it_is_written(void **state)
{
    int16_t numbers[] = {0x0100, 9, 0x0200};
    tenon_array swapped = {
        numbers, 2, 4, TENON_KIND_INT16, .is_swapped = true, .is_writable = true};
    tenon_array inexact = {(int64_t[]){INT64_MAX}, 1, 8, .element = TENON_KIND_INT64};
    tenon_direct call;
    tenon_value slot, result;

    (void)state;
    open_call(&call, "sum", "");
    slot = tenon_direct_array(&call, call.signature->parameters, &swapped);
    assert_int_equal(tenon_direct_call(&call, &slot, 1, &result), TENON_LAST);
    assert_true(tenon_real_of(result) == 3);
    slot = tenon_direct_array(&call, call.signature->parameters, &inexact);
    assert_int_equal(tenon_direct_call(&call, &slot, 1, &result), TENON_ERROR);
    assert_non_null(strstr(message_of(&call), "not an array of int64_t that holds 92233"));
    tenon_direct_close(&call);

    open_call(&call, "negated", "");
    slot = tenon_direct_array(&call, call.signature->parameters, &swapped);
    assert_int_equal(tenon_direct_call(&call, &slot, 1, &result), TENON_ERROR);
    assert_non_null(strstr(message_of(&call), "written in place, not one that is not contiguous"));
    tenon_direct_close(&call);
}

static void batches_and_single_steps_may_alternate(void **state)
{
    int64_t numbers[4];
    tenon_vector out = {numbers, sizeof *numbers, NULL};
    tenon_value seven = tenon_from_integer(7), result;
    tenon_direct call;
    size_t row = 0;

    (void)state;
    open_call(&call, "upto", "");
    assert_int_equal(tenon_direct_fill(&call, &seven, 1, &out, &row, 4), TENON_RESULT);
    assert_int_equal(tenon_direct_next(&call, &result), TENON_RESULT);
    assert_int_equal(tenon_integer_of(result), 5);
    row = 1;
    assert_int_equal(tenon_direct_fill(&call, NULL, 0, &out, &row, 4), TENON_LAST);
    assert_int_equal(row, 3);
    assert_memory_equal(numbers, ((int64_t[]){1, 6, 7, 4}), sizeof numbers);
    assert_int_equal(tenon_direct_next(&call, &result), TENON_FAILED);
    tenon_direct_close(&call);
}

static void *add_often(void *counter)
{
    tenon_value self = tenon_handle_slot(counter), result;
    tenon_direct call;

    open_call(&call, "Counter_add", "");
    for (int i = 0; i < 10000; i++)
        tenon_direct_call(&call, &self, 1, &result);
    return NULL;
}

static void a_handle_lasts_as_long_as_a_frame_or_a_host_holds_it(void **state)
{
    tenon_direct call;
    tenon_value result;
    pthread_t other;

    (void)state;
    take_cleanups();
    open_call(&call, "counters", "");
    for (tenon_status status = tenon_direct_call(&call, NULL, 0, &result); status == TENON_RESULT;)
        status = tenon_direct_next(&call, &result);
    assert_int_equal(take_cleanups(), 3);

    void *counter = tenon_body_of(result);

    tenon_counted_retain(counter);
    tenon_direct_close(&call);
    assert_int_equal(pthread_create(&other, NULL, add_often, counter), 0);
    add_often(counter);
    pthread_join(other, NULL);

    open_call(&call, "Counter_add", "");
    assert_int_equal(call_with(&call, tenon_handle_slot(counter), &result), TENON_LAST);
    assert_int_equal(tenon_integer_of(result), 7 + 20000 + 1);
    assert_int_equal(take_cleanups(), 0);
    tenon_counted_release(counter);
    assert_int_equal(take_cleanups(), 1);
}

static void a_host_keeps_a_handle_and_learns_whether_it_is_new(void **state)
{
    tenon_direct call;
    tenon_value made, again;

    (void)state;
    take_cleanups();
    open_call(&call, "counter", "");
    assert_int_equal(tenon_direct_call(&call, NULL, 0, &made), TENON_LAST);
    assert_true(tenon_direct_keep(&call, tenon_body_of(made)));
    assert_false(tenon_direct_owns_memory(&call));
    tenon_direct_close(&call);
    assert_int_equal(call_with(&call, made, &again), TENON_LAST);
    assert_false(tenon_direct_keep(&call, tenon_body_of(again)));
    tenon_direct_close(&call);
    tenon_counted_release(tenon_body_of(made));
    assert_int_equal(take_cleanups(), 1); /* Of the one that the second call did not give. */
    tenon_counted_release(tenon_body_of(again));
    assert_int_equal(take_cleanups(), 1);
}

#define BOTH_WAYS(test) \
    cmocka_unit_test_prestate(test, "_parallel"), cmocka_unit_test_prestate(test, "_locked")

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(each_outcome_is_in_the_record),
        BOTH_WAYS(a_cleanup_runs_once_however_the_call_ends),
        BOTH_WAYS(a_batch_marks_nulls_and_stops_at_a_reason),
        BOTH_WAYS(an_error_comes_after_the_rows_before_it),
        BOTH_WAYS(a_host_takes_a_large_result_with_no_copy),
        BOTH_WAYS(an_aggregate_steps_removes_and_merges),
        cmocka_unit_test(buffers_are_borrowed_unless_they_are_unaligned),
        cmocka_unit_test(an_array_of_another_form_is_converted_unless_it_is_written),
        cmocka_unit_test(batches_and_single_steps_may_alternate),
        cmocka_unit_test(a_handle_lasts_as_long_as_a_frame_or_a_host_holds_it),
        cmocka_unit_test(a_host_keeps_a_handle_and_learns_whether_it_is_new),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
