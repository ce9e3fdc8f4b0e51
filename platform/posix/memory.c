/* Address space, through mmap.
 *
 * A reservation would count against RLIMIT_AS, so a region has none: it maps only what it uses, in
 * a part of the address space that nothing else wants. The kernel fills that space from its two
 * ends, and regions lie between a quarter and a half of the way up. Each takes the first vacant
 * place in the order 1/2, 1/4, 3/4, 1/8... of that stretch, so however many runtimes a process has,
 * their regions are spread evenly, though none knows of another. */
#include "platform/memory.h"

#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_PAGE = 2 << 20 };

/* Weak, so that it is found when only the host or a plugin was built with the sanitizer. */
__attribute__((weak, visibility("default"))) void __lsan_register_root_region(const void *start,
                                                                              size_t size);

/* Without MAP_NORESERVE, the kernel can refuse a hopeless request rather than kill us later. */
static char *map(void *hint, size_t size, int access)
{
    return mmap(hint, size, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static bool map_at(char *start, size_t size)
{
    char *got = map(start, size, PROT_READ | PROT_WRITE);

    if (got != start && got != MAP_FAILED)
        munmap(got, size);
    return got == start;
}

static bool is_mapped(char *address)
{
    unsigned char is_resident;

    return mincore(address, 1, &is_resident) == 0;
}

static bool find_vacant_place(struct platform_region *region)
{
    enum { MOST_PLACES = 1 << 16 };

    /* The first stack is at the top, and lends its randomness to every place alike. */
    uintptr_t top = getauxval(AT_EXECFN);
    uintptr_t quarter = (uintptr_t)1 << (63 - __builtin_clzll(top) - 1);
    uintptr_t shift = top / PLATFORM_MEMORY_UNIT * LARGE_PAGE % (quarter / 8);

    for (uintptr_t parts = 2; parts <= MOST_PLACES; parts *= 2)
        for (uintptr_t part = 1; part < parts; part += 2) {
            char *start = (char *)(quarter + shift + quarter / parts * part);

            if (is_mapped(start))
                continue;
            if (map_at(start, PLATFORM_MEMORY_UNIT)) {
                *region = (struct platform_region){start, PLATFORM_MEMORY_UNIT, 0};
                return true;
            }
            if (!is_mapped(start))
                return false;
        }
    return false;
}

/* For a process that may not choose its addresses, as under ThreadSanitizer. */
static bool reserve(struct platform_region *region, size_t most)
{
    for (size_t size = most; size >= PLATFORM_MEMORY_UNIT; size /= 2) {
        char *start = map(NULL, size + PLATFORM_MEMORY_UNIT, PROT_NONE);

        if (start != MAP_FAILED) {
            start += -(uintptr_t)start % PLATFORM_MEMORY_UNIT;
            *region = (struct platform_region){start, 0, size};
            return true;
        }
    }
    return false;
}

bool platform_resize_region(struct platform_region *region, size_t size, size_t most)
{
    if (!region->start) {
        if (!find_vacant_place(region) && !reserve(region, most))
            return false;

        /* LeakSanitizer does not look here unasked, and would report all that only a block owns. */
        if (__lsan_register_root_region)
            __lsan_register_root_region(region->start, region->reserved ? region->reserved : most);
    }

    char *end = region->start + region->size;
    bool is_resized = true;

    if (region->reserved)
        is_resized =
            size <= region->reserved && mprotect(region->start, size, PROT_READ | PROT_WRITE) == 0;
    else if (size > region->size)
        is_resized = map_at(end, size - region->size);
    else if (size < region->size)
        is_resized = munmap(region->start + size, region->size - size) == 0;
    if (is_resized)
        region->size = size;
    return is_resized;
}

bool platform_unmap_part(const struct platform_region *region, void *start, size_t size)
{
    return !region->reserved && munmap(start, size) == 0;
}

bool platform_remap_part(void *start, size_t size)
{
    return map_at(start, size);
}

void platform_discard_memory(void *start, size_t size)
{
    madvise(start, size, MADV_DONTNEED);
}

void platform_prefer_large_pages(void *start, size_t size, bool prefer)
{
    madvise(start, size, prefer ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

/* One call costs much less than a fault on each page, and large pages cost less again. */
void platform_prepare_memory(void *start, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t into_page = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);

    if (size >= LARGE_PAGE)
        platform_prefer_large_pages((char *)start - into_page, into_page + size, true);
    madvise((char *)start - into_page, into_page + size, MADV_POPULATE_WRITE);
#else
    (void)start;
    (void)size;
#endif
}

static int has_read_only(struct dl_phdr_info *image, size_t size, void *address)
{
    (void)size;
    for (int i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];

        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) &&
            (uintptr_t)address - image->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return 1;
    }
    return 0;
}

bool platform_is_read_only(const void *address)
{
    return dl_iterate_phdr(has_read_only, (void *)address);
}

void *platform_allocate_aligned(size_t size, size_t alignment)
{
    void *memory;

    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void platform_free_aligned(void *memory)
{
    free(memory);
}
