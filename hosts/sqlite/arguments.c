/* SQL's values, borrowed for a call, or kept for as long as a table's rows or a window last. */
#include <string.h>

#include "hosts/sqlite/host.h"

static bool has_bytes(const struct argument *argument)
{
    return argument->type == SQLITE_TEXT || argument->type == JSON_TEXT ||
           argument->type == SQLITE_BLOB;
}

bool view_argument(sqlite3_value *value, struct argument *out)
{
    switch (out->type = sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        out->integer = sqlite3_value_int64(value);
        return true;
    case SQLITE_FLOAT:
        out->real = sqlite3_value_double(value);
        return true;
    case SQLITE_NULL:
        out->pointer = pointer_in(value);
        return true;
    case SQLITE_TEXT:
        out->bytes = (const char *)sqlite3_value_text(value);
        if (out->bytes && sqlite3_value_subtype(value) == JSON_SUBTYPE)
            out->type = JSON_TEXT;
        break;
    default:
        out->bytes = sqlite3_value_blob(value);
    }

    /* The size comes last, since asking for the bytes may convert the value, and so change that. */
    out->size = (size_t)sqlite3_value_bytes(value);
    if (out->type == SQLITE_BLOB && out->size == 0)
        out->bytes = "";
    return out->bytes != NULL;
}

bool keep_contents(struct argument *argument)
{
    if (argument->type == SQLITE_NULL)
        retain_pointer(argument->pointer);
    if (!has_bytes(argument))
        return true;

    char *copy = sqlite3_malloc64(argument->size + 1);

    if (copy) {
        memcpy(copy, argument->bytes, argument->size);
        copy[argument->size] = '\0';
    }
    return (argument->bytes = copy) != NULL;
}

void forget_contents(struct argument *kept)
{
    if (has_bytes(kept))
        sqlite3_free((char *)kept->bytes);
    else if (kept->type == SQLITE_NULL)
        release_pointer(kept->pointer);
}

size_t size_of_argument(const struct argument *kept)
{
    return sizeof *kept + (has_bytes(kept) ? kept->size : 0);
}

void give_argument(sqlite3_context *context, const struct argument *argument)
{
    if (argument->type == SQLITE_INTEGER)
        sqlite3_result_int64(context, argument->integer);
    else if (argument->type == SQLITE_FLOAT)
        sqlite3_result_double(context, argument->real);
    else if (argument->type == SQLITE_BLOB)
        sqlite3_result_blob64(context, argument->bytes, argument->size, SQLITE_TRANSIENT);
    else if (has_bytes(argument))
        sqlite3_result_text64(context, argument->bytes, argument->size, SQLITE_TRANSIENT,
                              SQLITE_UTF8);
    else if (argument->type == SQLITE_NULL && argument->pointer)
        /* It would equal nothing, and rows would be lost in silence. */
        sqlite3_result_error(context, "a table's handle argument cannot be read or compared", -1);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

uint64_t hash_argument(const struct argument *argument, uint64_t earlier)
{
    uint64_t hash = mix(earlier, (uint64_t)argument->type), part;

    if (argument->type == 0)
        return hash;
    if (argument->type == SQLITE_NULL)
        return mix(hash, origin_of(argument->pointer));
    if (!has_bytes(argument))
        return mix(hash, (uint64_t)argument->integer);

    size_t left = argument->size;

    for (hash = mix(hash, left); left >= sizeof part; hash = mix(hash, part))
        memcpy(&part, argument->bytes + (left -= sizeof part), sizeof part);
    while (left > 0)
        hash = mix(hash, (uint64_t)argument->bytes[--left]);
    return hash;
}
