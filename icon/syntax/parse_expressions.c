/* Parses expressions, by recursive descent.
 *
 * A rule starts at its first token, and leaves current the one after its last. It never returns
 * NULL: a syntax error leaves through the context's `escape`. No tree grows taller than
 * ICON_MAX_DEPTH, so later passes may recurse. */
#include "syntax/parser.h"

#include <string.h>

#include "support/spelling.h"
#include "syntax/literals.h"

typedef icon_node *grammar_rule(struct parser *parser);

static icon_node *parse_optional(struct parser *parser);
static icon_node *parse_control(struct parser *parser);
static icon_node *parse_created(struct parser *parser, icon_place place, grammar_rule *rule);

/* Operands: names, literals and brackets, with their calls, subscripts and fields. */

static void parse_list(struct parser *parser, grammar_rule *element, int closer, icon_place opening)
{
    do
        icon_add_child(parser, element(parser));
    while (skip(parser, ','));
    icon_expect(parser, closer,
                closer == ')'   ? "',' or ')'"
                : closer == ']' ? "',' or ']'"
                                : "',' or '}'",
                &opening);
}

/* Empty brackets hold nothing, rather than one empty expression. */
static void parse_arguments(struct parser *parser, grammar_rule *element, int closer)
{
    icon_place opening = advance(parser);

    if (!skip(parser, closer))
        parse_list(parser, element, closer, opening);
}

void icon_parse_sequence(struct parser *parser)
{
    do
        icon_add_child(parser, parse_optional(parser));
    while (skip(parser, ';') || current(parser)->starts_statement);
}

/* Brackets around one expression leave no trace in the tree. */
static icon_node *finish_group(struct parser *parser, icon_node_kind kind, icon_place place,
                               size_t mark)
{
    if (icon_mark_children(parser) == mark + 1)
        return vector_pop(&parser->context->unplaced_nodes);
    return icon_finish_node(parser, kind, place, mark);
}

static icon_node *parse_keyword(struct parser *parser)
{
    icon_node *node = icon_new_leaf(parser->context, ICON_KEYWORD, advance(parser));
    const icon_name *name = current(parser)->name;

    if (!name)
        icon_syntax_error(parser, "the name of a keyword", NULL);
    advance(parser);
    for (; node->as.keyword < ICON_KEYWORD_COUNT; node->as.keyword++)
        if (strcmp(name->text, icon_keyword_spelling(node->as.keyword)) == 0)
            return node;

    struct spelling spelling = {.written = name->text};
    for (icon_keyword keyword = 0; keyword < ICON_KEYWORD_COUNT; keyword++)
        spelling_offer(&spelling, icon_keyword_spelling(keyword));
    icon_error(parser->context, node->place, "Invalid keyword: %s%s", name->text,
               spelling_hint(&parser->context->arena, &spelling));
    node->as.keyword = ICON_KEY_NULL;
    return node;
}

static icon_node *parse_field(struct parser *parser, icon_node *value)
{
    icon_node *node = icon_new_node(parser, ICON_FIELD, advance(parser), value, NULL);

    node->as.name = icon_expect_name(parser, "a field name");
    return node;
}

/* Only the linker can tell whether a.b.c starts with a package, so it is given the whole run. */
static icon_node *parse_identifier(struct parser *parser)
{
    icon_node *node = icon_new_leaf(parser->context, ICON_IDENTIFIER, current(parser)->place);
    icon_mention mention = {node, node, parser->in_create};
    bool is_default = current(parser)->kind == TOKEN_DEFAULT;

    node->as.name = current(parser)->name;
    advance(parser);
    if (is_default && !continues_with(parser, '.'))
        icon_syntax_error(parser, "'.' and a global's name after 'default'", NULL);
    while (continues_with(parser, '.'))
        mention.dotted = parse_field(parser, mention.dotted);
    vector_push(parser->context->trees, &parser->draft->mentions, mention);
    return mention.dotted;
}

static icon_node *parse_primary(struct parser *parser)
{
    icon_place place = current(parser)->place;
    icon_node *literal = current(parser)->literal;
    size_t mark = icon_mark_children(parser);

    if (!current(parser)->begins_expression)
        icon_syntax_error(parser, "an expression", NULL);
    switch (current(parser)->kind) {
    case TOKEN_LITERAL:
        advance(parser);
        return literal;
    case TOKEN_NAME:
    case TOKEN_DEFAULT:
        return parse_identifier(parser);
    case TOKEN_OPERATOR:
        return parse_keyword(parser);
    case '(':
        parse_list(parser, parse_optional, ')', advance(parser));
        return finish_group(parser, ICON_CONJUNCTION, place, mark);
    case '[':
        parse_arguments(parser, parse_optional, ']');
        return icon_finish_node(parser, ICON_LIST, place, mark);
    case '{':
        advance(parser);
        icon_parse_sequence(parser);
        icon_expect(parser, '}', "';' or '}'", &place);
        return finish_group(parser, ICON_SEQUENCE, place, mark);
    default:
        return parse_control(parser);
    }
}

