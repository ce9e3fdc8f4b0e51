/* Time and memory in use, on Windows. */
#include "platform/usage.h"

#include "platform/windows/win32.h"

#include <malloc.h>
#include <psapi.h>

int64_t platform_coarse_time(void)
{
    return (int64_t)GetTickCount64() * 1000000;
}

/* A thread's own times move only every few milliseconds, so this is the time that has passed. */
int64_t platform_thread_time(void)
{
    LARGE_INTEGER count, frequency;

    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (int64_t)((double)count.QuadPart * 1e9 / (double)frequency.QuadPart);
}

struct platform_footprint platform_footprint(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};

    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (struct platform_footprint){counters.WorkingSetSize, counters.PagefileUsage};
}

void platform_trim_memory(void)
{
    _heapmin();
}
