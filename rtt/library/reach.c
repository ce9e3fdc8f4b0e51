/* Takes what the programs reach, breadth first, so that a long chain of calls needs no stack. */
#include <string.h>

#include "rtt/library/graph.h"

static void take(lib_graph *graph, lib_node *node, const lib_node *by, const lib_symbol *symbol)
{
    for (; node && !node->is_taken; by = node, node = node->branch, symbol = NULL) {
        node->is_taken = true;
        node->taken_by = by;
        node->taken_for = symbol;
        vector_push(graph->arena, &graph->taken, node);
    }
}

static bool same_text(const lib_node *a, const lib_node *b)
{
    size_t length = a->item->end - a->item->start;

    return length == b->item->end - b->item->start &&
           memcmp(a->file->source->text + a->item->start, b->file->source->text + b->item->start,
                  length) == 0;
}

/* Definitions under conditionals may never meet; if they do, the compiler gives both places. */
static void check_unique(lib_graph *graph, const lib_symbol *symbol, const lib_node *user)
{
    struct diagnostics *diagnostics = graph->unit->diagnostics;
    const lib_node *first = NULL;

    for (const lib_entry *entry = symbol->binding->entries; entry; entry = entry->next) {
        const lib_node *node = entry->node;
        bool may_repeat = entry->role == ROLE_MACRO || entry->role == ROLE_TYPEDEF;

        if (entry->role == ROLE_UNDEF)
            first = NULL;
        if (entry->role > ROLE_CONSTANT || node->file->kind != FILE_LIBRARY || !node->is_taken ||
            lib_is_conditional(node))
            continue;
        if (first && first->file != node->file && !(may_repeat && same_text(first, node))) {
            diag_error(diagnostics, lib_place(node), "'%s' is defined by two libraries",
                       symbol->name->text);
            diag_note(diagnostics, lib_place(first), "the other definition is here");
            diag_note(diagnostics, lib_place(user), "it is needed by this");
            diag_stop(diagnostics);
        }
        first = node;
    }
}

static void reach_name(lib_graph *graph, const lib_mention *mention, const lib_node *user)
{
    lib_binding *binding = mention->symbol->binding;
    bool macros_only = mention->role == ROLE_LOCAL_USE;

    if (!binding || binding->is_overridden || binding->is_reached ||
        (macros_only && binding->is_macro_reached))
        return;
    binding->is_macro_reached = true;
    binding->is_reached = !macros_only;

    for (const lib_entry *entry = binding->entries; entry; entry = entry->next) {
        lib_node *node = entry->node;

        if (node->file->kind != FILE_LIBRARY || (macros_only && !lib_is_macro_role(entry->role)))
            continue;
        if (!node->is_taken && binding->is_elsewhere && !(node->flags & ITEM_STATIC))
            node->is_reduced = node->item->head_end != 0;
        take(graph, node, user, mention->symbol);
    }
    if (!binding->is_elsewhere)
        check_unique(graph, mention->symbol, user);
}

/* The attribute may be on a prototype, which then has to bring in the definition. */
static bool runs_itself(const lib_node *node)
{
    return node->item->kind == ITEM_CODE && node->flags & ITEM_RUNS_ITSELF;
}

static void reach_from(lib_graph *graph, lib_node *node)
{
    lib_discover_uses(graph, node);
    FOR_EACH_MENTION (mention, node)
        if ((lib_uses(mention) && (mention->in_head || !node->is_reduced)) ||
            (runs_itself(node) && mention->role == ROLE_DECLARATION))
            reach_name(graph, mention, node);

    /* A branch is chosen by all the conditions of its group. */
    if (node->group) {
        take(graph, node->group, node, NULL);
        take(graph, node->next_branch, node, NULL);
    }
}

static bool is_overridden(const lib_node *node)
{
    FOR_EACH_MENTION (mention, node)
        if (node->item->kind == ITEM_DIRECTIVE && lib_owns(mention))
            return mention->symbol->binding->is_overridden;
    return false;
}

static void check_found(lib_graph *graph, const lib_node *node)
{
    if (node->item->kind == ITEM_USE && !node->is_replaced && !lib_is_conditional(node))
        diag_fatal(graph->unit->diagnostics, lib_place(node), RTT_LIBRARY_NOT_FOUND,
                   lib_named_file(node));
}

void lib_reach(lib_graph *graph)
{
    for (size_t i = 0; i < graph->sequence.count; i++) {
        lib_node *node = graph->sequence.items[i];

        check_found(graph, node);
        if (node->file->kind != FILE_LIBRARY || runs_itself(node) ||
            (node->flags & ITEM_ALWAYS && !node->is_replaced && !is_overridden(node)))
            take(graph, node, NULL, NULL);
    }
    for (size_t i = 0; i < graph->taken.count; i++)
        reach_from(graph, graph->taken.items[i]);
}

static void describe(struct buffer *text, const lib_node *node)
{
    const lib_symbol *symbol = node->taken_for;

    FOR_EACH_MENTION (mention, node)
        if (!symbol && lib_defines(mention))
            symbol = mention->symbol;
    if (symbol)
        buffer_printf(text, "%s (", symbol->name->text);
    buffer_printf(text, "%s:%d%s", node->file->source->name, location_line(lib_place(node)),
                  symbol ? ")" : "");
}

static bool defines_a_name(const lib_node *node)
{
    FOR_EACH_MENTION (mention, node)
        if (lib_defines(mention))
            return true;
    return false;
}

void lib_explain(const lib_graph *graph, struct buffer *reasons)
{
    for (size_t i = 0; i < graph->taken.count; i++) {
        const lib_node *node = graph->taken.items[i];

        if (node->file->kind != FILE_LIBRARY || node->is_reduced || !defines_a_name(node))
            continue;
        describe(reasons, node);
        if (node->taken_by) {
            buffer_puts(reasons, " is used by ");
            describe(reasons, node->taken_by);
        } else if (runs_itself(node)) {
            buffer_puts(reasons, " runs without being called");
        } else {
            buffer_puts(reasons, node->flags & ITEM_SETUP ? " may configure a header"
                                                          : " may define more than it shows");
        }
        buffer_putc(reasons, '\n');
    }
}
