/* Parses a text's declarations, and keeps those that were asked for. */
#include "plugins/ffi/prototype/parser.h"
#include "support/buffer.h"

struct reading {
    struct parser parser;
    enum c_goal goal;
    VECTOR(struct c_declaration) found;
};

/* Adds tokens as they were written, with one space for each gap. */
static void spell(struct buffer *text, const struct token *from, const struct token *to)
{
    for (const struct token *token = from; token < to; token++) {
        bool would_join = token->kind == TOKEN_NAME && text->length && token[-1].kind == TOKEN_NAME;

        if (text->length && (token->follows_space || would_join) &&
            text->bytes[text->length - 1] != '*')
            buffer_putc(text, ' ');
        buffer_append(text, token->start, token->length);
    }
}

static const char *parse_asm_label(struct parser *parser)
{
    struct buffer label = {.arena = parser->arena};

    if (!token_is_among(parser->at, " asm __asm __asm__ "))
        return NULL;
    parser->at++;
    expect_token(parser, "(");
    for (; parser->at->kind == TOKEN_QUOTED; parser->at++)
        buffer_append(&label, parser->at->start + 1, parser->at->length - 2);
    expect_token(parser, ")");
    return buffer_text(&label);
}

static void define_type(struct parser *parser, const struct declarator *declarator)
{
    struct qualified *declared = arena_new(parser->scratch, struct qualified);

    if (!declarator->name)
        refuse_expecting(parser, "the type's name");
    *declared = declarator->declared;
    define(&parser->typedefs, declarator->name, declared);
    if (c_has_members(declared->type) && !declared->type->name)
        declared->type->name = copy_name(parser, declarator->name);
}

static void check_wanted(struct reading *reading, const struct token *first,
                         const struct declarator *declarator)
{
    struct parser *parser = &reading->parser;
    const struct token *name = declarator->name;
    bool is_function = declarator->declared.type->kind == C_FUNCTION;

    if (!name)
        refuse(parser, first, "this declaration has no name");
    if (is_function == (reading->goal == C_ONE_VARIABLE))
        refuse(parser, name, "'%.*s' is declared as a %s", SPELLING(name),
               is_function ? "function, not a variable" : "variable, not a function");
    if (reading->found.count && reading->goal != C_SOME_FUNCTIONS)
        refuse(parser, name, "'%.*s' is a second %s", SPELLING(name),
               is_function ? "function: load_all takes several" : "variable");
}

static void parse_declaration(struct reading *reading)
{
    struct parser *parser = &reading->parser;
    struct specifiers specifiers = parse_specifiers(parser);
    const struct token *first_declarator = parser->at;

    do {
        const struct token *start = parser->at;
        struct declarator declarator = parse_declarator(parser, &specifiers, false);
        const struct token *end = parser->at;
        const char *label = parse_asm_label(parser);
        struct c_declaration declaration = {.type = declarator.declared.type,
                                            .is_const = declarator.declared.is_const};

        if (specifiers.is_typedef)
            define_type(parser, &declarator);
        if (reading->goal == C_ANY_TYPE) {
            /* A type needs no name, so this may well be a macro that changes it. */
            if (!specifiers.is_typedef && declarator.name == start &&
                (declaration.type->kind != C_FUNCTION || token_is(start - 1, "}")))
                refuse(parser, start, "unknown word '%.*s'", SPELLING(start));
            reading->found.count = 0;
        } else if (specifiers.is_typedef || end == start) {
            continue;
        } else {
            struct buffer text = {.arena = parser->scratch};

            check_wanted(reading, specifiers.first, &declarator);
            spell(&text, start == first_declarator ? specifiers.first : start, end);
            declaration.text = arena_strdup(parser->arena, buffer_text(&text));
        }
        declaration.name = copy_name(parser, declarator.name);
        declaration.symbol = label ? label : declaration.name;
        vector_push(parser->arena, &reading->found, declaration);
    } while (accept_token(parser, ","));

    if (parser->at->kind != TOKEN_END)
        expect_token(parser, ";");
}

static void parse_unit(struct reading *reading)
{
    static const char wanted[C_GOALS][16] = {"a function", "a function", "a variable", "a type"};
    struct parser *parser = &reading->parser;

    if (parser->end - parser->text > C_MAX_TEXT)
        refuse(parser, &(struct token){.start = parser->text}, "the text is over %d bytes long",
               C_MAX_TEXT);
    scan_tokens(parser);
    drop_decorations(parser);
    while (parser->at->kind != TOKEN_END)
        if (!accept_token(parser, ";"))
            parse_declaration(reading);
    if (!reading->found.count)
        refuse_expecting(parser, wanted[reading->goal]);
}

const char *c_parse(struct arena *arena, struct arena *scratch, const char *text, size_t length,
                    enum c_goal goal, struct c_unit *unit)
{
    struct reading *reading = arena_new(scratch, struct reading);
    struct map empty = {.arena = scratch};

    reading->goal = goal;
    reading->parser = (struct parser){.arena = arena,
                                      .scratch = scratch,
                                      .text = length ? text : "",
                                      .typedefs = empty,
                                      .tags = empty,
                                      .standards = empty,
                                      .constants = empty};
    reading->parser.end = reading->parser.text + length;
    if (platform_set_jump(reading->parser.refusal))
        return reading->parser.problem;
    parse_unit(reading);
    *unit = (struct c_unit){reading->found.items, reading->found.count};
    return NULL;
}
