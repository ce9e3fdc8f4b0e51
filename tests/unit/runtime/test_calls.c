/* Calls through tenon.h: every way that one can end, and the cleanup that each way owes. */
#include "fixture.h"
#include "runtime/values/variables.h"

static int cleanups;

/* counter(n, f) generates 1 to n, and calls f(i) before each result. It is fatal to reach 100. */
struct counter {
    tenon_frame frame;
    word next, limit;
    struct descrip visit;
};

static void counter_cleanup(tenon_frame *frame)
{
    (void)frame;
    tenon_why("set by a cleanup");
    cleanups++;
}

static tenon_outcome counter_step(tenon_frame *frame, dptr result)
{
    struct counter *self = (struct counter *)frame;
    struct descrip i = tenon_from_integer(++self->next), ignored;

    if (self->next == 100)
        tenon_fatalerr(205, &i);
    if (self->next > self->limit)
        return TENON_OUTCOME(TENON_FAILED);
    if (!ChkNull(self->visit) && tenon_call_value(&self->visit, 1, &i, &ignored) == tenon_Error)
        return tenon_runerr(0, NULL);
    *result = i;
    return TENON_OUTCOME(TENON_RESULT);
}

static tenon_outcome counter_resume(tenon_frame *frame, dptr result)
{
    return tenon_guarded(frame, counter_step, result);
}

static tenon_outcome counter_start(tenon_frame *frame, const struct descrip *args, int argc,
                                   dptr result)
{
    struct counter *self = (struct counter *)frame;

    if (!tenon_cnv_c_int(&args[0], &self->limit))
        return tenon_runerr(101, &args[0]);
    tenon_take(args, argc, 1, &self->visit);
    self->next = 0;
    frame->cleanup = counter_cleanup;
    frame->resume = counter_resume;
    return counter_resume(frame, result);
}

static tenon_function counter = {
    .name = "counter", .start = counter_start, .frame_size = sizeof(struct counter)};

static tenon_generator *start_counter(word limit, tenon_value visit)
{
    tenon_value args[] = {tenon_from_integer(limit), visit};

    cleanups = 0;
    return tenon_start(value_of(&counter), args, 2);
}

/* Takes results until there are no more, counting them, and returns how the call ended. */
static tenon_status drain(tenon_generator *generator, int *count)
{
    tenon_value result;
    tenon_status status;

    for (*count = 0; (status = tenon_resume(generator, &result)) == TENON_RESULT;)
        ++*count;
    return status;
}

static void an_exhausted_generator_cleans_up_at_once_and_stays_finished(void **state)
{
    tenon_generator *generator = start_counter(3, tenon_null());
    int count;

    (void)state;
    assert_int_equal(drain(generator, &count), TENON_FAILED);
    assert_int_equal(count, 3);
    assert_int_equal(cleanups, 1);
    assert_null(tenon_last_reason());
    assert_int_equal(drain(generator, &count), TENON_FAILED);
    tenon_close(generator);
    assert_int_equal(cleanups, 1);
}

static void an_abandoned_generator_cleans_up_once(void **state)
{
    tenon_generator *generator = start_counter(3, tenon_null());
    tenon_value result, limit = tenon_from_integer(3);

    (void)state;
    assert_int_equal(tenon_resume(generator, &result), TENON_RESULT);
    collect_thoroughly();
    assert_int_equal(cleanups, 0);
    tenon_close(generator);
    tenon_shutdown();
    assert_int_equal(cleanups, 1);

    assert_int_equal(tenon_call(value_of(&counter), &limit, 1, &result), TENON_RESULT);
    assert_int_equal(cleanups, 2);
}

static void a_generator_that_never_ran_owes_nothing(void **state)
{
    (void)state;
    tenon_close(start_counter(3, tenon_null()));
    assert_int_equal(cleanups, 0);
}

