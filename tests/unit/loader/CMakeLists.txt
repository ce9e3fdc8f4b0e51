add_library(specimen MODULE specimen.c)
set_target_properties(specimen PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(specimen PRIVATE tenon_headers)

tenon_add_unit_test(test_image SOURCES test_image.c LIBRARIES tenon_image)
tenon_add_unit_test(test_libraries SOURCES test_libraries.c LIBRARIES tenon_internals)

foreach(test test_image test_libraries)
    add_dependencies(${test} specimen)
    target_compile_definitions(${test} PRIVATE SPECIMEN="$<TARGET_FILE:specimen>")
endforeach()
