target_sources(tenon_core PRIVATE
    batches.c
    boxing.c
    calls.c
    conversions.c
    messages.c
)
