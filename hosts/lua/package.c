/* require("NAME"), for a package. */
#include "hosts/lua/host.h"

static int push_package(lua_State *L)
{
    push_library(L, lua_touserdata(L, 1));
    return 1;
}

TENON_EXPORT int tenon_package_entry(lua_State *L)
{
    tenon_library *library = tenon_package_library();

    if (!library)
        return luaL_error(L, "not enough memory");
    if (TENON_HAS_HEAP)
        open_bridge(L);
    return run_locked(L, push_package, library, 1);
}
