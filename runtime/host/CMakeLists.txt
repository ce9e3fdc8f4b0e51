target_sources(tenon_core PRIVATE
    callbacks.c
    calls.c
    classes.c
    counted.c
    entry.c
    library.c
    refs.c
    reports.c
    values.c
)
