/* Pages with permissions of their own, and the faults that come of breaking those. */
#ifndef TENON_PLATFORM_PAGES_H
#define TENON_PLATFORM_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum platform_access { PLATFORM_READ_ONLY, PLATFORM_READ_WRITE };

size_t platform_page_size(void);

/* Pages that nothing may touch yet, or NULL. */
void *platform_map_pages(size_t size);
void platform_unmap_pages(void *start, size_t size);

bool platform_protect_pages(void *start, size_t size, enum platform_access access);

/* Makes them as they were when they were mapped. */
void platform_forget_pages(void *start, size_t size);

/* Has `handle` asked about each fault, on the thread that made it. If it gives true the access is
 * tried again, and otherwise the fault goes where it would have. Call this in the monitor. */
void platform_catch_faults(bool (*handle)(const char *address));

#endif
