/* Counted handles, used as `parallel` functions and hosts use them, beside ordinary functions. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "fixture.h"
#include "runtime/classes/class.h"
#include "tests/unit/runtime/fixture.h"

enum { THREADS = 4, ROUNDS = 400 };

struct account {
    word balance;
    struct descrip note;
    int *cleanups;
};

static tenon_handle_type *type;
static int cleanups;
static struct account *first, *second;

static struct account *new_account(void)
{
    struct account *account = tenon_new_counted(type);

    account->cleanups = &cleanups;
    return account;
}

static int open_accounts(void **state)
{
    (void)state;
    type = tenon_contents_of(tenon_load(OWNER))->handles[0];
    type->runtime_class->is_counted = true;
    cleanups = 0;
    first = new_account();
    second = new_account();
    return 0;
}

static int close_accounts(void **state)
{
    (void)state;
    tenon_shutdown();
    tenon_counted_release(first);
    tenon_counted_release(second);
    return 0;
}

static TENON_NOINLINE bool call_with(const char *name, struct account *a, struct account *b)
{
    tenon_value args[2], result;

    REQUIRE(tenon_enter() && tenon_from_counted(a, &args[0]));
    REQUIRE(!b || tenon_from_counted(b, &args[1]));

    bool succeeded = call(name, args, b ? 2 : 1, &result);

    tenon_leave();
    return succeeded;
}

static void add_in_parallel(struct account *account)
{
    tenon_use use = tenon_begin_use(account, TENON_EXCLUSIVE);

    account->balance++;
    tenon_end_use(account, use);
}

static pthread_t start_thread(void *(*work)(void *), void *data)
{
    pthread_t thread;

    REQUIRE(pthread_create(&thread, NULL, work, data) == 0);
    return thread;
}

static void in_threads(void *(*work)(void *number))
{
    pthread_t threads[THREADS];

    for (intptr_t i = 0; i < THREADS; i++)
        threads[i] = start_thread(work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void the_last_release_cleans_up_at_once(void **state)
{
    struct account *account = new_account();

    (void)state;
    assert_int_equal((uword)account % sizeof *account, 0);
    assert_true(tenon_type_is_counted(tenon_counted_type(account)));
    tenon_counted_retain(account);
    tenon_counted_release(account);
    assert_int_equal(cleanups, 0);
    tenon_counted_release(account);
    assert_int_equal(cleanups, 1);
}

/* More than a class keeps as spares, so that slabs are emptied and filled again. */
static void *churn(void *unused)
{
    enum { MANY = 1500 };
    struct account *accounts[MANY] = {0};
    int cleaned = 0, made = 0;

    for (int stride = 1; stride <= 6; stride++) {
        for (int i = 0; i < MANY; i += stride % 3 + 1)
            tenon_counted_release(accounts[i]), accounts[i] = NULL;
        for (int i = 0; i < MANY; i++) {
            if (accounts[i])
                continue;

            struct account *account = accounts[i] = tenon_new_counted(type);

            REQUIRE(!account->balance && !account->cleanups && !tenon_counted_is_closed(account));
            REQUIRE(*tenon_lock_of(account) == 0 && (uword)account % sizeof *account == 0);
            *account = (struct account){.balance = ++made, .cleanups = &cleaned};
            if (i % 7 == 0)
                tenon_counted_close(account);
        }

        bool is_taken[2 * THREADS * MANY] = {0};

        for (int i = 0; i < MANY; i++) {
            unsigned number = tenon_number_of(tenon_handle_slot(accounts[i]));

            REQUIRE(number < sizeof is_taken && !is_taken[number]);
            is_taken[number] = number > 0;
        }
    }
    for (int i = 0; i < MANY; i++)
        tenon_counted_release(accounts[i]);
    REQUIRE(cleaned == made);
    return unused;
}

static void memory_and_numbers_are_used_again_by_one_handle_at_a_time(void **state)
{
    (void)state;
    assert_int_equal(tenon_number_of(tenon_from_integer(1)), 0);
    churn(NULL);
    in_threads(churn);
}

static void closing_waits_for_every_use_and_pin(void **state)
{
    tenon_use uses[3];

    (void)state;
    for (int i = 0; i < 3; i++)
        uses[i] = tenon_begin_use(first, TENON_SHARED_USE);
    tenon_pin(second);
    assert_true(tenon_counted_close(first) && tenon_counted_close(second));
    assert_true(tenon_counted_is_closed(first));
    for (int i = 0; i < 3; i++) {
        assert_int_equal(cleanups, 0);
        tenon_end_use(first, uses[i]);
    }
    assert_int_equal(cleanups, 1);
    tenon_unpin(second);
    assert_int_equal(cleanups, 2);
    assert_false(call_with("calling_nothing", first, NULL));
    assert_int_equal(tenon_last_error()->number, 219);
    tenon_shutdown();
    assert_int_equal(cleanups, 2);
}

