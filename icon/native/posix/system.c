/* The library's needs, on POSIX. */
#include "native/system.h"

#include <spawn.h>

int open_descriptor(const char *path, int flags, int permissions)
{
    return open(path, flags | O_CLOEXEC, permissions);
}

int link_status(const char *path, struct stat *status)
{
    return lstat(path, status);
}

struct fine_status fine_status_of(const struct stat *status)
{
    return (struct fine_status){status->st_blksize, status->st_blocks, status->st_atim.tv_nsec,
                                status->st_mtim.tv_nsec, status->st_ctim.tv_nsec};
}

socket_timeout timeout_of(int milliseconds)
{
    return (socket_timeout){milliseconds / 1000, milliseconds % 1000 * 1000L};
}

word milliseconds_in(socket_timeout timeout)
{
    return timeout.tv_sec * 1000 + timeout.tv_usec / 1000;
}

bool is_one_file(int first, int second)
{
    struct stat a, b;

    return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino && !S_ISCHR(a.st_mode);
}

int start_shell(const char *command, int input, int output, word *child)
{
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    pid_t started = 0;

    if (cause != 0)
        return cause;
    if (output >= 0)
        cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (cause == 0 && input >= 0)
        cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (cause == 0)
        cause = posix_spawn(&started, "/bin/sh", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    *child = started;
    return cause;
}

void reap_child(word child, bool wait)
{
    static pid_t *running;
    static size_t n_running;
    pid_t result, *more;

    for (size_t i = n_running; i-- > 0;)
        if (waitpid(running[i], NULL, WNOHANG) != 0)
            running[i] = running[--n_running];
    do
        result = waitpid((pid_t)child, NULL, wait ? 0 : WNOHANG);
    while (result < 0 && errno == EINTR);
    if (result == 0 && (more = realloc(running, (n_running + 1) * sizeof *running))) {
        running = more;
        running[n_running++] = (pid_t)child;
    }
}

/* A server that is restarted should not have to wait for its old connections to time out. */
int bind_reusably(int descriptor, const struct sockaddr *address, socklen_t length)
{
    int kind = 0, on = 1;
    socklen_t size = sizeof kind;

    if (getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &kind, &size) == 0 && kind == SOCK_STREAM)
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    return bind(descriptor, address, length);
}

const char *local_zone(time_t instant, long *offset, bool *is_daylight)
{
    struct tm fields;

    tzset();
    if (!localtime_r(&instant, &fields))
        return NULL;
    *offset = fields.tm_gmtoff;
    *is_daylight = fields.tm_isdst > 0;
    return fields.tm_zone;
}
