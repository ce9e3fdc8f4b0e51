/* #if and its kin. A conditional ends in the file or #begdef where it began.
 *
 * A condition is tried with rtt's own macros first. If that leaves the value of some name unknown,
 * it is tried again with the C compiler's macros too. Merely testing whether a name is defined does
 * so only in a file that includes a C header plainly: Object Icon accepts no such file, while those
 * it does accept rely on `defined` seeing rtt's macros alone. */
#include <string.h>

#include "rtt/preprocess/state.h"
#include "support/text.h"

typedef struct {
    pp_tokens *expression;
    rtt_token unknown_value, unknown_defined; /* the first of each; no name if there is none */
} attempt;

/* __has_include and its kind are operators of the compiler's, which lists no macro for them. */
static bool is_compiler_operator(const rtt_token *token)
{
    return starts_with(token->name->text, "__has_");
}

static bool is_defined(rtt_preprocessor *pp, const rtt_token *name, attempt *attempt)
{
    if (name->name->macro)
        return name->name->macro->kind != PP_MACRO_UNDEFINED;
    if (pp->sees_c_macros && is_compiler_operator(name))
        return pp_ask_compiler(pp, name, arena_printf(pp->arena, "defined %s", name->name->text));
    if (pp->sees_c_macros)
        return pp_compiler_macro(pp, name->name) != NULL;

    if (!attempt->unknown_defined.name || name->name->text[0] == '_')
        attempt->unknown_defined = *name;
    return false;
}

static bool read_defined(rtt_preprocessor *pp, const rtt_token *word, attempt *attempt)
{
    rtt_token name;
    rtt_token close = {.kind = ')'};

    pp_read(pp, &name);
    if (name.kind == '(') {
        pp_read(pp, &name);
        pp_read(pp, &close);
    }
    if (name.kind != RTT_IDENTIFIER || close.kind != ')')
        rtt_fail(pp->unit, word, "expected 'defined NAME' or 'defined(NAME)'");
    return is_defined(pp, &name, attempt);
}

static bool read_compiler_operator(rtt_preprocessor *pp, const rtt_token *word)
{
    pp_tokens *call = pp_take_list(pp);
    rtt_token token = *word;
    int depth = 0;

    pp_append(pp, call, &token);
    do {
        pp_read(pp, &token);
        depth += (token.kind == '(') - (token.kind == ')');
        pp_append(pp, call, &token);
    } while (depth > 0 && token.kind != RTT_END);

    bool holds = pp_ask_compiler(pp, word, pp_spell(pp, call->items, call->items + call->count));
    pp_release_list(pp, call);
    return holds;
}

static void set_truth(rtt_preprocessor *pp, rtt_token *token, bool truth)
{
    rtt_respell(pp->unit, token, truth ? "1" : "0", 1);
}

static void expand_expression(rtt_preprocessor *pp, const pp_directive *directive, attempt *attempt)
{
    rtt_token token;

    pp_push_tokens(pp, directive->next, directive->end - directive->next)->is_bounded = true;
    for (pp_read_expanded(pp, &token); token.kind != RTT_END; pp_read_expanded(pp, &token)) {
        if (token.name->role == PP_DEFINED)
            set_truth(pp, &token, read_defined(pp, &token, attempt));
        else if (pp->sees_c_macros && is_compiler_operator(&token))
            set_truth(pp, &token, read_compiler_operator(pp, &token));
        else if (token.kind == RTT_IDENTIFIER && !token.name->macro && !attempt->unknown_value.name)
            attempt->unknown_value = token;
        pp_append(pp, attempt->expression, &token);
    }
    pp_pop(pp);
}

static void try_condition(rtt_preprocessor *pp, pp_directive directive, attempt *attempt)
{
    int role = directive.name->name->role;

    attempt->expression->count = 0;
    if (role == PP_IF || role == PP_ELIF) {
        expand_expression(pp, &directive, attempt);
        return;
    }

    rtt_token token = *pp_expect_macro_name(pp, &directive);
    set_truth(pp, &token, is_defined(pp, &token, attempt) == (role == PP_IFDEF));
    pp_append(pp, attempt->expression, &token);
}

/* Makefiles written for Object Icon give their -I options to the C compiler alone, so for such a
 * file a header that cannot be found must not stop the translation. */
