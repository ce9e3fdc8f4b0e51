tenon_add_unit_test(test_arrow SOURCES test_arrow.c LIBRARIES tenon)
add_dependencies(test_arrow kernels)
target_compile_definitions(test_arrow PRIVATE KERNELS="$<TARGET_FILE:kernels>")
