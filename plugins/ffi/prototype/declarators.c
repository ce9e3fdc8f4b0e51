/* Parses a declarator. C writes one inside out, so it is first read into a list of steps, in the
 * order in which they apply to the base type. */
#include "plugins/ffi/prototype/parser.h"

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
