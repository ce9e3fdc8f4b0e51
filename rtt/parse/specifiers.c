/* The specifiers that begin a declaration. Any name may be a type or a macro from a header that rtt
 * has not read, so its part is decided by what stands around it. */
#include <ctype.h>
#include <string.h>

#include "rtt/parse/parser.h"

static bool mentions_attribute(const rtt_parser *p, int first, const char *name)
{
    size_t length = strlen(name);

    for (int at = first; at < p->at; at++) {
        const char *text = rtt_text_at(&p->definition, at);

        text += strspn(text, "_");
        if (strncmp(text, name, length) == 0 && (!text[length] || !strcmp(text + length, "__")))
            return true;
    }
    return false;
}

bool rtt_parse_attribute(rtt_parser *p, rtt_node *parent, rtt_specifiers *out)
{
    int first = p->at;

    while (rtt_expose_macro(p, RTT_IN_DECLARATION))
        continue;
    if (peek_kind(p, 0) == '[' && peek_kind(p, 1) == '[') {
        p->at += rtt_skip_group(p, 0);
    } else if (accept_word(p, WORD_ATTRIBUTE)) {
        if (peek_kind(p, 0) != '(')
            rtt_expected(p, "'('");
        rtt_scan_group(p, parent);
    } else {
        return false;
    }
    out->has_attribute = true;
    out->never_returns |= mentions_attribute(p, first, "noreturn");
    out->has_destructor |= mentions_attribute(p, first, "cleanup");
    return true;
}

static void parse_enumerators(rtt_parser *p, rtt_node *parent)
{
    int opener = rtt_open(p, '{', "'{'");

    while (peek_identifier(p, 0)) {
        int name = p->at++;

        rtt_scan_expression(p, parent, STOP_COMMA);
        rtt_declare(p, RTT_ENUMERATOR, name);
        if (!accept_token(p, ','))
            break;
    }
    rtt_close(p, opener);
}

void rtt_parse_members(rtt_parser *p, rtt_node *parent)
{
    int opener = rtt_open(p, '{', "'{'");

    for (;;) {
        rtt_expose_macro(p, RTT_AT_STATEMENT);
        if (peek_kind(p, 0) == '}' || peek_kind(p, 0) == RTT_END || rtt_at_rtl_definition(p, 0) ||
            (peek_word(p, 0) == WORD_CLEANUP && peek_kind(p, 1) == '{'))
            break;
        add_child(parent, rtt_parse_declaration(p, RTT_IN_STRUCT));
    }
    rtt_close(p, opener);
}

/* Only tags inside functions have symbols, since only those may have to be renamed. One that is
 * never given a body there belongs to the file. */
static rtt_symbol *declare_tag(rtt_parser *p, int at)
{
    const rtt_binding *binding = rtt_bind(p, token_at(p, at)->name);

    if (p->scope == 0)
        return NULL;
    if (binding->tag && binding->tag->scope == p->scope)
        return p->definition.slots[at].symbol = binding->tag;
    return rtt_declare(p, RTT_TAG, at);
}

void rtt_parse_tag(rtt_parser *p, rtt_node *parent, rtt_specifiers *out)
{
    rtt_node *node = begin_node(p, RTT_TAG_BODY);
    bool is_enum = peek_word(p, 0) == WORD_ENUM;
    int name = 0;

    p->at++;
    while (rtt_parse_attribute(p, node, out))
        continue;
    if (peek_identifier(p, 0)) {
        p->definition.slots[p->at].symbol = peek_binding(p, 0)->tag;
        name = p->at++;
    }
    out->has_type = true;
    out->shape = is_enum ? RTT_SCALAR : RTT_OPAQUE;
    if (peek_kind(p, 0) != '{') {
        if (!name)
            rtt_expected(p, "a tag or '{'");
        if (rtt_word_at(&p->definition, name) == WORD_DESCRIP)
            out->shape = RTT_DESCRIPTOR;
        else if (peek_kind(p, 0) == ';' || !p->definition.slots[name].symbol)
            declare_tag(p, name);
        return;
    }

    size_t outer_hoistables = p->definition.hoistable.count;
    node->symbol = name ? declare_tag(p, name) : NULL;
    if (node->symbol)
        node->symbol->declaration = node;
    node->number = p->at;
    if (is_enum)
        parse_enumerators(p, node);
    else
        rtt_parse_members(p, node);
    while (peek_kind(p, 0) != '[' && rtt_parse_attribute(p, node, out))
        continue;
    add_child(parent, end_node(p, node));
    p->definition.hoistable.count = outer_hoistables; /* Those inside it go wherever it does. */
    if (p->scope > 0)
        vector_push(&p->scratch, &p->definition.hoistable, node);
}

bool rtt_looks_like_macro(const rtt_token *token)
{
    const char *text = token->name->text;

    if (text[0] == '_' && text[1] == '_')
        return true;
    while (*text && !islower((unsigned char)*text))
        text++;
    return !*text && token->name->length > 1;
}

