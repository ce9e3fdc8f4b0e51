/* MariaDB and MySQL servers, through the MariaDB client library. Everything that waits for the
 * server is done without the runtime's lock. */
#include <errmsg.h>
#include <mysql.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>

#use "common.lib"

/* The library would have the whole process ignore SIGPIPE, and its children too. */
static void start_library(void)
{
    struct sigaction hosts;

    sigaction(SIGPIPE, NULL, &hosts);
    mysql_library_init(0, NULL, NULL);
    sigaction(SIGPIPE, &hosts, NULL);
}

static sigset_t only_sigpipe(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

/* Returns false if this thread had it blocked already. */
static bool block_sigpipe(void)
{
    sigset_t set = only_sigpipe(), before;

    pthread_sigmask(SIG_BLOCK, &set, &before);
    return !sigismember(&before, SIGPIPE);
}

static void discard_and_unblock_sigpipe(void)
{
    sigset_t set = only_sigpipe(), pending;
    int number;

    if (sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&set, &number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

/* Goes round every use of the socket. The library's own writes raise no SIGPIPE, but those of its
 * TLS library do, even while it reads. */
#define Talk(connection, ...)                                     \
    do {                                                          \
        bool blocked = (connection)->uses_tls && block_sigpipe(); \
        __VA_ARGS__;                                              \
        if (blocked)                                              \
            discard_and_unblock_sigpipe();                        \
    } while (0)

static void close_orphans(struct bytes *orphans)
{
    while (orphans->length > 0)
        mysql_stmt_close(pop_pointer(orphans));
}

"A connection to a server."
handle Connection {
    MYSQL *mysql; /* NULL once it has been cleaned up. */
    bool uses_tls;

    /* The protocol carries one command at a time: from sending it, to the last row of its answer. */
    bool busy;

    unsigned long long last_id; /* The library forgets it at the next statement. */

    /* Statements that were closed while it was busy, as MYSQL_STMT pointers. */
    struct bytes orphans;
}
    cleanup {
        Talk(self, close_orphans(&self->orphans); mysql_close(self->mysql));
        free(self->orphans.start);
        self->mysql = NULL;
    }
end

/* What a statement does. The protocol does not say, so this goes by its first word. */
enum purpose { OTHER, QUERY, INSERT, CHANGE, PROGRAM };

static enum purpose purpose_of(const char *sql)
{
    while (*(sql = skip_blank_sql(sql)) == '(' || *sql == '#')
        sql += *sql == '(' ? 1 : strcspn(sql, "\n");
    if (has_verb(sql, "begin")) /* NOT ATOMIC, or only a transaction. */
        return has_verb(sql + strlen("begin"), "not") ? PROGRAM : OTHER;
    return has_verb(sql, "select with")      ? QUERY
           : has_verb(sql, "insert replace") ? INSERT
           : has_verb(sql, "update delete")  ? CHANGE
           : has_verb(sql, "call")           ? PROGRAM
                                             : OTHER;
}

"A prepared statement."
handle Statement {
    Connection connection;
    MYSQL_STMT *prepared;
    enum purpose purpose;
}
    cleanup {
        /* Closing it now would throw away the rows that the connection is in the middle of. */
        if (self->prepared && self->connection->busy)
            push_pointer(&self->connection->orphans, self->prepared);
        else if (self->prepared)
            Talk(self->connection, mysql_stmt_close(self->prepared));
    }
end

/* What the client library fills in for one column of a row. */
struct cell {
    union {
        long long integer;
        double real;
    };
    unsigned long length;
    my_bool is_null;
};

/* One use of a connection. It is declared zeroed, and the function's cleanup calls end_command(). */
struct command {
    Connection connection; /* Set once the command has the connection. */
    MYSQL_STMT *prepared;
    enum purpose purpose;
    bool owns_statement, executed;
    bool owes_id; /* It may have made an id, which the server's answer does not hold. */
    word n_rows;  /* How many have been read. */
    unsigned n_columns;

    /* For the values, and then for the columns. */
    MYSQL_BIND *bindings;
    struct cell *cells;
};

/* These return false with the error pending. */

static bool report(const struct command *command)
{
    MYSQL_STMT *prepared = command->prepared;
    MYSQL *mysql = command->connection->mysql;

    /* An error that comes among the rows is recorded only on the connection. */
    if (mysql_stmt_errno(prepared))
        errorf("%s (mysql=%u)", mysql_stmt_error(prepared), mysql_stmt_errno(prepared));
    else
        errorf("%s (mysql=%u)", mysql_error(mysql), mysql_errno(mysql));
    return false;
}

static bool begin_command(struct command *command, Connection connection)
{
    if (tenon_handle_of(connection)->closed)
        ReturnErrNum(219, false);
    if (connection->busy) {
        errorf("The connection is busy: finish or close its rows first, or use another");
        return false;
    }
    Talk(connection, close_orphans(&connection->orphans));
    tenon_pin(connection);
    connection->busy = true;
    command->connection = connection;
    return true;
}

/* Drops the rest of a result, and takes in the next. Gives Succeeded, Failed if there is none, or
 * Error, which it leaves to the caller to report. */
static int next_set(struct command *command)
{
    MYSQL_STMT *prepared = command->prepared;
    bool more = false, failed = false;

    if (command->executed)
        unlocked {
            Talk(command->connection, {
                mysql_stmt_free_result(prepared);

                /* Freeing a result that has not been read would drop an error among its rows. */
                more = mysql_stmt_more_results(prepared);
                failed = more && (mysql_stmt_next_result(prepared) != 0 ||
                                  mysql_stmt_store_result(prepared) != 0);
            });
        }
    command->executed = more && !failed;
    return failed ? Error : more ? Succeeded : Failed;
}

/* Reads whatever the server has still to send. Returns false if that ends in an error. */
static bool drain(struct command *command)
{
    int status;

    while ((status = next_set(command)) == Succeeded)
        continue;
    return status == Failed;
}

static void end_command(struct command *command)
{
    drain(command);
    if (command->owns_statement)
        Talk(command->connection, mysql_stmt_close(command->prepared));
    free(command->bindings);
    free(command->cells);
    if (command->connection)
        command->connection->busy = false;
    tenon_unpin(command->connection);
}

static bool begin_with_sql(struct command *command, Connection connection, const char *sql)
{
    unsigned long length = (unsigned long)strlen(sql);
    int failed;

    if (!begin_command(command, connection))
        return false;
    MemProtect(command->prepared = mysql_stmt_init(connection->mysql));
    command->owns_statement = true;
    command->purpose = purpose_of(sql);
    unlocked { Talk(connection, failed = mysql_stmt_prepare(command->prepared, sql, length)); }
    return !failed || report(command);
}

static bool begin_with_statement(struct command *command, Statement statement)
{
    command->prepared = statement->prepared;
    command->purpose = statement->purpose;
    return begin_command(command, statement->connection);
}

static MYSQL_BIND binding_for(dptr value)
{
    if (IsCInteger(*value))
        return (MYSQL_BIND){.buffer_type = MYSQL_TYPE_LONGLONG, .buffer = &IntVal(*value)};
    if (is:real(*value))
        return (MYSQL_BIND){.buffer_type = MYSQL_TYPE_DOUBLE, .buffer = &RealVal(*value)};
    if (is:null(*value))
        return (MYSQL_BIND){.buffer_type = MYSQL_TYPE_NULL};
    return (MYSQL_BIND){.buffer_type = is_blob(value) ? MYSQL_TYPE_BLOB : MYSQL_TYPE_STRING,
                        .buffer = StrLen(*value) > 0 ? StrLoc(*value) : "",
                        .buffer_length = (unsigned long)StrLen(*value)};
}

/* Corrects the binding of an integer's digits. As a string, the server would do arithmetic on it in
 * floating point. */
static bool bind_wide_integer(MYSQL_BIND *binding, struct cell *room, dptr digits)
{
    enum { MOST_DIGITS = 65 }; /* Of a DECIMAL. */
    bool is_negative = *StrLoc(*digits) == '-';

    if (StrLen(*digits) - is_negative > MOST_DIGITS) {
        errorf("The server cannot hold an integer of more than %d digits", MOST_DIGITS);
        return false;
    }

    const char *text = buffstr(digits);

    errno = 0;
    room->integer = (long long)strtoull(text, NULL, 10);
    if (is_negative || errno == ERANGE)
        binding->buffer_type = MYSQL_TYPE_NEWDECIMAL;
    else
        *binding = (MYSQL_BIND){
            .buffer_type = MYSQL_TYPE_LONGLONG, .buffer = &room->integer, .is_unsigned = true};
    return true;
}

static bool execute(struct command *command, dptr values, int count)
{
    int failed;

    if (!count_matches((long)mysql_stmt_param_count(command->prepared), count))
        return false;
    command->bindings = safe_calloc((size_t)count + 1, sizeof *command->bindings);
    command->cells = safe_calloc((size_t)count + 1, sizeof *command->cells);
    for (int i = 0; i < count; i++) {
        bool is_wide = IsLrgint(values[i]);

        if (!to_sql_value(&values[i]))
            return false;
        command->bindings[i] = binding_for(&values[i]);
        if (is_wide && !bind_wide_integer(&command->bindings[i], &command->cells[i], &values[i]))
            return false;
    }
    if (mysql_stmt_bind_param(command->prepared, command->bindings))
        return report(command);
    unlocked { Talk(command->connection, failed = mysql_stmt_execute(command->prepared)); }

    /* The server has run it all the same, and its rows would block every later command. */
    bool is_stale = failed && mysql_stmt_errno(command->prepared) == CR_NEW_STMT_METADATA;

    command->executed = !failed || is_stale;
    if (is_stale) {
        errorf("The statement's columns have changed: prepare it again (mysql=%d)",
               CR_NEW_STMT_METADATA);
        return false;
    }
    if (failed)
        return report(command);

    /* An answer with rows has no id, and the library then repeats an earlier one. */
    bool has_rows = mysql_stmt_field_count(command->prepared) > 0;

    if (!has_rows && mysql_stmt_insert_id(command->prepared) != 0)
        command->connection->last_id = mysql_stmt_insert_id(command->prepared);
    command->owes_id = command->purpose == PROGRAM || (command->purpose == INSERT && has_rows);
    return true;
}

static enum enum_field_types type_to_fetch(const MYSQL_FIELD *column)
{
    enum { BINARY_CHARSET = 63 };

    switch (column->type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
        return MYSQL_TYPE_LONGLONG;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
        return MYSQL_TYPE_DOUBLE;
    case MYSQL_TYPE_STRING:
    case MYSQL_TYPE_VAR_STRING:
    case MYSQL_TYPE_TINY_BLOB:
    case MYSQL_TYPE_BLOB:
    case MYSQL_TYPE_MEDIUM_BLOB:
    case MYSQL_TYPE_LONG_BLOB:
    case MYSQL_TYPE_BIT:
    case MYSQL_TYPE_GEOMETRY:
        return column->charsetnr == BINARY_CHARSET ? MYSQL_TYPE_BLOB : MYSQL_TYPE_STRING;
    default:
        return MYSQL_TYPE_STRING;
    }
}

/* A string is bound with no room, which only measures it; read_row() then fetches it into the heap. */
static bool bind_columns(struct command *command)
{
    unsigned count = command->n_columns = mysql_stmt_field_count(command->prepared);
    const MYSQL_FIELD *fields = mariadb_stmt_fetch_fields(command->prepared);

    command->cells = safe_realloc(command->cells, (count + 1) * sizeof *command->cells);
    command->bindings = safe_realloc(command->bindings, (count + 1) * sizeof *command->bindings);
    for (unsigned i = 0; i < count; i++)
        command->bindings[i] = (MYSQL_BIND){
            .buffer_type = type_to_fetch(&fields[i]),
            .buffer = &command->cells[i].integer,
            .is_unsigned = (fields[i].flags & UNSIGNED_FLAG) != 0,
            .length = &command->cells[i].length,
            .is_null = &command->cells[i].is_null,
        };
    return count == 0 || !mysql_stmt_bind_result(command->prepared, command->bindings) ||
           report(command);
}

static bool read_cell(const struct command *command, unsigned column, dptr out)
{
    const struct cell *cell = &command->cells[column];
    const MYSQL_BIND *bound = &command->bindings[column];

    if (cell->is_null) {
        *out = nulldesc;
    } else if (bound->buffer_type == MYSQL_TYPE_DOUBLE) {
        MakeReal(cell->real, out);
    } else if (bound->buffer_type == MYSQL_TYPE_LONGLONG && bound->is_unsigned) {
        convert_from_uint64_t((uint64_t)cell->integer, out);
    } else if (bound->buffer_type == MYSQL_TYPE_LONGLONG) {
        MakeInt(cell->integer, out);
    } else if (bound->buffer_type == MYSQL_TYPE_BLOB) {
        MYSQL_BIND blob = {.buffer_type = MYSQL_TYPE_BLOB, .buffer_length = cell->length};

        bytes2blob(NULL, (word)cell->length, out);
        blob.buffer = StrLoc(*out);
        return !mysql_stmt_fetch_column(command->prepared, &blob, column, 0) || report(command);
    } else {
        /* The library adds a NUL, and counts on room for it. */
        MYSQL_BIND text = {.buffer_type = MYSQL_TYPE_STRING, .buffer_length = cell->length + 1};

        text.buffer = alcstr(NULL, (word)text.buffer_length);
        MakeStr(text.buffer, cell->length, out);
        return !mysql_stmt_fetch_column(command->prepared, &text, column, 0) || report(command);
    }
    return true;
}

/* Takes the id from the first row of INSERT ... RETURNING, if that has it. */
static void note_returned_id(struct command *command)
{
    const MYSQL_FIELD *fields = mariadb_stmt_fetch_fields(command->prepared);

    for (unsigned i = 0; i < command->n_columns; i++)
        if (fields[i].flags & AUTO_INCREMENT_FLAG &&
            command->bindings[i].buffer_type == MYSQL_TYPE_LONGLONG) {
            command->connection->last_id = (unsigned long long)command->cells[i].integer;
            command->owes_id = false;
        }
}

static bool ask_for_id(struct command *command)
{
    Connection connection = command->connection;
    MYSQL_RES *result = NULL;

    unlocked {
        Talk(connection, {
            if (mysql_query(connection->mysql, "SELECT LAST_INSERT_ID() LIMIT 1") == 0)
                result = mysql_store_result(connection->mysql);
        });
    }
    if (!result)
        return report(command);

    MYSQL_ROW row = mysql_fetch_row(result);
    unsigned long long id = row && row[0] ? strtoull(row[0], NULL, 10) : 0;

    if (id != 0)
        connection->last_id = id;
    mysql_free_result(result);
    return true;
}

/* Completes a command whose wanted rows have all been read. */
static bool finish(struct command *command)
{
    return drain(command) ? !command->owes_id || ask_for_id(command) : report(command);
}

/* Gives Succeeded, Failed at the end of the result, or Error. */
static int read_row(struct command *command, dptr row)
{
    struct descrip value;
    int code = MYSQL_NO_DATA;

    if (command->n_columns > 0)
        unlocked { Talk(command->connection, code = mysql_stmt_fetch(command->prepared)); }
    if (code == MYSQL_NO_DATA)
        return Failed;
    if (code != 0 && code != MYSQL_DATA_TRUNCATED) {
        report(command);
        return Error;
    }
    if (command->n_rows++ == 0 && command->purpose == INSERT)
        note_returned_id(command);
    create_list(command->n_columns, row);
    for (unsigned i = 0; i < command->n_columns; i++) {
        if (!read_cell(command, i, &value))
            return Error;
        list_put(row, &value);
    }
    return Succeeded;
}

/* The same, but the end of the first result is the end of the command. */
static int read_row_or_finish(struct command *command, dptr row)
{
    int status = read_row(command, row);

    return status == Failed && !finish(command) ? Error : status;
}

/* Makes a list with the rows of each result, and completes the command. */
static bool read_sets(struct command *command, dptr sets)
{
    struct descrip rows, row;
    int status;

    create_list(0, sets);
    do {
        if (!bind_columns(command))
            return false;
        create_list(0, &rows);
        while ((status = read_row(command, &row)) == Succeeded)
            list_put(&rows, &row);
        if (status == Error)
            return false;
        if (command->n_columns > 0)
            list_put(sets, &rows);
    } while ((status = next_set(command)) == Succeeded);
    return status == Error ? report(command) : finish(command);
}

static const char *or_default(const char *text)
{
    return *text ? text : NULL;
}

"Connects to a server, or fails. With `socket`, and no `host`, it is a local one. `tls` insists on "
"encryption, and on a certificate that is valid for the host."
function connect(C_string host = "", C_string user = "", C_string password = NULL,
                 C_string database = "", C_integer port = 0, C_string socket = "",
                 bool tls = false) returns Connection constructor
    body {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        Connection connection = new Connection;
        my_bool secure = connection->uses_tls = tls;
        unsigned no = 0;
        MYSQL *mysql, *connected;

        if (port < 0 || port > 65535)
            runerr(205, port);
        pthread_once(&once, start_library);
        MemProtect(mysql = connection->mysql = mysql_init(NULL));
        mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
        mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no); /* Or a server could read our files. */
        mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &secure);
        mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &secure);
        unlocked {
            Talk(connection, connected = mysql_real_connect(
                                 mysql, or_default(host), or_default(user), password,
                                 or_default(database), (unsigned)port, or_default(socket),
                                 CLIENT_MULTI_RESULTS));
        }
        if (connected) {
            /* Or the host's children would hold its session open, and could use it. */
            fcntl(mysql_get_socket(mysql), F_SETFD, FD_CLOEXEC);
            return handle(connection);
        }
        whyf("%s (mysql=%u)", mysql_error(mysql), mysql_errno(mysql));
        close_handle(connection);
        fail;
    }
