/* SQLite databases: connections, queries, transactions, and SQL functions that call back. */
#include <sqlite3.h>

#use "common.lib"

enum { IDLE_STATEMENTS = 16 };
enum { NAP_MS = 5, MOST_NAPS = 1000 }; /* How a lock, or another thread, is waited for. */

static void forget_statements(sqlite3_stmt **idle)
{
    for (int i = 0; i < IDLE_STATEMENTS; i++) {
        sqlite3_finalize(idle[i]);
        idle[i] = NULL;
    }
}

static void finalize_orphans(struct bytes *orphans)
{
    while (orphans->length > 0)
        sqlite3_finalize(pop_pointer(orphans));
}

"A connection to a SQLite database."
handle Database {
    sqlite3 *db;

    /* Prepared statements that are not in use, most recent first, so a loop prepares only once. */
    sqlite3_stmt *idle[IDLE_STATEMENTS];

    struct descrip callables; /* A table that keeps the SQL functions' alive, by name. */
    bool callback_raised;     /* So the pending error says more than SQLite's would. */
    sqlite3_stmt *running;    /* The statement that is taking a step, if any. */
    const void *user;         /* The thread that is in statements or transactions, if `uses`. */
    int uses;                 /* How many of those it is in. */
    int transactions;         /* How many calls of transaction() are under way. */
    bool waiting;             /* A thread is in the busy handler, so SQLite must be left alone. */
    struct bytes orphans;     /* Statements that were abandoned meanwhile. */

    /* For authorize(). */
    uint64_t compilations;
    const char *hidden_function;
    bool hid_a_call;
}
    cleanup {
        forget_statements(self->idle);
        finalize_orphans(&self->orphans);
        free(self->orphans.start);
        sqlite3_close_v2(self->db);
    }
end

/* Its address stands for the thread. Others run during a callback or a wait. */
static _Thread_local char this_thread;

static void nap(void)
{
    unlocked { sqlite3_sleep(NAP_MS); }
}

/* SQLite's own would keep the runtime's lock, which the thread that it waits for may need. */
static int wait_for_lock(void *data, int naps)
{
    Database database = data;

    database->waiting = true;
    nap();
    database->waiting = false;
    return naps < MOST_NAPS;
}

/* These return false with the error pending. */

static bool report(Database database)
{
    if (!database->callback_raised)
        errorf("%s (sqlite=%d)", sqlite3_errmsg(database->db),
               sqlite3_extended_errcode(database->db));
    database->callback_raised = false;
    return false;
}

/* Another thread's statement would become part of a transaction, and might be undone with it. */
static bool is_available(Database database)
{
    for (int naps = 0; database->waiting || (database->uses && database->user != &this_thread);
         nap())
        if (naps++ == MOST_NAPS) {
            errorf("The database is in use by another thread");
            return false;
        }

    /* SQLite rolls back after some errors, and would then commit each later statement by itself. */
    if (database->transactions > 0 && sqlite3_get_autocommit(database->db)) {
        errorf("The transaction has already been ended, by an error or by a statement");
        return false;
    }
    return true;
}

/* Gives Succeeded for a row, Failed at the end, or Error. */
static inline int step(Database database, sqlite3_stmt *statement)
{
    if (!is_available(database))
        return Error;

    database->user = &this_thread;
    database->uses++;
    database->running = statement;

    int code = sqlite3_step(statement);

    database->running = NULL;
    database->uses--;
    if (code == SQLITE_ROW || code == SQLITE_DONE)
        return code == SQLITE_ROW ? Succeeded : Failed;
    report(database);
    return Error;
}

static bool run_sql(Database database, const char *sql)
{
    return sqlite3_exec(database->db, sql, NULL, NULL, NULL) == SQLITE_OK || report(database);
}

/* Prepares the first statement of `*sql`, and moves past it. `*out` stays NULL if only white space
 * and comments are left. */
static bool prepare(Database database, const char **sql, sqlite3_stmt **out)
{
    sqlite3_stmt **idle = database->idle;

    if (!is_available(database))
        return false;
    for (int i = 0; i < IDLE_STATEMENTS && idle[i]; i++)
        if (strcmp(sqlite3_sql(idle[i]), *sql) == 0) {
            *out = idle[i];
            memmove(&idle[i], &idle[i + 1], (size_t)(IDLE_STATEMENTS - 1 - i) * sizeof *idle);
            idle[IDLE_STATEMENTS - 1] = NULL;
            *sql += strlen(*sql);
            return true;
        }

    /* EXPLAIN never notices that another connection has changed a schema, but this pragma does. */
    if (has_verb(*sql, "explain") && !run_sql(database, "PRAGMA table_info(sqlite_schema)"))
        return false;
    return sqlite3_prepare_v2(database->db, *sql, -1, out, sql) == SQLITE_OK || report(database);
}

