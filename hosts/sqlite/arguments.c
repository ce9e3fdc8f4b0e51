/* The arguments of a table-valued call, kept for as long as its rows last. */
#include <string.h>

#include "hosts/sqlite/host.h"

bool keep_argument(struct argument *kept, sqlite3_value *value)
{
    if (!(kept->is_integer = sqlite3_value_type(value) == SQLITE_INTEGER)) {
        kept->integer = (sqlite3_int64)origin_of(value);
        return (kept->other = sqlite3_value_dup(value)) != NULL;
    }
    kept->integer = sqlite3_value_int64(value);
    return true;
}

void forget_argument(struct argument *kept)
{
    if (kept->other)
        sqlite3_value_free(kept->other);
    *kept = (struct argument){0};
}

void give_argument(sqlite3_context *context, const struct argument *kept)
{
    if (kept->is_integer)
        sqlite3_result_int64(context, kept->integer);
    else if (kept->integer) /* It would equal nothing, and rows would be lost in silence. */
        sqlite3_result_error(context, "a table's handle argument cannot be read or compared", -1);
    else if (kept->other)
        sqlite3_result_value(context, kept->other);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint64_t hash_value(sqlite3_value *value, uint64_t earlier)
{
    int type = sqlite3_value_type(value);
    uint64_t hash = mix(earlier, (uint64_t)type);

    if (type == SQLITE_NULL)
        return mix(hash, origin_of(value));
    if (type == SQLITE_INTEGER)
        return mix(hash, (uint64_t)sqlite3_value_int64(value));
    if (type == SQLITE_FLOAT)
        return mix(hash, (uint64_t)tenon_from_real(sqlite3_value_double(value)).vword.integer);

    const char *bytes = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    size_t left = bytes ? (size_t)sqlite3_value_bytes(value) : 0;
    uint64_t part;

    for (hash = mix(hash, left); left >= sizeof part; hash = mix(hash, part))
        memcpy(&part, bytes + (left -= sizeof part), sizeof part);
    while (left > 0)
        hash = mix(hash, (uint64_t)bytes[--left]);
    return hash;
}

uint64_t hash_argument(const struct argument *kept, uint64_t earlier)
{
    if (kept->other && sqlite3_value_type(kept->other) != SQLITE_NULL)
        return hash_value(kept->other, earlier);
    return mix(mix(earlier, kept->is_integer ? SQLITE_INTEGER : SQLITE_NULL),
               (uint64_t)kept->integer);
}

uint64_t hash_call(const struct call *call)
{
    uint64_t hash = mix(0, (uintptr_t)call->routine->function);

    for (int i = 0; i < call->argc; i++)
        hash = hash_value(call->argv[i], hash);
    return hash;
}
