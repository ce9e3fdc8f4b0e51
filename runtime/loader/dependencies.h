/* The libraries that a library needs, and those that they need, examined before any is mapped.
 *
 * Two things hold once a library has been loaded through here. No file that the system mapped for
 * it was damaged. And it uses the libraries that it was linked with, whatever else of the same name
 * the process has: a symbol in the host, or another file under the same library name. Where the
 * system cannot arrange that, the library is refused. */
#ifndef RUNTIME_LOADER_DEPENDENCIES_H
#define RUNTIME_LOADER_DEPENDENCIES_H

#include "runtime/loader/image.h"
#include "support/map.h"

struct dependencies {
    const char *problem; /* Words to follow the library's name, or NULL. */
    const char *culprit; /* Then, its direct dependency that leads to the problem. */
    struct map files;    /* By name, the path of each one whose name another file has taken. */

    const char *clash;       /* A name that the system would take from the host, or NULL. */
    string_vector own;       /* What must then come before the host: paths, or names to look for. */
    string_vector inherited; /* The folders in which those find one another. */
};

/* `ours` has the names of the libraries that came into the process for Tenon and not for its host.
 * This adds to it. */
struct dependencies dependencies_of(struct arena *arena, const char *path,
                                    const struct image *image, struct map *ours);

/* The file that the system would load for a name that no search path has; NULL if it is unknown. */
const char *dependencies_system_path(struct arena *arena, const char *name);

#endif
