/* Tables and sets, against arrays that do the same. */
#include "runtime/values/tables.h"
#include "runtime/values/hash.h"
#include "runtime/values/identity.h"
#include "runtime/values/sort.h"
#include "runtime/values/variables.h"
#include "support.h"

enum { N_KEYS = 400 };

/* For each key, the step at which it was added, or 0; and its value. */
typedef struct model {
    word size, added[N_KEYS], value[N_KEYS];
    word visited, walk_began; /* The steps that bound what the walk has left. */
} model;

/* A fresh value each time, of each type that is compared by content in turn. */
static struct descrip key_for(word n)
{
    static const tenon_coercion kinds[] = {TENON_AS_INTEGER, TENON_AS_REAL, TENON_AS_STRING,
                                           TENON_AS_UCS};
    struct descrip key;

    if (n % 5 < 4)
        return converted(INT(n / 5), kinds[n % 5]);
    tenon_bigshift(INT(n), 70, &key);
    return key;
}

static void step_the_walk(const struct descrip *table, struct tenon_cursor *cursor, model *expected,
                          word step)
{
    struct descrip key, value;
    word next = -1;

    if (!expected->walk_began)
        expected->walk_began = step;
    for (word n = 0; n < N_KEYS; n++) {
        word added = expected->added[n];

        if (added > expected->visited && added < expected->walk_began &&
            (next < 0 || added < expected->added[next]))
            next = n;
    }
    assert_int_equal(tenon_table_next(table, cursor, &key, &value), next >= 0);
    if (next < 0) {
        *cursor = (struct tenon_cursor){0};
        expected->visited = expected->walk_began = 0;
        return;
    }
    assert_same(&key, HELD(key_for(next)));
    assert_same(&value, HELD(key_for(expected->value[next])));
    expected->visited = expected->added[next];
}

static void a_table_and_its_walk_agree_with_an_array(TENON_UNUSED void **state)
{
    static model expected;
    struct tenon_cursor cursor = {0};
    struct descrip table;

    expected = (model){0};
    tenon_create_table(0, 0, &table);
    for (word step = 1; step < steps(120000); step++) {
        word n = roll(N_KEYS), action = roll(20), inserts = step / 2000 % 2 ? 1 : 12;
        struct descrip key = key_for(n);
        dptr found = tenon_table_lookup(&table, &key);
        bool was_there = expected.added[n], overwrite = roll(2);

        assert_int_equal(found != NULL, was_there);
        if (found)
            assert_same(found, HELD(key_for(expected.value[n])));
        if (roll(5000) == 0) {
            tenon_table_clear(&table);
            memset(expected.added, 0, sizeof expected.added);
            expected.size = 0;
        } else if (action < inserts) {
            tenon_table_insert(&table, &key, HELD(key_for(step)), overwrite);
            expected.value[n] = overwrite || !was_there ? step : expected.value[n];
            expected.added[n] = was_there ? expected.added[n] : step;
            expected.size += !was_there;
        } else if (action < 18) {
            assert_int_equal(tenon_table_del(&table, &key), was_there);
            expected.added[n] = 0;
            expected.size -= was_there;
        } else {
            step_the_walk(&table, &cursor, &expected, step);
        }
        assert_int_equal(TableBlk(table).size, expected.size);
    }
}

static struct descrip set_of_bits(uint64_t bits)
{
    struct descrip set;

    tenon_create_set(0, roll(3), &set);
    for (word n = 0; n < 64; n++)
        tenon_set_insert(&set, HELD(key_for(n)));
    for (word n = 0; n < 64; n++) {
        if (!(bits >> n & 1))
            assert_true(tenon_set_del(&set, HELD(key_for(n))));
    }
    return set;
}

static void assert_has_bits(const struct descrip *set, uint64_t bits)
{
    assert_int_equal(SetBlk(*set).size, __builtin_popcountll(bits));
    for (word n = 0; n < 64; n++)
        assert_int_equal(tenon_set_member(set, HELD(key_for(n))), bits >> n & 1);
}

static void set_algebra_agrees_with_bits(TENON_UNUSED void **state)
{
    for (word i = 0; i < steps(100); i++) {
        uint64_t a = random_bits() >> roll(64), b = i ? random_bits() << roll(64) : 0;
        struct descrip left = set_of_bits(a), right = set_of_bits(b), result;

        tenon_set_union(&left, &right, &result);
        assert_has_bits(&result, a | b);
        tenon_set_intersection(&left, &right, &result);
        assert_has_bits(&result, a & b);
        tenon_set_difference(&left, &right, &result);
        assert_has_bits(&result, a & ~b);
        tenon_shallow_copy(&left, &result);
        tenon_set_clear(&left);
        assert_has_bits(&result, a);
        assert_has_bits(&left, 0);
    }
}

static void keys_are_the_same_exactly_when_they_are_equivalent(TENON_UNUSED void **state)
{
    struct descrip set, dirty_null = {D_Null, {99}};
    const struct descrip *keys[] = {REAL(0.0), REAL(-0.0), &tenon_nulldesc, &dirty_null, STR("a"),
                                    UCS("a"),  CSET("aĀ"), CSET("Āaa"),     INT(0),      STR("")};

    tenon_create_set(0, 0, &set);
    for (size_t i = 0; i < ElemCount(keys); i++)
        tenon_set_insert(&set, keys[i]);
    tenon_sort(&set, 0, &set);
    assert_string_equal(elements_of(&set), "&null 0 0.0 \"\" \"a\" 'a\\u0100' u\"a\"");
}

