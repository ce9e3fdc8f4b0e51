/* Part of lib.r, as a DuckDB extension that is written by hand. */
#define DUCKDB_EXTENSION_NAME peer
#include <duckdb_extension.h>
#include <stdlib.h>

DUCKDB_EXTENSION_EXTERN

static void polynomial(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result)
{
    duckdb_vector argument = duckdb_data_chunk_get_vector(input, 0);
    const double *x = duckdb_vector_get_data(argument);
    const uint64_t *validity = duckdb_vector_get_validity(argument);
    double *y = duckdb_vector_get_data(result);
    idx_t count = duckdb_data_chunk_get_size(input);

    (void)info;
    for (idx_t i = 0; i < count; i++)
        y[i] = x[i] * x[i] + 1;
    if (!validity)
        return;
    duckdb_vector_ensure_validity_writable(result);
    for (idx_t i = 0; i * 64 < count; i++)
        duckdb_vector_get_validity(result)[i] = validity[i];
}

static void bind_count(duckdb_bind_info info)
{
    duckdb_logical_type type = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_value value = duckdb_bind_get_parameter(info, 0);
    int64_t *last = malloc(sizeof *last);

    if (last)
        *last = duckdb_get_int64(value);
    duckdb_bind_set_bind_data(info, last, free);
    duckdb_bind_add_result_column(info, "value", type);
    duckdb_destroy_value(&value);
    duckdb_destroy_logical_type(&type);
}

static void begin_count(duckdb_init_info info)
{
    duckdb_init_set_init_data(info, calloc(1, sizeof(int64_t)), free);
}

static void count_to(duckdb_function_info info, duckdb_data_chunk chunk)
{
    int64_t *done = duckdb_function_get_init_data(info), first = *done + 1;
    int64_t *values = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 0));
    int64_t count = *(int64_t *)duckdb_function_get_bind_data(info) - *done;

    if (count > (int64_t)duckdb_vector_size())
        count = (int64_t)duckdb_vector_size();
    for (int64_t i = 0; i < count; i++)
        values[i] = first + i;
    *done += count;
    duckdb_data_chunk_set_size(chunk, (idx_t)count);
}

bool peer_init_c_api(duckdb_extension_info info, struct duckdb_extension_access *access);

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_connection connection, duckdb_extension_info info,
                            struct duckdb_extension_access *access)
{
    duckdb_logical_type real = duckdb_create_logical_type(DUCKDB_TYPE_DOUBLE);
    duckdb_logical_type integer = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_scalar_function scalar = duckdb_create_scalar_function();
    duckdb_table_function table = duckdb_create_table_function();

    (void)info, (void)access;
    duckdb_scalar_function_set_name(scalar, "polynomial");
    duckdb_scalar_function_add_parameter(scalar, real);
    duckdb_scalar_function_set_return_type(scalar, real);
    duckdb_scalar_function_set_function(scalar, polynomial);
    duckdb_table_function_set_name(table, "count_to");
    duckdb_table_function_add_parameter(table, integer);
    duckdb_table_function_set_bind(table, bind_count);
    duckdb_table_function_set_init(table, begin_count);
    duckdb_table_function_set_function(table, count_to);

    bool is_loaded = duckdb_register_scalar_function(connection, scalar) == DuckDBSuccess &&
                     duckdb_register_table_function(connection, table) == DuckDBSuccess;

    duckdb_destroy_table_function(&table);
    duckdb_destroy_scalar_function(&scalar);
    duckdb_destroy_logical_type(&integer);
    duckdb_destroy_logical_type(&real);
    return is_loaded;
}
