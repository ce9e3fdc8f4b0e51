/* C's declarations and function definitions, parsed far enough to know what each name is. */
#include "rtt/parse/parser.h"

/* The first thing that a declarator makes of its name: `int *a[2]` is an array. */
typedef enum derivation { PLAIN, POINTER, ARRAY, FUNCTION } derivation;

typedef struct declarator {
    int name; /* or 0 */
    derivation derived;
    int derivations;
    int const_at;
    bool is_volatile, unsized, variable_length, may_vary;
    rtt_symbols parameters; /* of a function */
    bool names_only;        /* they may be those of an old-style definition */
} declarator;

static void parse_declarator(rtt_parser *p, rtt_node *node, declarator *out, rtt_specifiers *type);

static void parse_parameter(rtt_parser *p, rtt_node *node, declarator *function)
{
    rtt_specifiers type = {0};
    declarator parameter = {0};
    int first = p->at;

    rtt_parse_specifiers(p, node, RTT_IN_PROTOTYPE, &type);
    parse_declarator(p, node, &parameter, &type);
    rtt_scan_expression(p, node, STOP_COMMA);
    function->names_only = p->at == first + 1 && !rtt_word_at(&p->definition, first);
    if (parameter.name)
        vector_push(&p->scratch, &function->parameters,
                    rtt_declare(p, RTT_VARIABLE, parameter.name));
}

static void parse_parameters(rtt_parser *p, rtt_node *node, declarator *out)
{
    declarator ignored = {0};
    int opener = rtt_open(p, '(', "'('");

    rtt_open_scope(p);
    do
        parse_parameter(p, node, out->derived == PLAIN ? out : &ignored);
    while (accept_token(p, ','));
    rtt_close_scope(p);
    rtt_close(p, opener);
}

/* Whether an array's size, which has just been scanned, is known only at run time. */
static bool size_varies(rtt_parser *p, int first)
{
    const rtt_definition *definition = &p->definition;
    int depth = 0, unevaluated_at = -1;

    for (int at = first; at < p->at; at++) {
        const rtt_symbol *symbol = definition->slots[at].symbol;
        int kind = rtt_kind_at(definition, at);

        /* The sizeof, or a macro that may hold one, reaches to the next operator beside it. */
        if (unevaluated_at < 0 && (rtt_word_at(definition, at) == WORD_SIZEOF ||
                                   (kind == RTT_IDENTIFIER && (!symbol || rtt_is_api(symbol)))))
            unevaluated_at = depth;
        else if (kind == '(' || kind == '[')
            depth++;
        else if (kind == ')' || kind == ']')
            depth--;
        else if (depth <= unevaluated_at && kind != RTT_IDENTIFIER && kind != '.' &&
                 kind != RTT_ARROW && rtt_word_at(definition, at - 1) != WORD_SIZEOF)
            unevaluated_at = -1;
        else if (symbol && (symbol->variable_length ||
                            (unevaluated_at < 0 && symbol->kind <= RTT_C_FUNCTION)))
            return true;
    }
    return false;
}

/* Whether such a size calls, or reads what may be a variable, in a header. */
static bool size_may_vary(rtt_parser *p, int first)
{
    for (int at = first; at < p->at; at++) {
        const rtt_slot *slot = &p->definition.slots[at];

        if (slot->token.kind == RTT_IDENTIFIER && !slot->token.name->keyword &&
            (!slot->symbol || rtt_is_api(slot->symbol)) &&
            (token_at(p, at + 1)->kind == '(' || !rtt_looks_like_macro(&slot->token)))
            return true;
    }
    return false;
}

static void parse_suffixes(rtt_parser *p, rtt_node *node, declarator *out)
{
    for (;;) {
        int first = p->at;
        derivation derived = FUNCTION;

        if (peek_kind(p, 0) == '(') {
            parse_parameters(p, node, out);
        } else if (peek_kind(p, 0) == '[' && peek_kind(p, 1) != '[') {
            derived = ARRAY;
            out->unsized |= out->derived == PLAIN && peek_kind(p, 1) == ']';
            rtt_scan_group(p, node);
            out->variable_length |= p->scope > 0 && size_varies(p, first);
            out->may_vary |= p->scope > 0 && size_may_vary(p, first);
        } else {
            return;
        }
        if (out->derived == PLAIN)
            out->derived = derived;
        out->derivations++;
    }
}

static bool at_nested_declarator(rtt_parser *p)
{
    return peek_kind(p, 0) == '(' &&
           (peek_kind(p, 1) == '*' || peek_kind(p, 1) == '(' || peek_word(p, 1) == WORD_ATTRIBUTE ||
            (peek_identifier(p, 1) && !rtt_peek_type_name(p, 1)));
}

