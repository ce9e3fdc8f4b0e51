target_sources(tenon_core PRIVATE fences.c views.c)