/* Ends the use of a statement, if there is one, which releases its locks. */
static void put_away(Database database, sqlite3_stmt **statement)
{
    sqlite3_stmt **idle = database->idle;

    if (!*statement)
        return;
    if (database->waiting) {
        push_pointer(&database->orphans, *statement);
        *statement = NULL;
        return;
    }
    finalize_orphans(&database->orphans);

    /* SQLite prepares a statement again when it must, except that EXPLAIN and some pragmas are
     * worked out only once, and that a new table may hide one in an attached database. */
    if (has_verb(sqlite3_sql(*statement), "explain pragma create alter")) {
        sqlite3_finalize(*statement);
        forget_statements(idle);
    } else {
        sqlite3_reset(*statement);
        sqlite3_clear_bindings(*statement);
        sqlite3_finalize(idle[IDLE_STATEMENTS - 1]);
        memmove(&idle[1], &idle[0], (IDLE_STATEMENTS - 1) * sizeof *idle);
        idle[0] = *statement;
    }
    *statement = NULL;
}

/* SQLite would run some pragmas just by preparing them, so it is not asked. */
static bool has_statement(const char *sql)
{
    return *skip_blank_sql(sql) != '\0';
}

/* A column of numbers would take the digits of a wide integer, and round them to a real. */
static bool to_value_for(sqlite3_stmt *statement, dptr value)
{
    if (IsLrgint(*value) && !sqlite3_stmt_readonly(statement)) {
        errorf("SQLite cannot store an integer beyond 64 bits: put its digits in a TEXT column");
        return false;
    }
    return to_sql_value(value);
}

/* To SQLite a null pointer is NULL, and an empty string may have one. */
#define BytesOf(string) StrLen(string) > 0 ? StrLoc(string) : "", (sqlite3_uint64)StrLen(string)

static bool bind_value(Database database, sqlite3_stmt *statement, int place, dptr value)
{
    int code = SQLITE_OK;

    if (!to_value_for(statement, value))
        return false;
    if (IsCInteger(*value))
        code = sqlite3_bind_int64(statement, place, IntVal(*value));
    else if (is:real(*value))
        code = sqlite3_bind_double(statement, place, RealVal(*value));
    else if (is_blob(value))
        code = sqlite3_bind_blob64(statement, place, BytesOf(*value), SQLITE_TRANSIENT);
    else if (is:string(*value))
        code = sqlite3_bind_text64(statement, place, BytesOf(*value), SQLITE_TRANSIENT, SQLITE_UTF8);
    return code == SQLITE_OK || report(database);
}

static bool bind_by_name(Database database, sqlite3_stmt *statement, dptr table)
{
    for (int place = 1; place <= sqlite3_bind_parameter_count(statement); place++) {
        const char *name = sqlite3_bind_parameter_name(statement, place);
        struct descrip key, value;

        CMakeStr(name ? name + 1 : "", &key);
        if (!table_lookup(table, &key)) {
            errorf("There is no value for the placeholder %s", name ? name : "?");
            return false;
        }
        value = *table_lookup(table, &key);
        if (!bind_value(database, statement, place, &value))
            return false;
    }
    return true;
}

/* The values fill the placeholders in order, or are one table that fills them by name. */
static bool bind_values(Database database, sqlite3_stmt *statement, dptr values, int count)
{
    if (count == 1 && is:table(values[0]))
        return bind_by_name(database, statement, values);
    if (!count_matches(sqlite3_bind_parameter_count(statement), count))
        return false;
    for (int i = 0; i < count; i++)
        if (!bind_value(database, statement, i + 1, &values[i]))
            return false;
    return true;
}

static bool prepare_query(Database database, const char *sql, dptr values, int count,
                          sqlite3_stmt **out)
{
    if (!prepare(database, &sql, out))
        return false;
    if (!*out || has_statement(sql)) {
        errorf("One SQL statement is expected");
        return false;
    }
    return bind_values(database, *out, values, count);
}

