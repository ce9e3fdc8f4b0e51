# The `tenon` command. The target has another name because the library has that one.
add_executable(tenon_cli
    build/build.c
    build/plan.c
    build/shared_symbols.c
    build/tools.c
    call.c
    command.c
    inspect/declarations.c
    inspect/inspect.c
    inspect/json.c
    inspect/source_library.c
    inspect/pyi.c
    inspect/dts.c
    inspect/natives.c
    inspect/text.c
    json.c
    link.c
    main.c
    new/new.c
    package.c
    run.c
    runtime.c
    unresolved.c
)
set_target_properties(tenon_cli PROPERTIES OUTPUT_NAME tenon)
target_link_libraries(tenon_cli PRIVATE icon_commands tenon_internals tenon_image tenon_rtt)
target_include_directories(tenon_cli PRIVATE ${PROJECT_SOURCE_DIR}/icon)

target_compile_definitions(tenon_cli PRIVATE
    PLUGIN_CFLAGS="${plugin_cflags} ${plugin_library_cflags}"
    PLUGIN_LDFLAGS="${plugin_ldflags} ${plugin_table_ldflags}"
    WINDOWS_PLUGIN_CFLAGS="${plugin_cflags} ${windows_plugin_cflags}"
    WINDOWS_PLUGIN_LDFLAGS="${windows_plugin_ldflags}"
)

file(GLOB template CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/new/template new/template/*)
foreach(file IN LISTS template)
    configure_file(new/template/${file} ${PROJECT_BINARY_DIR}/share/tenon/template/${file} COPYONLY)
endforeach()
