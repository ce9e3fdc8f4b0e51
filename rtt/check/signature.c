/* Checks a function against the C types and the role that its header declares. */
#include <limits.h>
#include <string.h>

#include "rtt/check/check.h"

static const char *describe(const rtt_definition *function, const rtt_type *type)
{
    switch (type->form) {
    case RTT_TEXT_TYPE:
        return "text: write string(length, bytes) or 'C_string e'";
    case RTT_BYTES_TYPE:
        return "bytes: write string(length, bytes)";
    case RTT_ARRAY_TYPE:
        return arena_printf(function->arena, "%s[]: write array(count, elements)", type->c_type);
    case RTT_HANDLE_RESULT:
        return arena_printf(function->arena, "a %s: write handle(h)", type->handle->name->text);
    default:
        return arena_printf(function->arena, "%s: write a C expression", type->c_type);
    }
}

/* What a value surely is, or RTT_UNTYPED if only the C compiler or the call can tell. */
static int form_of(const rtt_definition *function, const rtt_node *value)
{
    const rtt_kind *kind = value->type;
    const rtt_symbol *symbol = rtt_lone_symbol(function, value->child);
    rtt_meaning meaning = kind ? kind->meaning : rtt_meaning_of(symbol);

    if (kind == &rtt_array_kind)
        return RTT_ARRAY_TYPE;
    if (meaning == RTT_AS_HANDLE)
        return RTT_HANDLE_RESULT;
    if (meaning == RTT_AS_WORD || meaning == RTT_AS_DOUBLE)
        return RTT_NUMBER_TYPE;
    if (meaning == RTT_AS_TEXT || (kind ? !kind->tag : rtt_is_string_literal(function, value)))
        return RTT_BYTES_TYPE;
    if (!kind && symbol && symbol->parameter)
        return symbol->parameter->counted ? RTT_NUMBER_TYPE : (int)symbol->parameter->type.form;
    return RTT_UNTYPED;
}

static bool suits(int form, const rtt_type *type)
{
    /* Bytes are packed elements, as they are in an argument. */
    if (form == RTT_TEXT_TYPE || form == RTT_BYTES_TYPE)
        return rtt_is_span(type) || type->form == RTT_UNTYPED;
    return form == RTT_UNTYPED || form == (int)type->form ||
           (type->form == RTT_UNTYPED && form != RTT_ARRAY_TYPE);
}

static void check_slot(const rtt_definition *function, rtt_node *value, const rtt_type *type)
{
    const rtt_token *at = rtt_token_at(function, value->first);
    const rtt_symbol *symbol = value->type ? NULL : rtt_lone_symbol(function, value->child);
    int form = form_of(function, value);
    bool is_c = form == RTT_UNTYPED && !value->type &&
                (symbol ? symbol->kind <= RTT_STATIC && symbol->shape != RTT_DESCRIPTOR
                        : value->end == value->first + 1 && at->kind != RTT_IDENTIFIER);

    value->declared = type;
    if (type->form == RTT_UNTYPED && !suits(form, type))
        rtt_error(function->unit, at, "an array is a result only if the header declares it");
    else if (!suits(form, type) || (is_c && rtt_is_span(type)))
        rtt_error(function->unit, at, "the header declares %s", describe(function, type));
}

static void check_result(const rtt_definition *function, const rtt_node *exit)
{
    const rtt_token *at = rtt_token_at(function, exit->first);
    rtt_node *value = exit->body;

    if (rtt_is_in_section(function, exit->first)) {
        if (value)
            rtt_error(function->unit, at, "only an aggregate's body gives a result");
    } else if (!value) {
        if (rtt_declares_result(function))
            rtt_error(function->unit, at,
                      "the header declares a result: give one, or write 'fail;'");
    } else if (value->kind == RTT_ROW) {
        size_t column = 0;

        for (rtt_node *part = value->child; part; part = part->next)
            check_slot(function, part, rtt_slot_type(function, column++));
    } else if (function->columns.count == 0) {
        check_slot(function, value, &function->result);
    } else if (function->parallel || form_of(function, value) != RTT_UNTYPED) {
        rtt_error(function->unit, at, "the header declares columns: write row(...)");
    }
}

/* A span that stands alone as a value brings its length, though that is not written. It has no NUL
 * after it. */
