/* Runs the checks that each kind of definition needs. */
#include "rtt/check/check.h"

static void check_c_function(rtt_definition *definition)
{
    rtt_symbol *function = definition->symbol;
    bool returns = rtt_completes(definition->tree->body);

    for (size_t i = 0; i < definition->jumps.count; i++)
        returns |= definition->jumps.items[i]->kind == RTT_C_RETURN;
    function->makes_scratch = rtt_has_scratch(definition);
    function->never_returns |= !returns && !definition->has_foreign_names;
}

static void report_falling_off(rtt_definition *function)
{
    const rtt_token *last = rtt_token_at(function, function->tree->end - 1);
    const char *name = rtt_text_at(function, function->name);
    const rtt_node *final = function->tree->last_child;

    /* A header may have declared that the last call never returns. */
    bool ends_in_doubt = function->has_foreign_names && final->kind == RTT_BLOCK &&
                         final->last_child && final->last_child->kind == RTT_SIMPLE &&
                         !rtt_is_generator(function);

    if (function->has_ending || ends_in_doubt)
        rtt_warning(function->unit, last,
                    "'%s' may reach its end without 'return' or 'fail', which is a run-time error",
                    name);
    else
        rtt_error(function->unit, last, "'%s' reaches its end without 'return' or 'fail'%s", name,
                  rtt_is_generator(function) ? ": a generator ends with 'fail;'" : "");
}

static void check_function(rtt_definition *function)
{
    bool is_generator = rtt_is_generator(function);

    /* Nothing can close a handle during a call that calls nothing. */
    if (!is_generator && !function->makes_calls && !function->cleanup && !function->direct)
        function->pin_count = 0;
    function->framed = is_generator || function->cleanup || function->pin_count ||
                       function->iterator_count || rtt_is_aggregate(function);
    rtt_find_prologue(function);
    if (rtt_resolve_meanings(function))
        report_falling_off(function);
    if (function->direct)
        rtt_check_signature(function);
    if (function->callback_count > 0)
        rtt_check_callbacks(function);
    rtt_find_uses(function);
    if (function->framed) {
        rtt_check_stack(function);
        rtt_find_aliased_results(function);
        rtt_plan_frame(function);
        rtt_plan_hoisting(function);
    }
}

void rtt_check(rtt_definition *definition)
{
    rtt_check_jumps(definition);
    rtt_check_lock(definition);
    rtt_find_spaces(definition);
    if (definition->kind == RTT_FUNCTION)
        check_function(definition);
    else if (definition->kind == RTT_C_DEFINITION && definition->symbol)
        check_c_function(definition);
    rtt_check_types(definition);
    if (definition->parallel)
        rtt_check_parallel(definition);
}
