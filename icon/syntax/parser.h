/* The state of the recursive-descent parser, and the steps that all its rules share. */
#ifndef TENON_ICON_PARSER_H
#define TENON_ICON_PARSER_H

#include "syntax/lexer.h"
#include "syntax/report.h"
#include "syntax/unit.h"

struct parser {
    icon_lexer lexer;
    icon_context *context;
    icon_unit *unit;
    icon_procedure *procedure; /* these two are set while a body is parsed */
    icon_draft *draft;
    int depth;
    int loops; /* how many a break could leave */
    bool in_create;
};

/* parser.c */
void icon_start_parser(struct parser *parser, icon_context *context, icon_unit *unit,
                       icon_place start);

/* Says what was expected instead of the current token. `opening` is the token, if any, that began
 * what is unfinished. */
_Noreturn void icon_syntax_error(struct parser *parser, const char *expected,
                                 const icon_place *opening);
void icon_expect(struct parser *parser, int kind, const char *expected, const icon_place *opening);
icon_name *icon_expect_name(struct parser *parser, const char *expected);
int icon_peek(const struct parser *parser);

/* Adds a variable to `variables`. It is an error if `scope`, unless NULL, has that name already. */
void icon_declare_variable(struct parser *parser, const void *scope, icon_variables *variables,
                           icon_variable variable);
void icon_parse_variables(struct parser *parser, const void *scope, icon_variables *variables);

/* A node is built by taking a mark, adding each child and finishing from that mark. */
size_t icon_mark_children(const struct parser *parser);
void icon_add_child(struct parser *parser, icon_node *child);
icon_node *icon_finish_node(struct parser *parser, icon_node_kind kind, icon_place place,
                            size_t mark);

/* A node of one child, or of two if `second` is not NULL. */
icon_node *icon_new_node(struct parser *parser, icon_node_kind kind, icon_place place,
                         icon_node *first, icon_node *second);
_Noreturn void icon_refuse_depth(struct parser *parser, icon_place place);

/* parse_expressions.c */
icon_node *icon_parse_expression(struct parser *parser);
void icon_parse_sequence(struct parser *parser); /* adds one or more children */

static inline const icon_token *current(const struct parser *parser)
{
    return &parser->lexer.token;
}

/* Moves on, and returns the place of the token that was current. */
static inline icon_place advance(struct parser *parser)
{
    icon_place place = current(parser)->place;

    icon_next_token(&parser->lexer);
    return place;
}

static inline bool skip(struct parser *parser, int kind)
{
    if (current(parser)->kind != kind)
        return false;
    advance(parser);
    return true;
}

/* Whether the current token is of this kind, with no semicolon implied before it. */
static inline bool continues_with(const struct parser *parser, int kind)
{
    return current(parser)->kind == kind && !current(parser)->starts_statement;
}

#endif
