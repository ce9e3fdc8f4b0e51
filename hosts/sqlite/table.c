/* A generator as a table-valued function: a virtual table whose visible columns are its results,
 * and whose hidden columns are its arguments. */
#include <string.h>

#include "hosts/sqlite/host.h"

enum { SPARE_FOR_VARARGS = 15 };

struct table {
    sqlite3_vtab base;
    const struct routine *routine;
    int n_results, n_arguments;
};

struct cursor {
    sqlite3_vtab_cursor base;
    tenon_generator *generator; /* It keeps `row` alive, and is used again for the next call. */
    bool has_row;
    tenon_value row;
    uint64_t rows, call_hash; /* The hash is 0 until a rowid is wanted. */
    struct argument arguments[MAX_TABLE_ARGUMENTS];
};

static const char *result_name(const tenon_function *function, int i)
{
    return function->n_columns ? function->columns[i].name : "value";
}

static char *schema_of(const struct table *table)
{
    const tenon_function *function = table->routine->function;
    sqlite3_str *schema = sqlite3_str_new(NULL);

    sqlite3_str_appendall(schema, "CREATE TABLE x(");
    for (int i = 0; i < table->n_results; i++)
        sqlite3_str_appendf(schema, "%s\"%w\"", i ? "," : "", result_name(function, i));
    for (int i = 0; i < table->n_arguments; i++) {
        int last = function->n_parameters - 1;
        const char *name = parameter_at(table->routine, i)->name;

        sqlite3_str_appendf(schema, ",\"%w", name);
        for (int j = 0; j < table->n_results; j++)
            if (sqlite3_stricmp(name, result_name(function, j)) == 0)
                sqlite3_str_appendall(schema, "_argument");
        if (function->flags & TENON_VARARGS && i >= last)
            sqlite3_str_appendf(schema, "_%d", i - last + 1);

        /* HIDDEN alone has numeric affinity, which would make '007' into 7. */
        sqlite3_str_appendall(schema, "\" BLOB HIDDEN");
    }
    sqlite3_str_appendall(schema, ")");
    return sqlite3_str_finish(schema);
}

