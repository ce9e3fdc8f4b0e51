/* Small results, copied out of the heap so that the lock can be released before Lua allocates. That
 * costs much less than the protected call which would be needed otherwise. */
#include <string.h>

#include "hosts/lua/host.h"

enum { MOST_VALUES = 64, MOST_BYTES = 1024 };

struct snapshot {
    int count;
    tenon_value values[MOST_VALUES];
    char bytes[MOST_BYTES];
};

static bool take_snapshot(struct snapshot *snapshot, const tenon_value *values, size_t count)
{
    intptr_t used = 0;

    if (count > MOST_VALUES)
        return false;
    snapshot->count = (int)count;
    for (size_t i = 0; i < count; i++) {
        intptr_t length = values[i].dword;

        if (length < TENON_REAL || length > MOST_BYTES - used)
            return false;
        tenon_copy(&snapshot->values[i], &values[i]);
        if (length > 0) {
            TENON_OPAQUE(length); /* Knowing a bound, GCC would use its slowest copy. */
            snapshot->values[i].vword.sptr =
                memcpy(snapshot->bytes + used, values[i].vword.sptr, (size_t)length);
            used += length;
        }
    }
    return true;
}

int push_snapshot(lua_State *L, const tenon_function *function, const tenon_value *result)
{
    struct snapshot snapshot;
    size_t count = 1, n_columns = function ? (size_t)function->n_columns : 0;
    bool is_list = result->dword == TENON_LIST;
    const tenon_value *values = is_list ? tenon_list_elements(*result, &count) : result;

    if ((n_columns > 0 && (!is_list || count != n_columns)) ||
        !take_snapshot(&snapshot, values, count))
        return 0;
    tenon_leave();

    bool is_table = is_list && n_columns == 0, has_null = false;

    if (is_table)
        lua_createtable(L, snapshot.count, 0);
    else if (is_list)
        luaL_checkstack(L, snapshot.count, NULL);
    for (int i = 0; i < snapshot.count; i++) {
        push_atom(L, snapshot.values[i]);
        has_null |= tenon_is_absent(snapshot.values[i]);
        if (is_table)
            lua_rawseti(L, -2, i + 1);
    }
    if (is_table && has_null)
        remember_length(L, snapshot.count);
    return is_table ? 1 : snapshot.count;
}
