/* Supplies a name that a built-in package lacks, from a user's copy of that package.
 *
 * The copy is read only when such a name is met. A declaration is cut out of its file, behind that
 * file's heading, and joins the program as a file of its own. The rest of the copy is never linked,
 * so it may repeat what Tenon has, or need what Tenon has not. */
#include "commands/sources.h"

#include "link/names.h"

struct icon_copy {
    const icon_name *package;
    VECTOR(icon_loaded_file) files;
};

static const struct icon_copy *copy_of(icon_sources *sources, const icon_name *package)
{
    icon_context *context = &sources->program->context;

    for (size_t i = 0; i < sources->copies.count; i++)
        if (sources->copies.items[i]->package == package)
            return sources->copies.items[i];

    struct icon_copy *copy = arena_new(&context->arena, struct icon_copy);
    string_vector paths = icon_files_of(sources, package);

    copy->package = package;
    for (size_t i = 0; i < paths.count; i++) {
        const char *text = icon_read_text(sources, paths.items[i]);
        icon_unit *unit = icon_new_unit(sources->program, text, ICON_FROM_SEARCH);

        unit->eager = false;
        icon_parse_unit(context, unit);
        vector_push(&context->arena, &copy->files, {paths.items[i], unit});
    }
    vector_push(&context->arena, &sources->copies, copy);
    return copy;
}

/* A variable is written afresh, since others may share its declaration. */
static const char *declaration_of(struct arena *arena, const icon_unit *unit, size_t index)
{
    const icon_global *global = unit->globals.items[index];

    if (global->kind == ICON_GLOBAL_VARIABLE)
        return arena_printf(
            arena, "%s%sglobal %s", global->modifiers & ICON_MOD_PACKAGE ? "package " : "",
            global->modifiers & ICON_MOD_READABLE ? "readable " : "", global->name->text);
    if (index + 1 == unit->globals.count)
        return global->start.at;
    return arena_strndup(arena, global->start.at,
                         unit->globals.items[index + 1]->start.at - global->start.at);
}

static bool is_missing(icon_sources *sources, const icon_name *package)
{
    return !icon_has_package(sources->program, package) &&
           icon_files_of(sources, package).count == 0;
}

static void borrow(icon_sources *sources, icon_loaded_file from, size_t index)
{
    icon_program *program = sources->program;
    struct arena *arena = &program->context.arena;
    const char *heading = from.unit->start.at;
    icon_place start = from.unit->globals.items[index]->start;
    const char *text =
        arena_printf(arena, "\n%.*s\n#line %d \"%s\"\n%s",
                     (int)(from.unit->globals.items[0]->start.at - heading), heading, start.line,
                     start.file->path, declaration_of(arena, from.unit, index));
    icon_unit *unit = icon_new_unit(program, text + 1, ICON_BORROWED);

    unit->eager = true;
    icon_parse_unit(&program->context, unit);
    icon_add_unit(program, unit);
    vector_push(arena, &sources->loaded, {from.path, unit});
    for (size_t i = 0; i < unit->imports.count; i++)
        unit->may_lack_names |= is_missing(sources, unit->imports.items[i].package);
}

bool icon_lend(void *sources, const icon_name *package, const icon_name *name)
{
    const struct icon_copy *copy = copy_of(sources, package);

    for (size_t i = 0; i < copy->files.count; i++) {
        const icon_unit *unit = copy->files.items[i].unit;

        for (size_t j = 0; j < unit->globals.count; j++) {
            if (unit->globals.items[j]->name == name) {
                borrow(sources, copy->files.items[i], j);
                return true;
            }
        }
    }
    return false;
}

/* Nothing names these, so a name that one of them lacks matters only if it is called. */
static void borrow_package(icon_sources *sources, const icon_name *package)
{
    const struct icon_copy *copy = copy_of(sources, package);

    for (size_t i = 0; i < copy->files.count; i++) {
        const icon_unit *unit = copy->files.items[i].unit;

        for (size_t j = 0; j < unit->globals.count; j++) {
            const icon_global *global = unit->globals.items[j];

            if (!icon_is_private(global) && icon_lacks(sources->program, package, global->name)) {
                borrow(sources, copy->files.items[i], j);
                vector_last(&sources->loaded).unit->may_lack_names = true;
            }
        }
    }
}

void icon_borrow_all(icon_sources *sources, const icon_unit *unit)
{
    for (size_t i = 0; i < unit->imports.count; i++) {
        const icon_name *package = unit->imports.items[i].package;

        if (icon_library_has_package(sources->program->library, package->text, package->length))
            borrow_package(sources, package);
    }
}
