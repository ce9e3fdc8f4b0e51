target_sources(tenon_core PRIVATE
    deferred.c
    error_texts.c
    errors.c
    failed_cleanups.c
    generator.c
    lock.c
    parking.c
    procs.c
    record.c
    stackful.c
    start.c
    unwind.c
)
