/* The workloads of lib.r as a Lua C module. */
#include <lauxlib.h>

static int mean(lua_State *L)
{
    lua_pushnumber(L, (luaL_checknumber(L, 1) + luaL_checknumber(L, 2)) / 2);
    return 1;
}

static int shout(lua_State *L)
{
    size_t length;
    luaL_Buffer buffer;
    const char *s = luaL_checklstring(L, 1, &length);
    char *loud = luaL_buffinitsize(L, &buffer, length);
    for (size_t i = 0; i < length; i++)
        loud[i] = (char)(s[i] >= 'a' && s[i] <= 'z' ? s[i] - 'a' + 'A' : s[i]);
    luaL_pushresultsize(&buffer, length);
    return 1;
}

static int split(lua_State *L)
{
    size_t length;
    const char *s = luaL_checklstring(L, 1, &length);
    int room = 0, count = 0;
    for (size_t i = 0; i < length; i++)
        room += s[i] == ' ';
    lua_createtable(L, room, 0);
    for (size_t start = 0, i = 0; i < length; i++) {
        if (s[i] == ' ') {
            lua_pushlstring(L, s + start, i - start);
            lua_rawseti(L, -2, ++count);
            start = i + 1;
        }
    }
    return 1;
}

static int sum_list(lua_State *L)
{
    lua_Integer sum = 0;
    luaL_checktype(L, 1, LUA_TTABLE);
    for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 1); i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, i);
        sum += luaL_checkinteger(L, -1);
    }
    lua_pushinteger(L, sum);
    return 1;
}

static int sum_arguments(lua_State *L)
{
    lua_Integer sum = 0;
    for (int i = lua_gettop(L); i > 0; i--)
        sum += luaL_checkinteger(L, i);
    lua_pushinteger(L, sum);
    return 1;
}

static int sum_values(lua_State *L)
{
    lua_Integer sum = 0;
    luaL_checktype(L, 1, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        sum += luaL_checkinteger(L, -1);
    lua_pushinteger(L, sum);
    return 1;
}

int luaopen_peer_lua(lua_State *L)
{
    static const luaL_Reg functions[] = {{"mean", mean},
                                         {"shout", shout},
                                         {"split", split},
                                         {"sum_list", sum_list},
                                         {"sum_arguments", sum_arguments},
                                         {"sum_values", sum_values},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}
