/* Generates assignments. The value is computed straight into a local where that is safe. */
#include "codegen/generator.h"

#include "vm/operations.h"

static bool is_plain(result target)
{
    return target.tag == D_NamedVar;
}

/* The slot that a value for `target` may be computed into, or 0. */
static icon_operand slot_of(result target)
{
    return is_plain(target) && target.at < 0 ? target.at : 0;
}

static void assign(generator *g, icon_operator op, result target, result value, label fail)
{
    if (is_plain(target)) {
        gen_move(g, target.at, value);
        return;
    }

    result operands[2];

    operands[0] = gen_as_variable(g, target);
    operands[1] = gen_as_value(g, value);
    gen_operation(g, OP_ASSIGN, op, operands, 2, (context){.fail = fail, .into = icon_slot(0)});
}

/* An entry's address is as good as its key only if the variable is used at once, and only once. */
static result target_of(generator *g, icon_node *node, context c)
{
    unsigned value = gen_traits(g, node->children[1]);
    unsigned own = gen_assignment_traits(node->children[0]) | gen_operator_traits(node->op);
    bool prompt = is_inert(value) && !(own & MAY_GENERATE) && node->op != ICON_OP_TRANSMIT &&
                  (c.want == WANT_NOTHING || c.want == WANT_VALUE);

    return gen_expression(
        g, node->children[0],
        gen_operand_context(c, prompt ? WANT_TARGET : WANT_VARIABLE, value | own, c.fail));
}

static result source_of(generator *g, icon_node *node, result target, icon_operand into, context c)
{
    unsigned own = gen_assignment_traits(node->children[0]) | gen_operator_traits(node->op);
    context source = gen_operand_context(c, WANT_VALUE, own, target.resume);

    source.into = into;
    return gen_expression(g, node->children[1], source);
}

static result resumed_at(result r, label resume)
{
    r.resume = resume;
    return r;
}

/* Nothing can tell whether this is evaluated before or after its neighbour. */
static bool is_leaf(const icon_node *node)
{
    return node->kind < ICON_KEYWORD || node->kind == ICON_LOCAL || node->kind == ICON_STATIC ||
           node->kind == ICON_GLOBAL;
}

static result store_element(generator *g, icon_node *node, context c)
{
    icon_node *element = node->children[0];
    result operands[3];

    c.fail = gen_operands(g, element->children, 2, WANT_TARGET, WANT_VALUE, MAY_FAIL, c, operands);
    operands[2] = gen_expression(g, node->children[1], (context){.want = WANT_VALUE});
    gen_operation(g, OP_SUBSCRIPT_STORE, ICON_OP_SUBSCRIPT, operands, 3, c);
    return gen_null(c.fail);
}

static result store_field(generator *g, icon_node *node, context c)
{
    result operands[2];

    operands[0] = gen_receiver(g, node->children[0], gen_operand_context(c, WANT_VALUE, 0, c.fail));
    c.fail = operands[0].resume;
    operands[1] = gen_expression(g, node->children[1], (context){WANT_VALUE, c.fail, true, 0});
    gen_operation(g, OP_FIELD_STORE, ICON_NO_OPERATION, operands, 2, c)->op.field =
        gen_field_site(node->children[0]);
    return gen_null(c.fail);
}

static result simple_assignment(generator *g, icon_node *node, context c)
{
    icon_node *left = node->children[0], *right = node->children[1];
    bool is_field = gen_has_receiver(g, left);

    if (c.want == WANT_NOTHING && left->kind == ICON_SUBSCRIPT && is_leaf(right))
        return store_element(g, node, c);
    if (c.want == WANT_NOTHING && is_field && !(gen_traits(g, right) & ~MAY_BE_VARIABLE))
        return store_field(g, node, c);

    result target = target_of(g, node, c);
    result value = source_of(g, node, target, slot_of(target), c);

    assign(g, node->op, target, value, value.resume);
    return resumed_at(target, value.resume);
}

static result reversible_assignment(generator *g, icon_node *node, context c)
{
    result target = target_of(g, node, c);
    result value = source_of(g, node, target, 0, c);
    result old = {.at = gen_temporaries(g, 1)};

    if (!is_plain(target))
        target = gen_as_variable(g, target);
    gen_move(g, old.at, target);
    assign(g, node->op, target, value, value.resume);

    label undo = gen_begin_cold(g);

    assign(g, node->op, target, old, value.resume);
    gen_end_cold(g, value.resume);
    return resumed_at(target, undo);
}

static result exchange(generator *g, icon_node *node, context c)
{
    result operands[2];

    c.fail =
        gen_operands(g, node->children, 2, WANT_VARIABLE, WANT_VARIABLE, MAY_FAIL, c, operands);
    if (node->op == ICON_OP_REVERSIBLE_SWAP)
        return gen_call_builtin_generator(g, icon_operation_proc(node->op), operands, 2, c);

    result variables[2];

    variables[0] = gen_as_variable(g, operands[0]);
    variables[1] = gen_as_variable(g, operands[1]);
    gen_operation(g, OP_SWAP, node->op, variables, 2, (context){WANT_VARIABLE, c.fail, true, 0})
        ->op.proc = icon_operation_proc(node->op);
    return resumed_at(operands[0], c.fail);
}

result gen_assignment(generator *g, icon_node *node, context c)
{
    if (node->op == ICON_OP_ASSIGN)
        return simple_assignment(g, node, c);
    if (node->op == ICON_OP_REVERSIBLE_ASSIGN)
        return reversible_assignment(g, node, c);
    return exchange(g, node, c);
}

/* Adds small numbers where they lie, and then skips the general code that follows. */
static label add_in_place(generator *g, result target, result amount)
{
    draft *add = gen_emit(g, OP_ADD_TO, 0);

    add->op.b = target.at;
    add->op.c = amount.at;
    return add->next = gen_new_label(g);
}

result gen_augmented(generator *g, icon_node *node, context c)
{
    if (node->op == ICON_OP_AND)
        return simple_assignment(g, node, c);

    result target = target_of(g, node, c), value;
    context update =
        gen_operand_context(c, WANT_VALUE, gen_assignment_traits(node->children[0]), 0);
    label done = 0;

    if (node->op == ICON_OP_SCAN) {
        value = gen_scan(g, target, node->children[1], failing_to(update, target.resume));
    } else {
        result right = source_of(g, node, target, 0, c);

        if (node->op == ICON_OP_ADD && target.indirect)
            done = add_in_place(g, target, right);
        update.into = slot_of(target);
        value = gen_apply_binary(g, node->op, target, right, failing_to(update, right.resume));
    }
    assign(g, ICON_OP_ASSIGN, target, value, value.resume);
    if (done)
        gen_bind(g, done);
    return resumed_at(target, value.resume);
}
