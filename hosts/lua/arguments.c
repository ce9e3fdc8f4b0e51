/* Converts Lua values for the runtime. A table is copied, and the copy has the same sharing and
 * cycles. Each part is stored in its parent as soon as it is made, which is what keeps it alive. */
#include <string.h>

#include "hosts/lua/host.h"

bool read_other_scalar(lua_State *L, int index, tenon_value *out)
{
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        *out = tenon_from_real(lua_tonumber(L, index));
        return true;
    case LUA_TNIL:
    case LUA_TBOOLEAN:
        *out = lua_toboolean(L, index) ? tenon_yes() : tenon_null();
        return true;
    case LUA_TUSERDATA:
        return read_proxy(L, index, out);
    default:
        return false;
    }
}

static bool read_string(lua_State *L, int index, tenon_value *out)
{
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);

    return tenon_from_bytes(bytes, length, out);
}

bool read_atom(lua_State *L, int index, tenon_value *out)
{
    return lua_type(L, index) == LUA_TSTRING ? read_string(L, index, out)
                                             : read_scalar(L, index, out);
}

/* Reads the usual table in one pass: one that has only atoms, and whose keys come as 1, 2, 3. */
static bool read_sequence_of_atoms(lua_State *L, int index, tenon_value *out)
{
    enum { MOST_ROOM = 1 << 16 }; /* A table with holes may give any length. */
    size_t length = lua_rawlen(L, index);
    lua_Integer count = 0;
    tenon_value list, element;

    if (length == 0 ||
        !tenon_new_structure(TENON_LIST, length < MOST_ROOM ? length : MOST_ROOM, &list))
        return false;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) != ++count ||
            !(read_scalar(L, -1, &element) || read_atom(L, -1, &element)) ||
            !tenon_add(list, element)) {
            lua_pop(L, 2);
            return false;
        }
    }
    tenon_copy(out, &list);
    return true;
}

static bool converts_to(const tenon_parameter *parameter, const char *kind)
{
    return parameter && parameter->conversion && parameter->conversion[0] == kind[0] &&
           strcmp(parameter->conversion, kind) == 0;
}

bool read_flat(lua_State *L, int index, const tenon_parameter *parameter, tenon_value *out)
{
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        return read_string(L, index, out);
    case LUA_TTABLE:
        /* A sequence of `true` is also how a set of 1 to n is written. */
        return !converts_to(parameter, "table") && !converts_to(parameter, "set") &&
               read_sequence_of_atoms(L, index, out);
    default:
        return read_scalar(L, index, out);
    }
}

struct reader {
    lua_State *L;
    const tenon_parameter *parameter; /* The one that the whole value is for, or NULL. */
    int depth;

    /* The outermost table is apart, so that a flat one needs no more than this. */
    int outermost;
    tenon_value outermost_copy;

    int seen; /* A Lua table, from each other table met to its place in `copies`; or nil. */
    tenon_value copies; /* A list, so that a key still being converted is kept alive too. */
};

static void check(lua_State *L, bool succeeded)
{
    if (!succeeded)
        raise_latest_error(L);
}

/* Whether the table's keys are exactly 1 to `length`. */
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
    return keys == length;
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
static tenon_type choose_type(const struct reader *reader, int index, lua_Integer length)
{
    if (reader->depth == 1 && converts_to(reader->parameter, "table"))
        return TENON_TABLE;
    if (reader->depth == 1 && converts_to(reader->parameter, "set") && is_set(reader->L, index))
        return TENON_SET;
    return is_sequence(reader->L, index, length) ? TENON_LIST : TENON_TABLE;
}

static bool recall(struct reader *reader, int index, tenon_value *copy)
{
    lua_State *L = reader->L;
    size_t count;

    if (lua_rawequal(L, index, reader->outermost)) {
        *copy = reader->outermost_copy;
        return true;
    }
    if (lua_isnil(L, reader->seen)) {
        check(L, tenon_new_structure(TENON_LIST, 0, &reader->copies));
        lua_newtable(L);
        lua_replace(L, reader->seen);
    }
    lua_pushvalue(L, index);

    bool found = lua_rawget(L, reader->seen) != LUA_TNIL;

    if (found)
        *copy = tenon_elements_of(reader->copies, &count)[lua_tointeger(L, -1)];
    lua_pop(L, 1);
    return found;
}

static void remember(struct reader *reader, int index, tenon_value copy)
{
    lua_State *L = reader->L;
    size_t count;

    if (index == reader->outermost) {
        reader->outermost_copy = copy;
        return;
    }
    tenon_elements_of(reader->copies, &count);
    check(L, tenon_add(reader->copies, copy));
    lua_pushvalue(L, index);
    lua_pushinteger(L, (lua_Integer)count);
    lua_rawset(L, reader->seen);
}

static tenon_value read_part(struct reader *reader, int index);

static tenon_value read_table(struct reader *reader, int index)
{
    lua_State *L = reader->L;
    lua_Integer length = (lua_Integer)lua_rawlen(L, index);
    tenon_value copy;

    luaL_checkstack(L, 8, NULL);
    if (reader->depth > 0 && recall(reader, index, &copy))
        return copy;
    check_depth(L, reader->depth);
    if (read_flat(L, index, reader->depth == 0 ? reader->parameter : NULL, &copy)) {
        remember(reader, index, copy);
        return copy;
    }
    reader->depth++;

    tenon_type type = choose_type(reader, index, length);

    check(L, tenon_new_structure(type, type == TENON_LIST ? (size_t)length : 0, &copy));
    remember(reader, index, copy);
    if (type == TENON_LIST) {
        for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
            lua_rawgeti(L, index, i);
            check(L, tenon_add(copy, read_part(reader, -1)));
        }
    } else {
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
            tenon_value key = read_part(reader, -2);

            check(L, type == TENON_SET ? tenon_add(copy, key)
                                       : tenon_store(copy, key, read_part(reader, -1)));
        }
    }
    reader->depth--;
    return copy;
}

static tenon_value read_part(struct reader *reader, int index)
{
    lua_State *L = reader->L;
    tenon_value value = tenon_null();

    if (read_atom(L, index, &value))
        return value;
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TFUNCTION)
        return read_function(L, index, &value) ? value : wrap_function(L, index);
    if (lua_type(L, index) == LUA_TSTRING)
        raise_latest_error(L);
    if (is_dead_proxy(L, index))
        luaL_error(L, "cannot use a value that Lua has already finalised");
    if (!lua_istable(L, index))
        luaL_error(L, "cannot pass a %s to a plugin", luaL_typename(L, index));
    return read_table(reader, index);
}

tenon_value read_value(lua_State *L, int index, const tenon_parameter *parameter)
{
    tenon_value value;

    if (read_scalar(L, index, &value))
        return value;
    index = lua_absindex(L, index);
    luaL_checkstack(L, 8, NULL);
    lua_pushnil(L);
    value = read_part(
        &(struct reader){.L = L, .parameter = parameter, .outermost = index, .seen = lua_gettop(L)},
        index);
    lua_pop(L, 1);
    return value;
}
