find_path(NODE_API_INCLUDE_DIR node_api.h PATH_SUFFIXES node
    DOC "Node-API's headers, from Node itself or from npm's node-api-headers")
if(NOT NODE_API_INCLUDE_DIR)
    message(STATUS "Leaving out the Node host: Node-API's headers are not installed")
    return()
endif()

# Node supplies Node-API's symbols.
add_library(tenon_node MODULE
    aggregates.c
    arguments.c
    callbacks.c
    calls.c
    closures.c
    collection.c
    errors.c
    handles.c
    holdings.c
    iterators.c
    library.c
    loans.c
    module.c
    pool.c
    realm.c
    results.c
    slots.c
    windows.c
)
target_include_directories(tenon_node SYSTEM PRIVATE ${NODE_API_INCLUDE_DIR})
tenon_make_host_module(tenon_node node/tenon tenon)
set_target_properties(tenon_node PROPERTIES SUFFIX .node)

set(package ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/node/tenon)
file(MAKE_DIRECTORY ${package})
file(GLOB scripts CONFIGURE_DEPENDS tenon/*)
foreach(script IN LISTS scripts)
    configure_file(${script} ${package}/ COPYONLY)
endforeach()
configure_file(package.json.in ${package}/package.json @ONLY)
install(FILES ${scripts} ${package}/package.json DESTINATION lib/node/tenon)
