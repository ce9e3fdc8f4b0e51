/* Reads source files into a program. */
#include "commands/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/stored.h"
#include "platform/path.h"
#include "support/paths.h"

string_vector icon_folders_in(struct arena *arena, const char *variable)
{
    string_vector folders = {0};

    path_add_folders(arena, &folders, getenv(variable));
    return folders;
}

icon_preprocessor *icon_preprocessor_for(const icon_sources *sources)
{
    icon_context *context = &sources->program->context;
    icon_preprocessor *preprocessor =
        icon_new_preprocessor(context, icon_folders_in(&context->arena, "OI_INCL"));

    for (size_t i = 0; i < sources->definitions.count; i++) {
        const char *definition = sources->definitions.items[i];
        size_t length = strcspn(definition, "=");

        icon_define(preprocessor, arena_strndup(&context->arena, definition, length),
                    definition[length] ? definition + length + 1 : NULL);
    }
    return preprocessor;
}

const char *icon_read_text(const icon_sources *sources, const char *path)
{
    icon_context *context = &sources->program->context;

    if (platform_has_extension(path, ".u"))
        return icon_read_unit(sources->program, path);

    const struct source *source = strcmp(path, "-") == 0
                                      ? source_from_stream(&context->arena, "stdin", stdin)
                                      : source_read(&context->arena, path);
    if (!source)
        icon_fatal(context, ICON_NOWHERE, "cannot read %s: %s", path,
                   source_problem(&context->arena, errno));
    return icon_preprocess(icon_preprocessor_for(sources), source);
}

icon_unit *icon_parse_file(const icon_sources *sources, const char *path, icon_origin origin)
{
    icon_unit *unit = icon_new_unit(sources->program, icon_read_text(sources, path), origin);

    unit->eager = true;
    icon_parse_unit(&sources->program->context, unit);
    return unit;
}

void icon_load_file(icon_sources *sources, const char *path, icon_origin origin)
{
    icon_loaded_file file = {path, icon_parse_file(sources, path, origin)};

    icon_add_unit(sources->program, file.unit);
    vector_push(&sources->program->context.arena, &sources->loaded, file);
}

void icon_check_files(icon_sources *sources, size_t first, icon_unit *extra)
{
    icon_program *program = sources->program;

    program->lender = (icon_lender){icon_lend, sources};
    if (extra)
        icon_check_unit(program, extra);
    for (size_t i = first; i < sources->loaded.count; i++) {
        icon_unit *unit = sources->loaded.items[i].unit;

        if (unit->origin == ICON_FROM_COMMAND && (unit->invocable_all || sources->borrows_all))
            icon_borrow_all(sources, unit);
        icon_check_unit(program, unit);
    }
    program->lender = (icon_lender){0};
}

void icon_link_files(icon_sources *sources, size_t first)
{
    struct diagnostics *diagnostics = &sources->program->context.diagnostics;

    for (size_t i = first; i < sources->loaded.count; i++)
        icon_load_imports(sources, sources->loaded.items[i].unit);

    /* A missing package, say, would only show again as each name that it should supply. */
    if (diagnostics->errors > 0)
        diag_stop(diagnostics);
    icon_check_files(sources, first, NULL);
}

void icon_forget_files(icon_sources *sources, size_t first)
{
    sources->loaded.count = first;
    sources->folders.count = 0;
    sources->sought.count = 0;
    sources->copies.count = 0;
    sources->program->checking = false;
    sources->program->lender = (icon_lender){0};
}
