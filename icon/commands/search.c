/* Finds the files of a package, by the `package` line of each .icn and .u file in the folders
 * that are searched. A folder is listed, and a file is read, only if a package could be there. */
#include "commands/sources.h"

#include <stdlib.h>
#include <string.h>

#include "commands/stored.h"
#include "platform/file.h"
#include "platform/path.h"
#include "syntax/characters.h"

struct candidate {
    const char *path;
    const char *package; /* "" if it has none; NULL until it is read */
};

struct icon_folder {
    const char *path;
    bool listed;
    VECTOR(struct candidate) units, sources;
};

static const char *skip_to_token(const char *at)
{
    for (at = icon_skip_blanks(at); *at == '\n' || *at == '#' || *at == '$';)
        at = icon_skip_blanks(*at == '\n' ? at + 1 : at + strcspn(at, "\n"));
    return at;
}

static const char *package_named_in(struct arena *arena, const char *text)
{
    const char *at = skip_to_token(text + strspn(text, "\xEF\xBB\xBF"));
    const char *end = icon_skip_word(at);

    if (end - at != strlen("package") || strncmp(at, "package", end - at) != 0)
        return "";
    at = skip_to_token(end);
    for (end = icon_skip_word(at); *end == '.';)
        end = icon_skip_word(end + 1);
    return arena_strndup(arena, at, end - at);
}

static bool is_unit(const char *path)
{
    return platform_has_extension(path, ".u");
}

/* A file that cannot be read is in no package, and nor is a .u file that Object Icon wrote. */
static const char *package_of(icon_program *program, struct candidate *candidate)
{
    struct arena *arena = &program->context.arena;
    struct file_status status;
    size_t length = 0;

    if (candidate->package)
        return candidate->package;
    candidate->package = "";
    if (!platform_file_status(candidate->path, &status) || status.kind != FILE_KIND_REGULAR)
        return "";

    char *bytes = platform_read_file(candidate->path, SOURCE_SIZE_LIMIT, &length);
    const char *text = bytes;
    if (bytes && is_unit(candidate->path))
        text = icon_is_stored(bytes, ICON_STORED_UNIT) ? strchr(bytes, '#') : NULL;
    if (text)
        candidate->package = package_named_in(arena, text);
    free(bytes);
    return candidate->package;
}

struct listing {
    icon_program *program;
    struct icon_folder *folder;
    const char *name;
};

static void add_candidate(icon_program *program, void *data)
{
    const struct listing *listing = data;
    struct arena *arena = &program->context.arena;
    struct candidate candidate = {
        arena_printf(arena, "%s/%s", listing->folder->path, listing->name), NULL};

    if (is_unit(listing->name))
        vector_push(arena, &listing->folder->units, candidate);
    else
        vector_push(arena, &listing->folder->sources, candidate);
}

/* Running out of memory must not jump out of the listing, hence the attempt. */
static void visit(const char *name, void *data)
{
    struct listing *listing = data;

    listing->name = name;
    if (name[0] != '.' && (is_unit(name) || platform_has_extension(name, ".icn")))
        icon_attempt(listing->program, add_candidate, listing);
}

static void add_folder(icon_sources *sources, const char *path)
{
    for (size_t i = 0; i < sources->folders.count; i++)
        if (strcmp(sources->folders.items[i].path, path) == 0)
            return;
    vector_push(&sources->program->context.arena, &sources->folders, {.path = path});
}

/* The current folder, those of the files that the user named, and those on OI_PATH. */
static void choose_folders(icon_sources *sources)
{
    struct arena *arena = &sources->program->context.arena;
    string_vector on_path = icon_folders_in(arena, "OI_PATH");

    add_folder(sources, ".");
    for (size_t i = 0; i < sources->loaded.count; i++) {
        const char *path = sources->loaded.items[i].path;
        size_t length = platform_base_name(path) - path;

        if (length > 0 && sources->loaded.items[i].unit->origin == ICON_FROM_COMMAND)
            add_folder(sources, arena_strndup(arena, path, length - 1));
    }
    for (size_t i = 0; i < on_path.count; i++)
        add_folder(sources, on_path.items[i]);
}

static bool same_stem(const char *first, const char *second)
{
    const char *name = platform_base_name(first);
    const char *other = platform_base_name(second);
    size_t length = platform_extension(name) - name;

    return platform_extension(other) == other + length && strncmp(name, other, length) == 0;
}

