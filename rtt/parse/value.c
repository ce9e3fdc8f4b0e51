/* The forms of a result: a descriptor, C_integer e, string(length, bytes), list(block) and so on.
 */
#include "rtt/parse/parser.h"

static int operand_count(rtt_parser *p, const rtt_kind *kind)
{
    rtt_word word = peek_word(p, 0);

    if (word == WORD_STRING || word == WORD_STRUCT_VAR)
        return 2;
    return kind->wraps_pointer || word == WORD_HANDLE;
}

/* A form is the whole of the value. A C function of the same name comes first. */
static bool at_constructor(rtt_parser *p)
{
    const rtt_symbol *symbol = peek_symbol(p, 0);

    if (peek_kind(p, 1) != '(' || (symbol && symbol->kind == RTT_C_FUNCTION))
        return false;

    int after = peek_kind(p, rtt_skip_group(p, 1));
    return after == ';' || after == ',' || after == ')' || after == '}' || after == RTT_IDENTIFIER;
}

static void parse_constructor(rtt_parser *p, rtt_node *value, int operands)
{
    p->at++;

    int opener = rtt_open(p, '(', "'('");
    p->context.parentheses++;
    add_child(value, rtt_parse_expression(p, STOP_COMMA));
    if (operands == 2) {
        rtt_expect_token(p, ',', "',' and a second operand");
        add_child(value, rtt_parse_expression(p, STOP_COMMA));
    }
    p->context.parentheses--;
    rtt_close(p, opener);
}

rtt_node *rtt_parse_value(rtt_parser *p, unsigned stops)
{
    rtt_node *value = begin_node(p, RTT_VALUE);
    const rtt_kind *kind = peek_binding(p, 0)->kind;

    vector_push(&p->scratch, &p->definition.values, value);
    if (kind && kind->meaning != RTT_AS_DESCRIPTOR) {
        value->type = kind;
        p->at++;
    } else if (kind && at_constructor(p)) {
        int operands = operand_count(p, kind);

        if (operands > 0) {
            value->type = peek_word(p, 0) == WORD_HANDLE ? &rtt_handle_kind : kind;
            parse_constructor(p, value, operands);
            return end_node(p, value);
        }
        if (kind->conversion && !p->after_foreign && !peek_symbol(p, 0))
            rtt_fail(p->unit, peek(p, 0),
                     "%s(...) is not a form of result: write 'C_integer e' or 'C_double e'",
                     kind->name);
    }
    add_child(value, rtt_parse_expression(p, stops));
    return end_node(p, value);
}

/* With no type, it is yielded by a C function. */
static rtt_node *parse_slot(rtt_parser *p, const rtt_type *type, unsigned stops)
{
    /* Where it can be nothing else, it is taken as the form, for the checks to say what is wrong.
     */
    bool is_meant = !type || type->form == RTT_ARRAY_TYPE ||
                    (p->definition.direct && !p->after_foreign && !peek_symbol(p, 0));

    if (!is_meant || !peek_is(p, 0, "array") || !at_constructor(p))
        return rtt_parse_value(p, stops);

    rtt_node *value = begin_node(p, RTT_VALUE);

    value->type = &rtt_array_kind;
    parse_constructor(p, value, 2);
    return end_node(p, value);
}

/* `row` and `array` are forms only where the header declares such a result, or there is none. */
rtt_node *rtt_parse_result(rtt_parser *p)
{
    rtt_definition *function = &p->definition;
    size_t count = function->columns.count, given = 0;
    bool has_header = function->kind == RTT_FUNCTION;

    if ((has_header && count == 0) || !peek_is(p, 0, "row") || !at_constructor(p))
        return parse_slot(p, has_header ? &function->result : NULL, 0);

    rtt_node *row = begin_node(p, RTT_ROW);

    function->direct = has_header;
    p->at++;

    int opener = rtt_open(p, '(', "'('");
    p->context.parentheses++;
    do {
        add_child(row, parse_slot(p, has_header ? rtt_slot_type(function, given % count) : NULL,
                                  STOP_COMMA));
        given++;
    } while (accept_token(p, ','));
    p->context.parentheses--;
    rtt_close(p, opener);
    if (has_header && given != count)
        rtt_fail(p->unit, token_at(p, row->first),
                 "this row has %zu column%s, and the header has %zu", given, given == 1 ? "" : "s",
                 count);
    return end_node(p, row);
}

/* Some systems have a `yield()` of their own, and a file may declare any other. */
bool rtt_at_yield(rtt_parser *p)
{
    return !peek_symbol(p, 0) && peek_kind(p, 1) == '(' && peek_kind(p, 2) != ')';
}

rtt_node *rtt_parse_yield(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    rtt_node *node = begin_node(p, RTT_YIELD);

    if (p->context.code == RTT_IN_CLEANUP)
        rtt_fail(p->unit, peek(p, 0),
                 "'yield' cannot be used in a cleanup, which has no caller to go to");
    if (definition->kind == RTT_FUNCTION && !definition->stackful)
        rtt_fail(
            p->unit, peek(p, 0),
            "'yield' needs a stack of its own: add 'stackful' to the header, or use 'suspend'");
    p->after_yield |= definition->kind != RTT_FUNCTION;
    p->at++;

    int opener = rtt_open(p, '(', "'('");

    p->context.parentheses++;
    node->body = add_child(node, rtt_parse_result(p));
    p->context.parentheses--;
    rtt_close(p, opener);
    vector_push(&p->scratch, &definition->yields, node);
    return end_node(p, node);
}
