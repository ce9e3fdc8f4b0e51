/* Finds the names that only appear once macros are expanded: those that a macro's call defines, and
 * those that ## puts together.
 *
 * The node is run through the preprocessor on its own, after the macros that it reaches. A macro
 * may have several definitions under conditionals, so each gets a turn. The output keeps the node
 * as it was written. */
#include <string.h>

#include "rtt/lex/lexer.h"
#include "rtt/library/graph.h"
#include "rtt/preprocess/preprocess.h"

enum { TURN_LIMIT = 8, CHAIN_LIMIT = 200 };

typedef struct {
    lib_graph *graph;
    const lib_node *node;
    unsigned turn, turns;
    struct buffer input, output;
} trial;

typedef VECTOR(lib_mention) mention_list;

static bool is_line_macro(const lib_entry *entry)
{
    return entry->role == ROLE_MACRO && entry->node->item->kind == ITEM_DIRECTIVE;
}

enum property { PASTES, IS_REDEFINED };

/* Whether any macro that the node uses, directly or not, has the property. */
static bool any_macro(const lib_node *node, bool head_only, enum property property, int depth)
{
    FOR_EACH_MENTION (mention, node) {
        lib_binding *binding = mention->symbol->binding;

        if (!binding || !binding->has_macro || !lib_uses(mention) ||
            (head_only && !mention->in_head))
            continue;

        uint8_t *answer = property == PASTES ? &binding->pastes : &binding->is_unstable;
        if (*answer == NOT_KNOWN && depth < CHAIN_LIMIT) {
            *answer = property == IS_REDEFINED && binding->is_redefined ? YES : NO;
            for (const lib_entry *at = binding->entries; at && *answer == NO; at = at->next)
                if (is_line_macro(at) && ((property == PASTES && at->node->flags & ITEM_PASTES) ||
                                          any_macro(at->node, false, property, depth + 1)))
                    *answer = YES;
        }
        if (*answer == YES)
            return true;
    }
    return false;
}

bool lib_depends_on_place(const lib_node *node, bool head_only)
{
    return any_macro(node, head_only, IS_REDEFINED, 0);
}

static void append_text(struct buffer *text, const lib_node *node)
{
    const lib_item *item = node->item;

    buffer_append(text, node->file->source->text + item->start, item->end - item->start);
    buffer_putc(text, '\n');
}

/* The definitions that could be in force are those since the last #undef before the node or, if
 * there are none, the later ones. */
static const lib_node *definition_for_turn(trial *t, const lib_binding *binding)
{
    const lib_node *choices[TURN_LIMIT];
    unsigned count = 0;
    bool was_undefined = false;

    for (const lib_entry *entry = binding->entries; entry; entry = entry->next) {
        bool is_before = entry->node->position < t->node->position;

        if (!lib_is_macro_role(entry->role) || lib_are_exclusive(entry->node, t->node))
            continue;
        if (!is_before && (count > 0 || was_undefined))
            break;
        if (entry->role == ROLE_UNDEF && !lib_is_conditional(entry->node)) {
            count = 0;
            was_undefined = true;
        } else if (is_line_macro(entry)) {
            choices[count < TURN_LIMIT ? count++ : TURN_LIMIT - 1] = entry->node;
        }
    }
    t->turns = count > t->turns ? count : t->turns;
    return count ? choices[t->turn % count] : NULL;
}

static void append_macros(trial *t, const lib_node *user, int depth)
{
    FOR_EACH_MENTION (mention, user) {
        lib_binding *binding = mention->symbol->binding;

        if (!binding || !binding->has_macro || binding->stamp == t->graph->context.stamp ||
            depth > CHAIN_LIMIT)
            continue;
        binding->stamp = t->graph->context.stamp;

        const lib_node *definition = definition_for_turn(t, binding);
        if (definition) {
            append_text(&t->input, definition);
            append_macros(t, definition, depth + 1);
        }
    }
}

/* Keeps macros' directives and drops the others, so that every branch is expanded and no header or
 * compiler is consulted. A second #define of a name replaces the first. */
static const struct source *without_conditionals(rtt_unit *unit, const struct buffer *text)
{
    struct buffer kept = {.arena = unit->arena};
    rtt_lexer lexer;
    rtt_token token;

    rtt_lexer_open(&lexer, unit, source_from_memory(unit->arena, "", text->bytes, text->length));
    for (rtt_lex(&lexer, &token); token.kind != RTT_END; rtt_lex(&lexer, &token)) {
        if (token.kind == '#' && token.flags & RTT_LINE_START && !rtt_lexer_at_line_end(&lexer)) {
            rtt_lex(&lexer, &token);

            const char *word = token.name->text;
            bool is_kept = strstr(word, "def") && strncmp(word, "if", 2) != 0;
            if (strcmp(word, "define") == 0 && !rtt_lexer_at_line_end(&lexer)) {
                rtt_lex(&lexer, &token);
                buffer_printf(&kept, "\n#undef %s\n#define %s", token.name->text, token.name->text);
            } else if (is_kept) {
                buffer_printf(&kept, "\n#%s", word);
            }
            while (!is_kept && !rtt_lexer_at_line_end(&lexer))
                rtt_lex(&lexer, &token);
            continue;
        }
        if (token.flags & RTT_SPACE_BEFORE)
            buffer_putc(&kept, token.flags & RTT_LINE_START ? '\n' : ' ');
        buffer_puts(&kept, token.name->text);
    }
    return source_from_memory(unit->arena, "", kept.bytes, kept.length);
}

