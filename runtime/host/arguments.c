/* How a host's values reach each kind of parameter, if any can. */
#include "runtime/host/entry.h"

int tenon_position_of(const tenon_function *function, const char *name, size_t length)
{
    for (int i = 0; i < tenon_count_named(function); i++)
        if (strlen(function->parameters[i].name) == length &&
            memcmp(function->parameters[i].name, name, length) == 0)
            return i;
    return -1;
}

static bool is_column(int kind)
{
    return tenon_is_number_kind(kind) || tenon_is_span_kind(kind) || kind == TENON_KIND_C_INTEGER ||
           kind == TENON_KIND_C_DOUBLE || kind == TENON_KIND_C_STRING;
}

/* DuckDB has a type for each column, and stands for a handle by its constructor's arguments. */
static const char *why_not_in_duckdb(const tenon_signature *signature)
{
    const tenon_function *function = signature->function;
    bool constructs = signature->role == TENON_ROLE_CONSTRUCTOR;

    if (signature->aggregate)
        return "is an aggregate, and OVER () or ORDER BY in an extension's would crash DuckDB";
    if (!tenon_has_direct_entry(signature) || function->flags & TENON_VARARGS)
        return "does not declare a C type for each argument and result";
    for (int i = 0; i < function->n_parameters; i++) {
        const tenon_declared *type = &signature->parameters[i];

        if (type->kind != TENON_KIND_HANDLE && !is_column(type->kind))
            return "does not declare a C type for each argument";
        if (type->kind == TENON_KIND_HANDLE &&
            (constructs || !signature->parallel || !(type->qualifiers & TENON_CONST)))
            return "takes a handle, which only a parallel function can, and only as const";
    }
    if (constructs)
        return function->flags & TENON_PURE && signature->parallel && function->n_parameters > 0 &&
                       !function->start
                   ? NULL
                   : "is not a pure parallel constructor with arguments, which could stand for its "
                     "handle";
    for (int i = 0; i < tenon_count_results(signature); i++)
        if (!is_column(tenon_result_types(signature)[i].kind))
            return "does not declare a C type for each result";
    return NULL;
}

const char *tenon_why_left_out(const tenon_signature *signature, tenon_host host)
{
    for (int i = 0; host != TENON_IN_PYTHON && i < signature->function->n_parameters; i++)
        if ((signature->parameters[i].qualifiers & (TENON_WRITTEN | TENON_OPTIONAL)) ==
            TENON_WRITTEN)
            return "writes an array in place, and this host has no such arrays";
    for (int i = 0; host == TENON_IN_SQL && i < signature->function->n_parameters; i++)
        if ((signature->parameters[i].qualifiers & (TENON_PROTOTYPED | TENON_OPTIONAL)) ==
            TENON_PROTOTYPED)
            return "takes a callback, and SQL has no functions to pass";
    return host == TENON_IN_DUCKDB ? why_not_in_duckdb(signature) : NULL;
}

static bool are_numbers(const tenon_declared *types, int count)
{
    for (int i = 0; i < count; i++)
        if (!tenon_is_number_kind(types[i].kind) && types[i].kind != TENON_KIND_C_INTEGER &&
            types[i].kind != TENON_KIND_C_DOUBLE)
            return false;
    return count > 0;
}

bool tenon_is_elementwise(const tenon_signature *signature)
{
    const tenon_function *function = signature->function;

    return signature->parallel && signature->call && function->flags & TENON_PURE &&
           are_numbers(signature->parameters, function->n_parameters) &&
           are_numbers(tenon_result_types(signature), tenon_count_results(signature));
}

static bool takes_numbers(tenon_kind kind)
{
    return (tenon_is_number_kind(kind) && kind != TENON_KIND_BOOL) ||
           kind == TENON_KIND_C_INTEGER || kind == TENON_KIND_C_DOUBLE ||
           kind == TENON_KIND_INTEGER || kind == TENON_KIND_REAL || kind == TENON_KIND_NUMERIC;
}

static bool counts_characters(tenon_kind kind)
{
    return kind == TENON_KIND_UCS || kind == TENON_KIND_STRING_OR_UCS || kind == TENON_KIND_CSET;
}

static bool takes_structures(tenon_kind kind)
{
    return kind == TENON_KIND_LIST || kind == TENON_KIND_SET || kind == TENON_KIND_TABLE ||
           kind == TENON_KIND_ARRAY;
}

tenon_value tenon_boolean_for(tenon_kind kind, bool truth)
{
    return takes_numbers(kind) ? tenon_from_integer(truth) : truth ? tenon_yes() : tenon_false();
}

static void make_ucs_if_valid(void *text)
{
    tenon_cnv_ucs(text, text);
}

bool tenon_text_for(tenon_kind kind, const char *text, size_t length, tenon_value *out)
{
    if (TENON_LIKELY(!counts_characters(kind)))
        return tenon_from_bytes(text, length, out);
    return tenon_from_bytes(text, length, out) && host_run(make_ucs_if_valid, out);
}

static void copy_to_blob(void *data)
{
    dptr string = data;

    tenon_bytes2blob(StrLoc(*string), StrLen(*string), string);
}

bool tenon_bytes_for(tenon_kind kind, const char *bytes, size_t length, tenon_value *out)
{
    tenon_value string = tenon_span_slot(length, bytes);

    if (kind != TENON_KIND_ANY || !IsString(string))
        return tenon_from_bytes(bytes, length, out);
    if (!host_run(copy_to_blob, &string))
        return false;
    *out = string;
    return true;
}

static bool begins_as_structure(const char *text, size_t length)
{
    while (length > 0 && tenon_oi_isspace(*text))
        text++, length--;
    return length > 0 && (*text == '[' || *text == '{');
}

bool tenon_sql_text_for(tenon_kind kind, const char *text, size_t length, bool is_json,
                        tenon_value *out)
{
    if (kind == TENON_KIND_ANY ? is_json
                               : takes_structures(kind) && begins_as_structure(text, length))
        return tenon_from_json(text, length, kind == TENON_KIND_SET, out);
    return tenon_text_for(kind, text, length, out);
}
