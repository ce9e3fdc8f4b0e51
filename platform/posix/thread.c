/* Threads, through pthreads and Linux's membarrier. */
#include "platform/thread.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void platform_lock(void)
{
    pthread_mutex_lock(&mutex);
}

bool platform_try_lock(void)
{
    return pthread_mutex_trylock(&mutex) == 0;
}

void platform_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void platform_renew_lock(void)
{
    pthread_mutex_init(&mutex, NULL);
}

void platform_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

bool platform_can_fence_all_threads(void)
{
    long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);

    return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

void platform_fence_all_threads(void)
{
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

void platform_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

/* For the first thread, pthread_getattr_np() parses /proc, which is slow and may be absent. The
 * kernel puts the program's name at the very top of that thread's stack, which serves instead. */
static struct platform_stack first_thread_stack(void)
{
    const rlim_t most = (rlim_t)1 << 30;
    uintptr_t high = getauxval(AT_EXECFN) & -sizeof(void *);
    struct rlimit limit = {.rlim_cur = most};

    getrlimit(RLIMIT_STACK, &limit);
    if (limit.rlim_cur > most)
        limit.rlim_cur = most;
    return (struct platform_stack){(char *)(high - limit.rlim_cur), (char *)high};
}

struct platform_stack platform_thread_stack(void)
{
    struct platform_stack first = first_thread_stack();
    char *here = __builtin_frame_address(0);
    pthread_attr_t attributes;
    void *low;
    size_t size;

    /* If the limit has been raised, other threads' stacks may already lie within it. */
    if (syscall(SYS_gettid) == getpid() && first.low < here && here < first.high)
        return first;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return (struct platform_stack){NULL, NULL};
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (struct platform_stack){low, (char *)low + size};
}

/* Weak, so that they are found when only the host or a plugin was built with the sanitizer. */
__attribute__((weak, visibility("default"))) void *__asan_get_current_fake_stack(void);
__attribute__((weak, visibility("default"))) void *
__asan_addr_is_in_fake_stack(void *fake_stack, void *address, void **begin, void **end);
__attribute__((weak, visibility("default"))) void __tsan_init(void);

__attribute__((no_sanitize("address", "thread"))) void
platform_copy_stack(void *to, const void *from, size_t size)
{
    if (!__asan_get_current_fake_stack && !__tsan_init) {
        memcpy(to, from, size);
        return;
    }

    /* Volatile, or this too becomes a call of memcpy(). */
    for (size_t i = 0; i < size / sizeof(uintptr_t); i++)
        ((uintptr_t *)to)[i] = ((const volatile uintptr_t *)from)[i];
}

void *platform_detached_frames(void)
{
    return __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
}

bool platform_find_detached_frame(void *frames, void *address, struct platform_stack *frame)
{
    return __asan_addr_is_in_fake_stack(frames, address, (void **)&frame->low,
                                        (void **)&frame->high) != NULL;
}
