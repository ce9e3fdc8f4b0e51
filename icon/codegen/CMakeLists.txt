add_library(icon_codegen OBJECT
    assignments.c
    bounds.c
    calls.c
    control.c
    emit.c
    expressions.c
    members.c
    operators.c
    procedures.c
    results.c
    traits.c)
target_link_libraries(icon_codegen PRIVATE tenon_internals)
