/* Expressions, which pass through as balanced tokens. The scan ties identifiers to symbols, parses
 * the RTL and the statements inside, and leaves the rest to the C compiler. */
#include "rtt/parse/parser.h"

enum { MOST_CALLEE_PREFIX = 8 }; /* of `(` and `*` before a callback's name */

static int previous_kind(const rtt_parser *p, int at)
{
    return at > 0 ? token_at(p, at - 1)->kind : RTT_END;
}

static bool follows_selector(const rtt_parser *p)
{
    return rtt_selects_member(previous_kind(p, p->at));
}

static void scan_statement_expression(rtt_parser *p, rtt_node *parent)
{
    rtt_context outer = p->context;

    p->context.region = begin_node(p, RTT_BLOCK);
    p->context.parentheses = 0;
    add_child(parent, rtt_parse_block(p));
    p->context = outer;
}

static void scan_group(rtt_parser *p, rtt_node *parent, bool is_call)
{
    int bracket = peek_kind(p, 0);
    int opener = rtt_open(p, bracket, "a bracket");

    p->context.parentheses += bracket == '(';
    if (bracket == '(' && !is_call && peek_kind(p, 0) == '{')
        scan_statement_expression(p, parent);
    rtt_scan_expression(p, parent, 0);

    /* Only the argument of a header's macro can hold a block, which is copied as it stands. */
    while (bracket == '{' && p->context.parentheses > 0 &&
           (peek_kind(p, 0) == ';' || rtt_is_statement_word(peek_word(p, 0)))) {
        p->at++;
        rtt_scan_expression(p, parent, 0);
    }
    p->context.parentheses -= bracket == '(';
    rtt_close(p, opener);
}

void rtt_scan_group(rtt_parser *p, rtt_node *parent)
{
    scan_group(p, parent, true);
}

/* Whether the type that ends just before `close` is plainly not an array. */
static bool is_no_array(const rtt_parser *p, int close)
{
    const rtt_slot *last = &p->definition.slots[close - 1];

    return last->token.kind == '*' || last->token.name->keyword == WORD_ARITHMETIC ||
           rtt_word_at(&p->definition, close - 2) == WORD_STRUCT ||
           (last->symbol && last->symbol->shape != RTT_OPAQUE);
}

/* Whether a compound literal's `{` is next, and more than its value may be used. */
static bool at_addressed_literal(rtt_parser *p, int opener)
{
    if (p->context.code != RTT_IN_FUNCTION || peek_kind(p, 0) != '{')
        return false;

    rtt_word before = rtt_word_at(&p->definition, opener - 1);
    int after = peek_kind(p, rtt_skip_group(p, 0));
    bool is_copied = previous_kind(p, opener) == '=' || before == WORD_SUSPEND;

    return !rtt_is_statement_word(before) &&
           !(is_copied && is_no_array(p, p->at - 1) && after != '.' && after != '[');
}

static void scan_parenthesised(rtt_parser *p, rtt_node *parent)
{
    rtt_node group = {.kind = RTT_LITERAL, .first = p->at};
    int before = previous_kind(p, p->at);

    p->definition.makes_calls |= before == ')' || before == ']';
    scan_group(p, &group, false);
    if (!at_addressed_literal(p, group.first)) {
        for (rtt_node *child = group.child; child; child = child->next)
            add_child(parent, child);
        return;
    }

    rtt_node *literal = add_child(parent, arena_new(&p->scratch, rtt_node));
    *literal = group;
    literal->number = p->at;
    literal->target = p->context.in_declare ? NULL : p->context.block;
    scan_group(p, literal, false);
    vector_push(&p->scratch, &p->definition.literals, end_node(p, literal));
}

/* The second argument is a member, whatever else has its name. */
static void scan_offsetof(rtt_parser *p, rtt_node *parent)
{
    int opener = rtt_open(p, '(', "'('");

    rtt_scan_expression(p, parent, STOP_COMMA);
    if (accept_token(p, ',') && accept_token(p, RTT_IDENTIFIER))
        rtt_scan_expression(p, parent, 0);
    rtt_close(p, opener);
}

