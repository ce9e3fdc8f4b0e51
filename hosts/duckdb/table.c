/* A generator as a table. Its parameters are positional, but for those with defaults, which are
 * named: DuckDB cannot overload a table that an extension defines. */
#include <stdlib.h>
#include <sys/time.h>

#include "hosts/duckdb/host.h"

/* A table in a statement, which may be scanned many times. */
struct bound {
    const tenon_signature *signature;
    duckdb_value arguments[]; /* NULL for one that is left out. */
};

struct scan {
    bool has_begun, is_over;
    const char *problem; /* It follows the rows that came before it. */
    size_t wanted;       /* Rows, in the next chunk. */
    struct outputs outputs;
    tenon_direct call, scratch;
    tenon_direct constructors[]; /* For each parameter that is a handle. */
};

static bool is_named(const tenon_signature *signature, int position)
{
    return signature->parameters[position].qualifiers & TENON_OPTIONAL;
}

static void free_bound(void *data)
{
    struct bound *bound = data;

    for (int i = 0; i < bound->signature->function->n_parameters; i++)
        duckdb_destroy_value(&bound->arguments[i]);
    free(bound);
}

static void bind_table(duckdb_bind_info info)
{
    const tenon_signature *signature = duckdb_bind_get_extra_info(info);
    const tenon_function *function = signature->function;
    struct bound *bound =
        malloc(sizeof *bound + (size_t)function->n_parameters * sizeof(duckdb_value));
    idx_t position = 0;

    if (!bound) {
        duckdb_bind_set_error(info, no_memory);
        return;
    }
    bound->signature = signature;
    for (int i = 0; i < function->n_parameters; i++)
        bound->arguments[i] =
            is_named(signature, i)
                ? duckdb_bind_get_named_parameter(info, function->parameters[i].name)
                : duckdb_bind_get_parameter(info, position++);
    duckdb_bind_set_bind_data(info, bound, free_bound);
    for (int i = 0; i < tenon_count_results(signature); i++) {
        duckdb_logical_type type = value_type(&tenon_result_types(signature)[i]);

        duckdb_bind_add_result_column(
            info, function->n_columns ? function->columns[i].name : "value", type);
        duckdb_destroy_logical_type(&type);
    }
}

/* DuckDB calls this however the query ends. */
static void end_scan(void *data)
{
    struct scan *scan = data;

    tenon_direct_close(&scan->call);
    for (int i = 0; i < scan->call.signature->function->n_parameters; i++)
        if (scan->constructors[i].signature)
            tenon_direct_close(&scan->constructors[i]);
    tenon_direct_close(&scan->scratch);
    free(scan);
}

static void begin_scan(duckdb_init_info info)
{
    const tenon_signature *signature = duckdb_init_get_extra_info(info);
    struct scan *scan =
        calloc(1, sizeof *scan + (size_t)signature->function->n_parameters * sizeof(tenon_direct));

    if (!scan) {
        duckdb_init_set_error(info, no_memory);
        return;
    }
    scan->wanted = 1;
    tenon_direct_open(&scan->call, sizeof scan->call, signature);
    tenon_direct_open(&scan->scratch, sizeof scan->scratch, signature);
    duckdb_init_set_init_data(info, scan, end_scan);

    int count = tenon_count_results(signature);
    size_t room = duckdb_vector_size();
    uint64_t *validities =
        tenon_direct_allocate(&scan->scratch, (size_t)count * words_for(room) * sizeof *validities);

    if (!open_outputs(&scan->outputs, &scan->scratch, validities, tenon_result_types(signature),
                      count, room))
        duckdb_init_set_error(info, no_memory);
}

