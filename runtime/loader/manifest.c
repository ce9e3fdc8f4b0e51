/* Reads a plugin's manifest. Nothing here calls into the plugin, and a refused one is never given
 * the table, so it has no chance to use one that it would misread. */
#include <string.h>

#include "runtime/loader/library.h"
#include "runtime/table.h"
#include "support/text.h"

/* The index of functions. The names stay in the manifest and the index holds only
 * positions, because touching fresh memory is most of what loading costs. It uses open addressing,
 * in a power of two slots of which at most half are used. */
static bool is_called(const tenon_function *function, const char *name, size_t length)
{
    return strlen(function->name) == length && memcmp(function->name, name, length) == 0;
}

/* The slot that holds the function, or the empty one where it belongs. */
static uint32_t *slot_of(const tenon_library *library, const char *name, size_t length)
{
    for (size_t i = hash_of_text(name, length);; i++) {
        uint32_t *slot = &library->index[i & (library->index_size - 1)];

        if (!*slot || is_called(library->contents.functions[*slot - 1], name, length))
            return slot;
    }
}

/* Returns NULL, or a function whose name an earlier one has. */
static tenon_function *index_functions(tenon_library *library)
{
    const tenon_contents *contents = &library->contents;

    library->index_size = 2;
    while (library->index_size / 2 < contents->n_functions)
        library->index_size *= 2;
    library->index = arena_array(&loader_arena, library->index_size, sizeof *library->index);

    for (size_t i = 0; i < contents->n_functions; i++) {
        tenon_function *function = contents->functions[i];
        uint32_t *slot = slot_of(library, function->name, strlen(function->name));

        if (*slot)
            return function;
        *slot = (uint32_t)i + 1;
    }
    return NULL;
}

tenon_function *tenon_find_function(const tenon_library *library, const struct descrip *name)
{
    uint32_t position = *slot_of(library, StrLoc(*name), StrLen(*name));

    return position ? library->contents.functions[position - 1] : NULL;
}

typedef VECTOR(const tenon_unit *) unit_vector;

/* An ABI's minor version is the number of slots in its table. */
static unsigned slots_in(size_t table_size)
{
    size_t header = offsetof(struct tenon_table, size) + sizeof(size_t);

    return table_size > header ? (table_size - header) / sizeof(void *) : 0;
}

const char *manifest_check_abi(struct arena *arena, unsigned abi)
{
    if (abi == TENON_ABI)
        return NULL;
    return arena_printf(arena, "was built for ABI %u, and Tenon " TENON_VERSION " has ABI %u: %s",
                        abi, TENON_ABI,
                        abi > TENON_ABI ? "upgrade Tenon, or rebuild it here" : "rebuild it");
}

static const char *check_unit(const tenon_unit *unit)
{
    if (unit->abi != TENON_ABI)
        return manifest_check_abi(&loader_arena, unit->abi);

    /* The table only grows, so a plugin that knows a shorter one is safe. */
    if (unit->table_size <= sizeof(struct tenon_table))
        return NULL;
    return arena_printf(&loader_arena,
                        "needs a newer Tenon: it was built for ABI %u.%u, and Tenon " TENON_VERSION
                        " has ABI %u.%u; upgrade Tenon, or rebuild it here",
                        unit->abi, slots_in(unit->table_size), TENON_ABI,
                        slots_in(sizeof(struct tenon_table)));
}

static const char *place(const char *file, int line)
{
    return arena_printf(&loader_arena, "%s:%d", file ? file : "?", line);
}

#define DEFINED_TWICE(kind, first, second)                                                \
    arena_printf(&loader_arena, "defines " kind " %s twice, at %s and %s", (first)->name, \
                 place((first)->file, (first)->line), place((second)->file, (second)->line))

static const char *list_functions(tenon_library *library, const unit_vector *units)
{
    size_t count = 0;

    for (size_t i = 0; i < units->count; i++)
        for (tenon_function *const *next = units->items[i]->functions; next && *next; next++)
            count++;

    tenon_function **all = arena_array(&loader_arena, count, sizeof *all);
    library->contents.functions = all;
    library->contents.n_functions = count;
    for (size_t i = units->count; i-- > 0;)
        for (tenon_function *const *next = units->items[i]->functions; next && *next; next++)
            *all++ = *next;

    const tenon_function *again = index_functions(library);
    struct descrip name;

    if (!again)
        return NULL;
    CMakeStr(again->name, &name);
    return DEFINED_TWICE("function", tenon_find_function(library, &name), again);
}

/* Each file that includes a handle's declaration lists it, so the same type may come again. */
static const char *list_handles(tenon_library *library, const unit_vector *units)
{
    VECTOR(tenon_handle_type *) all = {0};
    struct map seen = {.arena = &loader_arena};

    for (size_t i = units->count; i-- > 0;)
        for (tenon_handle_type *const *next = units->items[i]->handles; next && *next; next++) {
            const tenon_handle_type *earlier = map_get(&seen, (*next)->name);

            if (earlier == *next)
                continue;
            if (earlier)
                return DEFINED_TWICE("handle", earlier, *next);
            map_put(&seen, (*next)->name, *next);
            vector_push(&loader_arena, &all, *next);
        }
    library->contents.handles = all.items;
    library->contents.n_handles = all.count;
    return NULL;
}

const char *manifest_read(tenon_library *library)
{
    const tenon_manifest *manifest = library->manifest;
    const char *problem = manifest_check_abi(&loader_arena, manifest->abi);
    unit_vector units = {0}; /* last linked first */

    if (problem)
        return problem;
    library->contents.abi = manifest->abi;
    for (const tenon_unit *unit = *manifest->units; unit; unit = unit->next) {
        problem = check_unit(unit);
        if (problem)
            return problem;
        library->contents.abi_minor = Max(library->contents.abi_minor, slots_in(unit->table_size));
        vector_push(&loader_arena, &units, unit);
    }

    problem = list_functions(library, &units);
    if (!problem)
        problem = list_handles(library, &units);
    if (problem)
        return problem;
    methods_define_handles(library);
#ifndef TENON_PACKAGE /* runtime/host/package.c does it, if the plugin uses the table. */
    *manifest->table = &tenon_the_table;
#endif
    return NULL;
}
