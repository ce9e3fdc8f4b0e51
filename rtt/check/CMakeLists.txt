target_sources(tenon_rtt PRIVATE aliases.c callbacks.c check.c flow.c frame.c hoist.c jumps.c lock.c meanings.c parallel.c prologue.c signature.c
    stack.c types.c uses.c)
