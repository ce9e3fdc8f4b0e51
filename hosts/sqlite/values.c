/* Converts between SQL's values and the runtime's. */
#include "hosts/sqlite/host.h"

/* SQL has no type for a handle, so one travels as a pointer value, which reads as NULL to every
 * function but ours, and cannot be forged or stored. */
static const char pointer_type[] = "tenon_pointer";

struct pointer {
    tenon_ref *ref;
    uint64_t origin;
};

bool read_argument(sqlite3_value *argument, tenon_value *out)
{
    const void *bytes;
    const struct pointer *pointer;

    switch (sqlite3_value_type(argument)) {
    case SQLITE_INTEGER:
        *out = tenon_from_integer(sqlite3_value_int64(argument));
        return true;
    case SQLITE_FLOAT:
        *out = tenon_from_real(sqlite3_value_double(argument));
        return true;
    case SQLITE_NULL:
        pointer = sqlite3_value_pointer(argument, pointer_type);
        *out = pointer ? tenon_ref_value(pointer->ref) : tenon_null();
        return true;
    case SQLITE_TEXT:
        if (!(bytes = sqlite3_value_text(argument))) {
            tenon_callback_error("Out of memory", NULL);
            return false;
        }
        break;
    default:
        bytes = sqlite3_value_blob(argument);
        break;
    }
    /* After the bytes: asking for them may convert the value, and so change its length. */
    return tenon_from_bytes(bytes, (size_t)sqlite3_value_bytes(argument), out);
}

static void give_text(sqlite3_context *context, tenon_value value, tenon_content content)
{
    size_t length;

    if (tenon_type_of(value) != TENON_STRING && !tenon_to_text(value, &value)) {
        sqlite3_result_error_nomem(context);
        return;
    }

    const char *bytes = tenon_bytes_of(value, &length);

    if (content == TENON_BYTES)
        sqlite3_result_blob64(context, bytes, length, SQLITE_TRANSIENT);
    else
        sqlite3_result_text64(context, bytes, length, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void give_json(sqlite3_context *context, tenon_value value)
{
    sqlite3_str *json = sqlite3_str_new(sqlite3_context_db_handle(context));
    const char *fault = append_json(json, value, 0);
    int code = sqlite3_str_errcode(json), length = sqlite3_str_length(json);
    char *text = sqlite3_str_finish(json);

    if (code != SQLITE_OK)
        sqlite3_result_error_code(context, code);
    else if (fault)
        sqlite3_result_error(context, fault, -1);
    else
        sqlite3_result_text(context, text, length, SQLITE_TRANSIENT);
    sqlite3_free(text);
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
        sqlite3_result_double(context, tenon_real_of(value));
        break;
    case TENON_NULL:
        sqlite3_result_null(context);
        break;
    case TENON_YES:
        sqlite3_result_int(context, 1);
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
