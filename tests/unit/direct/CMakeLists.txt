if(NOT WIN32)
    find_package(Threads REQUIRED)
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
tenon_add_plugin(kernels kernels.r)
tenon_add_unit_test(test_direct SOURCES test_direct.c LIBRARIES tenon $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
add_dependencies(test_direct kernels)
target_compile_definitions(test_direct PRIVATE KERNELS="$<TARGET_FILE:kernels>")
