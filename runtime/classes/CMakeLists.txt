target_sources(tenon_core PRIVATE class.c handle.c object.c)
