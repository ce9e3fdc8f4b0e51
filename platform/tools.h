/* AddressSanitizer and Valgrind, where the process has one although Tenon was built with neither.
 */
#ifndef TENON_PLATFORM_TOOLS_H
#define TENON_PLATFORM_TOOLS_H

#include <stdbool.h>
#include <stddef.h>

bool platform_has_memory_tool(void);

/* Writes a line to standard error, and sees that the tool reports the fault when it recurs.
 * Valgrind does so only if no handler takes it. */
void platform_explain_fault(const char *message);

/* Fills memory with a byte, and has a tool report any use of it. */
void platform_put_fence(void *start, size_t size, unsigned char pattern);

/* Allows it again, and gives whether it is as it was left. */
bool platform_lift_fence(void *start, size_t size, unsigned char pattern);

/* Replaces this process with the same program, in which these libraries are loaded first. It
 * returns if that has been tried already, or cannot be done. */
void platform_restart_preloading(const char *libraries, char **argv);

/* Comes before a jump out of frames that may be instrumented. */
void platform_announce_jump(void);

#endif
