/* Counted handles, for hosts. tenon.h includes this.
 *
 * A handle type is counted if a `parallel` function takes or makes it. A host holds such a handle
 * by its body, which is what direct entries take and give, and by a reference. Any thread may call
 * these functions, and they take the runtime's lock only where they say so. */
#ifndef TENON_HOST_HANDLES_H
#define TENON_HOST_HANDLES_H

#include <stdbool.h>

#include "function.h"

#ifdef __cplusplus
extern "C" {
#endif

TENON_API bool tenon_type_is_counted(const tenon_handle_type *type);

TENON_API const tenon_handle_type *tenon_counted_type(const void *body);

/* Adds a reference to the one that the caller has. */
TENON_API void tenon_counted_retain(void *body);

/* Accepts NULL. With the last reference the cleanup runs, at once and on this thread. If the handle
 * has ever been a tenon_value, the cleanup needs the lock, and is queued if another thread has it:
 * this never waits, since a host's finalizers run anywhere. */
TENON_API void tenon_counted_release(void *body);

/* Refuses new calls, and runs the cleanup, or leaves that to the last call that is in progress. It
 * waits for the lock if the cleanup needs it, and then gives false if the cleanup raised an error.
 * The caller keeps its reference. */
TENON_API bool tenon_counted_close(void *body);

TENON_API bool tenon_counted_is_closed(const void *body);

/* The handle as a value, for a function that is not `parallel`. It takes the lock. The caller keeps
 * its reference, and the heap has another for as long as the value is reachable. */
TENON_API bool tenon_from_counted(void *body, tenon_value *out);

/* A new reference to the counted handle that `value` is; NULL for any other value. */
TENON_API void *tenon_counted_of(tenon_value value);

/* Most counted handles have a number that no other has until they are freed. Numbers start at 1 and
 * are used again, so they can index an array. It is 0 for any other handle, value or slot. */
TENON_API unsigned tenon_number_of(tenon_value value);

#ifdef __cplusplus
}
#endif

#endif
