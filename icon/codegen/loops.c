/* Generates loops, and the ways out of them. */
#include "codegen/generator.h"

static void body(generator *g, icon_node *node, label again)
{
    g->loop->next = again;
    g->loop->iteration = gen_mark(g);
    gen_bounded(g, node, again);
    gen_jump(g, again);
}

static void tested_loop(generator *g, icon_node *node, label done)
{
    label top = g->loop->entry.start;

    g->loop->next = top;
    if (node->kind == ICON_WHILE) {
        gen_bounded(g, node->children[0], done);
    } else if (node->kind == ICON_UNTIL) {
        label go_on = gen_new_label(g);

        gen_bounded(g, node->children[0], go_on);
        gen_jump(g, done);
        gen_bind(g, go_on);
    }
    body(g, node->children[node->count - 1], top);
}

static void generating_loop(generator *g, icon_node *node, label done)
{
    bool suspends = node->kind == ICON_SUSPEND;
    result r =
        gen_expression(g, node->children[0],
                       (context){.want = suspends ? WANT_RESULT : WANT_NOTHING, .fail = done});

    if (suspends)
        gen_suspend(g, r);
    body(g, node->children[1], r.resume);
}

result gen_loop(generator *g, icon_node *node, context c)
{
    join breaks = gen_begin_join(g, c);
    mark entry = gen_mark(g);
    loop this = {.breaks = &breaks, .entry = entry, .iteration = entry, .outer = g->loop};
    int slots = g->slots;

    g->loop = &this;
    if (node->kind == ICON_EVERY || node->kind == ICON_SUSPEND)
        generating_loop(g, node, c.fail);
    else
        tested_loop(g, node, c.fail);
    g->loop = this.outer;
    g->slots = slots;
    g->open_calls = entry.open_calls + this.left_open;
    return gen_end_join(g, &breaks);
}

/* The value of a `break` is evaluated as if it stood in the loop's place. */
static void leave(generator *g, icon_node *value)
{
    loop *left = g->loop;
    const scan *scanning = g->scan;
    int open_calls = g->open_calls;

    gen_abandon(g, left->entry);
    g->loop = left->outer;
    g->scan = left->entry.scan;
    g->open_calls = left->entry.open_calls;
    gen_alternative(g, left->breaks, value, left->breaks->context.fail);
    left->left_open += g->open_calls - left->entry.open_calls;
    g->loop = left;
    g->scan = scanning;
    g->open_calls = open_calls;
}

result gen_loop_exit(generator *g, icon_node *node, context c)
{
    if (node->kind == ICON_BREAK) {
        leave(g, node->children[0]);
    } else {
        gen_abandon(g, g->loop->iteration);
        gen_jump(g, g->loop->next);
    }
    return gen_null(c.fail);
}
