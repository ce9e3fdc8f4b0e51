/* Evaluates integer constant expressions, for array sizes, enumerations and #define. Each value has
 * the type that C gives it, so `~0u` and `(uint8_t)-1` mean what they do to a compiler. What C
 * leaves undefined is refused. */
#include <limits.h>

#include "plugins/ffi/prototype/parser.h"

/* Converts to a type of `size` bytes, and then promotes. */
static struct constant converted(uint64_t bits, size_t size, bool is_unsigned)
{
    int spare = 64 - 8 * (int)size;
    int64_t value =
        is_unsigned ? (int64_t)(bits << spare >> spare) : (int64_t)(bits << spare) >> spare;

    return (struct constant){value, .size = size < sizeof(int) ? sizeof(int) : size,
                             .is_unsigned = is_unsigned && size >= sizeof(int)};
}

static struct constant as_int(int value)
{
    return converted((uint64_t)value, sizeof(int), false);
}

static int digit_of(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | ' ') >= 'a' ? (c | ' ') - 'a' + 10 : INT_MAX;
}

/* Its type is the first that holds it, among those that its suffix and radix allow. */
struct constant number_of(struct parser *parser, const struct token *number)
{
    const char *c = number->start, *end = c + number->length;
    int mark = number->length > 2 ? c[1] | ' ' : 0;
    int radix = *c != '0' ? 10 : mark == 'x' ? 16 : mark == 'b' ? 2 : 8, longs = 0;
    bool is_unsigned = false;
    uint64_t value = 0;

    for (; (end[-1] | ' ') == 'u' || (end[-1] | ' ') == 'l'; end--) {
        is_unsigned |= (end[-1] | ' ') == 'u';
        longs += (end[-1] | ' ') == 'l';
    }
    for (c += radix == 16 || radix == 2 ? 2 : 0; c < end; c++)
        if (digit_of(*c) >= radix || __builtin_mul_overflow(value, radix, &value) ||
            __builtin_add_overflow(value, digit_of(*c), &value))
            refuse(parser, number, "'%.*s' is not an integer of up to 64 bits", SPELLING(number));

    bool is_narrow = (longs == 0 || (longs == 1 && sizeof(long) == sizeof(int))) &&
                     value <= (is_unsigned || radix != 10 ? UINT_MAX : INT_MAX);

    return converted(value, is_narrow ? sizeof(int) : sizeof value,
                     is_unsigned || value > (is_narrow ? INT_MAX : INT64_MAX));
}

/* Reads the escape that follows a backslash, and moves past it. */
static int escape_at(const char **at)
{
    static const char letters[] = "abfnrtve\\'\"?", meanings[] = "\a\b\f\n\r\t\v\033\\'\"?";
    const char *letter = strchr(letters, **at);
    int radix = **at == 'x' ? 16 : 8, value = 0, digits = 0;

    if (letter) {
        ++*at;
        return meanings[letter - letters];
    }
    for (*at += radix == 16; digit_of(**at) < radix && digits < (radix == 16 ? 2 : 3); digits++)
        value = value * radix + digit_of(*(*at)++);
    return digits && digit_of(**at) >= (radix == 16 ? 16 : 0) ? value : INT_MAX;
}

/* Several characters make a number with the first as its highest byte, as in GCC. */
static struct constant character_of(struct parser *parser, const struct token *token)
{
    uint64_t value = 0;
    size_t count = 0;

    for (const char *c = token->start + 1; *c != '\''; count++) {
        int byte = *c++ == '\\' ? escape_at(&c) : (unsigned char)c[-1];

        if (byte > UCHAR_MAX || count == sizeof(int))
            refuse(parser, token, "this character constant is not supported");
        value = value << 8 | (unsigned)byte;
    }
    return converted(value, count == 1 ? 1 : sizeof(int), count == 1 && CHAR_MIN == 0);
}

void define_constant(struct parser *parser, const struct token *name, struct constant value)
{
    struct constant *stored = arena_new(parser->scratch, struct constant);

    *stored = value;
    define(&parser->constants, name, stored);
}

