/* Catches fatal signals on a stack of their own, since the usual one may be what ran out. */
#include "platform/crash.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A frame that overflows can first touch memory this far past the stack's limit. */
enum { OVERSHOOT = 1024 * 1024, HANDLER_STACK_SIZE = 64 * 1024 };

static const char *program_name;
static const char *(*running_function)(void);
static uintptr_t stack_top, stack_size;

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return;
}

static void report(int number, siginfo_t *fault, void *context)
{
    (void)context;
    if (fault->si_code > 0) {
        const char *name = running_function();
        uintptr_t depth = stack_top - (uintptr_t)fault->si_addr;

        say(program_name);
        say(depth < stack_size ? ": fatal: stack overflow" : ": fatal: invalid memory access");
        say(name ? " in function " : "");
        say(name ? name : "");
        say("\n");

        /* Not safe in a handler, but the process is lost anyway, and its output need not be. */
        if (ftrylockfile(stdout) == 0)
            fflush(stdout);
    }
    raise(number);
}

/* A sanitizer or debugging tool that has its own handler has more to say. */
static void catch_if_unclaimed(int number, const struct sigaction *action)
{
    struct sigaction current;

    if (sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
        sigaction(number, action, NULL);
}

void platform_report_crashes(const char *program, const char *(*running)(void))
{
    static char handler_stack[HANDLER_STACK_SIZE];
    struct sigaction action = {
        .sa_sigaction = report,
        .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND,
    };
    struct rlimit limit;
    stack_t current;

    program_name = program;
    running_function = running;
    stack_top = (uintptr_t)__builtin_frame_address(0);
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        stack_size = limit.rlim_cur + OVERSHOOT;

    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    catch_if_unclaimed(SIGSEGV, &action);
    catch_if_unclaimed(SIGBUS, &action);
}

enum { GRACE_SECONDS = 1 };

static volatile sig_atomic_t terminating;
static void (*notify_of_termination)(void);

static void terminate(int unused)
{
    (void)unused;
    signal(terminating, SIG_DFL);
    raise(terminating);
}

/* A second signal does not cut the grace short, since timeout(1) sends two. */
static void begin_grace(int number)
{
    if (terminating)
        return;
    terminating = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = terminate}, NULL);
    alarm(GRACE_SECONDS);
    notify_of_termination();
}

/* Without SA_RESTART, so that a wait for input ends. */
void platform_delay_termination(void (*notify)(void))
{
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP};

    if (notify_of_termination)
        return;
    notify_of_termination = notify;
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        catch_if_unclaimed(requests[i], &(struct sigaction){.sa_handler = begin_grace});
}

void platform_terminate_if_asked(void (*last_words)(void))
{
    if (terminating) {
        last_words();
        terminate(0);
    }
}

static void do_nothing(int number)
{
    (void)number;
}

/* A handler, because child processes would inherit SIG_IGN. */
void platform_survive_closed_pipes(void)
{
    catch_if_unclaimed(SIGPIPE,
                       &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART});
}

int platform_write_failure(void)
{
    return errno;
}
