/* Decides which of a function's declarations move out to file level. The frame is declared there,
 * and the cleanup is a C function of its own, so what either needs has to be visible to it. */
#include "rtt/check/check.h"

static bool is_local_type(const rtt_symbol *symbol)
{
    return symbol->kind == RTT_TYPE || symbol->kind == RTT_ENUMERATOR ||
           (symbol->kind == RTT_TAG && symbol->declaration);
}

/* Whether the tokens name something local, other than `self`, or define a type. */
static bool depends_on_locals(const rtt_definition *function, int first, int end,
                              const rtt_symbol *self)
{
    for (int at = first; at < end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;

        if (rtt_kind_at(function, at) == '{' || (symbol && symbol != self && symbol->scope > 0 &&
                                                 (symbol->kind != RTT_TAG || symbol->declaration)))
            return true;
    }
    return false;
}

static bool type_depends_on_locals(const rtt_definition *function, const rtt_symbol *member)
{
    const rtt_node *specifiers = member->declaration->subject, *declarator = member->declarator;
    bool is_inferred = member->unsized || member->auto_at;

    return depends_on_locals(function, specifiers->first, specifiers->end, member) ||
           depends_on_locals(function, declarator->first,
                             is_inferred ? declarator->end : declarator->number, member);
}

static bool needs_hoisting(const rtt_definition *function)
{
    for (size_t i = 0; i < function->members.count; i++)
        if (function->members.items[i]->declaration &&
            type_depends_on_locals(function, function->members.items[i]))
            return true;
    for (size_t i = 0; i < function->literals.count; i++) {
        const rtt_node *literal = function->literals.items[i];

        if (literal->hoisted && depends_on_locals(function, literal->first, literal->number, NULL))
            return true;
    }
    for (size_t i = 0; i < function->locals.count; i++)
        if (function->locals.items[i]->used_by_cleanup &&
            function->locals.items[i]->kind != RTT_VARIABLE)
            return true;
    return false;
}

static void rename_for_file(const rtt_definition *function, rtt_symbol *symbol)
{
    symbol->spelling =
        arena_printf(function->arena, "rtt_%s_%s_%d", rtt_text_at(function, function->name),
                     symbol->name->text, symbol->at);
}

static void plan_declaration(const rtt_definition *function, rtt_node *declaration)
{
    for (const rtt_node *node = declaration->subject->next; node; node = node->next) {
        const rtt_symbol *symbol = node->symbol;

        if (symbol && (symbol->kind == RTT_VARIABLE || symbol->variable_length)) {
            declaration->hoisted = false;
            return;
        }
        declaration->hoisted |= symbol && (symbol->kind == RTT_TYPE || symbol->used_by_cleanup);
    }
    if (!declaration->hoisted || rtt_has_word(function, declaration->subject, WORD_EXTERN))
        return;
    for (const rtt_node *node = declaration->subject->next; node; node = node->next)
        if (node->symbol && node->symbol->kind == RTT_STATIC)
            rename_for_file(function, node->symbol);
}

void rtt_plan_hoisting(rtt_definition *function)
{
    if (function->hoistable.count == 0 || !needs_hoisting(function))
        return;

    function->hoists_types = true;
    for (size_t i = 0; i < function->locals.count; i++)
        if (is_local_type(function->locals.items[i]))
            rename_for_file(function, function->locals.items[i]);
    for (size_t i = 0; i < function->hoistable.count; i++) {
        rtt_node *node = function->hoistable.items[i];

        if (node->kind == RTT_TAG_BODY)
            node->hoisted = true;
        else
            plan_declaration(function, node);
    }
}
