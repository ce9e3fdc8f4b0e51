/* Follows the search that ld.so(8) describes, reading each file where the system would map it. */
#include "runtime/loader/dependencies.h"

#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "platform/library.h"
#include "platform/path.h"
#include "support/paths.h"
#include "support/text.h"

struct node {
    const char *name, *path;
    struct image image;
    const char *problem;
    const struct node *user; /* The first that needs it; NULL for the library being loaded. */
    bool is_private;         /* It was found through a path that is written in a library. */
    bool is_new, is_own;
};

struct walk {
    struct arena *arena;
    struct map *ours;
    struct map nodes; /* By name, breadth first, as the system takes them. */
    struct dependencies found;
};

/* A process can have only one of each of these, so the host's always serves. */
static bool is_language_runtime(const char *name)
{
    static const char prefixes[][14] = {
        "libtenon.so", "ld-",       "libc.so",   "libm.so",  "libdl.so",  "libpthread.so",
        "librt.so",    "libgcc_s.", "libstdc++", "libc++",   "libgomp.",  "libomp.",
        "libpython",   "liblua",    "libasan.",  "libtsan.", "libubsan.",
    };

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

/* The system passes over a file for another processor, and stops at any other. */
static bool try_file(struct arena *arena, struct node *node, const char *path)
{
    struct image image = {0};
    const char *problem = path_is_file(path) ? image_read(arena, path, &image) : "";

    if (problem && (!*problem || image.is_foreign))
        return false;
    node->path = path;
    node->image = image;
    node->problem = problem;
    return true;
}

static bool try_folders(struct arena *arena, struct node *node, const string_vector *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (try_file(arena, node, arena_printf(arena, "%s/%s", folders->items[i], node->name)))
            return true;
    return false;
}

static bool try_list(struct arena *arena, struct node *node, const char *list)
{
    string_vector folders = {0};

    path_add_folders(arena, &folders, list);
    return try_folders(arena, node, &folders);
}

static void add_search_path(struct arena *arena, string_vector *folders, const struct node *node)
{
    int origin = (int)(platform_base_name(node->path) - node->path) - 1;
    size_t first = folders->count;

    path_add_folders(arena, folders, node->image.search_path);
    for (size_t i = first; i < folders->count; i++) {
        const char *entry = folders->items[i];
        const char *mark = starts_with(entry, "${ORIGIN}") ? "${ORIGIN}" : "$ORIGIN";

        if (starts_with(entry, mark))
            folders->items[i] =
                arena_printf(arena, "%.*s%s", origin, node->path, entry + strlen(mark));
    }
}

/* DT_RPATH comes before LD_LIBRARY_PATH and is inherited; DT_RUNPATH is neither. */
static bool try_chosen_places(struct arena *arena, struct node *node)
{
    const struct node *user = node->user;
    string_vector before = {0}, after = {0};

    if (strchr(node->name, '/'))
        return try_file(arena, node, node->name);
    if (user->image.has_runpath)
        add_search_path(arena, &after, user);
    else
        for (; user; user = user->user)
            if (!user->image.has_runpath)
                add_search_path(arena, &before, user);

    node->is_private = try_folders(arena, node, &before);
    if (node->is_private || try_list(arena, node, secure_getenv("LD_LIBRARY_PATH")))
        return true;
    return node->is_private = try_folders(arena, node, &after);
}

/* ldconfig's index, in the format of glibc 2.2 and later. Offsets count from its header. */
static bool try_cache(struct arena *arena, struct node *node)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    struct header {
        char magic[sizeof magic - 1];
        uint32_t count, unread[6];
    } header;
    struct entry {
        uint32_t flags, name, path, unread, capabilities[2];
    } entry;
    size_t size;
    const char *file = arena_adopt(arena, platform_read_file("/etc/ld.so.cache", INT32_MAX, &size));
    const char *cache = file ? memmem(file, size, magic, sizeof header.magic) : NULL;

    if (!cache || (size -= (size_t)(cache - file)) < sizeof header)
        return false;
    memcpy(&header, cache, sizeof header);
    for (size_t i = 0; i < header.count && i < (size - sizeof header) / sizeof entry; i++) {
        memcpy(&entry, cache + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.name < size && entry.path < size && !entry.capabilities[1] &&
            strcmp(cache + entry.name, node->name) == 0 &&
            try_file(arena, node, cache + entry.path))
            return true;
    }
    return false;
}

