/* A package's entry point, which defines its functions at once. */
#include "hosts/sqlite/host.h"

static void give_version(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    (void)argc;
    (void)argv;
    sqlite3_result_text(context, tenon_package_version, -1, SQLITE_STATIC);
}

static bool has_function(sqlite3 *db, const char *name)
{
    char *query = sqlite3_mprintf("SELECT \"%w\"()", name);
    sqlite3_stmt *probe = NULL;
    bool is_known = query && sqlite3_prepare_v2(db, query, -1, &probe, NULL) == SQLITE_OK;

    sqlite3_finalize(probe);
    sqlite3_free(query);
    return is_known;
}

/* A function called `mark` owns the routines, and shows that the package has been loaded. */
static int define_package(sqlite3 *db, const char *mark, char **message)
{
    const tenon_library *library = tenon_package_library();
    struct connection defined = {0}, *owner = sqlite3_malloc(sizeof *owner);
    int code = library && owner ? define_library(db, &defined, library, "", message) : SQLITE_NOMEM;

    if (!defined.routines) {
        sqlite3_free(owner);
        return code;
    }

    /* SQLite frees the owner if this fails, and the routines are in use by now. */
    *owner = (struct connection){0};
    if (sqlite3_create_function_v2(db, mark, 0, SQLITE_UTF8, owner, give_version, NULL, NULL,
                                   free_connection) == SQLITE_OK)
        *owner = defined;
    return code;
}

TENON_EXPORT int tenon_package_entry(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    if (!adopt_api(api, message))
        return SQLITE_ERROR;

    char *mark = sqlite3_mprintf("%s %s", tenon_package_name, tenon_package_version);
    int code = !mark                    ? SQLITE_NOMEM
               : has_function(db, mark) ? SQLITE_OK
                                        : define_package(db, mark, message);

    sqlite3_free(mark);
    return code;
}
