target_sources(tenon_rtt PRIVATE aliases.c check.c flow.c frame.c hoist.c jumps.c lock.c meanings.c prologue.c
    stack.c types.c uses.c)
