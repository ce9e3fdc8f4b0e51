/* Parses prefix and infix operators, by precedence climbing. */
#include "syntax/parser.h"

#include <string.h>

#include "syntax/literals.h"

static icon_node *parse_from(struct parser *parser, icon_level loosest);

static icon_level next_level(const struct parser *parser)
{
    return current(parser)->starts_statement ? LEVEL_NONE : current(parser)->level;
}

static icon_node *apply_prefix(struct parser *parser, icon_place place, icon_node *operand)
{
    if (*place.at == '|')
        return icon_new_node(parser, ICON_REPEATED, place, operand, NULL);

    icon_node *node = icon_new_node(parser, ICON_UNARY, place, operand, NULL);
    while (*icon_operator_spelling(node->op) != *place.at)
        node->op++;
    return node;
}

static icon_node *parse_prefixed(struct parser *parser)
{
    const icon_token *token = current(parser);

    if (token->kind == TOKEN_NOT) {
        icon_place place = advance(parser);
        return icon_new_node(parser, ICON_NOT, place, parse_from(parser, LEVEL_PREFIX), NULL);
    }
    if (token->kind != '.' &&
        (token->kind != TOKEN_OPERATOR || !token->begins_expression || token->op == ICON_OP_AND))
        return icon_parse_operand(parser);

    /* In front of an operand, a token such as ~=== is one operator for each character. */
    size_t length = token->length;
    icon_place place = advance(parser);
    icon_node *node = parse_from(parser, LEVEL_PREFIX);
    for (place.at += length; length > 0; length--) {
        place.at--;
        node = apply_prefix(parser, place, node);
    }
    return node;
}

/* a & b & c, or a | b | c */
static icon_node *parse_run(struct parser *parser, icon_node_kind kind, icon_node *first)
{
    icon_level level = next_level(parser);
    icon_place place = current(parser)->place;
    size_t mark = icon_mark_children(parser);

    icon_add_child(parser, first);
    while (next_level(parser) == level) {
        advance(parser);
        icon_add_child(parser, parse_from(parser, level + 1));
    }
    return icon_finish_node(parser, kind, place, mark);
}

static bool at_limitation(const struct parser *parser)
{
    return current(parser)->kind == TOKEN_OPERATOR && *current(parser)->place.at == '\\';
}

/* a + b - c. A power takes all that follows as its exponent, so it has only the one step. */
static icon_node *parse_chain(struct parser *parser, icon_node *first)
{
    icon_context *context = parser->context;
    icon_level level = next_level(parser);
    size_t first_step = context->unplaced_steps.count;
    size_t mark = icon_mark_children(parser);

    icon_add_child(parser, first);
    while (next_level(parser) == level && !at_limitation(parser)) {
        icon_step step = {current(parser)->op, current(parser)->place};

        vector_push(&context->arena, &context->unplaced_steps, step);
        advance(parser);
        icon_add_child(parser, parse_from(parser, level == LEVEL_POWER ? level : level + 1));
    }

    size_t count = context->unplaced_steps.count - first_step;
    icon_step *steps = arena_array(context->trees, count, sizeof *steps);
    memcpy(steps, context->unplaced_steps.items + first_step, count * sizeof *steps);
    context->unplaced_steps.count = first_step;

    icon_node *node = icon_finish_node(parser, ICON_BINARY, steps[count - 1].place, mark);
    node->op = steps[count - 1].op;
    node->as.steps = steps;
    return node;
}

static icon_node *parse_pair(struct parser *parser, icon_node_kind kind, icon_node *left,
                             icon_level right_level)
{
    icon_operator op = current(parser)->op;
    icon_place place = advance(parser);
    icon_node *node = icon_new_node(parser, kind, place, left, parse_from(parser, right_level));

    node->op = op;
    return node;
}

static icon_node *parse_to(struct parser *parser, icon_node *first)
{
    icon_place place = advance(parser);
    size_t mark = icon_mark_children(parser);

    icon_add_child(parser, first);
    icon_add_child(parser, parse_from(parser, LEVEL_ALTERNATE));
    if (skip(parser, TOKEN_BY))
        icon_add_child(parser, parse_from(parser, LEVEL_ALTERNATE));
    return icon_finish_node(parser, ICON_TO, place, mark);
}

static icon_node *parse_infix(struct parser *parser, icon_node *left)
{
    switch (next_level(parser)) {
    case LEVEL_AND:
        return parse_run(parser, ICON_CONJUNCTION, left);
    case LEVEL_SCAN:
        return parse_pair(parser, ICON_SCAN, left, LEVEL_ASSIGN);
    case LEVEL_ASSIGN:
        return parse_pair(parser,
                          current(parser)->kind == TOKEN_AUGMENTED ? ICON_AUGMENTED : ICON_ASSIGN,
                          left, LEVEL_ASSIGN);
    case LEVEL_TO:
        return parse_to(parser, left);
    case LEVEL_ALTERNATE:
        return parse_run(parser, ICON_ALTERNATION, left);
    default:
        return at_limitation(parser) ? parse_pair(parser, ICON_LIMIT, left, LEVEL_PREFIX)
                                     : parse_chain(parser, left);
    }
}

/* Every cycle in the grammar passes through here, so this is where recursion is bounded. */
static icon_node *parse_from(struct parser *parser, icon_level loosest)
{
    if (++parser->depth > ICON_MAX_DEPTH)
        icon_refuse_depth(parser, current(parser)->place);

    icon_node *node = parse_prefixed(parser);
    while (next_level(parser) >= loosest)
        node = parse_infix(parser, node);
    parser->depth--;
    return node;
}

icon_node *icon_parse_expression(struct parser *parser)
{
    return parse_from(parser, LEVEL_AND);
}

icon_node *icon_parse_optional(struct parser *parser)
{
    if (current(parser)->begins_expression)
        return icon_parse_expression(parser);
    return icon_new_leaf(parser->context, ICON_EMPTY, current(parser)->place);
}
