/* The arguments of a table-valued call, kept for as long as its rows last. */
#include "hosts/sqlite/host.h"

bool keep_argument(struct argument *kept, sqlite3_value *value)
{
    if (!(kept->is_integer = sqlite3_value_type(value) == SQLITE_INTEGER))
        return (kept->other = sqlite3_value_dup(value)) != NULL;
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
    else if (kept->other)
        sqlite3_result_value(context, kept->other);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

uint64_t hash_argument(const struct argument *kept, uint64_t earlier)
{
    if (kept->is_integer)
        return mix(mix(earlier, SQLITE_INTEGER), (uint64_t)kept->integer);

    sqlite3_value *value = kept->other;
    int type = value ? sqlite3_value_type(value) : SQLITE_NULL;
    uint64_t hash = mix(earlier, (uint64_t)type);

    if (type == SQLITE_FLOAT)
        return mix(hash, (uint64_t)tenon_from_real(sqlite3_value_double(value)).vword.integer);
    if (type != SQLITE_NULL) {
        const unsigned char *bytes =
            type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);

        for (int i = sqlite3_value_bytes(value); bytes && i-- > 0;)
            hash = mix(hash, bytes[i]);
    }
    return hash;
}
