/* Address space, through VirtualAlloc. Windows sets no limit on what a process reserves. */
#include "platform/memory.h"

#include <malloc.h>

#include "platform/windows/win32.h"

bool platform_resize_region(struct platform_region *region, size_t size, size_t most)
{
    for (; !region->start && most >= size; most /= 2) {
        region->start = VirtualAlloc(NULL, most, MEM_RESERVE, PAGE_NOACCESS);
        region->reserved = region->start ? most : 0;
    }
    if (size > region->reserved)
        return false;
    if (size > region->size &&
        !platform_remap_part(region->start + region->size, size - region->size))
        return false;
    if (size < region->size)
        VirtualFree(region->start + size, region->size - size, MEM_DECOMMIT);
    region->size = size;
    return true;
}

bool platform_unmap_part(const struct platform_region *region, void *start, size_t size)
{
    (void)region;
    return VirtualFree(start, size, MEM_DECOMMIT);
}

bool platform_remap_part(void *start, size_t size)
{
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void platform_discard_memory(void *start, size_t size)
{
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

/* Windows gives large pages only to privileged users, and only all at once. */
void platform_prefer_large_pages(void *start, size_t size, bool prefer)
{
    (void)start;
    (void)size;
    (void)prefer;
}

void platform_prepare_memory(void *start, size_t size)
{
    (void)start;
    (void)size;
}

bool platform_is_read_only(const void *address)
{
    MEMORY_BASIC_INFORMATION memory;

    return VirtualQuery(address, &memory, sizeof memory) && memory.Type == MEM_IMAGE &&
           (memory.Protect & (PAGE_READONLY | PAGE_EXECUTE_READ));
}

void *platform_allocate_aligned(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

void platform_free_aligned(void *memory)
{
    _aligned_free(memory);
}
