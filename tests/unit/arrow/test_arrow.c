/* Arrow streams, as a reader in C sees them. tests/hosts/test_dataframes.py has the real readers.
 */
#include <errno.h>
#include <tenon.h>

#include "tests/unit/unit.h"

struct lent {
    tenon_source source;
    tenon_direct call;
    tenon_value argument;
    int releases;
};

static tenon_value look_up(const char *name)
{
    tenon_value function;

    assert_true(tenon_lookup(tenon_load(KERNELS), name, &function));
    return function;
}

static intptr_t take_cleanups(void)
{
    tenon_value count;

    assert_int_equal(tenon_call(look_up("take_cleanups"), NULL, 0, &count), TENON_RESULT);
    return tenon_integer_of(count);
}

static void count_release(tenon_source *source)
{
    ((struct lent *)source)->releases++;
}

static struct ArrowArrayStream stream_of(struct lent *lent, const char *name, intptr_t argument)
{
    const tenon_signature *signature = tenon_signature_of(tenon_function_of(look_up(name)));
    struct ArrowArrayStream stream;

    *lent = (struct lent){.source = {signature, .call = &lent->call, .args = &lent->argument,
                                     .argc = 1, .release = count_release},
                          .argument = tenon_from_integer(argument)};
    tenon_direct_open(&lent->call, sizeof lent->call, signature);
    assert_true(tenon_is_streamable(signature));
    assert_true(tenon_make_stream(&lent->source, &stream));
    return stream;
}

static void numbers_come_in_order_until_the_end(void **state)
{
    struct lent lent;
    struct ArrowArrayStream stream = stream_of(&lent, "upto", 100000);
    struct ArrowArray batch;
    int64_t expected = 1;

    (void)state;
    while (stream.get_next(&stream, &batch) == 0 && batch.release) {
        assert_int_equal(batch.children[0]->null_count, 0);
        for (int64_t i = 0; i < batch.length; i++)
            assert_int_equal(((const int64_t *)batch.children[0]->buffers[1])[i], expected++);
        batch.release(&batch);
    }
    assert_int_equal(expected, 100001);
    assert_null(stream.get_last_error(&stream));
    stream.release(&stream);
    assert_int_equal(lent.releases, 1);
}

static void an_error_follows_the_rows_before_it(void **name)
{
    struct lent lent;
    struct ArrowArrayStream stream = stream_of(&lent, *name, 9999);
    struct ArrowArray batch;
    int64_t rows = 0;

    take_cleanups();
    for (; stream.get_next(&stream, &batch) == 0; batch.release(&batch))
        rows += batch.length;
    assert_int_equal(rows, 5000);
    assert_int_equal(take_cleanups(), 1);
    assert_int_equal(stream.get_next(&stream, &batch), EINVAL);
    assert_non_null(strstr(stream.get_last_error(&stream), *name));
    stream.release(&stream);
}

static void a_moved_column_outlives_its_batch_and_an_abandoned_stream(void **name)
{
    struct lent lent;
    struct ArrowArrayStream stream = stream_of(&lent, *name, 9999);
    struct ArrowSchema schema;
    struct ArrowArray batch;

    take_cleanups();
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    assert_int_equal(stream.get_next(&stream, &batch), 0);

    struct ArrowArray digits = *batch.children[1];

    batch.children[1]->release = NULL;
    batch.release(&batch);
    stream.release(&stream);
    assert_int_equal(take_cleanups(), 1);
    assert_string_equal(schema.children[1]->name, "digits");
    assert_string_equal(schema.children[1]->format, "u");
    assert_int_equal(((const int32_t *)digits.buffers[1])[11], 12);
    assert_memory_equal(digits.buffers[2], "01234567891011", 14);
    digits.release(&digits);
    schema.release(&schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_come_in_order_until_the_end),
        cmocka_unit_test_prestate(an_error_follows_the_rows_before_it, "spelt_parallel"),
        cmocka_unit_test_prestate(an_error_follows_the_rows_before_it, "spelt_locked"),
        cmocka_unit_test_prestate(a_moved_column_outlives_its_batch_and_an_abandoned_stream,
                                  "spelt_parallel"),
        cmocka_unit_test_prestate(a_moved_column_outlives_its_batch_and_an_abandoned_stream,
                                  "spelt_locked"),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
