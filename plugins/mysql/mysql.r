/* MariaDB and MySQL servers, through the MariaDB client library. Everything that waits for the
 * server is done without the runtime's lock. */
#include <errmsg.h>
#include <mysql.h>
#include <strings.h>

#use "common.lib"

static void close_orphans(struct bytes *orphans)
{
    for (MYSQL_STMT *orphan; orphans->length > 0; mysql_stmt_close(orphan)) {
        orphans->length -= sizeof orphan;
        memcpy(&orphan, orphans->start + orphans->length, sizeof orphan);
    }
}

"A connection to a server."
handle Connection {
    MYSQL *mysql; /* NULL once it has been cleaned up. */

    /* The protocol carries one command at a time: from sending it, to the last row of its answer. */
    bool busy;

    unsigned long long last_id; /* The library forgets it at the next statement. */

    /* Statements that were closed while it was busy, as MYSQL_STMT pointers. */
    struct bytes orphans;
}
    cleanup {
        close_orphans(&self->orphans);
        free(self->orphans.start);
        mysql_close(self->mysql);
        self->mysql = NULL;
    }
end

"A prepared statement."
handle Statement {
    Connection connection;
    MYSQL_STMT *prepared;
    bool only_reads;
}
    cleanup {
        /* Closing it now would throw away the rows that the connection is in the middle of. */
        if (self->prepared && self->connection->busy)
            MemProtect(append_bytes(&self->connection->orphans, (char *)&self->prepared,
                                    sizeof self->prepared));
        else if (self->prepared)
            mysql_stmt_close(self->prepared);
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
    bool owns_statement, executed;
    MYSQL_BIND *bindings; /* For the values, and then for the columns. */
    struct cell *cells;
    unsigned n_columns;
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
    close_orphans(&connection->orphans);
    tenon_pin(connection);
    connection->busy = true;
    command->connection = connection;
    return true;
}

/* Reads whatever the server has still to send. Returns false if that ends in an error. */
static bool drain(struct command *command)
{
    MYSQL_STMT *prepared = command->prepared;
    bool failed = false;

    if (command->executed)
        unlocked {
            mysql_stmt_free_result(prepared);

            /* Freeing a result that has not been read would drop an error among its rows. */
            while (!failed && mysql_stmt_more_results(prepared)) {
                failed = mysql_stmt_next_result(prepared) != 0 || mysql_stmt_store_result(prepared);
                if (!failed)
                    mysql_stmt_free_result(prepared);
            }
        }
    command->executed = false;
    return !failed;
}

static void end_command(struct command *command)
{
    drain(command);
    if (command->owns_statement)
        mysql_stmt_close(command->prepared);
    free(command->bindings);
    free(command->cells);
    if (command->connection)
        command->connection->busy = false;
    tenon_unpin(command->connection);
}

/* The protocol does not say, so this errs toward no. */
static bool is_query(const char *sql)
{
    while (*(sql = skip_blank_sql(sql)) == '(')
        sql++;
    return strncasecmp(sql, "select", 6) == 0 || strncasecmp(sql, "with", 4) == 0;
}

static bool begin_with_sql(struct command *command, Connection connection, const char *sql)
{
    unsigned long length = (unsigned long)strlen(sql);
    int failed;

    if (!begin_command(command, connection))
        return false;
    MemProtect(command->prepared = mysql_stmt_init(connection->mysql));
    command->owns_statement = true;
    unlocked { failed = mysql_stmt_prepare(command->prepared, sql, length); }
    return !failed || report(command);
}

static bool begin_with_statement(struct command *command, Statement statement)
{
    command->prepared = statement->prepared;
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
    return (MYSQL_BIND){.buffer_type = MYSQL_TYPE_STRING,
                        .buffer = StrLen(*value) > 0 ? StrLoc(*value) : "",
                        .buffer_length = (unsigned long)StrLen(*value)};
}

static bool execute(struct command *command, dptr values, int count)
{
    int failed;

    if (!count_matches((long)mysql_stmt_param_count(command->prepared), count))
        return false;
    command->bindings = safe_calloc((size_t)count + 1, sizeof *command->bindings);
    for (int i = 0; i < count; i++) {
        if (!to_sql_value(&values[i]))
            return false;
        command->bindings[i] = binding_for(&values[i]);
    }
    if (mysql_stmt_bind_param(command->prepared, command->bindings))
        return report(command);
    unlocked { failed = mysql_stmt_execute(command->prepared); }

    /* The server has run it all the same, and its rows would block every later command. */
    bool is_stale = failed && mysql_stmt_errno(command->prepared) == CR_NEW_STMT_METADATA;

    command->executed = !failed || is_stale;
    if (is_stale) {
        errorf("The statement's columns have changed: prepare it again (mysql=%d)",
               CR_NEW_STMT_METADATA);
        return false;
    }
    if (!failed && mysql_stmt_insert_id(command->prepared) != 0)
        command->connection->last_id = mysql_stmt_insert_id(command->prepared);
    return !failed || report(command);
}

