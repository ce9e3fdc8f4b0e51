pkg_check_modules(PYTHON_HOST python3>=3.11)
if(NOT PYTHON_HOST_FOUND)
    message(STATUS "Leaving out the Python host: the headers of Python 3.11 or later are not installed")
    return()
endif()

# The stable ABI: one build serves every CPython from 3.11 on.
add_library(tenon_python MODULE
    aggregates.c
    arguments.c
    arrays.c
    callbacks.c
    calls.c
    classes.c
    cycles.c
    direct.c
    direct_iterators.c
    errors.c
    exit.c
    functions.c
    iterators.c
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
    typed_results.c
    ufuncs.c
)
target_compile_definitions(tenon_python PRIVATE Py_LIMITED_API=0x030B0000)
target_include_directories(tenon_python SYSTEM PRIVATE ${PYTHON_HOST_INCLUDE_DIRS})
tenon_make_host_module(tenon_python python/tenon _native.abi3)
target_link_libraries(tenon_python PRIVATE m)

foreach(file __init__.py _arrays.py _native.pyi _support.py py.typed)
    configure_file(tenon/${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/python/tenon/${file} COPYONLY)
endforeach()