static void parse_declarator(rtt_parser *p, rtt_node *node, declarator *out, rtt_specifiers *type)
{
    bool is_pointer = false, is_volatile = false;
    int const_at = 0;

    for (;;) {
        if (rtt_parse_attribute(p, node, type))
            continue;

        rtt_word word = peek_word(p, 0);
        if (peek_kind(p, 0) == '*') {
            out->derivations++;
            is_pointer = true;
            is_volatile = false;
            const_at = 0;
        } else if (word == WORD_CONST) {
            const_at = p->at;
        } else if (word == WORD_VOLATILE || word == WORD_ATOMIC) {
            is_volatile = true;
        } else if (word != WORD_QUALIFIER && !rtt_at_macro_specifier(p, RTT_IN_PROTOTYPE)) {
            break;
        }
        p->at++;
    }
    if (peek_identifier(p, 0) && !rtt_at_rtl_definition(p, 0)) {
        out->name = p->at++;
    } else if (at_nested_declarator(p)) {
        int opener = rtt_open(p, '(', "'('");

        parse_declarator(p, node, out, type);
        rtt_scan_expression(p, node, 0);
        rtt_close(p, opener);
    }
    parse_suffixes(p, node, out);
    if (is_pointer && out->derived == PLAIN) {
        out->derived = POINTER;
        out->const_at = const_at;
        out->is_volatile = is_volatile;
    }
}

static bool at_old_style_parameters(rtt_parser *p, const declarator *function)
{
    if (!function->names_only || peek_word(p, 0) == WORD_ATTRIBUTE)
        return false;
    return rtt_is_specifier_word(peek_word(p, 0)) ||
           (peek_identifier(p, 0) && (peek_identifier(p, 1) || peek_kind(p, 1) == '*'));
}

/* Attributes, an assembler name, and macros that stand for them. */
static void parse_trailers(rtt_parser *p, rtt_node *node, const declarator *declared,
                           rtt_specifiers *type)
{
    for (;;) {
        if (rtt_parse_attribute(p, node, type))
            continue;
        if (peek_word(p, 0) != WORD_ASM && peek_word(p, 0) != WORD_QUALIFIER &&
            peek_word(p, 0) != WORD_NORETURN &&
            (!peek_identifier(p, 0) || peek_symbol(p, 0) || peek_word(p, 0) != WORD_NONE ||
             at_old_style_parameters(p, declared) || (peek_starts_line(p, 0) && p->scope > 0)))
            return;
        type->never_returns |= peek_word(p, 0) == WORD_NORETURN;
        type->has_attribute |= peek_word(p, 0) == WORD_NONE;
        p->at++;
        if (peek_kind(p, 0) == '(')
            rtt_scan_group(p, node);
    }
}

static rtt_symbol_kind kind_declared(const rtt_parser *p, const rtt_specifiers *type,
                                     const declarator *declared)
{
    if (type->storage == WORD_TYPEDEF)
        return RTT_TYPE;
    if (declared->derived == FUNCTION)
        return RTT_C_FUNCTION;
    if (p->scope == 0 || type->storage == WORD_STATIC || type->storage == WORD_EXTERN)
        return RTT_STATIC;
    return RTT_VARIABLE;
}

static void check_tended(rtt_parser *p, const rtt_symbol *symbol, const declarator *declared)
{
    const rtt_token *at = token_at(p, symbol->at);

    if (symbol->kind != RTT_VARIABLE)
        rtt_error(p->unit, at, "only a local can be tended: keep '%s' alive with add_root()",
                  at->name->text);
    else if (symbol->shape != RTT_DESCRIPTOR && declared->derived != POINTER)
        rtt_error(p->unit, at,
                  "only a descriptor or a pointer can be tended: '%s' needs no 'tended', since "
                  "the collector sees every local",
                  at->name->text);
}

static rtt_symbol *declare(rtt_parser *p, const rtt_specifiers *type, const declarator *declared)
{
    rtt_symbol_kind kind = kind_declared(p, type, declared);
    rtt_symbol *symbol = rtt_bind(p, token_at(p, declared->name)->name)->ordinary;

    /* What is known of a function gathers on one symbol, however often it is declared. */
    if (kind != RTT_C_FUNCTION || p->scope > 0 || !symbol || symbol->kind != kind)
        symbol = rtt_declare(p, kind, declared->name);

    if (declared->derived == PLAIN && !type->is_volatile) {
        symbol->shape = type->shape;
        symbol->const_at = type->const_at;
    } else if (declared->derived == POINTER && !declared->is_volatile) {
        symbol->shape = RTT_SCALAR;
        symbol->const_at = declared->const_at;
    }

    /* An attribute may make a vector of a scalar, and a type's `const` could not be left out of a
     * declaration. */
    if ((symbol->shape == RTT_SCALAR && type->has_attribute && declared->derived == PLAIN) ||
        (symbol->kind == RTT_TYPE && symbol->const_at))
        symbol->shape = RTT_OPAQUE;
    symbol->auto_at = type->auto_at;
    symbol->may_vary = declared->may_vary || type->may_vary || type->auto_at;
    symbol->tended = type->is_tended;
    symbol->holds_text = type->is_char && declared->derivations == 1;
    symbol->unsized = declared->unsized;
    symbol->variable_length = declared->variable_length || type->variable_length;
    symbol->has_destructor = type->has_destructor;
    symbol->never_returns |= type->never_returns;
    if (symbol->tended)
        check_tended(p, symbol, declared);
    return symbol;
}