static void check_spans(const rtt_definition *function, const rtt_node *value)
{
    const rtt_symbol *symbol = rtt_lone_symbol(function, value->child);
    const rtt_parameter *span =
        symbol && symbol->parameter && symbol->parameter->length ? symbol->parameter : NULL;

    if (span && value->type && value->type->meaning == RTT_AS_TEXT) {
        rtt_error(function->unit, rtt_token_at(function, value->first),
                  "'%s' does not end with a NUL: write string(%s, %s)", symbol->name->text,
                  rtt_text_at(function, span->length->at), symbol->name->text);
    } else if (span && !value->type) {
        rtt_symbol *length = span->length->meanings[RTT_AS_DESCRIPTOR];

        rtt_note_use(length, value->first);
        length->live_until = INT_MAX;
    }
}

/* Where `v = result_space(n); ... suspend ...;` goes straight on to use `v`, or 0. */
static int find_stale_use(const rtt_definition *function, int call)
{
    const rtt_symbol *variable = function->slots[call - 2].symbol;
    const rtt_node *suspension = rtt_next_suspension(function, call, function->tree);
    int depth = 0;

    if (rtt_kind_at(function, call - 1) != '=' || !variable || !suspension ||
        suspension->first < call)
        return 0;
    for (int at = call; depth >= 0 && at < function->tree->end; at++) {
        int before = rtt_kind_at(function, at - 1);
        bool is_used = function->slots[at].symbol == variable;
        bool is_renewed = is_used && before != '*' && rtt_kind_at(function, at + 1) == '=';
        bool is_another_path =
            depth == 0 && (before == ':' || rtt_word_at(function, at) == WORD_ELSE);

        if (is_renewed || is_another_path ||
            (at == suspension->first && (depth > 0 || before == ')')))
            return 0;
        if (is_used && at >= suspension->end)
            return at;
        depth += rtt_depth_change(rtt_kind_at(function, at));
    }
    return 0;
}

/* The host takes the memory with the result, so the same cannot be given again. */
static void check_space(const rtt_definition *function, int at)
{
    const rtt_token *token = rtt_token_at(function, at);
    bool has_span = false;

    for (size_t i = 0; i < rtt_count_slots(function); i++)
        has_span |= rtt_is_span(rtt_slot_type(function, i));
    if (!has_span || (function->cleanup && at >= function->cleanup->first) ||
        rtt_is_in_section(function, at)) {
        rtt_error(function->unit, token,
                  "result_space() belongs in the body of a function that returns text, bytes or an "
                  "array");
        return;
    }
    if (function->stackful) {
        rtt_error(function->unit, token,
                  "result_space() would last only until the next yield, which may be in any call: "
                  "use memory of your own");
        return;
    }
    for (size_t i = 0; i < function->loops.count; i++) {
        const rtt_node *loop = function->loops.items[i];
        bool is_renewed = false;

        for (int inside = loop->first; inside < loop->end && loop->first > at; inside++)
            is_renewed |= function->slots[inside].symbol == function->slots[at].symbol;
        if (loop->first > at && !is_renewed && rtt_next_suspension(function, loop->first, loop)) {
            rtt_error(function->unit, token,
                      "result_space() lasts only until the next suspend: call it inside the loop, "
                      "or use memory of your own");
            return;
        }
    }

    int stale = find_stale_use(function, at);

    if (stale)
        rtt_error(function->unit, rtt_token_at(function, stale),
                  "result_space() lasts only until the next suspend: call it again for '%s', or "
                  "use memory of your own",
                  rtt_text_at(function, stale));
}

void rtt_find_spaces(rtt_definition *definition)
{
    for (int at = 0; at < definition->end; at++) {
        const rtt_symbol *symbol = definition->slots[at].symbol;

        if (symbol && symbol->kind == RTT_API_FUNCTION && symbol->name->text[0] == 'r' &&
            !strcmp(symbol->name->text, "result_space")) {
            check_space(definition, at);
            definition->direct = true;
        }
    }
}

/* Whether the tokens from `at`, which name a handle, go on to assign to one of its own fields. */
static bool changes_field(const rtt_definition *function, int at)
{
    int before = rtt_kind_at(function, at - 1), next = at + 3;

    if (rtt_kind_at(function, at + 1) != RTT_ARROW)
        return false;
    while (rtt_kind_at(function, next) == '.')
        next += 2;
    return rtt_is_assignment(rtt_kind_at(function, next)) ||
           ((before == RTT_INCREMENT || before == RTT_DECREMENT) &&
            rtt_kind_at(function, next) != RTT_ARROW && rtt_kind_at(function, next) != '[');
}

