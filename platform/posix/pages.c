/* Pages through mmap(), and faults through SIGSEGV. */
#include "platform/pages.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

size_t platform_page_size(void)
{
    return (size_t)getpagesize();
}

static void *map_forbidden(void *start, size_t size, int flags)
{
    return mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

void *platform_map_pages(size_t size)
{
    void *start = map_forbidden(NULL, size, 0);

    return start == MAP_FAILED ? NULL : start;
}

void platform_unmap_pages(void *start, size_t size)
{
    munmap(start, size);
}

bool platform_protect_pages(void *start, size_t size, enum platform_access access)
{
    return mprotect(start, size, PROT_READ | (access == PLATFORM_READ_WRITE ? PROT_WRITE : 0)) == 0;
}

void platform_forget_pages(void *start, size_t size)
{
    map_forbidden(start, size, MAP_FIXED);
}

static bool (*volatile handler)(const char *address);
static struct sigaction earlier;

/* A fault that is not ours happens again under the earlier action, so that one sees it whole. */
static void on_fault(int number, siginfo_t *fault, void *context)
{
    bool (*handle)(const char *) = handler;
    bool was_sent = fault->si_code <= 0;
    struct sigaction current;
    int saved = errno;

    (void)context;
    if (was_sent || !handle || !handle(fault->si_addr)) {
        if (sigaction(number, NULL, &current) == 0 && current.sa_handler != SIG_DFL)
            sigaction(number, &earlier, NULL);
        handler = NULL;
        if (was_sent)
            raise(number);
    }
    errno = saved;
}

void platform_catch_faults(bool (*handle)(const char *address))
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};

    if (handler)
        return;
    handler = handle;
    sigaction(SIGSEGV, &action, &earlier);
}
