/* Which of DuckDB's types stands for each declared one. */
#include "hosts/duckdb/host.h"

static const duckdb_type simple_types[] = {
    [TENON_KIND_BOOL] = DUCKDB_TYPE_BOOLEAN,     [TENON_KIND_INT8] = DUCKDB_TYPE_TINYINT,
    [TENON_KIND_INT16] = DUCKDB_TYPE_SMALLINT,   [TENON_KIND_INT32] = DUCKDB_TYPE_INTEGER,
    [TENON_KIND_INT64] = DUCKDB_TYPE_BIGINT,     [TENON_KIND_UINT8] = DUCKDB_TYPE_UTINYINT,
    [TENON_KIND_UINT16] = DUCKDB_TYPE_USMALLINT, [TENON_KIND_UINT32] = DUCKDB_TYPE_UINTEGER,
    [TENON_KIND_UINT64] = DUCKDB_TYPE_UBIGINT,   [TENON_KIND_FLOAT] = DUCKDB_TYPE_FLOAT,
    [TENON_KIND_DOUBLE] = DUCKDB_TYPE_DOUBLE,    [TENON_KIND_TEXT] = DUCKDB_TYPE_VARCHAR,
    [TENON_KIND_BYTES] = DUCKDB_TYPE_BLOB,
};

tenon_kind plain_kind(int kind)
{
    return kind == TENON_KIND_C_INTEGER  ? TENON_KIND_INT64
           : kind == TENON_KIND_C_DOUBLE ? TENON_KIND_DOUBLE
           : kind == TENON_KIND_C_STRING ? TENON_KIND_TEXT
                                         : (tenon_kind)kind;
}

tenon_kind kind_of_type(duckdb_type type)
{
    for (tenon_kind kind = TENON_KIND_BOOL; tenon_is_number_kind(kind); kind++)
        if (simple_types[kind] == type)
            return kind;
    return TENON_KIND_ANY;
}

const tenon_signature *constructor_of(const tenon_handle_type *type)
{
    const tenon_function *function = tenon_function_in_role(
        tenon_contents_of(tenon_package_library()), type, TENON_ROLE_CONSTRUCTOR);
    const tenon_signature *signature = function ? tenon_signature_of(function) : NULL;

    return signature && !tenon_why_left_out(signature, TENON_IN_DUCKDB) ? signature : NULL;
}

static duckdb_logical_type list_of(duckdb_type type)
{
    duckdb_logical_type element = duckdb_create_logical_type(type);
    duckdb_logical_type list = duckdb_create_list_type(element);

    duckdb_destroy_logical_type(&element);
    return list;
}

/* Of a function's parameters, or else of its columns. */
static duckdb_logical_type struct_of(const tenon_signature *signature, bool of_parameters)
{
    const tenon_function *function = signature->function;
    int count = of_parameters ? function->n_parameters : function->n_columns;
    duckdb_logical_type types[count];
    const char *names[count];

    for (int i = 0; i < count; i++) {
        types[i] = value_type(of_parameters ? &signature->parameters[i] : &signature->columns[i]);
        names[i] = of_parameters ? function->parameters[i].name : function->columns[i].name;
    }

    duckdb_logical_type whole = duckdb_create_struct_type(types, names, (idx_t)count);

    for (int i = 0; i < count; i++)
        duckdb_destroy_logical_type(&types[i]);
    return whole;
}

duckdb_logical_type value_type(const tenon_declared *type)
{
    if (type->kind == TENON_KIND_HANDLE)
        return struct_of(constructor_of(type->handle), true);
    return type->kind == TENON_KIND_ARRAY
               ? list_of(simple_types[type->element])
               : duckdb_create_logical_type(simple_types[plain_kind(type->kind)]);
}

/* What every other number of its sort is cast to without being asked. */
static duckdb_type widened(int kind)
{
    return kind == TENON_KIND_UINT64     ? DUCKDB_TYPE_HUGEINT
           : tenon_is_integer_kind(kind) ? DUCKDB_TYPE_BIGINT
           : kind == TENON_KIND_FLOAT    ? DUCKDB_TYPE_DOUBLE
                                         : simple_types[kind];
}

bool has_form(const tenon_declared *type, enum form form)
{
    int kind = type->kind == TENON_KIND_ARRAY ? type->element : type->kind;

    return form == WIDENED ? tenon_is_number_kind(kind) && widened(kind) != simple_types[kind]
                           : type->kind == TENON_KIND_ARRAY;
}

duckdb_logical_type parameter_type(const tenon_declared *type, enum form form)
{
    /* Bytes take text as well, which a cast to BLOB would look for escapes in. */
    if (type->kind == TENON_KIND_BYTES)
        return duckdb_create_logical_type(DUCKDB_TYPE_ANY);
    if (form >= PACKED && type->kind == TENON_KIND_ARRAY)
        return duckdb_create_logical_type(form == PACKED ? DUCKDB_TYPE_BLOB : DUCKDB_TYPE_VARCHAR);
    if (form == AS_DECLARED || !has_form(type, WIDENED))
        return value_type(type);
    return type->kind == TENON_KIND_ARRAY ? list_of(widened(type->element))
                                          : duckdb_create_logical_type(widened(type->kind));
}

duckdb_logical_type result_type(const tenon_signature *signature)
{
    duckdb_logical_type one = signature->function->n_columns > 0 ? struct_of(signature, false)
                                                                 : value_type(&signature->result);

    if (!signature->function->start)
        return one;

    duckdb_logical_type all = duckdb_create_list_type(one);

    duckdb_destroy_logical_type(&one);
    return all;
}
