/* Blocks stay while something reaches them, and their memory comes back when nothing does. */
#include "fixture.h"

struct node {
    const tenon_shape *shape;
    struct node *next;
    size_t size;
    unsigned char fill[];
};

static void trace_node(void *block)
{
    tenon_mark_block(((struct node *)block)->next);
}

static const tenon_shape node_shape = {.trace = trace_node};

static struct node *new_node(size_t size, struct node *next)
{
    struct node *node = tenon_allocate(&node_shape, sizeof *node + size);

    node->next = next;
    node->size = size;
    memset(node->fill, (int)size, size);
    return node;
}

static size_t count_intact(const struct node *node)
{
    size_t count = 0;

    for (; node; node = node->next, count++)
        for (size_t i = 0; i < node->size; i++)
            if (node->fill[i] != (unsigned char)node->size)
                return count;
    return count;
}

static void blocks_of_every_size_survive_among_garbage(void **state)
{
    struct node *kept = NULL;
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 30000; i++) {
        size_t size = next_random(&seed) % (16U << next_random(&seed) % 14);
        struct node *node = new_node(size, kept);

        assert_int_equal((uintptr_t)node % TENON_GRANULE, 0);
        assert_true(tenon_block_size(node) >= sizeof *node + size);
        if (i % 10 == 0)
            kept = node;
    }
    assert_true(tenon_measure_heap().collections > 0);
    assert_int_equal(count_intact(kept), 3000);
}

static void a_block_grows_only_into_free_memory(void **state)
{
    struct node *kept = NULL;
    uint64_t seed = 1;
    size_t grown = 0, refused = 0;

    (void)state;
    for (int i = 0; i < 600; i++) {
        struct node *node = new_node(20000 + next_random(&seed) % 100000, kept);

        if (i % 6 == 0)
            kept = node;
        if (i % 2 == 0)
            continue;

        size_t size = tenon_block_size(kept) + next_random(&seed) % 100000;

        if (tenon_grow_block(kept, sizeof *kept + size, false)) {
            assert_true(tenon_block_size(kept) >= sizeof *kept + size);
            memset(kept->fill, (int)size, kept->size = size);
            grown++;
        } else {
            refused++;
        }
        assert_int_equal(node->fill[0], (unsigned char)node->size);
    }
    assert_true(grown > 0 && refused > 0);
    assert_int_equal(count_intact(kept), 100);
}

static void a_chain_a_million_long_is_marked(void **state)
{
    struct node *chain = NULL;

    (void)state;
    for (int i = 0; i < 1000000; i++)
        chain = new_node(1, chain);
    tenon_collect_garbage();
    assert_int_equal(count_intact(chain), 1000000);
}

static void garbage_does_not_grow_the_heap(void **state)
{
    (void)state;
    collect_thoroughly();

    size_t before = tenon_measure_heap().mapped_blocks;

    for (size_t i = 0; i < 3000000; i++)
        new_node(i % 1000 ? i % 200 : 100000, NULL);
    assert_in_range(tenon_measure_heap().mapped_blocks - before, 0, 8 << 20);
}

static void a_pointer_into_a_block_keeps_it(void **state)
{
    (void)state;
    tenon_stress_heap(true);

    unsigned char *volatile small = new_node(40, NULL)->fill + 39;
    unsigned char *volatile large = new_node(100000, NULL)->fill + 99999;

    collect_thoroughly();
    new_node(41, new_node(100001, NULL));
    assert_int_equal(*small, 40);
    assert_int_equal(*large, 100000 % 256);
}

/* Apart, so that no pointer to them is left in the test's own frame. */
static TENON_NOINLINE void fill_with_lists(dptr root)
{
    tenon_create_list(0, root);
    for (int i = 0; i < 1000; i++) {
        struct descrip list;

        tenon_create_list(1000, &list);
        tenon_list_put(root, &list);
    }
}

static void a_root_keeps_its_current_value_until_removed(void **state)
{
    static struct descrip root = {D_Null, {0}};

    (void)state;
    tenon_add_root(&root);
    collect_thoroughly();

    size_t before = tenon_measure_heap().live_blocks;

    fill_with_lists(&root);
    collect_thoroughly();
    assert_true(tenon_measure_heap().live_blocks > before + (8 << 20));
    tenon_remove_root(&root);
    collect_thoroughly();
    assert_true(tenon_measure_heap().live_blocks < before + (1 << 20));
}

static void a_heap_that_was_large_is_not_swept_as_often_as_a_small_one(void **state)
{
    (void)state;

    /* What lives at the top keeps the heap from shrinking. */
    void *volatile blocks[] = {tenon_allocate(&tenon_leaf_shape, 200 << 20), NULL};

    blocks[1] = tenon_allocate(&tenon_leaf_shape, 12 << 20);
    blocks[0] = NULL;
    collect_thoroughly();

    size_t before = tenon_measure_heap().collections;

    for (int i = 0; i < 40 << 10; i++)
        tenon_allocate(&tenon_leaf_shape, 1 << 10);
    assert_in_range(tenon_measure_heap().collections - before, 1, 12);
    assert_non_null(blocks[1]);
}

static void allocate_a_terabyte(void *unused)
{
    (void)unused;
    tenon_allocate_array(&tenon_leaf_shape, 0, 1 << 20, 1 << 20);
}

static void allocate_an_overflowing_size(void *unused)
{
    (void)unused;
    tenon_allocate_array(&tenon_leaf_shape, 16, SIZE_MAX / 8, 16);
}

static void an_impossible_size_is_an_error(void **state)
{
    (void)state;
    assert_false(tenon_protect(allocate_a_terabyte, NULL));
    assert_int_equal(tenon_last_error()->number, 309);
    assert_false(tenon_protect(allocate_an_overflowing_size, NULL));
    assert_null(tenon_reserve(tenon_Strings, (uword)1 << 40));
    assert_int_equal(count_intact(new_node(10, NULL)), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOCKED(garbage_does_not_grow_the_heap),
        LOCKED(a_root_keeps_its_current_value_until_removed),
        LOCKED(a_pointer_into_a_block_keeps_it),
        LOCKED(blocks_of_every_size_survive_among_garbage),
        LOCKED(a_block_grows_only_into_free_memory),
        LOCKED(a_chain_a_million_long_is_marked),
        LOCKED(a_heap_that_was_large_is_not_swept_as_often_as_a_small_one),
        LOCKED(an_impossible_size_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
