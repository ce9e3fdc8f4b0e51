target_sources(tenon_core PRIVATE
    error_texts.c
    errors.c
    generator.c
    lock.c
    procs.c
    start.c
    unwind.c
)