static bool is_loaded(const icon_sources *sources, const icon_name *package, const char *path)
{
    for (size_t i = 0; i < sources->loaded.count; i++)
        if (sources->loaded.items[i].unit->package == package &&
            sources->loaded.items[i].unit->origin != ICON_BORROWED &&
            same_stem(sources->loaded.items[i].path, path))
            return true;
    return false;
}

static bool is_among(const string_vector *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++)
        if (same_stem(paths->items[i], path))
            return true;
    return false;
}

/* A unit gives way to its source, if that has been edited since. */
static const char *freshest(struct arena *arena, const char *path)
{
    const char *source =
        arena_printf(arena, "%.*s.icn", (int)(platform_extension(path) - path), path);
    struct file_status of_path;
    struct file_status of_source;

    return platform_file_status(path, &of_path) && platform_file_status(source, &of_source) &&
                   of_source.modified > of_path.modified
               ? source
               : path;
}

/* Of one package's files with the same name, whatever their folder or suffix, the first counts. */
static void add_matches(icon_sources *sources, const icon_name *package,
                        struct candidate *candidates, size_t count, string_vector *paths)
{
    struct arena *arena = &sources->program->context.arena;

    for (size_t i = 0; i < count; i++)
        if (strcmp(package_of(sources->program, &candidates[i]), package->text) == 0 &&
            !is_loaded(sources, package, candidates[i].path) &&
            !is_among(paths, candidates[i].path))
            vector_push(arena, paths, freshest(arena, candidates[i].path));
}

static string_vector find_files(icon_sources *sources, const icon_name *package,
                                bool only_units_here)
{
    string_vector paths = {0};

    if (sources->folders.count == 0)
        choose_folders(sources);
    for (size_t i = 0; i < (only_units_here ? 1 : sources->folders.count); i++) {
        struct icon_folder *folder = &sources->folders.items[i];

        if (!folder->listed)
            platform_list_directory(folder->path, visit,
                                    &(struct listing){sources->program, folder, NULL});
        folder->listed = true;
        add_matches(sources, package, folder->units.items, folder->units.count, &paths);
        if (!only_units_here)
            add_matches(sources, package, folder->sources.items, folder->sources.count, &paths);
    }
    return paths;
}

string_vector icon_files_of(icon_sources *sources, const icon_name *package)
{
    return find_files(sources, package, false);
}

/* To a package that Tenon or the command line supplies, only the current folder's .u files are
 * added. So a stray copy of a named file does no harm, and `import io` reads no source file. */
static void load_package(icon_sources *sources, const icon_name *package)
{
    for (size_t i = 0; i < sources->sought.count; i++)
        if (sources->sought.items[i] == package)
            return;
    vector_push(&sources->program->context.arena, &sources->sought, package);

    string_vector paths = find_files(sources, package, icon_has_package(sources->program, package));
    for (size_t i = 0; i < paths.count; i++)
        icon_load_file(sources, paths.items[i], ICON_FROM_SEARCH);
}

static void refuse_import(icon_sources *sources, const icon_import *import)
{
    icon_context *context = &sources->program->context;
    struct buffer folders = {.arena = &context->arena};

    for (size_t i = 0; i < sources->folders.count; i++)
        buffer_printf(&folders, "%s\"%s\"", i ? ", " : "", sources->folders.items[i].path);
    icon_error(context, import->place, "Cannot resolve package '%s'", import->package->text);
    icon_note(context, ICON_NOWHERE,
              "no .icn or .u file in %s starts with 'package %s'; add its folder to OI_PATH",
              buffer_text(&folders), import->package->text);
    icon_note(context, ICON_NOWHERE,
              "for Object Icon's library, put its lib/main, lib/ipl, lib/xml and lib/parser on "
              "OI_PATH, as its paths.sh does");
}

void icon_load_imports(icon_sources *sources, const icon_unit *unit)
{
    if (unit->package)
        load_package(sources, unit->package);
    for (size_t i = 0; i < unit->imports.count; i++) {
        load_package(sources, unit->imports.items[i].package);
        if (!icon_has_package(sources->program, unit->imports.items[i].package))
            refuse_import(sources, &unit->imports.items[i]);
    }
}
