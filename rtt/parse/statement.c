/* C's statements. Chains of `else if` and of labels are lists, so they may be of any length. */
#include <string.h>

#include "rtt/parse/parser.h"

static rtt_node *parse_condition(rtt_parser *p)
{
    int opener = rtt_open(p, '(', "'(' and a condition");

    p->context.parentheses++;
    rtt_node *condition = rtt_parse_expression(p, 0);
    p->context.parentheses--;
    rtt_close(p, opener);
    return condition;
}

static bool always_holds(const rtt_parser *p, const rtt_node *condition)
{
    const char *text = rtt_text_at(&p->definition, condition->first);

    if (condition->end != condition->first + 1)
        return condition->end == condition->first;
    return (text[0] >= '1' && text[0] <= '9') || strcmp(text, "true") == 0;
}

static rtt_node *parse_if(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_IF);

    while (accept_word(p, WORD_IF)) {
        add_child(node, parse_condition(p));
        add_child(node, rtt_parse_statement(p));
        rtt_expose_macro(p, RTT_AT_STATEMENT);
        if (!accept_word(p, WORD_ELSE))
            return end_node(p, node);
    }
    add_child(node, rtt_parse_statement(p));
    return end_node(p, node);
}

/* What follows is repeated, until the caller puts the context back. */
void rtt_begin_loop(rtt_parser *p, rtt_node *loop)
{
    loop->number = p->at;
    p->context.loop_depth++;
    vector_push(&p->scratch, &p->definition.loops, loop);
}

void rtt_parse_loop_body(rtt_parser *p, rtt_node *loop)
{
    p->context.break_target = p->context.continue_target = loop;
    loop->body = rtt_parse_statement(p);
}

static rtt_node *parse_optional_expression(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_C);

    rtt_scan_expression(p, node, 0);
    return end_node(p, node);
}

static void parse_for_head(rtt_parser *p, rtt_node *loop)
{
    int opener = rtt_open(p, '(', "'(' after 'for'");

    rtt_expose_macro(p, RTT_AT_STATEMENT);
    if (rtt_at_declaration(p)) {
        loop->subject = add_child(loop, rtt_parse_declaration(p, RTT_IN_BLOCK));
    } else {
        rtt_scan_expression(p, loop, 0);
        rtt_expect_semicolon(p, "the first clause of 'for'");
    }
    rtt_begin_loop(p, loop);
    loop->stops = always_holds(p, add_child(loop, parse_optional_expression(p)));
    rtt_expect_semicolon(p, "the condition of 'for'");
    rtt_scan_expression(p, loop, 0);
    rtt_close(p, opener);
}

static rtt_node *parse_loop(rtt_parser *p)
{
    rtt_node *loop = begin_node(p, RTT_LOOP);
    rtt_context outer = p->context;

    rtt_open_scope(p);
    if (accept_word(p, WORD_FOR)) {
        parse_for_head(p, loop);
    } else {
        rtt_begin_loop(p, loop);
        loop->tests_last = accept_word(p, WORD_DO);
        if (!loop->tests_last && accept_word(p, WORD_WHILE))
            loop->stops = always_holds(p, add_child(loop, parse_condition(p)));
    }
    rtt_parse_loop_body(p, loop);
    add_child(loop, loop->body);
    if (loop->tests_last) {
        if (!accept_word(p, WORD_WHILE)) {
            rtt_report_expected(p, "'while'");
            rtt_note(p->unit, token_at(p, loop->first), "to end this 'do'");
            rtt_stop(p->unit);
        }
        loop->stops = always_holds(p, add_child(loop, parse_condition(p)));
        rtt_expect_semicolon(p, "'do ... while'");
    }
    rtt_close_scope(p);
    p->context = outer;
    return end_node(p, loop);
}

static rtt_node *parse_switch(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_SWITCH);
    rtt_context outer = p->context;

    p->at++;
    add_child(node, parse_condition(p));
    p->context.break_target = p->context.switch_target = node;
    node->body = add_child(node, rtt_parse_statement(p));
    p->context = outer;
    return end_node(p, node);
}