static rtt_node *parse_new(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_NEW);

    node->symbol = peek_symbol(p, 1);
    vector_push(&p->scratch, &p->definition.news, node);
    p->at += 2;
    return end_node(p, node);
}

static bool at_callable(rtt_parser *p)
{
    return !peek_symbol(p, 0) && peek_kind(p, 1) == '(' && peek_kind(p, 2) == RTT_IDENTIFIER &&
           peek_kind(p, 3) == ')' && (peek_binding(p, 2)->definition || !rtt_peek_variable(p, 2));
}

static rtt_node *parse_callable(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_CALLABLE);

    node->number = p->at + 2;
    vector_push(&p->scratch, &p->definition.callables, node);
    p->at += 4;
    return end_node(p, node);
}

/* Returns NULL unless one of RTL's expressions starts here. */
static rtt_node *parse_rtl_operand(rtt_parser *p)
{
    switch (peek_word(p, 0)) {
    case WORD_IS:
    case WORD_CNV:
    case WORD_DEF:
        return rtt_at_test(p) ? rtt_parse_test(p, false) : NULL;
    case WORD_NEW:
        if (peek_symbol(p, 1) && peek_symbol(p, 1)->kind == RTT_HANDLE_TYPE)
            return parse_new(p);
        if (peek_identifier(p, 1) && !peek_starts_line(p, 1) && !peek_symbol(p, 0))
            rtt_fail(p->unit, peek(p, 1), "'%s' is not a handle type", peek(p, 1)->name->text);
        return NULL;
    case WORD_CALLABLE:
        return at_callable(p) ? parse_callable(p) : NULL;
    case WORD_YIELD:
        return rtt_at_yield(p) ? rtt_parse_yield(p) : NULL;
    default:
        return NULL;
    }
}

static bool at_last_arguments(rtt_parser *p)
{
    return peek_kind(p, 0) == '(' && peek_word(p, rtt_skip_group(p, 0)) == WORD_DO;
}

static void refuse_nested_form(rtt_parser *p)
{
    const rtt_kind *kind = peek_binding(p, 0)->kind;
    int next = peek_kind(p, 1);

    if (kind && kind->meaning != RTT_AS_DESCRIPTOR &&
        (peek_identifier(p, 1) || next == RTT_NUMBER || next == RTT_STRING))
        rtt_fail(p->unit, peek(p, 0), "'%s e' can only be a whole result, and not part of one",
                 kind->name);
}

/* It is not a function, nor a later argument of a macro, which may be the name of a member. */
static bool may_be_variable(rtt_parser *p)
{
    return peek_kind(p, 1) != '(' && !(p->after_foreign && previous_kind(p, p->at) == ',');
}

static void refuse_local_of_body(rtt_parser *p)
{
    const rtt_symbols *locals = &p->definition.locals;

    for (size_t i = 0; i < locals->count; i++) {
        if (locals->items[i]->name == peek(p, 0)->name && locals->items[i]->kind == RTT_VARIABLE &&
            locals->items[i]->declarator) {
            rtt_error(p->unit, peek(p, 0), "a cleanup cannot see '%s': move it to 'declare { }'",
                      peek(p, 0)->name->text);
            rtt_note(p->unit, token_at(p, locals->items[i]->at), "it is declared here");
            rtt_stop(p->unit);
        }
    }
}

/* In a macro that rtt has expanded, a name like one of the API's may be a third party's. */
static bool is_a_headers_own(rtt_parser *p)
{
    const rtt_binding *binding = peek_binding(p, 0);

    return peek(p, 0)->flags & RTT_FROM_HEADER && binding->api->spelling &&
           !binding->used_by_header;
}

/* Whether a setjmp is made each time that control passes the statement that it stands in. */
static bool is_unconditional(const rtt_parser *p, int at)
{
    int first = at, depth = 0;

    for (int kind; (kind = previous_kind(p, first)) != ';' && kind != '{' && kind != '}'; first--)
        depth += rtt_depth_change(kind);
    for (int i = first; i < at; i++)
        if (rtt_is_statement_word(rtt_word_at(&p->definition, i)) && (i > first || depth == 0))
            return false;
    return rtt_word_at(&p->definition, first) != WORD_ELSE;
}

