/* Turns the ordered steps into text.
 *
 * A step is written inside the conditionals that surrounded it. If moving things has split a
 * conditional, it is still evaluated only once: its outcome is recorded in a macro, since by the
 * second part its own condition may have changed, as an include guard's always has. */
#include <string.h>

#include "platform/file.h"
#include "rtt/library/graph.h"
#include "rtt/preprocess/preprocess.h"
#include "rtt/search.h"

typedef struct {
    lib_graph *graph;
    struct buffer
        *text;      /* NULL in the first pass, which only counts how conditionals are entered */
    lib_node *open; /* the innermost open branch */

    const struct source *source; /* with `line`, where the compiler will think the next line is */
    int line;
} writer;

static void put_own_line(writer *w, const char *line)
{
    if (w->text)
        buffer_printf(w->text, "%s\n", line);
    w->source = NULL;
}

/* Starts a line that stands for the one that holds `offset`, with the text in the same column. */
static void move_to(writer *w, const struct source *source, uint32_t offset)
{
    struct location place = {source, offset, 0};
    int line = location_line(place);
    uint32_t column = offset - location_whole_line(place).offset;

    if (w->source && w->source == source && line >= w->line && line - w->line <= 2) {
        for (; w->line < line; w->line++)
            buffer_putc(w->text, '\n');
    } else if (w->graph->unit->options->no_line_directives && !w->graph->for_rtt) {
        if (w->source)
            buffer_putc(w->text, '\n');
    } else {
        buffer_printf(w->text, "#line %d ", line);
        rtt_quote(w->text, source->name);
        buffer_putc(w->text, '\n');
    }
    for (uint32_t i = offset - column; i < offset && column < 200; i++)
        buffer_putc(w->text, source->text[i] == '\t' ? '\t' : ' ');
    w->source = source;
}

static void put_range(writer *w, const lib_node *node, uint32_t start, uint32_t end)
{
    buffer_append(w->text, node->file->source->text + start, end - start);
}

static void end_line(writer *w, const lib_node *node, uint32_t end)
{
    buffer_putc(w->text, '\n');
    w->line = location_line((struct location){node->file->source, end, 0}) + 1;
}

/* The output need not be beside the file whose #include it repeats. Returns the name that finds the
 * same file from there. */
static const char *name_from_output(writer *w, const lib_node *node, const char *written)
{
    rtt_unit *unit = w->graph->unit;
    const char *reader = w->graph->for_rtt ? unit->path : unit->output_path;
    const char *meant = lib_search(w->graph, node->file->source->name, written);
    const char *found = lib_search(w->graph, reader, written);

    if (!meant || (found && platform_same_file(meant, found)))
        return written;
    return rtt_header_name(unit, meant, lib_place(node));
}

/* Writes as far as the last quoted #include in the node, and returns where that is. */
static uint32_t put_includes(writer *w, const lib_node *node, uint32_t start)
{
    static const char word[] = "include";
    const char *text = node->file->source->text;

    for (uint32_t i = start; i < node->item->end; i++) {
        const char *name = text + i + 1;

        if (text[i] != '#' || strncmp(name += strspn(name, " \t"), word, strlen(word)) != 0)
            continue;
        name += strlen(word);
        name += strspn(name, " \t");

        size_t length = *name == '"' ? strcspn(name + 1, "\"\n") + 2 : 0;
        if (length == 0 || name[length - 1] != '"' || name + length > text + node->item->end)
            continue;
        put_range(w, node, start, name - text);
        buffer_puts(w->text,
                    name_from_output(w, node, arena_strndup(w->graph->arena, name, length)));
        start = name + length - text;
        i = start - 1;
    }
    return start;
}

static void put_from(writer *w, const lib_node *node, uint32_t start)
{
    move_to(w, node->file->source, start);
    put_range(w, node, lib_named_file(node) ? put_includes(w, node, start) : start,
              node->item->end);
    end_line(w, node, node->item->end);
}

static void put_condition(writer *w, const lib_node *branch)
{
    if (!w->text)
        return;
    put_from(w, branch, branch->item->start);

    /* A #line in a branch that was skipped has had no effect. */
    if (branch != branch->group)
        w->source = NULL;
}

static const char *outcome_macro(writer *w, const char *directive, const lib_node *branch)
{
    return arena_printf(w->graph->arena, "#%s TENON_BRANCH_%u", directive,
                        (unsigned)branch->position);
}

static void enter_split_group(writer *w, lib_node *wanted)
{
    lib_node *group = wanted->group;

    if (!group->is_recorded) {
        for (const lib_node *branch = group; branch; branch = branch->next_branch) {
            put_condition(w, branch);
            put_own_line(w, outcome_macro(w, "define", branch));
        }
        put_own_line(w, "#endif");
        group->is_recorded = true;
    }
    put_own_line(w, outcome_macro(w, "ifdef", wanted));
}

static int depth_inside(const lib_node *branch)
{
    return branch ? branch->depth + 1 : 0;
}

static void leave(writer *w)
{
    put_own_line(w, "#endif");
    w->open = w->open->branch;
}

static void enter(writer *w, lib_node *wanted)
{
    while (depth_inside(w->open) > depth_inside(wanted))
        leave(w);
    if (w->open == wanted)
        return;

    bool is_split = w->text && wanted->group->openings > 1;
    const lib_node *next = wanted->group;

    if (w->open && w->open->group == wanted->group && w->open->position < wanted->position &&
        !is_split) {
        next = w->open->next_branch;
    } else {
        /* Closes what is open at this depth, unless it leads to a later branch further out. */
        if (w->open && w->open->branch == wanted->branch)
            leave(w);
        enter(w, wanted->branch);
        if (!w->text && wanted->group->openings < 2)
            wanted->group->openings++;
    }
    if (is_split)
        enter_split_group(w, wanted);
    for (; !is_split && next != wanted->next_branch; next = next->next_branch)
        put_condition(w, next);
    w->open = wanted;
}

