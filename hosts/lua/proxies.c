/* Userdata for the values that are used by reference: handles and objects, above all.
 *
 * A value has one proxy at a time, so proxies compare, and index tables, as the values do. Each
 * class has a metatable.
 *
 * A proxy of a counted handle begins with only a count, so the handle is cleaned up as soon as Lua
 * collects the proxy. If it is ever passed as a value, it changes that for a reference, which the
 * runtime's collector can follow through cycles. */
#include "hosts/lua/host.h"

const char proxy_signature;

static const char proxies_key, metatables_key;

static TENON_NOINLINE bool exchange_count(struct proxy *proxy)
{
    void *body = proxy->counted;

    if (!tenon_enter())
        return false;

    /* Adopting it may run cleanups, whose callbacks may get here first. */
    if (tenon_from_counted(body, &proxy->value) && proxy->counted &&
        (proxy->ref = tenon_ref_new(proxy->value))) {
        proxy->counted = NULL;
        tenon_counted_release(body);
    }
    tenon_leave();
    return proxy->ref;
}

bool read_proxy(lua_State *L, int index, tenon_value *out)
{
    struct proxy *proxy = to_proxy(L, index);

    if (!proxy || !(proxy->ref || (proxy->counted && exchange_count(proxy))))
        return false;
    *out = proxy->value;
    return true;
}

bool is_dead_proxy(lua_State *L, int index)
{
    const struct proxy *proxy = to_proxy(L, index);

    return proxy && !is_live_proxy(proxy);
}

const tenon_ref *ref_of_proxy(lua_State *L, int index)
{
    return to_proxy(L, index)->ref;
}

static int release_proxy(lua_State *L)
{
    struct proxy *proxy = to_proxy(L, 1);

    if (proxy && proxy->counted) {
        void *body = proxy->counted;

        proxy->counted = NULL;
        tenon_counted_release(body);
    } else if (proxy) {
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
    if (!TENON_HAS_HEAP) {
        luaL_getmetafield(L, 1, "__name");
        lua_pushfstring(L, "%s: %p", lua_tostring(L, -1), lua_topointer(L, 1));
        return 1;
    }

    return run_locked(L, push_image, NULL, 1);
}

int close_proxy(lua_State *L)
{
    const struct proxy *proxy = to_proxy(L, 1);

    if (!TENON_HAS_HEAP && !(proxy && proxy->counted))
        return luaL_typeerror(L, 1, "handle");
    if (!proxy || !proxy->counted) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_insert(L, 1);
        lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
        return lua_gettop(L);
    }
    if (!tenon_counted_close(proxy->counted)) {
        enter(L);
        return finish_holding(L, TENON_HOLDING | TENON_ERROR, NULL, NULL);
    }
    lua_settop(L, 1);
    return 1;
}

void push_own_metatable(lua_State *L, const luaL_Reg *metamethods)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, metamethods) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, metamethods);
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

void push_cache(lua_State *L, const void *key, bool is_weak)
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

static int make_metatable(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__gc", release_proxy}, {"__tostring", proxy_to_string}, {NULL, NULL}};
    const tenon_value *class = lua_touserdata(L, 1);

    luaL_newlib(L, metamethods);
    if (tenon_type_of(*class) == TENON_CLASS)
        add_members(L, *class);
    return 1;
}

void push_metatable(lua_State *L, tenon_value class)
{
    push_cache(L, &metatables_key, false);
    if (lua_rawgetp(L, -1, tenon_identity_of(class)) == LUA_TNIL) {
        lua_pop(L, 1);
        run_locked(L, make_metatable, &class, lua_gettop(L) + 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, tenon_identity_of(class));
    }
    lua_remove(L, -2);
}

bool find_proxy(lua_State *L, int proxies, tenon_value value)
{
    unsigned number = tenon_number_of(value);

    if ((number ? lua_rawgeti(L, proxies, number)
                : lua_rawgetp(L, proxies, tenon_identity_of(value))) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

/* Pushes the value's proxy, or gives false. It never allocates, unless there has been none yet. */
static bool push_known_proxy(lua_State *L, tenon_value value)
{
    luaL_checkstack(L, 12, NULL);
    push_proxies(L);

    bool is_known = find_proxy(L, -1, value);

    lua_remove(L, is_known ? -2 : -1);
    return is_known;
}

/* `counted` is the handle's body, if it is to be held by a count. */
static void push_new_proxy(lua_State *L, tenon_value value, void *counted)
{
    const tenon_handle_type *type = counted ? tenon_counted_type(counted) : NULL;

    push_proxies(L);

    struct proxy *proxy = push_blank_proxy(L, type);

    push_metatable(L, type ? tenon_handle_class(type) : tenon_class_of(value));

    /* A finaliser may have made one meanwhile. */
    if (find_proxy(L, -3, value)) {
        lua_replace(L, -4);
        lua_pop(L, 2);
        return;
    }
    *proxy = (struct proxy){&proxy_signature, value, NULL, counted};
    lua_setmetatable(L, -2);
    if (counted)
        tenon_counted_retain(counted);
    else if (!(proxy->ref = tenon_ref_new(value)))
        raise_latest_error(L);
    enter_proxy(L, lua_gettop(L) - 1, value);
    lua_replace(L, -2);
}

void push_proxy(lua_State *L, tenon_value value)
{
    if (!push_known_proxy(L, value))
        push_new_proxy(L, value, NULL);
}

static int push_new_counted(lua_State *L)
{
    void *body = lua_touserdata(L, 1);

    push_new_proxy(L, tenon_handle_slot(body), body);
    return 1;
}

void push_counted(lua_State *L, void *body)
{
    if (push_known_proxy(L, tenon_handle_slot(body)))
        return;

    /* Its only owner may be a proxy that Lua is about to finalise. */
    tenon_counted_retain(body);

    int count = try_calling(L, push_new_counted, body, false);

    tenon_counted_release(body);
    if (count < 0)
        lua_error(L);
}

struct proxy *push_blank_proxy(lua_State *L, const tenon_handle_type *counted)
{
    if (!counted || counted->cleanup)
        pace_by_resources(L);
    pace_by_userdata(L, counted ? counted->size : 0);
    return lua_newuserdatauv(L, sizeof(struct proxy), 0);
}
