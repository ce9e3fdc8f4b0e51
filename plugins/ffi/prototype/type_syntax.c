/* Parses how C writes a type: specifiers, which name a base type; the bodies of structs, unions and
 * enumerations; and declarators. All tags in a text share one scope. */
#include <limits.h>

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

typedef VECTOR(struct c_member) member_vector;

static const struct token *parse_tag(struct parser *parser)
{
    if (parser->at->kind == TOKEN_NAME)
        return parser->at++;
    if (!token_is(parser->at, "{"))
        refuse_expecting(parser, "a tag or '{'");
    return NULL;
}

static struct c_type *find_tag(struct parser *parser, const struct token *tag, enum c_kind kind)
{
    struct c_type *type = tag ? look_up(&parser->tags, tag) : NULL;

    if (type && type->kind != kind)
        refuse(parser, tag, "'%.*s' is the tag of another kind of type", SPELLING(tag));
    return type;
}

static void parse_member(struct parser *parser, const struct specifiers *specifiers,
                         struct c_type *whole, member_vector *members)
{
    struct declarator declarator = parse_declarator(parser, specifiers, false);
    const struct token *where = declarator.name ? declarator.name : specifiers->first;
    struct c_member member = {copy_name(parser, declarator.name), .type = declarator.declared.type};

    if (token_is(parser->at, ":"))
        refuse(parser, parser->at, "bit-fields are not supported");
    /* Compilers disagree on whether a struct that has a name can be an anonymous member. */
    if (!member.name && (!c_has_members(member.type) || member.type->tag || member.type->name))
        refuse_expecting(parser, "a member's name");
    if (!member.name)
        member.name = arena_printf(parser->arena, "_%d", whole->n_members + 1);
    if (c_find_member(whole, member.name, strlen(member.name)))
        refuse(parser, where, "there is already a member '%s'", member.name);
    if (whole->n_members == C_MAX_MEMBERS)
        refuse(parser, where, "there are more than %d members", C_MAX_MEMBERS);

    vector_push(parser->arena, members, member);
    whole->members = members->items;
    lay_out_member(parser, where, whole, &vector_last(members));
}

/* Starts after the `{`. The type stays incomplete until the `}`, so it cannot contain itself. */
static struct c_type parse_members(struct parser *parser, enum c_kind kind)
{
    struct c_type whole = {.kind = kind};
    member_vector members = {0};

    descend(parser);
    do {
        struct specifiers specifiers = parse_specifiers(parser);

        do
            parse_member(parser, &specifiers, &whole, &members);
        while (accept_token(parser, ","));
        if (!token_is(parser->at, "}"))
            expect_token(parser, ";");
    } while (!accept_token(parser, "}"));
    ascend(parser);
    return whole;
}

struct c_type *parse_struct(struct parser *parser, enum c_kind kind)
{
    const struct token *tag = parse_tag(parser);
    struct c_type *type = find_tag(parser, tag, kind);

    if (!type) {
        type = new_type(parser, (struct c_type){.kind = kind, .tag = copy_name(parser, tag)});
        if (tag)
            define(&parser->tags, tag, type);
    }
    if (accept_token(parser, "{")) {
        struct c_type whole = parse_members(parser, kind);

        if (tag && type->size)
            refuse(parser, tag, "'%.*s' is defined twice", SPELLING(tag));
        whole.name = type->name;
        whole.tag = type->tag;
        *type = whole;
    }
    return type;
}

/* Starts after the `{`, and names the first type that holds every value. */
static const char *parse_enumerators(struct parser *parser)
{
    struct constant last = {.value = -1, .size = sizeof(int)};
    int64_t least = 0, most = 0;

    do {
        const struct token *name = parser->at;

        if (name->kind != TOKEN_NAME)
            refuse_expecting(parser, "a constant's name");
        parser->at++;

        bool is_given = accept_token(parser, "=");

        if (is_given)
            last = parse_constant(parser);

        int64_t value;

        if ((last.is_unsigned && last.value < 0) ||
            __builtin_add_overflow(last.value, !is_given, &value))
            refuse(parser, name, "this constant is too large");
        last = enumerator_of(value, last);
        define_constant(parser, name, last);
        least = value < least ? value : least;
        most = value > most ? value : most;
    } while (accept_token(parser, ",") && !token_is(parser->at, "}"));
    expect_token(parser, "}");

    if (least >= INT_MIN && most <= INT_MAX)
        return "int";
    return least >= 0 && most <= UINT_MAX ? "unsigned int" : "long long";
}