end

"Prepares a statement, in which each ? is a placeholder."
function Connection_prepare(Connection self, C_string sql) returns Statement
    declare { struct command command; }
    body {
        Statement statement = new Statement;

        if (!begin_with_sql(&command, self, sql))
            runerr(0);
        statement->connection = self;
        statement->prepared = command.prepared;
        statement->purpose = command.purpose;
        command.owns_statement = false;
        return handle(statement);
    }
    cleanup { end_command(&command); }
end

"The AUTO_INCREMENT value that the latest INSERT gave its first row."
function Connection_last_id(Connection self)
    body { return C_integer self->last_id; }
end

#begdef Execute(begun)
    declare { struct command command; }
    body {
        struct descrip row;
        int status;

        /* Rows that nobody wants can still end in an error. */
        if (!begun || !execute(&command, values, count) || !bind_columns(&command))
            runerr(0);
        while ((status = read_row_or_finish(&command, &row)) == Succeeded)
            continue;
        if (status == Error)
            runerr(0);

        /* The server's count comes only in a last result that has no columns. */
        if (mysql_stmt_field_count(command.prepared) == 0)
            return mysql_stmt_affected_rows(command.prepared);
        if (command.purpose == INSERT || command.purpose == CHANGE)
            return command.n_rows;
        return 0;
    }
    cleanup { end_command(&command); }
