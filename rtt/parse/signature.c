/* The C types in a function's header, and what follows its parameters:
 *
 *     type:     number | text | bytes | number [] | HANDLE
 *     number:   C's words for an arithmetic type, one name of such a type, or enum NAME
 *     callback: (number | void) NAME ( [const] type [NAME] [ [LENGTH] ] | void * NAME, ... )
 *     promises: any of `returns`, `pure`, `parallel`, `stackful` and a role, each at most once */
#include "rtt/parse/parser.h"
#include "support/buffer.h"

static bool is_handle_type(const rtt_symbol *symbol)
{
    return symbol && symbol->kind == RTT_HANDLE_TYPE;
}

/* A name that rtt does not know may be the type of a header that only the C compiler reads. */
static bool at_foreign_type(rtt_parser *p)
{
    return p->after_foreign && !peek_symbol(p, 0) && !rtt_at_promise(p, 0) &&
           peek_kind(p, 1) != '{';
}

/* C decides whether a name's type is a number. RTL's own kinds, such as C_integer, come first. */
static bool at_number_name(rtt_parser *p)
{
    return peek_identifier(p, 0) && (rtt_peek_type_name(p, 0) || at_foreign_type(p)) &&
           !peek_binding(p, 0)->kind && !is_handle_type(peek_symbol(p, 0));
}

static bool parse_number(rtt_parser *p, rtt_type *type)
{
    struct buffer spelling = {.arena = &p->scratch};

    if (peek_word(p, 0) == WORD_ENUM && peek_identifier(p, 1)) {
        buffer_puts(&spelling, "enum ");
        p->at++;
    }
    if (spelling.length > 0 || at_number_name(p)) {
        if (spelling.length == 0 && !rtt_peek_type_name(p, 0))
            rtt_bind(p, peek(p, 0)->name)->taken_for_c_type = true;
        buffer_puts(&spelling, token_at(p, p->at++)->name->text);
    } else {
        while (peek_word(p, 0) == WORD_ARITHMETIC) {
            if (peek_is(p, 0, "void") || peek_is(p, 0, "__int128") || peek_is(p, 0, "_Complex") ||
                (peek_is(p, 0, "double") && spelling.length > 0))
                rtt_fail(p->unit, peek(p, 0),
                         "hosts have no such type: use bool, float, double or an integer of up to "
                         "64 bits");
            if (spelling.length > 0)
                buffer_putc(&spelling, ' ');
            buffer_puts(&spelling, token_at(p, p->at++)->name->text);
        }
    }
    if (spelling.length > 0)
        *type = (rtt_type){RTT_NUMBER_TYPE, .c_type = buffer_text(&spelling)};
    return spelling.length > 0;
}

static bool parse_string_type(rtt_parser *p, rtt_type *type)
{
    rtt_word word = is_handle_type(peek_symbol(p, 0)) ? WORD_NONE : peek_word(p, 0);

    if (word != WORD_TEXT && word != WORD_BYTES)
        return false;
    *type = word == WORD_TEXT ? (rtt_type){RTT_TEXT_TYPE, .c_type = "char"}
                              : (rtt_type){RTT_BYTES_TYPE, .c_type = "uint8_t"};
    p->at++;
    return true;
}

/* Parses the type of a parameter, if it is one of C's. `const` before a handle type is taken too.
 */
rtt_type rtt_parse_parameter_type(rtt_parser *p)
{
    rtt_type type = {.form = RTT_UNTYPED};
    int at = p->at;
    bool is_const = accept_word(p, WORD_CONST);

    if (peek_is(p, 0, "void") && peek_kind(p, 2) == '(')
        type.form = (p->at++, RTT_CALLBACK_TYPE);
    else if (peek_kind(p, 1) == RTT_IDENTIFIER || peek_kind(p, 1) == '*' || is_const)
        (void)(parse_string_type(p, &type) || parse_number(p, &type));
    if (type.form != RTT_UNTYPED)
        is_const |= accept_word(p, WORD_CONST);
    if (peek_kind(p, 1) == '(' && peek_kind(p, 2) == '*')
        rtt_fail(p->unit, peek(p, 2), "a callback needs no pointer: write 'double f(double x)'");
    if (type.form == RTT_NUMBER_TYPE && peek_kind(p, 1) == '(')
        type.form = RTT_CALLBACK_TYPE;
    else if (type.form == RTT_UNTYPED ? peek_identifier(p, 1) && peek_kind(p, 2) == '('
                                      : type.form != RTT_CALLBACK_TYPE && peek_kind(p, 1) == '(')
        rtt_fail(p->unit, token_at(p, at), "a callback returns bool, a C number or void");
    if (type.form != RTT_UNTYPED && peek_kind(p, 0) == '*')
        rtt_fail(p->unit, peek(p, 0),
                 "a parameter cannot be a pointer: write 'text s[n]', 'bytes b[n]', 'const %s "
                 "v[n]' or 'C_string s'",
                 type.c_type);
    if (is_const && type.form == RTT_UNTYPED && !is_handle_type(peek_symbol(p, 0)))
        rtt_fail(p->unit, token_at(p, at), "'const' goes only before a C type or a handle type");
    type.is_const = is_const || type.form == RTT_TEXT_TYPE || type.form == RTT_BYTES_TYPE;
    p->definition.direct |= is_const || type.form != RTT_UNTYPED;
    return type;
}

