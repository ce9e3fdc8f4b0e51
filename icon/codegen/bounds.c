/* The two things that control structures are built from: expressions that are abandoned after one
 * result, and alternatives that meet again. */
#include "codegen/generator.h"

mark gen_mark(generator *g)
{
    return (mark){gen_here(g), g->open_calls, g->scan};
}

/* Code is laid out in the order that it runs, so the calls to close are those made from the mark's
 * address onward, and nothing has to be recorded on the way in. */
void gen_abandon(generator *g, mark since)
{
    gen_swap_scans(g, since.scan);
    if (g->open_calls > since.open_calls)
        gen_emit(g, OP_UNWIND, 0)->next = since.start;
}

result gen_first_result(generator *g, icon_node *node, context c)
{
    mark start = gen_mark(g);

    c.once = true;

    result r = gen_expression(g, node, c);

    gen_abandon(g, start);
    g->open_calls = start.open_calls;
    r.resume = c.fail;
    return r;
}

void gen_bounded(generator *g, icon_node *node, label fail)
{
    int slots = g->slots;

    gen_first_result(g, node, (context){.fail = fail});
    g->slots = slots;
}

void gen_statement(generator *g, icon_node *node)
{
    label next = gen_new_label(g);

    gen_bounded(g, node, next);
    gen_bind(g, next);
}

join gen_begin_join(generator *g, context c)
{
    join j = {.context = c, .end = gen_new_label(g)};

    if (c.want != WANT_NOTHING)
        j.slot = c.into ? c.into : gen_temporaries(g, 1);
    if (!c.once)
        j.gate = gen_temporaries(g, 1);
    j.slots = g->slots;
    return j;
}

static void leave_result(generator *g, join *j, result r)
{
    if (wants_variable(j->context) && r.tag) {
        context into_slot = {.into = j->slot};

        gen_operation(g, OP_LOCATE, ICON_NO_OPERATION, &r, 1, into_slot)->op.c = r.tag;
    } else if (j->slot) {
        gen_move(g, j->slot, (result){.at = r.at});
    }
    j->indirect |= wants_variable(j->context) && (r.tag || r.indirect);
}

void gen_alternative(generator *g, join *j, icon_node *node, label fail)
{
    int slots = g->slots;
    context c = failing_to(j->context, fail);

    /* A variable that an alternative makes may be needed again when that is resumed. */
    c.into = c.want == WANT_VALUE ? j->slot : 0;

    result r = gen_expression(g, node, c);

    leave_result(g, j, r);
    if (j->gate) {
        draft *setter = gen_emit(g, OP_SET_GATE, r.resume);

        setter->op.a = (int32_t)j->gate;
        vector_push(g->arena, &j->gate_setters, setter);
        j->generates |= r.resume != j->context.fail;
    }
    gen_jump(g, j->end);
    j->slots = Max(j->slots, g->slots);
    g->slots = slots;
}

result gen_end_join(generator *g, join *j)
{
    result r = j->slot ? (result){.at = j->slot, .indirect = j->indirect} : gen_null(0);

    g->slots = Max(g->slots, j->slots);
    gen_bind(g, j->end);
    r.resume = j->context.fail;
    if (j->generates) {
        r.resume = gen_begin_cold(g);
        gen_emit(g, OP_GO_TO_GATE, 0)->op.a = (int32_t)j->gate;
        gen_end_cold(g, 0);
    }
    for (size_t i = 0; i < j->gate_setters.count; i++)
        j->gate_setters.items[i]->deleted = !j->generates;
    return r;
}
