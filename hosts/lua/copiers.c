/* Keeps the tables of a copy alive, and finds them again. A flat value needs no table for that. */
#include "hosts/lua/host.h"

void begin_copy(struct copier *copier, lua_State *L)
{
    luaL_checkstack(L, 16, NULL);
    lua_pushnil(L);
    tenon_begin_copy(&copier->pairs);
    copier->L = L;
    copier->inner = lua_gettop(L);
}

void *keep_table(const struct copier *copier, int index)
{
    lua_State *L = copier->L;
    void *address = (void *)lua_topointer(L, index);

    if (copier->pairs.depth == 0)
        return address;
    if (lua_isnil(L, copier->inner)) {
        lua_newtable(L);
        lua_replace(L, copier->inner);
    }
    lua_pushvalue(L, index);
    lua_rawsetp(L, copier->inner, address);
    return address;
}

void push_kept_table(const struct copier *copier, const void *address)
{
    if (address == lua_topointer(copier->L, copier->inner + 1))
        lua_pushvalue(copier->L, copier->inner + 1);
    else
        lua_rawgetp(copier->L, copier->inner, address);
}
