/* Windows refuses a damaged DLL by itself, and binds each import to the DLL that it names. But it
 * takes any loaded DLL of that name for the one that lies beside the library, with no way round. */
#include "runtime/loader/dependencies.h"

#include <string.h>
#include <strings.h>

#include "platform/file.h"
#include "platform/library.h"
#include "support/paths.h"

/* Each toolchain ships its own build of these, and any one of them serves. */
static bool is_language_runtime(const char *name)
{
    static const char prefixes[][14] = {
        "libtenon.", "libgcc_s", "libstdc++", "libwinpthread", "vcruntime",
        "msvc",      "ucrtbase", "api-ms-",   "python",        "lua",
    };

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool differ(struct arena *arena, const char *one, const char *other)
{
    size_t size, other_size;
    const char *bytes = arena_adopt(arena, platform_read_file(one, PTRDIFF_MAX, &size));
    const char *others = arena_adopt(arena, platform_read_file(other, PTRDIFF_MAX, &other_size));

    return bytes && others && (size != other_size || memcmp(bytes, others, size) != 0);
}

static const char *find_namesake(struct map *seen, const char *path, const struct image *image,
                                 const char **culprit)
{
    struct arena *arena = seen->arena;

    for (size_t i = 0; i < image->dependencies.count; i++) {
        const char *name = image->dependencies.items[i], *problem = NULL;
        const char *own = path_beside(arena, path, name);
        struct image needed = {0};

        if (map_get(seen, name) || is_language_runtime(name) || !path_is_file(own))
            continue;
        map_put(seen, name, seen);

        void *loaded = platform_library_find(name);

        if (loaded && differ(arena, own, platform_library_path(loaded)))
            problem = arena_printf(arena, "has the name of another that is in use, %s: rename one",
                                   platform_library_path(loaded));
        else if (!loaded && !image_read(arena, own, &needed))
            problem = find_namesake(seen, own, &needed, culprit);
        if (problem) {
            *culprit = name;
            return arena_printf(arena, "needs the library %s, which %s", own, problem);
        }
    }
    return NULL;
}

struct dependencies dependencies_of(struct arena *arena, const char *path,
                                    const struct image *image, struct map *ours)
{
    struct dependencies found = {.files = {.arena = arena}};

    (void)ours;
    found.problem = find_namesake(&(struct map){.arena = arena}, path, image, &found.culprit);
    return found;
}

const char *dependencies_system_path(struct arena *arena, const char *name)
{
    (void)arena;
    (void)name;
    return NULL;
}
