/* Writes a structure as JSON, which is the form that SQL can take apart. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hosts/sqlite/host.h"

/* SQLite's own JSON functions stop here. It also ends the descent into a cycle. */
enum { MAX_NESTING = 1000 };

/* With digits enough to be read back as the same real. SQLite's printf may get the last wrong. */
static const char *append_real(sqlite3_str *json, double real, bool quoted)
{
    const char *quote = quoted ? "\"" : "";
    char text[48];

    if (!isfinite(real))
        return "a result holds a real that is not finite";
    snprintf(text, sizeof text, "%.15g", real);
    if (strtod(text, NULL) != real)
        snprintf(text, sizeof text, "%.17g", real);

    /* The locale chose what stands between the whole part and the fraction. */
    int whole = (int)strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "0123456789e");

    sqlite3_str_appendf(json, "%s%.*s.%s%s%s", quote, whole, text, *rest && *rest != 'e' ? "" : "0",
                        rest, quote);
    return NULL;
}

static const char *append_string(sqlite3_str *json, tenon_value value, bool quoted)
{
    size_t length;

    if (tenon_type_of(value) == TENON_REAL)
        return append_real(json, tenon_real_of(value), quoted);
    if (!tenon_to_text(value, &value))
        return "a result holds a value that has no form in JSON";

    const char *bytes = tenon_bytes_of(value, &length);

    sqlite3_str_appendchar(json, quoted, '"');
    for (const char *end = bytes + length; bytes < end; bytes++) {
        if ((unsigned char)*bytes < ' ') {
            sqlite3_str_appendf(json, "\\u%04x", *bytes);
        } else {
            sqlite3_str_appendchar(json, *bytes == '"' || *bytes == '\\', '\\');
            sqlite3_str_append(json, bytes, 1);
        }
    }
    sqlite3_str_appendchar(json, quoted, '"');
    return NULL;
}

/* `name` is NULL in an array. */
static const char *append_item(sqlite3_str *json, size_t index, const tenon_value *name,
                               tenon_value item, int depth)
{
    const char *fault = NULL;

    sqlite3_str_appendchar(json, index > 0, ',');
    if (name) {
        fault = append_string(json, *name, true);
        sqlite3_str_appendchar(json, 1, ':');
    }
    return fault ? fault : append_json(json, item, depth);
}

static const char *append_structure(sqlite3_str *json, tenon_value value, int depth)
{
    bool is_object = value.dword == TENON_TABLE || value.dword == TENON_RECORD;
    size_t count = 0;
    const tenon_value *names = tenon_field_names_of(value, &count);
    const tenon_value *elements = tenon_elements_of(value, &count);
    tenon_value key, member;
    tenon_walk walk = {{0}};
    const char *fault = NULL;

    if (depth > MAX_NESTING || !tenon_has_stack())
        return "a result is cyclic, or nests too deeply for JSON";
    sqlite3_str_appendchar(json, 1, is_object ? '{' : '[');
    for (size_t i = 0; i < count && !fault; i++)
        fault = append_item(json, i, names ? &names[i] : NULL, elements[i], depth);
    for (size_t i = 0; !fault && tenon_next_member(value, &walk, &key, &member); i++)
        fault = append_item(json, i, is_object ? &key : NULL, is_object ? member : key, depth);
    sqlite3_str_appendchar(json, 1, is_object ? '}' : ']');
    return fault;
}

const char *append_json(sqlite3_str *json, tenon_value value, int depth)
{
    /* Shared parts are written again each time, so a small structure can make endless text. */
    if (sqlite3_str_errcode(json) != SQLITE_OK)
        return "a result is too large";

    switch (tenon_type_of(value)) {
    case TENON_NULL:
    case TENON_YES:
        sqlite3_str_appendall(json, value.dword == TENON_YES ? "true" : "null");
        return NULL;
    case TENON_INTEGER:
    case TENON_LARGE_INTEGER:
    case TENON_REAL:
        return append_string(json, value, false);
    case TENON_LIST:
    case TENON_SET:
    case TENON_TABLE:
    case TENON_RECORD:
        return append_structure(json, value, depth + 1);
    default:
        return append_string(json, value, true);
    }
}