static bool consult_about(rtt_preprocessor *pp, const rtt_token *name)
{
    if (pp_consult_compiler(pp))
        return true;
    if (pp->compiler.has_plain_include)
        rtt_fail(pp->unit, name, "cannot ask the C preprocessor about '%s': %s", name->name->text,
                 pp->compiler.failure);
    rtt_warning(pp->unit, name, "taking '%s' as 0, since the C preprocessor cannot be asked: %s",
                name->name->text, pp->compiler.failure);
    return false;
}

static void warn_if_hidden(rtt_preprocessor *pp, const rtt_token *name)
{
    if ((pp->compiler.has_passthru || name->name->text[0] == '_') && pp_consult_compiler(pp) &&
        pp_compiler_macro(pp, name->name))
        rtt_warning(pp->unit, name,
                    "'%s' counts as undefined here, though the C compiler has such a macro; to see "
                    "C's macros, #include a C header without #passthru",
                    name->name->text);
}

static bool test_condition(rtt_preprocessor *pp, pp_directive *directive)
{
    attempt attempt = {.expression = pp_take_list(pp)};
    const rtt_token *unknown = &attempt.unknown_value;

    try_condition(pp, *directive, &attempt);
    if (!unknown->name && pp->compiler.has_plain_include)
        unknown = &attempt.unknown_defined;
    if (unknown->name && consult_about(pp, unknown)) {
        pp->sees_c_macros = true;
        try_condition(pp, *directive, &attempt);
        pp->sees_c_macros = false;
    } else if (attempt.unknown_defined.name && !pp->in_preamble) {
        warn_if_hidden(pp, &attempt.unknown_defined);
    }

    bool holds = pp_evaluate(pp, directive->name, attempt.expression);
    pp_release_list(pp, attempt.expression);
    return holds;
}

static bool opens_conditional(int role)
{
    return role == PP_IF || role == PP_IFDEF || role == PP_IFNDEF;
}

static bool continues_conditional(int role)
{
    return role == PP_ELIF || role == PP_ELSE || role == PP_ENDIF;
}

void pp_check_conditionals_closed(rtt_preprocessor *pp)
{
    if (pp->conditionals.count <= pp->input->conditional_depth)
        return;

    const rtt_token *opening = &vector_last(&pp->conditionals).opening;
    rtt_fail(pp->unit, opening, "#%s has no #endif", opening->name->text);
}

/* Returns whether the lines after the directive are wanted. */
static bool enter_branch(rtt_preprocessor *pp, pp_directive *directive)
{
    const rtt_token *name = directive->name;
    int role = name->name->role;

    if (opens_conditional(role))
        vector_push(pp->arena, &pp->conditionals, {.opening = *name});
    if (pp->conditionals.count == pp->input->conditional_depth)
        rtt_fail(pp->unit, name, "#%s without #if", name->name->text);
    if (role == PP_ENDIF) {
        pp->conditionals.count--;
        return true;
    }

    pp_conditional before = vector_last(&pp->conditionals);
    if (before.has_else) {
        rtt_error(pp->unit, name, "#%s after #else", name->name->text);
        rtt_note(pp->unit, &before.opening, "the conditional began here");
        rtt_stop(pp->unit);
    }

    bool is_taken = !before.was_taken && (role == PP_ELSE || test_condition(pp, directive));
    vector_last(&pp->conditionals).has_else = role == PP_ELSE;
    vector_last(&pp->conditionals).was_taken |= is_taken;
    return is_taken;
}

void pp_obey_conditional(rtt_preprocessor *pp, pp_directive *directive)
{
    bool is_wanted = enter_branch(pp, directive);
    size_t depth = 0;
    rtt_token token;

    while (!is_wanted && pp_read_raw(pp, &token)) {
        if (!pp_starts_directive(&token))
            continue;

        pp_tokens *line = pp_read_line(pp);
        const rtt_token *name = line->items;
        int role = line->count ? name->name->role : PP_PLAIN;

        if (depth == 0 && continues_conditional(role))
            is_wanted = enter_branch(pp, &(pp_directive){name, name + 1, name + line->count});
        else
            depth += opens_conditional(role) - (role == PP_ENDIF);
        pp_release_list(pp, line);
    }
}