static void a_fatal_error_runs_the_cleanup_and_returns_to_the_host(void **state)
{
    tenon_generator *generator = start_counter(1000, tenon_null());
    int count;

    (void)state;
    assert_int_equal(drain(generator, &count), TENON_ERROR);
    assert_int_equal(cleanups, 1);
    assert_string_equal(tenon_last_error()->message,
                        "counter: Invalid value; offending value: 100");
    tenon_close(generator);
}

static tenon_generator *restart_counter(tenon_generator *generator, word limit, int argc)
{
    tenon_value args[40] = {tenon_from_integer(limit), tenon_null()};

    return tenon_restart(generator, value_of(&counter), args, argc);
}

static void restarting_is_closing_and_starting(void **state)
{
    tenon_generator *generator = restart_counter(NULL, 2, 1);
    tenon_value result;
    int count;

    (void)state;
    cleanups = 0;
    assert_int_equal(tenon_resume(generator, &result), TENON_RESULT);
    generator = restart_counter(generator, 3, 1);
    assert_int_equal(cleanups, 1);

    /* A finished call's block may be too small for the next. */
    for (int argc = 1; argc <= 40; argc += 13) {
        collect_thoroughly();
        assert_int_equal(drain(generator, &count), TENON_FAILED);
        assert_int_equal(count, 3);
        generator = restart_counter(generator, 3, argc);
    }
    assert_int_equal(drain(generator, &count), TENON_FAILED);
    generator = tenon_restart(generator, tenon_from_integer(7), NULL, 0);
    assert_int_equal(tenon_resume(generator, &result), TENON_ERROR);
    assert_int_equal(tenon_last_error()->number, 106);
    tenon_close(generator);
    assert_int_equal(cleanups, 6);
}

/* Throws once it has used the registers that its caller expects to be preserved. */
static tenon_outcome scramble(struct b_proc *callee, const struct descrip *args, int argc,
                              dptr result)
{
    word a = IntVal(args[argc - 1]), b = a * 3, c = a * 5, d = a * 7, e = a * 11, f = a * 13;

    (void)callee;
    for (int i = 0; i < 3; i++) {
        tenon_why("");
        a += f, b ^= a, c += b, d ^= c, e += d, f ^= e;
    }
    MakeInt(f, result);
    if (IntVal(args[0]) % 2)
        tenon_fatalerr(205, result);
    return TENON_OUTCOME(TENON_LAST);
}

static void a_fatal_error_leaves_the_hosts_locals_as_they_were(void **state)
{
    static tenon_function function = {.name = "scramble", .call = scramble};
    tenon_value callable = value_of(&function), result;
    word errors = 0, sum = 0, squares = 0, cubes = 0;

    (void)state;
    for (word i = 1; i <= 10; i++) {
        tenon_value argument = tenon_from_integer(i);

        errors += tenon_call(callable, &argument, 1, &result) == TENON_ERROR;
        sum += i * errors, squares += sum * i, cubes += squares * i;
        TENON_OPAQUE(cubes);
    }
    assert_int_equal(errors, 5);
    assert_int_equal(sum, 205);
    assert_int_equal(squares, 5433);
    assert_int_equal(cubes, 113644);
}

/* Calls itself as an outermost call while it is unlocked, and throws only afterwards. */
static tenon_outcome throw_after_unlocking(struct b_proc *callee, const struct descrip *args,
                                           int argc, dptr result)
{
    struct descrip self, fewer = tenon_from_integer(IntVal(args[argc - 1]) - 1);

    MakeDesc(D_Proc, callee, &self);
    if (IntVal(fewer) > 0) {
        tenon_parked *parked = tenon_unlock();

        cleanups += tenon_call(self, &fewer, 1, result) == TENON_ERROR;
        tenon_relock(parked);
    }
    tenon_fatalerr(205, args);
}

