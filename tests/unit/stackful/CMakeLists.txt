if(NOT WIN32)
    find_package(Threads REQUIRED)
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
tenon_add_plugin(pushing ${PROJECT_SOURCE_DIR}/tests/hosts/pushing.r)
tenon_add_unit_test(test_stackful SOURCES test_stackful.c
    LIBRARIES tenon_internals $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
add_dependencies(test_stackful pushing)
target_compile_definitions(test_stackful PRIVATE PUSHING="$<TARGET_FILE:pushing>")
