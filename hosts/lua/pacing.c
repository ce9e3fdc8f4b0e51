/* Has Lua's collector keep up with what its userdata stand for, which it cannot see. */
#include <stdatomic.h>

#include "hosts/lua/host.h"

/* Has Lua go on as if it had allocated these bytes. */
static void charge(lua_State *L, size_t bytes)
{
    enum { LEAST_STEP = 4096 };
    static atomic_size_t owed; /* Only an estimate if several threads run Lua. */

    bytes += atomic_load_explicit(&owed, memory_order_relaxed);
    atomic_store_explicit(&owed, bytes < LEAST_STEP ? bytes : 0, memory_order_relaxed);
    if (bytes >= LEAST_STEP && lua_gc(L, LUA_GCISRUNNING) == 1) {
        tenon_parked *parked = tenon_pause();

#if LUA_VERSION_NUM >= 505
        lua_gc(L, LUA_GCSTEP, bytes);
#else
        lua_gc(L, LUA_GCSTEP, bytes / 1024 < INT_MAX ? (int)(bytes / 1024) : INT_MAX);
#endif
        tenon_unpause(parked);
    }
}

/* Lua takes what it has just finalised for live data, and waits for that to double. So without
 * this, each cycle of a loop that makes little else would be longer than the last. */
void pace_by_userdata(lua_State *L, size_t bytes)
{
    enum { BYTES_EACH = 128 };

    charge(L, BYTES_EACH + bytes);
}

void pace_by_resources(lua_State *L)
{
    if (tenon_host_should_collect() && lua_gc(L, LUA_GCISRUNNING) == 1)
        collect_everything(L);

    size_t bytes = tenon_take_memory_gained();

    if (bytes)
        charge(L, bytes);
}