#enddef

#begdef Rows(begun)
    declare { struct command command; }
    body {
        struct descrip row;

        if (!begun || !execute(&command, values, count) || !bind_columns(&command))
            runerr(0);
        GenerateRows(read_row_or_finish(&command, &row), row, command.purpose == QUERY)
    }
    cleanup { end_command(&command); }
#enddef

#begdef Results(begun)
    declare { struct command command; }
    body {
        struct descrip sets;

        if (!begun || !execute(&command, values, count) || !read_sets(&command, &sets))
            runerr(0);
        return sets;
    }
    cleanup { end_command(&command); }
#enddef

"Runs one statement with these values. Returns how many rows it changed."
function Connection_execute(Connection self, C_string sql, values[count]) returns int64_t
    Execute(begin_with_sql(&command, self, sql))
end

"Generates the rows of a query, as lists, while the server sends them."
function Connection_rows(Connection self, C_string sql, values[count])
    Rows(begin_with_sql(&command, self, sql))
end

"Runs a statement, such as a CALL. Returns a list with the rows of each of its result sets."
function Connection_results(Connection self, C_string sql, values[count])
    Results(begin_with_sql(&command, self, sql))
end

"Runs the statement with these values. Returns how many rows it changed."
function Statement_execute(Statement self, values[count]) returns int64_t
    Execute(begin_with_statement(&command, self))
end

"Generates the statement's rows for these values, as lists, while the server sends them."
function Statement_rows(Statement self, values[count])
    Rows(begin_with_statement(&command, self))
end

"Runs the statement with these values. Returns a list with the rows of each of its result sets."
function Statement_results(Statement self, values[count])
    Results(begin_with_statement(&command, self))
end
