add_library(icon_vm STATIC
    builtins.c
    calls.c
    classes.c
    coexpressions.c
    display.c
    errors.c
    fields.c
    globals.c
    interpreter.c
    keywords.c
    lifecycle.c
    operations.c
    report.c
    roles.c
    routines.c
    runs.c
    show.c
    stack.c
    trace.c)
target_link_libraries(icon_vm
    PRIVATE icon_codegen
    PUBLIC icon_link tenon_internals tenon_support tenon_platform)

# Nothing names the RTL functions, which their constructors list, so an archive would drop them.
foreach(natives icon_builtins icon_native)
    target_link_libraries(icon_vm PUBLIC ${natives} INTERFACE $<TARGET_OBJECTS:${natives}>)
endforeach()

# Vectorised moves of descriptors would stall on the words just stored.
target_compile_options(icon_vm PRIVATE -fno-tree-vectorize)