/* Starts after the `(`. */
static const struct c_type *parse_type_name(struct parser *parser)
{
    struct specifiers specifiers = parse_specifiers(parser);
    struct declarator declarator = parse_declarator(parser, &specifiers, false);

    if (declarator.name)
        refuse(parser, declarator.name, "unknown word '%.*s'", SPELLING(declarator.name));
    require_size(parser, specifiers.first, declarator.declared.type);
    expect_token(parser, ")");
    return declarator.declared.type;
}

static struct constant parse_name(struct parser *parser)
{
    const struct token *name = parser->at++;
    const struct constant *known = look_up(&parser->constants, name);

    if (!known)
        refuse(parser, name, "unknown constant '%.*s'", SPELLING(name));
    if (known->is_unbracketed &&
        !(name != parser->expression_start
              ? token_is(name - 1, "(") && token_is(name + 1, ")")
              : name[1].kind == TOKEN_END || token_is_among(name + 1, " ] , } ")))
        refuse(parser, name, "the #define of '%.*s' needs brackets to be used here",
               SPELLING(name));
    return *known;
}

static struct constant parse_conditional(struct parser *parser);

static struct constant parse_primary(struct parser *parser)
{
    const struct token *token = parser->at;

    if (token_is_among(token, " sizeof _Alignof alignof __alignof__ ")) {
        parser->at++;
        expect_token(parser, "(");

        const struct c_type *type = parse_type_name(parser);

        return converted(token_is(token, "sizeof") ? type->size : type->alignment, sizeof(size_t),
                         true);
    }
    if (accept_token(parser, "(")) {
        struct constant value = parse_conditional(parser);

        expect_token(parser, ")");
        value.is_unbracketed = false;
        return value;
    }
    if (token->kind == TOKEN_NUMBER)
        return number_of(parser, parser->at++);
    if (token->kind == TOKEN_QUOTED && token->length > 2 && *token->start == '\'')
        return character_of(parser, parser->at++);
    if (token->kind != TOKEN_NAME)
        refuse_expecting(parser, "an integer");
    return parse_name(parser);
}

/* C's usual arithmetic conversions. */
static void balance(struct constant *a, struct constant *b)
{
    size_t size = a->size > b->size ? a->size : b->size;
    bool is_unsigned = (a->is_unsigned && a->size == size) || (b->is_unsigned && b->size == size);

    *a = converted((uint64_t)a->value, size, is_unsigned);
    *b = converted((uint64_t)b->value, size, is_unsigned);
}

static _Noreturn void refuse_result(struct parser *parser, const struct token *sign, size_t size)
{
    refuse(parser, sign, "this '%.*s' has no %zu-bit result", SPELLING(sign), 8 * size);
}

/* A bit may be shifted into the sign, as in `1 << 31`, which every compiler allows. */
static struct constant shift(struct parser *parser, const struct token *sign, struct constant a,
                             int64_t count)
{
    uint64_t bits = (uint64_t)a.value;

    if (count < 0 || count >= 8 * (int64_t)a.size)
        refuse_result(parser, sign, a.size);
    if (token_is(sign, "<<"))
        return converted(bits << count, a.size, a.is_unsigned);
    return converted(a.is_unsigned ? bits >> count : (uint64_t)(a.value >> count), a.size,
                     a.is_unsigned);
}

static bool compare(const struct token *sign, struct constant a, struct constant b)
{
    bool is_less = a.is_unsigned ? (uint64_t)a.value < (uint64_t)b.value : a.value < b.value;

    return token_is_among(sign, a.value == b.value ? " == <= >= "
                                : is_less          ? " != < <= "
                                                   : " != > >= ");
}

static struct constant calculate(struct parser *parser, const struct token *sign, struct constant a,
                                 struct constant b)
{
    uint64_t x = (uint64_t)a.value, y = (uint64_t)b.value;
    int64_t value;
    bool overflows = false;