static icon_node *parse_created_argument(struct parser *parser)
{
    return parse_created(parser, current(parser)->place, parse_optional);
}

static icon_node *parse_call(struct parser *parser, icon_node *callee, grammar_rule *argument,
                             int closer)
{
    icon_place place = current(parser)->place;
    size_t mark = icon_mark_children(parser);

    icon_add_child(parser, callee);
    parse_arguments(parser, argument, closer);
    return icon_finish_node(parser, ICON_CALL, place, mark);
}

static icon_node *parse_subscripts(struct parser *parser, icon_node *value)
{
    icon_place place = advance(parser);

    do {
        size_t mark = icon_mark_children(parser);

        icon_add_child(parser, value);
        icon_add_child(parser, parse_optional(parser));

        icon_operator op = current(parser)->kind == ':' ? ICON_OP_SECTION : current(parser)->op;
        bool is_section = skip(parser, ':') || skip(parser, TOKEN_SECTION);
        if (is_section)
            icon_add_child(parser, icon_parse_expression(parser));
        value = icon_finish_node(parser, is_section ? ICON_SECTION : ICON_SUBSCRIPT, place, mark);
        value->op = op;
    } while (skip(parser, ','));
    icon_expect(parser, ']', "']'", &place);
    return value;
}

static icon_node *parse_operand(struct parser *parser)
{
    icon_node *node = parse_primary(parser);

    for (;;) {
        if (continues_with(parser, '('))
            node = parse_call(parser, node, parse_optional, ')');
        else if (continues_with(parser, '{'))
            node = parse_call(parser, node, parse_created_argument, '}');
        else if (continues_with(parser, '['))
            node = parse_subscripts(parser, node);
        else if (continues_with(parser, '.'))
            node = parse_field(parser, node);
        else
            return node;
    }
}

/* Prefix and infix operators, by precedence climbing. */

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
        return parse_operand(parser);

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

/* ICON_EMPTY if there is none. */
static icon_node *parse_optional(struct parser *parser)
{
    if (current(parser)->begins_expression)
        return icon_parse_expression(parser);
    return icon_new_leaf(parser->context, ICON_EMPTY, current(parser)->place);
}

/* The expressions that start with a reserved word, and where they may appear. */

static icon_node *nothing(struct parser *parser)
{
    return icon_new_leaf(parser->context, ICON_EMPTY, current(parser)->place);
}

/* What follows return, break and the like, if anything does on the same line. */
static icon_node *parse_trailing(struct parser *parser)
{
    return current(parser)->starts_statement ? nothing(parser) : parse_optional(parser);
}

static bool at_conditional(const struct parser *parser)
{
    return current(parser)->kind == TOKEN_IF || current(parser)->kind == TOKEN_UNLESS;
}

static icon_node *parse_if(struct parser *parser)
{
    icon_place first = current(parser)->place;
    size_t mark = icon_mark_children(parser);
    bool has_else;

    do {
        bool negated = current(parser)->kind == TOKEN_UNLESS;
        icon_place place = advance(parser);
        icon_node *test = icon_parse_expression(parser);

        icon_add_child(parser, negated ? icon_new_node(parser, ICON_NOT, place, test, NULL) : test);
        icon_expect(parser, TOKEN_THEN, "'then'", &place);
        icon_add_child(parser, icon_parse_expression(parser));
        has_else = skip(parser, TOKEN_ELSE);
    } while (has_else && at_conditional(parser));
    if (has_else)
        icon_add_child(parser, icon_parse_expression(parser));
    return icon_finish_node(parser, ICON_IF, first, mark);
}

