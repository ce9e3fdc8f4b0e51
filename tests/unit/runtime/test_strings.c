/* The string space: what a string keeps alive, and what appending costs. */
#include "fixture.h"
#include "runtime/values/text.h"

static struct descrip filled(word length, char byte)
{
    struct descrip string;

    MakeStr(memset(tenon_allocate_string(length), byte, (size_t)length), length, &string);
    return string;
}

static void append(dptr string, word length, char byte)
{
    char *bytes = tenon_extend_string(string, length);

    memset(bytes + StrLen(*string), byte, (size_t)length);
    MakeStr(bytes, StrLen(*string) + length, string);
}

static bool is_all(const struct descrip *string, char byte)
{
    for (word i = 0; i < StrLen(*string); i++)
        if (StrLoc(*string)[i] != byte)
            return false;
    return true;
}

/* Each of a set of roots holds one repeated byte, through new strings, slices and appends. */
static void churn(int steps)
{
    enum { ROOTS = 100 };
    static struct descrip roots[ROOTS];
    uint64_t seed = 7;

    for (int i = 0; i < ROOTS; i++) {
        roots[i] = tenon_emptystr;
        tenon_add_root(&roots[i]);
    }
    while (steps-- > 0) {
        char which = (char)(next_random(&seed) % ROOTS);
        dptr string = &roots[(int)which];
        word length = next_random(&seed) % (2U << next_random(&seed) % 18);
        word skip = Min(length, StrLen(*string));

        assert_true(is_all(string, which));
        if (steps % 3 == 0)
            *string = filled(length, which);
        else if (steps % 3 == 1)
            append(string, length, which);
        else
            MakeStr(StrLoc(*string) + skip, (StrLen(*string) - skip) / (1 + steps % 2), string);
    }
    for (int i = 0; i < ROOTS; i++)
        tenon_remove_root(&roots[i]);
}

static void strings_survive_any_mix_of_slicing_and_appending(void **state)
{
    (void)state;
    churn(30000);
    tenon_stress_heap(true);
    churn(2000);
}

static void a_slice_keeps_only_its_own_part(void **state)
{
    struct descrip slices, whole;

    (void)state;
    tenon_create_list(0, &slices);
    for (int i = 0; i < 200; i++) {
        whole = filled(1 << 20, 'x');
        MakeStr(StrLoc(whole) + 500000, 10, &whole);
        tenon_list_put(&slices, &whole);
    }
    collect_thoroughly();
    assert_in_range(tenon_measure_heap().live_strings, 2000, 8 << 20);
    assert_true(is_all(&ListBlk(slices).slots[100], 'x'));
}

static void a_pointer_past_the_end_keeps_the_string(void **state)
{
    (void)state;
    tenon_stress_heap(true);
    for (word length = 1; length <= 1 << 17; length *= 2) {
        char *volatile end = filled(length, 'k').vword.sptr + length;
        struct descrip string;

        collect_thoroughly();
        filled(length, '?');
        MakeStr(end - length, length, &string);
        assert_true(is_all(&string, 'k'));
    }
}

static void reserved_bytes_are_claimed_in_place_without_collecting(void **state)
{
    (void)state;
    tenon_stress_heap(true);
    for (uword size = 6; size < 1 << 20; size *= 9) {
        char *room = memcpy(tenon_reserve(tenon_Strings, size), "abc", 3);
        size_t collections = tenon_measure_heap().collections;

        assert_ptr_equal(tenon_alcstr(NULL, 3), room);
        assert_ptr_equal(tenon_alcstr("def", 3), room + 3);
        assert_memory_equal(room, "abcdef", 6);
        tenon_dealcstr(room + 3);
        assert_ptr_equal(tenon_alcstr(NULL, (word)size - 3), room + 3);
        assert_int_equal(tenon_measure_heap().collections, collections);
    }
}

/* Some are kept for a while, so that the rest are made in gaps of every size. */
static void giving_back_the_end_of_a_string_harms_no_other(void **state)
{
    enum { KEPT = 3000 };
    struct descrip list;
    uint64_t seed = 11;

    (void)state;
    tenon_create_list(KEPT, &list);
    for (int i = 0; i < KEPT; i++)
        tenon_list_put(&list, &tenon_emptystr);
    for (int i = 0; i < 400000; i++) {
        word which = next_random(&seed) % KEPT;
        word length = next_random(&seed) % (2U << next_random(&seed) % 11);
        struct descrip string = filled(length, (char)which);

        if (i % 2) {
            StrLen(string) -= i % 3 ? 0 : length / 2;
            tenon_dealcstr(StrLoc(string) + StrLen(string));
        }
        assert_true(is_all(&ListBlk(list).slots[which], (char)which));
        if (i % 5 < 2)
            ListBlk(list).slots[which] = string;
    }
}

static void a_string_that_is_given_back_takes_no_memory(void **state)
{
    (void)state;
    for (word length = 1; length < 1 << 20; length *= 3) {
        char *first = tenon_alcstr(NULL, length);

        tenon_dealcstr(first);
        assert_ptr_equal(tenon_alcstr(NULL, length), first);
    }
}