static bool is_linkable(const lib_mention *mention)
{
    return mention->role == ROLE_FUNCTION || mention->role == ROLE_VARIABLE ||
           mention->role == ROLE_DECLARATION;
}

/* A name is made static if libraries alone define it, and every declaration can be marked. */
static bool can_be_private(const lib_binding *binding)
{
    bool is_defined = false;

    if (binding->is_overridden || binding->is_contested)
        return false;
    for (const lib_entry *entry = binding->entries; entry; entry = entry->next) {
        const lib_node *node = entry->node;

        if (node->flags & (ITEM_SEVERAL | ITEM_UNCERTAIN) ||
            (node->file->kind != FILE_LIBRARY && node->file->kind != FILE_PROGRAM))
            return false;
        is_defined |= node->file->kind == FILE_LIBRARY && node->is_taken &&
                      (entry->role == ROLE_FUNCTION || entry->role == ROLE_VARIABLE);
    }
    return is_defined;
}

static bool is_private(const writer *w, const lib_node *node)
{
    FOR_EACH_MENTION (mention, node) {
        lib_binding *binding = mention->symbol->binding;

        if (!w->graph->for_rtt || !is_linkable(mention))
            continue;
        if (binding->is_private == NOT_KNOWN)
            binding->is_private = can_be_private(binding) ? YES : NO;
        if (binding->is_private == YES)
            return true;
    }
    return false;
}

static void put_declaration(writer *w, const lib_node *node)
{
    const lib_item *item = node->item;
    const char *prefix = node->flags & ITEM_UNTYPED ? "int" : NULL;

    FOR_EACH_MENTION (mention, node)
        if (mention->role == ROLE_VARIABLE && !(node->flags & ITEM_STATIC))
            prefix = "extern";
    if (prefix && !(node->flags & ITEM_UNTYPED && node->item->flags & ITEM_STATIC))
        put_own_line(w, prefix);
    move_to(w, node->file->source, item->start);
    put_range(w, node, item->start, item->names_start ? item->names_start : item->head_end);
    if (item->names_start)
        put_range(w, node, item->names_end, item->head_end);
    put_own_line(w, ";");
}

static void put_whole(writer *w, const lib_node *node)
{
    const struct source *source = node->file->source;
    const lib_item *item = node->item;

    if (item->kind == ITEM_USE) {
        move_to(w, source, item->start);
        put_own_line(w, arena_printf(w->graph->arena, "#error " RTT_LIBRARY_NOT_FOUND,
                                     lib_named_file(node)));
    } else {
        put_from(w, node,
                 node->file->kind == FILE_LIBRARY
                     ? lib_attached_comment(source, item)
                     : item->lead + strspn(source->text + item->lead, " \t\n"));
    }
}

/* Keeps a library's definitions from clashing with the program's. One that the program makes only
 * under a condition is guarded; one that shares a declaration with a wanted name is renamed. */
static void put_deference(writer *w, const lib_node *node, bool is_opening)
{
    struct arena *arena = w->graph->arena;

    FOR_EACH_MENTION (mention, node) {
        const lib_binding *binding = mention->symbol->binding;
        const char *name = mention->symbol->name->text;

        if (!lib_owns(mention))
            continue;
        if (binding->is_overridden && lib_defines(mention) && mention->role != ROLE_TAG &&
            mention->role != ROLE_MACRO)
            put_own_line(w, is_opening
                                ? arena_printf(arena, "#define %s tenon_unused_%s", name, name)
                                : arena_printf(arena, "#undef %s", name));
        if (binding->is_overridden || !binding->is_contested)
            continue;
        for (const lib_entry *entry = binding->entries; entry; entry = entry->next)
            if (entry->node->file->kind == FILE_PROGRAM && entry->role <= ROLE_CONSTANT)
                put_own_line(w, is_opening ? outcome_macro(w, "ifndef", entry->node) : "#endif");
    }
}

static void put_step(writer *w, const lib_step *step)
{
    const lib_node *node = step->node;
    bool is_library = node->file->kind == FILE_LIBRARY;

    if (step->piece == PIECE_TAG) {
        put_own_line(w, arena_printf(w->graph->arena, "%s;", step->tag->name->text));
        return;
    }
    if (step->piece == PIECE_CLAIM) {
        put_own_line(w, outcome_macro(w, "define", node));
        return;
    }
    if (is_library)
        put_deference(w, node, true);
    if (is_private(w, node))
        put_own_line(w, RTT_PRIVATE_MARK " __attribute__((unused))");
    if (step->piece == PIECE_DECLARATION)
        put_declaration(w, node);
    else
        put_whole(w, node);
    if (is_library)
        put_deference(w, node, false);
}

static void pass(lib_graph *graph, struct buffer *text)
{
    writer w = {.graph = graph, .text = text};

    for (size_t i = 0; i < graph->steps.count; i++) {
        const lib_step *step = &graph->steps.items[i];
        lib_node *node = step->node;

        if (node->is_replaced || node->flags & ITEM_ONCE)
            continue;
        enter(&w, step->piece == PIECE_TAG ? NULL : node->group ? node : node->branch);
        if (text && (!node->group || step->piece == PIECE_TAG))
            put_step(&w, step);
    }
    enter(&w, NULL);
}

void lib_write(lib_graph *graph, struct buffer *text)
{
    pass(graph, NULL);
    pass(graph, text);
}
