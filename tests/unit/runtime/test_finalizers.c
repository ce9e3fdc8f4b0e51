/* Handles are cleaned up once, whether they are closed, dropped or left until shutdown. */
#include "fixture.h"
#include "runtime/classes/class.h"

struct resource {
    int number;
    struct descrip label;
};

static int cleanups, last_cleaned, out_of_order, damaged;

static void clean_resource(void *body)
{
    struct resource *resource = body;

    tenon_collect(tenon_User);
    damaged += StrLen(resource->label) != 5 || memcmp(StrLoc(resource->label), "label", 5) != 0;
    out_of_order += last_cleaned != 0 && resource->number > last_cleaned;
    last_cleaned = resource->number;
    cleanups++;
    if (resource->number == 13)
        tenon_ffatalerr("unlucky");
}

static tenon_handle_type type = {
    .name = "Resource", .size = sizeof(struct resource), .cleanup = clean_resource};

static TENON_NOINLINE struct resource *new_resource(int number)
{
    struct resource *resource = tenon_new_handle(&type);

    resource->number = number;
    tenon_cstr2string("label", &resource->label);
    return resource;
}

static int start_counting(void **state)
{
    enter(state);
    if (!type.runtime_class)
        tenon_new_handle_class(&type, 0);
    tenon_shutdown();
    cleanups = last_cleaned = out_of_order = damaged = 0;
    return 0;
}

static void dropped_handles_are_cleaned_up_with_their_values_intact(void **state)
{
    (void)state;
    tenon_stress_heap(true);
    for (int i = 1; i <= 50; i++)
        new_resource(i);
    collect_thoroughly();
    assert_in_range(cleanups, 45, 50); /* A stale word on the stack may keep one or two. */
    tenon_shutdown();
    assert_int_equal(cleanups, 50);
    assert_int_equal(damaged, 0);
}

struct twin {
    struct twin *other;
};

static void clean_twin(void *body)
{
    damaged += ((struct twin *)body)->other->other != body;
    cleanups++;
}

static void handles_that_hold_each_other_die_in_one_collection(void **state)
{
    enum { PAIRS = 200 };
    static tenon_handle_type twins = {
        .name = "Twin", .size = sizeof(struct twin), .cleanup = clean_twin};

    (void)state;
    tenon_new_handle_class(&twins, 0);
    for (int i = 0; i < PAIRS; i++) {
        struct twin *first = tenon_new_handle(&twins);

        assert_null(first->other);
        first->other = tenon_new_handle(&twins);
        first->other->other = first;
    }
    tenon_collect(tenon_User);
    assert_in_range(cleanups, 2 * PAIRS - 10, 2 * PAIRS);
    tenon_shutdown();
    assert_int_equal(cleanups, 2 * PAIRS);
    assert_int_equal(damaged, 0);
}

static void shutdown_cleans_up_the_newest_first(void **state)
{
    struct resource *volatile held[20];

    (void)state;
    for (int i = 0; i < 20; i++)
        held[i] = new_resource(i + 1);
    collect_thoroughly();
    assert_int_equal(cleanups, 0);
    tenon_shutdown();
    assert_int_equal(cleanups, 20);
    assert_int_equal(out_of_order, 0);
    assert_true(tenon_handle_of(held[0])->closed);
}

static void closing_waits_for_the_last_pin_and_happens_once(void **state)
{
    struct resource *resource = new_resource(1);
    struct descrip value;

    (void)state;
    MakeDesc(D_Handle, tenon_handle_of(resource), &value);
    tenon_pin(resource);
    tenon_close_handle(resource);
    assert_null(tenon_handle_body(&value, &type));
    assert_int_equal(cleanups, 0);
    tenon_unpin(resource);
    assert_int_equal(cleanups, 1);
    tenon_close_handle(resource);
    tenon_shutdown();
    assert_int_equal(cleanups, 1);
}

static void a_body_is_aligned_for_its_fields_and_still_traced(void **state)
{
    static const size_t sizes[] = {32, 64, 96, 128, 576, 1056, 40000};
    static tenon_handle_type types[ElemCount(sizes)];

    (void)state;
    for (size_t i = 0; i < ElemCount(sizes); i++) {
        types[i] = (tenon_handle_type){.name = "Aligned", .size = sizes[i]};
        tenon_new_handle_class(&types[i], 0);

        struct resource *volatile resource = tenon_new_handle(&types[i]);

        assert_int_equal((uword)resource % Min(sizes[i] & -sizes[i], 64), 0);
        tenon_stress_heap(true);
        tenon_cstr2string("label", &resource->label);
        collect_thoroughly();
        assert_text(resource->label, "label");
        tenon_stress_heap(false);
    }
}

static void an_error_in_a_cleanup_does_not_replace_the_pending_one(void **state)
{
    (void)state;
    new_resource(13);
    tenon_set_error(205, NULL);
    tenon_shutdown();
    assert_int_equal(cleanups, 1);
    assert_int_equal(tenon_last_error()->number, 205);
}

#define COUNTED(test) cmocka_unit_test_setup_teardown(test, start_counting, leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED(dropped_handles_are_cleaned_up_with_their_values_intact),
        COUNTED(handles_that_hold_each_other_die_in_one_collection),
        COUNTED(shutdown_cleans_up_the_newest_first),
        COUNTED(closing_waits_for_the_last_pin_and_happens_once),
        COUNTED(a_body_is_aligned_for_its_fields_and_still_traced),
        COUNTED(an_error_in_a_cleanup_does_not_replace_the_pending_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