    switch (*sign->start) {
    case '|':
        value = a.value | b.value;
        break;
    case '^':
        value = a.value ^ b.value;
        break;
    case '&':
        value = a.value & b.value;
        break;
    case '+':
        overflows = __builtin_add_overflow(a.value, b.value, &value);
        break;
    case '-':
        overflows = __builtin_sub_overflow(a.value, b.value, &value);
        break;
    case '*':
        overflows = __builtin_mul_overflow(a.value, b.value, &value);
        break;
    default:
        if (y == 0 || (!a.is_unsigned && a.value == INT64_MIN && b.value == -1))
            refuse_result(parser, sign, a.size);
        if (*sign->start == '/')
            value = a.is_unsigned ? (int64_t)(x / y) : a.value / b.value;
        else
            value = a.is_unsigned ? (int64_t)(x % y) : a.value % b.value;
    }

    struct constant result = converted((uint64_t)value, a.size, a.is_unsigned);

    if (!a.is_unsigned && (overflows || result.value != value))
        refuse_result(parser, sign, a.size);
    return result;
}

static struct constant apply(struct parser *parser, const struct token *sign, struct constant a,
                             struct constant b)
{
    if (token_is_among(sign, " << >> "))
        return shift(parser, sign, a, b.value);
    if (token_is_among(sign, " && || "))
        return as_int(token_is(sign, "&&") ? a.value && b.value : a.value || b.value);
    balance(&a, &b);
    return token_is_among(sign, " == != < <= > >= ") ? as_int(compare(sign, a, b))
                                                     : calculate(parser, sign, a, b);
}

static struct constant parse_unary(struct parser *parser);

/* Starts after the `(`. */
static struct constant parse_cast(struct parser *parser)
{
    const struct token *first = parser->at;
    const struct c_type *type = parse_type_name(parser);

    if (type->kind != C_INTEGER && type->kind != C_BOOL)
        refuse(parser, first, "a constant can be cast only to an integer type");

    int64_t value = parse_unary(parser).value;

    return type->kind == C_BOOL ? as_int(value != 0)
                                : converted((uint64_t)value, type->size, !type->is_signed);
}

static struct constant parse_unary(struct parser *parser)
{
    const struct token *sign = parser->at;
    struct constant value;

    descend(parser);
    if (accept_token(parser, "~")) {
        value = parse_unary(parser);
        value = converted(~(uint64_t)value.value, value.size, value.is_unsigned);
    } else if (accept_token(parser, "!")) {
        value = as_int(!parse_unary(parser).value);
    } else if (accept_token(parser, "-") || accept_token(parser, "+")) {
        value = apply(parser, sign, as_int(0), parse_unary(parser));
    } else if (token_is(sign, "(") && !look_up(&parser->constants, sign + 1) &&
               starts_type(parser, sign + 1)) {
        parser->at++;
        value = parse_cast(parser);
    } else {
        value = parse_primary(parser);
    }
    ascend(parser);
    return value;
}

static struct constant parse_binary(struct parser *parser, size_t level)
{
    static const char loosest_first[][12] = {" || ",  " && ",    " | ",         " ^ ",
                                             " & ",   " == != ", " < <= > >= ", " << >> ",
                                             " + - ", " * / % "};

    if (level == sizeof loosest_first / sizeof *loosest_first)
        return parse_unary(parser);

    struct constant value = parse_binary(parser, level + 1);

    while (token_is_among(parser->at, loosest_first[level])) {
        const struct token *sign = parser->at++;

        value = apply(parser, sign, value, parse_binary(parser, level + 1));
        value.is_unbracketed = true;
    }
    return value;
}

static struct constant parse_conditional(struct parser *parser)
{
    struct constant value = parse_binary(parser, 0);

    if (!accept_token(parser, "?"))
        return value;
    descend(parser);

    struct constant yes = parse_conditional(parser);

    expect_token(parser, ":");

    struct constant no = parse_conditional(parser);

    ascend(parser);
    balance(&yes, &no);
    yes.is_unbracketed = no.is_unbracketed = true;
    return value.value ? yes : no;
}

struct constant parse_constant(struct parser *parser)
{
    parser->expression_start = parser->at;
    return parse_conditional(parser);
}

struct constant enumerator_of(int64_t value, struct constant like)
{
    if (value >= INT_MIN && value <= INT_MAX)
        return as_int((int)value);

    struct constant same = converted((uint64_t)value, like.size, like.is_unsigned);

    return same.value == value ? same : converted((uint64_t)value, sizeof value, false);
}
