/* require("NAME"), for a package. */
#include "hosts/lua/host.h"

static int push_package(lua_State *L)
{
    const tenon_library *library = lua_touserdata(L, 1);
    const tenon_contents *contents = tenon_contents_of(library);
    tenon_value function;

    lua_createtable(L, 0, (int)contents->n_functions);
    for (size_t i = 0; i < contents->n_functions; i++) {
        if (!tenon_lookup(library, contents->functions[i]->name, &function))
            raise_latest_error(L);
        push_function(L, function);
        lua_setfield(L, -2, contents->functions[i]->name);
    }
    return 1;
}

TENON_EXPORT int tenon_package_entry(lua_State *L)
{
    tenon_library *library = tenon_package_library();

    if (!library)
        return luaL_error(L, "not enough memory");
    open_bridge(L);
    return run_locked(L, push_package, library, 1);
}
