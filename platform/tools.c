/* Speaks to AddressSanitizer through weak symbols, and to Valgrind through its requests. */
#include "platform/tools.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/path.h"
#include "platform/sanitizers.h"

#ifdef __ELF__
#define WEAK __attribute__((weak, visibility("default")))
WEAK void __asan_poison_memory_region(void const volatile *start, size_t size);
WEAK void __asan_unpoison_memory_region(void const volatile *start, size_t size);
WEAK void __asan_handle_no_return(void);
#else
static void (*__asan_poison_memory_region)(void const volatile *start, size_t size);
static void (*__asan_unpoison_memory_region)(void const volatile *start, size_t size);
static void (*__asan_handle_no_return)(void);
#endif

#ifdef VALGRIND_MAKE_MEM_NOACCESS
#define TELL_VALGRIND(request) request
#else
#define TELL_VALGRIND(request)
#endif

/* Threads that share a handle put up and lift its fence at once, and all write the same bytes. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

bool platform_has_memory_tool(void)
{
    return __asan_poison_memory_region || platform_checks_definedness();
}

void platform_explain_fault(const char *message)
{
    fprintf(stderr, "tenon: %s\n", message);
    if (platform_checks_definedness())
        signal(SIGSEGV, SIG_DFL);
}

/* The sanitizer can forbid the end of an aligned group of eight bytes, but not its start. */
static size_t forbiddable(const void *start, size_t size)
{
    return size - ((uintptr_t)start + size) % 8;
}

UNCHECKED void platform_put_fence(void *start, size_t size, unsigned char pattern)
{
    TELL_VALGRIND(VALGRIND_DISABLE_ERROR_REPORTING);
    for (size_t i = 0; i < size; i++)
        ((volatile unsigned char *)start)[i] = pattern;
    TELL_VALGRIND(VALGRIND_ENABLE_ERROR_REPORTING);
    TELL_VALGRIND((void)VALGRIND_MAKE_MEM_NOACCESS(start, size));
    if (__asan_poison_memory_region)
        __asan_poison_memory_region(start, forbiddable(start, size));
}

UNCHECKED bool platform_lift_fence(void *start, size_t size, unsigned char pattern)
{
    bool is_whole = true;

    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(start, forbiddable(start, size));
    TELL_VALGRIND((void)VALGRIND_MAKE_MEM_DEFINED(start, size));
    TELL_VALGRIND(VALGRIND_DISABLE_ERROR_REPORTING);
    for (size_t i = 0; i < size; i++)
        is_whole &= ((volatile unsigned char *)start)[i] == pattern;
    TELL_VALGRIND(VALGRIND_ENABLE_ERROR_REPORTING);
    return is_whole;
}

void platform_restart_preloading(const char *libraries, char **argv)
{
#ifdef __ELF__
    const char *earlier = getenv("LD_PRELOAD");
    char *program = platform_executable_path(), *all = NULL;

    if (program && !(earlier && strstr(earlier, libraries)) &&
        asprintf(&all, "%s:%s", libraries, earlier ? earlier : "") >= 0) {
        if (setenv("LD_PRELOAD", all, true) == 0)
            execv(program, argv);
        free(all);
    }
    free(program);
#else
    (void)libraries, (void)argv;
#endif
}

void platform_announce_jump(void)
{
    if (__asan_handle_no_return)
        __asan_handle_no_return();
}
