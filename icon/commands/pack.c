/* Condenses and indexes a program's text, so that a start reads only what it reaches. */
#include "commands/pack.h"

#include <stdlib.h>
#include <string.h>

#include "support/buffer.h"
#include "support/text.h"
#include "syntax/characters.h"
#include "syntax/lexer.h"

struct named_entry {
    const char *name;
    size_t position; /* among the declarations */
    icon_library_entry entry;
};

struct pack {
    icon_context *context;
    struct buffer text;
    struct buffer words; /* names and paths, which a search finds close together */
    struct map offsets;  /* of those words */
    struct map headings; /* each to the index of its file */
    VECTOR(icon_library_file) files;
    VECTOR(struct named_entry) entries;
    const char *uncopied; /* in the unit that is being added */
};

/* Keeps every line, so that the numbers stay right, but not the indentation and comments. */
static const char *condense(struct arena *arena, const char *at)
{
    struct buffer out = {.arena = arena};
    int continuations = 0;

    for (buffer_putc(&out, '\n'); *at; at += *at == '\n') {
        const char *start = icon_skip_blanks(at);

        if (starts_with(at, "#line "))
            buffer_append(&out, at, strcspn(at, "\n"));
        for (at = start; *at && *at != '\n' && *at != '#';)
            at = icon_starts_literal(at) ? icon_skip_literal(at, &continuations) : at + 1;
        buffer_append(&out, start, at - start);
        buffer_putc(&out, '\n');
        at += strcspn(at, "\n");
    }
    return buffer_text(&out) + 1;
}

/* The number that `key` has in the map, which is `fresh` if it had none. */
static uint32_t number_for(struct map *map, const char *key, size_t length, size_t fresh)
{
    struct map_entry *entry = map_insert(map, key, length);

    if (!entry->value) {
        entry->value = arena_new(map->arena, uint32_t);
        *(uint32_t *)entry->value = (uint32_t)fresh;
    }
    return *(uint32_t *)entry->value;
}

static uint32_t add_word(struct pack *pack, const char *word)
{
    uint32_t offset = number_for(&pack->offsets, word, strlen(word), pack->words.length);

    if (offset == pack->words.length)
        buffer_append(&pack->words, word, strlen(word) + 1);
    return offset;
}

static void copy_up_to(struct pack *pack, const char *end)
{
    buffer_append(&pack->text, pack->uncopied, end - pack->uncopied);
    pack->uncopied = end;
}

/* Says where the body ends, as icon_jump_over_body() reads it. */
static void measure_body(struct pack *pack, const icon_procedure *procedure, unsigned modifiers)
{
    icon_lexer lexer;

    if (!procedure || modifiers & ICON_MOD_BODILESS)
        return;
    icon_lex_from(&lexer, pack->context, procedure->body_start);
    icon_skip_to_end(&lexer);

    icon_place end = lexer.token.place;
    if (strcmp(end.file->path, procedure->body_start.file->path) != 0)
        return;
    copy_up_to(pack, procedure->body_start.at);
    buffer_printf(&pack->text, "$=%zu,%d;", (size_t)(end.at - pack->uncopied), end.line);
}

static void add_global(struct pack *pack, const icon_global *global, uint32_t file)
{
    copy_up_to(pack, global->start.at);
    vector_push(&pack->context->arena, &pack->entries,
                {global->name->text,
                 pack->entries.count,
                 {.name = add_word(pack, global->name->text),
                  .file = file,
                  .path = add_word(pack, global->start.file->path),
                  .start = (uint32_t)pack->text.length,
                  .line = (uint32_t)global->start.line}});
    if (global->kind == ICON_GLOBAL_PROCEDURE)
        measure_body(pack, global->as.procedure, global->modifiers);
    for (int i = 0; global->kind == ICON_GLOBAL_CLASS && i < global->as.type->own_member_count; i++)
        measure_body(pack, global->as.type->own_members[i].method,
                     global->as.type->own_members[i].modifiers);
}

/* The start of the line before the one that starts at `at`. */
static const char *line_before(const char *at)
{
    for (at--; at[-1] != '\n';)
        at--;
    return at;
}

/* The declarations that were borrowed from one file share its heading again. In each, only a
 * #line comes between the two. */
static void add_unit(struct pack *pack, icon_program *program, const icon_unit *whole)
{
    const char *text = condense(&pack->context->arena, whole->start.at);
    icon_unit *unit = icon_new_unit(program, text, whole->origin);

    unit->eager = false;
    icon_parse_unit(pack->context, unit);
    if (unit->globals.count == 0)
        return;

    const char *first = unit->globals.items[0]->start.at;
    uint32_t file = (uint32_t)pack->files.count;

    if (unit->origin == ICON_BORROWED)
        file = number_for(&pack->headings, text, line_before(first) - text, file);
    buffer_putc(&pack->text, '\n');
    pack->uncopied = file == pack->files.count ? text : first;
    if (file == pack->files.count)
        vector_push(&pack->context->arena, &pack->files,
                    {add_word(pack, unit->package ? unit->package->text : ""),
                     (uint32_t)pack->text.length, unit->origin});
    for (size_t i = 0; i < unit->globals.count; i++)
        add_global(pack, unit->globals.items[i], file);
    copy_up_to(pack, pack->uncopied + strlen(pack->uncopied) + 1);
}

static int compare_entries(const void *left, const void *right)
{
    const struct named_entry *first = left;
    const struct named_entry *second = right;
    int order = strcmp(first->name, second->name);

    return order ? order
                 : (first->position > second->position) - (first->position < second->position);
}

icon_library icon_pack(icon_program *program)
{
    struct arena *arena = &program->context.arena;
    struct pack pack = {.context = &program->context,
                        .text.arena = arena,
                        .words.arena = arena,
                        .offsets.arena = arena,
                        .headings.arena = arena};

    for (size_t i = 0; i < program->units.count; i++)
        add_unit(&pack, program, program->units.items[i]);

    size_t count = pack.entries.count;
    uint32_t words = (uint32_t)pack.text.length;
    icon_library_entry *entries = arena_array(arena, count, sizeof *entries);

    if (count > 0)
        qsort(pack.entries.items, count, sizeof *pack.entries.items, compare_entries);
    for (size_t i = 0; i < count; i++) {
        entries[i] = pack.entries.items[i].entry;
        entries[i].name += words;
        entries[i].path += words;
    }
    for (size_t i = 0; i < count; i++)
        entries[pack.entries.items[i].position].in_order = (uint32_t)i;
    for (size_t i = 0; i < pack.files.count; i++)
        pack.files.items[i].package += words;
    buffer_append(&pack.text, buffer_text(&pack.words), pack.words.length);
    return (icon_library){pack.text.bytes,  pack.text.length, pack.files.items,
                          pack.files.count, entries,          count};
}
