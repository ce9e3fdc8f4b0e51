/* Converts Lua values for the runtime. */
#include "hosts/lua/host.h"

bool read_other_scalar(lua_State *L, int index, tenon_kind kind, tenon_value *out)
{
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        *out = tenon_from_real(lua_tonumber(L, index));
        return true;
    case LUA_TNIL:
        *out = tenon_null();
        return true;
    case LUA_TLIGHTUSERDATA:
        *out = tenon_null();
        return is_null(L, index);
    case LUA_TBOOLEAN:
        *out = tenon_boolean_for(kind, lua_toboolean(L, index));
        return true;
    case LUA_TUSERDATA:
        return read_proxy(L, index, out);
    default:
        return false;
    }
}

static bool read_string(lua_State *L, int index, tenon_kind kind, tenon_value *out)
{
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);

    return tenon_text_for(kind, bytes, length, out);
}

bool read_atom(lua_State *L, int index, tenon_value *out)
{
    return lua_type(L, index) == LUA_TSTRING ? read_string(L, index, TENON_KIND_ANY, out)
                                             : read_scalar(L, index, TENON_KIND_ANY, out);
}

/* A number, or a string that stays Lua's. No two keys of a table are the same as these. */
static TENON_ALWAYS_INLINE bool borrow_key(lua_State *L, int index, tenon_value *out)
{
    int type = lua_type(L, index);
    size_t length;

    if (type == LUA_TNUMBER)
        return read_scalar(L, index, TENON_KIND_ANY, out);
    if (type != LUA_TSTRING)
        return false;

    const char *bytes = lua_tolstring(L, index, &length);

    *out = tenon_slot((intptr_t)length, (intptr_t)bytes);
    return true;
}

static TENON_ALWAYS_INLINE bool borrow_value(lua_State *L, int index, tenon_value *out)
{
    if (TENON_LIKELY(lua_isinteger(L, index))) {
        *out = tenon_from_integer(lua_tointeger(L, index));
        return true;
    }
    return borrow_key(L, index, out) || (lua_type(L, index) != LUA_TUSERDATA &&
                                         read_other_scalar(L, index, TENON_KIND_ANY, out));
}

enum { BATCH = 256 };

/* Goes on from the key on top of the stack, which follows `done` parts. It gives BATCH, and leaves
 * the latest key; or fewer, at the end; or -1, for a table that is not the usual one. */
static int borrow_batch(lua_State *L, int index, bool is_list, lua_Integer done, tenon_value *parts)
{
    int count = 0;

    for (; count < BATCH && lua_next(L, index); lua_pop(L, 1))
        if (!(is_list ? lua_isinteger(L, -2) && lua_tointeger(L, -2) == done + count + 1
                      : borrow_key(L, -2, &parts[count++])) ||
            !borrow_value(L, -1, &parts[count++])) {
            lua_pop(L, 2);
            return -1;
        }
    return count;
}

static size_t count_later_keys(lua_State *L, int index)
{
    size_t count = 0;

    for (lua_pushvalue(L, -1); lua_next(L, index); lua_pop(L, 1))
        count++;
    return count;
}

/* Reads the usual table: one of plain values, with either no element 1, or keys that come as 1,
 * 2, 3. One that is less than a batch needs no copier. */
static TENON_NOINLINE bool read_plain_table(lua_State *L, int index, tenon_kind kind,
                                            tenon_value *out)
{
    enum { MOST_ROOM = 1 << 16 }; /* A table with holes may give any length. */
    size_t length = lua_rawlen(L, index);
    bool is_list = length > 0 && kind != TENON_KIND_TABLE;
    tenon_type type = is_list ? TENON_LIST : TENON_TABLE;
    tenon_value parts[BATCH];
    tenon_copier copier;

    lua_pushnil(L);

    int count = borrow_batch(L, index, is_list, 0, parts);

    if (count <= 0)
        return false;
    if (count < BATCH)
        return tenon_from_plain(type, parts, (size_t)count, out);

    size_t room = is_list ? (length < MOST_ROOM ? length : MOST_ROOM)
                          : BATCH / 2 + count_later_keys(L, index);

    tenon_begin_copy(&copier);

    bool is_put = tenon_copy_in(&copier, L, type, room, out) && tenon_next_container(&copier);

    for (lua_Integer done = BATCH;; done += BATCH) {
        is_put = is_put && tenon_put_plain(&copier, parts, (size_t)count);
        if (count < BATCH)
            return is_put;
        if ((count = borrow_batch(L, index, is_list, done, parts)) < 0)
            return false;
    }
}

