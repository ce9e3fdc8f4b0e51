/* An RTL function: its header, and the parts that follow. */
#include "rtt/parse/parser.h"

static rtt_parameter *declare_parameter(rtt_parser *p, const char *what)
{
    rtt_definition *definition = &p->definition;
    const rtt_symbol *earlier = peek_symbol(p, 0);
    int at = rtt_expect_identifier(p, what);

    if (earlier && earlier->parameter) {
        rtt_error(p->unit, token_at(p, at), "there are two parameters called '%s'",
                  earlier->name->text);
        rtt_note(p->unit, token_at(p, earlier->at), "the first is here");
    }

    rtt_parameter *parameter = arena_new(&p->scratch, rtt_parameter);
    rtt_symbol *symbol = rtt_declare(p, RTT_VARIABLE, at);

    symbol->parameter = parameter;
    symbol->shape = RTT_DESCRIPTOR;
    symbol->c_type = "struct descrip ";
    parameter->at = at;
    parameter->index = (int)definition->parameters.count;
    parameter->meanings[RTT_AS_DESCRIPTOR] = symbol;
    vector_push(&p->scratch, &definition->parameters, parameter);
    return parameter;
}

static void retype(rtt_parameter *parameter, const char *c_type)
{
    parameter->meanings[RTT_AS_DESCRIPTOR]->shape = RTT_SCALAR;
    parameter->meanings[RTT_AS_DESCRIPTOR]->c_type = c_type;
}

static void parse_count(rtt_parser *p, rtt_parameter *rest)
{
    int opener = rtt_open(p, '[', "'['");

    rest->count = declare_parameter(p, "a name for the number of arguments");
    rest->count->counted = rest;
    p->definition.has_rest = true;
    retype(rest, "dptr ");
    retype(rest->count, "int ");
    rtt_close(p, opener);
    if (peek_kind(p, 0) == ',')
        rtt_fail(p->unit, token_at(p, rest->at),
                 "'%s' takes the remaining arguments, so it must be last",
                 rtt_text_at(&p->definition, rest->at));
}

/* A type in the header is the test that an action would make. */
static void apply_type(rtt_parser *p, rtt_parameter *parameter, rtt_node *test)
{
    if (parameter->count || parameter->underef)
        rtt_fail(p->unit, token_at(p, test->first), "%s cannot have a type: convert it in the body",
                 parameter->count ? "a list of arguments" : "an underef parameter");

    test->subject = begin_node(p, RTT_C);
    test->subject->first = parameter->at;
    test->subject->end = parameter->at + 1;
    if (!test->handle && !test->type->conversion)
        test->test = WORD_IS;
    else
        rtt_convert_in_place(p, test);
    parameter->documented = parameter->test = test;
    p->definition.typed = true;
}

static void parse_default(rtt_parser *p, rtt_parameter *parameter)
{
    rtt_node *test = parameter->test;

    if (test && test->test == WORD_CNV) {
        test->test = WORD_DEF;
        test->fallback = rtt_parse_expression(p, STOP_COMMA);
    } else {
        parameter->fallback = rtt_parse_value(p, STOP_COMMA);
    }
    p->definition.typed = true;
}

static void parse_parameter(rtt_parser *p)
{
    bool underef = peek_word(p, 0) == WORD_UNDEREF && peek_kind(p, 1) == RTT_IDENTIFIER;
    rtt_node *test = NULL;

    p->at += underef;
    if (++p->definition.argument_count > RTT_PARAMETER_LIMIT)
        rtt_fail(p->unit, peek(p, 0), "a function may have at most %d parameters",
                 RTT_PARAMETER_LIMIT);
    if (peek_kind(p, 0) == '(' ||
        (peek_kind(p, 0) == RTT_IDENTIFIER && (peek_identifier(p, 1) || peek_kind(p, 1) == '*') &&
         !(peek_starts_line(p, 1) && !peek_binding(p, 0)->kind && !peek_symbol(p, 0)))) {
        test = begin_node(p, RTT_TEST);
        test->test = WORD_CNV;
        rtt_parse_type(p, test);
    }

    rtt_parameter *parameter = declare_parameter(p, "the name of a parameter");
    parameter->underef = underef;
    p->definition.has_underef |= underef;
    if (peek_kind(p, 0) == '[')
        parse_count(p, parameter);
    else if (underef && accept_token(p, RTT_ARROW))
        declare_parameter(p, "a name for the dereferenced value")->copy_of = parameter;
    if (test)
        apply_type(p, parameter, test);
    if (!parameter->count && !underef && accept_token(p, '='))
        parse_default(p, parameter);
    if (test)
        end_node(p, test);
}

