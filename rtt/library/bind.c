/* Joins each name to the nodes that define it, and settles whose definition counts. */
#include "rtt/library/graph.h"

static void add_entries(lib_graph *graph, lib_node *node, bool macros_only)
{
    FOR_EACH_MENTION (mention, node) {
        if (!lib_owns(mention) || (macros_only && !lib_is_macro_role(mention->role)))
            continue;

        lib_symbol *symbol = mention->symbol;
        if (!symbol->binding)
            symbol->binding = arena_new(graph->arena, lib_binding);

        lib_binding *binding = symbol->binding;
        lib_entry *entry = arena_new(graph->arena, lib_entry);
        *entry = (lib_entry){node, mention->role, NULL};
        binding->is_redefined |= binding->has_macro && mention->role == ROLE_MACRO &&
                                 binding->last && binding->last->role == ROLE_UNDEF;
        binding->has_macro |= mention->role == ROLE_MACRO;
        binding->in_library |= node->file->kind == FILE_LIBRARY && lib_defines(mention);
        if (binding->last)
            binding->last->next = entry;
        else
            binding->entries = binding->unvisited = entry;
        binding->last = entry;
    }
}

/* A macro that only an expansion defines has not been bound. */
static void forget_macros(const lib_node *node)
{
    FOR_EACH_MENTION (mention, node)
        if (lib_is_macro_role(mention->role) && mention->symbol->binding)
            *mention->symbol->binding = (lib_binding){0};
}

/* `#ifndef X` and `#define X` after a library's X asks for the library's. */
static bool is_fallback(const lib_node *node, const lib_symbol *symbol)
{
    const lib_node *branch = node->branch;

    return branch && branch->flags & ITEM_IFNDEF && branch->mention_count == 1 &&
           branch->mentions->symbol == symbol && symbol->binding->entries->node != node;
}

static void claim(const lib_node *node, const lib_mention *mention)
{
    lib_binding *binding = mention->symbol->binding;
    bool is_linked = mention->role == ROLE_FUNCTION || mention->role == ROLE_VARIABLE;

    if (node->file->kind == FILE_SCANNED)
        binding->is_elsewhere |= is_linked && !(node->flags & ITEM_STATIC);
    else if (!lib_is_conditional(node))
        binding->is_overridden = true;
    else if (node->file->kind == FILE_PROGRAM && !is_fallback(node, mention->symbol))
        binding->is_contested = true;
}

static void settle_claims(const lib_node *node, bool withdrawals)
{
    if (node->file->kind == FILE_LIBRARY || node->file->kind == FILE_LIBRARY_HEADER)
        return;
    FOR_EACH_MENTION (mention, node) {
        lib_binding *binding = mention->symbol->binding;

        if (!binding || !binding->in_library)
            continue;
        if (!withdrawals && lib_defines(mention))
            claim(node, mention);

        /* A program that says #undef after a library's macro is taking turns with it. */
        if (withdrawals && mention->role == ROLE_UNDEF &&
            binding->entries->node->file->kind == FILE_LIBRARY)
            binding->is_overridden = binding->is_contested = false;
    }
}

bool lib_is_in_force(const lib_binding *binding, const lib_entry *entry)
{
    enum lib_file_kind kind = entry->node->file->kind;

    return kind != FILE_SCANNED && (kind != FILE_LIBRARY || !binding->is_overridden);
}

void lib_bind(lib_graph *graph)
{
    if (graph->sequence.count == 0)
        return;

    lib_node **first = graph->sequence.items;
    lib_node **end = first + graph->sequence.count;

    /* The macros come first, since they may change what the other nodes define. */
    for (lib_node **node = first; node != end; node++)
        add_entries(graph, *node, true);
    for (lib_node **node = first; node != end; node++)
        if ((*node)->item->kind == ITEM_CODE)
            lib_discover_definitions(graph, *node);
    for (lib_node **node = first; node != end; node++)
        forget_macros(*node);

    for (lib_node **node = first; node != end; node++)
        add_entries(graph, *node, false);
    for (lib_node **node = first; node != end; node++)
        settle_claims(*node, false);
    for (lib_node **node = first; node != end; node++)
        settle_claims(*node, true);
}
