/* Finds a declaration in the index of the library or of a stored program, and parses it when it is
 * first reached. */
#include "link/names.h"

#include <string.h>

static int compare(const char *word, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!word[i] || word[i] != text[i])
            return (unsigned char)word[i] > (unsigned char)text[i] ? 1 : -1;
    return word[length] != '\0';
}

/* The index of the first entry that does not sort before the name. */
static size_t first_entry(const icon_library *library, const char *text, size_t length)
{
    size_t low = 0;

    for (size_t high = library->entry_count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (compare(library->text + library->entries[middle].name, text, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool entry_is(const icon_library *library, size_t index, const char *text, size_t length)
{
    return index < library->entry_count &&
           compare(library->text + library->entries[index].name, text, length) == 0;
}

bool icon_library_has_name(const icon_library *library, const char *text, size_t length)
{
    return entry_is(library, first_entry(library, text, length), text, length);
}

bool icon_library_has_package(const icon_library *library, const char *text, size_t length)
{
    for (size_t i = 0; i < library->file_count; i++)
        if (compare(library->text + library->files[i].package, text, length) == 0)
            return true;
    return false;
}

const char *icon_library_package_of(const icon_library *library, const icon_library_entry *entry)
{
    return library->text + library->files[entry->file].package;
}

icon_shelf icon_new_shelf(icon_program *program, const icon_library *library)
{
    return (icon_shelf){
        library, arena_array(&program->context.arena, library->file_count, sizeof(icon_unit *))};
}

static icon_unit *unit_of(icon_program *program, const icon_shelf *shelf, size_t index)
{
    const icon_library *library = shelf->library;
    const icon_library_file *file = &library->files[index];

    if (!shelf->units[index]) {
        icon_unit *unit = icon_new_unit(program, library->text + file->start, file->origin);

        unit->eager = false;
        unit->limit = library->text + library->length;
        unit->position = file->origin == ICON_FROM_LIBRARY ? SIZE_MAX : index;
        icon_parse_heading(&program->context, unit);
        shelf->units[index] = unit;
    }
    return shelf->units[index];
}

/* One declaration can hold several globals. The library's go last among their namesakes. */
static icon_global *load(icon_program *program, const icon_shelf *shelf,
                         const icon_library_entry *entry, icon_name *name)
{
    const char *text = shelf->library->text;
    icon_unit *unit = unit_of(program, shelf, entry->file);
    icon_place start = {icon_new_file(&program->context, text + entry->path), text + entry->start,
                        (int)entry->line};
    icon_global *wanted = NULL;

    unit->globals.count = 0;
    icon_parse_declaration(&program->context, unit, start);
    for (size_t i = 0; i < unit->globals.count; i++) {
        icon_global *global = unit->globals.items[i];
        icon_global **link = &icon_symbol_of(global->name)->globals;

        while (*link && icon_is_library(global))
            link = &(*link)->namesake;
        global->namesake = *link;
        *link = global;
        if (global->name == name)
            wanted = global;
    }
    return wanted;
}

/* NULL unless the stored entry, whose name this is, has been parsed. */
static icon_global *loaded_global(const icon_program *program, const icon_library_entry *entry,
                                  icon_name *name)
{
    icon_global *global = icon_symbol_of(name)->globals;

    while (global && global->unit != program->stored.units[entry->file])
        global = global->namesake;
    return global;
}

icon_global *icon_globals_named(icon_program *program, icon_name *name)
{
    const icon_library *stored = program->stored.library;
    icon_symbol *symbol = icon_symbol_of(name);

    if (!stored || symbol->stored_sought)
        return symbol->globals;
    for (size_t i = first_entry(stored, name->text, name->length);
         entry_is(stored, i, name->text, name->length); i++)
        if (!loaded_global(program, &stored->entries[i], name))
            load(program, &program->stored, &stored->entries[i], name);
    symbol->stored_sought = true;
    return symbol->globals;
}

icon_global *icon_stored_global(icon_program *program, size_t index)
{
    const icon_library *stored = program->stored.library;

    if (index >= stored->entry_count)
        return NULL;

    const icon_library_entry *entry = &stored->entries[stored->entries[index].in_order];
    const char *text = stored->text + entry->name;
    icon_name *name = icon_intern(&program->context, text, strlen(text));

    icon_globals_named(program, name);
    return loaded_global(program, entry, name);
}

icon_global *icon_library_global(icon_program *program, const icon_name *package, icon_name *name)
{
    const icon_library *library = program->library;

    if (!package)
        return NULL;
    for (icon_global *global = icon_symbol_of(name)->globals; global; global = global->namesake)
        if (global->package == package && icon_is_library(global))
            return global;
    for (size_t i = first_entry(library, name->text, name->length);
         entry_is(library, i, name->text, name->length); i++)
        if (strcmp(icon_library_package_of(library, &library->entries[i]), package->text) == 0)
            return load(program, &program->standard, &library->entries[i], name);
    return NULL;
}