static inline void read_value(sqlite3_value *value, dptr out)
{
    int type = sqlite3_value_type(value);

    if (type == SQLITE_INTEGER) {
        MakeInt(sqlite3_value_int64(value), out);
    } else if (type == SQLITE_FLOAT) {
        MakeReal(sqlite3_value_double(value), out);
    } else if (type == SQLITE_NULL) {
        *out = nulldesc;
    } else {
        /* Before the length: this may convert the value from UTF-16. */
        const void *bytes =
            type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
        int length = sqlite3_value_bytes(value);

        MemProtect(bytes || (type == SQLITE_BLOB && length == 0));
        if (type == SQLITE_BLOB)
            bytes2blob(bytes, length, out);
        else
            bytes2string(bytes, length, out);
    }
}

/* SQLite calls this as it compiles a statement, for each thing that the statement's own text, its
 * views and its triggers do. A call of the hidden function is compiled as NULL. */
static int authorize(void *data, int action, const char *table, const char *name,
                     const char *schema, const char *trigger)
{
    Database database = data;

    (void)table, (void)schema, (void)trigger;
    if (!database->hidden_function) {
        database->compilations++;
    } else if (action == SQLITE_FUNCTION && sqlite3_stricmp(name, database->hidden_function) == 0) {
        database->hid_a_call = true;
        return SQLITE_IGNORE;
    }
    return SQLITE_OK;
}

"Opens a database file, which is created unless `readonly` is set; or fails. The name :memory: "
"gives a private database in memory."
function open(C_string path, bool readonly = false) returns Database constructor
    body {
        Database database = new Database;
        int mode = readonly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;

        create_table(0, 0, &database->callables);

        /* The runtime's lock does the work of the connection's own. */
        if (sqlite3_open_v2(path, &database->db, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
            whyf("%s: %s", path, sqlite3_errmsg(database->db));
            close_handle(database);
            fail;
        }
        sqlite3_busy_handler(database->db, wait_for_lock, database);
        sqlite3_set_authorizer(database->db, authorize, database);
        sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_FKEY, 1, NULL);
        return handle(database);
    }
end

/* After other kinds of statement, SQLite's count is an earlier one's, or a virtual table's own. */
static sqlite3_int64 rows_changed_by(sqlite3_stmt *statement)
{
    bool counts = !sqlite3_stmt_readonly(statement) &&
                  has_verb(sqlite3_sql(statement), "insert update delete replace with");

    return counts ? sqlite3_changes64(sqlite3_db_handle(statement)) : 0;
}

"Runs one statement with these values, or any number with none. Returns how many rows changed."
function Database_execute(Database self, C_string sql, values[count]) returns int64_t
    declare { sqlite3_stmt *statement; }
    body {
        sqlite3_int64 changed = 0;
        const char *rest = sql;
        int status;

        do {
            if (!prepare(self, &rest, &statement))
                runerr(0);
            if (count > 0 && (!statement || has_statement(rest)))
                Raise("One SQL statement is expected, when there are values");
            if (!statement)
                break;
            if (!bind_values(self, statement, values, count))
                runerr(0);
            while ((status = step(self, statement)) == Succeeded)
                continue;
            if (status == Error)
                runerr(0);
            changed += rows_changed_by(statement);
            put_away(self, &statement);
        } while (*rest);
        return changed;
    }
    cleanup { put_away(self, &statement); }
end

static inline struct descrip as_list(sqlite3_stmt *statement, dptr unused)
{
    int n_columns = sqlite3_data_count(statement);
    struct descrip row, value;

    (void)unused;
    create_list(n_columns, &row);
    for (int i = 0; i < n_columns; i++) {
        read_value(sqlite3_column_value(statement, i), &value);
        list_put(&row, &value);
    }
    return row;
}

/* Hosts find a field by its name, so a repeated one is numbered, as SQLite does in a subquery. */
static void create_row_type(sqlite3_stmt *statement, int n_columns, dptr type)
{
    const char *names[n_columns + 1]; /* SQLite allows 2,000 columns by default. */
    struct descrip taken, name;

    create_table(0, n_columns, &taken);
    for (int i = 0; i < n_columns; i++) {
        MemProtect(names[i] = sqlite3_column_name(statement, i));
        cstr2string(names[i], &name);
        table_insert(&taken, &name, &zerodesc, false);
    }
    for (int i = 0; i < n_columns; i++) {
        CMakeStr((char *)names[i], &name);

        word repeats = IntVal(*table_lookup(&taken, &name))++;

        if (repeats == 0)
            continue;
        do
            cstr2string(buffprintf("%s:" WordFmt, names[i], repeats++), &name);
        while (table_lookup(&taken, &name));
        table_insert(&taken, &name, &onedesc, false);
        cnv_c_str(&name, &name);
        names[i] = StrLoc(name);
    }
    create_constructor("row", n_columns, names, type);
}