struct c_type *parse_enum(struct parser *parser)
{
    const struct token *tag = parse_tag(parser);
    struct c_type *type = find_tag(parser, tag, C_INTEGER);

    if (type && !token_is(parser->at, "{"))
        return type;

    const char *name = accept_token(parser, "{") ? parse_enumerators(parser) : "int";

    type = standard_type(parser, name, strlen(name));
    if (tag)
        define(&parser->tags, tag, type);
    return type;
}

/* C writes a declarator inside out, so it is first read into a list of steps, in the order in which
 * they apply to the base type. */
struct step {
    const struct token *token; /* `*`, `[` or `(`. */
    bool is_const, is_nonnull; /* Of a pointer. */
    struct c_type *function;
    struct step *next;
};

static struct step *new_step(struct parser *parser, struct step *next)
{
    struct step *step = arena_new(parser->scratch, struct step);

    *step = (struct step){.token = parser->at, .next = next};
    return step;
}

static struct step *parse_pointer(struct parser *parser)
{
    struct step *step = new_step(parser, NULL);

    for (parser->at++; token_is_among(parser->at, " const __const _Nonnull "); parser->at++)
        *(token_is(parser->at, "_Nonnull") ? &step->is_nonnull : &step->is_const) = true;
    return step;
}

/* Whether a `(` groups a declarator, and does not start the parameters of an unnamed function. */
static bool opens_group(struct parser *parser)
{
    const struct token *next = parser->at + 1;

    return token_is(parser->at, "(") && (token_is_among(next, " * ( ") ||
                                         (next->kind == TOKEN_NAME && !starts_type(parser, next) &&
                                          token_is_among(next + 1, " ) ( [ ")));
}

static struct step *parse_steps(struct parser *parser, const struct token **name)
{
    struct step *first = NULL, **last = &first, *rest = NULL;

    descend(parser);
    for (; token_is(parser->at, "*"); last = &(*last)->next)
        *last = parse_pointer(parser);

    if (opens_group(parser)) {
        parser->at++;
        rest = parse_steps(parser, name);
        expect_token(parser, ")");
    } else if (parser->at->kind == TOKEN_NAME) {
        *name = parser->at++;
    }

    while (token_is_among(parser->at, " ( [ ")) {
        rest = new_step(parser, rest);
        if (accept_token(parser, "("))
            rest->function = parse_parameters(parser);
        else
            parser->at = after_brackets(parser, parser->at);
    }
    *last = rest;
    ascend(parser);
    return first;
}

/* Goes back to read what is between brackets, which only now is known to be a constant. */
static int64_t array_size(struct parser *parser, const struct token *open)
{
    const struct token *resumption = parser->at;

    parser->at = open + 1;

    int64_t count = token_is(parser->at, "]") ? 0 : parse_constant(parser).value;

    expect_token(parser, "]");
    parser->at = resumption;
    return count;
}

static struct qualified apply_step(struct parser *parser, const struct step *step,
                                   struct qualified type)
{
    if (step->function) {
        set_result(parser, step->token, step->function, type.type);
        return (struct qualified){step->function, false};
    }
    if (token_is(step->token, "[")) {
        type.type = array_of(parser, step->token, type.type, array_size(parser, step->token));
        return type;
    }
    type.type = pointer_to(parser, step->token, type);
    type.type->is_nonnull = step->is_nonnull;
    return (struct qualified){type.type, step->is_const};
}

struct declarator parse_declarator(struct parser *parser, const struct specifiers *specifiers,
                                   bool is_parameter)
{
    struct declarator declarator = {.declared = specifiers->base};
    const struct step *step = parse_steps(parser, &declarator.name);
    const struct token *unknown = specifiers->unknown;

    if (unknown && !(step && token_is(step->token, "*")))
        refuse(parser, unknown, "unknown type '%.*s': put its typedef first", SPELLING(unknown));

    for (; step; step = step->next) {
        if (is_parameter && !step->next && token_is(step->token, "[")) {
            declarator.bound = step->token;
            declarator.declared.type = pointer_to(parser, step->token, declarator.declared);
        } else {
            declarator.declared = apply_step(parser, step, declarator.declared);
        }
    }
    return declarator;
}
