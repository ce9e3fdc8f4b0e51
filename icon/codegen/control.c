/* Generates control structures.
 *
 * Control never leaves an expression early without gen_abandon(), which closes the calls that were
 * left suspended in it, and puts back the scanning environment. */
#include "codegen/generator.h"

#include "runtime/values/tables.h"

/* Loops, and the ways out of them. */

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

static result gen_loop(generator *g, icon_node *node, context c)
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

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the parser allows these only in a loop. */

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

static result gen_loop_exit(generator *g, icon_node *node, context c)
{
    if (node->kind == ICON_BREAK) {
        leave(g, node->children[0]);
    } else {
        gen_abandon(g, g->loop->iteration);
        gen_jump(g, g->loop->next);
    }
    return gen_null(c.fail);
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

/* The other control structures. */

static result sequence(generator *g, icon_node *node, context c)
{
    for (int i = 0; i < node->count - 1; i++)
        gen_statement(g, node->children[i]);
    return gen_expression(g, node->children[node->count - 1], c);
}

static result conjunction(generator *g, icon_node *node, context c)
{
    int last = node->count - 1, last_to_fail = last;

    while (last_to_fail > 0 && !(gen_traits(g, node->children[last_to_fail]) & MAY_FAIL))
        last_to_fail--;
    for (int i = 0; i < last; i++) {
        context part = {WANT_NOTHING, c.fail, c.once && i >= last_to_fail, 0};

        c.fail = gen_expression(g, node->children[i], part).resume;
    }
    return gen_expression(g, node->children[last], c);
}

static result alternation(generator *g, icon_node *node, context c)
{
    join j = gen_begin_join(g, c);

    for (int i = 0; i < node->count - 1; i++) {
        label next = gen_new_label(g);

        gen_alternative(g, &j, node->children[i], next);
        gen_bind(g, next);
    }
    gen_alternative(g, &j, node->children[node->count - 1], c.fail);
    return gen_end_join(g, &j);
}

static result repeated_alternation(generator *g, icon_node *node, context c)
{
    if (c.once)
        return gen_expression(g, node->children[0], c);

    int32_t gate = (int32_t)gen_temporaries(g, 1);
    label again = gen_here(g);

    gen_emit(g, OP_SET_GATE, c.fail)->op.a = gate;
    c.fail = gen_begin_cold(g);
    gen_emit(g, OP_GO_TO_GATE, 0)->op.a = gate;
    gen_end_cold(g, 0);

    result r = gen_expression(g, node->children[0], c);

    gen_emit(g, OP_SET_GATE, again)->op.a = gate;
    return r;
}

static result limitation(generator *g, icon_node *node, context c)
{
    icon_node *limit = node->children[1];

    if (limit->kind == ICON_INTEGER && limit->as.integer == 1)
        return gen_first_result(g, node->children[0], c);

    result n = gen_expression(g, limit, (context){.want = WANT_VALUE, .fail = c.fail});
    int32_t counter =
        gen_operation(g, OP_LIMIT, ICON_NO_OPERATION, &n, 1, (context){.fail = n.resume})->op.a;
    mark start = gen_mark(g);
    result r = gen_expression(g, node->children[0], failing_to(c, n.resume));
    label resume = gen_begin_cold(g);

    gen_emit(g, OP_LIMIT_NEXT, r.resume)->op.a = counter;
    gen_abandon(g, start);
    gen_end_cold(g, n.resume);
    r.resume = resume;
    return r;
}

static result negation(generator *g, icon_node *node, context c)
{
    label failed = gen_new_label(g);

    gen_bounded(g, node->children[0], failed);
    gen_jump(g, c.fail);
    gen_bind(g, failed);
    return gen_null(c.fail);
}

/* Ends an `if` or a `case`, whose children from `first` on are pairs and then perhaps a default. */
static result otherwise(generator *g, join *j, icon_node *node, int first)
{
    if ((node->count - first) % 2)
        gen_alternative(g, j, node->children[node->count - 1], j->context.fail);
    else
        gen_jump(g, j->context.fail);
    return gen_end_join(g, j);
}

static result conditional(generator *g, icon_node *node, context c)
{
    join j = gen_begin_join(g, c);

    for (int i = 0; i + 1 < node->count; i += 2) {
        label next = gen_new_label(g);

        gen_bounded(g, node->children[i], next);
        gen_alternative(g, &j, node->children[i + 1], c.fail);
        gen_bind(g, next);
    }
    return otherwise(g, &j, node, 0);
}

/* Enters each value of a selector that is made of literals, unless an earlier clause has it. */
static bool add_selector(const struct descrip *table, const icon_node *selector, word clause)
{
    struct descrip key, value;

    if (selector->kind == ICON_ALTERNATION) {
        for (int i = 0; i < selector->count; i++)
            if (!add_selector(table, selector->children[i], clause))
                return false;
        return true;
    }
    if (!gen_literal(selector, &key))
        return false;
    MakeInt(clause, &value);
    tenon_table_insert(table, &key, &value, false);
    return true;
}

/* Integers that lie close together are found by indexing. */
static icon_selector *new_selector(struct b_table *table)
{
    enum { SPAN_FOR_EACH = 8 };
    word least = MaxWord, greatest = MinWord;
    struct tenon_cursor cursor = {0};

    for (dptr key; (key = tenon_next_entry((struct b_set *)table, &cursor));) {
        if (IsCInteger(*key)) {
            least = Min(least, IntVal(*key));
            greatest = Max(greatest, IntVal(*key));
        }
    }

    uword distance = (uword)greatest - (uword)least;
    uword span =
        least <= greatest && distance / SPAN_FOR_EACH < (uword)table->size ? distance + 1 : 0;
    icon_selector *selector = arena_alloc(&icon_vm.arena, sizeof *selector + span * sizeof(int));

    MakeInt(-1, &table->defvalue);
    *selector = (icon_selector){table, least, span};
    for (uword i = 0; i < span; i++) {
        struct descrip key;

        MakeInt(least + (word)i, &key);
        selector->clauses[i] = (int)IntVal(*tenon_table_value(table, &key));
    }
    return selector;
}

/* Looks up the leading clauses that have literal selectors all at once, if they are enough to be
 * worth it. Returns how many those were. */
static int select_by_table(generator *g, join *j, icon_node *node, result subject)
{
    enum { WORTH_A_TABLE = 5 };
    struct descrip table;
    int clauses = 0;

    if ((node->count - 1) / 2 < WORTH_A_TABLE)
        return 0;
    tenon_create_table(0, 0, &table);
    while (2 * clauses + 2 < node->count &&
           add_selector(&table, node->children[2 * clauses + 1], clauses))
        clauses++;
    if (clauses < WORTH_A_TABLE)
        return 0;
    tenon_keep(table);
    subject = gen_as_value(g, subject);

    label none = gen_new_label(g);
    label *targets = arena_array(g->arena, (size_t)clauses, sizeof *targets);
    draft *select = gen_emit(g, OP_SELECT, none);

    select->op =
        (icon_op){.b = subject.at, .c = clauses, .selector = new_selector(&TableBlk(table))};
    for (int i = 0; i < clauses; i++)
        gen_jump(g, targets[i] = gen_new_label(g));
    for (int i = 0; i < clauses; i++) {
        gen_bind(g, targets[i]);
        gen_alternative(g, j, node->children[2 * i + 2], j->context.fail);
    }
    gen_bind(g, none);
    return clauses;
}

static void match_selector(generator *g, result subject, icon_node *selector, label fail)
{
    int slots = g->slots;
    mark start = gen_mark(g);
    result value = gen_expression(g, selector, (context){.want = WANT_VALUE, .fail = fail});

    gen_apply_binary(g, ICON_OP_SAME, subject, value, (context){.fail = value.resume});
    gen_abandon(g, start);
    g->open_calls = start.open_calls;
    g->slots = slots;
}

static result selection(generator *g, icon_node *node, context c)
{
    join j = gen_begin_join(g, c);
    unsigned selectors = 0;

    for (int i = 1; i + 1 < node->count; i += 2)
        selectors |= gen_traits(g, node->children[i]);

    context control = {selectors & MAY_CHANGE ? WANT_VARIABLE : WANT_VALUE, c.fail, true, 0};
    result subject = gen_first_result(g, node->children[0], control);

    for (int i = 2 * select_by_table(g, &j, node, subject) + 1; i + 1 < node->count; i += 2) {
        label next = gen_new_label(g);

        match_selector(g, subject, node->children[i], next);
        gen_alternative(g, &j, node->children[i + 1], c.fail);
        gen_bind(g, next);
    }
    return otherwise(g, &j, node, 1);
}

static void swap_scan(generator *g, const scan *with)
{
    gen_emit(g, OP_SCAN_SWAP, 0)->op.a = (int32_t)with->saved;
}

void gen_swap_scans(generator *g, const scan *outer)
{
    const scan *outermost = NULL;

    for (const scan *s = g->scan; s != outer; s = s->outer)
        outermost = s;
    if (outermost)
        swap_scan(g, outermost);
}

static label swap_scan_then(generator *g, const scan *with, label then)
{
    label start = gen_begin_cold(g);

    swap_scan(g, with);
    gen_end_cold(g, then);
    return start;
}

result gen_scan(generator *g, result subject, icon_node *body, context c)
{
    subject = gen_as_value(g, subject);

    scan inner = {gen_temporaries(g, 2), g->scan};

    gen_operation(g, OP_SCAN, ICON_OP_SCAN, &subject, 1, (context){.into = inner.saved});
    g->scan = &inner;

    /* A variable, even &pos, is read only once the outer environment is back. */
    context within = {c.want == WANT_VALUE ? WANT_VARIABLE : c.want,
                      swap_scan_then(g, &inner, c.fail), c.once, 0};
    result r = gen_expression(g, body, within);

    g->scan = inner.outer;
    swap_scan(g, &inner);
    r.resume = r.resume == within.fail ? c.fail : swap_scan_then(g, &inner, r.resume);
    return r;
}

static result scanning(generator *g, icon_node *node, context c)
{
    result subject =
        gen_expression(g, node->children[0], (context){.want = WANT_VALUE, .fail = c.fail});

    return gen_scan(g, subject, node->children[1], failing_to(c, subject.resume));
}

static result by_kind(generator *g, icon_node *node, context c)
{
    switch (node->kind) {
    case ICON_SEQUENCE:
        return sequence(g, node, c);
    case ICON_CONJUNCTION:
        return conjunction(g, node, c);
    case ICON_ALTERNATION:
        return alternation(g, node, c);
    case ICON_REPEATED:
        return repeated_alternation(g, node, c);
    case ICON_LIMIT:
        return limitation(g, node, c);
    case ICON_NOT:
        return negation(g, node, c);
    case ICON_SCAN:
        return scanning(g, node, c);
    case ICON_IF:
        return conditional(g, node, c);
    case ICON_CASE:
        return selection(g, node, c);
    case ICON_WHILE:
    case ICON_UNTIL:
    case ICON_EVERY:
    case ICON_REPEAT:
    case ICON_SUSPEND:
        return gen_loop(g, node, c);
    case ICON_BREAK:
    case ICON_NEXT:
        return gen_loop_exit(g, node, c);
    default:
        return gen_return(g, node, c);
    }
}

/* In the control clause of an `every`, `next` makes the outermost bounded construct around it
 * fail, which resumes just the generators that have started. */
result gen_control(generator *g, icon_node *node, context c)
{
    loop *around = g->loop;
    bool transparent =
        node->kind >= ICON_CONJUNCTION && node->kind <= ICON_SCAN && node->kind != ICON_NOT;

    if (!around || around->next || transparent)
        return by_kind(g, node, c);
    around->next = c.fail;
    around->iteration = gen_mark(g);

    result r = by_kind(g, node, c);

    around->next = 0;
    return r;
}