/* Once a declaration has a type, a name is the declarator's, unless more of a declaration follows:
 * `int CALLBACK f(void)`, but `int x UNUSED`. */
bool rtt_at_macro_specifier(rtt_parser *p, rtt_place place)
{
    rtt_word next = peek_word(p, 1);

    if (!peek_identifier(p, 0) || rtt_at_rtl_definition(p, 0))
        return false;
    if (peek_kind(p, 1) == '*')
        return true;
    if (peek_kind(p, 1) != RTT_IDENTIFIER || next == WORD_ATTRIBUTE || next == WORD_ASM)
        return false;
    if (rtt_looks_like_macro(peek(p, 0)))
        return place == RTT_AT_FILE ? !rtt_at_rtl_definition(p, 1) : !peek_starts_line(p, 1);
    return !peek_starts_line(p, 1) && !rtt_looks_like_macro(peek(p, 1));
}

static void parse_type_name(rtt_parser *p, rtt_node *parent, rtt_specifiers *out)
{
    bool known = rtt_peek_type_name(p, 0);
    rtt_symbol *symbol = peek_symbol(p, 0);

    out->has_type = true;
    out->shape = RTT_OPAQUE;
    out->has_attribute |= !known; /* It may be a macro for one. */
    if (known && symbol && !rtt_is_api(symbol)) {
        p->definition.slots[p->at].symbol = symbol;
        out->shape = symbol->shape;
        out->variable_length |= symbol->variable_length;
        out->may_vary |= symbol->may_vary;
    }
    p->at++;

    /* A macro that makes a type, as in STACK_OF(X509), but not `T (*f)(void)`. */
    if (!known && peek_kind(p, 0) == '(' && peek_kind(p, 1) != '*' &&
        !(peek_identifier(p, 1) && peek_kind(p, 2) == '*' && peek_identifier(p, 3)))
        rtt_scan_group(p, parent);
}

/* `tended` is a name like any other in `tended = 1` or `int tended;`. */
static bool at_tended(rtt_parser *p, const rtt_specifiers *so_far)
{
    return peek_word(p, 0) == WORD_TENDED && !so_far->has_type &&
           peek_kind(p, 1) == RTT_IDENTIFIER && !peek_symbol(p, 0);
}

static void parse_type_operator(rtt_parser *p, rtt_node *parent, rtt_specifiers *out)
{
    out->is_volatile = out->may_vary = true; /* It may be, which is all that matters. */
    p->at++;
    if (peek_kind(p, 0) == '(') {
        out->has_type = true;
        rtt_scan_group(p, parent);
    }
}

/* Takes a specifier that is one word, whose meaning does not depend on its neighbours. */
static void parse_keyword(rtt_parser *p, rtt_specifiers *out)
{
    rtt_word word = peek_word(p, 0);

    if (rtt_is_storage_word(word) && out->storage != WORD_EXTERN)
        out->storage = word;
    if (word == WORD_CONST)
        out->const_at = p->at;
    if (word == WORD_AUTO || word == WORD_AUTO_TYPE)
        out->auto_at = p->at;
    if (word == WORD_ARITHMETIC) {
        out->shape = RTT_SCALAR;
        out->is_char |= strcmp(peek(p, 0)->name->text, "char") == 0;
    }
    out->has_type |= word == WORD_ARITHMETIC || word == WORD_AUTO_TYPE;
    out->is_volatile |= word == WORD_VOLATILE;
    out->never_returns |= word == WORD_NORETURN;
    p->at++;
}

/* A declaration has no type in C23's `auto i = 0`, and in old C's `register i`. */
static bool at_first_type_name(rtt_parser *p, rtt_place place)
{
    int next = peek_kind(p, 1);
    bool ends_declarator = next == '=' || next == ';' || next == ',';

    return peek_identifier(p, 0) && !rtt_at_rtl_definition(p, 0) &&
           !(place == RTT_IN_BLOCK && ends_declarator);
}

void rtt_parse_specifiers(rtt_parser *p, rtt_node *parent, rtt_place place, rtt_specifiers *out)
{
    for (;;) {
        if (rtt_parse_attribute(p, parent, out))
            continue;

        rtt_word word = peek_word(p, 0);
        if (word == WORD_STRUCT || word == WORD_ENUM) {
            rtt_parse_tag(p, parent, out);
        } else if (word == WORD_TYPEOF || word == WORD_ATOMIC) {
            parse_type_operator(p, parent, out);
        } else if (rtt_is_specifier_word(word)) {
            parse_keyword(p, out);
        } else if (at_tended(p, out)) {
            out->is_tended = true;
            out->tended_at = p->at++;
        } else if (out->has_type ? rtt_at_macro_specifier(p, place)
                                 : at_first_type_name(p, place)) {
            parse_type_name(p, parent, out);
        } else {
            break;
        }
    }
    if (out->has_type && rtt_word_at(&p->definition, out->auto_at) == WORD_AUTO)
        out->auto_at = 0;
}