bool read_flat(lua_State *L, int index, tenon_kind kind, tenon_value *out)
{
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        return read_string(L, index, kind, out);
    case LUA_TTABLE:
        return kind != TENON_KIND_SET && !remembered_length(L, index) &&
               read_plain_table(L, index, kind, out);
    default:
        return read_scalar(L, index, kind, out);
    }
}

/* Whether the table's keys are exactly 1 to `length`, but for the nulls that it was given with. */
static bool is_sequence(lua_State *L, int index, lua_Integer length)
{
    lua_Integer keys = 0;

    for (lua_pushnil(L); lua_next(L, index); keys++) {
        lua_pop(L, 1);
        if (!lua_isinteger(L, -1) || lua_tointeger(L, -1) < 1 || lua_tointeger(L, -1) > length) {
            lua_pop(L, 1);
            return false;
        }
    }
    return keys == length || remembered_length(L, index);
}

bool ends_at(lua_State *L, int index, lua_Integer length)
{
    /* lua_next() raises if it is given a key that is not there. */
    if (length == 0 || remembered_length(L, index))
        return is_sequence(L, index, length);
    lua_pushinteger(L, length);
    if (!lua_next(L, index))
        return true;
    lua_pop(L, 2);
    return is_sequence(L, index, length);
}

const char *describe_foreign(lua_State *L, int index)
{
    return is_dead_proxy(L, index)  ? "a value that Lua has already finalised"
           : lua_isthread(L, index) ? "a thread"
                                    : "a userdata";
}

/* Whether every value in the table is true, which is how Lua writes a set. */
static bool is_set(lua_State *L, int index)
{
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (!lua_isboolean(L, -1) || !lua_toboolean(L, -1)) {
            lua_pop(L, 2);
            return false;
        }
    return true;
}

/* One Lua table may be written for any of the three, so the parameter has the first say. */
static bool read_table(struct copier *copier, int index, tenon_kind kind, tenon_value *out)
{
    lua_State *L = copier->L;
    size_t length = (size_t)length_of(L, index);
    tenon_type type = kind == TENON_KIND_TABLE                     ? TENON_TABLE
                      : kind == TENON_KIND_SET && is_set(L, index) ? TENON_SET
                      : is_sequence(L, index, (lua_Integer)length) ? TENON_LIST
                                                                   : TENON_TABLE;

    return tenon_copy_in(&copier->pairs, keep_table(copier, index), type,
                         type == TENON_LIST ? length : 0, out);
}

/* These give false with the runtime's latest error set. `index` is not relative. */
static bool read_part(struct copier *copier, int index, tenon_kind kind, tenon_value *out)
{
    lua_State *L = copier->L;

    if (lua_istable(L, index))
        return tenon_copied_in(&copier->pairs, lua_topointer(L, index), out) ||
               read_table(copier, index, kind, out);
    if (lua_type(L, index) == LUA_TSTRING)
        return read_string(L, index, kind, out);
    if (lua_isfunction(L, index)) {
        if (!read_function(L, index, out))
            *out = wrap_function(L, index);
        return true;
    }
    return read_scalar(L, index, kind, out) || tenon_refuse_value(describe_foreign(L, index));
}

static bool put(struct copier *copier, int index)
{
    tenon_value part;

    return read_part(copier, index, TENON_KIND_ANY, &part) && tenon_put(&copier->pairs, &part);
}

/* Those of the table on top of the stack, which is at `table`. */
static bool put_parts(struct copier *copier, int table)
{
    lua_State *L = copier->L;
    intptr_t type = copier->pairs.structure.dword;
    bool is_put = true;

    if (type == TENON_LIST)
        for (lua_Integer i = 1, length = remembered_length(L, table);
             is_put && (lua_rawgeti(L, table, i) != LUA_TNIL || i <= length); i++, lua_pop(L, 1))
            is_put = put(copier, table + 1);
    else
        for (lua_pushnil(L); is_put && lua_next(L, table); lua_pop(L, 1))
            is_put = put(copier, table + 1) && (type == TENON_SET || put(copier, table + 2));
    lua_settop(L, table - 1);
    return is_put && tenon_flush(&copier->pairs);
}

tenon_value read_argument(lua_State *L, int index, const tenon_signature *signature, int position)
{
    struct copier copier;
    tenon_value whole;

    index = lua_absindex(L, index);
    begin_copy(&copier, L);
    lua_pushvalue(L, index);

    bool read = read_part(&copier, index, tenon_kind_at(signature, position), &whole);

    for (const void *table; read && (table = tenon_next_container(&copier.pairs));) {
        push_kept_table(&copier, table);
        read = put_parts(&copier, lua_gettop(L));
    }
    if (!read) {
        tenon_blame_argument(signature, position);
        raise_latest_error(L);
    }
    lua_pop(L, 2);
    return whole;
}
