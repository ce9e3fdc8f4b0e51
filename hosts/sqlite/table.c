/* A generator as a table-valued function: a virtual table whose visible columns are its results,
 * and whose hidden columns are its arguments. */
#include <stdlib.h>
#include <string.h>

#include "hosts/sqlite/quick.h"

enum { SPARE_FOR_VARARGS = 15 };

struct table {
    sqlite3_vtab base;
    const struct routine *routine;
    int n_results, n_arguments;
};

struct cursor {
    sqlite3_vtab_cursor base;
    int is_over;
    uint64_t rows, call_hash;                       /* The hash is 0 until a rowid is wanted. */
    struct argument arguments[MAX_TABLE_ARGUMENTS]; /* A direct call borrows these. */

    const char *plan_of_numbers; /* The latest call's plan, if it gives only a few numbers. */
    tenon_value numbers[QUICK_ARGUMENTS];

    /* A direct call has a slot for each column, and a ref for each that is in the heap. Any other
     * has one value, which its generator keeps alive. That is used again for the next call. */
    int n_slots, n_plain; /* The second counts those that are columns as they stand. */
    tenon_value *row;
    tenon_ref **refs;
    tenon_generator *generator;
    struct record record;
};

static const struct table *table_of(const struct cursor *cursor)
{
    return (struct table *)cursor->base.pVtab;
}

static struct record *record_of(struct cursor *cursor)
{
    return tenon_has_direct_entry(table_of(cursor)->routine->signature) ? &cursor->record : NULL;
}

static const char *result_name(const tenon_function *function, int i)
{
    return function->n_columns ? function->columns[i].name : "value";
}

/* Only a direct entry holds a function to the types that it declares. */
static const char *result_type(const tenon_signature *signature, int i)
{
    int kind = signature->function->n_columns ? signature->columns[i].kind : signature->result.kind;

    if (!tenon_has_direct_entry(signature))
        return "";
    if (tenon_is_number_kind(kind))
        return kind >= TENON_KIND_FLOAT ? "REAL" : "INTEGER";
    return kind == TENON_KIND_TEXT ? "TEXT" : tenon_is_span_kind(kind) ? "BLOB" : "";
}

static char *schema_of(const struct table *table)
{
    const tenon_function *function = table->routine->function;
    sqlite3_str *schema = sqlite3_str_new(NULL);

    sqlite3_str_appendall(schema, "CREATE TABLE x(");
    for (int i = 0; i < table->n_results; i++)
        sqlite3_str_appendf(schema, "%s\"%w\" %s", i ? "," : "", result_name(function, i),
                            result_type(table->routine->signature, i));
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

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out)
{
    const struct table *table = (struct table *)base;
    const tenon_signature *signature = table->routine->signature;
    struct cursor *cursor = new_with_record(offsetof(struct cursor, record), signature);
    int count = tenon_has_direct_entry(signature) ? table->n_results : 1;
    tenon_value *row = cursor ? calloc((size_t)count, sizeof *row + sizeof(tenon_ref *)) : NULL;

    if (!row) {
        free(cursor);
        return SQLITE_NOMEM;
    }
    cursor->is_over = true;
    cursor->n_slots = count;
    cursor->n_plain =
        tenon_has_direct_entry(signature) || !signature->function->n_columns ? count : 0;
    cursor->row = row;
    cursor->refs = (tenon_ref **)(row + count);
    *out = &cursor->base;
    return SQLITE_OK;
}

static void release_row(struct cursor *cursor)
{
    for (int i = 0; i < cursor->n_slots; i++) {
        tenon_ref_release(cursor->refs[i]);
        cursor->refs[i] = NULL;
    }
}

static void end_call(struct cursor *cursor)
{
    if (!record_of(cursor)) {
        tenon_close(cursor->generator);
        cursor->generator = NULL;
    } else {
        tenon_direct_close(&cursor->record.call);
        if (!table_of(cursor)->routine->signature->parallel)
            release_row(cursor);
    }
    cursor->is_over = true;
}

static void forget_arguments(struct cursor *cursor)
{
    for (int i = 0; i < table_of(cursor)->n_arguments; i++)
        forget_argument(&cursor->arguments[i]);
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;

    end_call(cursor);
    forget_arguments(cursor);
    free(cursor->row);
    free(cursor);
    return SQLITE_OK;
}

/* Ends the rows, with the error that `status` stands for if there is one. */
static TENON_NOINLINE int stop(struct cursor *cursor, tenon_status status, const tenon_value *args,
                               int argc)
{
    sqlite3_vtab *table = cursor->base.pVtab;
    struct source source = {table_of(cursor)->routine, record_of(cursor), argc, NULL};
    int code = SQLITE_OK;
    char *message = explain_status(&source, status, args, &code);

    if (message) {
        sqlite3_free(table->zErrMsg);
        table->zErrMsg = message;
    }
    end_call(cursor);
    return code;
}

