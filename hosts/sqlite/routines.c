/* Defines a loaded library's functions on a connection, and never replaces what exists. */
#include <stdlib.h>
#include <string.h>

#include "hosts/sqlite/quick.h"

static void free_routines(struct routine *routine)
{
    for (struct routine *next; routine; routine = next) {
        next = routine->next;
        free(routine->quick);
        sqlite3_free(routine);
    }
}

void free_connection(void *connection)
{
    free_routines(((struct connection *)connection)->routines);
    sqlite3_free(connection);
}

struct loading {
    sqlite3 *db;
    struct connection *connection;
    const char *prefix;
    struct routine *wanted;
    sqlite3_str *message;
};

static bool is_registered(const struct connection *connection, const struct routine *wanted)
{
    for (const struct routine *routine = connection->routines; routine; routine = routine->next)
        if (routine->function == wanted->function && strcmp(routine->name, wanted->name) == 0)
            return true;
    return false;
}

static bool is_table(const struct routine *routine)
{
    return routine->function->start && !routine->signature->aggregate;
}

static bool want(struct loading *loading, const tenon_library *library,
                 const tenon_signature *signature, const char *name)
{
    const tenon_function *function = signature->function;
    size_t size = strlen(loading->prefix) + strlen(name) + 1;
    struct routine *routine = sqlite3_malloc64(sizeof *routine + size);
    bool is_direct = tenon_has_direct_entry(signature);
    bool is_fixed = is_direct && !(function->flags & TENON_VARARGS);

    if (!routine)
        return false;
    *routine = (struct routine){loading->wanted, function, signature, tenon_null(),
                                .most_arguments = MAX_ARGUMENTS};
    if (is_fixed && function->n_parameters < MAX_ARGUMENTS)
        routine->most_arguments = function->n_parameters;
    for (int i = 0; i < QUICK_ARGUMENTS; i++)
        routine->takes[i] = types_taken(signature, i);
    sqlite3_snprintf((int)size, routine->name, "%s%s", loading->prefix, name);

    bool is_found = is_direct || tenon_lookup(library, function->name, &routine->value);

    if (is_found && !is_registered(loading->connection, routine))
        loading->wanted = routine;
    else
        sqlite3_free(routine);
    return is_found;
}

/* SQL ignores case, so the constructor `tally` already has the name of its type, Tally. */
static bool has_function(const tenon_contents *contents, const char *name)
{
    for (size_t i = 0; i < contents->n_functions; i++)
        if (sqlite3_stricmp(contents->functions[i]->name, name) == 0)
            return true;
    return false;
}

static int list_routines(struct loading *loading, const tenon_library *library)
{
    const tenon_contents *contents = tenon_contents_of(library);

    for (size_t i = 0; i < contents->n_functions; i++) {
        const tenon_signature *signature = tenon_signature_of(contents->functions[i]);

        if (!signature)
            return SQLITE_NOMEM;
        if (tenon_why_left_out(signature, TENON_IN_SQL))
            continue;

        const char *type =
            signature->role == TENON_ROLE_CONSTRUCTOR ? signature->result.handle->name : NULL;

        if (!want(loading, library, signature, signature->function->name) ||
            (type && !has_function(contents, type) && !want(loading, library, signature, type)))
            return SQLITE_NOMEM;
    }
    return SQLITE_OK;
}

static void note_clash(const struct loading *loading, const char *name)
{
    sqlite3_str_appendf(loading->message, "%s%s", sqlite3_str_length(loading->message) ? ", " : "",
                        name);
}

/* Notes each name in the pragma's list that a wanted table, or a wanted scalar, would replace. */
static int find_clashes(const struct loading *loading, const char *pragma, bool tables)
{
    sqlite3_stmt *names;
    int code = sqlite3_prepare_v2(loading->db, pragma, -1, &names, NULL);

    for (const struct routine *routine = loading->wanted; routine && code == SQLITE_OK;
         routine = routine->next) {
        bool clashes = false;

        if (is_table(routine) != tables)
            continue;
        while (!clashes && sqlite3_step(names) == SQLITE_ROW)
            clashes = sqlite3_stricmp(routine->name, (char *)sqlite3_column_text(names, 0)) == 0;
        code = sqlite3_reset(names);

        /* SQL ignores case, so a library can also clash with itself. */
        for (const struct routine *other = routine->next; other && !clashes; other = other->next)
            clashes = sqlite3_stricmp(routine->name, other->name) == 0;
        if (clashes)
            note_clash(loading, routine->name);
    }
    sqlite3_finalize(names);
    return code;
}

/* SQLite registers some of its tables, such as json_each and pragma_table_info, only when a
 * statement names them. The schema keeps an ordinary table of that name from being found first. */
static int name_each_table(const struct loading *loading)
{
    for (const struct routine *routine = loading->wanted; routine; routine = routine->next) {
        if (!is_table(routine))
            continue;

        char *query = sqlite3_mprintf("SELECT 1 FROM temp.\"%w\"", routine->name);
        sqlite3_stmt *probe = NULL;
        int code = query ? sqlite3_prepare_v2(loading->db, query, -1, &probe, NULL) : SQLITE_NOMEM;

        sqlite3_finalize(probe);
        sqlite3_free(query);
        if (code != SQLITE_OK && code != SQLITE_ERROR)
            return code;
    }
    return SQLITE_OK;
}

static int register_routines(struct loading *loading)
{
    int code = name_each_table(loading);

    if (code == SQLITE_OK)
        code = find_clashes(loading, "PRAGMA function_list", false);
    if (code == SQLITE_OK)
        code = find_clashes(loading, "PRAGMA module_list", true);
    if (code == SQLITE_OK && sqlite3_str_length(loading->message) > 0) {
        sqlite3_str_appendall(loading->message, ": already defined in SQL, so nothing was loaded");
        return SQLITE_CONSTRAINT;
    }
    while (code == SQLITE_OK && loading->wanted) {
        struct routine *routine = loading->wanted;

        loading->wanted = routine->next;
        routine->next = loading->connection->routines;
        routine->number = routine->next ? routine->next->number + 1 : 0;
        loading->connection->routines = routine;
        code = (is_table(routine)               ? register_table
                : routine->signature->aggregate ? register_aggregate
                                                : register_scalar)(loading->db, routine);
        if (code != SQLITE_OK)
            sqlite3_str_appendf(loading->message, "%s cannot be defined in SQL", routine->name);
    }
    return code;
}

int define_library(sqlite3 *db, struct connection *connection, const tenon_library *library,
                   const char *prefix, char **message)
{
    struct loading loading = {db, connection, prefix, NULL, sqlite3_str_new(NULL)};
    int code = list_routines(&loading, library);

    if (code == SQLITE_OK)
        code = register_routines(&loading);
    free_routines(loading.wanted);
    *message = sqlite3_str_finish(loading.message);
    return code;
}
