/* Lists and tables so long that the pages which they do not need go back to the system. */
#include "runtime/values/lists.h"
#include "runtime/values/tables.h"
#include "runtime/values/variables.h"
#include "support.h"

enum { LONG = 400000, N_WATCHED = 24, MEGABYTE = 1 << 20 };

/* A variable for an element, and the number that it must hold whatever becomes of the structure. */
typedef struct watched {
    struct descrip variable;
    word number;
} watched;

static void watch(watched *variables, dptr slot)
{
    watched *chosen = &variables[roll(N_WATCHED)];

    MakeDesc(D_StructVar, slot, &chosen->variable);
    chosen->number = IntVal(*slot);
}

static void assert_number(const struct descrip *value, word number)
{
    assert_true(IsCInteger(*value) && IntVal(*value) == number);
}

static void check_watched(const watched *variables)
{
    for (const watched *each = variables; each < variables + N_WATCHED; each++) {
        if (IsVariable(each->variable))
            assert_number(tenon_follow(VarLoc(each->variable)), each->number);
    }
}

static size_t live_blocks(void)
{
    tenon_collect(tenon_User);
    return tenon_measure_heap().live_blocks;
}

/* The list holds a range of numbers, so a slot that is used again gets the number that it had. Each
 * burst grows it, shrinks it, or runs it as a queue one way or the other. */
static void a_long_list_and_its_variables_survive_any_use_of_its_ends(TENON_UNUSED void **state)
{
    watched variables[N_WATCHED] = {0};
    struct descrip list, taken;
    word first = 0, end = 0;

    tenon_create_list(0, &list);
    for (word burst = 0; burst < steps(100); burst++) {
        word adding = roll(end - first < 2 * LONG ? 3 : 1), taking = roll(3);

        for (word n = roll(LONG); n > 0; n--) {
            if (adding == 1)
                tenon_list_put(&list, INT(end++));
            else if (adding == 2)
                tenon_list_push(&list, INT(--first));
            if (taking == 1 && tenon_list_get(&list, &taken))
                assert_number(&taken, first++);
            else if (taking == 2 && tenon_list_pull(&list, &taken))
                assert_number(&taken, --end);
        }
        if (roll(2))
            churn_heap();
        check_watched(variables);
        assert_int_equal(ListBlk(list).size, end - first);
        for (word i = 0; i < end - first; i += 100)
            assert_number(&ListBlk(list).slots[i], first + i);
        if (end > first)
            watch(variables, tenon_get_element(&list, 1 + roll(end - first)));
    }
}

/* Keys are added in order, and removed either oldest first or at random. */
static void a_long_table_and_its_variables_survive_growth_and_removal(TENON_UNUSED void **state)
{
    enum { BURSTS = 25 };
    static bool present[BURSTS * LONG / 2];
    watched variables[N_WATCHED] = {0};
    struct descrip table, key, value;
    word oldest = 0, end = 0;

    tenon_create_table(0, 0, &table);
    for (word burst = 0; burst < steps(BURSTS); burst++) {
        struct tenon_cursor cursor = {0};
        word adding = end == 0 || roll(4), removing = roll(3);

        for (word n = roll(LONG / 2); n > 0; n--) {
            if (adding) {
                tenon_table_insert(&table, INT(end), INT(-end), true);
                present[end++] = true;
            }
            if (removing && oldest < end) {
                word victim = removing == 1 ? oldest++ : oldest + roll(end - oldest);

                assert_int_equal(tenon_table_del(&table, INT(victim)), present[victim]);
                present[victim] = false;
            }
        }
        if (roll(2))
            churn_heap();
        check_watched(variables);
        for (word n = oldest; n < end; n++) {
            if (!present[n])
                continue;
            assert_true(tenon_table_next(&table, &cursor, &key, &value));
            assert_number(&key, n);
            assert_number(&value, -n);
            if (roll(LONG / 8) == 0)
                watch(variables, tenon_table_lookup(&table, &key));
        }
        assert_false(tenon_table_next(&table, &cursor, &key, &value));
    }
}

static void assignment_reaches_an_element_of_a_long_list_that_has_moved(TENON_UNUSED void **state)
{
    struct descrip list = block_value(D_List, tenon_filled_list(LONG, INT(0))), variable;

    churn_heap();
    MakeDesc(D_StructVar, tenon_get_element(&list, LONG / 2), &variable);
    for (word i = 0; i < 4 * LONG; i++)
        tenon_list_push(&list, INT(i));
    churn_heap();
    tenon_assign(&variable, STR("changed"));
    assert_text(tenon_get_element(&list, 4 * LONG + LONG / 2), "changed");
}

static void a_list_that_shrinks_keeps_little_more_than_its_elements(TENON_UNUSED void **state)
{
    struct descrip list = block_value(D_List, tenon_filled_list(4 * LONG, INT(7))), taken;
    size_t full = live_blocks();

    while (ListBlk(list).size > 10)
        assert_true(tenon_list_get(&list, &taken) && tenon_list_pull(&list, &taken));
    assert_in_range(full - live_blocks(), sizeof taken * 4 * LONG - 3 * MEGABYTE, full);
    assert_string_equal(elements_of(&list), "7 7 7 7 7 7 7 7 7 7");
}

static struct descrip long_table(void)
{
    struct descrip table;

    tenon_create_table(0, LONG, &table);
    for (word i = 0; i < LONG; i++)
        tenon_table_insert(&table, INT(i), INT(-i), true);
    return table;
}

/* A collection before the entries have gone would only mark them all. */
static void clearing_a_long_table_starts_no_collection(TENON_UNUSED void **state)
{
    struct descrip table = long_table();

    tenon_collect(tenon_User);

    size_t before = tenon_measure_heap().collections;

    tenon_table_clear(&table);
    assert_int_equal(tenon_measure_heap().collections, before);
    assert_null(tenon_table_lookup(&table, INT(1)));
}

static void add_one_more(void *structure)
{
    tenon_fail_allocation(1);
    if (((dptr)structure)->dword == D_List)
        tenon_list_push(structure, INT(-1));
    else
        tenon_table_insert(structure, INT(-1), INT(1), true);
}

static void a_long_move_that_finds_no_memory_loses_nothing(TENON_UNUSED void **state)
{
    struct descrip table = long_table(),
                   list = block_value(D_List, tenon_filled_list(LONG, INT(7)));

    assert_false(tenon_protect(add_one_more, &table));
    assert_false(tenon_protect(add_one_more, &list));
    churn_heap();
    assert_int_equal(TableBlk(table).size, LONG);
    assert_int_equal(ListBlk(list).size, LONG);
    for (word i = 0; i < LONG; i++) {
        assert_number(tenon_table_lookup(&table, INT(i)), -i);
        assert_number(&ListBlk(list).slots[i], 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_that_shrinks_keeps_little_more_than_its_elements),
        cmocka_unit_test(clearing_a_long_table_starts_no_collection),
        cmocka_unit_test(a_long_move_that_finds_no_memory_loses_nothing),
        ALSO_STRESSED(a_long_list_and_its_variables_survive_any_use_of_its_ends),
        ALSO_STRESSED(a_long_table_and_its_variables_survive_growth_and_removal),
        ALSO_STRESSED(assignment_reaches_an_element_of_a_long_list_that_has_moved),
    };

    return RUN(tests);
}