/* The record type is made at the first row, since a statement is prepared again if the schema has
 * changed. */
static struct descrip as_record(sqlite3_stmt *statement, dptr type)
{
    int n_columns = sqlite3_data_count(statement);
    struct descrip row;

    if (is:null(*type))
        create_row_type(statement, n_columns, type);
    create_record(type, &row);
    for (int i = 0; i < n_columns; i++)
        read_value(sqlite3_column_value(statement, i), &RecordBlk(row).fields[i]);
    return row;
}

static inline int read_row(Database database, sqlite3_stmt *statement,
                           struct descrip (*make_row)(sqlite3_stmt *, dptr), dptr type, dptr row)
{
    int status = step(database, statement);

    if (status == Succeeded)
        *row = make_row(statement, type);
    return status;
}

#begdef Query(name, make_row)
function name(Database self, C_string sql, values[count])
    declare { sqlite3_stmt *statement; }
    body {
        struct descrip type = nulldesc, row;

        if (!prepare_query(self, sql, values, count, &statement))
            runerr(0);
        GenerateRows(read_row(self, statement, make_row, &type, &row), row,
                     sqlite3_stmt_readonly(statement))
    }
    cleanup { put_away(self, &statement); }
end
#enddef

"Generates the rows of a query, as lists."
Query(Database_rows, as_list)

"Generates the rows of a query, as records with a field for each column."
Query(Database_records, as_record)

"The rowid that the latest successful INSERT gave its row."
function Database_last_rowid(Database self) returns int64_t
    body { return sqlite3_last_insert_rowid(self->db); }
end

/* SQLite does not wait for the lock to write once a transaction has read, so it is taken first. */
static bool begin_transaction(Database database)
{
    int code = sqlite3_exec(database->db, "BEGIN IMMEDIATE", NULL, NULL, NULL);

    if (code == SQLITE_READONLY)
        return run_sql(database, "BEGIN");
    return code == SQLITE_OK || report(database);
}

"Calls `work(self)` in a transaction, which may be inside another, and returns its result, or a "
"list of them if it generates. If it raises an error or fails, its changes are undone, and that is "
"an error."
function Database_transaction(Database self, callable work)
    declare { const char *undo; int depth; }
    body {
        struct descrip database, result;
        int status;

        if (!is_available(self))
            runerr(0);

        bool nested = !sqlite3_get_autocommit(self->db);

        if (!(nested ? run_sql(self, "SAVEPOINT tenon") : begin_transaction(self)))
            runerr(0);
        undo = nested ? "ROLLBACK TO tenon; RELEASE tenon" : "ROLLBACK";
        self->user = &this_thread;
        self->uses++;
        depth = ++self->transactions;
        MakeDesc(D_Handle, tenon_handle_of(self), &database);
        if ((status = call_to_end(&work, 1, &database, &result)) == Error)
            runerr(0);

        /* A procedure that just runs off its end fails too, and must not lose its work quietly. */
        if (status == Failed)
            Raise("The transaction was rolled back, since its function failed to return a value");

        /* Coroutines share a thread, so theirs can overlap. Then all of them are undone. */
        if (self->transactions != depth)
            Raise("The transaction was rolled back, since it overlaps another of this thread's");
        if (!is_available(self) || !run_sql(self, nested ? "RELEASE tenon" : "COMMIT"))
            runerr(0);
        undo = NULL;
        return result;
    }
    cleanup {
        /* SQLite has already rolled back after some errors, and then this does nothing. */
        if (undo)
            sqlite3_exec(self->db, self->transactions == depth ? undo : "ROLLBACK", NULL, NULL,
                         NULL);
        if (!self->waiting)
            finalize_orphans(&self->orphans);
        if (depth > 0) {
            self->transactions--;
            self->uses--;
        }
    }
end

/* An SQL function's data, which SQLite frees. */
struct definition {
    Database database;
    struct descrip callable;
    bool has_effects;

    /* The statement that was last found to make all its calls itself, and when. */
    sqlite3_stmt *cleared;
    uint64_t compilations;

    char name[];
};

/* Whether the running statement's program calls a function only where its own text does. If any
 * call is left once those are hidden, the database's author put it there. */