static rtt_word parse_content(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    return accept_word(p, WORD_TEXT) || accept_word(p, WORD_BYTES) ? word : WORD_NONE;
}

static void parse_columns(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    int opener = rtt_open(p, '(', "'text', 'bytes' or '(' and the names of columns");

    do {
        rtt_column column = {.at = p->at};

        rtt_expect_token(p, RTT_IDENTIFIER, "the name of a column");
        column.content = parse_content(p);
        if (definition->columns.count == RTT_PARAMETER_LIMIT)
            rtt_fail(p->unit, token_at(p, column.at), "a result may have at most %d columns",
                     RTT_PARAMETER_LIMIT);
        for (size_t i = 0; i < definition->columns.count; i++)
            if (token_at(p, definition->columns.items[i].at)->name == token_at(p, column.at)->name)
                rtt_error(p->unit, token_at(p, column.at), "there are two columns called '%s'",
                          rtt_text_at(definition, column.at));
        vector_push(&p->scratch, &definition->columns, column);
        if (peek_identifier(p, 0) && !peek_starts_line(p, 0))
            rtt_expected(p, "'text', 'bytes', ',' or ')'");
    } while (accept_token(p, ','));
    rtt_close(p, opener);
}

static void parse_promises(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    definition->pure = accept_word(p, WORD_PURE);
    if (accept_word(p, WORD_RETURNS)) {
        definition->content = parse_content(p);
        if (definition->content == WORD_NONE)
            parse_columns(p);
    }
    definition->pure = definition->pure || accept_word(p, WORD_PURE);
}

static void name_function(rtt_parser *p)
{
    p->definition.name = p->at;
    rtt_expect_token(p, RTT_IDENTIFIER, "the function's name");

    const rtt_token *name = token_at(p, p->definition.name);
    rtt_binding *binding = rtt_bind(p, name->name);

    if (binding->definition && !(binding->conditionally_defined && p->definition.conditional)) {
        rtt_error(p->unit, name, "function '%s' is defined twice", name->name->text);
        rtt_note(p->unit, binding->definition, "the first definition is here");
    }
    p->definition.repeated = binding->definition != NULL;
    binding->definition = rtt_allocate(p->unit, sizeof *name);
    *binding->definition = *name;
    binding->conditionally_defined = p->definition.conditional;
}

static void parse_header(rtt_parser *p)
{
    p->at++;
    if (peek_kind(p, 0) == '{') /* Classic Icon's count of results. */
        p->at += rtt_skip_group(p, 0);
    name_function(p);

    int opener = rtt_open(p, '(', "'(' and the parameters");
    if (peek_word(p, 0) == WORD_ARITHMETIC && peek_kind(p, 1) == ')')
        rtt_fail(p->unit, peek(p, 0), "a function with no parameters is written '()'");
    if (peek_kind(p, 0) != ')') {
        do
            parse_parameter(p);
        while (accept_token(p, ','));
    }
    rtt_close(p, opener);
    parse_promises(p);
}

static void parse_declare(rtt_parser *p)
{
    p->context.in_declare = true;
    p->definition.declare = rtt_parse_block_items(p);
    p->context.in_declare = false;
    for (const rtt_node *item = p->definition.declare->child; item; item = item->next)
        if (item->kind != RTT_DECLARATION && item->kind != RTT_C &&
            rtt_kind_at(&p->definition, item->first) != ';')
            rtt_fail(p->unit, token_at(p, item->first),
                     "'declare' holds only declarations: statements go inside 'body { }'");
}

void rtt_parse_function(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    definition->kind = RTT_FUNCTION;
    p->context = (rtt_context){.code = RTT_IN_FUNCTION};
    rtt_open_scope(p);
    parse_header(p);
    p->exposes_macros = p->after_foreign && rtt_may_need_frame(p);
    while (peek_word(p, 0) == WORD_ABSTRACT)
        rtt_parse_action(p);

    rtt_open_scope(p);
    if (accept_word(p, WORD_DECLARE))
        parse_declare(p);
    definition->tree = begin_node(p, RTT_ACTIONS);
    for (rtt_node *action; (action = rtt_parse_action(p));)
        add_child(definition->tree, action);
    end_node(p, definition->tree);
    if (peek_word(p, 0) == WORD_DECLARE)
        rtt_fail(p->unit, peek(p, 0), "'declare' comes once, before the first action");
    if (!definition->tree->child)
        rtt_expected(p, "an action, such as 'body'");
    rtt_parse_ending(p, "an action");
    rtt_close_scope(p);
    rtt_close_scope(p);
    p->context = (rtt_context){.code = RTT_IN_C};
    p->exposes_macros = false;
}
