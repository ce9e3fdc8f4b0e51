/* Shared libraries through LoadLibrary.
 *
 * Windows knows a loaded DLL by its path, and answers that path with it for good. So this keeps
 * track of which file each module came from, and loads a copy when another file has taken the path.
 */
#include "platform/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"
#include "platform/windows/win32.h"

struct origin {
    HMODULE module;
    char *path;
    struct file_status file;
    struct origin *next;
};

static struct origin *origins;
static DWORD last_failure;

static struct origin *origin_of(HMODULE module)
{
    struct origin *origin = origins;

    while (origin && origin->module != module)
        origin = origin->next;
    return origin;
}

static HMODULE module_from(const struct file_status *file)
{
    for (const struct origin *origin = origins; origin; origin = origin->next)
        if (file_is_same(&origin->file, file) && file_is_unchanged(&origin->file, file))
            return origin->module;
    return NULL;
}

/* With a NULL path, the module came from the file that the system names. */
static HMODULE remember(HMODULE module, const char *path)
{
    struct origin *origin = module && !origin_of(module) ? calloc(1, sizeof *origin) : NULL;

    if (!origin)
        return module;
    origin->module = module;
    origin->path = path ? strdup(path) : win32_module_path(module);
    if (origin->path)
        platform_file_status(origin->path, &origin->file);
    origin->next = origins;
    origins = origin;
    return module;
}

/* The loader takes only a full path with backslashes, and adds ".dll" to a name with no dot. */
static wchar_t *full_path(const char *path, bool is_library)
{
    wchar_t *wide = win32_widen(path);
    DWORD size = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *full = size ? calloc(size + 1, sizeof *full) : NULL;
    DWORD length = full ? GetFullPathNameW(wide, size, full, NULL) : 0;

    if (full && is_library && !strchr(platform_base_name(path), '.'))
        full[length] = L'.';
    free(wide);
    return full;
}

