/* Userdata for the values that are used by reference: handles and objects, above all.
 *
 * A value has one proxy at a time, so proxies compare, and index tables, as the values do. Each
 * class has a metatable, whose __index is the table of its methods. */
#include "hosts/lua/host.h"

struct proxy {
    const void *signature; /* Tells a proxy from any other userdata, faster than its metatable. */
    tenon_value value;
    tenon_ref *ref; /* NULL once the proxy has been finalised. */
};

static const char signature, proxies_key, metatables_key;

static struct proxy *to_proxy(lua_State *L, int index)
{
    struct proxy *proxy = lua_touserdata(L, index);

    /* A light userdata has no length. */
    return proxy && lua_rawlen(L, index) == sizeof *proxy && proxy->signature == &signature ? proxy
                                                                                            : NULL;
}

bool read_proxy(lua_State *L, int index, tenon_value *out)
{
    const struct proxy *proxy = to_proxy(L, index);

    if (!proxy || !proxy->ref)
        return false;
    *out = proxy->value;
    return true;
}

bool is_dead_proxy(lua_State *L, int index)
{
    const struct proxy *proxy = to_proxy(L, index);

    return proxy && !proxy->ref;
}

const tenon_ref *ref_of_proxy(lua_State *L, int index)
{
    return to_proxy(L, index)->ref;
}

static int release_proxy(lua_State *L)
{
    struct proxy *proxy = to_proxy(L, 1);

    if (proxy) {
        tenon_ref *ref = proxy->ref;

        proxy->ref = NULL;
        tenon_ref_drop(ref);
        forget_released(L);
    }
    return 0;
}

static int push_image(lua_State *L)
{
    tenon_value image;

    if (!tenon_to_image(read_value(L, 2), &image))
        return raise_latest_error(L);
    push_value(L, image);
    return 1;
}

static int proxy_to_string(lua_State *L)
{
    return run_locked(L, push_image, NULL, 1);
}

/* Lua passes __close the error in flight too, which `close` has no parameter for. */
static int close_proxy(lua_State *L)
{
    lua_getfield(L, 1, "close");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 0);
    return 0;
}

void push_weak_table(lua_State *L)
{
    lua_newtable(L);
    if (luaL_newmetatable(L, "tenon.weak")) {
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
    }
    lua_setmetatable(L, -2);
}

/* Pushes the table that the registry has under `key`, making it first if need be. */
static void push_cache(lua_State *L, const void *key, bool is_weak)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    if (is_weak)
        push_weak_table(L);
    else
        lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void push_proxies(lua_State *L)
{
    push_cache(L, &proxies_key, true);
}

static void add_methods(lua_State *L, tenon_value class)
{
    tenon_value name, method;

    push_value(L, tenon_class_name(class));
    lua_setfield(L, -2, "__name");
    lua_newtable(L);
    for (size_t position = 0; tenon_next_method(class, &position, &name, &method);) {
        push_value(L, name);
        push_value(L, method);
        lua_rawset(L, -3);
    }
    if (lua_getfield(L, -1, "close") != LUA_TNIL) {
        lua_pushcfunction(L, close_proxy);
        lua_setfield(L, -4, "__close");
    }
    lua_pop(L, 1);
    lua_setfield(L, -2, "__index");
}

static void push_metatable(lua_State *L, tenon_value class)
{
    static const luaL_Reg metamethods[] = {
        {"__gc", release_proxy}, {"__tostring", proxy_to_string}, {NULL, NULL}};

    push_cache(L, &metatables_key, false);
    if (lua_rawgetp(L, -1, tenon_identity_of(class)) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        luaL_setfuncs(L, metamethods, 0);
        if (tenon_type_of(class) == TENON_CLASS)
            add_methods(L, class);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, tenon_identity_of(class));
    }
    lua_remove(L, -2);
}

void push_proxy(lua_State *L, tenon_value value)
{
    luaL_checkstack(L, 8, NULL);
    push_proxies(L);
    if (lua_rawgetp(L, -1, tenon_identity_of(value)) == LUA_TNIL) {
        lua_pop(L, 1);
        pace_by_resources(L);
        pace_by_userdata(L);

        struct proxy *proxy = lua_newuserdatauv(L, sizeof *proxy, 0);

        *proxy = (struct proxy){&signature, value, NULL};
        push_metatable(L, tenon_class_of(value));
        lua_setmetatable(L, -2);
        if (!(proxy->ref = tenon_ref_new(value)))
            raise_latest_error(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, tenon_identity_of(value));
    }
    lua_remove(L, -2);
}