static enum enum_field_types type_to_fetch(enum enum_field_types column)
{
    switch (column) {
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
    default:
        return MYSQL_TYPE_STRING;
    }
}

/* A string is bound with no room, which only measures it; read_row() then fetches it into the heap. */
static bool bind_columns(struct command *command)
{
    unsigned count = command->n_columns = mysql_stmt_field_count(command->prepared);
    const MYSQL_FIELD *fields = mariadb_stmt_fetch_fields(command->prepared);

    command->cells = safe_calloc(count + 1, sizeof *command->cells);
    command->bindings = safe_realloc(command->bindings, (count + 1) * sizeof *command->bindings);
    for (unsigned i = 0; i < count; i++)
        command->bindings[i] = (MYSQL_BIND){
            .buffer_type = type_to_fetch(fields[i].type),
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
    } else {
        /* The library adds a NUL, and counts on room for it. */
        MYSQL_BIND text = {.buffer_type = MYSQL_TYPE_STRING, .buffer_length = cell->length + 1};

        text.buffer = alcstr(NULL, (word)text.buffer_length);
        MakeStr(text.buffer, cell->length, out);
        return !mysql_stmt_fetch_column(command->prepared, &text, column, 0) || report(command);
    }
    return true;
}

/* Gives Succeeded, Failed at the end, or Error. */
static int read_row(struct command *command, dptr row)
{
    struct descrip value;
    int code = MYSQL_NO_DATA;

    if (command->n_columns > 0)
        unlocked { code = mysql_stmt_fetch(command->prepared); }
    if (code == MYSQL_NO_DATA && drain(command))
        return Failed;
    if (code != 0 && code != MYSQL_DATA_TRUNCATED) {
        report(command);
        return Error;
    }
    create_list(command->n_columns, row);
    for (unsigned i = 0; i < command->n_columns; i++) {
        if (!read_cell(command, i, &value))
            return Error;
        list_put(row, &value);
    }
    return Succeeded;
}

static const char *or_default(const char *text)
{
    return *text ? text : NULL;
}

"Connects to a server, or fails. With `socket`, and no `host`, it is a local one. `tls` insists on "
"encryption, and on a certificate that is valid for the host."
function connect(C_string host = "", C_string user = "", C_string password = "",
                 C_string database = "", C_integer port = 0, C_string socket = "",
                 flag tls = nulldesc)
    body {
        Connection connection = new Connection;
        my_bool secure = !is:null(tls);
        unsigned no = 0;
        MYSQL *mysql, *connected;

        if (port < 0 || port > 65535)
            runerr(205, port);
        MemProtect(mysql = connection->mysql = mysql_init(NULL));
        mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
        mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no); /* Or a server could read our files. */
        mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &secure);
        mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &secure);
        unlocked {
            connected = mysql_real_connect(mysql, or_default(host), or_default(user), password,
                                           or_default(database), (unsigned)port, or_default(socket),
                                           CLIENT_MULTI_RESULTS);
        }
        if (connected)
            return handle(connection);
        whyf("%s (mysql=%u)", mysql_error(mysql), mysql_errno(mysql));
        close_handle(connection);
        fail;
    }
end

"Prepares a statement, in which each ? is a placeholder."
function Connection_prepare(Connection self, C_string sql)
    declare { struct command command; }
    body {
        Statement statement = new Statement;

        if (!begin_with_sql(&command, self, sql))
            runerr(0);
        statement->connection = self;
        statement->prepared = command.prepared;
        statement->only_reads = is_query(sql);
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

        if (!begun || !execute(&command, values, count))
            runerr(0);
        if (mysql_stmt_field_count(command.prepared) == 0 &&
            !mysql_stmt_more_results(command.prepared))
            return C_integer mysql_stmt_affected_rows(command.prepared);

        /* Rows that nobody wants can still end in an error. */
        if (!bind_columns(&command))
            runerr(0);
        while ((status = read_row(&command, &row)) == Succeeded)
            continue;
        if (status == Error)
            runerr(0);
        return zerodesc;
    }
    cleanup { end_command(&command); }
#enddef

#begdef Rows(begun, only_reads)
    declare { struct command command; }
    body {
        struct descrip row;

        if (!begun || !execute(&command, values, count) || !bind_columns(&command))
            runerr(0);
        GenerateRows(read_row(&command, &row), row, only_reads)
    }
    cleanup { end_command(&command); }
#enddef

"Runs one statement with these values. Returns how many rows it changed."
function Connection_execute(Connection self, C_string sql, values[count])
    Execute(begin_with_sql(&command, self, sql))
end

"Generates the rows of a query, as lists, while the server sends them."
function Connection_rows(Connection self, C_string sql, values[count])
    Rows(begin_with_sql(&command, self, sql), is_query(sql))
end

"Runs the statement with these values. Returns how many rows it changed."
function Statement_execute(Statement self, values[count])
    Execute(begin_with_statement(&command, self))
end

"Generates the statement's rows for these values, as lists, while the server sends them."
function Statement_rows(Statement self, values[count])
    Rows(begin_with_statement(&command, self), self->only_reads)
end
