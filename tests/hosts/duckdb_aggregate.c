/* The least aggregate that DuckDB's C API allows, with nothing of Tenon's in it. */
#define DUCKDB_EXTENSION_NAME least
#include <duckdb_extension.h>

DUCKDB_EXTENSION_EXTERN

static idx_t size_of_state(duckdb_function_info info)
{
    (void)info;
    return sizeof(int64_t);
}

static int64_t *count_in(duckdb_aggregate_state state)
{
    return (int64_t *)state;
}

static void begin(duckdb_function_info info, duckdb_aggregate_state state)
{
    (void)info;
    *count_in(state) = 0;
}

/* The API promises a state for each row. */
static void step(duckdb_function_info info, duckdb_data_chunk rows, duckdb_aggregate_state *states)
{
    (void)info;
    for (idx_t i = 0; i < duckdb_data_chunk_get_size(rows); i++)
        ++*count_in(states[i]);
}

static void merge(duckdb_function_info info, duckdb_aggregate_state *from,
                  duckdb_aggregate_state *into, idx_t count)
{
    (void)info;
    for (idx_t i = 0; i < count; i++)
        *count_in(into[i]) += *count_in(from[i]);
}

static void finish(duckdb_function_info info, duckdb_aggregate_state *states, duckdb_vector result,
                   idx_t count, idx_t first)
{
    (void)info;
    for (idx_t i = 0; i < count; i++)
        ((int64_t *)duckdb_vector_get_data(result))[first + i] = *count_in(states[i]);
}

bool least_init_c_api(duckdb_extension_info info, struct duckdb_extension_access *access);

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_connection connection, duckdb_extension_info info,
                            struct duckdb_extension_access *access)
{
    duckdb_logical_type integer = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_aggregate_function tally = duckdb_create_aggregate_function();

    (void)info, (void)access;
    duckdb_aggregate_function_set_name(tally, "tally");
    duckdb_aggregate_function_add_parameter(tally, integer);
    duckdb_aggregate_function_set_return_type(tally, integer);
    duckdb_aggregate_function_set_functions(tally, size_of_state, begin, step, merge, finish);

    bool is_loaded = duckdb_register_aggregate_function(connection, tally) == DuckDBSuccess;

    duckdb_destroy_aggregate_function(&tally);
    duckdb_destroy_logical_type(&integer);
    return is_loaded;
}