/* `break` and `continue` in a body must not reach what rtt has put around it. */
static rtt_node *parse_break(rtt_parser *p, rtt_node_kind kind, rtt_node *target)
{
    rtt_node *node = begin_node(p, kind);

    if (!target && !p->after_foreign)
        rtt_error(p->unit, peek(p, 0), "'%s' is not inside a loop%s", peek(p, 0)->name->text,
                  kind == RTT_BREAK ? " or a switch" : "");
    node->target = target;
    if (target && kind == RTT_BREAK)
        target->breaks = true;
    vector_push(&p->scratch, &p->definition.jumps, node);
    p->at++;
    rtt_expect_semicolon(p, kind == RTT_BREAK ? "'break'" : "'continue'");
    return end_node(p, node);
}

static rtt_node *parse_goto(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_GOTO);

    p->at++;
    if (peek_kind(p, 0) == '*')
        rtt_scan_expression(p, node, 0);
    else
        node->number = rtt_expect_identifier(p, "a label");
    rtt_expect_semicolon(p, "'goto'");
    vector_push(&p->scratch, &p->definition.jumps, node);
    return end_node(p, node);
}

static rtt_node *parse_c_return(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_C_RETURN);

    p->at++;

    const rtt_kind *form = peek_binding(p, 0)->kind;
    if (form && form->meaning != RTT_AS_DESCRIPTOR)
        rtt_fail(p->unit, peek(p, 0), "%s makes the result of an RTL function, and this one is C",
                 form->name);
    rtt_scan_expression(p, node, 0);
    rtt_expect_semicolon(p, "the return statement");
    vector_push(&p->scratch, &p->definition.jumps, node);
    return end_node(p, node);
}

/* The names in these are labels, or operands that assembly code may do anything with. */
static rtt_node *parse_extension(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_SIMPLE);

    while (peek_kind(p, 0) == RTT_IDENTIFIER || peek_kind(p, 0) == ',') {
        p->definition.jumps_back |= peek_word(p, 0) == WORD_GOTO;
        p->at++;
    }
    if (peek_kind(p, 0) == '(')
        rtt_scan_group(p, node);
    rtt_expect_semicolon(p, "the statement");
    return end_node(p, node);
}

static rtt_node *parse_macro_statement(rtt_parser *p, int length)
{
    rtt_node *node = begin_node(p, RTT_SIMPLE);
    int next = peek_kind(p, length);

    p->at++;
    p->definition.makes_calls = p->definition.has_foreign_names = true;
    if (length > 1)
        rtt_scan_group(p, node);
    if (next == '{' || (next == RTT_IDENTIFIER && length > 1 && peek_word(p, 0) != WORD_ELSE)) {
        rtt_context outer = p->context;

        node->kind = RTT_LOOP;
        rtt_begin_loop(p, node);
        p->context.region = node;
        rtt_parse_loop_body(p, node);
        add_child(node, node->body);
        p->context = outer;
    }
    return end_node(p, node);
}

static bool at_call_that_never_returns(rtt_parser *p)
{
    const rtt_symbol *symbol = peek_symbol(p, 0);

    if (symbol && !rtt_is_api(symbol))
        return symbol->never_returns && symbol->kind == RTT_C_FUNCTION && peek_kind(p, 1) == '(';
    return peek_word(p, 0) == WORD_NEVER_RETURNS && peek_kind(p, 1) == '(';
}

static rtt_node *parse_expression_statement(rtt_parser *p)
{
    int macro_length = rtt_macro_statement_length(p);
    if (macro_length > 0)
        return parse_macro_statement(p, macro_length);

    rtt_node *node = begin_node(p, RTT_SIMPLE);
    node->stops = at_call_that_never_returns(p);
    p->definition.has_ending |= node->stops;
    rtt_scan_expression(p, node, 0);
    if (p->at == node->first && peek_kind(p, 0) != ';')
        rtt_expected(p, "a statement");
    rtt_expect_semicolon(p, "the expression");
    return end_node(p, node);
}

static bool at_label(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    return word == WORD_CASE || word == WORD_DEFAULT ||
           (peek_identifier(p, 0) && peek_kind(p, 1) == ':' && !rtt_at_test(p));
}

