target_sources(tenon_core PRIVATE class.c counted.c handle.c object.c slabs.c uses.c)