static void *move_and_audit(void *number)
{
    for (int round = 0; round < 10 * ROUNDS; round++) {
        bool writes = (round + (intptr_t)number) % 16 == 0;
        tenon_use kind = writes ? TENON_EXCLUSIVE : TENON_SHARED_USE;
        struct account *from = (intptr_t)number % 2 ? first : second;
        struct account *to = from == first ? second : first;
        tenon_handle_use uses[] = {{from, kind}, {NULL, kind}, {to, kind}, {to, TENON_SHARED_USE}};

        tenon_begin_uses(uses, 4);
        if (writes)
            from->balance--;
        if (round % 8 == 0)
            sched_yield();
        if (writes)
            to->balance++;
        REQUIRE(from->balance + to->balance == 0);
        tenon_end_uses(uses, 4);
    }
    return NULL;
}

static void readers_never_meet_a_writer_in_any_order_of_handles(void **state)
{
    (void)state;
    in_threads(move_and_audit);
    assert_int_equal(first->balance + second->balance, 0);
}

static void *mix_calls(void *number)
{
    struct account *from = (intptr_t)number % 2 ? first : second;
    struct account *to = from == first ? second : first;

    for (int round = 0; round < ROUNDS; round++) {
        add_in_parallel(from);
        REQUIRE(call_with("calling_nothing", from, NULL));
        REQUIRE(call_with("converting_late", to, NULL));
        REQUIRE(call_with("transfer", from, to) && call_with("transfer", to, to));
        REQUIRE(call_with("stepping", from, NULL));
        REQUIRE(!call_with("throwing", to, NULL));
        if (round % 64 == 0)
            tenon_collect_garbage();
    }
    return NULL;
}

static void ordinary_functions_exclude_parallel_ones(void **state)
{
    (void)state;
    in_threads(mix_calls);
    assert_int_equal(first->balance + second->balance, 6 * THREADS * ROUNDS);
}

static void *add_once(void *account)
{
    add_in_parallel(account);
    return NULL;
}

static void a_suspended_generator_lets_others_in(void **state)
{
    tenon_value stepping = tenon_null(), account = tenon_null(), result;

    (void)state;
    assert_true(look_up("stepping", &stepping));
    assert_true(tenon_from_counted(first, &account));

    tenon_generator *steps = tenon_start(stepping, &account, 1);

    assert_int_equal(tenon_resume(steps, &result), TENON_RESULT);
    pthread_join(start_thread(add_once, first), NULL);
    assert_int_equal(tenon_resume(steps, &result), TENON_RESULT);
    assert_int_equal(tenon_integer_of(result), 3);
    tenon_counted_close(first);
    assert_int_equal(cleanups, 0);
    assert_int_equal(tenon_resume(steps, &result), TENON_ERROR);
    assert_int_equal(cleanups, 1);
    tenon_close(steps);
}

static tenon_status come_back(void *data, const tenon_value *args, int argc, tenon_value *result,
                              void **iteration)
{
    (void)args, (void)argc, (void)result, (void)iteration;
    add_in_parallel(data);
    REQUIRE(call_with("calling_nothing", data, NULL) && tenon_counted_close(data));
    REQUIRE(cleanups == 0);
    return TENON_FAILED;
}

static void a_callback_may_use_and_close_its_callers_handle(void **state)
{
    static const tenon_callback callback = {.call = come_back};
    tenon_value args[2], result = tenon_null();

    (void)state;
    assert_true(tenon_from_counted(first, &args[0]));
    assert_true(tenon_from_callback(&callback, first, "come_back", &args[1]));
    assert_true(call("calling_back", args, 2, &result));
    assert_int_equal(tenon_integer_of(result), 2);
    assert_int_equal(cleanups, 1);
}

enum { MANY = 50, STALE = 3 }; /* A stale word on the stack may keep a few. */

/* Complemented, so that the collector does not see them. */
static uword hidden[MANY];

static struct account *unhidden(int i)
{
    return (struct account *)~hidden[i];
}

static TENON_NOINLINE void make_annotated_accounts(void)
{
    for (int i = 0; i < MANY; i++) {
        tenon_value args[2], result;

        REQUIRE(call("account", NULL, 0, &args[0]) && tenon_from_bytes("a note", 6, &args[1]));
        REQUIRE(call("annotate", args, 2, &result));
        hidden[i] = ~(uword)tenon_counted_of(args[0]);
        unhidden(i)->cleanups = &cleanups;
    }
}

static void a_hosts_reference_keeps_the_values_in_the_body(void **state)
{
    (void)state;
    tenon_stress_heap(true);
    make_annotated_accounts();
    collect_thoroughly();
    collect_thoroughly();
    tenon_stress_heap(false);
    assert_int_equal(cleanups, 0);
    for (int i = 0; i < MANY; i++) {
        assert_text(unhidden(i)->note, "a note");
        tenon_counted_release(unhidden(i));
    }
    assert_in_range(cleanups, MANY - STALE, MANY);
}