/* Gives false if there is to be no call. */
static bool read_arguments(struct scan *scan, const struct bound *bound, tenon_value *args)
{
    const tenon_signature *signature = bound->signature;

    for (int i = 0; i < signature->function->n_parameters; i++)
        if (bound->arguments[i] && duckdb_is_null_value(bound->arguments[i]))
            return false;
    for (int i = 0; i < signature->function->n_parameters && !scan->problem; i++)
        args[i] = constant_slot(&scan->scratch, &signature->parameters[i], bound->arguments[i],
                                &scan->constructors[i], &scan->problem);
    return !scan->problem;
}

/* MinGW has no better clock without another DLL, and a jump only misjudges one chunk. */
static int64_t milliseconds(void)
{
    struct timeval now;

    gettimeofday(&now, NULL);
    return (int64_t)now.tv_sec * 1000 + now.tv_usec / 1000;
}

/* DuckDB heeds a LIMIT or an interrupt only between chunks. So they start with one row, and are
 * large only while that is quick. */
static void pace(struct scan *scan, int64_t spent)
{
    enum { PATIENCE = 20 };

    if (spent > PATIENCE)
        scan->wanted = 1 + (scan->wanted - 1) * PATIENCE / (size_t)spent;
    else
        scan->wanted =
            2 * scan->wanted < scan->outputs.room ? 2 * scan->wanted : scan->outputs.room;
}

/* Gives the number of rows, which is 0 only if the scan is over. */
static size_t fill(struct scan *scan, const struct bound *bound, duckdb_data_chunk chunk)
{
    int argc = bound->signature->function->n_parameters;
    tenon_value slots[argc + 1], *args = scan->has_begun ? NULL : slots;
    size_t count = 0;

    scan->has_begun = scan->is_over = true;
    if (args && !read_arguments(scan, bound, args))
        return 0;
    for (int i = 0; i < scan->outputs.count; i++)
        scan->outputs.targets[i] = duckdb_data_chunk_get_vector(chunk, (idx_t)i);
    aim_outputs(&scan->outputs, 0);
    tenon_direct_clear(&scan->call);

    int64_t start = milliseconds();
    tenon_status status =
        tenon_direct_fill(&scan->call, args, argc, scan->outputs.vectors, &count, scan->wanted);
    const char *problem = explain_status(&scan->call, status, count == 0 ? args : NULL);
    const char *refused = store_outputs(&scan->outputs, 0, &count);

    scan->problem = refused ? blame(&scan->call, refused) : problem;
    scan->is_over = status != TENON_RESULT || refused;
    pace(scan, milliseconds() - start);
    return count;
}

static void scan_table(duckdb_function_info info, duckdb_data_chunk chunk)
{
    const struct bound *bound = duckdb_function_get_bind_data(info);
    struct scan *scan = duckdb_function_get_init_data(info);
    LOCK_FOR(bound->signature);
    size_t count = scan->is_over ? 0 : fill(scan, bound, chunk);

    duckdb_data_chunk_set_size(chunk, count);
    if (count == 0 && scan->problem)
        duckdb_function_set_error(info, scan->problem);
}

bool register_table(duckdb_connection connection, const tenon_signature *signature,
                    const char *name)
{
    duckdb_table_function table = duckdb_create_table_function();

    duckdb_table_function_set_name(table, name);
    for (int i = 0; i < signature->function->n_parameters; i++) {
        duckdb_logical_type type = parameter_type(&signature->parameters[i], WIDENED);

        if (is_named(signature, i))
            duckdb_table_function_add_named_parameter(
                table, signature->function->parameters[i].name, type);
        else
            duckdb_table_function_add_parameter(table, type);
        duckdb_destroy_logical_type(&type);
    }
    duckdb_table_function_set_extra_info(table, (void *)signature, NULL);
    duckdb_table_function_set_bind(table, bind_table);
    duckdb_table_function_set_init(table, begin_scan);
    duckdb_table_function_set_function(table, scan_table);

    bool is_registered = duckdb_register_table_function(connection, table) == DuckDBSuccess;

    duckdb_destroy_table_function(&table);
    return is_registered;
}
