/* The monitor, through pthreads. */
#include "platform/monitor.h"

#include <pthread.h>
#include <sched.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

void platform_enter_monitor(void)
{
    pthread_mutex_lock(&mutex);
}

void platform_leave_monitor(void)
{
    pthread_mutex_unlock(&mutex);
}

void platform_await_notice(void)
{
    pthread_cond_wait(&condition, &mutex);
}

void platform_notify_all(void)
{
    pthread_cond_broadcast(&condition);
}

void platform_reset_monitor(void)
{
    pthread_cond_init(&condition, NULL);
    pthread_mutex_unlock(&mutex);
}

uintptr_t platform_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

unsigned platform_processor(void)
{
    return (unsigned)sched_getcpu();
}
