/* Checks a function that takes typed callbacks. Each is bound on the C stack, for the one step that
 * such a call has, and can run only where that call could end. */
#include <string.h>

#include "rtt/check/check.h"

static void check_header(const rtt_definition *function)
{
    const rtt_token *name = rtt_token_at(function, function->name);

    if (rtt_is_generator(function) || rtt_is_aggregate(function) || function->has_rest ||
        function->has_underef)
        rtt_fail(function->unit, name,
                 "a generator, an aggregate, or a function with a list of arguments or 'underef' "
                 "cannot take a typed callback: declare it 'callable', and use call_value()");
    if (function->parallel && function->pin_count > 0)
        rtt_fail(function->unit, name,
                 "a callback could use the handle that '%s' is holding, and wait for ever: leave "
                 "out 'parallel'",
                 name->name->text);
}

static bool is_test(int kind)
{
    return kind == RTT_AND || kind == RTT_OR || kind == RTT_EQUAL || kind == RTT_NOT_EQUAL;
}

/* Whether the name at `at` is only tested, as an optional one is, or cast to void. */
static bool is_only_tested(const rtt_definition *function, int at)
{
    int first = at - 1, end = at + 1;

    while (rtt_kind_at(function, first) == '*' ||
           (rtt_kind_at(function, first) == '(' && rtt_kind_at(function, end) == ')'))
        end += rtt_kind_at(function, first--) == '(';

    int before = rtt_kind_at(function, first), after = rtt_kind_at(function, end);
    rtt_word keyword = rtt_word_at(function, first);

    if (before == RTT_IDENTIFIER && !rtt_is_statement_word(keyword) && end > at + 1)
        return !strcmp(rtt_text_at(function, first), "assert");
    if (after == '?')
        return rtt_kind_at(function, end + 1) != ':'; /* GNU C's `f ?: g` gives `f` itself. */
    return is_test(after) || before == '!' || is_test(before) || keyword == WORD_IF ||
           keyword == WORD_WHILE ||
           (before == ')' && !strcmp(rtt_text_at(function, first - 1), "void"));
}

static bool is_unlocked(const rtt_definition *function, int at)
{
    for (size_t i = 0; i < function->unlocked.count; i++)
        if (rtt_encloses(function->unlocked.items[i], at))
            return true;
    return false;
}

static void check_place(const rtt_definition *function, int at)
{
    const rtt_token *token = rtt_token_at(function, at);
    const char *name = token->name->text;

    if (function->cleanup && at >= function->cleanup->first)
        rtt_error(function->unit, token, "a cleanup cannot use '%s': it has no caller to tell",
                  name);
    else if (is_unlocked(function, at))
        rtt_error(function->unit, token,
                  "'%s' cannot be used in 'unlocked': make the function 'parallel' instead", name);
}

/* The C function behind it takes a context, so C may have it only if the header says where. */
static void check_uncalled(const rtt_definition *function, int at)
{
    const rtt_token *token = rtt_token_at(function, at);

    if (!function->slots[at].symbol->parameter->prototype->context && !is_only_tested(function, at))
        rtt_error(function->unit, token,
                  "'%s' can only be called here: to pass it on, give it a parameter 'void *data', "
                  "and pass that with it",
                  token->name->text);
}

void rtt_check_callbacks(const rtt_definition *function)
{
    check_header(function);
    for (int at = function->name; at < function->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;
        const rtt_parameter *parameter = symbol ? symbol->parameter : NULL;

        if (parameter && parameter->prototype && at != parameter->at)
            check_place(function, at);
    }
    for (size_t i = 0; i < function->uncalled.count; i++)
        check_uncalled(function, function->uncalled.items[i]);
}
