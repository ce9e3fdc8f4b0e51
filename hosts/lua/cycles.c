/* Lets Lua's collector find the cycles that pass through the runtime's heap.
 *
 * For the length of one collection, a function that only proxies keep alive leaves the registry for
 * a mirror of the paths to it, made of tables, which those proxies hold. A proxy has a finaliser,
 * so even one that is garbage keeps its mirror until every function has been put back. The runtime
 * then releases them in order, after any cleanup that calls them. */
#include "hosts/lua/host.h"

/* In the registry: a table with weak keys, from each proxy to its part of the mirror. A part's keys
 * are the parts that it leads to, and the places in the registry of its functions. */
static const char mirrors_key;

/* Pushes the part that stands for something in the heap. */
static void push_part(lua_State *L, int parts, const void *key)
{
    if (lua_rawgetp(L, parts, key) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, parts, key);
}

static const tenon_edge *find_edges(lua_State *L, int proxies, size_t *n_edges)
{
    size_t count = 0;

    for (lua_pushnil(L); lua_next(L, proxies); lua_pop(L, 1))
        count++;

    const void **refs = lua_newuserdatauv(L, count * sizeof *refs, 0);

    count = 0;
    for (lua_pushnil(L); lua_next(L, proxies); lua_pop(L, 1))
        if (ref_of_proxy(L, -1))
            refs[count++] = ref_of_proxy(L, -1);

    const tenon_edge *edges = tenon_find_callbacks(&lua_callback, refs, count, n_edges);

    lua_pop(L, 1);
    return edges;
}

/* Each function's part is also a weak key of its own, which is how it is found again. Nothing
 * leaves the registry until all that can raise an error is done. */
static int lend_functions(lua_State *L)
{
    enum { ALL_PROXIES = 1, PARTS, MIRRORS };
    size_t n_edges;

    if (!has_callbacks(L))
        return 0;
    push_proxies(L);

    const tenon_edge *edges = find_edges(L, ALL_PROXIES, &n_edges);

    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, MIRRORS);
    for (const tenon_edge *edge = edges; edge < edges + n_edges; edge++, lua_settop(L, MIRRORS)) {
        int place = edge->to ? LUA_NOREF : lend_function(L, edge);

        push_part(L, PARTS, edge->from);
        if (edge->to) {
            push_part(L, PARTS, edge->to);
            lua_pushboolean(L, true);
            lua_rawset(L, -3);
        } else if (place != LUA_NOREF) {
            lua_rawgeti(L, LUA_REGISTRYINDEX, place);
            lua_rawseti(L, -2, place);
            lua_pushinteger(L, place);
            lua_rawset(L, MIRRORS);
        }
    }
    for (lua_pushnil(L); lua_next(L, ALL_PROXIES);) {
        lua_rawgetp(L, PARTS, ref_of_proxy(L, -1));
        lua_rawset(L, MIRRORS);
    }
    lua_pushvalue(L, MIRRORS);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &mirrors_key);
    for (lua_pushnil(L); lua_next(L, MIRRORS); lua_pop(L, 1))
        if (lua_isinteger(L, -1)) {
            lua_pushboolean(L, false);
            lua_rawseti(L, LUA_REGISTRYINDEX, lua_tointeger(L, -2));
        }
    lua_pushboolean(L, n_edges > 0);
    return 1;
}

void restore_functions(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &mirrors_key) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            if (lua_isinteger(L, -1)) {
                lua_rawgeti(L, -2, lua_tointeger(L, -1));
                lua_rawseti(L, LUA_REGISTRYINDEX, lua_tointeger(L, -2));
            }
        lua_pushnil(L);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &mirrors_key);
    }
    lua_pop(L, 1);
}

/* Says whether it lent any. No finaliser may run meanwhile, since it could change the paths. */
static bool try_lending(lua_State *L)
{
    if (lua_gc(L, LUA_GCISRUNNING) != 1 || !tenon_enter())
        return false;
    lua_gc(L, LUA_GCSTOP);
    lua_pushcfunction(L, lend_functions);

    bool lent = lua_pcall(L, 0, 1, 0) == LUA_OK && lua_toboolean(L, -1);

    lua_pop(L, 1);
    lua_gc(L, LUA_GCRESTART);
    tenon_leave();
    return lent;
}

static void collect_both(lua_State *L)
{
    lua_gc(L, LUA_GCCOLLECT);
    tenon_collect_garbage();
}

void collect_everything(lua_State *L)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);

    tenon_parked *parked = tenon_pause();

    collect_both(L);
    forget_released(L);
    if (try_lending(L))
        collect_both(L);
    forget_released(L);
    tenon_unpause(parked);
}