/* Parses a parameter of a callback. Its names are only for the reader, as in any prototype. */
rtt_type rtt_parse_prototype_type(rtt_parser *p)
{
    rtt_type type = {.form = RTT_UNTYPED};
    int at = p->at;
    bool is_const = accept_word(p, WORD_CONST);

    if (peek_is(p, 0, "void") || (!parse_string_type(p, &type) && !parse_number(p, &type)))
        rtt_expected(p, "bool, a C number type, text, bytes, or 'void *' and a name");
    is_const |= accept_word(p, WORD_CONST);
    accept_token(p, RTT_IDENTIFIER);
    if (peek_kind(p, 0) == '[') {
        int opener = rtt_open(p, '[', "'['");

        accept_token(p, RTT_IDENTIFIER);
        rtt_close(p, opener);
        if (type.form == RTT_NUMBER_TYPE)
            type.form = RTT_ARRAY_TYPE;
    }
    if (peek_kind(p, 0) == '*' || (type.form == RTT_ARRAY_TYPE && !is_const))
        rtt_fail(p->unit, token_at(p, at),
                 "a callback gets copies: write 'text s[n]', 'bytes b[n]' or 'const %s v[n]'",
                 type.c_type);
    type.is_const = rtt_is_span(&type);
    return type;
}

/* `text` and `bytes` alone leave a function as it was before there were other types. */
rtt_type rtt_parse_result_type(rtt_parser *p, const char *what)
{
    rtt_type type = {.form = RTT_UNTYPED};

    if (parse_string_type(p, &type))
        return type;
    if (is_handle_type(peek_symbol(p, 0))) {
        type = (rtt_type){RTT_HANDLE_RESULT, .handle = peek_symbol(p, 0)};
        p->at++;
    } else if (!parse_number(p, &type)) {
        rtt_expected(p, what);
    } else if (peek_kind(p, 0) == '[') {
        rtt_close(p, rtt_open(p, '[', "'['"));
        type.form = RTT_ARRAY_TYPE;
    }
    p->definition.direct = true;
    return type;
}

static void parse_columns(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    int opener = rtt_open(p, '(', "'('");

    do {
        rtt_column column = {.at = p->at};

        rtt_expect_token(p, RTT_IDENTIFIER, "the name of a column");
        if (peek_kind(p, 0) == RTT_IDENTIFIER &&
            (!peek_starts_line(p, 0) || peek_kind(p, 1) != '{'))
            column.type = rtt_parse_result_type(p, "the column's type, ',' or ')'");
        if (definition->columns.count == RTT_PARAMETER_LIMIT)
            rtt_fail(p->unit, token_at(p, column.at), "a result may have at most %d columns",
                     RTT_PARAMETER_LIMIT);
        for (size_t i = 0; i < definition->columns.count; i++)
            if (token_at(p, definition->columns.items[i].at)->name == token_at(p, column.at)->name)
                rtt_error(p->unit, token_at(p, column.at), "there are two columns called '%s'",
                          rtt_text_at(definition, column.at));
        vector_push(&p->scratch, &definition->columns, column);
    } while (accept_token(p, ','));
    rtt_close(p, opener);
}

static tenon_role peek_role(rtt_parser *p, int ahead)
{
    for (tenon_role role = TENON_ROLE_CONSTRUCTOR; role <= TENON_ROLE_ITERATOR; role++)
        if (peek_is(p, ahead, rtt_role_name(role)))
            return role;
    return TENON_ROLE_NONE;
}

bool rtt_at_promise(rtt_parser *p, int ahead)
{
    return peek_word(p, ahead) == WORD_RETURNS || peek_word(p, ahead) == WORD_PURE ||
           peek_is(p, ahead, "parallel") || peek_is(p, ahead, "stackful") ||
           peek_role(p, ahead) != TENON_ROLE_NONE;
}

void rtt_parse_promises(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;

    while (rtt_at_promise(p, 0)) {
        int at = p->at;
        tenon_role role = peek_role(p, 0);
        bool is_repeated;

        if (accept_word(p, WORD_RETURNS)) {
            is_repeated = rtt_declares_result(definition);
            if (peek_kind(p, 0) == '(')
                parse_columns(p);
            else
                definition->result = rtt_parse_result_type(
                    p, "bool, a C number type, text, bytes, a handle type, or '(' and columns");
        } else if (accept_word(p, WORD_PURE)) {
            is_repeated = definition->pure;
            definition->pure = true;
        } else if (peek_is(p, 0, "stackful")) {
            is_repeated = definition->stackful || rtt_is_aggregate(definition);
            definition->stackful = definition->direct = true;
            p->at++;
        } else if (role == TENON_ROLE_NONE) {
            is_repeated = definition->parallel;
            definition->parallel = definition->direct = true;
            p->at++;
        } else {
            is_repeated = definition->role != TENON_ROLE_NONE;
            definition->role = role;
            definition->role_at = p->at++;
            definition->direct = true;
        }
        if (is_repeated)
            rtt_fail(p->unit, token_at(p, at),
                     "'%s' repeats or contradicts what the header has said",
                     rtt_text_at(definition, at));
    }
}