/* For a parallel call. The usual one ends with a plain failure, and has nothing to release. */
static TENON_ALWAYS_INLINE int after_step(struct cursor *cursor, tenon_status status,
                                          const tenon_value *args, int argc)
{
    tenon_direct *call = &cursor->record.call;

    if (TENON_LIKELY(status <= TENON_LAST))
        return SQLITE_OK;
    if (TENON_UNLIKELY(status != TENON_FAILED || call->owned || call->report))
        return stop(cursor, status, args, argc);
    tenon_direct_rewind(call);
    cursor->is_over = true;
    return SQLITE_OK;
}

/* The step of a function with no direct entry. */
static int next_value(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    tenon_value row; /* A cleanup may collect before the generator has been given this to keep. */
    int holding = tenon_resume_holding(cursor->generator, &row), code = SQLITE_OK;
    tenon_status status = holding & ~TENON_HOLDING;

    cursor->is_over = status != TENON_RESULT;
    if (status == TENON_RESULT) {
        tenon_copy(cursor->row, &row);
        cursor->rows++;
    } else if (holding & TENON_HOLDING) {
        if (status == TENON_ERROR)
            tenon_explain_generator(&tenon_sql_wording, cursor->generator);
        code = stop(cursor, status, NULL, 0);
    }
    if (holding & TENON_HOLDING)
        tenon_leave();
    return code;
}

static TENON_NOINLINE int clear_and_step(struct cursor *cursor)
{
    return after_step(cursor, tenon_direct_next(&cursor->record.call, cursor->row), NULL, 0);
}

/* All that is unusual is left to a jump, so that a row saves few registers. */
static int next_in_parallel(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    tenon_direct *call = &cursor->record.call;

    cursor->rows++;
    if (TENON_UNLIKELY(!call->is_suspended || !is_clear(call)))
        return clear_and_step(cursor);

    tenon_status status = call->frame->header.resume(&call->frame->header, cursor->row).status;

    if (TENON_LIKELY(status == TENON_RESULT))
        return SQLITE_OK;
    call->is_suspended = false;
    return after_step(cursor, status, NULL, 0);
}

/* The step of a direct call that needs the lock. The first has the arguments. */
static int step_locked(struct cursor *cursor, const tenon_value *args, int argc)
{
    tenon_direct *call = &cursor->record.call;
    tenon_value row[tenon_count_results(call->signature)];
    tenon_status status =
        args ? tenon_direct_call(call, args, argc, row) : tenon_direct_next(call, row);

    release_row(cursor);
    for (int i = 0; i < cursor->n_slots && status <= TENON_LAST; i++) {
        bool is_in_heap = row[i].dword < 0 && row[i].dword != TENON_UNSIGNED &&
                          row[i].dword != TENON_INTEGER && row[i].dword != TENON_REAL &&
                          row[i].dword != TENON_NULL && row[i].dword != TENON_YES;

        cursor->row[i] = row[i];
        if (is_in_heap && !(cursor->refs[i] = tenon_ref_new(row[i])))
            status = STATUS_NO_MEMORY;
    }
    cursor->rows++;
    return status <= TENON_LAST ? SQLITE_OK : stop(cursor, status, args, argc);
}

static int next_locked(sqlite3_vtab_cursor *base)
{
    tenon_enter();

    int code = step_locked((struct cursor *)base, NULL, 0);

    tenon_leave();
    return code;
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
    bool is_of_numbers = true;

    cursor->plan_of_numbers = NULL;
    for (int i = 0; plan[i]; i++) {
        is_of_numbers &= plan[i] == GIVEN && i < QUICK_ARGUMENTS;
        if (plan[i] == MISSING)
            return refuse_argument(table, i,
                                   "is used by the query, but SQLite has no value to pass for it");
        if (plan[i] == HANDLE_IN_LIST)
            return refuse_argument(table, i, "is a handle, which IN cannot pass: use UNION ALL");
        if (plan[i] == GIVEN_AND_COMPARED && sqlite3_value_type(*argv) == SQLITE_NULL)
            return refuse_argument(table, i,
                                   "cannot be NULL or a handle after so many other constraints");
        if (plan[i] == LEFT_OUT)
            continue;
        if (!view_argument(*argv++, &cursor->arguments[i]) ||
            !keep_argument(&cursor->arguments[i])) {
            cursor->arguments[i].type = 0;
            return SQLITE_NOMEM;
        }
        is_of_numbers &= cursor->arguments[i].type <= SQLITE_FLOAT;
    }
    cursor->plan_of_numbers = is_of_numbers ? plan : NULL;
    return SQLITE_OK;
}

