target_sources(oit PRIVATE launcher.c)

# It is copied into every program, so it is kept small.
add_executable(icon_stub stub.c)
target_link_libraries(icon_stub PRIVATE tenon_platform)
target_link_options(icon_stub PRIVATE -s LINKER:--gc-sections)
set_target_properties(icon_stub PROPERTIES
    OUTPUT_NAME stub
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon
)
add_dependencies(oit icon_stub)
