/* The prologue: a function's header, and the actions at its start that only refuse arguments. */
#include <stdlib.h>
#include <string.h>

#include <tenon/function.h>

#include "rtt/check/check.h"

/* Whether an action is the usual `if !cnv:K(x) then runerr(n, x)`, or as simple. */
static bool is_prologue(const rtt_node *action)
{
    if (action->kind == RTT_ACTIONS)
        return !action->child;
    if (action->kind != RTT_CHOICE)
        return false;

    const rtt_node *consequence = action->child->next;
    return !consequence->next && (consequence->kind == RTT_RUNERR || consequence->kind == RTT_FAIL);
}

static rtt_parameter *parameter_of(const rtt_definition *function, const rtt_node *expression)
{
    const rtt_symbol *symbol = rtt_lone_symbol(function, expression);

    return symbol ? symbol->parameter : NULL;
}

/* The test in `if !TEST then runerr(...)`, or NULL. */
static rtt_node *required_test(const rtt_node *action)
{
    rtt_node *test = action->child ? action->child->child : NULL;

    return test && !test->next && test->negated && action->child->next->kind == RTT_RUNERR ? test
                                                                                           : NULL;
}

/* Hosts show the conversion that a prologue insists on as if it stood in the header. */
static void document(const rtt_definition *function, const rtt_node *test)
{
    rtt_parameter *parameter = test ? parameter_of(function, test->subject) : NULL;

    if (parameter && parameter->copy_of)
        parameter = parameter->copy_of;
    if (parameter && !parameter->documented)
        parameter->documented = test;
}

/* The `n` of `runerr(n, x)`, if it is a plain number and `x` is what failed the test; else 0. */
static int standard_error(const rtt_definition *function, const rtt_node *test,
                          const rtt_node *error)
{
    const char *number = error->subject ? rtt_text_at(function, error->subject->first) : "";
    size_t digits = strspn(number, "0123456789");

    if (digits == 0 || digits > 6 || number[digits] || number[0] == '0' ||
        error->subject->end != error->subject->first + 1 || !error->body || error->body->type ||
        parameter_of(function, error->body->child) != parameter_of(function, test->subject))
        return 0;
    return (int)strtol(number, NULL, 10);
}

static bool is_constant(const rtt_definition *function, const rtt_node *expression)
{
    for (int at = expression->first; at < expression->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;

        if (rtt_kind_at(function, at) == RTT_IDENTIFIER &&
            !(symbol && (symbol->kind == RTT_API_VARIABLE || symbol->kind == RTT_API_CONSTANT ||
                         symbol->kind == RTT_ENUMERATOR)))
            return false;
    }
    return true;
}

/* Allows a test to be made by calling the function again with the argument converted. Returns false
 * if that would change the test's outcome, or if it must not be made twice, as it would be if a
 * later one called again. `seen` has a bit for each parameter that has been looked at. */
static bool allow_retry(const rtt_definition *function, rtt_node *test, int error, unsigned *seen)
{
    const rtt_parameter *parameter = parameter_of(function, test->subject);

    if (!parameter || test->type->meaning == RTT_AS_TEXT ||
        (test->destination && test->destination != test->subject))
        return false;
    if (test->fallback && !is_constant(function, test->fallback))
        return false;
    if (test->test != WORD_IS && !test->handle) {
        if (!error || *seen & 1U << parameter->index)
            return false;
        test->retry_error = error;
    }
    *seen |= 1U << parameter->index;
    return true;
}

static void plan_retries(const rtt_definition *function)
{
    unsigned seen = 0;

    if (function->direct || function->has_rest || function->has_underef ||
        function->argument_count > TENON_FEW_ARGUMENTS)
        return;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];
        rtt_node *test = parameter->test;

        if (parameter->fallback || (test && !allow_retry(function, test, test->type->error, &seen)))
            return;
    }
    for (const rtt_node *action = function->tree->child; action != function->resumed;
         action = action->next) {
        rtt_node *test = required_test(action);

        if (!test || !allow_retry(function, test,
                                  standard_error(function, test, action->child->next), &seen))
            return;
    }
}

/* The prologue runs as part of starting the call, which keeps it out of the code that resumes. It
 * cannot if there is something to declare, pin or clean up first. */
void rtt_find_prologue(rtt_definition *function)
{
    rtt_node *action = function->tree->child;
    int header_pins = 0;

    for (; action && is_prologue(action); action = action->next)
        document(function, required_test(action));
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_node *test = function->parameters.items[i]->test;
        header_pins += test && test->handle;
    }
    if (function->declare || function->cleanup || function->pin_count > header_pins)
        action = function->tree->child;
    function->resumed = action;

    const rtt_node *entry = function->declare ? function->declare : action;
    function->entry.first = function->entry.end = entry ? entry->first : function->tree->end;
    plan_retries(function);
}
