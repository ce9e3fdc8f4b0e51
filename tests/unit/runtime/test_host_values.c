/* Values as a host makes, reads and keeps them through tenon.h. */
#include "fixture.h"
#include "runtime/values/tables.h"

static void integers_of_any_size_go_there_and_back(void **state)
{
    const char *digits = "-123456789012345678901234567890";
    tenon_value integer, text;

    (void)state;
    assert_true(tenon_from_digits(digits, strlen(digits), 10, &integer));
    assert_int_equal(tenon_type_of(integer), TENON_LARGE_INTEGER);
    assert_true(tenon_to_digits(integer, 10, &text));
    assert_text(text, digits);

    assert_true(tenon_from_digits("ff", 2, 16, &integer));
    assert_int_equal(tenon_integer_of(integer), 255);
    assert_false(tenon_from_digits("-", 1, 10, &integer));
    assert_false(tenon_to_digits(integer, 37, &text));
    assert_int_equal(tenon_last_error()->number, 205);
}

static void text_is_copied_and_checked(void **state)
{
    char bytes[] = "caf\xc3\xa9";
    tenon_value string, ucs, image;

    (void)state;
    assert_true(tenon_from_bytes(bytes, 5, &string));
    assert_true(tenon_from_utf8(bytes, 5, &ucs));
    assert_false(tenon_from_utf8(bytes, 4, &ucs));
    assert_int_equal(tenon_last_error()->number, 128);
    bytes[0] = '?';
    assert_text(string, "caf\xc3\xa9");
    assert_true(tenon_to_image(ucs, &image));
    assert_text(image, "u\"caf\\u00e9\"");
}

static void structures_are_read_in_the_order_they_were_filled(void **state)
{
    tenon_value list, table, key, value;
    tenon_walk walk = {{0}};
    size_t count;

    (void)state;
    assert_true(tenon_new_structure(TENON_LIST, 0, &list));
    assert_true(tenon_new_structure(TENON_TABLE, 0, &table));
    for (int i = 0; i < 100; i++) {
        assert_true(tenon_add(list, tenon_from_integer(i)));
        assert_true(tenon_store(table, tenon_from_integer(-i), tenon_from_real(i)));
    }
    assert_int_equal(tenon_integer_of(tenon_elements_of(list, &count)[99]), 99);
    assert_int_equal(count, 100);
    for (count = 0; tenon_next_member(table, &walk, &key, &value); count++)
        assert_true(tenon_integer_of(key) == -(word)count && tenon_real_of(value) == (double)count);
    assert_int_equal(count, 100);

    assert_false(tenon_add(tenon_null(), list));
    assert_null(tenon_elements_of(table, &count));
}

static TENON_NOINLINE tenon_ref *keep_a_long_string(void)
{
    static char bytes[4 << 20] = "kept";
    tenon_value string;

    assert_true(tenon_from_bytes(bytes, sizeof bytes, &string));
    return tenon_ref_new(string);
}

static tenon_value plain_structure(tenon_type type, size_t room, int count)
{
    tenon_copier copier;
    tenon_value made;

    tenon_begin_copy(&copier);
    assert_true(tenon_copy_in(&copier, &copier, type, room, &made));
    assert_non_null(tenon_next_container(&copier));
    for (int i = 0; i < count; i++) {
        char name[] = {'k', (char)('a' + i)};
        tenon_value parts[] = {tenon_span_slot(2, name), tenon_from_integer(i)};

        assert_true(tenon_put_plain(&copier, parts, 2));
    }
    return made;
}

static void plain_keys_are_found_by_whatever_first_looks_for_one(void **state)
{
    tenon_value key = tenon_null(), number = tenon_from_integer(3), other;

    (void)state;
    assert_true(tenon_enter() && tenon_from_bytes("kd", 2, &key));
    for (size_t room = 0; room <= 40; room += 10) {
        tenon_value table = plain_structure(TENON_TABLE, room, 20);

        assert_int_equal(tenon_integer_of(*tenon_table_lookup(&table, &key)), 3);
        table = plain_structure(TENON_TABLE, room, 20);
        assert_true(tenon_store(table, key, key));
        assert_int_equal(tenon_size_of(table), 20);
        table = plain_structure(TENON_TABLE, room, 20);
        assert_true(tenon_table_del(&table, &key));
        table = plain_structure(TENON_TABLE, room, 20);
        tenon_cptable(&table, &other, 0);
        assert_non_null(tenon_table_lookup(&other, &key));

        tenon_value set = plain_structure(TENON_SET, room, 20);

        assert_true(tenon_set_member(&set, &number));
        other = plain_structure(TENON_SET, room, 5);
        set = plain_structure(TENON_SET, room, 20);
        tenon_set_difference(&set, &other, &set);
        assert_int_equal(tenon_size_of(set), 30);
        assert_int_equal(tenon_size_of(plain_structure(TENON_LIST, room, 20)), 40);
    }
    tenon_leave();
}

