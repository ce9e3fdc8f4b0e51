/* One monitor for the process: a mutex, which is not recursive, with a condition to wait on. It is
 * apart from the runtime's lock, and is only ever held briefly. */
#ifndef TENON_PLATFORM_MONITOR_H
#define TENON_PLATFORM_MONITOR_H

#include <stdint.h>

void platform_enter_monitor(void);
void platform_leave_monitor(void);

/* Leaves the monitor until the next notice, or for no reason, and enters it again. */
void platform_await_notice(void);
void platform_notify_all(void);

/* In the child of a fork, whose parent was in the monitor: the threads that waited are gone. */
void platform_reset_monitor(void);

/* Never 0, and different for any two threads that are running. */
uintptr_t platform_thread_id(void);

/* The processor that this thread was on a moment ago. */
unsigned platform_processor(void);

#endif
