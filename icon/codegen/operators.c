/* Generates the operators that are not assignments. */
#include "codegen/generator.h"

#include "vm/operations.h"

/* The instruction that does an operator's usual cases inline, if there is one. */
static icon_opcode opcode_for(icon_operator op)
{
    switch (op) {
#define INLINE(name)     \
    case ICON_OP_##name: \
        return OP_##name
        INLINE(ADD);
        INLINE(SUBTRACT);
        INLINE(MULTIPLY);
        INLINE(DIVIDE);
        INLINE(REMAINDER);
        INLINE(NEGATE);
        INLINE(NUM_EQ);
        INLINE(NUM_NE);
        INLINE(NUM_LT);
        INLINE(NUM_LE);
        INLINE(NUM_GT);
        INLINE(NUM_GE);
        INLINE(LEX_EQ);
        INLINE(LEX_NE);
        INLINE(LEX_LT);
        INLINE(LEX_LE);
        INLINE(LEX_GT);
        INLINE(LEX_GE);
        INLINE(SAME);
        INLINE(NOT_SAME);
        INLINE(CONCAT);
        INLINE(SIZE);
        INLINE(RANDOM);
#undef INLINE
    case ICON_OP_DEREFERENCE:
        return OP_MOVE;
    default:
        return OP_OPERATOR;
    }
}

static draft *operator_on(generator *g, icon_operator op, result left, result right, context c)
{
    draft *made = gen_operation(g, opcode_for(op), op, (result[]){left, right}, 2, c);

    if (op != ICON_OP_DEREFERENCE)
        made->op.proc = icon_operation_proc(op);
    return made;
}

static result on_values(generator *g, icon_operator op, result left, result right, context c)
{
    return gen_outcome(operator_on(g, op, left, right, c), false, c.fail);
}

static result operand_of(generator *g, icon_node *node, want want, context c)
{
    return gen_expression(g, node->children[0],
                          gen_operand_context(c, want, gen_operator_traits(node->op), c.fail));
}

/* What to ask of `x`, when an element of it is wanted as `c` says: a substring is a variable only
 * if its string is. */
static want container_want(context c)
{
    return c.want == WANT_NOTHING ? WANT_VALUE : c.want;
}

/* An instruction that starts a generator, with slots for its state. */
static draft *stateful(generator *g, icon_opcode opcode, int operation, const result *operands,
                       int count, context c)
{
    gen_temporaries(g, opcode == OP_BANG ? 3 : 2);

    icon_operand state = icon_slot(g->slots - 1);
    draft *made = gen_operation(g, opcode, operation, operands, count, c);

    made->op.flags |= (int32_t)state;
    return made;
}

static result element_generator(generator *g, icon_node *node, context c)
{
    /* Between results the table may change, so an entry's address will not do. */
    result x = operand_of(g, node, c.want == WANT_TARGET ? WANT_VARIABLE : container_want(c), c);
    draft *start = stateful(g, OP_BANG, ICON_OP_BANG, &x, 1, failing_to(c, x.resume));

    start->next = gen_here(g);
    return gen_outcome(start, true, gen_resumer(g, OP_BANG_NEXT, start));
}

result gen_to(generator *g, icon_node *node, context c)
{
    result bounds[3] = {[2].at = (icon_operand)&tenon_onedesc};

    c.fail =
        gen_operands(g, node->children, node->count, WANT_VALUE, WANT_VALUE, MAY_FAIL, c, bounds);
    for (int i = 0; i < node->count; i++)
        bounds[i] = gen_as_value(g, bounds[i]);

    draft *start = stateful(g, OP_TO, ICON_OP_TO, bounds, 3, c);

    return gen_outcome(start, false, gen_resumer(g, OP_TO_NEXT, start));
}

result gen_movement(generator *g, icon_opcode opcode, int operation, icon_node *operand, context c)
{
    result x = gen_expression(g, operand, gen_operand_context(c, WANT_VALUE, MAY_FAIL, c.fail));
    icon_operand old_pos = gen_temporaries(g, 1);
    draft *move = gen_operation(g, opcode, operation, &x, 1, failing_to(c, x.resume));

    move->op.c = old_pos;
    return gen_outcome(move, false, gen_resumer(g, OP_UNDO_MOVE, move));
}

static result null_test(generator *g, icon_node *node, context c)
{
    result x = operand_of(g, node, container_want(c), c);
    icon_operand value = gen_as_value(g, x).at;

    gen_emit(g, node->op == ICON_OP_IS_NULL ? OP_IS_NULL : OP_NOT_NULL, x.resume)->op.b = value;
    return x;
}