static rtt_node *parse_function_body(rtt_parser *p, rtt_node *declaration,
                                     const declarator *function)
{
    rtt_open_scope(p);
    for (size_t i = 0; i < function->parameters.count; i++)
        rtt_make_visible(p, function->parameters.items[i]);
    rtt_descend(p);
    while (at_old_style_parameters(p, function))
        add_child(declaration, rtt_parse_declaration(p, RTT_IN_BLOCK));
    ascend(p);
    declaration->body = add_child(declaration, rtt_parse_code(p, RTT_IN_C));
    rtt_close_scope(p);
    declaration->kind = RTT_C;
    return end_node(p, declaration);
}

static void expect_end_of_declaration(rtt_parser *p, const rtt_node *declaration, rtt_place place)
{
    rtt_word word = peek_word(p, 0);

    if (place == RTT_AT_FILE && (word == WORD_IF || word == WORD_BODY || word == WORD_DECLARE)) {
        rtt_report_expected(p, "';' or '{'");
        rtt_note(p->unit, token_at(p, declaration->first),
                 "this is read as C, since it does not begin with 'function'");
        rtt_stop(p->unit);
    }
    if (p->at == declaration->first && peek_kind(p, 0) != ';')
        rtt_expected(p, place == RTT_AT_FILE ? "a declaration or a function" : "a declaration");

    /* A header's macro may stand for whole declarations, semicolon and all. */
    if (p->after_foreign && place != RTT_IN_BLOCK && !declaration->last_child->number &&
        (peek_kind(p, 0) == '}' || peek_kind(p, 0) == RTT_END || rtt_at_rtl_definition(p, 0)) &&
        rtt_kind_at(&p->definition, p->at - 1) != '}')
        return;
    rtt_expect_semicolon(p, "the declaration");
}

static rtt_node *parse_static_assertion(rtt_parser *p)
{
    rtt_node *node = rtt_parse_expression(p, 0);

    rtt_expect_semicolon(p, "the assertion");
    return end_node(p, node);
}

rtt_node *rtt_parse_declaration(rtt_parser *p, rtt_place place)
{
    if (peek_word(p, 0) == WORD_STATIC_ASSERT || peek_word(p, 0) == WORD_ASM)
        return parse_static_assertion(p);

    rtt_node *declaration = begin_node(p, RTT_DECLARATION);
    rtt_specifiers specifiers = {0};
    size_t earlier_literals = p->definition.literals.count;

    declaration->subject = add_child(declaration, begin_node(p, RTT_C));
    rtt_parse_specifiers(p, declaration->subject, place, &specifiers);
    end_node(p, declaration->subject);
    if (specifiers.is_tended) {
        rtt_symbol *nothing = arena_new(&p->scratch, rtt_symbol);

        *nothing = (rtt_symbol){.kind = RTT_API_MACRO, .spelling = ""};
        p->definition.slots[specifiers.tended_at].symbol = nothing;
    }
    do {
        rtt_node *node = begin_node(p, RTT_DECLARATOR);
        rtt_specifiers type = specifiers;
        declarator declared = {0};

        parse_declarator(p, node, &declared, &type);
        if (p->at > node->first)
            parse_trailers(p, node, &declared, &type);
        if (declared.name && place != RTT_IN_STRUCT) {
            node->symbol = declare(p, &type, &declared);
            node->symbol->declaration = declaration;
            node->symbol->declarator = node;
        }
        node->number = p->at;
        if (accept_token(p, place == RTT_IN_STRUCT ? ':' : '='))
            node->body = add_child(node, rtt_parse_expression(p, STOP_COMMA));
        if (p->at > node->first)
            add_child(declaration, end_node(p, node));
        if (place != RTT_IN_STRUCT && p->at > declaration->first &&
            (declared.derived == FUNCTION || (place == RTT_AT_FILE && !declared.name)) &&
            (peek_kind(p, 0) == '{' || at_old_style_parameters(p, &declared))) {
            if (place == RTT_AT_FILE)
                p->definition.symbol = node->symbol;
            else /* GNU C's nested function uses locals wherever it is called, as a macro may. */
                p->definition.has_foreign_names = true;
            return parse_function_body(p, declaration, &declared);
        }
    } while (accept_token(p, ','));

    expect_end_of_declaration(p, declaration, place);
    if (specifiers.storage == WORD_STATIC)
        p->definition.literals.count = earlier_literals; /* Its initialiser has to stay constant. */
    if (place == RTT_IN_BLOCK && (specifiers.storage == WORD_TYPEDEF ||
                                  (specifiers.storage != WORD_NONE && p->context.in_declare)))
        vector_push(&p->scratch, &p->definition.hoistable, declaration);
    return end_node(p, declaration);
}
