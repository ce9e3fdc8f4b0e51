/* The system's loader of shared libraries. A library is never unloaded. */
#ifndef TENON_PLATFORM_LIBRARY_H
#define TENON_PLATFORM_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/* Libraries whose symbols come before the host's, each as a path or as a name for the system to
 * look for; and more folders in which they look for their dependencies. */
struct platform_scope {
    const char *const *libraries;
    size_t library_count;
    const char *const *folders;
    size_t folder_count;
};

/* Loads the file that is at `path` now, even if another was loaded by that path before. All its
 * symbols are bound at once, and kept from other libraries. Returns NULL on failure.
 *
 * The system takes a file that was rewritten in place for the one it has loaded. The caller must
 * notice that case, and pass a copy of the file.
 *
 * With a `scope`, the library's own symbols and the scope's come before the host's, as they always
 * do on Windows. */
void *platform_library_load(const char *path, const struct platform_scope *scope);

/* The library that came from the file which is at `path` now, if that is already loaded. */
void *platform_library_from(const char *path);

/* False where that would succeed with a symbol missing, and crash when the symbol is used. */
bool platform_library_load_is_strict(void);

/* The system's reason for the last failure, valid until the next call to any of these. */
const char *platform_library_error(void);

/* Returns NULL if there is no such symbol. With a NULL library, it looks among the symbols that
 * the process offers to every library. */
void *platform_library_symbol(void *library, const char *name);

/* Offers the calling module's exports to every library, as plugins that link directly need. */
void platform_library_share_symbols(void);

/* Loads a dependency as the system would for a library in `folder` that names `search_path` (which
 * may be NULL) as the place for them. Returns NULL on failure. */
void *platform_library_load_dependency(const char *name, const char *folder,
                                       const char *search_path);

/* The library of that name, if it is already loaded. */
void *platform_library_find(const char *name);

/* The file behind a loaded library. */
const char *platform_library_path(void *library);

/* The folders in which the system looks for libraries, as a path list for the caller to free. */
char *platform_library_folders(void);

#endif
