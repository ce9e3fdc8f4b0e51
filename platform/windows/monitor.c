/* The monitor on Windows. */
#include "platform/monitor.h"

#include "platform/windows/win32.h"

static SRWLOCK mutex = SRWLOCK_INIT;
static CONDITION_VARIABLE condition = CONDITION_VARIABLE_INIT;

void platform_enter_monitor(void)
{
    AcquireSRWLockExclusive(&mutex);
}

void platform_leave_monitor(void)
{
    ReleaseSRWLockExclusive(&mutex);
}

void platform_await_notice(void)
{
    SleepConditionVariableSRW(&condition, &mutex, INFINITE, 0);
}

void platform_notify_all(void)
{
    WakeAllConditionVariable(&condition);
}

/* Nothing forks here. */
void platform_reset_monitor(void)
{
}

uintptr_t platform_thread_id(void)
{
    return GetCurrentThreadId();
}

unsigned platform_processor(void)
{
    return GetCurrentProcessorNumber();
}
