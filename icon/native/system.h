/* What the library needs from the operating system beyond C, with an implementation for each family
 * of systems. */
#ifndef TENON_ICON_SYSTEM_H
#define TENON_ICON_SYSTEM_H

#include <tenon/plugin.h>
#include <tenon/system.h>

/* From the folder of this system. */
#include <posix_calls.h>

/* Numbers under their C names, such as O_RDONLY, as far as one with no name. */
extern const struct system_constant {
    const char *name;
    int value;
} system_constants[];

/* open(), for bytes, on a UTF-8 path. Child processes do not inherit the file. */
int open_descriptor(const char *path, int flags, int permissions);

/* lstat(), where there are symbolic links. */
int link_status(const char *path, struct stat *status);

/* What not every system's `struct stat` has. */
struct fine_status {
    word block_size, blocks, atime_ns, mtime_ns, ctime_ns;
};
struct fine_status fine_status_of(const struct stat *status);

/* Between milliseconds and the value of a socket's timeout. */
socket_timeout timeout_of(int milliseconds);
word milliseconds_in(socket_timeout timeout);

bool is_one_file(int first, int second);

/* Starts a command with these descriptors, or this process's own for -1, as its standard input and
 * output. Returns an error number, or 0. */
int start_shell(const char *command, int input, int output, word *child);

/* Disposes of a child process. One that is not waited for is disposed of by a later call. */
void reap_child(word child, bool wait);

int bind_reusably(int descriptor, const struct sockaddr *address, socklen_t length);

/* Gives the local time zone's name and its seconds east of UTC, or NULL with errno set. */
const char *local_zone(time_t instant, long *offset, bool *is_daylight);

#endif
