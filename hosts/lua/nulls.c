/* Null is nil, so that it goes back as null. This is for the places where nil would lose something.
 *
 * A list that has a null in it gets a metatable that remembers its length. As a loop's first value,
 * or a table's key or value, null is `tenon.null`. */
#include "hosts/lua/host.h"

static const char length_key, metatables_key;

lua_Integer remembered_length(lua_State *L, int index)
{
    if (!lua_getmetatable(L, index))
        return 0;
    lua_rawgetp(L, -1, &length_key);

    lua_Integer length = lua_tointeger(L, -1);

    lua_pop(L, 2);
    return length;
}

static bool has_element(lua_State *L, int index, lua_Integer position)
{
    bool has = lua_rawgeti(L, index, position) != LUA_TNIL;

    lua_pop(L, 1);
    return has;
}

lua_Integer length_of(lua_State *L, int index)
{
    lua_Integer length = remembered_length(L, index), step = 1;

    if (length == 0)
        return (lua_Integer)lua_rawlen(L, index);

    /* The program may have added any number at the end. */
    for (; step < INT_MAX && has_element(L, index, length + step); step *= 2)
        length += step;
    while ((step /= 2) > 0)
        length += has_element(L, index, length + step) ? step : 0;
    return length;
}

static int measure_list(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushinteger(L, length_of(L, 1));
    return 1;
}

static int next_element(lua_State *L)
{
    lua_Integer previous = luaL_checkinteger(L, 2);

    if (previous >= luaL_len(L, 1))
        return 0;
    lua_pushinteger(L, previous + 1);
    lua_geti(L, 1, previous + 1);
    return 2;
}

int pair_elements(lua_State *L)
{
    lua_pushcfunction(L, next_element);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return 3;
}

void remember_length(lua_State *L, lua_Integer length)
{
    static const luaL_Reg metamethods[] = {
        {"__len", measure_list}, {"__pairs", pair_elements}, {NULL, NULL}};

    push_cache(L, &metatables_key, true);
    if (lua_rawgeti(L, -1, length) == LUA_TNIL) {
        lua_pop(L, 1);
        luaL_newlib(L, metamethods);
        lua_pushinteger(L, length);
        lua_rawsetp(L, -2, &length_key);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, length);
    }
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
}

void replace_nil(lua_State *L, int index)
{
    if (!lua_isnil(L, index))
        return;
    index = lua_absindex(L, index);
    push_null(L);
    lua_replace(L, index);
}