static void appending_allocates_in_proportion_to_the_result(void **state)
{
    size_t before = tenon_measure_heap().allocated_strings;
    struct descrip text = filled(1 << 14, 'a');

    (void)state;
    for (int i = 0; i < 1000000; i++) {
        filled(3, '?'); /* So the text is never the newest string. */
        append(&text, 10, 'a');
    }
    assert_true(is_all(&text, 'a'));
    assert_in_range(tenon_measure_heap().allocated_strings - before, 0, 5 * StrLen(text));
}

/* As in `text ||:= f()`, while the text is too short to have a span of its own. */
static void appending_new_strings_allocates_in_proportion_to_the_result(void **state)
{
    (void)state;
    for (word piece = 10; piece < 300; piece += 30) {
        size_t before = tenon_measure_heap().allocated_strings, total = 0;

        for (int i = 0; i < 100; i++) {
            struct descrip text = tenon_emptystr;

            while (StrLen(text) < 12000) {
                filled(piece, 'a');
                append(&text, piece, 'a');
            }
            assert_true(is_all(&text, 'a'));
            total += (size_t)StrLen(text);
        }
        assert_in_range(tenon_measure_heap().allocated_strings - before, 0, 8 * total);
    }
}

static void appending_twice_to_one_string_gives_two_strings(void **state)
{
    (void)state;
    for (word length = 4; length < 1 << 20; length *= 8) {
        struct descrip stem = filled(length, 'a'), first, second;

        append(&stem, 1, 'a');
        first = second = stem;
        append(&first, 1, 'a');
        append(&second, 1, 'b');
        assert_true(is_all(&first, 'a'));
        assert_int_equal(StrLoc(second)[length + 1], 'b');
    }
}

/* Blobs and other strings take over each other's memory, in pages of lines and in spans. */
static void only_what_was_made_a_blob_is_one(void **state)
{
    struct descrip kept[64] = {{0}};
    bool is_a_blob[ElemCount(kept)] = {false};
    uint64_t seed = 3;

    (void)state;
    for (int step = 0; step < 20000; step++) {
        size_t i = next_random(&seed) % ElemCount(kept);
        word length = next_random(&seed) % (step % 100 ? 4 : 9000) * 16;

        assert_int_equal(tenon_is_blob(&kept[i]), is_a_blob[i]);
        if ((is_a_blob[i] = next_random(&seed) % 2))
            tenon_bytes2blob(NULL, length, &kept[i]);
        else
            kept[i] = filled(length, 'a');
        if (step % 200 == 0)
            tenon_collect_garbage();
    }
    tenon_bytes2blob("abc", 3, kept);
    MakeStr(StrLoc(*kept), 2, &kept[1]);
    assert_false(tenon_is_blob(&kept[1]));
}

static void short_pieces_of_many_strings_do_not_keep_their_places(void **state)
{
    enum { COUNT = 300000, WHOLE = 80, PIECE = 8 };
    size_t before = tenon_measure_heap().mapped_strings;
    struct descrip kept, string;

    (void)state;
    tenon_create_list(0, &kept);
    for (word i = 0; i < COUNT; i++) {
        MakeStr(memset(tenon_alcstr(NULL, WHOLE), '.', WHOLE), WHOLE, &string);
        memcpy(StrLoc(string) + WHOLE - PIECE, &i, PIECE);
        tenon_substring(&string, WHOLE - PIECE, PIECE, &string);
        tenon_list_put(&kept, &string);
    }
    assert_true(tenon_measure_heap().mapped_strings < before + (size_t)COUNT * WHOLE * 2 / 3);
    for (word i = 0; i < COUNT; i++)
        assert_memory_equal(StrLoc(ListBlk(kept).slots[i]), &i, PIECE);
}

static void taking_pieces_and_nothing_else_needs_little_memory(void **state)
{
    enum { COUNT = 4000000, PIECE = 16 };
    struct descrip whole = filled(100, 'a'), piece;
    size_t before = tenon_measure_heap().mapped_strings;

    (void)state;
    tenon_longest_piece = PIECE;
    for (word i = 0; i < COUNT; i++)
        tenon_substring(&whole, 1, PIECE, &piece);
    assert_true(tenon_measure_heap().mapped_strings < before + (size_t)COUNT * PIECE / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOCKED(a_slice_keeps_only_its_own_part),
        LOCKED(strings_survive_any_mix_of_slicing_and_appending),
        LOCKED(a_pointer_past_the_end_keeps_the_string),
        LOCKED(reserved_bytes_are_claimed_in_place_without_collecting),
        LOCKED(giving_back_the_end_of_a_string_harms_no_other),
        LOCKED(a_string_that_is_given_back_takes_no_memory),
        LOCKED(appending_allocates_in_proportion_to_the_result),
        LOCKED(appending_new_strings_allocates_in_proportion_to_the_result),
        LOCKED(appending_twice_to_one_string_gives_two_strings),
        LOCKED(only_what_was_made_a_blob_is_one),
        LOCKED(short_pieces_of_many_strings_do_not_keep_their_places),
        LOCKED(taking_pieces_and_nothing_else_needs_little_memory),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
