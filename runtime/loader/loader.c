/* The libraries that have been loaded. Each is known by its file and that file's state, never by
 * a name: two spellings of one file give one library, and a changed file gives a new one.
 *
 * A file passes these steps in order, and one that is refused has had none of the later ones:
 *
 *   search.c           A name becomes a path.
 *   image.c            The file is read, not mapped: it is whole, and for this processor and ABI.
 *   dependencies.h     So is each file that the system will map with it.
 *   open.c             It is mapped, with every symbol bound. If that fails, linkage.c says why.
 *   manifest.c         Its functions are listed, and only then is it given the table. */
#include "platform/library.h"
#include "platform/path.h"
#include "runtime/call/errors.h"
#include "runtime/loader/library.h"
#include "runtime/loader/open.h"
#include "runtime/loader/search.h"
#include "support/paths.h"

static void throw_out_of_memory(void *context)
{
    (void)context;
    tenon_fatalerr(309, NULL);
}

struct arena loader_arena = {.exhausted = throw_out_of_memory};

struct scratch_job {
    struct arena scratch;
    void (*run)(struct arena *scratch, void *data);
    void *data;
};

static void run_job(void *data)
{
    struct scratch_job *job = data;

    job->run(&job->scratch, job->data);
}

void loader_with_scratch(void (*job)(struct arena *scratch, void *data), void *data)
{
    struct scratch_job guarded = {{.exhausted = throw_out_of_memory}, job, data};
    bool finished = tenon_protect(run_job, &guarded);

    arena_free(&guarded.scratch);
    if (!finished)
        tenon_throw();
}

static tenon_library *libraries; /* newest first */

/* The newest library that came from this file, in whatever state. */
static tenon_library *library_from(const struct file_status *file)
{
    tenon_library *library = libraries;

    while (library && !file_is_same(&library->file, file))
        library = library->next;
    return library;
}

static tenon_library *library_with(const char *path, const tenon_manifest *manifest,
                                   struct file_status file)
{
    for (tenon_library *known = libraries; known; known = known->next)
        if (known->manifest == manifest)
            return known;

    tenon_library *library = arena_new(&loader_arena, tenon_library);
    library->contents.path = arena_strdup(&loader_arena, path);
    library->manifest = manifest;
    library->file = file;
    library->problem = manifest_read(library);
    library->next = libraries;
    return libraries = library;
}

/* A plugin may link against another for its C functions, and those need the table too, however
 * many libraries lie between. Looking a symbol up in a library may find one of its dependencies',
 * so only its file says whether it is a plugin itself. `seen` holds the paths that are done. */
static const char *connect_dependencies(struct map *seen, const struct dependencies *needed,
                                        const struct image *user)
{
    struct arena *arena = seen->arena;

    for (size_t i = 0; i < user->dependencies.count; i++) {
        const char *name = user->dependencies.items[i], *own = map_get(&needed->files, name);
        void *module = own ? platform_library_from(own) : platform_library_find(name);
        const tenon_manifest *manifest =
            module ? platform_library_symbol(module, MANIFEST_SYMBOL) : NULL;
        const char *path = manifest ? platform_library_path(module) : NULL;
        struct file_status file = {0};
        struct image image = {0};

        if (!path || map_get(seen, path))
            continue;
        map_put(seen, path, module);
        platform_file_status(path, &file);

        /* One whose file has gone since it was loaded is taken for a plugin. */
        bool is_plugin =
            image_read(arena, path, &image) || image_find_export(&image, MANIFEST_SYMBOL);
        const char *problem = is_plugin ? library_with(path, manifest, file)->problem : NULL;

        if (!problem)
            problem = connect_dependencies(seen, needed, &image);
        if (problem)
            return arena_printf(arena, "needs the library %s, which %s", path, problem);
    }
    return NULL;
}

static tenon_library *load_file(struct arena *arena, const char *path, const char **problem)
{
    struct file_status file = {0};
    tenon_library *earlier = platform_file_status(path, &file) ? library_from(&file) : NULL;
    struct image image = {0};

    if (earlier && file_is_unchanged(&earlier->file, &file))
        return earlier;
    *problem = open_check_plugin(arena, path, &image);
    if (*problem)
        return NULL;

    if (!platform_is_absolute(path))
        path = path_absolute(arena, path);

    struct dependencies needed;
    void *module = open_image(arena, path, &image, earlier != NULL, &needed);

    *problem = needed.problem;
    if (!module)
        return NULL;

    const tenon_manifest *manifest = platform_library_symbol(module, MANIFEST_SYMBOL);
    *problem = manifest ? connect_dependencies(&(struct map){.arena = arena}, &needed, &image)
                        : "changed while it was being loaded";
    return *problem ? NULL : library_with(path, manifest, file);
}

/* Sets &why unless the library is usable. */
static tenon_library *usable(tenon_library *library, const char *name, const char *problem)
{
    if (library && !library->problem)
        return library;
    tenon_whyf("%s %s", *name ? name : "The library's name", library ? library->problem : problem);
    return NULL;
}

struct request {
    const char *name;
    tenon_library *library;
    dptr path;
};

static void serve_open(struct arena *scratch, void *data)
{
    struct request *request = data;
    const char *problem = NULL;
    const char *path = search_for_library(scratch, request->name, &problem);
    tenon_library *library = path ? load_file(scratch, path, &problem) : NULL;

    request->library = usable(library, path ? path : request->name, problem);
}

tenon_library *tenon_open_library(const char *name)
{
    struct request request = {.name = name};

    loader_with_scratch(serve_open, &request);
    return request.library;
}

tenon_library *tenon_open_linked_library(const char *name, const tenon_manifest *manifest)
{
    return usable(library_with(name, manifest, (struct file_status){0}), name, NULL);
}

static void serve_find(struct arena *scratch, void *data)
{
    struct request *request = data;
    const char *problem = NULL;
    const char *path = search_for_library(scratch, request->name, &problem);

    tenon_cstr2string(path, request->path);
    if (!path)
        usable(NULL, request->name, problem);
}

bool tenon_find_library(const char *name, dptr path)
{
    loader_with_scratch(serve_find, &(struct request){.name = name, .path = path});
    return IsString(*path);
}

struct b_proc *tenon_load_function(const char *library, const struct descrip *name)
{
    const tenon_library *loaded = tenon_open_library(library);
    tenon_function *function = loaded ? tenon_find_function(loaded, name) : NULL;

    if (loaded && !function)
        tenon_whyf("Symbol '%.*s' not found in library", StrF(*name));
    return function ? tenon_proc_for(function) : NULL;
}
