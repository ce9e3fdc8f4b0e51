/* Finds the paths from a host's values to its own callbacks, within a collection.
 *
 * The sources are hidden from the roots, so that what stays unmarked is reachable only through
 * them. Tracing one such block, and unmarking whatever that marks, gives its edges. Those that lead
 * to a target are kept. All of it is marked again before the collection goes on. */
#include "runtime/heap/paths.h"

#include <stdlib.h>

#include "runtime/heap/collector.h"
#include "runtime/heap/stacks.h"

static const struct path_search *search;
static bool is_whole;

static void set_mark(const void *block, bool value)
{
    if (space_holds(&block_space, block)) {
        struct page *page = page_of(&block_space, block);
        size_t index = cell_index(page, block);

        fill_bits(page->marked, index, index + 1, value);
    }
}

static bool add(struct pointers *array, const void *item)
{
    if (!make_room(array))
        return false;
    array->items[array->count++] = (void *)item;
    return true;
}

/* Counted handles have holders that the collector cannot see, so they count as roots. */
static void unmark_all(const struct pointers *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        set_mark(blocks->items[i], false);
    for (size_t i = 0; i < blocks->count; i++)
        if (!space_holds(&block_space, blocks->items[i]))
            push_untraced(blocks->items[i]);
    finish_marking();
}

/* An edge is two items: where it goes to, and where it comes from. */
static bool list_edges(const struct pointers *blocks, struct pointers *edges)
{
    struct pointers children = {0};
    bool listed = true;

    for (size_t i = 0; listed && i < blocks->count; i++) {
        void *block = blocks->items[i];

        listed = is_marked(block) || take_children(block, &children);
        while (children.count > 0) {
            void *child = children.items[--children.count];

            set_mark(child, false);
            listed = listed && add(edges, child) && add(edges, block);
        }
    }
    free(children.items);
    return listed;
}

static int by_destination(const void *a, const void *b)
{
    uword first = (uword) * (void *const *)a, second = (uword) * (void *const *)b;

    return (first > second) - (first < second);
}

/* The place of the first edge into `block`, or of where that would be. */
static size_t first_edge_into(const struct pointers *edges, const void *block)
{
    size_t low = 0, high = edges->count / 2;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if ((uword)edges->items[2 * middle] < (uword)block)
            low = middle + 1;
        else
            high = middle;
    }
    return 2 * low;
}

/* Works back from the targets, and marks each block as it is reached. */
static bool report_paths(const struct pointers *blocks, struct pointers *edges)
{
    struct pointers reached = {0};
    bool reported = true;

    for (size_t i = 0; reported && i < blocks->count; i++)
        if (!is_marked(blocks->items[i]) && search->is_target(blocks->items[i])) {
            set_mark(blocks->items[i], true);
            reported = add(&reached, blocks->items[i]) && search->report(blocks->items[i], NULL);
        }
    if (reached.count > 0 && edges->count > 0)
        qsort(edges->items, edges->count / 2, 2 * sizeof *edges->items, by_destination);
    while (reported && reached.count > 0) {
        void *to = reached.items[--reached.count];

        for (size_t i = first_edge_into(edges, to);
             reported && i < edges->count && edges->items[i] == to; i += 2) {
            void *from = edges->items[i + 1];

            reported = search->report(from, to) && (is_marked(from) || add(&reached, from));
            set_mark(from, true);
        }
    }
    free(reached.items);
    return reported;
}

void hide_path_sources(void)
{
    for (size_t i = 0; search && i < search->n_sources; i++)
        set_mark(search->sources[i], true);
}

void search_for_paths(void)
{
    struct pointers blocks = {0}, edges = {0};

    if (!search)
        return;

    bool whole = true;

    for (size_t i = 0; whole && i < search->n_sources; i++)
        whole = add(&blocks, search->sources[i]);
    for (size_t i = 0; whole && i < blocks.count; i++)
        whole = take_children(blocks.items[i], &blocks);
    unmark_all(&blocks);
    is_whole = whole && list_edges(&blocks, &edges) && report_paths(&blocks, &edges);

    for (size_t i = 0; i < blocks.count; i++) {
        set_mark(blocks.items[i], true);
        push_untraced(blocks.items[i]);
    }
    for (size_t i = blocks.count; i < search->n_sources; i++)
        push_untraced(search->sources[i]);
    finish_marking();
    free(blocks.items);
    free(edges.items);
}

bool find_paths(const struct path_search *wanted)
{
    search = wanted;
    collect_outside_calls();
    search = NULL;
    return is_whole;
}
