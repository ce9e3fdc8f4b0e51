/* Resolves a library's dependencies and imports one at a time, to find those that fail. */
#include "runtime/loader/linkage.h"

#include <string.h>

#include "platform/library.h"
#include "runtime/loader/dependencies.h"
#include "support/buffer.h"
#include "support/paths.h"
#include "support/text.h"

enum { SYMBOLS_NAMED = 8, LEVELS_FOLLOWED = 8 };

static bool is_defined(const struct linkage *linkage, const char *symbol)
{
    for (size_t i = 0; i < linkage->dependencies.count; i++)
        if (platform_library_symbol(linkage->dependencies.items[i].library, symbol))
            return true;
    return platform_library_symbol(NULL, symbol) != NULL;
}

struct linkage linkage_of(struct arena *arena, const char *path, const struct image *image)
{
    const char *folder = path_beside(arena, path, ".");
    struct linkage linkage = {.folder = folder};
    bool complete = true;
    struct dependencies all = dependencies_of(arena, path, image, &(struct map){.arena = arena});

    /* Any of the others may need the faulty one too, so none is loaded. */
    if (all.problem) {
        vector_push(arena, &linkage.dependencies, {all.culprit, .problem = all.problem});
        return linkage;
    }
    for (size_t i = 0; i < image->dependencies.count; i++) {
        struct dependency needed = {.name = image->dependencies.items[i]};

        needed.library = platform_library_load_dependency(needed.name, folder, image->search_path);
        if (needed.library)
            needed.path = arena_strdup(arena, platform_library_path(needed.library));
        else
            needed.problem = arena_strdup(arena, platform_library_error());
        if (!needed.library && !image->search_path &&
            path_is_file(path_beside(arena, path, needed.name)))
            needed.advice = image_neighbour_advice;
        complete = complete && needed.library;
        vector_push(arena, &linkage.dependencies, needed);
    }
    for (size_t i = 0; complete && i < image->imports.count; i++)
        if (!is_defined(&linkage, image->imports.items[i]))
            vector_push(arena, &linkage.unresolved, image->imports.items[i]);
    return linkage;
}

static const char *describe_unresolved(struct arena *arena, const string_vector *symbols)
{
    struct buffer text = {.arena = arena};
    bool from_tenon = false;

    buffer_printf(&text, "has %s",
                  symbols->count > 1 ? "undefined symbols" : "an undefined symbol");
    for (size_t i = 0; i < symbols->count; i++) {
        from_tenon = from_tenon || starts_with(symbols->items[i], "tenon_");
        if (i < SYMBOLS_NAMED)
            buffer_printf(&text, "%s '%s'", i ? "," : "", symbols->items[i]);
    }
    if (symbols->count > SYMBOLS_NAMED)
        buffer_printf(&text, " and %zu more", symbols->count - SYMBOLS_NAMED);
    buffer_printf(&text, ": %s",
                  from_tenon ? "it needs a newer Tenon than " TENON_VERSION
                             : image_undefined_cause);
    return buffer_text(&text);
}

static const char *find_file(struct arena *arena, const char *folder, const char *name)
{
    string_vector folders = {0};

    vector_push(arena, &folders, arena_strndup(arena, folder, strlen(folder) - strlen(".")));
    path_add_folders(arena, &folders, arena_adopt(arena, platform_library_folders()));
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = arena_printf(arena, "%s%s%s", folders.items[i], i ? "/" : "", name);

        if (path_is_file(path))
            return path;
    }
    return NULL;
}

static const char *first_problem(struct arena *arena, const struct linkage *linkage, int levels);

/* A dependency that is there may be damaged, or lack one of its own. Windows says neither. */
static const char *describe_unusable(struct arena *arena, const char *folder,
                                     const struct dependency *needed, int levels)
{
    const char *path = levels > 0 ? find_file(arena, folder, needed->name) : NULL;
    struct image image = {0};
    const char *problem = path ? image_read(arena, path, &image) : NULL;

    if (path && !problem) {
        struct linkage own = linkage_of(arena, path, &image);

        problem = first_problem(arena, &own, levels - 1);
    }
    if (problem)
        return arena_printf(arena, "needs the library %s, which %s", path, problem);
    return arena_printf(arena, "needs the library %s, which is missing or unusable (%s)%s",
                        needed->name, needed->problem, needed->advice ? needed->advice : "");
}

static const char *first_problem(struct arena *arena, const struct linkage *linkage, int levels)
{
    for (size_t i = 0; i < linkage->dependencies.count; i++)
        if (linkage->dependencies.items[i].problem)
            return describe_unusable(arena, linkage->folder, &linkage->dependencies.items[i],
                                     levels);
    return linkage->unresolved.count ? describe_unresolved(arena, &linkage->unresolved) : NULL;
}

const char *linkage_problem(struct arena *arena, const struct linkage *linkage)
{
    return first_problem(arena, linkage, LEVELS_FOLLOWED);
}