static int connect_table(sqlite3 *db, void *data, int argc, const char *const *argv,
                         sqlite3_vtab **out, char **message)
{
    const struct routine *routine = data;
    const tenon_function *function = routine->function;
    int n_arguments =
        function->n_parameters + (function->flags & TENON_VARARGS ? SPARE_FOR_VARARGS : 0);
    struct table shape = {
        .routine = routine,
        .n_results = function->n_columns ? function->n_columns : 1,
        .n_arguments = n_arguments < MAX_TABLE_ARGUMENTS ? n_arguments : MAX_TABLE_ARGUMENTS,
    };
    char *schema = schema_of(&shape);
    int code = schema ? sqlite3_declare_vtab(db, schema) : SQLITE_NOMEM;

    (void)argc, (void)argv;
    sqlite3_free(schema);
    if (code != SQLITE_OK) {
        *message = sqlite3_mprintf("%s: %s", routine->name, sqlite3_errmsg(db));
        return code;
    }
    sqlite3_vtab_config(db, is_pure(routine) ? SQLITE_VTAB_INNOCUOUS : SQLITE_VTAB_DIRECTONLY);
    if (!(*out = sqlite3_malloc(sizeof shape)))
        return SQLITE_NOMEM;
    memcpy(*out, &shape, sizeof shape);
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

static int plan_query(sqlite3_vtab *base, sqlite3_index_info *query)
{
    const struct table *table = (struct table *)base;

    return plan_call(query, table->routine, table->n_results, table->n_arguments);
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    (void)table;
    if (!(*out = sqlite3_malloc(sizeof(struct cursor))))
        return SQLITE_NOMEM;
    memset(*out, 0, sizeof(struct cursor));
    return SQLITE_OK;
}

static void forget_arguments(struct cursor *cursor)
{
    for (int i = 0; i < ((struct table *)cursor->base.pVtab)->n_arguments; i++)
        forget_argument(&cursor->arguments[i]);
}

static void end_call(struct cursor *cursor)
{
    tenon_close(cursor->generator);
    cursor->generator = NULL;
    cursor->has_row = false;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    end_call((struct cursor *)cursor);
    forget_arguments((struct cursor *)cursor);
    sqlite3_free(cursor);
    return SQLITE_OK;
}

/* Ends the rows, with the error that `status` stands for if there is one, and releases the lock. */
static int stop(struct cursor *cursor, tenon_status status)
{
    struct table *table = (struct table *)cursor->base.pVtab;
    int code;

    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg = explain_status(table->routine, status, &code);
    end_call(cursor);
    tenon_leave();
    return code;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    tenon_value row; /* A cleanup may collect before the generator has been given this to keep. */
    int status = tenon_resume_holding(cursor->generator, &row);

    cursor->has_row = status != TENON_FAILED;
    if (!cursor->has_row)
        return SQLITE_OK;
    if (TENON_UNLIKELY(status == (TENON_HOLDING | TENON_ERROR)))
        tenon_explain_generator(&tenon_sql_wording, cursor->generator);
    if (status == (TENON_HOLDING | TENON_RESULT))
        tenon_leave();
    else if (status != TENON_RESULT)
        return stop(cursor, status & ~TENON_HOLDING);
    tenon_copy(&cursor->row, &row);
    cursor->rows++;
    return SQLITE_OK;
}

static int refuse_argument(struct table *table, int position, const char *problem)
{
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg =
        sqlite3_mprintf("%s: argument %d (%s) %s", table->routine->name, position + 1,
                        parameter_at(table->routine, position)->name, problem);
    return SQLITE_ERROR;
}

/* Copies the arguments, to be the values of the hidden columns. */
static int keep_arguments(struct cursor *cursor, const char *plan, sqlite3_value **argv)
{
    struct table *table = (struct table *)cursor->base.pVtab;

    for (int i = 0; plan[i]; i++) {
        if (plan[i] == MISSING)
            return refuse_argument(table, i,
                                   "is used by the query, but SQLite has no value to pass for it");
        if (plan[i] == HANDLE_IN_LIST)
            return refuse_argument(table, i, "is a handle, which IN cannot pass: use UNION ALL");
        if (plan[i] == GIVEN_AND_COMPARED && sqlite3_value_type(*argv) == SQLITE_NULL)
            return refuse_argument(table, i,
                                   "cannot be NULL or a handle after so many other constraints");
        if (plan[i] != LEFT_OUT && !keep_argument(&cursor->arguments[i], *argv++))
            return SQLITE_NOMEM;
    }
    return SQLITE_OK;
}

static int start_call(sqlite3_vtab_cursor *base, int unused, const char *plan, int argc,
                      sqlite3_value **argv)
{
    struct cursor *cursor = (struct cursor *)base;
    const struct routine *routine = ((struct table *)base->pVtab)->routine;
    tenon_value args[MAX_TABLE_ARGUMENTS];
    int count = 0, code;

    (void)unused, (void)argc;
    if (cursor->has_row)
        end_call(cursor);
    forget_arguments(cursor);
    if ((code = keep_arguments(cursor, plan, argv)) != SQLITE_OK)
        return code;

    /* From the originals, since a copy of a pointer value is only NULL. */
    tenon_enter();
    for (; plan[count]; count++) {
        args[count] = tenon_null();
        if (plan[count] == LEFT_OUT)
            continue;

        tenon_status status = read_argument(routine, count, *argv++, &args[count]);

        if (status == TENON_ERROR)
            return stop(cursor, TENON_ERROR);
        if (status == TENON_FAILED) {
            tenon_leave();
            return SQLITE_OK;
        }
    }
    cursor->generator = tenon_restart(cursor->generator, routine->value, args, count);
    if (!cursor->generator)
        return stop(cursor, TENON_ERROR);
    tenon_leave();
    cursor->rows = cursor->call_hash = 0;
    return next_row(base);
}

static int at_end(sqlite3_vtab_cursor *cursor)
{
    return !((struct cursor *)cursor)->has_row;
}

static void give_column(sqlite3_context *context, const tenon_function *function, tenon_value row,
                        int column)
{
    const tenon_value *columns = function->n_columns ? tenon_columns_of(function, row) : NULL;

    if (function->n_columns == 0)
        give_result(context, row, function->content, NULL);
    else if (columns)
        give_result(context, columns[column], function->columns[column].content, NULL);
    else
        give_latest_error(context);
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    const struct table *table = (struct table *)base->pVtab;

    if (column >= table->n_results) {
        give_argument(context, &cursor->arguments[column - table->n_results]);
    } else if (cursor->row.dword == TENON_INTEGER && table->routine->function->n_columns == 0) {
        sqlite3_result_int64(context, tenon_integer_of(cursor->row)); /* It needs no lock. */
    } else {
        tenon_enter();
        give_column(context, table->routine->function, cursor->row, column);
        tenon_leave();
    }
    return SQLITE_OK;
}

/* For an OR or a RIGHT JOIN, SQLite makes several calls, and drops each row whose rowid it has
 * seen. So two rows must have the same one just when they are the same result of the same call. */
static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    struct cursor *cursor = (struct cursor *)base;

    if (cursor->call_hash == 0)
        for (int i = 0; i < ((struct table *)base->pVtab)->n_arguments; i++)
            cursor->call_hash = hash_argument(&cursor->arguments[i], cursor->call_hash);
    *rowid = (sqlite3_int64)(cursor->call_hash >> 2) + (sqlite3_int64)cursor->rows;
    return SQLITE_OK;
}

int register_table(sqlite3 *db, struct routine *routine)
{
    /* With no xCreate, it exists only under its own name, and a schema cannot declare one. */
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_query,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_call,
        .xNext = next_row,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };

    return sqlite3_create_module(db, routine->name, &module, routine);
}
