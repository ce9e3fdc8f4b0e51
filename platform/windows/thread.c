/* Threads on Windows. */
#include "platform/thread.h"

#include <string.h>

#include "platform/windows/win32.h"

static SRWLOCK mutex = SRWLOCK_INIT;

void platform_lock(void)
{
    AcquireSRWLockExclusive(&mutex);
}

bool platform_try_lock(void)
{
    return TryAcquireSRWLockExclusive(&mutex);
}

void platform_unlock(void)
{
    ReleaseSRWLockExclusive(&mutex);
}

void platform_renew_lock(void)
{
    InitializeSRWLock(&mutex);
}

void platform_nap(void)
{
    Sleep(1);
}

void platform_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

/* Wine's FlushProcessWriteBuffers() returns without having done anything. */
bool platform_can_fence_all_threads(void)
{
    return !win32_is_wine();
}

void platform_fence_all_threads(void)
{
    FlushProcessWriteBuffers();
}

/* It is remembered, since on a fiber Windows gives that fiber's. */
struct platform_stack platform_thread_stack(void)
{
    static _Thread_local ULONG_PTR low, high;

    if (!high)
        GetCurrentThreadStackLimits(&low, &high);
    return (struct platform_stack){(char *)low, (char *)high};
}

/* MinGW has no AddressSanitizer. */
void platform_copy_stack(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
}

void *platform_detached_frames(void)
{
    return NULL;
}

bool platform_find_detached_frame(void *frames, void *address, struct platform_stack *frame)
{
    (void)frames;
    (void)address;
    (void)frame;
    return false;
}