static void a_throw_lands_in_its_own_call_after_others_have_run(void **state)
{
    static tenon_function function = {.name = "late", .call = throw_after_unlocking};
    tenon_value depth = tenon_from_integer(4), result;

    (void)state;
    cleanups = 0;
    assert_int_equal(tenon_call(value_of(&function), &depth, 1, &result), TENON_ERROR);
    assert_string_equal(tenon_last_error()->message, "late: Invalid value; offending value: 4");
    assert_int_equal(cleanups, 3);
}

static void an_iterator_that_is_dropped_is_closed_by_collection(void **state)
{
    tenon_value function = value_of(&counter), limit = tenon_from_integer(3), result;

    (void)state;
    cleanups = 0;
    for (int i = 0; i < 100; i++)
        assert_int_equal(tenon_next_result(tenon_start_iterator(&function, 1, &limit), &result),
                         tenon_Succeeded);
    collect_thoroughly();
    assert_in_range(cleanups, 95, 100);
    tenon_shutdown();
    assert_int_equal(cleanups, 100);
}

static void overwrite_garbage(tenon_frame *frame)
{
    struct descrip junk;

    (void)frame;
    collect_thoroughly();
    for (int i = 0; i < 100000; i++)
        tenon_cstr2string("overwritten", &junk);
    cleanups++;
}

/* giver(how) gives a string that nothing else refers to, or a variable that cannot be read. */
enum { RETURNS, SUSPENDS, SUSPENDS_A_BAD_VARIABLE };

struct giver {
    tenon_frame frame;
    word how;
};

static tenon_outcome give_step(tenon_frame *frame, dptr result)
{
    word how = ((struct giver *)frame)->how;
    static struct descrip number = {TENON_INTEGER, {0}};
    struct descrip whole;

    tenon_cstr2string(tenon_buffprintf("%05000d", 7), result);
    if (how == SUSPENDS_A_BAD_VARIABLE) {
        MakeDesc(D_NamedVar, &number, &whole);
        tenon_substring_variable(&whole, 5, 5, result);
    }
    wipe_stack();
    return TENON_OUTCOME(how == RETURNS ? TENON_LAST : TENON_RESULT);
}

static tenon_outcome give_resume(tenon_frame *frame, dptr result)
{
    /* Through a pointer, so that the step's registers and stack are not the cleanup's too. */
    tenon_resume_fn *volatile step = give_step;

    return tenon_guarded(frame, step, result);
}

static tenon_outcome give_start(tenon_frame *frame, const struct descrip *args, int argc,
                                dptr result)
{
    ((struct giver *)frame)->how = IntVal(args[argc - 1]);
    frame->cleanup = overwrite_garbage;
    frame->resume = give_resume;
    return give_resume(frame, result);
}

static tenon_function giver = {
    .name = "giver", .start = give_start, .frame_size = sizeof(struct giver)};

static void a_result_outlasts_the_cleanup_wherever_the_host_wants_it(void **state)
{
    static tenon_value result;

    (void)state;
    for (word i = RETURNS; i <= SUSPENDS; i++) {
        tenon_value how = tenon_from_integer(i);

        assert_int_equal(tenon_call(value_of(&giver), &how, 1, &result), TENON_RESULT);
        assert_text(result, tenon_buffprintf("%05000d", 7));
    }
}

static void a_result_that_cannot_be_read_ends_its_generator(void **state)
{
    tenon_value how = tenon_from_integer(SUSPENDS_A_BAD_VARIABLE), result;
    tenon_generator *generator = tenon_start(value_of(&giver), &how, 1);

    (void)state;
    cleanups = 0;
    assert_int_equal(tenon_resume(generator, &result), TENON_ERROR);
    assert_int_equal(tenon_last_error()->number, 129);
    assert_int_equal(cleanups, 1);
    assert_int_equal(tenon_resume(generator, &result), TENON_FAILED);
    tenon_close(generator);
}

static tenon_generator *current;

