/* Evaluates the constant expressions of array sizes and enumerations, in 64 bits. */
#include "plugins/ffi/prototype/parser.h"

int64_t number_of(struct parser *parser, const struct token *number)
{
    const char *c = number->start, *end = c + number->length;
    int radix = *c != '0' ? 10 : number->length > 2 && (c[1] | ' ') == 'x' ? 16 : 8;
    int64_t value = 0;

    while ((end[-1] | ' ') == 'u' || (end[-1] | ' ') == 'l')
        end--;
    for (c += radix == 16 ? 2 : 0; c < end; c++) {
        int digit = *c <= '9' ? *c - '0' : (*c | ' ') - 'a' + 10;

        if (digit >= radix || __builtin_mul_overflow(value, radix, &value) ||
            __builtin_add_overflow(value, digit, &value))
            refuse(parser, number, "'%.*s' is not an integer of up to 63 bits", SPELLING(number));
    }
    return value;
}

void define_constant(struct parser *parser, const struct token *name, int64_t value)
{
    int64_t *stored = arena_new(parser->scratch, int64_t);

    *stored = value;
    define(&parser->constants, name, stored);
}

static int64_t parse_sizeof(struct parser *parser)
{
    expect_token(parser, "(");

    struct specifiers specifiers = parse_specifiers(parser);
    const struct c_type *type = parse_declarator(parser, &specifiers, false).declared.type;

    require_size(parser, specifiers.first, type);
    expect_token(parser, ")");
    return (int64_t)type->size;
}

static int64_t parse_primary(struct parser *parser)
{
    const struct token *token = parser->at;

    if (accept_token(parser, "sizeof"))
        return parse_sizeof(parser);
    if (accept_token(parser, "(")) {
        int64_t value = parse_constant(parser);

        expect_token(parser, ")");
        return value;
    }
    if (token->kind == TOKEN_NUMBER)
        return number_of(parser, parser->at++);
    if (token->kind == TOKEN_QUOTED && token->length == 3 && *token->start == '\'')
        return (unsigned char)parser->at++->start[1];
    if (token->kind != TOKEN_NAME)
        refuse_expecting(parser, "an integer");

    const int64_t *value = look_up(&parser->constants, parser->at++);

    if (!value)
        refuse(parser, token, "unknown constant '%.*s'", SPELLING(token));
    return *value;
}

static int64_t apply(struct parser *parser, const struct token *sign, int64_t a, int64_t b)
{
    int64_t value = 0;
    bool is_undefined = false;

    switch (*sign->start) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '+':
        is_undefined = __builtin_add_overflow(a, b, &value);
        break;
    case '-':
        is_undefined = __builtin_sub_overflow(a, b, &value);
        break;
    case '*':
        is_undefined = __builtin_mul_overflow(a, b, &value);
        break;
    case '<':
        is_undefined = b < 0 || b > 62 || __builtin_mul_overflow(a, (int64_t)1 << b, &value);
        break;
    case '>':
        is_undefined = b < 0 || b > 63;
        value = is_undefined ? 0 : a >> b;
        break;
    default:
        is_undefined = b == 0 || (a == INT64_MIN && b == -1);
        value = is_undefined ? 0 : *sign->start == '/' ? a / b : a % b;
    }
    if (is_undefined)
        refuse(parser, sign, "this '%.*s' has no 64-bit result", SPELLING(sign));
    return value;
}

static int64_t parse_unary(struct parser *parser)
{
    const struct token *sign = parser->at;
    int64_t value;

    descend(parser);
    if (accept_token(parser, "~"))
        value = ~parse_unary(parser);
    else if (accept_token(parser, "-") || accept_token(parser, "+"))
        value = apply(parser, sign, 0, parse_unary(parser));
    else
        value = parse_primary(parser);
    ascend(parser);
    return value;
}

static int64_t parse_binary(struct parser *parser, size_t level)
{
    static const char loosest_first[][8] = {" | ", " ^ ", " & ", " << >> ", " + - ", " * / % "};

    if (level == sizeof loosest_first / sizeof *loosest_first)
        return parse_unary(parser);

    int64_t value = parse_binary(parser, level + 1);

    while (token_is_among(parser->at, loosest_first[level])) {
        const struct token *sign = parser->at++;

        value = apply(parser, sign, value, parse_binary(parser, level + 1));
    }
    return value;
}

int64_t parse_constant(struct parser *parser)
{
    return parse_binary(parser, 0);
}