static void check_parameter_uses(const rtt_definition *function)
{
    for (int at = function->entry.first; at < function->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;
        const rtt_parameter *parameter = symbol ? symbol->parameter : NULL;

        if (!parameter)
            continue;
        if (parameter->handle && parameter->type.is_const && changes_field(function, at))
            rtt_error(function->unit, rtt_token_at(function, at),
                      "'%s' is const, so other calls may be reading it: leave out 'const'",
                      symbol->name->text);
        if (rtt_is_aggregate(function) && !rtt_encloses(function->step, at) &&
            !(function->remove && rtt_encloses(function->remove, at)))
            rtt_error(function->unit, rtt_token_at(function, at),
                      "'%s' is a row's, so only 'step' and 'remove' have it: keep it in 'declare'",
                      symbol->name->text);
    }
}

static void check_aggregate(const rtt_definition *function)
{
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];

        if (parameter->handle || parameter->count || parameter->underef)
            rtt_fail(function->unit, rtt_token_at(function, parameter->at),
                     "an aggregate cannot take a handle, a variable or a list of arguments");
    }
    if (function->argument_count == 0)
        rtt_fail(function->unit, rtt_token_at(function, function->name),
                 "an aggregate needs a parameter, for the rows to come in");
    for (size_t i = 0; i < function->jumps.count; i++) {
        const rtt_node *jump = function->jumps.items[i];

        if (jump->kind == RTT_SUSPEND || jump->kind == RTT_EVERY)
            rtt_fail(function->unit, rtt_token_at(function, jump->first),
                     "'%s' cannot be used in an aggregate", rtt_text_at(function, jump->first));
    }
}

/* What is wrong with a member of a handle type, or NULL. */
static const char *misfit(const rtt_definition *function, const rtt_symbol *type)
{
    const char *name = rtt_text_at(function, function->name);
    tenon_role role = function->role;
    bool is_generator = rtt_is_generator(function);

    if (role == TENON_ROLE_CONSTRUCTOR)
        return !type || is_generator ? "say 'returns TYPE', for a handle type, and not suspend"
                                     : NULL;
    if (!type || strncmp(name, type->name->text, type->name->length) != 0 ||
        name[type->name->length] != '_')
        return "be a method: TYPE_name(TYPE self)";
    if (function->argument_count != 1 + (role == TENON_ROLE_INDEX))
        return role == TENON_ROLE_INDEX ? "take the handle and one index or key"
                                        : "take only the handle";
    if (is_generator != (role == TENON_ROLE_ITERATOR))
        return is_generator ? "not suspend" : "suspend";
    if (role == TENON_ROLE_LENGTH && function->result.form != RTT_NUMBER_TYPE)
        return "say 'returns size_t'";
    return NULL;
}

static void check_role(const rtt_definition *function)
{
    const rtt_token *at = rtt_token_at(function, function->role_at);
    const rtt_node *first = function->parameters.count ? function->parameters.items[0]->test : NULL;
    rtt_symbol *type = function->role == TENON_ROLE_CONSTRUCTOR ? function->result.handle
                       : first                                  ? first->handle
                                                                : NULL;
    const char *problem = misfit(function, type);
    unsigned bit = 1U << function->role;

    if (problem)
        rtt_fail(function->unit, at, "a function that is marked '%s' must %s", at->name->text,
                 problem);
    if (type->roles & bit && function->role != TENON_ROLE_PROPERTY && !function->conditional)
        rtt_error(function->unit, at, "%s already has its '%s'", type->name->text, at->name->text);
    type->roles |= bit;
}

void rtt_check_signature(rtt_definition *function)
{
    if (rtt_is_aggregate(function))
        check_aggregate(function);
    else if (function->role >= TENON_ROLE_CONSTRUCTOR)
        check_role(function);
    for (size_t i = 0; i < function->jumps.count; i++)
        if (function->jumps.items[i]->kind == RTT_RETURN ||
            function->jumps.items[i]->kind == RTT_SUSPEND)
            check_result(function, function->jumps.items[i]);
    for (size_t i = 0; i < function->yields.count; i++)
        check_result(function, function->yields.items[i]);
    for (size_t i = 0; i < function->values.count; i++)
        check_spans(function, function->values.items[i]);
    check_parameter_uses(function);
}