static tenon_status meddle(void *data, const tenon_value *args, int argc, tenon_value *result,
                           void **iteration)
{
    const char *how = data;

    (void)iteration;
    if (strcmp(how, "resume") == 0)
        return tenon_resume(current, result);
    if (strcmp(how, "recurse") == 0) {
        tenon_value again[] = {args[argc - 1], ((struct counter *)tenon_running_frame)->visit};

        return tenon_call(value_of(&counter), again, 2, result);
    }
    if (strcmp(how, "close") == 0) {
        tenon_close_iterator(current);
        return TENON_FAILED;
    }
    return tenon_callback_error(how, &current);
}

static tenon_status count_with_callback(const char *how, int *count)
{
    static const tenon_callback callback = {.call = meddle};
    tenon_value visit;

    assert_true(tenon_from_callback(&callback, (void *)how, "meddle", &visit));
    assert_ptr_equal(tenon_callback_data(visit, &callback), how);
    current = start_counter(3, visit);

    tenon_status status = drain(current, count);

    tenon_close(current);
    return status;
}

static void a_callbacks_error_comes_out_through_its_caller(void **state)
{
    int count;

    (void)state;
    assert_int_equal(count_with_callback("100% wrong", &count), TENON_ERROR);
    assert_string_equal(tenon_last_error()->message, "counter: 100% wrong");
    assert_ptr_equal(tenon_last_error()->origin, &current);
    assert_int_equal(cleanups, 1);
}

static void a_running_generator_cannot_be_resumed(void **state)
{
    int count;

    (void)state;
    assert_int_equal(count_with_callback("resume", &count), TENON_ERROR);
    assert_non_null(strstr(tenon_last_error()->message, "already running"));
    assert_int_equal(cleanups, 1);
}

static void a_running_generator_that_is_closed_ends_at_its_next_result(void **state)
{
    int count;

    (void)state;
    assert_int_equal(count_with_callback("close", &count), TENON_FAILED);
    assert_int_equal(count, 1);
    assert_int_equal(cleanups, 1);
}

static void runaway_recursion_through_callbacks_is_an_error(void **state)
{
    int count;

    (void)state;
    assert_int_equal(count_with_callback("recurse", &count), TENON_ERROR);
    assert_int_equal(tenon_last_error()->number, 311);
    assert_true(cleanups > 100);
}

static void calling_a_number_is_an_error(void **state)
{
    tenon_value result = tenon_yes();

    (void)state;
    assert_int_equal(tenon_call(tenon_from_integer(3), NULL, 0, &result), TENON_ERROR);
    assert_int_equal(tenon_last_error()->number, 106);
    assert_int_equal(tenon_type_of(result), TENON_YES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exhausted_generator_cleans_up_at_once_and_stays_finished),
        cmocka_unit_test(an_abandoned_generator_cleans_up_once),
        cmocka_unit_test(a_generator_that_never_ran_owes_nothing),
        cmocka_unit_test(a_fatal_error_runs_the_cleanup_and_returns_to_the_host),
        cmocka_unit_test(restarting_is_closing_and_starting),
        cmocka_unit_test(a_fatal_error_leaves_the_hosts_locals_as_they_were),
        cmocka_unit_test(a_throw_lands_in_its_own_call_after_others_have_run),
        LOCKED(an_iterator_that_is_dropped_is_closed_by_collection),
        cmocka_unit_test(a_result_outlasts_the_cleanup_wherever_the_host_wants_it),
        cmocka_unit_test(a_result_that_cannot_be_read_ends_its_generator),
        cmocka_unit_test(a_callbacks_error_comes_out_through_its_caller),
        cmocka_unit_test(a_running_generator_cannot_be_resumed),
        cmocka_unit_test(a_running_generator_that_is_closed_ends_at_its_next_result),
        cmocka_unit_test(runaway_recursion_through_callbacks_is_an_error),
        cmocka_unit_test(calling_a_number_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
