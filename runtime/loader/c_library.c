/* Opens plain C libraries, with the care that plugins get. */
#include "platform/library.h"
#include "platform/path.h"
#include "runtime/loader/library.h"
#include "runtime/loader/open.h"
#include "runtime/loader/search.h"

struct opened_file {
    struct file_status status;
    void *module;
    struct opened_file *next;
};

static void *open_file(struct arena *scratch, const char *path, const char **problem)
{
    static struct opened_file *newest;
    struct opened_file *earlier = newest;
    struct file_status status = {0};
    struct image image = {0};

    platform_file_status(path, &status);
    while (earlier && !file_is_same(&earlier->status, &status))
        earlier = earlier->next;
    if (earlier && file_is_unchanged(&earlier->status, &status))
        return earlier->module;

    *problem = image_read(scratch, path, &image);

    if (*problem)
        return NULL;

    struct dependencies needed;
    void *module = open_image(scratch, path, &image, earlier != NULL, &needed);

    *problem = needed.problem;
    if (module) {
        struct opened_file *file = arena_new(&loader_arena, struct opened_file);

        *file = (struct opened_file){status, module, newest};
        newest = file;
    }
    return module;
}

struct request {
    const char *name;
    void *module;
};

static void open_library(struct arena *scratch, void *data)
{
    struct request *request = data;
    const char *name = request->name, *problem = NULL;
    bool is_bare = *name && platform_base_name(name) == name;

    if (is_bare && (request->module = platform_library_find(name)))
        return;

    const char *path = search_for_library(scratch, name, &problem);

    /* The system knows of places that it does not list, such as those in ld.so.conf. */
    if (!path && is_bare)
        path = dependencies_system_path(scratch, name);
    if (path)
        request->module = open_file(scratch, path, &problem);
    else if (is_bare)
        request->module = platform_library_load_dependency(name, "", NULL);
    if (!request->module)
        tenon_whyf("%s %s", path ? path : *name ? name : "The library's name", problem);
}

void *tenon_open_c_library(const char *name)
{
    struct request request = {.name = name};

    loader_with_scratch(open_library, &request);
    return request.module;
}