static rtt_node *parse_label(rtt_parser *p)
{
    rtt_node *label = begin_node(p, RTT_LABEL);
    rtt_word word = peek_word(p, 0);

    p->at++;
    label->is_case = word == WORD_CASE || word == WORD_DEFAULT;
    if (word == WORD_CASE)
        add_child(label, rtt_parse_expression(p, STOP_COLON));
    rtt_expect_token(p, ':', "':' after the label");
    if (label->is_case && p->context.switch_target) {
        label->target = p->context.switch_target;
        label->target->has_default |= word == WORD_DEFAULT;
    }
    vector_push(&p->scratch, &p->definition.labels, label);
    return end_node(p, label);
}

static rtt_node *parse_labelled_statement(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_BLOCK);

    while (at_label(p))
        add_child(node, parse_label(p));
    add_child(node, rtt_parse_statement(p));
    return end_node(p, node);
}

static rtt_node *parse_any_statement(rtt_parser *p)
{
    switch (peek_word(p, 0)) {
    case WORD_IF:
        return parse_if(p);
    case WORD_WHILE:
    case WORD_DO:
    case WORD_FOR:
        return parse_loop(p);
    case WORD_SWITCH:
        return parse_switch(p);
    case WORD_BREAK:
        return parse_break(p, RTT_BREAK, p->context.break_target);
    case WORD_CONTINUE:
        return parse_break(p, RTT_CONTINUE, p->context.continue_target);
    case WORD_GOTO:
        return parse_goto(p);
    case WORD_RETURN:
        return p->context.code == RTT_IN_C ? parse_c_return(p) : rtt_parse_return(p);
    case WORD_ASM:
    case WORD_LOCAL_LABEL:
        return parse_extension(p);
    default:
        if (at_label(p))
            return parse_labelled_statement(p);
        return rtt_at_rtl_statement(p) ? rtt_parse_rtl_statement(p) : parse_expression_statement(p);
    }
}

rtt_node *rtt_parse_statement(rtt_parser *p)
{
    rtt_expose_macro(p, RTT_AT_STATEMENT);
    if (peek_kind(p, 0) == '{')
        return rtt_parse_block(p);

    rtt_descend(p);
    rtt_node *statement = parse_any_statement(p);
    ascend(p);
    return statement;
}

/* Whether what stands here belongs outside any block, so that a `}` must be missing. */
static bool at_end_of_block(rtt_parser *p)
{
    switch (peek_word(p, 0)) {
    case WORD_END:
        return peek_kind(p, 1) == RTT_END || peek_kind(p, 1) == RTT_STRING ||
               (peek_kind(p, 1) == RTT_IDENTIFIER && !rtt_peek_type_name(p, 0));
    case WORD_BODY:
    case WORD_CLEANUP:
        return peek_kind(p, 1) == '{';
    default:
        return peek_kind(p, 0) == '}' || peek_kind(p, 0) == RTT_END || rtt_at_rtl_definition(p, 0);
    }
}

/* A block whose names belong to the scope that is already open. */
rtt_node *rtt_parse_block_items(rtt_parser *p)
{
    rtt_node *block = begin_node(p, RTT_BLOCK), *outer = p->context.block;
    int opener = rtt_open(p, '{', "'{'");

    p->context.block = block;
    block->is_body = !outer;
    for (;;) {
        if (rtt_expose_macro(p, RTT_AT_STATEMENT))
            continue;
        if (at_end_of_block(p))
            break;
        if (at_label(p))
            add_child(block, parse_label(p));
        else if (!rtt_at_rtl_statement(p) && rtt_at_declaration(p))
            add_child(block, rtt_parse_declaration(p, RTT_IN_BLOCK));
        else
            add_child(block, rtt_parse_statement(p));
    }
    p->context.block = outer;
    rtt_close(p, opener);
    return end_node(p, block);
}

rtt_node *rtt_parse_block(rtt_parser *p)
{
    rtt_open_scope(p);
    rtt_node *block = rtt_parse_block_items(p);
    rtt_close_scope(p);
    return block;
}

/* A block that is the whole of a C function, a body or a cleanup. */
rtt_node *rtt_parse_code(rtt_parser *p, rtt_code code)
{
    rtt_context outer = p->context;

    p->context = (rtt_context){.code = code, .loop_depth = outer.loop_depth};
    rtt_node *block = rtt_parse_block(p);
    p->context = outer;
    return block;
}
