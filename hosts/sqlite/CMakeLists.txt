pkg_check_modules(SQLITE_HOST sqlite3)
if(NOT SQLITE_HOST_FOUND)
    message(STATUS "Leaving out the SQLite host: SQLite's headers are not installed")
    return()
endif()

# An extension reaches SQLite through a table of functions, and links against none of it.
add_library(tenon_sqlite MODULE
    aggregate.c
    arguments.c
    extension.c
    guard.c
    parameters.c
    plan.c
    pointers.c
    record.c
    results.c
    routines.c
    rows.c
    scalar.c
    table.c
)
target_include_directories(tenon_sqlite SYSTEM PRIVATE ${SQLITE_HOST_INCLUDE_DIRS})
tenon_make_host_module(tenon_sqlite . tenon_sqlite)
