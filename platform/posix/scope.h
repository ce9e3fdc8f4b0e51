/* Loads libraries so that their symbols come before the host's, in the order that they are added.
 */
#ifndef TENON_PLATFORM_POSIX_SCOPE_H
#define TENON_PLATFORM_POSIX_SCOPE_H

#include <stdbool.h>
#include <stddef.h>

struct scope_stub;

/* The libraries may find their dependencies in `folders`. NULL if memory runs out. */
struct scope_stub *scope_start(const char *const *folders, size_t count);

void scope_add(struct scope_stub *stub, const char *library);

/* Frees `stub`. After a failure, dlerror() or else errno has the reason. */
bool scope_load(struct scope_stub *stub);

#endif
