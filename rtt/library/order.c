/* Puts the taken nodes in an order that compiles.
 *
 * Each stays where it was written, unless something before it needs it and has no declaration of
 * it. Then a prototype goes ahead of that user, or the macro, type or variable itself does. Text
 * that was already in a good order is therefore left as it is.
 *
 * The walk is depth first, on a stack of its own. */
#include <string.h>

#include "rtt/library/graph.h"

enum progress { UNSEEN, STARTED, DONE };

typedef struct {
    lib_step step;
    const lib_node *user; /* names mean what they mean at this node */
    bool is_expanded;     /* what it needs has been pushed above it */
} task;

typedef struct {
    lib_graph *graph;
    VECTOR(task) stack;
    VECTOR(lib_node *) incomplete; /* structures that have only been declared so far */
    size_t setup;                  /* the sequence has no unwritten ITEM_SETUP before this */
} walk;

static bool is_written_out(const lib_node *node)
{
    return node->file->kind == FILE_PROGRAM || node->file->kind == FILE_LIBRARY;
}

static bool has_role(const lib_node *node, enum lib_role role)
{
    FOR_EACH_MENTION (mention, node)
        if (mention->role == role)
            return true;
    return false;
}

static bool has_head(const lib_node *node)
{
    return node->item->head_end && !(node->flags & (ITEM_SEVERAL | ITEM_UNCERTAIN));
}

static void push(walk *w, lib_node *node, enum lib_piece piece, const lib_node *user)
{
    /* What a header defines comes with the #include that names it. */
    for (; node && !is_written_out(node); piece = PIECE_WHOLE)
        node = node->file->anchor;
    if (!node || !node->is_taken)
        return;
    if (piece == PIECE_WHOLE && node->is_reduced)
        piece = PIECE_DECLARATION;
    if (node->progress[piece] == UNSEEN)
        vector_push(w->graph->arena, &w->stack,
                    {{node, piece, NULL}, piece == PIECE_MEANING ? user : node, false});
}

/* A macro that is redefined, or a #pragma pack, gives a node a meaning that depends on its place.
 */
static bool can_move(const lib_node *node, enum lib_piece piece)
{
    if (piece == PIECE_DECLARATION)
        return !lib_depends_on_place(node, true);
    return node->item->kind != ITEM_CODE ||
           !(lib_depends_on_place(node, false) ||
             (node->flags & ITEM_PACKED && node->flags & ITEM_HAS_BRACES));
}

static void need_tag(walk *w, lib_node *definition, const lib_symbol *tag, const lib_node *user)
{
    if (definition->progress[PIECE_TAG] != UNSEEN)
        return;
    definition->progress[PIECE_TAG] = DONE;
    vector_push(w->graph->arena, &w->stack, {{(lib_node *)user, PIECE_TAG, tag}, user, true});
    if (can_move(definition, PIECE_WHOLE))
        vector_push(w->graph->arena, &w->incomplete, definition);
}

static void need_entry(walk *w, const lib_entry *entry, const lib_symbol *symbol, bool in_full,
                       const lib_node *user)
{
    lib_node *node = entry->node;
    enum progress whole = node->progress[PIECE_WHOLE];
    enum lib_piece piece = PIECE_WHOLE;

    if (whole == DONE || node == user)
        return;
    if (entry->role == ROLE_TAG && !in_full && symbol->name->text[0] != 'e') {
        need_tag(w, node, symbol, user);
        return;
    }
    if (has_head(node) &&
        (entry->role == ROLE_FUNCTION || (entry->role == ROLE_VARIABLE && whole == STARTED)))
        piece = PIECE_DECLARATION;
    if (whole == UNSEEN && !node->may_move && !can_move(node, piece)) {
        diag_error(w->graph->unit->diagnostics, lib_place(node),
                   "'%s' is used before this, and cannot be moved there: it depends on a "
                   "redefined macro or a #pragma pack",
                   symbol->name->text);
        diag_note(w->graph->unit->diagnostics, lib_place(user), "declare it before this");
        rtt_stop(w->graph->unit);
    }
    node->may_move |= piece == PIECE_WHOLE;
    push(w, node, piece, user);
}

static bool applies(const lib_binding *binding, const lib_entry *entry, bool macros_only)
{
    return entry->node->is_taken && lib_is_in_force(binding, entry) &&
           (!macros_only || lib_is_macro_role(entry->role));
}