static void expand(rtt_unit *unit, void *context)
{
    trial *t = context;

    unit->path = unit->output_path = "";
    unit->expanded = &t->graph->expanded;
    rtt_print_tokens(rtt_preprocess(unit, without_conditionals(unit, &t->input)), &t->output);
}

/* Returns false when every turn has been had. An expansion that fails gives an empty index. */
static bool next_expansion(trial *t, lib_index *index)
{
    static const rtt_options options = {.no_line_directives = true};
    lib_graph *graph = t->graph;

    if (t->turn > 0 && t->turn >= t->turns)
        return false;
    t->input.arena = t->output.arena = graph->arena;
    t->input.length = t->output.length = 0;
    graph->context.stamp++;
    append_macros(t, t->node, 0);
    append_text(&t->input, t->node);
    t->turn++;

    *index = (lib_index){0};
    if (rtt_with_unit(&options, NULL, NULL, expand, t)) {
        const struct source *text =
            source_from_memory(graph->arena, "", t->output.bytes, t->output.length);

        *index = lib_make_index_quietly(&graph->context, text);
    } else if (graph->expanded > RTT_TOTAL_EXPANSION_LIMIT) {
        diag_fatal(graph->unit->diagnostics, lib_place(t->node), RTT_TOO_MUCH_EXPANSION,
                   RTT_TOTAL_EXPANSION_LIMIT);
    }
    return true;
}

static void add_mentions(lib_graph *graph, lib_node *node, mention_list *added, bool keep_names)
{
    FOR_EACH_MENTION (mention, node)
        if (keep_names || !lib_owns(mention) || lib_is_macro_role(mention->role))
            vector_push(graph->arena, added, *mention);
    node->mentions = added->items;
    node->mention_count = added->count;
}

void lib_discover_uses(lib_graph *graph, lib_node *node)
{
    trial t = {.graph = graph, .node = node};
    mention_list found = {0};
    lib_index index;

    if (node->item->kind != ITEM_CODE ||
        !(node->flags & ITEM_PASTES || any_macro(node, false, PASTES, 0)))
        return;
    while (next_expansion(&t, &index))
        for (size_t i = 0; i < index.mentions.count; i++)
            if (lib_uses(&index.mentions.items[i]) && index.mentions.items[i].symbol->binding)
                vector_push(graph->arena, &found, index.mentions.items[i]);
    add_mentions(graph, node, &found, true);
}

static bool is_shaped_by_macro(const lib_node *node)
{
    FOR_EACH_MENTION (mention, node) {
        const lib_binding *binding = mention->symbol->binding;

        if (binding && binding->has_macro && !lib_is_macro_role(mention->role) &&
            (lib_owns(mention) || mention->role == ROLE_POSSIBLE_MACRO))
            return true;
    }
    return false;
}

static bool owns_a_name(const lib_node *node)
{
    FOR_EACH_MENTION (mention, node)
        if (lib_owns(mention))
            return true;
    return false;
}

static void expand_definitions(lib_graph *graph, lib_node *node)
{
    trial t = {.graph = graph, .node = node};
    mention_list found = {0};
    lib_index index;
    bool has_names = false;
    bool is_understood = false;

    while (next_expansion(&t, &index)) {
        for (size_t i = 0; i < index.mentions.count; i++) {
            has_names |= lib_owns(&index.mentions.items[i]);
            vector_push(graph->arena, &found, index.mentions.items[i]);
        }
        if (index.items.count > 1)
            node->flags |= ITEM_SEVERAL;
        for (size_t i = 0; i < index.items.count; i++) {
            node->flags |= index.items.items[i].flags & (ITEM_ALWAYS | ITEM_HAS_BRACES);
            is_understood |= !(index.items.items[i].flags & ITEM_UNCERTAIN);
        }
    }
    if (!has_names)
        return;
    if (is_understood)
        node->flags &= ~ITEM_UNCERTAIN;
    add_mentions(graph, node, &found, false);
}

void lib_discover_definitions(lib_graph *graph, lib_node *node)
{
    if (is_shaped_by_macro(node))
        expand_definitions(graph, node);

    /* What cannot be understood, such as the call of a system header's macro, is kept. */
    if (node->flags & ITEM_UNCERTAIN || !owns_a_name(node))
        node->flags |= ITEM_ALWAYS;
}