/* Notes a call that may be a setjmp, or may jump to one. */
static void note_call(rtt_parser *p, int at, const rtt_symbol *symbol)
{
    rtt_definition *definition = &p->definition;
    rtt_word word = rtt_word_at(definition, at);

    definition->calls_own_header |= !symbol && word == WORD_NONE && p->surveyed.entries.count > 0;
    if (p->context.code != RTT_IN_FUNCTION || rtt_is_api(symbol) || rtt_is_reserved_word(word))
        return;
    if (word == WORD_SETJMP) {
        rtt_node *call = begin_node(p, RTT_C);

        call->first = at;
        call->target = is_unconditional(p, at) ? p->context.block : NULL;
        vector_push(&p->scratch, &definition->setjmps, call);
    } else {
        vector_push(&p->scratch, &definition->calls, at);
    }
}

/* Parses the name of a typed callback, or a call of one, which may be spelt as `(*f)(x)`. Returns
 * NULL unless one starts here. */
static rtt_node *parse_callback(rtt_parser *p)
{
    int name = 0, open = 0;

    if (p->definition.callback_count == 0)
        return NULL;
    for (; peek_kind(p, name) == '(' || peek_kind(p, name) == '*'; name++) {
        open += peek_kind(p, name) == '(';
        if (name == MOST_CALLEE_PREFIX)
            return NULL;
    }

    rtt_symbol *symbol = peek_symbol(p, name);
    int end = name + 1;

    if (!symbol || !symbol->parameter || !symbol->parameter->prototype)
        return NULL;
    for (; open > 0 && peek_kind(p, end) == ')'; end++)
        open--;
    if (open > 0 || (name > 0 && peek_kind(p, end) != '('))
        return NULL;

    rtt_node *node = begin_node(p, RTT_CALLBACK);

    node->parameter = symbol->parameter;
    p->definition.slots[p->at + name].symbol = symbol;
    p->definition.makes_calls = true;
    p->at += end;
    node->number = p->at;
    if (peek_kind(p, 0) == '(')
        scan_group(p, node, false);
    else
        vector_push(&p->scratch, &p->definition.uncalled, node->first);
    return end_node(p, node);
}

/* Returns whether what it has scanned is surely an operand, as a cast is not. */
static bool scan_from_parenthesis(rtt_parser *p, rtt_node *parent)
{
    rtt_node *call = parse_callback(p);

    if (call)
        return add_child(parent, call);
    scan_parenthesised(p, parent);
    return false;
}

/* Scans a name, with its arguments if it is called. Returns whether that is surely an operand. */
static bool scan_name(rtt_parser *p, rtt_node *parent, unsigned stops)
{
    int at = p->at;
    rtt_word word = peek_word(p, 0);
    rtt_symbol *symbol = NULL;
    bool is_member = follows_selector(p);

    if (!is_member) {
        rtt_node *operand = word == WORD_NONE ? NULL : parse_rtl_operand(p);

        if (operand || (operand = parse_callback(p)))
            return add_child(parent, operand);
        if (word == WORD_STRUCT || word == WORD_ENUM) {
            rtt_parse_tag(p, parent, &(rtt_specifiers){0});
            return false;
        }
        symbol = peek_symbol(p, 0);
        if (rtt_is_api(symbol) && (rtt_peek_type_name(p, 0) || is_a_headers_own(p)))
            symbol = NULL;
        if (symbol && symbol->kind == RTT_TYPE)
            refuse_nested_form(p);
        if (!symbol && p->context.code == RTT_IN_CLEANUP && may_be_variable(p))
            refuse_local_of_body(p);
        p->definition.slots[at].symbol = symbol;
        p->definition.has_foreign_names |= !symbol && word == WORD_NONE && p->after_foreign;
        if (word == WORD_ALLOCA && !symbol && p->context.code == RTT_IN_FUNCTION)
            vector_push(&p->scratch, &p->definition.allocas, at);
        if (symbol && symbol->maybe_foreign)
            vector_push(&p->scratch, &p->definition.maybe_foreign, symbol);
    }

    bool is_operand = is_member || (symbol && !rtt_peek_type_name(p, 0));
    p->at++;
    if (peek_kind(p, 0) != '(' || (stops & STOP_ARGUMENTS && at_last_arguments(p)))
        return is_operand;
    if (word == WORD_OFFSETOF) {
        scan_offsetof(p, parent);
        return true;
    }
    note_call(p, at, symbol);
    if (!rtt_is_reserved_word(word) && !(symbol && symbol->kind == RTT_API_MACRO))
        p->definition.makes_calls = true;
    scan_group(p, parent, !symbol && !rtt_is_reserved_word(word) && p->after_foreign);
    if (symbol && symbol->unchecked && peek_kind(p, 0) == '=')
        p->definition.slots[at].symbol = symbol->unchecked;
    return is_operand;
}

