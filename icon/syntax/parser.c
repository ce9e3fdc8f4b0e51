/* The steps that the parser's rules share. */
#include "syntax/parser.h"

#include "syntax/literals.h"

enum { LONGEST_QUOTATION = 32 };

void icon_start_parser(struct parser *parser, icon_context *context, icon_unit *unit,
                       icon_place start)
{
    *parser = (struct parser){.context = context, .unit = unit};
    context->trees = &context->arena;
    context->unplaced_nodes.count = 0;
    context->unplaced_steps.count = 0;
    icon_lex_from(&parser->lexer, context, start);
}

static const char *describe(struct parser *parser, const icon_token *token)
{
    if (token->kind == TOKEN_END_OF_TEXT)
        return "the end of the file";
    if (token->kind == TOKEN_LITERAL)
        return "a literal";
    if (token->length > LONGEST_QUOTATION)
        return "a name";
    return arena_printf(&parser->context->arena, "%s'%.*s'",
                        token->kind > TOKEN_NAME ? "the reserved word " : "", (int)token->length,
                        token->place.at);
}

void icon_syntax_error(struct parser *parser, const char *expected, const icon_place *opening)
{
    icon_context *context = parser->context;
    const icon_token *token = current(parser);

    context->ran_out = token->kind == TOKEN_END_OF_TEXT;
    if (context->ran_out && context->more_may_follow)
        diag_stop(&context->diagnostics);

    icon_error(context, token->place, "Syntax error: expected %s, but found %s", expected,
               describe(parser, token));
    if (opening && opening->line != token->place.line) {
        icon_note(context, *opening, "what is unfinished begins here");
        if (token->starts_statement && token->kind == TOKEN_OPERATOR)
            icon_note(context, ICON_NOWHERE,
                      "to continue an expression, end the line before with the operator");
    }
    diag_stop(&context->diagnostics);
}

void icon_expect(struct parser *parser, int kind, const char *expected, const icon_place *opening)
{
    if (!skip(parser, kind))
        icon_syntax_error(parser, expected, opening);
}

icon_name *icon_expect_name(struct parser *parser, const char *expected)
{
    icon_name *name = current(parser)->name;

    icon_expect(parser, TOKEN_NAME, expected, NULL);
    return name;
}

int icon_peek(const struct parser *parser)
{
    icon_lexer ahead = parser->lexer;

    icon_next_token(&ahead);
    return ahead.token.kind;
}

void icon_declare_variable(struct parser *parser, const void *scope, icon_variables *variables,
                           icon_variable variable)
{
    icon_symbol *symbol = icon_symbol_of(variable.name);

    if (scope && symbol->declared_in == scope)
        icon_error(parser->context, variable.place, "Local redeclaration: %s is already declared",
                   variable.name->text);
    symbol->declared_in = scope;
    vector_push(&parser->context->arena, variables, variable);
}

void icon_parse_variables(struct parser *parser, const void *scope, icon_variables *variables)
{
    do {
        icon_variable variable = {.place = current(parser)->place};

        variable.name = icon_expect_name(parser, "a name");
        icon_declare_variable(parser, scope, variables, variable);
    } while (skip(parser, ','));
}

size_t icon_mark_children(const struct parser *parser)
{
    return parser->context->unplaced_nodes.count;
}

void icon_add_child(struct parser *parser, icon_node *child)
{
    vector_push(&parser->context->arena, &parser->context->unplaced_nodes, child);
}

void icon_refuse_depth(struct parser *parser, icon_place place)
{
    icon_fatal(parser->context, place, "Expression is nested more than %d deep", ICON_MAX_DEPTH);
}

icon_node *icon_finish_node(struct parser *parser, icon_node_kind kind, icon_place place,
                            size_t mark)
{
    icon_context *context = parser->context;
    icon_node *node = icon_new_leaf(context, kind, place);

    node->count = (int)(context->unplaced_nodes.count - mark);
    node->children = arena_array(context->trees, node->count, sizeof *node->children);
    for (int i = 0; i < node->count; i++) {
        icon_node *child = context->unplaced_nodes.items[mark + i];

        node->children[i] = child;
        if (child->height >= node->height)
            node->height = child->height + 1;
    }
    if (node->height > ICON_MAX_DEPTH)
        icon_refuse_depth(parser, place);
    context->unplaced_nodes.count = mark;
    return node;
}

icon_node *icon_new_node(struct parser *parser, icon_node_kind kind, icon_place place,
                         icon_node *first, icon_node *second)
{
    size_t mark = icon_mark_children(parser);

    icon_add_child(parser, first);
    if (second)
        icon_add_child(parser, second);
    return icon_finish_node(parser, kind, place, mark);
}