static void a_flat_container_is_copied_in_one_call(void **state)
{
    static char name[1 << 20]; /* Too long for any run that the heap has ready. */
    tenon_value made, key = tenon_span_slot(2, "kk");

    (void)state;
    assert_true(tenon_enter());
    for (size_t length = 3; length <= sizeof name; length += sizeof name - 3) {
        tenon_value parts[] = {tenon_span_slot(2, name), tenon_span_slot(length, name)};

        memset(name, 'k', length);
        assert_true(tenon_from_plain(TENON_TABLE, parts, 2, &made));
        memset(name, 0, length);
        assert_int_equal(tenon_size_of(made), 1);
        assert_int_equal(tenon_table_lookup(&made, &key)->vword.sptr[length - 1], 'k');
    }
    assert_true(tenon_from_plain(TENON_SET, &key, 1, &made) && tenon_set_member(&made, &key));
    assert_true(tenon_from_plain(TENON_LIST, NULL, 0, &made) && tenon_size_of(made) == 0);
    assert_false(tenon_from_plain(TENON_INTEGER, NULL, 0, &made));
    tenon_leave();
}

static void a_reference_keeps_its_value_until_it_is_released(void **state)
{
    enum { REFS = 10 };
    static tenon_ref *refs[REFS];

    (void)state;
    for (int i = 0; i < REFS; i++)
        refs[i] = keep_a_long_string();
    collect_thoroughly();
    for (int i = 0; i < REFS; i++) {
        assert_string_equal(tenon_ref_value(refs[i]).vword.sptr, "kept");
        tenon_ref_release(refs[i]);
    }
    tenon_ref_release(NULL);
    collect_thoroughly();
    assert_in_range(tenon_measure_heap().live_strings, 0, 16 << 20);
}

static int closes, releases;

static tenon_status count_down(void *iteration, tenon_value *result)
{
    int *left = iteration;

    *result = tenon_from_integer(*left);
    return --*left > 0 ? TENON_RESULT : TENON_LAST;
}

static tenon_status start_count_down(void *data, const tenon_value *args, int argc,
                                     tenon_value *result, void **iteration)
{
    *(int *)data = (int)tenon_integer_of(args[argc - 1]);
    return count_down(*iteration = data, result);
}

static void count_close(void *iteration)
{
    (void)iteration;
    closes++;
}

static void count_release(void *data)
{
    (void)data;
    releases++;
}

static void a_hosts_generator_is_closed_and_released_once(void **state)
{
    static const tenon_callback callback = {start_count_down, count_down, count_close,
                                            count_release};
    tenon_value function, three = tenon_from_integer(3), result;
    int left;

    (void)state;
    assert_true(tenon_from_callback(&callback, &left, "count_down", &function));
    assert_int_equal(tenon_call(function, &three, 1, &result), TENON_RESULT);
    assert_int_equal(closes, 1);

    tenon_generator *generator = tenon_start(function, &three, 1);

    for (word expected = 3; expected > 0; expected--) {
        assert_int_equal(tenon_resume(generator, &result), TENON_RESULT);
        assert_int_equal(tenon_integer_of(result), expected);
    }
    assert_int_equal(tenon_resume(generator, &result), TENON_FAILED);
    tenon_close(generator);
    assert_int_equal(closes, 2);

    tenon_shutdown();
    assert_int_equal(releases, 1);
    assert_int_equal(tenon_call(function, &three, 1, &result), TENON_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_any_size_go_there_and_back),
        cmocka_unit_test(text_is_copied_and_checked),
        cmocka_unit_test(structures_are_read_in_the_order_they_were_filled),
        cmocka_unit_test(plain_keys_are_found_by_whatever_first_looks_for_one),
        cmocka_unit_test(a_flat_container_is_copied_in_one_call),
        cmocka_unit_test(a_reference_keeps_its_value_until_it_is_released),
        cmocka_unit_test(a_hosts_generator_is_closed_and_released_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
