/* lib.r, as a SQLite extension that is written by hand. */
#include <sqlite3ext.h>
#include <stdbool.h>
#include <stddef.h>

SQLITE_EXTENSION_INIT1

static bool is_null(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL;
}

static void plus(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    (void)argc;
    if (!is_null(argv[0]) && !is_null(argv[1]))
        sqlite3_result_int64(context, sqlite3_value_int64(argv[0]) + sqlite3_value_int64(argv[1]));
}

static void spaces(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    const unsigned char *text = sqlite3_value_text(*argv);
    sqlite3_int64 count = 0;

    (void)argc;
    if (!text)
        return;
    for (int i = 0, size = sqlite3_value_bytes(*argv); i < size; i++)
        count += text[i] == ' ';
    sqlite3_result_int64(context, count);
}

struct average {
    double sum;
    sqlite3_int64 count;
};

static void step_average(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct average *state = sqlite3_aggregate_context(context, sizeof *state);

    (void)argc;
    if (state && !is_null(*argv)) {
        state->sum += sqlite3_value_double(*argv);
        state->count++;
    }
}

static void finish_average(sqlite3_context *context)
{
    const struct average *state = sqlite3_aggregate_context(context, 0);

    if (state && state->count)
        sqlite3_result_double(context, state->sum / (double)state->count);
}

static void step_total(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    double *sum = sqlite3_aggregate_context(context, sizeof *sum);

    (void)argc;
    if (sum && !is_null(*argv))
        *sum += sqlite3_value_double(*argv);
}

static void finish_total(sqlite3_context *context)
{
    const double *sum = sqlite3_aggregate_context(context, 0);

    sqlite3_result_double(context, sum ? *sum : 0);
}

struct cursor {
    sqlite3_vtab_cursor base;
    sqlite3_int64 value, last;
};

static int connect_table(sqlite3 *db, void *data, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **message)
{
    (void)data, (void)argc, (void)argv, (void)message;
    if (!(*table = sqlite3_malloc(sizeof **table)))
        return SQLITE_NOMEM;
    **table = (sqlite3_vtab){0};
    return sqlite3_declare_vtab(db, "CREATE TABLE x(value INTEGER, n HIDDEN)");
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

static int plan(sqlite3_vtab *table, sqlite3_index_info *query)
{
    (void)table;
    for (int i = 0; i < query->nConstraint; i++)
        if (query->aConstraint[i].iColumn == 1 && query->aConstraint[i].usable) {
            query->aConstraintUsage[i].argvIndex = 1;
            query->aConstraintUsage[i].omit = true;
            return SQLITE_OK;
        }
    return SQLITE_CONSTRAINT;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    (void)table;
    return (*cursor = sqlite3_malloc(sizeof(struct cursor))) ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *cursor, int number, const char *text, int argc,
                 sqlite3_value **argv)
{
    (void)number, (void)text, (void)argc;
    ((struct cursor *)cursor)->value = 1;
    ((struct cursor *)cursor)->last = sqlite3_value_int64(*argv);
    return SQLITE_OK;
}

static int next(sqlite3_vtab_cursor *cursor)
{
    ((struct cursor *)cursor)->value++;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *cursor)
{
    return ((struct cursor *)cursor)->value > ((struct cursor *)cursor)->last;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (struct cursor *)base;

    sqlite3_result_int64(context, column == 0 ? cursor->value : cursor->last);
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = ((struct cursor *)cursor)->value;
    return SQLITE_OK;
}

int sqlite3_peersqlite_init(sqlite3 *db, char **message, const sqlite3_api_routines *api);

int sqlite3_peersqlite_init(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    enum { FLAGS = SQLITE_UTF8 | SQLITE_DETERMINISTIC };
    static const sqlite3_module count_to = {
        .xConnect = connect_table,
        .xBestIndex = plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = next,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };

    (void)message;
    SQLITE_EXTENSION_INIT2(api)
    return sqlite3_create_function(db, "plus", 2, FLAGS, NULL, plus, NULL, NULL) ||
           sqlite3_create_function(db, "spaces", 1, FLAGS, NULL, spaces, NULL, NULL) ||
           sqlite3_create_function(db, "average", 1, FLAGS, NULL, NULL, step_average,
                                   finish_average) ||
           sqlite3_create_function(db, "total_of", 1, FLAGS, NULL, NULL, step_total,
                                   finish_total) ||
           sqlite3_create_module(db, "count_to", &count_to, NULL);
}
