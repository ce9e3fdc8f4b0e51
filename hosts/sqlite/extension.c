/* The extension's entry point, and tenon_load(path [, prefix]). */
#include <string.h>

#include "hosts/sqlite/host.h"

SQLITE_EXTENSION_INIT1

/* What has been registered on one connection. It is freed when the connection closes. */
struct connection {
    struct routine *routines;
};

static void free_routines(struct routine *routine)
{
    for (struct routine *next; routine; routine = next) {
        next = routine->next;
        sqlite3_free(routine);
    }
}

static void free_connection(void *connection)
{
    free_routines(((struct connection *)connection)->routines);
    sqlite3_free(connection);
}

/* One call of tenon_load(). It registers either all of a library's functions or none. */
struct loading {
    sqlite3 *db;
    struct connection *connection;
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

static int list_routines(struct loading *loading, const tenon_library *library, const char *prefix)
{
    const tenon_contents *contents = tenon_contents_of(library);

    for (size_t i = 0; i < contents->n_functions; i++) {
        const tenon_function *function = contents->functions[i];
        size_t size = strlen(prefix) + strlen(function->name) + 1;
        struct routine *routine = sqlite3_malloc64(sizeof *routine + size);

        if (!routine || !(routine->signature = tenon_signature_of(function)) ||
            !tenon_lookup(library, function->name, &routine->value)) {
            sqlite3_free(routine);
            return SQLITE_NOMEM;
        }
        sqlite3_snprintf((int)size, routine->name, "%s%s", prefix, function->name);
        routine->function = function;
        routine->contents = contents;
        if (is_registered(loading->connection, routine)) {
            sqlite3_free(routine);
        } else {
            routine->next = loading->wanted;
            loading->wanted = routine;
        }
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

        if ((routine->function->start != NULL) != tables)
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
        if (!routine->function->start)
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
        sqlite3_str_appendall(loading->message, ": already defined in SQL, so nothing was loaded; "
                                                "give tenon_load a prefix as its second argument");
        return SQLITE_ERROR;
    }
    while (code == SQLITE_OK && loading->wanted) {
        struct routine *routine = loading->wanted;

        loading->wanted = routine->next;
        routine->next = loading->connection->routines;
        routine->number = routine->next ? routine->next->number + 1 : 0;
        loading->connection->routines = routine;
        code = (routine->function->start ? register_table : register_scalar)(loading->db, routine);
        if (code != SQLITE_OK)
            sqlite3_str_appendf(loading->message, "%s cannot be defined in SQL", routine->name);
    }
    return code;
}

/* The argument as a C string, or NULL if it is not text that makes a whole one. */
static const char *text_argument(sqlite3_value *argument)
{
    const char *text =
        sqlite3_value_type(argument) == SQLITE_TEXT ? (char *)sqlite3_value_text(argument) : NULL;

    return text && strlen(text) == (size_t)sqlite3_value_bytes(argument) ? text : NULL;
}

static void load(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    const char *path = argc == 1 || argc == 2 ? text_argument(argv[0]) : NULL;
    const char *prefix = argc == 2 ? text_argument(argv[1]) : "";

    if (!path || !prefix || prefix[strspn(prefix, NAME_CHARACTERS)]) {
        sqlite3_result_error(
            context,
            "tenon_load takes a path, and optionally a prefix of letters, digits and underscores",
            -1);
        return;
    }

    struct loading loading = {sqlite3_context_db_handle(context), sqlite3_user_data(context), NULL,
                              sqlite3_str_new(NULL)};
    bool entered = tenon_enter();
    const tenon_library *library = tenon_load(path);
    int code = library ? list_routines(&loading, library, prefix) : SQLITE_ERROR;

    if (!library)
        sqlite3_str_appendall(loading.message, tenon_last_error()->message);
    if (entered)
        tenon_leave();
    if (code == SQLITE_OK)
        code = register_routines(&loading);

    char *message = sqlite3_str_finish(loading.message);

    if (code == SQLITE_OK)
        sqlite3_result_int64(context, (sqlite3_int64)tenon_contents_of(library)->n_functions);
    else if (message)
        sqlite3_result_error(context, message, -1);
    else
        sqlite3_result_error_code(context, code);
    sqlite3_free(message);
    free_routines(loading.wanted);
}

/* SQLite derives this name from the file's, tenon_sqlite. */
TENON_EXPORT int sqlite3_tenonsqlite_init(sqlite3 *db, char **message,
                                          const sqlite3_api_routines *api)
{
    /* SQLITE_EXTENSION_INIT2, but it writes only a change: other connections may be reading it. */
    const sqlite3_api_routines *known = __atomic_load_n(&sqlite3_api, __ATOMIC_ACQUIRE);

    if (known != api)
        __atomic_compare_exchange_n(&sqlite3_api, &known, api, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);

    /* An older one does not know SQLITE_DIRECTONLY, and would let a schema call anything. */
    if (sqlite3_libversion_number() < 3031000) {
        *message = sqlite3_mprintf("Tenon needs SQLite 3.31 or later");
        return SQLITE_ERROR;
    }

    /* Loading the extension again must not free what the first load's functions point at. */
    sqlite3_stmt *probe;

    if (sqlite3_prepare_v2(db, "SELECT tenon_load()", -1, &probe, NULL) == SQLITE_OK)
        return sqlite3_finalize(probe);

    struct connection *connection = sqlite3_malloc(sizeof *connection);

    if (!connection)
        return SQLITE_NOMEM;
    connection->routines = NULL;

    /* Loading twice is loading once, so it can be deterministic; guard.c says why that matters. */
    return sqlite3_create_function_v2(db, "tenon_load", -1,
                                      SQLITE_UTF8 | SQLITE_DIRECTONLY | SQLITE_DETERMINISTIC,
                                      connection, load, NULL, NULL, free_connection);
}
