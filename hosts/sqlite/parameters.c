/* Gives each parameter an SQL value in the form that it takes: a slot, or one of the runtime's. */
#include <string.h>

#include "hosts/sqlite/quick.h"

static bool takes_bytes(tenon_kind kind)
{
    return kind == TENON_KIND_TEXT || kind == TENON_KIND_BYTES || kind == TENON_KIND_C_STRING;
}

static bool takes_slot(const tenon_signature *signature, tenon_kind kind)
{
    return tenon_has_direct_entry(signature) && kind != TENON_KIND_ANY &&
           (signature->parallel || kind <= TENON_KIND_HANDLE);
}

uint8_t types_taken(const tenon_signature *signature, int position)
{
    tenon_kind kind = tenon_kind_at(signature, position);

    if (!takes_slot(signature, kind) && (takes_bytes(kind) || kind == TENON_KIND_ARRAY))
        return 0;
    if (takes_bytes(kind))
        return 1 << SQLITE_TEXT | 1 << SQLITE_BLOB | (kind == TENON_KIND_TEXT ? IF_UTF8 : 0);
    if (kind == TENON_KIND_ARRAY)
        return signature->parameters[position].qualifiers & TENON_WRITTEN ? 0 : 1 << SQLITE_BLOB;
    return tenon_is_truth_kind(kind) || kind == TENON_KIND_UINT64
               ? 0
               : 1 << SQLITE_INTEGER | 1 << SQLITE_FLOAT;
}

static tenon_value number_for(tenon_kind kind, const struct argument *number)
{
    if (number->type == SQLITE_FLOAT)
        return tenon_real_slot(number->real);
    if (kind == TENON_KIND_UINT64)
        return tenon_unsigned_slot((uint64_t)number->integer);
    if (tenon_is_truth_kind(kind) && (number->integer == 0 || number->integer == 1))
        return tenon_bool_slot(number->integer);
    return tenon_signed_slot(number->integer);
}

static tenon_value slot_for(tenon_direct *call, const tenon_declared *type,
                            const struct argument *argument)
{
    bool wants_bytes = takes_bytes(type->kind);

    if (type->qualifiers & TENON_WRITTEN) /* The bytes may be a constant's, or the program's own. */
        return tenon_unfit_slot("an SQL value");
    if (argument->type == SQLITE_INTEGER || argument->type == SQLITE_FLOAT) {
        tenon_value number = number_for(type->kind, argument);

        return wants_bytes ? tenon_direct_sql(call, type, number) : number;
    }

    tenon_value span = tenon_span_slot(argument->size, argument->bytes);

    if (type->kind == TENON_KIND_TEXT && !tenon_is_utf8(argument->bytes, span.dword))
        return tenon_unfit_slot("bytes that are not valid UTF-8");
    return wants_bytes || argument->type == SQLITE_BLOB ? span : tenon_direct_sql(call, type, span);
}

static bool value_for(tenon_kind kind, const struct argument *argument, tenon_value *out)
{
    if (argument->type == SQLITE_BLOB)
        return tenon_bytes_for(kind, argument->bytes, argument->size, out);
    if (argument->type == SQLITE_TEXT || argument->type == JSON_TEXT)
        return tenon_sql_text_for(kind, argument->bytes, argument->size,
                                  argument->type == JSON_TEXT, out);
    *out = number_for(kind, argument);
    return true;
}

tenon_status pass_argument(const struct routine *routine, struct record *record, int position,
                           const struct argument *argument, tenon_value *out)
{
    const tenon_signature *signature = routine->signature;
    tenon_kind kind = tenon_kind_at(signature, position);
    bool is_passed = true;

    if (argument->type == SQLITE_NULL && !argument->pointer) {
        *out = tenon_null();
        return tenon_sql_null_skips(signature, position) ? STATUS_SKIPPED : TENON_RESULT;
    }
    if (argument->type == SQLITE_NULL)
        is_passed = read_pointer(routine, argument->pointer, out);
    else if (takes_slot(signature, kind))
        *out = slot_for(&record->call, &signature->parameters[position], argument);
    else
        is_passed = value_for(kind, argument, out);
    if (!is_passed)
        tenon_blame_argument(signature, position);
    return is_passed ? TENON_RESULT : TENON_ERROR;
}

/* An array that was read from JSON. SQLite keeps it if the text is the same for every row, as the
 * vector that a search compares all others with is. */
struct constant {
    size_t size;
    char elements[];
};

static void remember(sqlite3_context *context, int position, tenon_value array)
{
    size_t size = (size_t)array.dword;
    struct constant *constant = sqlite3_malloc64(sizeof *constant + size);

    if (!constant)
        return;
    constant->size = size;
    memcpy(constant->elements, array.vword.sptr, size);
    sqlite3_set_auxdata(context, position, constant, sqlite3_free);
}

static tenon_status pass_value(const struct routine *routine, struct record *record, int position,
                               sqlite3_value *value, sqlite3_context *context, tenon_value *out)
{
    struct argument argument;

    if (!view_argument(value, &argument))
        return STATUS_NO_MEMORY;

    bool is_json = (argument.type == SQLITE_TEXT || argument.type == JSON_TEXT) && context &&
                   tenon_kind_at(routine->signature, position) == TENON_KIND_ARRAY;
    const struct constant *constant = is_json ? sqlite3_get_auxdata(context, position) : NULL;

    if (constant) {
        *out = tenon_span_slot(constant->size, constant->elements);
        return TENON_RESULT;
    }

    tenon_status status = pass_argument(routine, record, position, &argument, out);

    if (is_json && out->dword >= 0)
        remember(context, position, *out);
    return status;
}

tenon_status pass_values(const struct routine *routine, struct record *record, int argc,
                         sqlite3_value **argv, sqlite3_context *context, tenon_value *args)
{
    tenon_status status = TENON_RESULT;

    for (int i = 0; i < argc && status == TENON_RESULT; i++)
        if (i >= QUICK_ARGUMENTS || !pass_quickly(&routine->takes[i], 1, &argv[i], &args[i]))
            status = pass_value(routine, record, i, argv[i], context, &args[i]);
    return status;
}
