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

/* A second variable that comes with a parameter: a span's length, or a callback's context.
 * Parameters of the same sort that name the same one share it. */
static rtt_parameter *parse_companion(rtt_parser *p, rtt_parameter *owner, const char *c_type,
                                      const char *what)
{
    rtt_symbol *earlier = peek_symbol(p, 0);
    const rtt_parameter *first = earlier && earlier->parameter ? earlier->parameter->counted : NULL;

    if (first && (owner->prototype ? first->prototype != NULL : first->length != NULL)) {
        p->definition.slots[p->at++].symbol = earlier;
        return earlier->parameter;
    }
    if (earlier && earlier->parameter && earlier->parameter != owner && !owner->prototype)
        rtt_fail(p->unit, peek(p, 0),
                 "the length of '%s' comes with it: leave out the parameter '%s'",
                 rtt_text_at(&p->definition, owner->at), earlier->name->text);

    rtt_parameter *companion = declare_parameter(p, what);

    companion->counted = owner;
    companion->position = owner->position;
    retype(companion, c_type);
    return companion;
}

static void parse_length(rtt_parser *p, rtt_parameter *span)
{
    if (peek_kind(p, 0) != '[')
        rtt_fail(p->unit, token_at(p, span->at), "'%s' needs a name for its length, as in '%s[n]'",
                 rtt_text_at(&p->definition, span->at), rtt_text_at(&p->definition, span->at));

    int opener = rtt_open(p, '[', "'['");

    span->length = parse_companion(p, span, "size_t ", "a name for its length");
    rtt_close(p, opener);
}

static void parse_prototype_part(rtt_parser *p, rtt_parameter *callback)
{
    rtt_prototype *prototype = callback->prototype;

    if (peek_is(p, 0, "void") && peek_kind(p, 1) == '*') {
        if (prototype->context)
            rtt_fail(p->unit, peek(p, 0), "a callback has one 'void *', which is its context");
        p->at += 2;
        prototype->context = parse_companion(p, callback, "void *", "a name for its context");
        return;
    }
    if (prototype->count == TENON_PROTOTYPE_LIMIT)
        rtt_fail(p->unit, peek(p, 0), "a callback may have at most %d parameters",
                 TENON_PROTOTYPE_LIMIT);
    prototype->types[prototype->count++] = rtt_parse_prototype_type(p);
    prototype->context_position += !prototype->context;
}

static void parse_prototype(rtt_parser *p, rtt_parameter *callback)
{
    int opener = rtt_open(p, '(', "'('");

    callback->prototype = arena_new(&p->scratch, rtt_prototype);
    p->definition.callback_count++;
    p->at += peek_is(p, 0, "void") && peek_kind(p, 1) == ')';
    if (peek_kind(p, 0) != ')') {
        do
            parse_prototype_part(p, callback);
        while (accept_token(p, ','));
    }
    rtt_close(p, opener);
}

