/* Maps a library only once its file has been checked: the system's loader trusts a file, so a
 * truncated one would crash the host, and a stranger's would run its constructors. */
#include "runtime/loader/open.h"

#include <errno.h>
#include <string.h>

#include "platform/library.h"
#include "platform/path.h"
#include "platform/process.h"
#include "runtime/loader/library.h"
#include "runtime/loader/linkage.h"
#include "support/paths.h"

const char *open_check_plugin(struct arena *arena, const char *path, struct image *image)
{
    const char *problem = image_read(arena, path, image);
    unsigned abi;

    if (problem)
        return problem;

    const struct image_export *manifest = image_find_export(image, MANIFEST_SYMBOL);
    if (manifest && manifest->position)
        return image_read_export(path, manifest, &abi, sizeof abi)
                   ? manifest_check_abi(arena, abi)
                   : arena_printf(arena, "cannot be read: %s", strerror(errno));
    if (image_find_export(image, "oix_version"))
        return "is not a Tenon plugin: it was built for Object Icon, so rebuild it with Tenon";
    return "is not a Tenon plugin: it has no manifest, so either rtt translated none of its "
           "files, or all of them with -y, or its link hid the symbol " MANIFEST_SYMBOL;
}

static void remove_file(void *path)
{
    platform_remove(path);
}

/* Returns a copy that lasts as long as the arena, or NULL. It goes beside the original if it can,
 * so that dependencies which are found from there still are. */
static const char *copy_of(struct arena *arena, const char *path)
{
    static unsigned serial;
    size_t size;
    const char *bytes = arena_adopt(arena, platform_read_file(path, PTRDIFF_MAX, &size));
    const char *name = platform_base_name(path);
    const char *alias = arena_printf(arena, ".%ld-%u-%s", platform_process_id(), ++serial, name);
    const char *copy = path_beside(arena, path, alias);

    if (!bytes)
        return NULL;
    if (!platform_replace_file(copy, bytes, size, FILE_MODE_PROGRAM)) {
        char *folder = arena_adopt(arena, platform_make_temporary_directory());

        if (!folder)
            return NULL;
        arena_defer(arena, remove_file, folder);
        copy = arena_printf(arena, "%s/%s", folder, alias);
        if (!platform_replace_file(copy, bytes, size, FILE_MODE_PROGRAM))
            return NULL;
    }
    arena_defer(arena, remove_file, (void *)copy);
    return copy;
}

static const char *what_is_missing(struct arena *arena, const char *path, const struct image *image)
{
    struct linkage linkage = linkage_of(arena, path, image);

    return linkage_problem(arena, &linkage);
}

static const char *explain_failure(struct arena *arena, const char *path, const struct image *image,
                                   const char *clash)
{
    const char *apart = clash ? arena_printf(arena, " apart from the host's %s", clash) : "";
    const char *reason =
        arena_printf(arena, "cannot be loaded%s: %s", apart, platform_library_error());
    const char *cause = what_is_missing(arena, path, image);

    return cause ? cause : reason;
}

void *open_image(struct arena *arena, const char *path, const struct image *image, bool rewritten,
                 struct dependencies *needed)
{
    static struct map ours = {.arena = &loader_arena};
    static bool shared;
    const char **problem = &needed->problem;

    if (!shared)
        platform_library_share_symbols();
    shared = true;
    *needed = dependencies_of(arena, path, image, &ours);

    const char *first = open_must_preload(arena, image);

    if (first && !*problem)
        *problem = arena_printf(arena,
                                "was built with AddressSanitizer, so start the program with "
                                "LD_PRELOAD=%s",
                                first);
    if (*problem)
        return NULL;

    const char *file = rewritten ? copy_of(arena, path) : path;

    if (!file) {
        *problem = arena_printf(arena, "was rewritten while loaded, and cannot be copied: %s",
                                strerror(errno));
        return NULL;
    }
    *problem = platform_library_load_is_strict() ? NULL : what_is_missing(arena, path, image);
    if (*problem)
        return NULL;

    struct platform_scope scope = {needed->own.items, needed->own.count, needed->inherited.items,
                                   needed->inherited.count};
    void *module = platform_library_load(file, needed->clash ? &scope : NULL);

    if (!module)
        *problem = explain_failure(arena, path, image, needed->clash);
    return module;
}
