target_sources(tenon_core PRIVATE
    arrays.c
    batches.c
    boxing.c
    callbacks.c
    calls.c
    conversions.c
    messages.c
    sql.c
)
