/* Finds the string results whose bytes the function could change after it has given them.
 *
 * Bytes in the heap are given without a copy, since strings do not change. But the bytes of a
 * `C_string` conversion and of alcstr() are the function's to write, and a generator or a cleanup
 * runs on after a result. */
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

void rtt_find_aliased_results(rtt_definition *function)
{
    bool has_scratch = false, makes_descriptors = false, cleanup_has_text = false;

    for (int at = function->name; at < function->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;
        bool converts = names(function, at, "C_string") && rtt_kind_at(function, at - 1) == ':';

        if (symbol && symbol->parameter && is_text(symbol))
            has_scratch = true;
        if (symbol && symbol->used_by_cleanup && is_text(symbol))
            cleanup_has_text = true;
        has_scratch |= converts;
        if (!rtt_is_api(symbol))
            continue;
        has_scratch |= names(function, at, "alcstr") || names(function, at, "cnv_c_str");
        makes_descriptors |= names(function, at, "MakeStr") || names(function, at, "CMakeStr") ||
                             names(function, at, "StrLoc");
    }
    for (size_t i = 0; i < function->jumps.count && has_scratch; i++) {
        rtt_node *jump = function->jumps.items[i];
        bool runs_on = jump->kind == RTT_SUSPEND || (jump->kind == RTT_RETURN && cleanup_has_text);

        if (runs_on && jump->body)
            jump->copies_text = jump->body->type ? jump->body->type->meaning == RTT_AS_DESCRIPTOR &&
                                                       !jump->body->type->tag
                                                 : makes_descriptors;
    }
}
