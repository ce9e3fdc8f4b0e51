set(TENON_LUA lua5.4 CACHE STRING "The pkg-config package of the Lua to build for: 5.4 or 5.5")
pkg_check_modules(LUA ${TENON_LUA})
if(NOT LUA_FOUND)
    message(STATUS "Leaving out the Lua host: ${TENON_LUA}'s headers are not installed")
    return()
endif()

# The interpreter supplies Lua's symbols; linking its library too would give the process two copies.
add_library(tenon_lua MODULE
    arguments.c
    callbacks.c
    closures.c
    copiers.c
    cycles.c
    direct.c
    errors.c
    functions.c
    handles.c
    iterators.c
    module.c
    nulls.c
    pacing.c
    proxies.c
    results.c
    shortcuts.c
    slots.c
    snapshots.c
    streams.c
)
target_include_directories(tenon_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
tenon_make_host_module(tenon_lua lua tenon)
