/* The memory of a direct call. A large result is written into a space that the call shares with
 * SQLite, which may read a column any number of times, and keep it for longer than its row. */
#include <stdlib.h>

#include "hosts/sqlite/host.h"

struct space {
    struct space *older;
    size_t references; /* The connection's mutex guards this. */
    _Alignas(16) char bytes[];
};

static struct record *record_of(tenon_direct *call)
{
    return (struct record *)((char *)call - offsetof(struct record, call));
}

static void *allocate_space(tenon_direct *call, size_t size, void **owner)
{
    struct space *space = malloc(sizeof *space + size);

    if (!space)
        return NULL;
    *space = (struct space){record_of(call)->spaces, 1};
    *owner = record_of(call)->spaces = space;
    return space->bytes;
}

static void release_bytes(void *bytes)
{
    struct space *space = (struct space *)((char *)bytes - offsetof(struct space, bytes));

    if (--space->references == 0)
        free(space);
}

static void release_space(tenon_direct *call, void *owner)
{
    struct space *space = owner, **link = &record_of(call)->spaces;

    while (*link != space)
        link = &(*link)->older;
    *link = space->older;
    release_bytes(space->bytes);
}

const tenon_allocator space_allocator = {allocate_space, release_space};

sqlite3_destructor_type share_result(struct record *record, const void *bytes)
{
    for (struct space *space = record ? record->spaces : NULL; space; space = space->older)
        if (space->bytes == bytes) {
            space->references++;
            return release_bytes;
        }
    return SQLITE_TRANSIENT;
}

/* SQLite's own allocator aligns only to 8. */
void *new_with_record(size_t offset, const tenon_signature *signature)
{
    size_t size = size_of_record(signature);
    char *memory = calloc(1, offset + size);

    if (memory)
        open_record((struct record *)(memory + offset), size, signature);
    return memory;
}