static result transmit(generator *g, result value, result target, context c)
{
    result operands[] = {value, gen_as_value(g, target)};
    draft *activate = gen_operation(g, OP_ACTIVATE, ICON_OP_TRANSMIT, operands, 2, c);

    activate->op.d = value.tag;
    return gen_outcome(activate, true, c.fail);
}

result gen_unary(generator *g, icon_node *node, context c)
{
    switch (node->op) {
    case ICON_OP_BANG:
        return element_generator(g, node, c);
    case ICON_OP_TAB_MATCH:
        return gen_movement(g, OP_MATCH, node->op, node->children[0], c);
    case ICON_OP_IS_NULL:
    case ICON_OP_NOT_NULL:
        return null_test(g, node, c);
    default:
        break;
    }

    bool selects = node->op == ICON_OP_RANDOM && wants_variable(c);
    result x = operand_of(g, node, selects ? c.want : WANT_VALUE, c);

    c.fail = x.resume;
    if (node->op == ICON_OP_ACTIVATE)
        return transmit(g, gen_null(0), x, c);
    if (!selects)
        return on_values(g, node->op, x, x, c);
    x = gen_as_variable(g, x);
    return gen_outcome(operator_on(g, node->op, x, x, c), true, c.fail);
}

result gen_apply_binary(generator *g, icon_operator op, result left, result right, context c)
{
    if (op == ICON_OP_TRANSMIT)
        return transmit(g, left, right, c);

    result operands[2];

    operands[0] = gen_as_value(g, left);
    operands[1] = gen_as_value(g, right);
    if (op != ICON_OP_APPLY)
        return on_values(g, op, operands[0], operands[1], c);

    draft *call = gen_operation(g, OP_APPLY, op, operands, 2, c);

    return gen_outcome(call, true, gen_open_call(g, call, c));
}

static want left_want(generator *g, const icon_node *node, int step)
{
    bool early = node->as.steps[step].op != ICON_OP_TRANSMIT &&
                 is_inert(gen_traits(g, node->children[step + 1]));

    return early ? WANT_VALUE : WANT_VARIABLE;
}

result gen_binary(generator *g, icon_node *node, context c)
{
    int steps = node->count - 1;
    unsigned *from = arena_array(g->arena, (size_t)steps + 1, sizeof *from);

    /* The traits of each step with its right operand, and of all those after it. */
    for (int i = steps - 1; i >= 0; i--)
        from[i] = from[i + 1] | gen_operator_traits(node->as.steps[i].op) |
                  gen_traits(g, node->children[i + 1]);

    result left = gen_expression(g, node->children[0],
                                 gen_operand_context(c, left_want(g, node, 0), from[0], c.fail));

    for (int i = 0; i < steps; i++) {
        icon_operator op = node->as.steps[i].op;
        unsigned after = from[i + 1] | gen_operator_traits(op);
        result right = gen_expression(g, node->children[i + 1],
                                      gen_operand_context(c, WANT_VALUE, after, left.resume));
        context step = i == steps - 1 ? failing_to(c, right.resume)
                                      : gen_operand_context(c, left_want(g, node, i + 1),
                                                            from[i + 1], right.resume);

        /* What the steps so far have made is not needed again, unless this one can be redone. */
        if (i > 0 && i < steps - 1 && step.want == WANT_VALUE && !left.indirect &&
            right.resume == left.resume && !(gen_operator_traits(op) & MAY_GENERATE))
            step.into = left.at;
        g->place = node->as.steps[i].place;
        left = gen_apply_binary(g, op, left, right, step);
    }
    return left;
}

result gen_subscript(generator *g, icon_node *node, context c)
{
    result operands[3];
    icon_opcode opcode = node->kind == ICON_SECTION ? OP_SECTION
                         : wants_variable(c)        ? OP_SUBSCRIPT_VARIABLE
                                                    : OP_SUBSCRIPT;

    c.fail = gen_operands(g, node->children, node->count, container_want(c), WANT_VALUE, MAY_FAIL,
                          c, operands);
    for (int i = wants_variable(c); i < node->count; i++)
        operands[i] = gen_as_value(g, operands[i]);
    if (node->kind == ICON_SECTION && node->op != ICON_OP_SECTION)
        operands[2] =
            gen_apply_binary(g, node->op == ICON_OP_SECTION_PLUS ? ICON_OP_ADD : ICON_OP_SUBTRACT,
                             operands[1], operands[2], (context){.want = WANT_VALUE});

    int operation = node->kind == ICON_SECTION ? ICON_OP_SECTION : ICON_OP_SUBSCRIPT;
    draft *made = gen_operation(g, opcode, operation, operands, node->count, c);

    if (operation == ICON_OP_SUBSCRIPT)
        made->op.proc = icon_operation_proc(operation);
    return gen_outcome(made, true, c.fail);
}
