/* Finds what each C function and handle type needs of the runtime, and refuses any such need inside
 * `unlocked`. */
#include <string.h>

#include "rtt/check/check.h"

bool rtt_is_among(const char *name, const char *names)
{
    size_t length = strlen(name);

    for (const char *found = names; (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static rtt_need need_of_api(const char *name)
{
    if (!strncmp(name, "oi_is", 5) ||
        rtt_is_among(name,
                     " ElemCount Min Max Abs DefineHash oi_tolower oi_toupper utf8_seq utf8_iter "
                     "utf8_rev_iter utf8_check cvpos cvpos_item cvslice hashcstr hashptr "
                     "is_little_endian "))
        return RTT_NEEDS_NOTHING;
    return rtt_is_among(name, " why whyf LitWhy errno2why get_system_error errorf set_error ")
               ? RTT_NEEDS_REPORTS
               : RTT_NEEDS_VALUES;
}

rtt_need rtt_need_at(const rtt_definition *definition, int at)
{
    const rtt_symbol *symbol = definition->slots[at].symbol;
    const char *text = rtt_text_at(definition, at);
    const rtt_node *yield = rtt_yield_around(definition, at);

    /* One that goes astray is an error. Null and yes are slots, as well as values. */
    if (yield && (at == yield->first || rtt_is_among(text, " nulldesc yesdesc ")))
        return RTT_NEEDS_REPORTS;
    if (rtt_is_api(symbol))
        return symbol->kind == RTT_API_CONSTANT ? RTT_NEEDS_NOTHING : need_of_api(text);
    if (symbol && symbol->kind == RTT_C_FUNCTION)
        return symbol->need;
    if (text[0] != 't')
        return RTT_NEEDS_NOTHING;
    if (strncmp(text, "tenon_", 6) == 0 && (!symbol || symbol->kind == RTT_VARIABLE))
        return need_of_api(text + 6);
    return !symbol && rtt_word_at(definition, at) == WORD_TYPE_CASE ? RTT_NEEDS_VALUES
                                                                    : RTT_NEEDS_NOTHING;
}

/* The position of the first RTL inside a node, or 0. Its ways out are the jumps' business. */
static int find_rtl(const rtt_node *node)
{
    for (const rtt_node *child = node->child; child; child = child->next) {
        if (child->kind == RTT_TEST || child->kind == RTT_NEW || child->kind == RTT_CALLABLE ||
            child->kind == RTT_UNLOCKED)
            return child->first;

        int found = child->kind == RTT_EVERY ? 0 : find_rtl(child);
        if (found)
            return found;
    }
    return 0;
}

/* The position of the first thing in a node that needs at least `need`, or 0. */
static int find_need(const rtt_definition *definition, const rtt_node *node, rtt_need need)
{
    for (int at = node->first; at < node->end; at++)
        if (rtt_need_at(definition, at) >= need)
            return at;
    return find_rtl(node);
}

static rtt_need need_of(const rtt_definition *definition, const rtt_node *node)
{
    return !find_need(definition, node, RTT_NEEDS_REPORTS) ? RTT_NEEDS_NOTHING
           : find_need(definition, node, RTT_NEEDS_VALUES) ? RTT_NEEDS_VALUES
                                                           : RTT_NEEDS_REPORTS;
}

static void refuse(rtt_unit *unit, const rtt_token *at)
{
    rtt_error(unit, at,
              "'%s' needs the runtime, so it cannot be used in 'unlocked': use it before or after, "
              "and pass C values in and out",
              at->name->text);
}

static rtt_symbol *function_at(const rtt_definition *definition, int at)
{
    rtt_symbol *symbol = definition->slots[at].symbol;

    return symbol && symbol->kind == RTT_C_FUNCTION && symbol->scope == 0 ? symbol : NULL;
}

void rtt_watch_callee(const rtt_definition *definition, int at, bool is_parallel)
{
    rtt_symbol *callee = function_at(definition, at);

    if (!callee)
        return;

    rtt_token **call = is_parallel ? &callee->parallel_call : &callee->unlocked_call;

    if (!*call) {
        *call = rtt_allocate(definition->unit, sizeof **call);
        **call = *rtt_token_at(definition, at);
    }
}

/* A function may be called before it is defined, so the news spreads back to its callers. */
static void raise_need(const rtt_definition *definition, rtt_need need)
{
    rtt_symbols pending = {0};

    vector_push(definition->arena, &pending, definition->symbol);
    while (pending.count > 0) {
        rtt_symbol *function = vector_pop(&pending);

        if (function->need >= need)
            continue;
        function->need = need;
        if (function->unlocked_call)
            refuse(definition->unit, function->unlocked_call);
        if (function->parallel_call && need == RTT_NEEDS_VALUES)
            rtt_error(definition->unit, function->parallel_call,
                      "'%s' needs the runtime, so a parallel function cannot use it: work on C "
                      "values, or leave out 'parallel'",
                      function->name->text);
        for (size_t i = 0; i < function->callers.count; i++)
            vector_push(definition->arena, &pending, function->callers.items[i]);
    }
}

static void classify_function(const rtt_definition *definition)
{
    const rtt_node *body = definition->tree->body;

    raise_need(definition, need_of(definition, body));
    definition->symbol->is_known = true;
    definition->symbol->calls_own_header = definition->calls_own_header;
    for (int at = body->first; at < body->end && definition->symbol->need < RTT_NEEDS_VALUES;
         at++) {
        rtt_symbol *callee = function_at(definition, at);

        if (!callee)
            continue;
        vector_push(definition->unit->arena, &callee->callers, definition->symbol);
        definition->symbol->is_known &= callee->is_known;
        definition->symbol->calls_own_header |= callee->calls_own_header;
    }
}

static bool names_value_type(const rtt_definition *definition, int at)
{
    const rtt_symbol *symbol = definition->slots[at].symbol;
    const char *text = rtt_text_at(definition, at);

    return (symbol && (symbol->kind == RTT_HANDLE_TYPE || symbol->shape == RTT_DESCRIPTOR)) ||
           rtt_is_among(text, " descrip dptr tenon_value tenon_generator ") ||
           (rtt_word_at(definition, at - 1) == WORD_STRUCT && !strncmp(text, "b_", 2));
}

static void classify_handle(const rtt_definition *handle)
{
    rtt_symbol *type = handle->symbol;

    for (int at = handle->tree->first; at < handle->tree->end; at++)
        type->holds_values |= names_value_type(handle, at);
    if (handle->cleanup)
        type->need = need_of(handle, handle->cleanup);
}

static bool check_region(const rtt_definition *definition, const rtt_node *region)
{
    int use = find_need(definition, region->body, RTT_NEEDS_REPORTS);

    if (use) {
        refuse(definition->unit, rtt_token_at(definition, use));
        rtt_note(definition->unit, rtt_token_at(definition, region->first),
                 "the lock is released here");
        return false;
    }
    for (int at = region->first; at < region->end; at++)
        rtt_watch_callee(definition, at, false);
    return true;
}

void rtt_check_lock(rtt_definition *definition)
{
    if (definition->kind == RTT_C_DEFINITION && definition->symbol)
        classify_function(definition);
    if (definition->kind == RTT_HANDLE)
        classify_handle(definition);
    for (size_t i = 0; i < definition->unlocked.count; i++)
        if (!check_region(definition, definition->unlocked.items[i]))
            return;
}
