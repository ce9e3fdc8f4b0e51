target_sources(tenon_platform PRIVATE
    aside.c
    bytes.c
    crash.c
    descriptors.c
    directory.c
    fiber.c
    file.c
    library.c
    locale.c
    machine.c
    memory.c
    monitor.c
    pages.c
    path.c
    process.c
    symbol.c
    terminal.c
    thread.c
    usage.c
    win32.c
)

# Each program that uses this library gets UTF-8 text, binary streams and a stack of Linux's size.
enable_language(RC)
add_library(tenon_program OBJECT program.c program.rc)
set_source_files_properties(program.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/program.manifest)
add_dependencies(tenon_platform tenon_program)

set(in_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
target_sources(tenon_platform INTERFACE "$<${in_program}:$<TARGET_OBJECTS:tenon_program>>")
target_link_options(tenon_platform INTERFACE "$<${in_program}:LINKER:--stack=8388608>")
