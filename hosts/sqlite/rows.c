/* The columns of a scalar function or an aggregate, as a JSON array. It is written from the slots,
 * since a parallel function has no use of the heap. */
#include "hosts/sqlite/host.h"

/* Each of these gives NULL, or what the value is if it has no form in JSON. */

static const char *write_text(sqlite3_str *json, const char *text, intptr_t size)
{
    if (!tenon_is_utf8(text, size))
        return "bytes that are not valid UTF-8, which JSON cannot hold";
    sqlite3_str_appendchar(json, 1, '"');
    for (intptr_t i = 0; i < size; i++) {
        if ((unsigned char)text[i] < ' ')
            sqlite3_str_appendf(json, "\\u%04x", text[i]);
        else if (text[i] == '"' || text[i] == '\\')
            sqlite3_str_appendf(json, "\\%c", text[i]);
        else
            sqlite3_str_appendchar(json, 1, text[i]);
    }
    sqlite3_str_appendchar(json, 1, '"');
    return NULL;
}

static const char *write_simple(sqlite3_str *json, tenon_direct *call, tenon_value slot)
{
    static const tenon_declared text = {.kind = TENON_KIND_TEXT};

    switch (slot.dword) {
    case TENON_NULL:
    case TENON_YES:
        sqlite3_str_appendall(json, slot.dword == TENON_YES ? "true"
                                    : tenon_is_false(slot)  ? "false"
                                                            : "null");
        return NULL;
    case TENON_INTEGER:
    case TENON_UNSIGNED:
        sqlite3_str_appendf(json, "%lld", (sqlite3_int64)slot.vword.integer);
        return NULL;
    case TENON_REAL:
        if (!__builtin_isfinite(slot.vword.real))
            return "a real that is not finite, which JSON cannot hold";
        slot = tenon_direct_sql(call, &text, slot);
        break;
    case TENON_HANDLE:
        return "a handle, which JSON cannot hold";
    default:
        if (!tenon_to_json(slot, INT32_MAX, &slot))
            return tenon_last_error()->message;
    }
    if (slot.dword < 0 || slot.dword > INT32_MAX)
        return "too large";
    sqlite3_str_append(json, slot.vword.sptr, (int)slot.dword);
    return NULL;
}

static const char *write_array(sqlite3_str *json, tenon_direct *call, int kind, tenon_value array)
{
    const char *refused = NULL;

    sqlite3_str_appendchar(json, 1, '[');
    for (size_t at = 0; at < (size_t)array.dword && !refused; at += tenon_size_of_kind(kind)) {
        sqlite3_str_appendchar(json, at > 0, ',');
        refused = write_simple(json, call, tenon_unpack(kind, array.vword.sptr + at));
    }
    sqlite3_str_appendchar(json, 1, ']');
    return refused;
}

void give_results(sqlite3_context *context, const struct source *source, const tenon_value *slots)
{
    const tenon_signature *signature = source->routine->signature;

    if (signature->function->n_columns == 0) {
        give_result(context, source, -1, *slots);
        return;
    }

    sqlite3_str *json = sqlite3_str_new(sqlite3_context_db_handle(context));
    tenon_direct *call = &source->record->call;
    const char *refused = NULL;

    for (int i = 0; i < signature->function->n_columns && !refused; i++) {
        int element = signature->columns[i].element;

        sqlite3_str_appendchar(json, 1, i == 0 ? '[' : ',');
        refused = slots[i].dword < 0 ? write_simple(json, call, slots[i])
                  : element          ? write_array(json, call, element, slots[i])
                                     : write_text(json, slots[i].vword.sptr, slots[i].dword);
    }
    sqlite3_str_appendchar(json, 1, ']');

    int code = sqlite3_str_errcode(json);

    sqlite3_result_text(context, sqlite3_str_finish(json), -1, sqlite3_free);
    sqlite3_result_subtype(context, JSON_SUBTYPE);
    if (refused)
        refuse_result(context, source, refused);
    else if (code != SQLITE_OK)
        sqlite3_result_error_code(context, code);
}
