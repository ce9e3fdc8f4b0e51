# The tests build the examples as a user would. They are targets here so that they are held to the
# same warnings and lint as everything else.
add_library(example_plain_c OBJECT plain_c/countdown.c plain_c/square.c)
target_link_libraries(example_plain_c PRIVATE tenon_headers)

add_library(example_tabulate OBJECT embed/tabulate.c)
target_link_libraries(example_tabulate PRIVATE tenon_headers)

add_executable(example_embed embed/stack.c)
target_link_libraries(example_embed PRIVATE tenon)
set_target_properties(example_embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
