/* The top level of a file: C, RTL functions and handle types, in any order. */
#include "rtt/parse/parser.h"

rtt_parser *rtt_new_parser(rtt_unit *unit, rtt_preprocessor *preprocessor)
{
    rtt_parser *p = rtt_allocate(unit, sizeof *p);

    p->unit = unit;
    p->preprocessor = preprocessor;
    p->surveyed.arena = unit->arena;
    rtt_open_window(p);
    rtt_predeclare(p);
    return p;
}

/* C would have a body or a `;` after the parameters. */
static bool at_aggregate(rtt_parser *p, int ahead)
{
    if (!peek_is(p, ahead, "aggregate") || peek_kind(p, ahead + 1) != RTT_IDENTIFIER ||
        peek_kind(p, ahead + 2) != '(')
        return false;

    int after = rtt_skip_group(p, ahead + 2);
    return rtt_at_promise(p, after) || peek_word(p, after) == WORD_DECLARE ||
           peek_word(p, after) == WORD_BODY || peek_is(p, after, "step");
}

/* As C, it would have two types. */
static bool at_constant(rtt_parser *p, int ahead)
{
    return peek_is(p, ahead, "constant") && !rtt_peek_type_name(p, ahead) &&
           peek_kind(p, ahead + 1) == RTT_IDENTIFIER &&
           (peek_kind(p, ahead + 2) == RTT_IDENTIFIER ||
            (peek_kind(p, ahead + 2) == '[' && peek_kind(p, ahead + 4) == RTT_IDENTIFIER));
}

/* Neither `function f(` nor `handle T {` is C, unless the word has been made a type. */
bool rtt_at_rtl_definition(rtt_parser *p, int ahead)
{
    rtt_word word = peek_word(p, ahead);

    if (at_aggregate(p, ahead) || at_constant(p, ahead))
        return true;
    if (word == WORD_HANDLE)
        return peek_identifier(p, ahead + 1) && peek_kind(p, ahead + 2) == '{';
    if (word != WORD_FUNCTION || rtt_peek_type_name(p, ahead))
        return false;
    return peek_kind(p, ahead + 1) == '{' ||
           (peek_kind(p, ahead + 1) == RTT_IDENTIFIER && peek_kind(p, ahead + 2) == '(');
}

/* The optional cleanup of a function or handle, and its `end`. */
void rtt_parse_ending(rtt_parser *p, const char *what_else)
{
    rtt_definition *definition = &p->definition;

    if (accept_word(p, WORD_CLEANUP))
        definition->cleanup = rtt_parse_code(p, RTT_IN_CLEANUP);
    if (accept_word(p, WORD_END))
        return;

    bool plainly_missing = peek_kind(p, 0) == RTT_END || peek_kind(p, 0) == RTT_STRING ||
                           rtt_at_rtl_definition(p, 0) || rtt_is_specifier_word(peek_word(p, 0));
    rtt_report_expected(p, plainly_missing || definition->cleanup
                               ? "'end'"
                               : arena_printf(&p->scratch, "%s or 'end'", what_else));
    rtt_note(p->unit, token_at(p, definition->start), "%s '%s' begins here",
             rtt_text_at(definition, definition->start), rtt_text_at(definition, definition->name));
    rtt_stop(p->unit);
}

static void parse_handle(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    const rtt_symbol *earlier = peek_symbol(p, 1);

    if (earlier && earlier->kind == RTT_HANDLE_TYPE)
        rtt_fail(p->unit, peek(p, 1), "handle '%s' is defined twice", earlier->name->text);
    if (peek_binding(p, 1)->taken_for_c_type)
        rtt_fail(p->unit, peek(p, 1),
                 "handle '%s' must be declared above the functions that use it",
                 peek(p, 1)->name->text);
    definition->kind = RTT_HANDLE;
    definition->name = p->at + 1;
    definition->symbol = rtt_declare(p, RTT_HANDLE_TYPE, definition->name);
    definition->symbol->shape = RTT_SCALAR;
    p->at += 2;

    definition->tree = begin_node(p, RTT_C);
    rtt_parse_members(p, definition->tree);
    end_node(p, definition->tree);
    accept_token(p, ';');

    rtt_open_scope(p);
    rtt_make_visible(p, rtt_new_symbol(p, RTT_VARIABLE, rtt_intern_text(p->unit, "self")));
    rtt_parse_ending(p, "'cleanup'");
    rtt_close_scope(p);
}

static void parse_rtl_definition(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    p->definition.start = p->at;
    if (word == WORD_OPERATOR)
        rtt_fail(p->unit, peek(p, 0), "a plugin cannot define %s: make this a function",
                 peek(p, 0)->name->text[0] == 'o' ? "an operator" : "a keyword");
    if (word == WORD_FUNCTION || at_aggregate(p, 0))
        rtt_parse_function(p);
    else if (at_constant(p, 0))
        rtt_parse_constant(p);
    else if (rtt_at_rtl_definition(p, 0))
        parse_handle(p);
    else
        rtt_expected(p, "'function', 'aggregate', 'constant' or 'handle' after a doc string");
}

rtt_definition *rtt_parse_definition(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    rtt_slide_window(p);
    while (accept_token(p, RTT_STRING))
        continue;
    definition->conditional = p->open_conditionals > 0;

    rtt_word word = peek_word(p, 0);
    bool is_rtl_word =
        (word == WORD_FUNCTION || (word == WORD_OPERATOR && peek_kind(p, 1) == '{')) &&
        !rtt_peek_type_name(p, 0);

    if (p->at > 0 || is_rtl_word || rtt_at_rtl_definition(p, 0)) {
        parse_rtl_definition(p);
    } else if (peek_kind(p, 0) != RTT_END) {
        /* ISO C has no empty declaration, so a stray `;` is dropped. */
        definition->kind = RTT_C_DEFINITION;
        if (!accept_token(p, ';'))
            definition->tree = rtt_parse_declaration(p, RTT_AT_FILE);
    }
    definition->end = p->at;
    return definition;
}
