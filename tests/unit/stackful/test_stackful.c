/* Stackful functions, as a host in C calls them. A test that takes a name runs with the parallel
 * function and with its twin that needs the lock. */
#include <pthread.h>
#include <stdlib.h>
#include <tenon.h>

#include "runtime/heap/heap.h"
#include "tests/unit/unit.h"

static tenon_value function_named(const char *name)
{
    tenon_value function;

    assert_true(tenon_lookup(tenon_load(PUSHING), name, &function));
    return function;
}

static void open_call(tenon_direct *call, const char *name)
{
    tenon_direct_open(call, sizeof *call,
                      tenon_signature_of(tenon_function_of(function_named(name))));
}

static tenon_status start(tenon_direct *call, const char *name, int n, tenon_value *results)
{
    tenon_value argument = tenon_from_integer(n);

    open_call(call, name);
    return tenon_direct_call(call, &argument, call->signature->function->n_parameters, results);
}

static int ask(const char *name)
{
    tenon_direct call;
    tenon_value count;

    assert_int_equal(start(&call, name, 0, &count), TENON_LAST);
    return (int)tenon_integer_of(count);
}

static void the_library_returns_however_the_call_ends(void **name)
{
    tenon_direct call;
    tenon_value result;

    ask("cleanups");
    assert_int_equal(start(&call, *name, 2, &result), TENON_RESULT);
    assert_int_equal(tenon_direct_next(&call, &result), TENON_RESULT);
    assert_int_equal(tenon_integer_of(result), 2);
    assert_int_equal(tenon_direct_next(&call, &result), TENON_FAILED);
    assert_true(tenon_direct_close(&call));
    assert_int_equal(start(&call, *name, 1 << 30, &result), TENON_RESULT);
    assert_int_equal(ask("running"), 1);
    assert_true(tenon_direct_close(&call));
    assert_int_equal(ask("running"), 0);
    assert_int_equal(ask("cleanups"), 2);
}

static void a_batch_has_the_rows_before_an_error(void **unused)
{
    int8_t numbers[200];
    tenon_vector out = {numbers, 1, NULL};
    tenon_direct call;
    size_t row = 0;

    (void)unused;
    open_call(&call, "narrow");
    assert_int_equal(tenon_direct_fill(&call, &tenon_nulldesc, 0, &out, &row, 200), TENON_ERROR);
    assert_int_equal(row, 2);
    assert_memory_equal(numbers, "\1\2", 2);
    assert_non_null(strstr(tenon_direct_error(&call, NULL, NULL, 0)->message, "127, not 1000"));
    tenon_direct_close(&call);
}

static void a_batch_of_any_size_keeps_each_rows_bytes(void **unused)
{
    enum { ROWS = 1500 };
    static tenon_value texts[ROWS + 1];
    static char wanted[ROWS];
    tenon_value count = tenon_from_integer(ROWS);

    (void)unused;
    for (size_t size = 1; size <= ROWS + 1; size = 2 * size + size / 2) {
        tenon_status status = TENON_RESULT;
        tenon_direct call;
        size_t total = 0;

        open_call(&call, "letters");
        for (size_t rows = 0; status == TENON_RESULT; rows = 0, tenon_direct_clear(&call)) {
            status = tenon_direct_fill(&call, total ? NULL : &count, 1,
                                       &(tenon_vector){texts, sizeof *texts, NULL}, &rows, size);
            assert_in_range(rows, 0, size);
            for (size_t i = 0; i < rows; i++) {
                assert_int_equal(texts[i].dword, ++total);
                memset(wanted, 'a' + (int)(total % 26), total);
                assert_memory_equal(texts[i].vword.sptr, wanted, total);
            }
        }
        assert_int_equal(status, TENON_FAILED);
        assert_int_equal(total, ROWS);
        assert_true(tenon_direct_close(&call));
    }
}

static void a_fatal_error_lands_on_its_own_stack_which_is_then_used_again(void **unused)
{
    tenon_direct call;
    tenon_value result;

    (void)unused;
    ask("cleanups");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(start(&call, "fatal", 0, &result), TENON_RESULT);
        assert_int_equal(tenon_direct_next(&call, &result), TENON_ERROR);
        assert_non_null(strstr(tenon_direct_error(&call, NULL, NULL, 0)->message, "all over"));
        tenon_direct_close(&call);
    }
    assert_int_equal(ask("cleanups"), 3);
}

enum { THREADS = 4, CALLS = 40, STEPS = 50 };

static struct shared_call {
    tenon_direct record;
    pthread_mutex_t turn;
    intptr_t total;
} calls[CALLS];

