/* Shared libraries through dlopen. */
#include "platform/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/path.h"
#include "platform/posix/detach.h"
#include "platform/posix/scope.h"

/* dlopen answers a path that it has seen with the library it loaded then. This writes a spelling
 * of the path that it cannot have seen: a serial number in binary, with "./" for 1 and "/" for 0.
 */
static bool respell(const char *path, char spelling[static PATH_MAX])
{
    static unsigned serial;
    const char *name = platform_base_name(path);
    char detour[sizeof serial * CHAR_BIT * 2 + 1];
    char *end = detour;

    for (unsigned bits = ++serial; bits; bits /= 2)
        end = stpcpy(end, bits % 2 ? "./" : "/");
    *end = '\0';
    return snprintf(spelling, PATH_MAX, "%.*s./%s%s", (int)(name - path), path, detour, name) <
           PATH_MAX;
}

/* A number that rises with the count of this process's threads. */
static nlink_t thread_gauge(void)
{
    struct stat tasks;

    return !__libc_single_threaded && stat("/proc/self/task", &tasks) == 0 ? tasks.st_nlink : 0;
}

/* Leaves in `*path` a spelling by which dlopen gives the file that is there now. */
static void *find_file(const char **path, char spelling[static PATH_MAX])
{
    void *library = dlopen(*path, RTLD_NOW | RTLD_NOLOAD);

    if (!library || !respell(*path, spelling))
        return library;
    *path = spelling;
    return dlopen(spelling, RTLD_NOW | RTLD_NOLOAD);
}

void *platform_library_from(const char *path)
{
    char spelling[PATH_MAX];

    return find_file(&path, spelling);
}

static void *load_in_scope(const char *path, const struct platform_scope *scope)
{
    struct scope_stub *stub = scope_start(scope->folders, scope->folder_count);
    char spelling[PATH_MAX];

    if (!stub)
        return NULL;
    scope_add(stub, path);
    for (size_t i = 0; i < scope->library_count; i++) {
        const char *library = scope->libraries[i];

        if (strchr(library, '/'))
            find_file(&library, spelling);
        scope_add(stub, library);
    }
    return scope_load(stub) ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
}

void *platform_library_load(const char *path, const struct platform_scope *scope)
{
    char spelling[PATH_MAX];
    void *library = find_file(&path, spelling);

    /* The program or another library has loaded this very file, and may be running it. */
    if (library)
        return library;

    nlink_t threads = thread_gauge();
    library = scope ? load_in_scope(path, scope) : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library && thread_gauge() <= threads)
        detach_from_file(library);
    return library;
}

bool platform_library_load_is_strict(void)
{
    return true;
}

const char *platform_library_error(void)
{
    const char *reason = dlerror();

    return reason ? reason : strerror(errno);
}

void *platform_library_symbol(void *library, const char *name)
{
    return dlsym(library ? library : dlopen(NULL, RTLD_NOW), name);
}

void platform_library_share_symbols(void)
{
    static const char anchor;
    Dl_info module;

    /* This fails, and is not needed, when the module is the main program. */
    if (dladdr(&anchor, &module))
        dlopen(module.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL | RTLD_NODELETE);
}

static size_t origin_length(const char *entry)
{
    static const char plain[] = "$ORIGIN", braced[] = "${ORIGIN}";

    if (strncmp(entry, plain, strlen(plain)) == 0)
        return strlen(plain);
    return strncmp(entry, braced, strlen(braced)) == 0 ? strlen(braced) : 0;
}

/* Never RTLD_LAZY: that would leave a library with an undefined symbol in the process, and the next
 * attempt to load its user would succeed. */
void *platform_library_load_dependency(const char *name, const char *folder,
                                       const char *search_path)
{
    void *loaded = platform_library_find(name);

    if (loaded)
        return loaded;
    for (const char *entry = search_path; entry && *entry && !strchr(name, '/');) {
        size_t length = strcspn(entry, ":");
        size_t origin = origin_length(entry);
        char path[PATH_MAX];

        if (length &&
            snprintf(path, sizeof path, "%s%.*s/%s", origin ? folder : "", (int)(length - origin),
                     entry + origin, name) < PATH_MAX &&
            access(path, F_OK) == 0)
            return dlopen(path, RTLD_NOW);
        entry += length + (entry[length] == ':');
    }
    return dlopen(name, RTLD_NOW);
}

void *platform_library_find(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

const char *platform_library_path(void *library)
{
    struct link_map *module;

    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&module) == 0 ? module->l_name : "";
}

/* The C library's own folders. Its list starts with LD_LIBRARY_PATH too, where it takes an empty
 * entry for the current directory, so only what is absolute is used. */
static void write_default_folders(FILE *list)
{
    void *libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    Dl_serinfo size;

    if (!libc || dlinfo(libc, RTLD_DI_SERINFOSIZE, &size) != 0)
        return;

    Dl_serinfo *folders = malloc(size.dls_size);
    if (!folders)
        return;
    *folders = size;
    if (dlinfo(libc, RTLD_DI_SERINFO, folders) == 0)
        for (const Dl_serpath *folder = folders->dls_serpath; size.dls_cnt--; folder++)
            if (platform_is_absolute(folder->dls_name))
                fprintf(list, ":%s", folder->dls_name);
    free(folders);
}

char *platform_library_folders(void)
{
    const char *chosen = secure_getenv("LD_LIBRARY_PATH");
    char *text = NULL;
    size_t length;
    FILE *list = open_memstream(&text, &length);

    if (!list)
        return NULL;
    fprintf(list, "%s:/usr/local/lib", chosen ? chosen : "");
    write_default_folders(list);
    fclose(list);
    return text;
}
