/* Parses procedures and methods. A body can be skipped, and parsed when it is first wanted. */
#include "syntax/parser.h"

#include <string.h>

#include "syntax/literals.h"

static void begin_body(struct parser *parser, icon_procedure *procedure)
{
    parser->procedure = procedure;
    parser->context->nodes_before_body = parser->context->nodes;
    parser->draft = arena_new(&parser->context->arena, icon_draft);
}

static void parse_locals(struct parser *parser)
{
    const icon_procedure *procedure = parser->procedure;
    icon_body *body = &parser->draft->body;
    icon_variables locals = {0};
    icon_variables statics = {0};

    if (procedure->has_self) {
        icon_name *self = icon_intern(parser->context, "self", strlen("self"));

        icon_declare_variable(parser, body, &locals,
                              (icon_variable){.name = self, .place = procedure->place});
    }
    for (int i = 0; i < procedure->parameter_count; i++)
        icon_declare_variable(parser, body, &locals, procedure->parameters[i]);
    for (;;) {
        if (skip(parser, TOKEN_LOCAL))
            icon_parse_variables(parser, body, &locals);
        else if (skip(parser, TOKEN_STATIC))
            icon_parse_variables(parser, body, &statics);
        else if (!skip(parser, ';'))
            break;
    }
    body->locals = locals.items;
    body->local_count = (int)locals.count;
    body->statics = statics.items;
    body->static_count = (int)statics.count;
}

static void finish_body(struct parser *parser, size_t mark)
{
    icon_body *body = &parser->draft->body;
    icon_node *all = icon_finish_node(parser, ICON_SEQUENCE, parser->procedure->place, mark);

    body->statements = all->children;
    body->statement_count = all->count;
    body->end = current(parser)->place;
    parser->procedure->draft = parser->draft;
}

/* Stops at the `end`. */
static void parse_body(struct parser *parser, icon_procedure *procedure)
{
    size_t mark = icon_mark_children(parser);

    begin_body(parser, procedure);
    parse_locals(parser);

    bool has_initial = skip(parser, TOKEN_INITIAL);
    if (has_initial)
        parser->draft->body.initial = icon_parse_expression(parser);
    if (!has_initial || skip(parser, ';') || current(parser)->starts_statement)
        icon_parse_sequence(parser);

    int kind = current(parser)->kind;
    if (kind == TOKEN_LOCAL || kind == TOKEN_STATIC || kind == TOKEN_INITIAL)
        icon_fatal(parser->context, current(parser)->place,
                   "Syntax error: '%s' must come before the statements of a body",
                   current(parser)->name->text);
    if (kind != TOKEN_END) {
        bool end_is_missing = kind == TOKEN_END_OF_TEXT || kind > TOKEN_NAME;
        icon_syntax_error(parser, "';' or 'end'", end_is_missing ? &procedure->place : NULL);
    }
    finish_body(parser, mark);
}

static void parse_briefly(struct parser *parser, icon_procedure *procedure)
{
    icon_context *context = parser->context;

    context->trees = &context->brief;
    context->brief_trees++;
    parse_body(parser, procedure);
    context->trees = &context->arena;
    procedure->has_brief_tree = true;
}

void icon_drop_tree(icon_context *context, icon_procedure *procedure)
{
    if (procedure->has_brief_tree && --context->brief_trees == 0)
        arena_free(&context->brief);
    procedure->has_brief_tree = false;
}

static void parse_eagerly(struct parser *parser, icon_procedure *procedure)
{
    if (parser->context->nodes < ICON_KEPT_NODES) {
        parse_body(parser, procedure);
        return;
    }
    parse_briefly(parser, procedure);
    icon_drop_tree(parser->context, procedure);
    procedure->draft = NULL;
}

icon_draft *icon_draft_of(icon_context *context, icon_procedure *procedure)
{
    if (!procedure->draft) {
        struct parser parser;

        icon_start_parser(&parser, context, procedure->global->unit, procedure->body_start);
        parse_briefly(&parser, procedure);
    }
    return procedure->draft;
}

static void parse_parameters(struct parser *parser, icon_procedure *procedure)
{
    icon_variables parameters = {0};

    icon_expect(parser, '(', "'('", NULL);
    if (current(parser)->kind != ')') {
        /* No scope: the body checks them for repeats, along with its locals. */
        icon_parse_variables(parser, NULL, &parameters);
        procedure->variadic = skip(parser, '[');
        if (procedure->variadic)
            icon_expect(parser, ']', "']'", NULL);
    }
    procedure->parameters = parameters.items;
    procedure->parameter_count = (int)parameters.count;
    procedure->body_start = parser->lexer.next;
    icon_expect(parser, ')', procedure->variadic ? "')'" : "',' or ')'", NULL);
}

/* Starts after the name. */
icon_procedure *icon_parse_procedure(struct parser *parser, icon_global *global,
                                     icon_member *member)
{
    icon_procedure *procedure = arena_new(&parser->context->arena, icon_procedure);
    unsigned modifiers = member ? member->modifiers : global->modifiers;

    procedure->global = global;
    procedure->member = member;
    procedure->place = member ? member->place : global->place;
    procedure->has_self = member && !(modifiers & ICON_MOD_STATIC);
    parse_parameters(parser, procedure);
    if (modifiers & ICON_MOD_BODILESS)
        return procedure;

    if (parser->unit->eager)
        parse_eagerly(parser, procedure);
    else
        icon_skip_to_end(&parser->lexer);
    icon_expect(parser, TOKEN_END, "'end'", &procedure->place);
    return procedure;
}

void icon_parse_statements(icon_context *context, icon_unit *unit, icon_name *name)
{
    struct parser parser;
    icon_procedure *procedure = arena_new(&context->arena, icon_procedure);

    icon_start_parser(&parser, context, unit, unit->start);
    procedure->place = current(&parser)->place;
    procedure->global = icon_add_global(&parser, ICON_GLOBAL_PROCEDURE, name, procedure->place);
    procedure->global->as.procedure = procedure;

    begin_body(&parser, procedure);
    parse_locals(&parser);
    icon_parse_sequence(&parser);
    icon_expect(&parser, TOKEN_END_OF_TEXT, "';' or the end of the line", NULL);

    icon_node *last = vector_pop(&context->unplaced_nodes);
    if (last->kind != ICON_EMPTY) {
        icon_node *nothing = icon_new_leaf(context, ICON_EMPTY, last->place);

        last = icon_new_node(&parser, ICON_SUSPEND, last->place, last, nothing);
        parser.draft->body.has_suspend = true;
    }
    icon_add_child(&parser, last);
    finish_body(&parser, 0);
}
