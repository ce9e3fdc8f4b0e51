/* Keeps CHECK constraints from calling a function that is not pure.
 *
 * SQLITE_DIRECTONLY covers every other part of a schema, but releases before 3.50 apply
 * it to a CHECK only if the function is also deterministic. A function cannot see who called it, so
 * it refuses to run at all while any constraint in any open database could be its caller. */
#include <string.h>

#include "hosts/sqlite/host.h"

static const char *skip_space_and_comments(const char *sql)
{
    for (;;) {
        const char *end;

        sql += strspn(sql, " \t\n\v\f\r\xEF\xBB\xBF"); /* SQLite reads a BOM as a space. */
        if (strncmp(sql, "--", 2) == 0)
            sql += strcspn(sql, "\n");
        else if (strncmp(sql, "/*", 2) == 0 && (end = strstr(sql + 2, "*/")))
            sql = end + 2;
        else
            return sql;
    }
}

/* It errs toward yes: the name may be anywhere after the word CHECK, even in a string. */
static bool may_call_in_check(const char *sql, const char *name)
{
    size_t length = strlen(name);
    bool in_check = false;

    for (const char *at = sql; *at; at++) {
        in_check = in_check || sqlite3_strnicmp(at, "check", 5) == 0;
        if (!in_check || sqlite3_strnicmp(at, name, (int)length) != 0)
            continue;

        /* `x REGEXP y` is a call with no parenthesis. */
        const char *after = at + length + strspn(at + length, "\"'`]");
        bool starts_word = at == sql || !strchr(NAME_CHARACTERS, at[-1]);

        if (sqlite3_stricmp(name, "regexp") == 0 ||
            (starts_word && *skip_space_and_comments(after) == '('))
            return true;
    }
    return false;
}

/* Gives SQLITE_DONE if the database has no such constraint, and SQLITE_ROW if it has. */
static int search_database(sqlite3 *db, const char *database, const char *name)
{
    char *query = sqlite3_mprintf("SELECT sql FROM \"%w\".sqlite_master", database);
    sqlite3_stmt *definitions = NULL;
    int code = query ? sqlite3_prepare_v2(db, query, -1, &definitions, NULL) : SQLITE_NOMEM;

    while (definitions && (code = sqlite3_step(definitions)) == SQLITE_ROW) {
        const char *sql = (const char *)sqlite3_column_text(definitions, 0);

        if (sql && may_call_in_check(sql, name))
            break;
    }
    sqlite3_finalize(definitions);
    sqlite3_free(query);
    return code;
}

static int search_databases(sqlite3 *db, const char *name)
{
    sqlite3_stmt *databases = NULL;
    int code = sqlite3_prepare_v2(db, "PRAGMA database_list", -1, &databases, NULL);

    while (databases && (code = sqlite3_step(databases)) == SQLITE_ROW) {
        code = search_database(db, (const char *)sqlite3_column_text(databases, 1), name);
        if (code != SQLITE_DONE)
            break;
    }
    sqlite3_finalize(databases);
    return code;
}

/* Only writes and integrity checks evaluate constraints, and both of those say so themselves. */
static bool may_be_checking(sqlite3 *db)
{
    for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(db, statement));) {
        const char *sql = sqlite3_sql(statement);

        if (sqlite3_stmt_busy(statement) &&
            (!sqlite3_stmt_readonly(statement) || !sql || sqlite3_strlike("%pragma%", sql, 0) == 0))
            return true;
    }
    return false;
}

bool constraints_need_guarding(void)
{
    return sqlite3_libversion_number() <
           3050002; /* The oldest that was seen to refuse by itself. */
}

bool refuse_if_a_constraint_calls(sqlite3_context *context, struct routine *routine)
{
    if (!constraints_need_guarding())
        return false;

    /* SQLite keeps negative keys for its future, so one is used only on those past releases. There,
     * the data lasts for one run of a statement, which spares a search for each row. */
    int key = -0x54000000 - routine->number;

    if (sqlite3_get_auxdata(context, key) == routine)
        return false;

    sqlite3 *db = sqlite3_context_db_handle(context);
    int code = may_be_checking(db) ? search_databases(db, routine->name) : SQLITE_DONE;

    if (code == SQLITE_DONE) {
        sqlite3_set_auxdata(context, key, routine, NULL);
        return false;
    }

    char *message =
        sqlite3_mprintf("unsafe use of %s(): %s", routine->name,
                        code == SQLITE_ROW ? "a CHECK constraint calls it" : sqlite3_errmsg(db));

    sqlite3_result_error(context, message ? message : "out of memory", -1);
    sqlite3_free(message);
    return true;
}
