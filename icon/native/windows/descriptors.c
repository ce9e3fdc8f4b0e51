/* Files, pipes and sockets behind descriptors, with POSIX's results and error numbers. */
#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <stdarg.h>

#include "native/system.h"

enum { MOST_DESCRIPTORS = 8192, PIPE_SIZE = 64 * 1024 };

static struct note {
    int flags;
    bool is_socket;
} notes[MOST_DESCRIPTORS] = {{O_RDONLY, false}, {O_WRONLY, false}, {O_WRONLY, false}};

static struct note *note_on(int descriptor)
{
    static struct note none;

    return descriptor >= 0 && descriptor < MOST_DESCRIPTORS ? &notes[descriptor] : &none;
}

int note_descriptor(int descriptor, int flags, bool is_socket)
{
    if (descriptor >= 0)
        *note_on(descriptor) = (struct note){flags & (O_ACCMODE | O_APPEND), is_socket};
    return descriptor;
}

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

SOCKET socket_of(int descriptor)
{
    return note_on(descriptor)->is_socket ? (SOCKET)handle_of(descriptor) : INVALID_SOCKET;
}

static int refuse(int cause)
{
    errno = cause;
    return -1;
}

static int at_most_int(size_t size)
{
    return size < INT_MAX ? (int)size : INT_MAX;
}

ssize_t windows_read(int descriptor, void *bytes, size_t size)
{
    if (note_on(descriptor)->is_socket)
        return socket_result(recv(socket_of(descriptor), bytes, at_most_int(size), 0));
    if (!(note_on(descriptor)->flags & O_NONBLOCK))
        return _read(descriptor, bytes, (unsigned)at_most_int(size));

    DWORD count = 0;
    if (ReadFile(handle_of(descriptor), bytes, (DWORD)at_most_int(size), &count, NULL) ||
        GetLastError() == ERROR_BROKEN_PIPE)
        return count;
    if (GetLastError() == ERROR_NO_DATA)
        return refuse(EAGAIN);
    win32_check(FALSE);
    return -1;
}

ssize_t windows_write(int descriptor, const void *bytes, size_t size)
{
    const struct note *note = note_on(descriptor);
    DWORD count = 0;

    if (note->is_socket)
        return socket_result(send(socket_of(descriptor), bytes, at_most_int(size), 0));
    if ((note->flags & O_ACCMODE) == O_RDONLY)
        return refuse(EBADF);

    /* A pipe that does not wait takes all of a write or none, so it is offered what can fit. This
     * position means the end of the file, found and written in one step. */
    OVERLAPPED end = {.Offset = MAXDWORD, .OffsetHigh = MAXDWORD};
    if ((note->flags & O_NONBLOCK) && size > PIPE_SIZE / 16)
        size = PIPE_SIZE / 16;
    if (!win32_check(WriteFile(handle_of(descriptor), bytes, (DWORD)at_most_int(size), &count,
                               note->flags & O_APPEND ? &end : NULL)))
        return -1;
    return count == 0 && size > 0 ? refuse(EAGAIN) : (ssize_t)count;
}

/* The C library pretends that it can move in a pipe. */
off_t windows_lseek(int descriptor, off_t offset, int origin)
{
    if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK)
        return refuse(ESPIPE);
    return _lseeki64(descriptor, offset, origin);
}

/* Only Winsock may close a socket, so it is shielded while the C library lets go of it. */
int windows_close(int descriptor)
{
    const DWORD shield = HANDLE_FLAG_PROTECT_FROM_CLOSE;
    SOCKET socket = socket_of(descriptor);

    note_descriptor(descriptor, 0, false);
    if (socket == INVALID_SOCKET)
        return _close(descriptor);
    SetHandleInformation((HANDLE)socket, shield, shield);
    _close(descriptor);
    SetHandleInformation((HANDLE)socket, shield, 0);
    return socket_result(closesocket(socket));
}

int pipe2(int ends[2], int flags)
{
    if (_pipe(ends, PIPE_SIZE, flags | O_BINARY) != 0)
        return -1;
    note_descriptor(ends[0], O_RDONLY, false);
    note_descriptor(ends[1], O_WRONLY, false);
    return 0;
}

/* As on POSIX, a file never has to be waited for. */
static bool set_waiting(int descriptor, bool waits)
{
    u_long at_once = !waits;
    DWORD mode = waits ? PIPE_WAIT : PIPE_NOWAIT;

    if (note_on(descriptor)->is_socket)
        return socket_result(ioctlsocket(socket_of(descriptor), FIONBIO, &at_once)) == 0;
    return GetFileType(handle_of(descriptor)) == FILE_TYPE_DISK ||
           win32_check(SetNamedPipeHandleState(handle_of(descriptor), &mode, NULL, NULL));
}

int fcntl(int descriptor, int command, ...)
{
    struct note *note = note_on(descriptor);
    va_list arguments;

    if (command == F_GETFL)
        return note->flags;
    va_start(arguments, command);
    int flags = va_arg(arguments, int);
    va_end(arguments);

    if ((flags ^ note->flags) & ~O_NONBLOCK)
        return refuse(ENOTSUP);
    if (!set_waiting(descriptor, !(flags & O_NONBLOCK)))
        return -1;
    note->flags = flags;
    return 0;
}
