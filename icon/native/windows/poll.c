/* poll(). Windows cannot wait for pipes and sockets together, so each is asked in turn. */
#include "calls.h"

#include <conio.h>
#include <io.h>

static short pipe_events(HANDLE pipe)
{
    DWORD waiting = 0;

    if (PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL))
        return waiting ? POLLIN : 0;

    /* Only a reading end can be peeked at. Whether the other has room is not to be had. */
    return GetLastError() == ERROR_BROKEN_PIPE ? POLLHUP : POLLOUT;
}

/* Winsock refuses to be asked about POLLPRI, and answers POLLIN with only one of its bits. */
static short socket_events(SOCKET socket, short wanted, int timeout)
{
    WSAPOLLFD request = {socket, (short)(wanted & (POLLIN | POLLOUT)), 0};

    if (WSAPoll(&request, 1, timeout) == SOCKET_ERROR)
        return POLLNVAL;
    return (short)(request.revents & POLLIN ? request.revents | POLLIN : request.revents);
}

static short events_of(int descriptor, short wanted, int timeout)
{
    HANDLE handle = (HANDLE)_get_osfhandle(descriptor);
    DWORD mode;

    if (socket_of(descriptor) != INVALID_SOCKET)
        return socket_events(socket_of(descriptor), wanted, timeout);
    if (handle == INVALID_HANDLE_VALUE)
        return POLLNVAL;
    if (GetFileType(handle) == FILE_TYPE_PIPE)
        return pipe_events(handle);
    return GetConsoleMode(handle, &mode) && !_kbhit() ? POLLOUT : POLLIN | POLLOUT;
}

int poll(struct pollfd *requests, nfds_t count, int timeout)
{
    ULONGLONG start = GetTickCount64();

    for (;; Sleep(1)) {
        int ready = 0;

        for (struct pollfd *request = requests; request < requests + count; request++) {
            short reported = (short)(request->events | POLLERR | POLLHUP | POLLNVAL);

            /* A socket by itself can be waited for properly. */
            request->revents = (short)(reported & events_of((int)request->fd, request->events,
                                                            count == 1 ? timeout : 0));
            ready += request->revents != 0;
        }
        if (ready || (timeout >= 0 && GetTickCount64() - start >= (ULONGLONG)timeout))
            return ready;
    }
}
