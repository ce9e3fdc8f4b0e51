/* Part of lib.r, as a DuckDB extension that is written by hand. */
#define DUCKDB_EXTENSION_NAME peer
#include <duckdb_extension.h>
#include <stdlib.h>
#include <string.h>

DUCKDB_EXTENSION_EXTERN

/* Gives the argument's validity, which is also the result's. */
static const uint64_t *pass_on_nulls(duckdb_data_chunk input, duckdb_vector result)
{
    const uint64_t *validity = duckdb_vector_get_validity(duckdb_data_chunk_get_vector(input, 0));

    if (validity) {
        duckdb_vector_ensure_validity_writable(result);
        memcpy(duckdb_vector_get_validity(result), validity,
               (duckdb_data_chunk_get_size(input) + 63) / 64 * sizeof *validity);
    }
    return validity;
}

static bool is_valid(const uint64_t *validity, idx_t row)
{
    return !validity || validity[row / 64] >> row % 64 & 1;
}

static const void *argument_of(duckdb_data_chunk input)
{
    return duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 0));
}

/* It does no harm to work on whatever lies under a NULL. */
static void polynomial(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result)
{
    const double *x = argument_of(input);
    double *y = duckdb_vector_get_data(result);

    (void)info;
    for (idx_t i = 0, count = duckdb_data_chunk_get_size(input); i < count; i++)
        y[i] = x[i] * x[i] + 1;
    pass_on_nulls(input, result);
}

static void collatz(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result)
{
    const uint64_t *validity = pass_on_nulls(input, result);
    const int64_t *starts = argument_of(input);
    int64_t *lengths = duckdb_vector_get_data(result);

    (void)info;
    for (idx_t i = 0, count = duckdb_data_chunk_get_size(input); i < count; i++) {
        int64_t steps = 0;

        for (int64_t n = is_valid(validity, i) ? starts[i] : 0; n > 1; steps++)
            n = n & 1 ? 3 * n + 1 : n >> 1;
        lengths[i] = steps;
    }
}

static void spaces(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result)
{
    const uint64_t *validity = pass_on_nulls(input, result);
    const duckdb_string_t *texts = argument_of(input);
    int64_t *counts = duckdb_vector_get_data(result);

    (void)info;
    for (idx_t i = 0, count = duckdb_data_chunk_get_size(input); i < count; i++) {
        size_t size = is_valid(validity, i) ? texts[i].value.inlined.length : 0;
        const char *text = size <= sizeof texts->value.inlined.inlined
                               ? texts[i].value.inlined.inlined
                               : texts[i].value.pointer.ptr;
        int64_t found = 0;

        for (size_t at = 0; at < size; at++)
            found += text[at] == ' ';
        counts[i] = found;
    }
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

static bool define(duckdb_connection connection, const char *name, duckdb_scalar_function_t body,
                   duckdb_type takes, duckdb_type gives)
{
    duckdb_logical_type parameter = duckdb_create_logical_type(takes);
    duckdb_logical_type result = duckdb_create_logical_type(gives);
    duckdb_scalar_function scalar = duckdb_create_scalar_function();

    duckdb_scalar_function_set_name(scalar, name);
    duckdb_scalar_function_add_parameter(scalar, parameter);
    duckdb_scalar_function_set_return_type(scalar, result);
    duckdb_scalar_function_set_function(scalar, body);

    bool is_defined = duckdb_register_scalar_function(connection, scalar) == DuckDBSuccess;

    duckdb_destroy_scalar_function(&scalar);
    duckdb_destroy_logical_type(&result);
    duckdb_destroy_logical_type(&parameter);
    return is_defined;
}

bool peer_init_c_api(duckdb_extension_info info, struct duckdb_extension_access *access);

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_connection connection, duckdb_extension_info info,
                            struct duckdb_extension_access *access)
{
    duckdb_logical_type integer = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_table_function table = duckdb_create_table_function();

    (void)info, (void)access;
    duckdb_table_function_set_name(table, "count_to");
    duckdb_table_function_add_parameter(table, integer);
    duckdb_table_function_set_bind(table, bind_count);
    duckdb_table_function_set_init(table, begin_count);
    duckdb_table_function_set_function(table, count_to);

    bool is_loaded =
        duckdb_register_table_function(connection, table) == DuckDBSuccess &&
        define(connection, "polynomial", polynomial, DUCKDB_TYPE_DOUBLE, DUCKDB_TYPE_DOUBLE) &&
        define(connection, "collatz", collatz, DUCKDB_TYPE_BIGINT, DUCKDB_TYPE_BIGINT) &&
        define(connection, "spaces", spaces, DUCKDB_TYPE_VARCHAR, DUCKDB_TYPE_BIGINT);

    duckdb_destroy_table_function(&table);
    duckdb_destroy_logical_type(&integer);
    return is_loaded;
}