static icon_node *parse_case(struct parser *parser)
{
    icon_place place = advance(parser);
    size_t mark = icon_mark_children(parser);
    icon_node *otherwise = NULL;

    icon_add_child(parser, icon_parse_expression(parser));
    icon_expect(parser, TOKEN_OF, "'of'", &place);
    icon_expect(parser, '{', "'{'", &place);
    do {
        if (current(parser)->kind == TOKEN_DEFAULT && icon_peek(parser) != '.') {
            if (otherwise)
                icon_error(parser->context, current(parser)->place, "More than one default clause");
            advance(parser);
            icon_expect(parser, ':', "':'", NULL);
            otherwise = icon_parse_expression(parser);
        } else {
            icon_add_child(parser, icon_parse_expression(parser));
            icon_expect(parser, ':', "':'", &place);
            icon_add_child(parser, icon_parse_expression(parser));
        }
    } while (skip(parser, ';') || current(parser)->starts_statement);
    icon_expect(parser, '}', "';' or '}'", &place);
    if (otherwise)
        icon_add_child(parser, otherwise);
    return icon_finish_node(parser, ICON_CASE, place, mark);
}

static icon_node *parse_loop(struct parser *parser, icon_node_kind kind)
{
    icon_place place = advance(parser);
    icon_node *body = NULL;

    parser->loops++;
    icon_node *head = kind == ICON_SUSPEND ? parse_trailing(parser) : icon_parse_expression(parser);
    if (kind != ICON_REPEAT)
        body = skip(parser, TOKEN_DO) ? icon_parse_expression(parser) : nothing(parser);
    parser->loops--;
    return icon_new_node(parser, kind, place, head, body);
}

static void refuse_context(struct parser *parser, const char *reason)
{
    icon_error(parser->context, current(parser)->place, "Invalid context for %s: %s",
               current(parser)->name->text, reason);
}

static icon_node *parse_loop_exit(struct parser *parser, icon_node_kind kind)
{
    if (parser->loops <= 0)
        refuse_context(parser, parser->in_create ? "no loop inside this create holds it"
                                                 : "no loop holds it");

    icon_place place = advance(parser);
    if (kind == ICON_NEXT)
        return icon_new_leaf(parser->context, kind, place);

    /* The value of a break is evaluated outside its loop. */
    parser->loops--;
    icon_node *value = parse_trailing(parser);
    parser->loops++;
    return icon_new_node(parser, kind, place, value, NULL);
}

static icon_node *parse_procedure_exit(struct parser *parser, icon_node_kind kind)
{
    if (parser->in_create)
        refuse_context(parser, "it is inside a create");
    else if (kind == ICON_LINK && !parser->procedure->member)
        refuse_context(parser, "it is not in a method");

    if (kind == ICON_SUSPEND) {
        parser->draft->body.has_suspend = true;
        return parse_loop(parser, kind);
    }

    icon_place place = advance(parser);
    if (kind == ICON_FAIL)
        return icon_new_leaf(parser->context, kind, place);
    return icon_new_node(parser, kind, place, parse_trailing(parser), NULL);
}

static icon_node *parse_created(struct parser *parser, icon_place place, grammar_rule *rule)
{
    int loops = parser->loops;
    bool in_create = parser->in_create;

    parser->draft->body.has_create = true;
    parser->loops = 0;
    parser->in_create = true;
    icon_node *operand = rule(parser);
    parser->loops = loops;
    parser->in_create = in_create;
    return icon_new_node(parser, ICON_CREATE, place, operand, NULL);
}

static icon_node *parse_control(struct parser *parser)
{
    switch (current(parser)->kind) {
    case TOKEN_CASE:
        return parse_case(parser);
    case TOKEN_WHILE:
        return parse_loop(parser, ICON_WHILE);
    case TOKEN_UNTIL:
        return parse_loop(parser, ICON_UNTIL);
    case TOKEN_EVERY:
        return parse_loop(parser, ICON_EVERY);
    case TOKEN_REPEAT:
        return parse_loop(parser, ICON_REPEAT);
    case TOKEN_BREAK:
        return parse_loop_exit(parser, ICON_BREAK);
    case TOKEN_NEXT:
        return parse_loop_exit(parser, ICON_NEXT);
    case TOKEN_RETURN:
        return parse_procedure_exit(parser, ICON_RETURN);
    case TOKEN_SUSPEND:
        return parse_procedure_exit(parser, ICON_SUSPEND);
    case TOKEN_SUCCEED:
        return parse_procedure_exit(parser, ICON_SUCCEED);
    case TOKEN_LINK:
        return parse_procedure_exit(parser, ICON_LINK);
    case TOKEN_FAIL:
        return parse_procedure_exit(parser, ICON_FAIL);
    case TOKEN_CREATE:
        return parse_created(parser, advance(parser), icon_parse_expression);
    default:
        return parse_if(parser);
    }
}
