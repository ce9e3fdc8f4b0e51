target_sources(tenon_core PRIVATE
    arguments.c
    callbacks.c
    calls.c
    classes.c
    copier.c
    counted.c
    entry.c
    json_reader.c
    json_writer.c
    library.c
    refs.c
    reports.c
    signatures.c
    values.c
    wrong_arguments.c
)
