/* Starts each part of the runtime, in the order that they need one another. The first thread to
 * take the lock does this, and the next tries again if there was no memory. */
#include "runtime/call/start.h"

#include "runtime/call/errors.h"
#include "runtime/heap/collector.h"
#include "runtime/values/constants.h"

static void start_parts(void *unused)
{
    (void)unused;
    start_errors();
    start_generators();
    tenon_start_values();
}

bool start_runtime(void)
{
    start_heap();
    return tenon_protect(start_parts, NULL);
}