static bool only_the_statement_calls(Database database, const char *name)
{
    enum { OPCODE = 1, P4 = 5 }; /* Columns of EXPLAIN. */
    char *sql = sqlite3_mprintf("EXPLAIN %s", skip_blank_sql(sqlite3_sql(database->running)));
    size_t length = strlen(name);
    sqlite3_stmt *program = NULL;
    bool is_left = false;

    database->hidden_function = name;
    database->hid_a_call = false;
    sqlite3_prepare_v2(database->db, sql, -1, &program, NULL);
    while (program && !is_left && sqlite3_step(program) == SQLITE_ROW) {
        const char *opcode = (const char *)sqlite3_column_text(program, OPCODE);
        const char *operand = (const char *)sqlite3_column_text(program, P4);

        is_left = opcode && operand && strstr(opcode, "Func") &&
                  sqlite3_strnicmp(operand, name, (int)length) == 0 && operand[length] == '(';
    }
    database->hidden_function = NULL;
    sqlite3_finalize(program);
    sqlite3_free(sql);
    return database->hid_a_call && !is_left;
}

/* SQLITE_DIRECTONLY is meant to do this. It misses a schema that was read before the function was
 * defined and, in some releases, every CHECK constraint. */
static bool may_call(struct definition *definition)
{
    Database database = definition->database;

    if (!definition->has_effects ||
        (database->running && definition->cleared == database->running &&
         definition->compilations == database->compilations))
        return true;
    if (!database->running || !only_the_statement_calls(database, definition->name)) {
        errorf("unsafe use of %s() by the database's schema (sqlite=%d)", definition->name,
               SQLITE_ERROR);
        return false;
    }
    definition->cleared = database->running;
    definition->compilations = database->compilations;
    return true;
}

struct sql_call {
    sqlite3_context *context;
    struct definition *definition;
    sqlite3_stmt *statement;
    int argc;
    sqlite3_value **argv;
    bool succeeded;
};

static void perform_sql_call(void *data)
{
    struct sql_call *call = data;
    dptr callable = &call->definition->callable;
    struct descrip args, value, result = nulldesc;

    if (!may_call(call->definition))
        return;
    create_list(call->argc, &args);
    for (int i = 0; i < call->argc; i++) {
        read_value(call->argv[i], &value);
        list_put(&args, &value);
    }
    if (call_value(callable, call->argc, get_element(&args, 1), &result) == Error ||
        !to_value_for(call->statement, &result))
        return;
    LitWhy(""); /* A failure here is NULL, and its reason is not the query's. */
    if (IsCInteger(result))
        sqlite3_result_int64(call->context, IntVal(result));
    else if (is:real(result))
        sqlite3_result_double(call->context, RealVal(result));
    else if (is_blob(&result))
        sqlite3_result_blob64(call->context, BytesOf(result), SQLITE_TRANSIENT);
    else if (is:string(result))
        sqlite3_result_text64(call->context, BytesOf(result), SQLITE_TRANSIENT, SQLITE_UTF8);
    call->succeeded = true;
}

static void call_sql_function(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct definition *definition = sqlite3_user_data(context);
    Database database = definition->database;
    struct sql_call call = {context, definition, database->running, argc, argv, false};

    /* No error may unwind through SQLite. */
    protect(perform_sql_call, &call);
    database->running = call.statement; /* Others may have run meanwhile. */
    if (!call.succeeded) {
        database->callback_raised = true;
        sqlite3_result_error(context, "the function raised an error", -1);
    }
}

"Defines an SQL function, which is NULL where `f` fails. The database's schema may use it only if "
"`deterministic` is set, which promises that it has no side effects."
function Database_define(Database self, C_string name, callable f, bool deterministic = false)
    returns Database
    body {
        int flags = deterministic ? SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS : SQLITE_DIRECTONLY;
        struct definition *definition;
        struct descrip key;

        if (!is_available(self))
            runerr(0);
        cstr2string(name, &key);
        for (word i = 0; i < StrLen(key); i++)
            StrLoc(key)[i] = (char)oi_tolower(StrLoc(key)[i]);
        table_insert(&self->callables, &key, &f, false);
        definition = safe_zalloc(sizeof *definition + strlen(name) + 1);
        definition->database = self;
        definition->callable = f;
        definition->has_effects = !deterministic;
        strcpy(definition->name, name);

        /* SQLite would leave them calling its own function of that name. */
        forget_statements(self->idle);
        if (sqlite3_create_function_v2(self->db, name, -1, SQLITE_UTF8 | flags, definition,
                                       call_sql_function, NULL, NULL, free) != SQLITE_OK) {
            report(self);
            runerr(0);
        }
        *table_lookup(&self->callables, &key) = f;
        return handle(self);
    }
end
