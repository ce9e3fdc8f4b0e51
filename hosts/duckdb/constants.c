/* Reads a table's arguments, which DuckDB gives as single values and not as vectors. */
#include "hosts/duckdb/host.h"

/* Text can be had only as a C string, which would end at a zero byte in silence. So it is spelt
 * again at the head of a list, whose end is then missing. */
static bool has_zero_byte(duckdb_value value, const char *start)
{
    size_t length = strlen(start);
    const char *ending = length >= 2 && start[length - 2] == 'a' ? "b]" : "a]";
    duckdb_value parts[] = {value, duckdb_create_varchar_length(ending, 1)};
    duckdb_value list = duckdb_create_list_value(duckdb_get_value_type(value), parts, 2);
    char *text = duckdb_get_varchar(list);
    bool is_cut = strlen(text) < 2 || strcmp(text + strlen(text) - 2, ending) != 0;

    duckdb_free(text);
    duckdb_destroy_value(&list);
    duckdb_destroy_value(&parts[1]);
    return is_cut;
}

static tenon_value string_of(tenon_direct *scratch, const tenon_declared *type, duckdb_type came,
                             duckdb_value value)
{
    duckdb_blob string = came == DUCKDB_TYPE_BLOB ? duckdb_get_blob(value)
                                                  : (duckdb_blob){duckdb_get_varchar(value), 0};
    tenon_value slot =
        tenon_unfit_slot("text with a zero byte, which only the scalar form can take");

    if (came == DUCKDB_TYPE_BLOB || !has_zero_byte(value, string.data)) {
        size_t size = came == DUCKDB_TYPE_BLOB ? string.size : strlen(string.data);
        char *copy = tenon_direct_allocate(scratch, size);

        if (copy && size > 0)
            memcpy(copy, string.data, size);
        slot = string_slot(scratch, type, came, copy, size);
    }
    duckdb_free(string.data);
    return slot;
}

static tenon_value number_of(duckdb_type came, duckdb_value value)
{
    if (came == DUCKDB_TYPE_BOOLEAN)
        return tenon_bool_slot(duckdb_get_bool(value));
    if (came == DUCKDB_TYPE_FLOAT || came == DUCKDB_TYPE_DOUBLE)
        return tenon_real_slot(duckdb_get_double(value));
    return came == DUCKDB_TYPE_HUGEINT || kind_of_type(came)
               ? hugeint_slot(duckdb_get_hugeint(value))
               : tenon_unfit_slot(NULL);
}

static duckdb_type type_of(duckdb_value value)
{
    return duckdb_get_type_id(duckdb_get_value_type(value));
}

static tenon_value array_of(tenon_direct *scratch, int kind, duckdb_value list)
{
    size_t count = duckdb_get_list_size(list), size = tenon_size_of_kind(kind);
    char *elements = tenon_direct_allocate(scratch, count * size);

    for (size_t i = 0; elements && i < count; i++) {
        duckdb_value part = duckdb_get_list_child(list, i);
        tenon_value element =
            duckdb_is_null_value(part) ? tenon_null() : number_of(type_of(part), part);

        duckdb_destroy_value(&part);
        if (!tenon_fit_number(kind, &element))
            return tenon_unfit_slot("a LIST that holds NULL, or a number that does not fit");
        tenon_pack(kind, element, elements + i * size);
    }
    return tenon_span_slot(count * size, elements);
}

/* DuckDB takes any LIST or ARRAY that it could cast, but leaves out the cast, and an ARRAY cannot
 * be read. It does cast what is put in a list. */
static tenon_value cast_array_of(tenon_direct *scratch, const tenon_declared *type,
                                 duckdb_value array)
{
    duckdb_logical_type wanted = parameter_type(type, WIDENED);
    duckdb_value holder = duckdb_create_list_value(wanted, &array, 1);
    duckdb_value list = duckdb_get_list_child(holder, 0);
    tenon_value slot = list ? array_of(scratch, type->element, list) : tenon_unfit_slot(NULL);

    duckdb_destroy_value(&list);
    duckdb_destroy_value(&holder);
    duckdb_destroy_logical_type(&wanted);
    return slot;
}

static tenon_value handle_of(tenon_direct *scratch, const tenon_signature *signature,
                             duckdb_value fields, tenon_direct *constructor, const char **problem)
{
    tenon_value args[signature->function->n_parameters];

    for (int i = 0; i < signature->function->n_parameters; i++) {
        duckdb_value field = duckdb_get_struct_child(fields, (idx_t)i);

        args[i] = constant_slot(scratch, &signature->parameters[i], field, NULL, problem);
        duckdb_destroy_value(&field);
    }
    tenon_direct_open(constructor, sizeof *constructor, signature);
    return handle_slot(constructor, args, problem);
}

tenon_value constant_slot(tenon_direct *scratch, const tenon_declared *type, duckdb_value value,
                          tenon_direct *constructor, const char **problem)
{
    if (!value || duckdb_is_null_value(value))
        return tenon_null();

    duckdb_type came = type_of(value);

    if (came == DUCKDB_TYPE_VARCHAR || came == DUCKDB_TYPE_BLOB)
        return string_of(scratch, type, came, value);
    if (type->kind == TENON_KIND_ARRAY)
        return cast_array_of(scratch, type, value);
    if (type->kind == TENON_KIND_HANDLE && constructor)
        return handle_of(scratch, constructor_of(type->handle), value, constructor, problem);
    return number_of(came, value);
}