/* Each thread steps every call in turn, and starts and abandons one of its own meanwhile. */
static void *take_turns(void *signature)
{
    for (int i = 0; i < STEPS * CALLS; i++) {
        struct shared_call *call = &calls[i % CALLS];
        tenon_value result, limit = tenon_from_integer(9);
        tenon_direct own;

        tenon_direct_open(&own, sizeof own, signature);
        tenon_direct_call(&own, &limit, 1, &result);
        pthread_mutex_lock(&call->turn);
        if (tenon_direct_next(&call->record, &result) == TENON_RESULT)
            call->total += tenon_integer_of(result);
        pthread_mutex_unlock(&call->turn);
        tenon_direct_close(&own);
    }
    return NULL;
}

static void any_thread_may_make_the_next_step(void **name)
{
    const intptr_t last = THREADS * STEPS + 1;
    pthread_t threads[THREADS];
    tenon_value result;

    for (int i = 0; i < CALLS; i++) {
        assert_int_equal(start(&calls[i].record, *name, 1 << 30, &result), TENON_RESULT);
        calls[i].total = tenon_integer_of(result);
        pthread_mutex_init(&calls[i].turn, NULL);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, take_turns, (void *)calls->record.signature), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < CALLS; i++) {
        assert_int_equal(calls[i].total, last * (last + 1) / 2);
        tenon_direct_close(&calls[i].record);
        pthread_mutex_destroy(&calls[i].turn);
    }
    assert_int_equal(ask("running"), 0);
}

static void a_handle_lasts_while_the_stack_has_it(void **unused)
{
    tenon_direct call;
    tenon_value result;

    (void)unused;
    assert_int_equal(start(&call, "keeping", 9, &result), TENON_RESULT);
    for (int i = 2; i <= 4; i++) {
        assert_int_equal(tenon_direct_next(&call, &result), TENON_RESULT);
        assert_int_equal(tenon_integer_of(result), i);
        assert_int_equal(ask("tokens"), 1);
    }
    tenon_direct_close(&call);
    assert_int_equal(ask("tokens"), 0);
}

/* A host's function. It gives how far its frame is from `home`, after a collection in a pause. */
static tenon_status measure_distance(void *home, const tenon_value *args, int argc,
                                     tenon_value *result, void **iteration)
{
    tenon_parked *parked = tenon_pause();

    (void)args, (void)argc, (void)iteration;
    assert_true(tenon_enter());
    tenon_collect(0);
    tenon_leave();
    tenon_unpause(parked);
    *result = tenon_from_integer((char *)home - (char *)__builtin_frame_address(0));
    return TENON_LAST;
}

static void a_hosts_callback_runs_on_the_threads_own_stack(void **unused)
{
    static const tenon_callback callback = {.call = measure_distance};
    tenon_value args[2] = {[1] = tenon_from_integer(20)}, result;

    (void)unused;
    tenon_stress_heap(true);
    assert_true(tenon_from_callback(&callback, __builtin_frame_address(0), "distance", args));

    tenon_generator *mapped = tenon_start(function_named("mapped"), args, 2);

    for (int i = 1; i <= 20; i++) {
        assert_int_equal(tenon_resume(mapped, &result), TENON_RESULT);
        assert_in_range(tenon_integer_of(result), 1, 32 << 10);
        tenon_collect(0);
        assert_int_equal(tenon_resume(mapped, &result), TENON_RESULT);
        assert_int_equal(tenon_integer_of(result), i);
    }
    assert_true(tenon_close(mapped));
    tenon_stress_heap(false);
    assert_int_equal(ask("running"), 0);
}

static void running_out_of_memory_at_any_point_leaks_nothing(void **unused)
{
    tenon_value table = function_named("table"), rows = tenon_from_integer(4), result;

    (void)unused;
    for (size_t n = 1, remaining = 0; remaining == 0; n++) {
        tenon_status status = TENON_ERROR;

        tenon_fail_allocation(n);

        tenon_generator *generator = tenon_start(table, &rows, 1);

        while (generator && (status = tenon_resume(generator, &result)) == TENON_RESULT)
            continue;
        remaining = tenon_fail_allocation(0);
        assert_int_equal(status, remaining ? TENON_FAILED : TENON_ERROR);
        tenon_close(generator);
        assert_int_equal(ask("running"), 0);
    }
}

#define BOTH_WAYS(test) \
    cmocka_unit_test_prestate(test, "count"), cmocka_unit_test_prestate(test, "locked_count")

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(the_library_returns_however_the_call_ends),
        cmocka_unit_test(a_batch_has_the_rows_before_an_error),
        cmocka_unit_test(a_batch_of_any_size_keeps_each_rows_bytes),
        cmocka_unit_test(a_fatal_error_lands_on_its_own_stack_which_is_then_used_again),
        cmocka_unit_test(a_handle_lasts_while_the_stack_has_it),
        cmocka_unit_test(a_hosts_callback_runs_on_the_threads_own_stack),
        cmocka_unit_test(running_out_of_memory_at_any_point_leaks_nothing),
        BOTH_WAYS(any_thread_may_make_the_next_step),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
