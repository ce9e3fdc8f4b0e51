/* Address space, for a heap that grows and shrinks without moving. */
#ifndef TENON_PLATFORM_MEMORY_H
#define TENON_PLATFORM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Addresses and sizes passed here are multiples of this, which every system's page size divides. */
enum { PLATFORM_MEMORY_UNIT = 64 * 1024 };

/* Contiguous memory. It starts as zeros, and has no addresses until it is first resized. */
struct platform_region {
    char *start;
    size_t size;     /* What is usable. */
    size_t reserved; /* What is set aside for it, where it cannot do without that; or 0. */
};

/* Makes the first `size` bytes usable, where `size` is from one unit to `most`, which is always the
 * same. What is usable for the first time is zero. It fails if the system cannot back that much. */
bool platform_resize_region(struct platform_region *region, size_t size, size_t most);

/* Gives up the addresses of a part, if they count against a limit, and says whether it did. If so,
 * the part is unusable until the second function has succeeded. */
bool platform_unmap_part(const struct platform_region *region, void *start, size_t size);
bool platform_remap_part(void *start, size_t size);

/* Lets the system take back usable memory. It stays usable, with unspecified contents. */
void platform_discard_memory(void *start, size_t size);

/* A hint that this memory will be used densely, or that it will not. */
void platform_prefer_large_pages(void *start, size_t size, bool prefer);

/* A hint that all of this memory, which need not be aligned, is about to be written. */
void platform_prepare_memory(void *start, size_t size);

/* Whether an address is among the constants of a program or library. */
bool platform_is_read_only(const void *address);

/* malloc() and free(), for memory that is aligned to a power of two no less than a pointer. */
void *platform_allocate_aligned(size_t size, size_t alignment);
void platform_free_aligned(void *memory);

#endif
