/* Parses a function's parameters, with what they say about the memory that C will use. */
#include "plugins/ffi/prototype/parser.h"

/* Where a parameter was written. */
struct source {
    const struct token *first, *bound;
};

static void require_passable(struct parser *parser, const struct token *where,
                             const struct c_type *type)
{
    require_size(parser, where, type);
    if (type->is_irregular)
        refuse(parser, where, "%s holds a union or a flexible array, so it must go by pointer",
               c_describe(type).text);
    if (type->size > C_MAX_BY_VALUE)
        refuse(parser, where, "more than %d bytes go by value", C_MAX_BY_VALUE);
}

void set_result(struct parser *parser, const struct token *where, struct c_type *function,
                struct c_type *result)
{
    if (result->kind == C_ARRAY || result->kind == C_FUNCTION)
        refuse(parser, where, "a function cannot return an array or a function");
    if (result->kind != C_VOID)
        require_passable(parser, where, result);
    function->target = result;
}

/* `out` and `inout` are keywords only here, and only if they are not types. */
static enum c_direction parse_direction(struct parser *parser)
{
    const struct token *word = parser->at;

    if (!token_is_among(word, " out inout ") || word[1].kind != TOKEN_NAME ||
        starts_type(parser, word))
        return C_IN;
    parser->at++;
    return token_is(word, "out") ? C_OUT : C_INOUT;
}

static struct c_member parse_parameter(struct parser *parser, struct source *source)
{
    struct c_member parameter = {.direction = parse_direction(parser)};
    struct specifiers specifiers = parse_specifiers(parser);
    struct declarator declarator = parse_declarator(parser, &specifiers, true);
    struct qualified declared = declarator.declared;

    parameter.name = copy_name(parser, declarator.name);
    parameter.type = declared.type;
    if (declared.type->kind == C_ARRAY) {
        parameter.bound.constant = declared.type->count;
        declared.type = declared.type->target;
    }
    if (parameter.type->kind == C_ARRAY || parameter.type->kind == C_FUNCTION)
        parameter.type = pointer_to(parser, specifiers.first, declared);
    require_passable(parser, specifiers.first, parameter.type);
    source->bound = declarator.bound;
    return parameter;
}

/* Multiplies `bound` by the number, constant or parameter at `token`, and gives the token after it;
 * or gives NULL for anything else. */
static const struct token *take_factor(struct parser *parser, const struct c_type *function,
                                       const struct token *token, struct c_bound *bound)
{
    bool is_indirect = token_is(token, "*");

    token += is_indirect;
    token += token_is(token, ".");

    const struct c_member *named = c_find_member(function, token->start, token->length);
    const struct constant *constant = look_up(&parser->constants, token);

    if (named) {
        const struct c_type *type = is_indirect ? named->type->target : named->type;

        if (!type || type->kind != C_INTEGER || named->direction == C_OUT ||
            bound->n_factors == C_MAX_FACTORS)
            return NULL;
        bound->factors[bound->n_factors++] = (int)(named - function->members);
        return token + 1;
    }
    if (is_indirect || (!constant && token->kind != TOKEN_NUMBER))
        return NULL;

    int64_t value = constant ? constant->value : number_of(parser, token).value;

    return __builtin_mul_overflow(bound->constant, value, &bound->constant) ? NULL : token + 1;
}

/* Manual pages put any expression here. One that is not a plain product says nothing to us. */
static struct c_bound read_bound(struct parser *parser, const struct c_type *function,
                                 const struct token *token)
{
    struct c_bound bound = {.constant = 1};

    while (token_is_among(token + 1, " static const _Nonnull "))
        token++;
    do
        token = take_factor(parser, function, token + 1, &bound);
    while (token && token_is(token, "*"));
    return token && token_is(token, "]") ? bound : (struct c_bound){0};
}

/* In `void *buffer, size_t size`, the size is the buffer's. A C string has an end of its own. */
static bool has_implied_bound(const struct c_type *function, int i)
{
    const struct c_type *type = function->members[i].type;

    return type->kind == C_POINTER && c_is_byte(type->target) &&
           !(type->target_is_const && c_is_text(type->target)) && i + 1 < function->n_members &&
           function->members[i + 1].type->role == C_SIZE;
}

static void check_output(struct parser *parser, const struct token *where,
                         const struct c_member *parameter)
{
    const struct c_type *type = parameter->type;

    if (type->kind != C_POINTER || type->target_is_const)
        refuse(parser, where, "'%.*s' needs a pointer that C can write through", SPELLING(where));
    if (type->target->kind != C_VOID)
        require_size(parser, where, type->target);
    if (!parameter->bound.constant && (type->target->kind == C_VOID || c_is_text(type->target)))
        refuse(parser, where, "'%.*s' needs a size here, as in name[64] or name[.size]",
               SPELLING(where));
}

static void finish_parameters(struct parser *parser, struct c_type *function,
                              const struct source *sources)
{
    size_t by_value = 0;

    for (int i = 0; i < function->n_members; i++) {
        struct c_member *parameter = &function->members[i];

        if (sources[i].bound)
            parameter->bound = read_bound(parser, function, sources[i].bound);
        else if (!parameter->bound.constant && has_implied_bound(function, i))
            parameter->bound = (struct c_bound){1, 1, {i + 1}, .is_implied = true};
        if (parameter->direction != C_IN)
            check_output(parser, sources[i].first, parameter);
        by_value += parameter->type->size;
        if (by_value > C_MAX_BY_VALUE)
            refuse(parser, sources[i].first, "more than %d bytes go by value", C_MAX_BY_VALUE);
    }
}

struct c_type *parse_parameters(struct parser *parser)
{
    struct c_type *function = new_type(parser, (struct c_type){.kind = C_FUNCTION});
    VECTOR(struct c_member) parameters = {0};
    VECTOR(struct source) sources = {0};

    parser->at += token_is(parser->at, "void") && token_is(parser->at + 1, ")");
    if (accept_token(parser, ")"))
        return function;

    for (;;) {
        struct source source = {.first = parser->at};

        function->is_variadic = accept_token(parser, "...");
        if (function->is_variadic && parameters.count == 0)
            refuse(parser, source.first, "'...' needs a parameter before it");
        if (function->is_variadic)
            break;
        if (parameters.count == C_MAX_PARAMETERS)
            refuse(parser, parser->at, "there are more than %d parameters", C_MAX_PARAMETERS);

        struct c_member parameter = parse_parameter(parser, &source);

        if (!parameter.name)
            parameter.name = arena_printf(parser->arena, "arg%zu", parameters.count + 1);
        vector_push(parser->arena, &parameters, parameter);
        vector_push(parser->scratch, &sources, source);

        /* Manual pages declare sizes ahead, as in `(size_t n; char s[n], size_t n)`. */
        if (token_is(parser->at, ";") && parser->at[1].kind == TOKEN_NAME)
            parameters.count = sources.count = 0;
        else if (!token_is(parser->at, ","))
            break;
        parser->at++;
    }
    if (!accept_token(parser, ")"))
        refuse_expecting(parser, function->is_variadic ? "')'" : "',' or ')'");

    function->members = parameters.items;
    function->n_members = (int)parameters.count;
    finish_parameters(parser, function, sources.items);
    return function;
}
