/* Parses the expressions that start with a reserved word, and checks where they may appear. */
#include "syntax/parser.h"

#include "syntax/literals.h"

static icon_node *nothing(struct parser *parser)
{
    return icon_new_leaf(parser->context, ICON_EMPTY, current(parser)->place);
}

/* What follows return, break and the like, if anything does on the same line. */
static icon_node *parse_trailing(struct parser *parser)
{
    return current(parser)->starts_statement ? nothing(parser) : icon_parse_optional(parser);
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

icon_node *icon_parse_created(struct parser *parser, icon_place place,
                              icon_node *(*rule)(struct parser *))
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

icon_node *icon_parse_control(struct parser *parser)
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
        return icon_parse_created(parser, advance(parser), icon_parse_expression);
    default:
        return parse_if(parser);
    }
}
