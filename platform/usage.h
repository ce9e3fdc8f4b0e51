/* How much time and memory the process is using. */
#ifndef TENON_PLATFORM_USAGE_H
#define TENON_PLATFORM_USAGE_H

#include <stddef.h>
#include <stdint.h>

/* Nanoseconds since some moment in the past. It is very quick, and moves every few milliseconds. */
int64_t platform_coarse_time(void);

/* Nanoseconds, of which the difference between two calls is what this thread took in between. */
int64_t platform_thread_time(void);

/* Bytes. Both are 0 if the system will not say. */
struct platform_footprint {
    size_t resident, committed;
};

struct platform_footprint platform_footprint(void);

/* Has malloc() give the memory that is free back to the system. */
void platform_trim_memory(void);

#endif
