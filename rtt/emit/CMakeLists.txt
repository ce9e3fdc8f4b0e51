target_sources(tenon_rtt PRIVATE
    callbacks.c code.c declarations.c entries.c frame.c slots.c function.c generate.c manifest.c statements.c values.c
    wrappers.c writer.c)
