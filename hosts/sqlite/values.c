/* Converts between SQL's values and the runtime's. */
#include <math.h>

#include "hosts/sqlite/host.h"

/* SQL has no type for a handle, so one travels as a pointer value, which reads as NULL to every
 * function but ours, and cannot be forged or stored. */
static const char pointer_type[] = "tenon_pointer";

struct pointer {
    tenon_ref *ref;
    uint64_t origin;
};

/* How SQLite's JSON functions tell JSON from text that is to be quoted. */
enum { JSON_SUBTYPE = 'J' };

/* Each asks for the length last: asking for the bytes may convert the value, and so change that. */

static bool read_text(tenon_kind kind, sqlite3_value *argument, tenon_value *out)
{
    bool is_json = kind == TENON_KIND_ANY && sqlite3_value_subtype(argument) == JSON_SUBTYPE;
    const char *text = (const char *)sqlite3_value_text(argument);

    if (!text) {
        tenon_callback_error("Out of memory", NULL);
        return false;
    }
    return tenon_sql_text_for(kind, text, (size_t)sqlite3_value_bytes(argument), is_json, out);
}

static bool read_blob(tenon_kind kind, sqlite3_value *argument, tenon_value *out)
{
    const char *bytes = sqlite3_value_blob(argument);

    return tenon_bytes_for(kind, bytes, (size_t)sqlite3_value_bytes(argument), out);
}

tenon_status read_argument(const struct routine *routine, int position, sqlite3_value *argument,
                           tenon_value *out)
{
    tenon_kind kind = tenon_kind_at(routine->signature, position);
    int type = sqlite3_value_type(argument);

    if (type == SQLITE_INTEGER) {
        *out = tenon_sql_integer_for(kind, sqlite3_value_int64(argument));
    } else if (type == SQLITE_FLOAT) {
        *out = tenon_from_real(sqlite3_value_double(argument));
    } else if (type == SQLITE_NULL) {
        const struct pointer *pointer = sqlite3_value_pointer(argument, pointer_type);

        if (!pointer && tenon_sql_null_skips(routine->signature, position))
            return TENON_FAILED;
        *out = pointer ? tenon_ref_value(pointer->ref) : tenon_null();
    } else if (!(type == SQLITE_TEXT ? read_text(kind, argument, out)
                                     : read_blob(kind, argument, out))) {
        tenon_blame_argument(routine->signature, position);
        return TENON_ERROR;
    }
    return TENON_RESULT;
}

void give_latest_error(sqlite3_context *context)
{
    const tenon_error *error = tenon_last_error();

    if (error->kind == TENON_NO_MEMORY)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_error(context, error->message, -1);
}

static void give_text(sqlite3_context *context, tenon_value value, tenon_content content)
{
    size_t length;
    const char *bytes = tenon_spelling_of(value, &length);

    if (!bytes)
        give_latest_error(context);
    else if (tenon_content_of(value, content) == TENON_BYTES)
        sqlite3_result_blob64(context, bytes, length, SQLITE_TRANSIENT);
    else
        sqlite3_result_text64(context, bytes, length, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void give_json(sqlite3_context *context, tenon_value value)
{
    int limit = sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1);

    if (!tenon_to_json(value, (size_t)limit, &value)) {
        give_latest_error(context);
        return;
    }
    give_text(context, value, TENON_TEXT);
    sqlite3_result_subtype(context, JSON_SUBTYPE);
}

static void release_pointer(void *pointer)
{
    tenon_ref_release(((struct pointer *)pointer)->ref);
    sqlite3_free(pointer);
}

static void give_pointer(sqlite3_context *context, tenon_value value, const struct call *maker)
{
    struct pointer *pointer = sqlite3_malloc(sizeof *pointer);

    if (!pointer || !(pointer->ref = tenon_ref_new(value))) {
        sqlite3_free(pointer);
        sqlite3_result_error_nomem(context);
        return;
    }
    pointer->origin = maker ? hash_call(maker) : (uint64_t)value.vword.integer;
    sqlite3_result_pointer(context, pointer, pointer_type, release_pointer);
}

uint64_t origin_of(sqlite3_value *value)
{
    const struct pointer *pointer = sqlite3_value_pointer(value, pointer_type);

    return pointer ? pointer->origin : 0;
}

void give_result(sqlite3_context *context, tenon_value value, tenon_content content,
                 const struct call *maker)
{
    switch (tenon_type_of(value)) {
    case TENON_INTEGER:
        sqlite3_result_int64(context, tenon_integer_of(value));
        break;
    case TENON_REAL:
        if (isnan(tenon_real_of(value))) /* SQLite would make it NULL. */
            sqlite3_result_error(context, "a result is NaN, which SQL cannot hold", -1);
        else
            sqlite3_result_double(context, tenon_real_of(value));
        break;
    case TENON_NULL:
    case TENON_YES:
        if (tenon_is_absent(value))
            sqlite3_result_null(context);
        else
            sqlite3_result_int(context, value.dword == TENON_YES);
        break;
    case TENON_STRING:
    case TENON_UCS:
    case TENON_CSET:
        give_text(context, value, content);
        break;
    case TENON_LARGE_INTEGER: /* As digits, since a real would lose some. */
        give_text(context, value, TENON_TEXT);
        break;
    case TENON_LIST:
    case TENON_SET:
    case TENON_TABLE:
    case TENON_RECORD:
        give_json(context, value);
        break;
    default:
        give_pointer(context, value, maker);
    }
}

char *explain_status(const struct routine *routine, tenon_status status, int *code)
{
    const char *reason = status == TENON_FAILED ? tenon_last_reason() : NULL;
    char *message = NULL;

    *code = SQLITE_OK;
    if (status == TENON_FAILED && !reason)
        return NULL;
    message = reason ? sqlite3_mprintf("%s: %s", routine->name, reason)
                     : sqlite3_mprintf("%s", tenon_last_error()->message);
    *code = message ? SQLITE_ERROR : SQLITE_NOMEM;
    return message;
}