static bool try_system_places(struct arena *arena, struct node *node)
{
    return try_cache(arena, node) ||
           try_list(arena, node, arena_adopt(arena, platform_library_folders()));
}

const char *dependencies_system_path(struct arena *arena, const char *name)
{
    struct node node = {.name = name};

    return try_system_places(arena, &node) ? node.path : NULL;
}

/* Leaves the image empty for one that is the host's business. One that is missing is left for the
 * system to report. */
static void examine(struct walk *walk, struct node *node)
{
    struct arena *arena = walk->arena;
    void *loaded = platform_library_find(node->name);
    bool is_runtime = is_language_runtime(node->name);

    if (loaded && is_runtime)
        return;

    bool is_chosen = try_chosen_places(arena, node);

    if (!loaded) {
        node->is_new = is_chosen || try_system_places(arena, node);
        node->is_own = node->is_new && !is_runtime;
        if (node->is_own)
            map_put(walk->ours, node->name, walk->ours);
    } else if (node->is_private && platform_library_from(node->path) != loaded) {
        node->is_new = node->is_own = true;
        walk->found.clash = node->name;
        map_put(&walk->found.files, node->name, (void *)node->path);
    } else {
        *node = (struct node){node->name, .user = node->user};
        node->is_own = map_get(walk->ours, node->name);

        /* Its file may have changed since, which does no harm. */
        if (node->is_own && try_file(arena, node, platform_library_path(loaded)) && node->problem)
            node->image = (struct image){0};
        node->problem = NULL;
    }
}

static void blame(struct walk *walk, const struct node *node)
{
    walk->found.problem = node->problem;
    for (; node->user; node = node->user) {
        walk->found.problem = arena_printf(walk->arena, "needs the library %s, which %s",
                                           node->path, walk->found.problem);
        walk->found.culprit = node->name;
    }
}

/* The system looks for each symbol in the host first. */
static const char *find_clashing_symbol(const struct walk *walk)
{
    struct map referenced = {.arena = walk->arena};

    for (size_t i = 0; i < walk->nodes.entries.count; i++) {
        struct node *node = walk->nodes.entries.items[i]->value;

        for (size_t j = 0; node->is_new && j < node->image.references.count; j++)
            map_put(&referenced, node->image.references.items[j], node);
    }
    for (size_t i = 0; i < walk->nodes.entries.count; i++) {
        const struct node *node = walk->nodes.entries.items[i]->value;

        for (size_t j = 0; node->is_own && j < node->image.exports.count; j++) {
            const char *name = node->image.exports.items[j].name;

            if (map_get(&referenced, name) && platform_library_symbol(NULL, name))
                return name;
        }
    }
    return NULL;
}

static void list_own(struct walk *walk)
{
    for (size_t i = 0; i < walk->nodes.entries.count; i++) {
        const struct node *node = walk->nodes.entries.items[i]->value;

        if (node->is_own && node->user)
            vector_push(walk->arena, &walk->found.own, node->is_private ? node->path : node->name);
        if (node->is_new && !node->image.has_runpath)
            add_search_path(walk->arena, &walk->found.inherited, node);
    }
}

struct dependencies dependencies_of(struct arena *arena, const char *path,
                                    const struct image *image, struct map *ours)
{
    struct walk walk = {arena, ours, {.arena = arena}, {.files = {.arena = arena}}};
    struct node root = {"", path_absolute(arena, path), *image, .is_new = true, .is_own = true};

    map_put(&walk.nodes, root.name, &root);
    for (size_t i = 0; i < walk.nodes.entries.count; i++) {
        const struct node *user = walk.nodes.entries.items[i]->value;

        for (size_t j = 0; j < user->image.dependencies.count; j++) {
            const char *name = user->image.dependencies.items[j];

            if (map_get(&walk.nodes, name))
                continue;

            struct node *node = arena_new(arena, struct node);

            *node = (struct node){name, .user = user};
            map_put(&walk.nodes, name, node);
            examine(&walk, node);
            if (node->problem) {
                blame(&walk, node);
                return walk.found;
            }
        }
    }
    if (!walk.found.clash)
        walk.found.clash = find_clashing_symbol(&walk);
    if (walk.found.clash)
        list_own(&walk);
    return walk.found;
}
