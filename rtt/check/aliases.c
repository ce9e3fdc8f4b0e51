/* Finds the string results whose bytes the function could change after it has given them.
 *
 * Bytes in the heap are given without a copy, since strings do not change. But the bytes of a
 * `C_string` conversion and of alcstr() are scratch, which the function may write, and a generator
 * or a cleanup runs on after a result. */
#include <string.h>

#include "rtt/check/check.h"

static bool names(const rtt_definition *function, int at, const char *name)
{
    return strcmp(rtt_text_at(function, at), name) == 0;
}

/* Whether a variable may point at text. */
static bool is_text(const rtt_symbol *symbol)
{
    return symbol->holds_text ||
           (symbol->parameter && symbol->parameter->meanings[RTT_AS_TEXT] == symbol);
}

/* Whether the token makes or names bytes in the heap that may be written. */
static bool is_scratch(const rtt_definition *definition, int at)
{
    const rtt_symbol *symbol = definition->slots[at].symbol;

    if (rtt_is_api(symbol))
        return names(definition, at, "alcstr") || names(definition, at, "cnv_c_str");
    if (symbol && (symbol->makes_scratch || (symbol->parameter && is_text(symbol))))
        return true;
    return rtt_kind_at(definition, at) == ':' && names(definition, at + 1, "C_string");
}

bool rtt_has_scratch(const rtt_definition *definition)
{
    for (int at = 0; at + 1 < definition->end; at++)
        if (is_scratch(definition, at))
            return true;
    return false;
}

void rtt_find_aliased_results(rtt_definition *function)
{
    bool makes_descriptors = false, cleanup_has_text = false;

    if (!rtt_has_scratch(function))
        return;
    for (int at = function->name; at < function->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;

        cleanup_has_text |= symbol && symbol->used_by_cleanup && is_text(symbol);
        makes_descriptors |= rtt_is_api(symbol) &&
                             (names(function, at, "MakeStr") || names(function, at, "CMakeStr") ||
                              names(function, at, "StrLoc"));
    }
    for (size_t i = 0; i < function->jumps.count; i++) {
        rtt_node *jump = function->jumps.items[i];
        bool runs_on = jump->kind == RTT_SUSPEND || (jump->kind == RTT_RETURN && cleanup_has_text);

        /* A slot borrows its bytes, whatever its form. */
        if (function->direct)
            jump->copies_text = jump->kind == RTT_SUSPEND || function->cleanup;
        else if (runs_on && jump->body)
            jump->copies_text = jump->body->type ? jump->body->type->meaning == RTT_AS_DESCRIPTOR &&
                                                       !jump->body->type->tag
                                                 : makes_descriptors;
    }
}
