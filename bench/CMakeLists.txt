# bench/run compiles the peers' modules itself. They are targets here so that they are held to the
# same warnings and lint as everything else.
pkg_check_modules(PEER_LUA REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(PEER_PYTHON REQUIRED IMPORTED_TARGET python3)

add_library(bench_peers OBJECT boundary/peer_lua.c boundary/peer_python.c
    callbacks/peer_lua.c callbacks/peer_python.c stackful/peer_python.c
    values/peer_lua.c values/peer_python.c)
target_link_libraries(bench_peers PRIVATE PkgConfig::PEER_LUA PkgConfig::PEER_PYTHON)

add_library(bench_hosts OBJECT hosts/drive.c hosts/drive_direct.c hosts/plain.c stackful/drive.c)
target_link_libraries(bench_hosts PRIVATE tenon_headers)

add_library(bench_ffi OBJECT ffi/bare.c ffi/plain.c)
target_link_libraries(bench_ffi PRIVATE PkgConfig::LIBFFI)

pkg_check_modules(PEER_SQLITE REQUIRED IMPORTED_TARGET sqlite3)
add_library(bench_sql OBJECT sql/peer_sqlite.c)
target_link_libraries(bench_sql PRIVATE PkgConfig::PEER_SQLITE)
if(DUCKDB_HEADERS)
    target_sources(bench_sql PRIVATE sql/peer_duckdb.c)
    target_include_directories(bench_sql SYSTEM PRIVATE ${DUCKDB_HEADERS})
endif()

if(TARGET tenon_node)
    add_library(bench_node OBJECT node/peer.c node/plain.c)
    target_include_directories(bench_node SYSTEM PRIVATE ${NODE_API_INCLUDE_DIR})
endif()
