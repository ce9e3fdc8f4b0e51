/* Gives SQLite what a call has produced: a slot, one of the runtime's values, or an error. */
#include "hosts/sqlite/host.h"

void give_latest_error(sqlite3_context *context)
{
    const tenon_error *error = tenon_last_error();

    if (error->kind == TENON_NO_MEMORY)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_error(context, error->message, -1);
}

void refuse_result(sqlite3_context *context, const struct source *source, const char *what)
{
    char *message = sqlite3_mprintf("%s: a result is %s", source->routine->name, what);

    sqlite3_result_error(context, message ? message : what, -1);
    sqlite3_free(message);
}

static void give_bytes(sqlite3_context *context, const struct source *source, int kind,
                       const char *bytes, size_t size)
{
    if (size == 0)
        bytes = ""; /* SQLite would make NULL of an empty value that has no address. */
    if (kind == TENON_KIND_BYTES || kind == TENON_KIND_ARRAY)
        sqlite3_result_blob64(context, bytes, size, share_result(source->record, bytes));
    else
        sqlite3_result_text64(context, bytes, size, share_result(source->record, bytes),
                              SQLITE_UTF8);
}

static void give_spelling(sqlite3_context *context, const struct source *source, int kind,
                          tenon_value value)
{
    size_t size;
    const char *bytes = tenon_spelling_of(value, &size);

    if (bytes)
        give_bytes(context, source, kind, bytes, size);
    else
        give_latest_error(context);
}

static void give_json(sqlite3_context *context, const struct source *source, tenon_value value)
{
    int limit = sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1);

    if (!tenon_to_json(value, (size_t)limit, &value)) {
        give_latest_error(context);
        return;
    }
    give_spelling(context, source, TENON_KIND_TEXT, value);
    sqlite3_result_subtype(context, JSON_SUBTYPE);
}

static uint64_t origin_for(const struct source *source, tenon_value value)
{
    uint64_t hash = (uintptr_t)source->routine->function;
    struct argument argument;

    if (!source->argv)
        return (uint64_t)value.vword.integer;
    for (int i = 0; i < source->argc; i++)
        if (view_argument(source->argv[i], &argument))
            hash = hash_argument(&argument, hash);
    return hash;
}

void give_result(sqlite3_context *context, const struct source *source, int column,
                 tenon_value value)
{
    const tenon_signature *signature = source->routine->signature;
    int kind = column < 0 ? signature->result.kind : signature->columns[column].kind;

    if (value.dword >= 0) {
        if (kind == TENON_KIND_ANY && !signature->parallel && tenon_is_blob(&value))
            kind = TENON_KIND_BYTES;
        give_bytes(context, source, kind, value.vword.sptr, (size_t)value.dword);
        return;
    }
    switch (value.dword) {
    case TENON_INTEGER:
    case TENON_UNSIGNED:
        sqlite3_result_int64(context, tenon_integer_of(value));
        break;
    case TENON_REAL:
        if (!give_number(context, &value)) /* SQLite would make it NULL. */
            refuse_result(context, source, "NaN, which SQL cannot hold");
        break;
    case TENON_NULL:
    case TENON_YES:
        give_number(context, &value);
        break;
    case TENON_UCS:
    case TENON_CSET:
        give_spelling(context, source, kind, value);
        break;
    case TENON_LARGE_INTEGER: /* As digits, since a real would lose some. */
        give_spelling(context, source, TENON_KIND_TEXT, value);
        break;
    default:
        if (tenon_is_structure(value))
            give_json(context, source, value);
        else
            give_pointer(context, source->routine, value, origin_for(source, value));
    }
}

char *explain_status(const struct source *source, tenon_status status, const tenon_value *args,
                     int *code)
{
    const struct routine *routine = source->routine;
    tenon_direct *call = source->record ? &source->record->call : NULL;
    char *message = NULL;

    if (status == TENON_FAILED || status == STATUS_SKIPPED) {
        const char *reason = status == STATUS_SKIPPED ? NULL
                             : call                   ? tenon_direct_reason(call)
                                                      : tenon_last_reason();

        if (!reason) {
            *code = SQLITE_OK;
            return NULL;
        }
        message = sqlite3_mprintf("%s: %s", routine->name, reason);
    } else if (status == TENON_ERROR) {
        if (args && !call)
            tenon_explain_call(&tenon_sql_wording, routine->signature, args, source->argc);

        const tenon_error *error =
            call ? tenon_direct_error(call, &tenon_sql_wording, args, source->argc)
                 : tenon_last_error();

        message = sqlite3_mprintf("%s", error->message);
    }
    *code = message ? SQLITE_ERROR : SQLITE_NOMEM;
    return message;
}

bool give_status(sqlite3_context *context, const struct source *source, tenon_status status,
                 const tenon_value *args)
{
    int code;
    char *message = explain_status(source, status, args, &code);

    if (message)
        sqlite3_result_error(context, message, -1);
    else if (code != SQLITE_OK)
        sqlite3_result_error_nomem(context);
    sqlite3_free(message);
    return code != SQLITE_OK;
}
