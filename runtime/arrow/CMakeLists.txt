target_sources(tenon_core PRIVATE
    columns.c
    stream.c
)
