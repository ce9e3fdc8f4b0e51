/* Reports an exception that nothing has handled. */
#include "platform/crash.h"

#include <errno.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/thread.h"
#include "platform/windows/win32.h"

static const char *program_name;
static const char *(*running_function)(void);

static void say(const char *text)
{
    _write(2, text, (unsigned)strlen(text));
}

static LONG WINAPI report(EXCEPTION_POINTERS *exception)
{
    DWORD code = exception->ExceptionRecord->ExceptionCode;

    if (code != EXCEPTION_STACK_OVERFLOW && code != EXCEPTION_ACCESS_VIOLATION)
        return EXCEPTION_CONTINUE_SEARCH;

    const char *name = running_function();
    fflush(stdout);
    say(program_name);
    say(code == EXCEPTION_STACK_OVERFLOW ? ": fatal: stack overflow"
                                         : ": fatal: invalid memory access");
    say(name ? " in function " : "");
    say(name ? name : "");
    say("\n");
    TerminateProcess(GetCurrentProcess(), code);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* The filter runs on the stack that overflowed. Wine starts with its guard page at the very end of
 * that, whatever is guaranteed later, so one is set higher up. On Windows the page is not committed
 * yet, and the call fails harmlessly. */
static void keep_room_on_stack(void)
{
    ULONG room = 64 * 1024;
    char *last_page = platform_thread_stack().low + room;
    DWORD before;

    SetThreadStackGuarantee(&room);
    VirtualProtect(last_page, 1, PAGE_READWRITE | PAGE_GUARD, &before);
}

void platform_report_crashes(const char *program, const char *(*running)(void))
{
    program_name = program;
    running_function = running;
    keep_room_on_stack();
    SetUnhandledExceptionFilter(report);
}

void platform_delay_termination(void (*notify)(void))
{
    (void)notify;
}

void platform_terminate_if_asked(void (*last_words)(void))
{
    (void)last_words;
}

/* Windows has no SIGPIPE. */
void platform_survive_closed_pipes(void)
{
}

int platform_write_failure(void)
{
    if (errno == EINVAL && (_doserrno == ERROR_NO_DATA || _doserrno == ERROR_PIPE_NOT_CONNECTED))
        errno = EPIPE;
    return errno;
}
