/* Brings a shared library's code into the process. A `problem` is words to follow its name. */
#ifndef RUNTIME_LOADER_OPEN_H
#define RUNTIME_LOADER_OPEN_H

#include "runtime/loader/dependencies.h"

/* The symbol under which a plugin exports its manifest. */
#define MANIFEST_SYMBOL "tenon_plugin"

/* Reads a file into `image`, and returns NULL if it is a plugin that is worth mapping. */
const char *open_check_plugin(struct arena *arena, const char *path, struct image *image);

/* What LD_PRELOAD would have to be for this process to load the library; NULL if it can now. */
const char *open_must_preload(struct arena *arena, const struct image *image);

/* Maps a file that image_read() has accepted. `rewritten` says that the very same file was loaded
 * when it had other contents. Returns the system's handle, or NULL with `needed->problem` set. */
void *open_image(struct arena *arena, const char *path, const struct image *image, bool rewritten,
                 struct dependencies *needed);

#endif
