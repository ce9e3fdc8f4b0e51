/* Parses what operators apply to: names, literals and brackets, with their calls, subscripts and
 * fields. */
#include "syntax/parser.h"

#include <string.h>

#include "support/spelling.h"
#include "syntax/literals.h"

typedef icon_node *grammar_rule(struct parser *parser);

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
        icon_add_child(parser, icon_parse_optional(parser));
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
        parse_list(parser, icon_parse_optional, ')', advance(parser));
        return finish_group(parser, ICON_CONJUNCTION, place, mark);
    case '[':
        parse_arguments(parser, icon_parse_optional, ']');
        return icon_finish_node(parser, ICON_LIST, place, mark);
    case '{':
        advance(parser);
        icon_parse_sequence(parser);
        icon_expect(parser, '}', "';' or '}'", &place);
        return finish_group(parser, ICON_SEQUENCE, place, mark);
    default:
        return icon_parse_control(parser);
    }
}

static icon_node *parse_created_argument(struct parser *parser)
{
    return icon_parse_created(parser, current(parser)->place, icon_parse_optional);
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
        icon_add_child(parser, icon_parse_optional(parser));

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

icon_node *icon_parse_operand(struct parser *parser)
{
    icon_node *node = parse_primary(parser);

    for (;;) {
        if (continues_with(parser, '('))
            node = parse_call(parser, node, icon_parse_optional, ')');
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
