/* require("tenon"). */
#include <string.h>

#include "hosts/lua/host.h"

static const char *check_name(lua_State *L, int index)
{
    size_t length;
    const char *name = luaL_checklstring(L, index, &length);

    luaL_argcheck(L, strlen(name) == length, index, "the name contains a zero byte");
    return name;
}

static void push_lookup(lua_State *L, const tenon_library *library, const char *name)
{
    tenon_value function;

    bool is_found = tenon_lookup(library, name, &function);

    if (!is_found && !TENON_HAS_HEAP)
        luaL_error(L, "Symbol '%s' not found in library %s", name,
                   tenon_contents_of(library)->path);
    if (!is_found)
        raise_latest_error(L);
    push_function(L, function);
}

static int look_up(lua_State *L)
{
    push_lookup(L, lua_touserdata(L, 1), check_name(L, 2));

    const struct callee *callee = (lua_getupvalue(L, -1, CALLEE), lua_touserdata(L, -1));
    const char *why =
        callee->signature ? tenon_why_left_out(callee->signature, TENON_IN_LUA) : NULL;

    lua_pop(L, 1);
    if (why)
        raise_error(
            L, &(tenon_error){.message = lua_pushfstring(L, "%s %s", lua_tostring(L, 2), why)});
    return 1;
}

/* Only a name that the table lacks gets here, so this raises the error that says why. */
static int index_library(lua_State *L)
{
    return run_locked(L, look_up, lua_touserdata(L, lua_upvalueindex(1)), 2);
}

/* Adds to the table on top of the stack. A constructor has its type's name too. */
static void add_function(lua_State *L, const tenon_library *library, const tenon_function *function)
{
    const tenon_signature *signature = tenon_own_signature(function);

    if (signature && tenon_why_left_out(signature, TENON_IN_LUA))
        return;
    push_lookup(L, library, function->name);
    if (signature && signature->role == TENON_ROLE_CONSTANT)
        lua_call(L, 0, 1);
    if (signature && signature->role == TENON_ROLE_CONSTRUCTOR) {
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, signature->result.handle->name);
    }
    lua_setfield(L, -2, function->name);
}

void push_library(lua_State *L, const tenon_library *library)
{
    const tenon_contents *contents = tenon_contents_of(library);

    lua_createtable(L, 0, (int)contents->n_functions);
    for (size_t i = 0; i < contents->n_functions; i++)
        add_function(L, library, contents->functions[i]);
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)library);
    lua_pushcclosure(L, index_library, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static int open_library(lua_State *L)
{
    tenon_library *library = tenon_load(lua_tostring(L, 2));

    if (!library) {
        lua_pushnil(L);
        lua_pushstring(L, tenon_last_error()->message);
        return 2;
    }

    push_library(L, library);
    return 1;
}

static int load(lua_State *L)
{
    check_name(L, 1);
    return run_locked(L, open_library, NULL, 1);
}

static int fill_object(lua_State *L)
{
    tenon_value object;

    if (tenon_call(read_value(L, 2), NULL, 0, &object) != TENON_RESULT)
        return raise_latest_error(L);
    for (lua_pushnil(L); lua_next(L, 3); lua_pop(L, 1)) {
        tenon_value value = read_value(L, -1);
        tenon_value *variable =
            lua_type(L, -2) == LUA_TSTRING ? tenon_variable_of(object, lua_tostring(L, -2)) : NULL;

        if (!variable)
            return luaL_error(L, "the class has no variable %s", luaL_tolstring(L, -2, NULL));
        *variable = value;
    }
    push_value(L, object);
    return 1;
}

/* The upvalues are the class, and the table of its variables' first values. */
static int new_object(lua_State *L)
{
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    return run_locked(L, fill_object, NULL, 1);
}

static int define_class(lua_State *L)
{
    enum { NAME = 2, VARIABLES, MAX_VARIABLES = 256 };
    const char *names[MAX_VARIABLES];
    int count = 0;
    tenon_value class;

    for (lua_pushnil(L); lua_next(L, VARIABLES); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || count == MAX_VARIABLES)
            return luaL_error(L, "a class has up to %d variables, named by strings", MAX_VARIABLES);
        names[count++] = lua_tostring(L, -2);
    }
    if (!tenon_bind_class(lua_touserdata(L, 1), lua_tostring(L, NAME), names, count, &class))
        return raise_latest_error(L);
    push_proxy(L, class);
    lua_pushvalue(L, VARIABLES);
    lua_pushcclosure(L, new_object, 2);
    return 1;
}

static int bind_class(lua_State *L)
{
    check_name(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_argexpected(L,
                     luaL_getmetafield(L, 1, "__index") && lua_tocfunction(L, -1) == index_library,
                     1, "library");
    lua_getupvalue(L, -1, 1);

    void *library = lua_touserdata(L, -1);

    lua_settop(L, 3);
    return run_locked(L, define_class, library, 2);
}

static int collect(lua_State *L)
{
    collect_everything(L);
    return 0;
}

TENON_EXPORT int luaopen_tenon(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"load", load}, {"bind_class", bind_class}, {"collect", collect}, {NULL, NULL}};

    luaL_newlib(L, functions);
    open_bridge(L);
    push_null(L);
    lua_setfield(L, -2, "null");
    lua_pushstring(L, tenon_version());
    lua_setfield(L, -2, "version");
    return 1;
}