static int first_row(struct cursor *cursor, const char *plan)
{
    const struct routine *routine = table_of(cursor)->routine;
    struct record *record = record_of(cursor);
    tenon_value args[MAX_TABLE_ARGUMENTS];
    tenon_status status = TENON_RESULT;
    int argc = 0;

    for (; plan[argc] && status == TENON_RESULT; argc++) {
        const struct argument *argument = &cursor->arguments[argc];

        if (plan[argc] == LEFT_OUT)
            args[argc] = tenon_null();
        else if (argument->type == SQLITE_INTEGER && argc < QUICK_ARGUMENTS &&
                 routine->takes[argc] & 1 << SQLITE_INTEGER)
            args[argc] = tenon_signed_slot(argument->integer);
        else
            status = pass_argument(routine, record, argc, argument, &args[argc]);
    }
    if (status != TENON_RESULT)
        return stop(cursor, status, NULL, 0);
    cursor->is_over = false;
    cursor->rows = cursor->call_hash = 0;
    if (!record) {
        cursor->generator = tenon_restart(cursor->generator, routine->value, args, argc);
        return cursor->generator ? next_value(&cursor->base) : stop(cursor, TENON_ERROR, NULL, 0);
    }
    if (!routine->signature->parallel)
        return step_locked(cursor, args, argc);
    return after_step(cursor, tenon_direct_call(&record->call, args, argc, cursor->row), args,
                      argc);
}

static int start_call(sqlite3_vtab_cursor *base, int unused, const char *plan, int argc,
                      sqlite3_value **argv)
{
    struct cursor *cursor = (struct cursor *)base;
    const struct routine *routine = table_of(cursor)->routine;
    int code;

    (void)unused, (void)argc;
    if (!cursor->is_over)
        end_call(cursor);
    forget_arguments(cursor);
    if ((code = keep_arguments(cursor, plan, argv)) != SQLITE_OK)
        return code;
    enter_for(routine);
    code = first_row(cursor, plan);
    leave_for(routine);
    return code;
}

/* A join may start a call for every few rows. The usual one has only numbers, as the last had. */
static int start_in_parallel(sqlite3_vtab_cursor *base, int unused, const char *plan, int argc,
                             sqlite3_value **argv)
{
    struct cursor *cursor = (struct cursor *)base;
    tenon_value *slots = cursor->numbers;

    if (TENON_UNLIKELY(plan != cursor->plan_of_numbers || !cursor->is_over))
        return start_call(base, unused, plan, argc, argv);
    for (int i = 0; i < argc; i++) {
        int type = sqlite3_value_type(argv[i]);

        if (!pass_number(&argv[i], type, &table_of(cursor)->routine->takes[i], &slots[i]))
            return start_call(base, 0, cursor->plan_of_numbers, argc, argv);
        cursor->arguments[i].type = type;
        cursor->arguments[i].integer = slots[i].vword.integer; /* Or a real's bits. */
    }
    cursor->is_over = false;
    cursor->rows = cursor->call_hash = 0;
    return after_step(cursor, tenon_direct_start(&cursor->record.call, slots, argc, cursor->row),
                      slots, argc);
}

static int at_end(sqlite3_vtab_cursor *cursor)
{
    return ((struct cursor *)cursor)->is_over;
}

static TENON_NOINLINE int give_column(struct cursor *cursor, sqlite3_context *context, int column)
{
    const struct table *table = table_of(cursor);
    const tenon_function *function = table->routine->function;
    struct source source = {table->routine, record_of(cursor), 0, NULL};
    const tenon_value *columns = cursor->row;

    if (column >= table->n_results) {
        give_argument(context, &cursor->arguments[column - table->n_results]);
        return SQLITE_OK;
    }
    enter_for(table->routine);
    if (function->n_columns && !source.record && !(columns = tenon_columns_of(function, *columns)))
        give_latest_error(context);
    else
        give_result(context, &source, function->n_columns ? column : -1, columns[column]);
    leave_for(table->routine);
    return SQLITE_OK;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    struct cursor *cursor = (struct cursor *)base;

    if (TENON_LIKELY(column < cursor->n_plain && give_number(context, &cursor->row[column])))
        return SQLITE_OK;
    return give_column(cursor, context, column);
}

/* For an OR or a RIGHT JOIN, SQLite makes several calls, and drops each row whose rowid it has
 * seen. So two rows must have the same one just when they are the same result of the same call. */
static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    struct cursor *cursor = (struct cursor *)base;

    if (cursor->call_hash == 0)
        for (int i = 0; i < table_of(cursor)->n_arguments; i++)
            cursor->call_hash = hash_argument(&cursor->arguments[i], cursor->call_hash);
    *rowid = (sqlite3_int64)(cursor->call_hash >> 2) + (sqlite3_int64)cursor->rows;
    return SQLITE_OK;
}

/* With no xCreate, a table exists only under its own name, and a schema cannot declare one. */
#define MODULE(start, next_row)                                                                \
    {                                                                                          \
        .xConnect = connect_table, .xBestIndex = plan_query, .xDisconnect = disconnect_table,  \
        .xOpen = open_cursor, .xClose = close_cursor, .xFilter = (start), .xNext = (next_row), \
        .xEof = at_end, .xColumn = read_column, .xRowid = read_rowid                           \
    }

int register_table(sqlite3 *db, struct routine *routine)
{
    static const sqlite3_module of_values = MODULE(start_call, next_value),
                                locked = MODULE(start_call, next_locked),
                                parallel = MODULE(start_in_parallel, next_in_parallel);

    return sqlite3_create_module(db, routine->name,
                                 routine->signature->parallel                 ? &parallel
                                 : tenon_has_direct_entry(routine->signature) ? &locked
                                                                              : &of_values,
                                 routine);
}
