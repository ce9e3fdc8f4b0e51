/* Parses the words that start a declaration, which name its base type. */
#include "plugins/ffi/prototype/parser.h"

static const char type_keywords[] =
    " void bool _Bool char int float double short long signed __signed__ unsigned ";
static const char other_keywords[] = " const __const typedef static struct union enum ";
static const char unsupported[] =
    " _Complex complex __complex__ __int128 __float128 _Float16 _Float128 _Atomic _BitInt _Alignas "
    "alignas typeof __typeof__ _Thread_local __thread va_list __gnuc_va_list __builtin_va_list "
    "_Imaginary _Float32 _Float64 _Float32x _Float64x __fp16 __bf16 _Decimal32 _Decimal64 "
    "_Decimal128 __int8 __int16 __int32 __int64 __int128_t __uint128_t __vector _Pragma __pragma ";

/* The keywords of an arithmetic type, which may come in any order. */
struct keywords {
    const struct token *first, *base, *sign;
    int shorts, longs;
    bool conflict;
};

static void add_keyword(struct keywords *words, const struct token *word)
{
    if (!words->first)
        words->first = word;
    if (token_is(word, "short")) {
        words->shorts++;
    } else if (token_is(word, "long")) {
        words->longs++;
    } else {
        const struct token **slot =
            token_is_among(word, " signed __signed__ unsigned ") ? &words->sign : &words->base;

        words->conflict |= *slot != NULL;
        *slot = word;
    }
}

/* Puts the keywords in their usual order, and looks that spelling up. */
static struct c_type *keyword_type(struct parser *parser, const struct keywords *words)
{
    static const char lengths[][12] = {"", "long ", "long long "};
    const struct token *base = words->base;
    bool is_unsigned = words->sign && token_is(words->sign, "unsigned");
    bool is_int = !base || token_is(base, "int");
    const char *sign = is_unsigned ? "unsigned " : words->sign && !is_int ? "signed " : "";
    struct c_type *type = NULL;

    if (!words->conflict && words->shorts * 2 + words->longs <= 2) {
        const char *length = words->shorts ? "short " : lengths[words->longs];
        const char *name = is_int ? (*length ? "" : "int ")
                           : token_is(base, "_Bool")
                               ? "bool "
                               : arena_printf(parser->scratch, "%.*s ", SPELLING(base));
        const char *spelling = arena_printf(parser->scratch, "%s%s%s", sign, length, name);

        type = standard_type(parser, spelling, strlen(spelling) - 1);
    }
    if (!type)
        refuse(parser, words->first, "these keywords do not make a type");
    return type;
}

static struct qualified named_type(struct parser *parser, const struct token *name)
{
    const struct qualified *declared = look_up(&parser->typedefs, name);

    if (!declared)
        declared = standard_typedef(parser, name);
    if (declared)
        return *declared;
    return (struct qualified){standard_type(parser, name->start, name->length), false};
}

bool starts_type(struct parser *parser, const struct token *token)
{
    return token->kind == TOKEN_NAME &&
           (token_is_among(token, type_keywords) || token_is_among(token, other_keywords) ||
            named_type(parser, token).type);
}

/* A name that nothing has declared, such as FILE, is taken for a struct whose members are hidden.
 */
static void take_name(struct parser *parser, struct specifiers *specifiers,
                      const struct token *name)
{
    struct qualified named = named_type(parser, name);

    if (!named.type) {
        named.type =
            new_type(parser, (struct c_type){.kind = C_STRUCT, .name = copy_name(parser, name)});
        specifiers->unknown = name;
    }
    specifiers->base.type = named.type;
    specifiers->base.is_const |= named.is_const;
}

struct specifiers parse_specifiers(struct parser *parser)
{
    struct specifiers specifiers = {.first = parser->at};
    struct c_type **type = &specifiers.base.type;
    struct keywords words = {0};

    while (parser->at->kind == TOKEN_NAME) {
        const struct token *word = parser->at;
        bool is_keyword = token_is_among(word, type_keywords);
        bool is_tagged = token_is_among(word, " struct union enum ");

        if (token_is_among(word, unsupported))
            refuse(parser, word, "'%.*s' is not supported", SPELLING(word));
        if ((is_keyword || is_tagged) && specifiers.unknown)
            refuse(parser, specifiers.unknown, "unknown word '%.*s'", SPELLING(specifiers.unknown));
        if ((is_keyword && *type) || (is_tagged && (*type || words.first)))
            refuse(parser, word, "a second type starts here: is a ';' or ',' missing?");
        if (!is_keyword && !token_is_among(word, other_keywords) && (*type || words.first))
            break;

        parser->at++;
        if (is_keyword)
            add_keyword(&words, word);
        else if (token_is(word, "enum"))
            *type = parse_enum(parser);
        else if (is_tagged)
            *type = parse_struct(parser, token_is(word, "union") ? C_UNION : C_STRUCT);
        else if (token_is(word, "typedef"))
            specifiers.is_typedef = true;
        else if (token_is_among(word, " const __const "))
            specifiers.base.is_const = true;
        else if (!token_is(word, "static"))
            take_name(parser, &specifiers, word);
    }
    if (words.first)
        *type = keyword_type(parser, &words);
    if (!*type)
        refuse_expecting(parser, "a type");
    return specifiers;
}
