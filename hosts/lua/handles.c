/* What a class's instances can do in Lua: methods, and a handle's properties, length, indexing and
 * iteration. */
#include "hosts/lua/host.h"

/* Calls the upvalue with the instance alone. Lua passes __len and __close something more. */
static int call_on_self(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

/* The upvalues of index_instance(). The last two are nil and false if it has no index. */
enum { METHODS = 1, PROPERTIES, INDEX, COUNTS };

static int index_instance(lua_State *L)
{
    lua_settop(L, 2);
    if (lua_type(L, 2) == LUA_TSTRING) {
        lua_pushvalue(L, 2);
        if (lua_rawget(L, lua_upvalueindex(METHODS)) != LUA_TNIL)
            return 1;
        lua_pushvalue(L, 2);
        if (lua_rawget(L, lua_upvalueindex(PROPERTIES)) != LUA_TNIL) {
            lua_pushvalue(L, 1);
            lua_call(L, 1, 1);
            return 1;
        }
    }
    if (lua_isnil(L, lua_upvalueindex(INDEX)))
        return 0;
    lua_pushvalue(L, lua_upvalueindex(INDEX));
    lua_pushvalue(L, 1);
    if (lua_toboolean(L, lua_upvalueindex(COUNTS))) {
        lua_Integer position = lua_type(L, 2) == LUA_TNUMBER ? lua_tointeger(L, 2) : 0;

        if (position < 1)
            return 0;
        lua_pushinteger(L, position - 1);
    } else {
        lua_pushvalue(L, 2);
    }
    lua_call(L, 2, 1);
    return 1;
}

static int refuse_assignment(lua_State *L)
{
    lua_settop(L, 3);
    luaL_getmetafield(L, 1, "__name");
    return luaL_error(L, "cannot assign to '%s' of a %s, which is read-only",
                      luaL_tolstring(L, 2, NULL), lua_tostring(L, 4));
}

/* The upvalue is an iterator's function, whose results this numbers. */
static int next_numbered(lua_State *L)
{
    lua_pushinteger(L, lua_tointeger(L, 2) % LUA_MAXINTEGER + 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1))
        return 0;
    if (is_null(L, -1)) {
        lua_pushnil(L);
        lua_replace(L, -2);
    }
    return 2;
}

/* The upvalues are the method that generates, and whether its columns are pairs already. */
static int pair_results(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 4);
    if (!lua_toboolean(L, lua_upvalueindex(2))) {
        lua_pushvalue(L, -4);
        lua_pushcclosure(L, next_numbered, 1);
        lua_replace(L, -5);
    }
    return 4;
}

/* The method is on top of the stack. The upvalues of index_instance() follow the metatable. */
static void add_role(lua_State *L, int metatable, const tenon_signature *method)
{
    lua_pushvalue(L, -1);
    switch (method->role) {
    case TENON_ROLE_LENGTH:
        lua_pushcclosure(L, call_on_self, 1);
        lua_setfield(L, metatable, "__len");
        break;
    case TENON_ROLE_INDEX:
        lua_replace(L, metatable + INDEX);
        lua_pushboolean(L, tenon_is_counting_kind(tenon_kind_at(method, 1)));
        lua_replace(L, metatable + COUNTS);
        break;
    case TENON_ROLE_ITERATOR:
        lua_pushboolean(L, method->function->n_columns > 1);
        lua_pushcclosure(L, pair_results, 2);
        lua_setfield(L, metatable, "__pairs");
        break;
    default:
        lua_pop(L, 1);
    }
}

void add_members(lua_State *L, tenon_value class)
{
    int metatable = lua_gettop(L);
    bool has_properties = false;
    tenon_value name, method;

    luaL_checkstack(L, LUA_MINSTACK, NULL);
    push_value(L, tenon_class_name(class));
    lua_setfield(L, metatable, "__name");
    lua_pushcfunction(L, refuse_assignment);
    lua_setfield(L, metatable, "__newindex");
    lua_newtable(L);
    lua_newtable(L);
    lua_settop(L, metatable + COUNTS);
    for (size_t position = 0; tenon_next_method(class, &position, &name, &method);) {
        const tenon_signature *signature = tenon_own_signature(tenon_function_of(method));
        bool is_property = signature && signature->role == TENON_ROLE_PROPERTY;

        push_value(L, name);
        push_value(L, method);
        if (signature)
            add_role(L, metatable, signature);
        lua_rawset(L, metatable + (is_property ? PROPERTIES : METHODS));
        has_properties |= is_property;
    }
    if (lua_getfield(L, metatable + METHODS, "close") != LUA_TNIL) {
        lua_pushcclosure(L, close_proxy, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, metatable + METHODS, "close");
        lua_pushcclosure(L, call_on_self, 1);
        lua_setfield(L, metatable, "__close");
    }
    if (lua_toboolean(L, metatable + COUNTS) && lua_getfield(L, metatable, "__len") != LUA_TNIL &&
        lua_getfield(L, metatable, "__pairs") == LUA_TNIL) {
        lua_pushcfunction(L, pair_elements);
        lua_setfield(L, metatable, "__pairs");
    }

    /* A table is much the quicker, if methods are all there is. */
    if (has_properties || !lua_isnil(L, metatable + INDEX)) {
        lua_settop(L, metatable + COUNTS);
        lua_pushcclosure(L, index_instance, COUNTS);
    } else {
        lua_settop(L, metatable + METHODS);
    }
    lua_setfield(L, metatable, "__index");
}
