/* Time and memory in use, on Linux. */
#include "platform/usage.h"

#include <malloc.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t platform_coarse_time(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}

int64_t platform_thread_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

struct platform_footprint platform_footprint(void)
{
    size_t resident, data, page = (size_t)sysconf(_SC_PAGESIZE);
    FILE *file = fopen("/proc/self/statm", "re");

    if (!file)
        return (struct platform_footprint){0, 0};
    if (fscanf(file, "%*u %zu %*u %*u %*u %zu", &resident, &data) != 2)
        resident = data = 0;
    fclose(file);
    return (struct platform_footprint){resident * page, data * page};
}

void platform_trim_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