static void a_value_keeps_a_handle_that_the_host_has_dropped(void **state)
{
    tenon_value list, account;

    (void)state;
    make_annotated_accounts();
    collect_thoroughly();
    assert_true(tenon_new_structure(TENON_LIST, 0, &list));

    tenon_ref *ref = tenon_ref_new(list);

    for (int i = 0; i < MANY; i++) {
        assert_true(tenon_from_counted(unhidden(i), &account) && tenon_add(list, account));
        unhidden(i)->note = account;
        tenon_counted_release(unhidden(i));
    }
    collect_thoroughly();
    assert_int_equal(cleanups, 0);
    while (tenon_list_get(&list, &account))
        continue;
    tenon_ref_release(ref);
    collect_thoroughly();
    assert_in_range(cleanups, MANY - STALE, MANY);
}

static void *release_hidden(void *unused)
{
    for (int i = 0; i < MANY; i++)
        tenon_counted_release(unhidden(i));
    return unused;
}

static void releasing_never_waits_for_the_lock(void **state)
{
    (void)state;
    make_annotated_accounts();
    collect_thoroughly();
    assert_true(tenon_enter());
    pthread_join(start_thread(release_hidden, NULL), NULL);
    assert_int_equal(cleanups, 0);
    tenon_leave();
    assert_true(tenon_enter());
    assert_in_range(cleanups, MANY - STALE, MANY);
    tenon_leave();
}

static void *use_until_closed(void *number)
{
    for (int round = 0;; round++) {
        tenon_use use = tenon_begin_use(first, number ? TENON_SHARED_USE : TENON_EXCLUSIVE);
        bool is_closed = tenon_is_closed(first);

        if (!number && round == 20)
            tenon_close_handle(first);
        sched_yield();
        REQUIRE(is_closed || cleanups == 0);
        tenon_end_use(first, use);
        if (is_closed)
            return NULL;
    }
}

static void closing_a_busy_handle_cleans_up_once_after_its_users(void **state)
{
    (void)state;
    in_threads(use_until_closed);
    assert_int_equal(cleanups, 1);
}

static atomic_int stage;

static void *hold_both(void *unused)
{
    tenon_handle_use uses[] = {{first, TENON_EXCLUSIVE}, {second, TENON_SHARED_USE}};

    tenon_begin_uses(uses, 2);
    for (stage = 1; stage == 1;)
        sched_yield();
    tenon_end_uses(uses, 2);
    return unused;
}

static pthread_t start_holding_both(void)
{
    stage = 0;

    pthread_t holder = start_thread(hold_both, NULL);

    while (stage == 0)
        sched_yield();
    return holder;
}

static void a_child_never_waits_for_a_thread_that_it_lacks(void **state)
{
    pthread_t holder = start_holding_both();
    pid_t child = fork();

    (void)state;
    if (child == 0) {
        add_in_parallel(second);
        _exit(!tenon_is_closed(first) || tenon_is_closed(second) || cleanups != 0 ||
              call_with("calling_nothing", first, NULL));
    }
    stage = 2;
    pthread_join(holder, NULL);
    assert_int_equal(wait_for(child), 0);
}

static void *let_the_holder_go(void)
{
    stage = 2;
    return NULL;
}

static void take_nothing_back(void *begun)
{
    (void)begun;
}

static void waiting_gives_up_the_hosts_lock(void **state)
{
    static const tenon_waiting waiting = {let_the_holder_go, take_nothing_back};
    pthread_t holder = start_holding_both();

    (void)state;
    tenon_on_waiting(&waiting);
    add_in_parallel(first);
    tenon_on_waiting(NULL);
    pthread_join(holder, NULL);
    assert_int_equal(first->balance, 1);
}

static void shutdown_cleans_up_what_hosts_still_hold(void **state)
{
    (void)state;
    assert_true(call_with("calling_nothing", first, NULL));
    tenon_shutdown();
    assert_int_equal(cleanups, 2);
    assert_true(tenon_counted_is_closed(first) && tenon_counted_is_closed(second));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_accounts, close_accounts)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_last_release_cleans_up_at_once),
        TEST(memory_and_numbers_are_used_again_by_one_handle_at_a_time),
        TEST(closing_waits_for_every_use_and_pin),
        TEST(readers_never_meet_a_writer_in_any_order_of_handles),
        TEST(ordinary_functions_exclude_parallel_ones),
        TEST(a_suspended_generator_lets_others_in),
        TEST(a_callback_may_use_and_close_its_callers_handle),
        TEST(a_hosts_reference_keeps_the_values_in_the_body),
        TEST(a_value_keeps_a_handle_that_the_host_has_dropped),
        TEST(releasing_never_waits_for_the_lock),
        TEST(closing_a_busy_handle_cleans_up_once_after_its_users),
        TEST(a_child_never_waits_for_a_thread_that_it_lacks),
        TEST(waiting_gives_up_the_hosts_lock),
        TEST(shutdown_cleans_up_what_hosts_still_hold),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
