/* Parses a class, and checks what can be told from its text alone. */
#include "syntax/parser.h"

#include <string.h>

enum {
    ACCESS = ICON_MOD_PUBLIC | ICON_MOD_PRIVATE | ICON_MOD_PROTECTED | ICON_MOD_PACKAGE,
    METHODS_ONLY = ICON_MOD_FINAL | ICON_MOD_OVERRIDE | ICON_MOD_BODILESS,
    VARIABLES_ONLY = ICON_MOD_CONST | ICON_MOD_READABLE
};

/* In the order of their bits. */
static const struct {
    unsigned char token;
    char word[sizeof "protected"];
    unsigned short excludes;
} modifier_words[] = {
    {TOKEN_PUBLIC, "public", ICON_MOD_READABLE},
    {TOKEN_PRIVATE, "private", ICON_MOD_FINAL | ICON_MOD_ABSTRACT | ICON_MOD_OPTIONAL},
    {TOKEN_PROTECTED, "protected", 0},
    {TOKEN_PACKAGE, "package", 0},
    {TOKEN_STATIC, "static", METHODS_ONLY & ~ICON_MOD_NATIVE},
    {TOKEN_CONST, "const", 0},
    {TOKEN_READABLE, "readable", 0},
    {TOKEN_FINAL, "final", ICON_MOD_ABSTRACT | ICON_MOD_OPTIONAL},
    {TOKEN_OVERRIDE, "override", 0},
    {TOKEN_ABSTRACT, "abstract", ICON_MOD_OPTIONAL | ICON_MOD_NATIVE},
    {TOKEN_OPTIONAL, "optional", ICON_MOD_NATIVE},
    {TOKEN_NATIVE, "native", 0},
};

enum { MODIFIER_COUNT = sizeof modifier_words / sizeof *modifier_words };

const char *icon_modifier_word(unsigned modifiers)
{
    return modifier_words[__builtin_ctz(modifiers)].word;
}

unsigned icon_parse_modifiers(struct parser *parser)
{
    for (unsigned modifiers = 0;;) {
        unsigned bit = 0;

        while (bit < MODIFIER_COUNT && !skip(parser, modifier_words[bit].token))
            bit++;
        if (bit == MODIFIER_COUNT)
            return modifiers;
        modifiers |= 1U << bit;
    }
}

/* Returns what is wrong with a member's modifiers, or NULL. */
static const char *fault_in(struct arena *arena, const icon_member *member)
{
    unsigned modifiers = member->modifiers;
    unsigned misplaced = modifiers & (member->method ? VARIABLES_ONLY : METHODS_ONLY);
    unsigned needless = modifiers & (ICON_MOD_FINAL | ICON_MOD_OPTIONAL);
    const char *kind = member->method ? "method" : "class variable";
    bool is_static = modifiers & ICON_MOD_STATIC;

    if (__builtin_popcount(modifiers & ACCESS) != 1)
        return "A field must specify exactly one of public, private, protected or package";
    if (misplaced)
        return arena_printf(arena, "A %s cannot be %s", kind, icon_modifier_word(misplaced));
    for (unsigned bit = 0; bit < MODIFIER_COUNT; bit++)
        if (modifiers & 1U << bit && modifiers & modifier_words[bit].excludes)
            return arena_printf(arena, "A %s %s cannot be %s", modifier_words[bit].word, kind,
                                icon_modifier_word(modifiers & modifier_words[bit].excludes));
    if (needless && member->owner->global->modifiers & ICON_MOD_FINAL)
        return arena_printf(arena, "A method cannot be %s in a class marked final",
                            icon_modifier_word(needless));
    if (strcmp(member->name->text, "init") == 0 &&
        !(member->method && is_static && modifiers & ICON_MOD_PRIVATE))
        return "The init field must be a private static method";
    if (strcmp(member->name->text, "new") == 0 && (!member->method || is_static))
        return "The new field must be a non-static method";
    return NULL;
}

static void check_members(icon_context *context, const icon_class *type)
{
    for (int i = 0; i < type->own_member_count; i++) {
        const icon_member *member = &type->own_members[i];
        icon_symbol *symbol = icon_symbol_of(member->name);
        const char *fault = symbol->declared_in == type ? "Duplicate class field"
                                                        : fault_in(&context->arena, member);

        symbol->declared_in = type;
        if (fault)
            icon_error(context, member->place, "%s: %s in class %s", fault, member->name->text,
                       type->global->full_name);
    }
}

static void parse_members(struct parser *parser, icon_class *type)
{
    VECTOR(icon_member) members = {0};

    while (!skip(parser, TOKEN_END)) {
        if (skip(parser, ';'))
            continue;

        unsigned modifiers = icon_parse_modifiers(parser);
        if (!modifiers)
            icon_syntax_error(parser, "'public', 'private', 'protected', 'package' or 'end'",
                              &type->global->place);

        icon_member member;
        do {
            member = (icon_member){.owner = type, .modifiers = modifiers};
            member.place = current(parser)->place;
            member.name = icon_expect_name(parser, "the name of a variable or method");
            if (current(parser)->kind == '(')
                member.method = icon_parse_procedure(parser, type->global, &member);
            vector_push(&parser->context->arena, &members, member);
        } while (!member.method && skip(parser, ','));
    }

    /* Only now have the members stopped moving. */
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].method)
            members.items[i].method->member = &members.items[i];
    type->own_members = members.items;
    type->own_member_count = (int)members.count;
}

/* Starts after the name. */
icon_class *icon_parse_class(struct parser *parser, icon_global *global)
{
    icon_class *type = arena_new(&parser->context->arena, icon_class);
    VECTOR(icon_reference) parents = {0};

    type->global = global;
    if (global->modifiers & ICON_MOD_FINAL && global->modifiers & ICON_MOD_PROTECTED)
        icon_error(parser->context, global->place, "A final class cannot be protected: class %s",
                   global->full_name);

    icon_expect(parser, '(', "'(' and any superclasses", NULL);
    if (!skip(parser, ')')) {
        do
            vector_push(&parser->context->arena, &parents,
                        icon_parse_reference(parser, "the name of a superclass"));
        while (skip(parser, ','));
        icon_expect(parser, ')', "',' or ')'", NULL);
    }
    type->parent_names = parents.items;
    type->parent_count = (int)parents.count;
    parse_members(parser, type);
    check_members(parser->context, type);
    return type;
}