static void a_copy_keeps_the_default_and_owns_its_strings(TENON_UNUSED void **state)
{
    char buffer[] = "key";
    struct descrip table, copy, string;

    CMakeStr(buffer, &string);
    tenon_create_table(0, 0, &table);
    TableBlk(table).defvalue = *STR("default");
    tenon_table_insert(&table, &string, &string, true);
    buffer[0] = '?';
    tenon_cptable(&table, &copy, 0);
    tenon_table_clear(&table);
    churn_heap();
    assert_text(tenon_table_value(&TableBlk(copy), STR("key")), "key");
    assert_text(tenon_table_value(&TableBlk(copy), &string), "default");
    assert_text(tenon_table_value(&TableBlk(table), STR("key")), "default");
}

static void a_copy_of_any_size_is_a_table_of_its_own(TENON_UNUSED void **state)
{
    for (word i = 0; i < steps(300); i++) {
        word size = roll(70), removed = roll(2) * roll(size + 1);
        struct descrip table, copy, key;
        struct tenon_cursor cursor = {0};

        tenon_create_table(0, roll(2) * roll(200), &table);
        for (word n = 0; n < size; n++)
            tenon_table_insert(&table, HELD(key_for(n)), INT(n), true);
        for (word n = 0; n < removed; n++)
            tenon_table_del(&table, HELD(key_for(n)));
        tenon_cptable(&table, &copy, roll(2) * roll(200));
        tenon_table_insert(&copy, HELD(key_for(size)), INT(size), true);
        for (word n = removed; n <= size; n++) {
            assert_true(tenon_table_next(&copy, &cursor, &key, NULL));
            assert_same(tenon_table_lookup(&copy, &key), INT(n));
            assert_true(tenon_table_del(&copy, HELD(key_for(n))));
        }
        assert_int_equal(TableBlk(copy).size, 0);
        assert_int_equal(TableBlk(table).size, size - removed);
    }
}

static void a_variable_follows_its_value_as_the_table_grows_and_shrinks(TENON_UNUSED void **state)
{
    struct descrip table, variable;

    tenon_create_table(0, 0, &table);
    tenon_table_insert(&table, STR("key"), STR("old"), true);
    MakeDesc(D_StructVar, tenon_table_lookup(&table, STR("key")), &variable);
    for (word i = 0; i < 300; i++)
        tenon_table_store(&TableBlk(table), INT(i), INT(i));
    for (word i = 0; i < 300; i++)
        tenon_table_del(&table, INT(i));
    churn_heap();
    assert_image(&variable, "\"old\"");
    tenon_assign(&variable, STR("new"));
    assert_text(tenon_table_lookup(&table, STR("key")), "new");
}

static void a_random_pick_is_fair_among_holes(TENON_UNUSED void **state)
{
    enum { PICKS = 20000 };
    word counts[30] = {0};
    struct descrip set;

    tenon_create_set(0, 0, &set);
    for (word n = 0; n < 30; n++)
        tenon_set_insert(&set, INT(n));
    for (word n = 5; n < 25; n++)
        tenon_set_del(&set, INT(n));
    for (word i = 0; i < PICKS; i++)
        counts[IntVal(*tenon_pick_entry(&SetBlk(set), (double)i / PICKS))]++;
    for (word n = 0; n < 10; n++)
        assert_in_range(counts[(25 + n) % 30], PICKS * 9 / 100, PICKS * 11 / 100);
}

/* Probes per key in a half-full index: about 1.5 if the hashes are as good as random. */
static double mean_probes(word stride, const char *format)
{
    enum { SLOTS = 4096, N = SLOTS / 2 };
    bool taken[SLOTS] = {0};
    word probes = 0;

    for (word i = 0; i < N; i++) {
        uint64_t hash = format ? tenon_hashcstr(tenon_buffprintf(format, (int)i))
                               : tenon_hash(INT((word)((uword)i * (uword)stride)));

        for (probes++; taken[hash % SLOTS]; hash++)
            probes++;
        taken[hash % SLOTS] = true;
    }
    return (double)probes / N;
}

static void everyday_patterns_of_keys_do_not_cluster(TENON_UNUSED void **state)
{
    const char *formats[] = {
        "%d", "key%d", "%08x", "%016d", "%-40d", "%40d", "/usr/%d/share/doc/x"};

    for (word stride = -300; stride <= 1000; stride++)
        assert_true(stride == 0 || mean_probes(stride, NULL) < 2);
    for (word shift = 0; shift < 53; shift++)
        assert_true(mean_probes((word)1 << shift, NULL) < 2);
    for (size_t i = 0; i < ElemCount(formats); i++)
        assert_true(mean_probes(0, formats[i]) < 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ALSO_STRESSED(a_table_and_its_walk_agree_with_an_array),
        ALSO_STRESSED(set_algebra_agrees_with_bits),
        cmocka_unit_test(keys_are_the_same_exactly_when_they_are_equivalent),
        ALSO_STRESSED(a_copy_keeps_the_default_and_owns_its_strings),
        ALSO_STRESSED(a_copy_of_any_size_is_a_table_of_its_own),
        ALSO_STRESSED(a_variable_follows_its_value_as_the_table_grows_and_shrinks),
        cmocka_unit_test(a_random_pick_is_fair_among_holes),
        cmocka_unit_test(everyday_patterns_of_keys_do_not_cluster),
    };

    return RUN(tests);
}
