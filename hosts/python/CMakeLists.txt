pkg_check_modules(PYTHON_HOST python3>=3.11)
if(NOT PYTHON_HOST_FOUND)
    message(STATUS "Leaving out the Python host: the headers of Python 3.11 or later are not installed")
    return()
endif()

set(sources
    aggregates.c
    arguments.c
    arrays.c
    callbacks.c
    calls.c
    classes.c
    closures.c
    constructors.c
    cycles.c
    direct.c
    direct_iterators.c
    errors.c
    exit.c
    functions.c
    iterators.c
    layouts.c
    libraries.c
    manifest.c
    module.c
    pace.c
    proxies.c
    registry.c
    results.c
    roles.c
    slots.c
    start.c
    streams.c
    strings.c
    typed_results.c
    ufuncs.c
)

# The stable ABI: one build serves every CPython from 3.11 on that has the GIL.
add_library(tenon_python MODULE ${sources})
target_compile_definitions(tenon_python PRIVATE Py_LIMITED_API=0x030B0000)
target_include_directories(tenon_python SYSTEM PRIVATE ${PYTHON_HOST_INCLUDE_DIRS})
tenon_make_host_module(tenon_python python/tenon _native.abi3)
target_link_libraries(tenon_python PRIVATE m)

# A DLL names the source of each import. python3.dll forwards to whichever Python is running.
if(WIN32)
    set_target_properties(tenon_python PROPERTIES OUTPUT_NAME _native SUFFIX .pyd)
    target_compile_options(tenon_python PRIVATE ${PYTHON_HOST_CFLAGS_OTHER})
    target_link_libraries(tenon_python PRIVATE ${PYTHON_HOST_LDFLAGS})
endif()

# A free-threaded one has no stable ABI. It prefers a module with its own tag to the one above.
set(TENON_FREE_THREADED_PYTHON "" CACHE FILEPATH "A free-threaded Python to build the host for too")
if(TENON_FREE_THREADED_PYTHON)
    execute_process(
        COMMAND ${TENON_FREE_THREADED_PYTHON} -c
            "import sysconfig; print(*sysconfig.get_config_vars('SOABI', 'INCLUDEPY'), sep=chr(59))"
        OUTPUT_VARIABLE facts OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(POP_FRONT facts tag headers)
    add_library(tenon_python_free_threaded MODULE ${sources})
    target_include_directories(tenon_python_free_threaded SYSTEM PRIVATE ${headers})
    tenon_make_host_module(tenon_python_free_threaded python/tenon _native.${tag})
endif()

foreach(file __init__.py _arrays.py _native.pyi _support.py py.typed)
    configure_file(tenon/${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/python/tenon/${file} COPYONLY)
endforeach()
