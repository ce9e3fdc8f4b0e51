/* Parses struct, union and enum types. All tags in a text share one scope. */
#include <limits.h>

#include "plugins/ffi/prototype/parser.h"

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
