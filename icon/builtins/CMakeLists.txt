tenon_translate(translated SOURCES
    analysis.r
    arithmetic.r
    assignment.r
    bits.r
    comparisons.r
    control.r
    conversions.r
    errors.r
    generation.r
    keywords.r
    lists.r
    map.r
    members.r
    scanning.r
    selection.r
    sets.r
    sorting.r
    strings.r
    tabs.r
    values.r
    variables.r
)

# An object library, since only its own constructor refers to a file of RTL.
add_library(icon_builtins OBJECT search.c span.c variable_image.c ${translated})
target_link_libraries(icon_builtins PUBLIC tenon_internals tenon_platform tenon_support)
