/* One runtime, shared by many threads. */
#include <pthread.h>
#include <sched.h>

#include "fixture.h"
#include "platform/thread.h"
#include "runtime/call/deferred.h"
#include "runtime/call/lock.h"

enum { THREADS = 8, CALLS = 2000 };

static long unsynchronised_calls;

/* Holds a string that nothing else refers to while other threads run, and collect. */
static tenon_outcome hold_while_unlocked(struct b_proc *callee, const struct descrip *args,
                                         int argc, dptr result)
{
    enum { LENGTH = 5000 };
    char byte = (char)IntVal(args[argc - 1]);
    char *bytes = memset(tenon_alcstr(NULL, LENGTH), byte, LENGTH);
    tenon_parked *parked;

    (void)callee;
    unsynchronised_calls++;
    parked = tenon_unlock();
    sched_yield();
    tenon_relock(parked);
    MakeInt(bytes[0] == byte && memcmp(bytes, bytes + 1, LENGTH - 1) == 0, result);
    return TENON_OUTCOME(TENON_LAST);
}

static tenon_value holder;

static void *call_repeatedly(void *number)
{
    tenon_value argument = tenon_from_integer((intptr_t)number), result;
    intptr_t intact = 0;

    for (int i = 0; i < CALLS; i++)
        if (tenon_call(holder, &argument, 1, &result) == TENON_RESULT)
            intact += tenon_integer_of(result);
    return (void *)intact;
}

static void *try_to_enter(void *entered)
{
    if ((*(bool *)entered = tenon_try_enter()))
        tenon_leave();
    return NULL;
}

static bool another_thread_can_enter(void)
{
    pthread_t thread;
    bool entered;

    assert_int_equal(pthread_create(&thread, NULL, try_to_enter, &entered), 0);
    pthread_join(thread, NULL);
    return entered;
}

/* The first round is against the biased lock, and the second against the shared one. */
static void the_lock_is_recursive_and_keeps_other_threads_out(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        assert_true(tenon_enter());
        assert_true(tenon_try_enter());
        tenon_leave();
        assert_false(another_thread_can_enter());
        tenon_leave();
        assert_true(another_thread_can_enter());
    }
}

static void parked_threads_keep_their_values(void **state)
{
    static tenon_function function = {.name = "hold", .call = hold_while_unlocked};
    pthread_t threads[THREADS];
    void *intact;

    (void)state;
    holder = value_of(&function);
    for (intptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, call_repeatedly, (void *)i), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], &intact);
        assert_int_equal((intptr_t)intact, CALLS);
    }
    assert_int_equal(unsynchronised_calls, THREADS * CALLS);
    assert_true(tenon_measure_heap().collections > 10);
}

static void *enter_many_times(void *is_biased)
{
    for (int i = 0; i < 100000; i++)
        if (tenon_enter())
            tenon_leave();
    *(bool *)is_biased = has_clear_way(own_bias);
    return NULL;
}

static void the_bias_goes_to_whichever_thread_is_alone(void **state)
{
    pthread_t thread;
    bool is_biased;

    (void)state;
    assert_int_equal(pthread_create(&thread, NULL, enter_many_times, &is_biased), 0);
    pthread_join(thread, NULL);
    assert_int_equal(is_biased, platform_can_fence_all_threads());
    assert_false(has_clear_way(own_bias));
    enter_many_times(&is_biased);
    assert_int_equal(is_biased, platform_can_fence_all_threads());
}

static void a_pause_lets_other_threads_in(void **state)
{
    (void)state;
    assert_null(tenon_pause());
    assert_true(tenon_enter() && tenon_enter());

    tenon_parked *parked = tenon_pause();

    assert_true(another_thread_can_enter());
    tenon_unpause(parked);
    tenon_leave();
    assert_false(another_thread_can_enter());
    tenon_leave();
}

static int tasks_run;

static void count_task(struct tenon_task *task)
{
    (void)task;
    tasks_run++;
}

static void *defer_task(void *task)
{
    tenon_defer(task);
    return NULL;
}

static void a_task_does_not_wait_for_the_lock(void **state)
{
    struct tenon_task task = {.run = count_task};
    pthread_t thread;

    (void)state;
    assert_true(tenon_enter());
    assert_int_equal(pthread_create(&thread, NULL, defer_task, &task), 0);
    pthread_join(thread, NULL);
    assert_int_equal(tasks_run, 0);
    tenon_leave();
    assert_true(tenon_enter());
    assert_int_equal(tasks_run, 1);
    tenon_leave();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lock_is_recursive_and_keeps_other_threads_out),
        cmocka_unit_test(parked_threads_keep_their_values),
        cmocka_unit_test(the_bias_goes_to_whichever_thread_is_alone),
        cmocka_unit_test(a_pause_lets_other_threads_in),
        cmocka_unit_test(a_task_does_not_wait_for_the_lock),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
