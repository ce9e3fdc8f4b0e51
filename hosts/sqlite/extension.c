/* The extension's entry point, and tenon_load(path [, prefix]). */
#include <string.h>

#include "hosts/sqlite/host.h"

SQLITE_EXTENSION_INIT1

/* The argument as a C string, or NULL if it is not text that makes a whole one. */
static const char *text_argument(sqlite3_value *argument)
{
    const char *text =
        sqlite3_value_type(argument) == SQLITE_TEXT ? (char *)sqlite3_value_text(argument) : NULL;

    return text && strlen(text) == (size_t)sqlite3_value_bytes(argument) ? text : NULL;
}

static sqlite3_int64 count_offered(const tenon_contents *contents)
{
    sqlite3_int64 count = 0;

    for (size_t i = 0; i < contents->n_functions; i++)
        count += !tenon_why_left_out(tenon_signature_of(contents->functions[i]), TENON_IN_SQL);
    return count;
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

    bool entered = tenon_enter();
    const tenon_library *library = tenon_load(path);

    if (!library)
        sqlite3_result_error(context, tenon_last_error()->message, -1);
    if (entered)
        tenon_leave();
    if (!library)
        return;

    char *message;
    int code = define_library(sqlite3_context_db_handle(context), sqlite3_user_data(context),
                              library, prefix, &message);

    if (code == SQLITE_CONSTRAINT && message)
        message = sqlite3_mprintf("%z; give tenon_load a prefix as its second argument", message);
    if (code == SQLITE_OK)
        sqlite3_result_int64(context, count_offered(tenon_contents_of(library)));
    else if (message)
        sqlite3_result_error(context, message, -1);
    else
        sqlite3_result_error_code(context, code);
    sqlite3_free(message);
}

bool adopt_api(const sqlite3_api_routines *api, char **message)
{
    /* SQLITE_EXTENSION_INIT2, but it writes only a change: other connections may be reading it. */
    const sqlite3_api_routines *known = __atomic_load_n(&sqlite3_api, __ATOMIC_ACQUIRE);

    if (known != api)
        __atomic_compare_exchange_n(&sqlite3_api, &known, api, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);

    /* An older one does not know SQLITE_DIRECTONLY, and would let a schema call anything. */
    if (sqlite3_libversion_number() < 3031000) {
        *message = sqlite3_mprintf("Tenon needs SQLite 3.31 or later");
        return false;
    }
    return true;
}

/* SQLite derives this name from the file's, tenon_sqlite. */
TENON_EXPORT int sqlite3_tenonsqlite_init(sqlite3 *db, char **message,
                                          const sqlite3_api_routines *api)
{
    if (!adopt_api(api, message))
        return SQLITE_ERROR;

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
