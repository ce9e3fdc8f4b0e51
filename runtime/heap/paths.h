/* What a host's collector must know to find the cycles that pass through this heap. */
#ifndef RUNTIME_HEAP_PATHS_H
#define RUNTIME_HEAP_PATHS_H

#include "runtime/heap/heap.h"

struct path_search {
    const void *const *sources; /* Distinct blocks, each of them a root. */
    size_t n_sources;
    bool (*is_target)(const void *block);

    /* Takes each target that only the sources reach, with NULL for `to`, and each edge on the way
     * to one. It must not use the heap, and returns false if memory runs out. */
    bool (*report)(const void *from, const void *to);
};

/* Collects, as collect_outside_calls() does, and searches meanwhile. False if memory ran out. */
bool find_paths(const struct path_search *wanted);

#endif