/* A parameter of a C type is a C variable from the start, and is never a descriptor. */
static void apply_c_type(rtt_parser *p, rtt_parameter *parameter)
{
    rtt_type *type = &parameter->type;

    if (type->form == RTT_NUMBER_TYPE && peek_kind(p, 0) == '[')
        type->form = RTT_ARRAY_TYPE;
    if (rtt_is_span(type)) {
        retype(parameter,
               arena_printf(&p->scratch, "%s%s *", type->is_const ? "const " : "", type->c_type));
        parse_length(p, parameter);
    } else if (type->form == RTT_CALLBACK_TYPE) {
        retype(parameter, "void *");
        parse_prototype(p, parameter);
    } else {
        retype(parameter, arena_printf(&p->scratch, "%s ", type->c_type));
    }
    p->definition.typed = true;
    if (!accept_token(p, '='))
        return;
    if (type->form == RTT_ARRAY_TYPE && !peek_is(p, 0, "NULL"))
        rtt_fail(p->unit, peek(p, 0), "an array's default can only be NULL, which has no elements");
    if (type->form == RTT_CALLBACK_TYPE && !peek_is(p, 0, "NULL"))
        rtt_fail(p->unit, peek(p, 0), "a callback's default can only be NULL");
    parameter->fallback = rtt_parse_expression(p, STOP_COMMA);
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

    rtt_type type = underef ? (rtt_type){.form = RTT_UNTYPED} : rtt_parse_parameter_type(p);

    if (type.form != RTT_UNTYPED) {
        /* It needs no test. */
    } else if (peek_kind(p, 0) == '(' ||
               (peek_kind(p, 0) == RTT_IDENTIFIER &&
                (peek_identifier(p, 1) || peek_kind(p, 1) == '*') &&
                !(peek_starts_line(p, 1) && !peek_binding(p, 0)->kind && !peek_symbol(p, 0)))) {
        test = begin_node(p, RTT_TEST);
        test->test = WORD_CNV;
        rtt_parse_type(p, test);
    }

    rtt_parameter *parameter = declare_parameter(p, "the name of a parameter");
    parameter->position = p->definition.argument_count - 1;
    parameter->type = type;
    if (type.form != RTT_UNTYPED) {
        apply_c_type(p, parameter);
        return;
    }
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
    rtt_parse_promises(p);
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

static void parse_actions(rtt_parser *p)
{
    for (rtt_node *action; (action = rtt_parse_action(p));)
        add_child(p->definition.tree, action);
    if (peek_word(p, 0) == WORD_DECLARE)
        rtt_fail(p->unit, peek(p, 0), "'declare' comes once, before the first action");
    if (!p->definition.tree->child)
        rtt_expected(p, "an action, such as 'body'");
}

/* An aggregate's sections, in any order, and then its body. */
static void parse_sections(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    for (;;) {
        rtt_node **section = peek_is(p, 0, "step")     ? &definition->step
                             : peek_is(p, 0, "remove") ? &definition->remove
                             : peek_is(p, 0, "merge")  ? &definition->merge
                                                       : NULL;
        if (!section)
            break;
        if (*section)
            rtt_fail(p->unit, peek(p, 0), "an aggregate has one '%s'", peek(p, 0)->name->text);
        p->at++;
        rtt_open_scope(p);
        if (section == &definition->merge)
            rtt_make_visible(p, rtt_new_symbol(p, RTT_VARIABLE, rtt_intern_text(p->unit, "other")));
        *section = add_child(definition->tree, rtt_parse_code(p, RTT_IN_FUNCTION));
        rtt_close_scope(p);
    }
    if (!definition->step)
        rtt_expected(p, "'step'");
    rtt_expect_word(p, WORD_BODY, "'remove', 'merge' or 'body'");
    add_child(definition->tree, rtt_parse_code(p, RTT_IN_FUNCTION));
}

void rtt_parse_function(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    bool is_aggregate = peek_word(p, 0) != WORD_FUNCTION;

    definition->kind = RTT_FUNCTION;
    definition->role = is_aggregate ? TENON_ROLE_AGGREGATE : TENON_ROLE_NONE;
    definition->direct = is_aggregate;
    p->context = (rtt_context){.code = RTT_IN_FUNCTION};
    rtt_open_scope(p);
    parse_header(p);
    definition->follows_yield = p->after_yield;
    p->exposes_macros = p->after_foreign && (is_aggregate || rtt_may_need_frame(p));
    while (peek_word(p, 0) == WORD_ABSTRACT)
        rtt_parse_action(p);

    rtt_open_scope(p);
    if (accept_word(p, WORD_DECLARE))
        parse_declare(p);
    definition->tree = begin_node(p, RTT_ACTIONS);
    (is_aggregate ? parse_sections : parse_actions)(p);
    end_node(p, definition->tree);
    rtt_parse_ending(p, "an action");
    rtt_close_scope(p);
    rtt_close_scope(p);
    p->context = (rtt_context){.code = RTT_IN_C};
    p->exposes_macros = false;
}

/* The rest of the file may use a constant as C, unless it only gives a name of C's to hosts. */
static void declare_constant(rtt_parser *p, const rtt_node *value)
{
    rtt_definition *definition = &p->definition;
    rtt_name *name = token_at(p, definition->name)->name;

    for (int at = value->first; at < value->end; at++)
        if (token_at(p, at)->name == name)
            return;
    if (definition->result.form == RTT_NUMBER_TYPE ? value->type != NULL
                                                   : !rtt_is_string_literal(definition, value))
        return;
    definition->symbol = rtt_declare(p, RTT_ENUMERATOR, definition->name);
    definition->symbol->spelling = arena_printf(p->unit->arena, "rtt_constant_%s", name->text);
}

/* `constant TYPE NAME = R;` is a pure and parallel function that returns R. */
void rtt_parse_constant(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    definition->kind = RTT_FUNCTION;
    definition->role = TENON_ROLE_CONSTANT;
    p->at++;
    definition->result = rtt_parse_result_type(p, "bool, a C number type, text or bytes");
    definition->direct = definition->typed = definition->pure = definition->parallel = true;
    name_function(p);
    rtt_expect_token(p, '=', "'=' and the value");

    p->context = (rtt_context){.code = RTT_IN_FUNCTION};
    definition->tree = begin_node(p, RTT_ACTIONS);

    rtt_node *result = add_child(definition->tree, begin_node(p, RTT_RETURN));

    result->body = rtt_parse_result(p);
    vector_push(&p->scratch, &definition->jumps, end_node(p, result));
    end_node(p, definition->tree);
    p->context = (rtt_context){.code = RTT_IN_C};
    rtt_expect_semicolon(p, "the value");
    declare_constant(p, result->body);
    if (definition->result.form == RTT_TEXT_TYPE && !result->body->type &&
        !rtt_is_string_literal(definition, result->body))
        result->body->type = rtt_bind(p, rtt_intern_text(p->unit, "C_string"))->kind;
}