/* Whether no later user could need anything more of this entry. */
static bool is_settled(const lib_binding *binding, const lib_entry *entry)
{
    const lib_node *node = entry->node;
    bool has_meaning = node->item->kind == ITEM_DIRECTIVE || entry->role == ROLE_TYPEDEF;

    return !applies(binding, entry, false) ||
           (node->progress[PIECE_WHOLE] == DONE &&
            (!has_meaning || node->progress[PIECE_MEANING] == DONE));
}

static bool is_declared_for(const lib_binding *binding, const lib_node *user)
{
    for (const lib_entry *entry = binding->entries; entry; entry = entry->next) {
        if (entry->node->position > user->position)
            break;
        if (applies(binding, entry, false) && !lib_are_exclusive(entry->node, user))
            return true;
    }
    return false;
}

static bool is_redirected_often(const char *name)
{
    static const char names[] =
        " abort assert calloc close exit fclose fopen fprintf fputs fread "
        "free fwrite getc getchar getenv malloc memcpy memmove memset open "
        "printf putc putchar puts rand read realloc snprintf sprintf strcmp "
        "strcpy strdup strlen time write ";

    for (const char *at = names; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

/* A macro may follow a user on purpose, to send later calls of the real thing to that wrapper. */
static bool redirects_to(const lib_node *macro, const lib_symbol *name, const lib_node *user)
{
    FOR_EACH_MENTION (used, macro) {
        if (used->role == ROLE_USE && used->symbol == name)
            return true;
        FOR_EACH_MENTION (defined, user)
            if (defined->role == ROLE_FUNCTION && defined->symbol == used->symbol &&
                !strpbrk(name->name->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
                return true;
    }
    return is_redirected_often(name->name->text);
}

static bool may_come_forward(const lib_mention *use, const lib_entry *entry, const lib_node *user)
{
    bool is_in_library = entry->node->file->kind == FILE_LIBRARY;

    /* A program's own order is the author's business. */
    if (!is_in_library && user->file->kind != FILE_LIBRARY)
        return false;
    if (use->role == ROLE_DOUBTFUL_USE && (entry->role == ROLE_MACRO || !is_in_library))
        return use->symbol->binding->is_overridden;
    return entry->role != ROLE_MACRO || !redirects_to(entry->node, use->symbol, user);
}

/* Asks for the entries before the user, and for the later ones if it cannot do without them. */
static void need_name(walk *w, const lib_mention *mention, bool in_full, const lib_node *user)
{
    const lib_symbol *symbol = mention->symbol;
    lib_binding *binding = symbol->binding;
    bool macros_only = mention->role == ROLE_LOCAL_USE;
    bool is_tag = strchr(symbol->name->text, ' ') != NULL;
    bool looks_ahead =
        !macros_only && (is_tag || binding->is_contested || !is_declared_for(binding, user));

    while (binding->unvisited && is_settled(binding, binding->unvisited))
        binding->unvisited = binding->unvisited->next;

    for (const lib_entry *entry = binding->unvisited; entry; entry = entry->next) {
        lib_node *node = entry->node;
        bool is_later = node->position > user->position;

        if (is_later && (!looks_ahead || entry->role == ROLE_UNDEF))
            break;
        if (!applies(binding, entry, macros_only))
            continue;

        if (is_later && !may_come_forward(mention, entry, user))
            continue;
        need_entry(w, entry, symbol, in_full, user);
        if (node->item->kind == ITEM_DIRECTIVE || (entry->role == ROLE_TYPEDEF && in_full))
            push(w, node, PIECE_MEANING, user);
    }
}

static void need_names(walk *w, const task *t, const lib_node *node, bool in_full)
{
    FOR_EACH_MENTION (mention, node) {
        const lib_binding *binding = mention->symbol->binding;

        /* A #define mentions its own name, but whatever needs it asks for its namesakes too. */
        if (t->step.piece == PIECE_MEANING && mention->role == ROLE_LOCAL_USE &&
            node->mentions->role == ROLE_MACRO && node->mentions->symbol == mention->symbol)
            continue;
        if (binding && lib_uses(mention) &&
            (mention->in_head || t->step.piece != PIECE_DECLARATION))
            need_name(w, mention, in_full && mention->role != ROLE_POINTER_USE, t->user);
    }
}

/* A library's definition gives way to one of the program's, so it must be known which are compiled.
 */
static void need_claims(walk *w, const lib_node *node)
{
    FOR_EACH_MENTION (mention, node) {
        const lib_binding *binding = mention->symbol->binding;

        if (!lib_owns(mention) || !binding->is_contested || binding->is_overridden)
            continue;
        for (const lib_entry *entry = binding->entries; entry; entry = entry->next)
            if (entry->node->file->kind == FILE_PROGRAM && entry->role <= ROLE_CONSTANT)
                push(w, entry->node, PIECE_CLAIM, node);
    }
}

static void need_setup(walk *w, const lib_node *node)
{
    for (; w->setup < node->position; w->setup++) {
        lib_node *earlier = w->graph->sequence.items[w->setup];

        if (earlier->flags & ITEM_SETUP && is_written_out(earlier))
            push(w, earlier, PIECE_WHOLE, earlier);
    }
}

static void need_for_code(walk *w, const task *t)
{
    const lib_node *node = t->step.node;
    bool is_whole = t->step.piece == PIECE_WHOLE;
    bool is_variable = has_role(node, ROLE_VARIABLE);

    need_names(w, t, node, is_variable || (is_whole && node->flags & ITEM_HAS_BRACES));
    if (is_whole && (is_variable || has_role(node, ROLE_FUNCTION) || node->flags & ITEM_ALWAYS))
        vector_push(w->graph->arena, &w->stack, {{t->step.node, PIECE_KINDS, NULL}, node, true});
}

static void push_needs(walk *w, task t)
{
    lib_node *node = t.step.node;
    size_t first = w->stack.count;

    if (t.step.piece == PIECE_MEANING && node->group) {
        for (const lib_node *branch = node; branch; branch = branch->next_branch)
            need_names(w, &t, branch, false);
    } else if (t.step.piece == PIECE_MEANING) {
        need_names(w, &t, node, true);
    } else {
        need_setup(w, node);
        push(w, node->branch, PIECE_WHOLE, node);
        push(w, node->group, PIECE_MEANING, node->group);
        if (node->file->kind == FILE_LIBRARY)
            need_claims(w, node);
        if (node->item->kind == ITEM_CODE && t.step.piece != PIECE_CLAIM)
            need_for_code(w, &t);
        else if (node->item->kind == ITEM_INCLUDE)
            need_names(w, &t, node, false);
    }

    /* They were pushed in the order in which they are to be done. */
    for (task *low = w->stack.items + first, *high = w->stack.items + w->stack.count;
         high - low > 1; low++) {
        task swapped = *--high;

        *high = *low;
        *low = swapped;
    }
}

/* Code may look inside any structure that it has a pointer to, so those that were only declared are
 * defined before the next function or variable. A task of no piece stands for doing that. */
static void complete_structures(walk *w)
{
    if (w->incomplete.count == 0)
        w->stack.count--;
    else
        push(w, vector_pop(&w->incomplete), PIECE_WHOLE, NULL);
}

static void run(walk *w)
{
    while (w->stack.count > 0) {
        task *top = &vector_last(&w->stack);
        lib_step step = top->step;

        if (step.piece == PIECE_KINDS) {
            complete_structures(w);
        } else if (top->is_expanded) {
            w->stack.count--;
            if (step.piece != PIECE_TAG)
                step.node->progress[step.piece] = DONE;
            if (step.piece != PIECE_MEANING)
                vector_push(w->graph->arena, &w->graph->steps, step);
        } else if (step.node->progress[step.piece] != UNSEEN ||
                   (step.piece == PIECE_DECLARATION && step.node->progress[PIECE_WHOLE] == DONE)) {
            w->stack.count--;
        } else {
            top->is_expanded = true;
            step.node->progress[step.piece] = STARTED;
            push_needs(w, *top);
        }
    }
}

void lib_order(lib_graph *graph)
{
    walk w = {.graph = graph};

    for (size_t i = 0; i < graph->sequence.count; i++) {
        lib_node *node = graph->sequence.items[i];

        if (is_written_out(node) && !node->group) {
            push(&w, node, PIECE_WHOLE, node);
            run(&w);
        }
    }
}
