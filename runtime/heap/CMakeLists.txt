target_sources(tenon_core PRIVATE
    adopted.c
    blobs.c
    blocks.c
    collector.c
    drops.c
    finalize.c
    mark.c
    paths.c
    resources.c
    roots.c
    sides.c
    space.c
    stacks.c
    strings.c
)
