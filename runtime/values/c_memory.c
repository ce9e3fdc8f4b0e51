/* Memory for C code: from the C library, with an error in place of NULL, or from the heap. A size
 * of 0 is taken as 1, so that NULL never means anything else. */
#include <stdlib.h>

#include "runtime/values/text.h"

static void *checked(void *memory)
{
    MemProtect(memory);
    return memory;
}

void *tenon_safe_malloc(size_t size)
{
    return checked(malloc(Max(size, 1)));
}

void *tenon_safe_calloc(size_t count, size_t size)
{
    return checked(calloc(Max(count, 1), Max(size, 1)));
}

void *tenon_safe_zalloc(size_t size)
{
    return tenon_safe_calloc(1, size);
}

void *tenon_safe_realloc(void *memory, size_t size)
{
    return checked(realloc(memory, Max(size, 1)));
}

char *tenon_salloc(const char *s)
{
    return checked(strdup(s));
}

void *tenon_allocate_memory(size_t size, bool is_scanned)
{
    const tenon_shape *shape = is_scanned ? &tenon_opaque_shape : &tenon_leaf_shape;
    char *block = tenon_allocate_array(shape, TENON_GRANULE, Max(size, 1), 1);

    return memset(block + TENON_GRANULE, 0, size);
}

char *tenon_copy_as_c_string(const struct descrip *string)
{
    return tenon_holds_nul(string) ? NULL : tenon_terminated_copy(string);
}

static struct root_memory {
    const void *start;
    size_t size;
    struct root_memory *next;
} * root_memories;

static void trace_root_memories(void)
{
    for (const struct root_memory *root = root_memories; root; root = root->next)
        tenon_mark_memory(root->start, root->size);
}

void tenon_add_root_memory(const void *start, size_t size)
{
    static tenon_tracer tracer = {.trace = trace_root_memories};
    struct root_memory *root = tenon_safe_malloc(sizeof *root);

    *root = (struct root_memory){start, size, root_memories};
    root_memories = root;
    tenon_add_tracer(&tracer);
}