/* Whether the word here starts something new, so that a `;` or a bracket must be missing. */
static bool word_ends_expression(rtt_parser *p, unsigned stops, bool after_operand)
{
    rtt_word word = peek_word(p, 0);

    if (rtt_is_statement_word(word) || (word == WORD_OF && stops & STOP_OF && after_operand))
        return true;
    if (after_operand && peek_starts_line(p, 0))
        return true;
    return word != WORD_NONE && (previous_kind(p, p->at) == ')' || after_operand) &&
           (rtt_at_rtl_statement(p) || word == WORD_THEN || (word == WORD_OF && stops & STOP_OF));
}

/* `&&label` is GNU C's address of a label. */
static bool at_label_address(rtt_parser *p)
{
    int before = previous_kind(p, p->at);

    return before == '=' || before == ',' || before == '{' || before == '(' || before == '?' ||
           before == ':';
}

void rtt_scan_expression(rtt_parser *p, rtt_node *parent, unsigned stops)
{
    bool after_operand = false;
    int open_conditionals = 0;

    for (int first = p->at;;) {
        int kind = peek_kind(p, 0);

        switch (kind) {
        case RTT_IDENTIFIER:
            if (p->at > first && word_ends_expression(p, stops, after_operand))
                return;
            if (rtt_is_statement_word(peek_word(p, 0)))
                return;
            if (!follows_selector(p) && rtt_expose_macro(p, RTT_IN_EXPRESSION))
                continue;
            after_operand = scan_name(p, parent, stops);
            continue;
        case '(':
            if (stops & STOP_ARGUMENTS && p->at > first && at_last_arguments(p))
                return;
            after_operand = scan_from_parenthesis(p, parent);
            continue;
        case '{':
            if (after_operand)
                return;
            scan_group(p, parent, false);
            continue;
        case '[':
            scan_group(p, parent, false);
            after_operand = true;
            continue;
        case ')':
        case ']':
        case '}':
        case ';':
        case RTT_END:
            return;
        case ',':
            if (stops & STOP_COMMA && open_conditionals == 0)
                return;
            break;
        case '?':
            open_conditionals++;
            break;
        case ':':
            if (open_conditionals == 0 && stops & STOP_COLON)
                return;
            open_conditionals -= open_conditionals > 0;
            break;
        case '!':
            if (stops & STOP_APPLY && p->at > first)
                return;
            break;
        case RTT_AND:
            p->at += at_label_address(p) && peek_kind(p, 1) == RTT_IDENTIFIER;
            break;
        }
        if (kind != RTT_INCREMENT && kind != RTT_DECREMENT)
            after_operand = kind == RTT_NUMBER || kind == RTT_CHARACTER;
        p->at++;
    }
}

rtt_node *rtt_parse_expression(rtt_parser *p, unsigned stops)
{
    rtt_node *node = begin_node(p, RTT_C);

    rtt_scan_expression(p, node, stops);
    if (p->at == node->first)
        rtt_expected(p, "an expression");
    return end_node(p, node);
}