static HMODULE load_now(const wchar_t *name)
{
    DWORD mode;

    /* A failure is the caller's to report, and must not wait on a dialogue box. */
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE module = LoadLibraryExW(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    last_failure = GetLastError();
    SetThreadErrorMode(mode, NULL);
    return module;
}

/* Offers the system each folder in turn, for this load alone, and takes one more only while
 * something is still missing. That fixes their order, which Windows leaves unspecified. */
static HMODULE load_adding(const wchar_t *name, const char *folders)
{
    size_t length = strcspn(folders, ";");
    char *folder = strdup(folders);
    wchar_t *full = NULL;

    if (folder && length) {
        folder[length] = '\0';
        full = full_path(folder, false);
    }

    DLL_DIRECTORY_COOKIE added = full ? AddDllDirectory(full) : NULL;
    free(full);
    free(folder);

    HMODULE module = load_now(name);
    if (!module && last_failure == ERROR_MOD_NOT_FOUND && folders[length])
        module = load_adding(name, folders + length + 1);
    if (added)
        RemoveDllDirectory(added);
    return module;
}

/* The system's usual search would take in the current directory. Takes `name`, which may be NULL.
 */
static HMODULE load(wchar_t *name, const char *home, size_t home_length)
{
    char *others = platform_library_folders(), *folders;
    HMODULE module = NULL;

    /* A search path cannot hold such a folder: its second half would lie in the current one. */
    if (memchr(home, ';', home_length))
        home_length = 0;
    last_failure = name ? ERROR_NOT_ENOUGH_MEMORY : ERROR_INVALID_NAME;
    if (name && others && asprintf(&folders, "%.*s;%s", (int)home_length, home, others) >= 0) {
        module = load_adding(name, folders);
        free(folders);
    }
    free(others);
    free(name);
    return module;
}

static bool is_taken(const char *path)
{
    wchar_t *full = full_path(path, true);
    HMODULE module = full ? GetModuleHandleW(full) : NULL;

    free(full);
    return module && origin_of(module);
}

static HMODULE load_copy(const char *path, size_t folder_length)
{
    char *copy = win32_spare_path();
    wchar_t *from = win32_widen(path), *to = copy ? full_path(copy, true) : NULL;
    bool copied = from && to && CopyFileW(from, to, TRUE);

    last_failure = GetLastError();
    free(copy);
    free(from);
    if (!copied) {
        free(to);
        return NULL;
    }

    /* While the original is open, its identity cannot pass to another file. */
    win32_open(path, 0, OPEN_EXISTING, 0);
    return load(to, path, folder_length);
}

void *platform_library_from(const char *path)
{
    struct file_status file;

    return platform_file_status(path, &file) ? module_from(&file) : NULL;
}

void *platform_library_load(const char *path, const struct platform_scope *scope)
{
    size_t folder_length = (size_t)(platform_base_name(path) - path);
    HMODULE module = platform_library_from(path);

    (void)scope;
    if (module)
        return module;
    if (is_taken(path))
        return remember(load_copy(path, folder_length), path);
    return remember(load(full_path(path, true), path, folder_length), path);
}

/* Wine puts a stub in the place of a missing import. */
bool platform_library_load_is_strict(void)
{
    return !win32_is_wine();
}

const char *platform_library_error(void)
{
    static char reason[64];

    /* The system's own sentences name no file, and leave a "%1" where one would go. */
    switch (last_failure) {
    case ERROR_MOD_NOT_FOUND:
        return "looked for beside the plugin, in Tenon's bin folder, in the system's, and on PATH";
    case ERROR_PROC_NOT_FOUND:
    case ERROR_INVALID_ORDINAL:
        return "it needs a symbol that one of its DLLs lacks";
    case ERROR_BAD_EXE_FORMAT:
        return "it, or a DLL that it needs, is damaged or for another processor";
    case ERROR_DLL_INIT_FAILED:
    case ERROR_NOACCESS:
        return "its start-up code failed";
    case ERROR_ACCESS_DENIED:
        return "access is denied";
    default:
        snprintf(reason, sizeof reason, "Windows error %lu", last_failure);
        return reason;
    }
}

/* Every import names its DLL, so the process offers no symbols at large. */
void *platform_library_symbol(void *library, const char *name)
{
    return library ? (void *)GetProcAddress(library, name) : NULL;
}

/* Plugins point into this module, so all that is needed here is that it stays. */
void platform_library_share_symbols(void)
{
    HMODULE module;

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)WIN32_THIS_MODULE, &module);
}

void *platform_library_load_dependency(const char *name, const char *folder,
                                       const char *search_path)
{
    (void)search_path;
    return remember(load(win32_widen(name), folder, strlen(folder)), NULL);
}

void *platform_library_find(const char *name)
{
    wchar_t *wide = win32_widen(name);
    HMODULE module = NULL;

    /* This takes a reference, so that whoever loaded the DLL cannot unload it while it is used. */
    if (wide)
        GetModuleHandleExW(0, wide, &module);
    free(wide);
    return remember(module, NULL);
}

const char *platform_library_path(void *library)
{
    const struct origin *origin = origin_of(remember(library, NULL));

    return origin && origin->path ? origin->path : "";
}

/* Tenon's bin folder, and those on PATH that do not depend on the current one. */
char *platform_library_folders(void)
{
    const wchar_t *variable = _wgetenv(L"PATH");
    char *own = platform_module_path(), *chosen = win32_narrow(variable ? variable : L"");
    char *list = own && chosen ? malloc(strlen(own) + strlen(chosen) + 2) : NULL;

    if (list) {
        char *end = list + sprintf(list, "%.*s", (int)(platform_base_name(own) - own - 1), own);

        for (const char *entry = chosen; *entry;) {
            size_t length = strcspn(entry, ";");

            if (platform_is_absolute(entry))
                end += sprintf(end, ";%.*s", (int)length, entry);
            entry += length + (entry[length] == ';');
        }
    }
    free(own);
    free(chosen);
    return list;
}
