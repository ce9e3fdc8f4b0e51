/* What scalars and tables share, of making arguments and of reporting errors. */
#include <stdio.h>

#include "hosts/duckdb/host.h"

tenon_value hugeint_slot(duckdb_hugeint n)
{
    if (n.upper == ((int64_t)n.lower < 0 ? -1 : 0))
        return tenon_signed_slot((int64_t)n.lower);
    return n.upper == 0 ? tenon_unsigned_slot(n.lower)
                        : tenon_unfit_slot("an integer past 64 bits");
}

tenon_value string_slot(tenon_direct *scratch, const tenon_declared *type, duckdb_type came,
                        const char *bytes, size_t size)
{
    if (type->qualifiers & TENON_WRITTEN) /* The bytes may be a table's own. */
        return tenon_unfit_slot("an SQL value");
    if (type->kind != TENON_KIND_ARRAY || came == DUCKDB_TYPE_BLOB)
        return tenon_span_slot(size, bytes);

    char *json = tenon_direct_allocate(scratch, size + 1);

    if (!json)
        return tenon_unfit_slot("one that there is no memory to convert");
    memcpy(json, bytes, size);
    json[size] = '\0';
    return tenon_direct_sql(scratch, type, tenon_span_slot(size, json));
}

tenon_value handle_slot(tenon_direct *constructor, const tenon_value *args, const char **problem)
{
    tenon_value handle;
    tenon_status status = tenon_direct_call(
        constructor, args, constructor->signature->function->n_parameters, &handle);

    if (status == TENON_LAST)
        return handle;
    if (!(*problem = explain_status(constructor, status, args)))
        *problem = blame(constructor, "it made no handle");
    return tenon_unfit_slot(NULL);
}

const char *blame(tenon_direct *call, const char *text)
{
    const char *name = call->signature->function->name;
    size_t size = strlen(name) + strlen(text) + sizeof ": ";
    char *message = tenon_direct_allocate(call, size);

    if (message)
        snprintf(message, size, "%s: %s", name, text);
    return message ? message : text;
}

const char *explain_status(tenon_direct *call, tenon_status status, const tenon_value *args)
{
    const char *reason = status == TENON_FAILED ? tenon_direct_reason(call) : NULL;
    const char *message =
        status == TENON_ERROR
            ? tenon_direct_error(call, &duckdb_wording, args,
                                 args ? call->signature->function->n_parameters : 0)
                  ->message
        : reason ? blame(call, reason)
                 : NULL;

    if (!message)
        return NULL;

    /* The runtime's would not outlast the lock, and a client cannot decode what is not UTF-8. */
    size_t length = strlen(message);
    bool is_utf8 = tenon_is_utf8(message, (intptr_t)length);
    char *copy = tenon_direct_allocate(call, length + 1);

    for (size_t i = 0; copy && i <= length; i++)
        copy[i] = (char)(is_utf8 || !(message[i] & 0x80) ? message[i] : '?');
    return copy ? copy : no_memory;
}
