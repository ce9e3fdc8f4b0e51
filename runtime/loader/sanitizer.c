/* AddressSanitizer ends a process that it was not the first library of. So a library that needs it
 * is refused, with the way to start the program again. */
#include <stdlib.h>

#include "platform/library.h"
#include "platform/path.h"
#include "runtime/loader/open.h"
#include "support/paths.h"
#include "support/text.h"

/* By its path, if the system would find it only through the library's own search path. */
static const char *dependency_like(struct arena *arena, const struct image *image,
                                   const char *prefix)
{
    string_vector folders = {0};

    path_add_folders(arena, &folders, image->search_path);
    for (size_t i = 0; i < image->dependencies.count; i++) {
        const char *name = image->dependencies.items[i];

        if (!starts_with(name, prefix))
            continue;
        for (size_t j = 0; j < folders.count; j++) {
            const char *path = arena_printf(arena, "%s/%s", folders.items[j], name);

            if (platform_is_absolute(path) && path_is_file(path))
                return path;
        }
        return name;
    }
    return NULL;
}

const char *open_must_preload(struct arena *arena, const struct image *image)
{
    const char *gnu = dependency_like(arena, image, "libasan.");
    const char *sanitizer = gnu ? gnu : dependency_like(arena, image, "libclang_rt.asan");
    const char *options = getenv("ASAN_OPTIONS");

    if (!sanitizer || platform_library_symbol(NULL, "__asan_init") ||
        (options && strstr(options, "verify_asan_link_order=0")))
        return NULL;

    /* It intercepts `throw`, and looks for the real one only as it starts. */
    const char *cxx = dependency_like(arena, image, "libstdc++.");

    return cxx ? arena_printf(arena, "%s:%s", sanitizer, cxx) : sanitizer;
}
