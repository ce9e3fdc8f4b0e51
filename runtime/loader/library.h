/* What the loader keeps about a library. */
#ifndef RUNTIME_LOADER_LIBRARY_H
#define RUNTIME_LOADER_LIBRARY_H

#include "platform/file.h"
#include "runtime/loader/loader.h"
#include "support/map.h"

struct tenon_library {
    tenon_contents contents;
    uint32_t *index; /* by name: each slot is 0, or 1 more than a position in contents.functions */
    size_t index_size;
    const tenon_manifest *manifest;

    /* Why it was refused after its code had been mapped, as words to follow its name; or NULL. */
    const char *problem;

    struct file_status file; /* as it was when loaded; all zero for one linked into the host */
    tenon_library *next;
};

/* For what lasts as long as libraries do. It throws when it runs out. */
extern struct arena loader_arena;

/* Calls `job` with an arena that is freed afterwards, even if `job` throws. */
void loader_with_scratch(void (*job)(struct arena *scratch, void *data), void *data);

/* manifest.c. Each returns NULL, or why the plugin cannot run here, as words to follow its name. */

const char *manifest_check_abi(struct arena *arena, unsigned abi);

/* Checks the library's manifest, hands it the table, and fills in its contents. */
const char *manifest_read(tenon_library *library);

/* methods.c: makes the classes of the library's handle types. */
void methods_define_handles(const tenon_library *library);

#endif
