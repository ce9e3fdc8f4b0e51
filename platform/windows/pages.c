/* Pages through VirtualAlloc(), and faults through a vectored handler. */
#include "platform/pages.h"

#include "platform/windows/win32.h"

size_t platform_page_size(void)
{
    SYSTEM_INFO system;

    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *platform_map_pages(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

void platform_unmap_pages(void *start, size_t size)
{
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

bool platform_protect_pages(void *start, size_t size, enum platform_access access)
{
    DWORD earlier;

    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) &&
           VirtualProtect(start, size,
                          access == PLATFORM_READ_WRITE ? PAGE_READWRITE : PAGE_READONLY, &earlier);
}

void platform_forget_pages(void *start, size_t size)
{
    VirtualFree(start, size, MEM_DECOMMIT);
}

static bool (*handler)(const char *address);

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;

    return record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION &&
                   handler((const char *)record->ExceptionInformation[1])
               ? EXCEPTION_CONTINUE_EXECUTION
               : EXCEPTION_CONTINUE_SEARCH;
}

void platform_catch_faults(bool (*handle)(const char *address))
{
    if (handler)
        return;
    handler = handle;
    AddVectoredExceptionHandler(1, on_exception);
}
