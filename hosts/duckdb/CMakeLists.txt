# `tenon package --for duckdb` compiles these itself. They are a target so that they are held to the
# same warnings and lint as everything else.
find_path(DUCKDB_HEADERS duckdb_extension.h
    HINTS $ENV{DUCKDB_HEADERS} $ENV{XDG_CACHE_HOME}/tenon-duckdb $ENV{HOME}/.cache/tenon-duckdb)
if(NOT DUCKDB_HEADERS)
    message(STATUS "Leaving out the DuckDB host: scripts/duckdb-headers has not fetched its headers")
    return()
endif()

add_library(tenon_duckdb OBJECT
    constants.c
    gaps.c
    inputs.c
    outputs.c
    package.c
    scalar.c
    slots.c
    table.c
    types.c
)
target_compile_definitions(tenon_duckdb PRIVATE TENON_PACKAGE)
target_compile_options(tenon_duckdb PRIVATE -fexceptions)
target_include_directories(tenon_duckdb SYSTEM PRIVATE ${DUCKDB_HEADERS})
target_link_libraries(tenon_duckdb PRIVATE tenon)

if(TENON_BUILD_TESTS) # The same goes for this, which a test compiles.
    add_library(duckdb_aggregate OBJECT ${PROJECT_SOURCE_DIR}/tests/hosts/duckdb_aggregate.c)
    target_include_directories(duckdb_aggregate SYSTEM PRIVATE ${DUCKDB_HEADERS})
endif()
