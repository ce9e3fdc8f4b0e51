/* Winsock, with descriptors for sockets and errno for its errors. */
#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <string.h>

/* clang-format off */
#define SAME(name) {WSA##name, name}
static const struct win32_cause causes[] = {
    {WSAEWOULDBLOCK, EAGAIN}, {WSAESHUTDOWN, EPIPE}, {WSAECONNABORTED, EPIPE},
    {WSANOTINITIALISED, ENOTSOCK},
    SAME(EACCES), SAME(EADDRINUSE), SAME(EADDRNOTAVAIL), SAME(EAFNOSUPPORT), SAME(EALREADY),
    SAME(ECONNREFUSED), SAME(ECONNRESET), SAME(EDESTADDRREQ), SAME(EFAULT), SAME(EHOSTUNREACH),
    SAME(EINPROGRESS), SAME(EINVAL), SAME(EISCONN), SAME(EMFILE), SAME(EMSGSIZE), SAME(ENETDOWN),
    SAME(ENETRESET), SAME(ENETUNREACH), SAME(ENOBUFS), SAME(ENOTCONN), SAME(ENOTSOCK),
    SAME(EOPNOTSUPP), SAME(EPROTONOSUPPORT), SAME(EPROTOTYPE), SAME(ETIMEDOUT),
};
/* clang-format on */

int socket_result(int result)
{
    if (result != SOCKET_ERROR)
        return result;
    errno = win32_errno((DWORD)WSAGetLastError(), causes, sizeof causes / sizeof *causes);
    return -1;
}

static int descriptor_for(SOCKET socket)
{
    if (socket == INVALID_SOCKET)
        return socket_result(SOCKET_ERROR);

    int descriptor = _open_osfhandle((intptr_t)socket, O_BINARY | O_NOINHERIT);
    if (descriptor < 0) {
        closesocket(socket);
        errno = EMFILE;
    }
    return note_descriptor(descriptor, O_RDWR, true);
}

static void start_winsock(void)
{
    static bool started;
    WSADATA version;

    started = started || WSAStartup(MAKEWORD(2, 2), &version) == 0;
}

int windows_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                        struct addrinfo **found)
{
    start_winsock();
    return getaddrinfo(host, service, hints, found);
}

/* It is not opened for overlapped use, so a command can take it as a standard stream. */
int windows_socket(int domain, int kind, int protocol)
{
    start_winsock();
    return descriptor_for(WSASocketW(domain, kind, protocol, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT));
}

int windows_connect(int descriptor, const struct sockaddr *address, socklen_t length)
{
    int result = socket_result(connect(socket_of(descriptor), address, length));

    if (result < 0 && errno == EAGAIN)
        errno = EINPROGRESS;
    return result;
}

/* Windows needs no SO_REUSEADDR for this, and would take it as leave to share a live port. */
int bind_reusably(int descriptor, const struct sockaddr *address, socklen_t length)
{
    return socket_result(bind(socket_of(descriptor), address, length));
}

int windows_listen(int descriptor, int backlog)
{
    return socket_result(listen(socket_of(descriptor), backlog));
}

int windows_shutdown(int descriptor, int how)
{
    return socket_result(shutdown(socket_of(descriptor), how));
}

int windows_getsockname(int descriptor, struct sockaddr *address, socklen_t *length)
{
    return socket_result(getsockname(socket_of(descriptor), address, length));
}

int windows_getpeername(int descriptor, struct sockaddr *address, socklen_t *length)
{
    return socket_result(getpeername(socket_of(descriptor), address, length));
}

int windows_getsockopt(int descriptor, int level, int option, void *value, socklen_t *size)
{
    int result = socket_result(getsockopt(socket_of(descriptor), level, option, value, size));

    if (result == 0 && option == SO_ERROR && *(int *)value != 0)
        *(int *)value = win32_errno(*(DWORD *)value, causes, sizeof causes / sizeof *causes);
    return result;
}

int windows_setsockopt(int descriptor, int level, int option, const void *value, socklen_t size)
{
    return socket_result(setsockopt(socket_of(descriptor), level, option, value, size));
}

ssize_t windows_sendto(int descriptor, const void *bytes, size_t size, int flags,
                       const struct sockaddr *address, socklen_t length)
{
    int most = size < INT_MAX ? (int)size : INT_MAX;

    return socket_result(sendto(socket_of(descriptor), bytes, most, flags, address, length));
}

/* A message that is cut short is no error. */
ssize_t windows_recvfrom(int descriptor, void *bytes, size_t size, int flags,
                         struct sockaddr *address, socklen_t *length)
{
    int result =
        socket_result(recvfrom(socket_of(descriptor), bytes, (int)size, flags, address, length));

    return result < 0 && errno == EMSGSIZE ? (ssize_t)size : result;
}

/* The new socket would otherwise not wait if the listener does not. */
int accept4(int listener, struct sockaddr *address, socklen_t *length, int flags)
{
    int descriptor = descriptor_for(accept(socket_of(listener), address, length));

    (void)flags;
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFL, O_RDWR);
    return descriptor;
}

/* Another program could connect first, so only the caller's own connection is taken. */
static int accept_own(int listener, int caller)
{
    struct sockaddr_in expected, found;
    socklen_t length = sizeof expected;

    if (windows_getsockname(caller, (struct sockaddr *)&expected, &length) != 0)
        return -1;
    for (;;) {
        int accepted = accept4(listener, (struct sockaddr *)&found, &length, 0);

        if (accepted < 0 || (found.sin_port == expected.sin_port &&
                             found.sin_addr.s_addr == expected.sin_addr.s_addr))
            return accepted;
        windows_close(accepted);
    }
}

/* The pair is a connection over the loopback interface, whatever the domain. */
int socketpair(int domain, int kind, int protocol, int ends[2])
{
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&local;
    socklen_t length = sizeof local;
    int listener = windows_socket(AF_INET, kind, protocol);

    (void)domain;
    if (listener < 0)
        return -1;
    ends[0] = windows_socket(AF_INET, kind, protocol);

    bool joined = ends[0] >= 0 && bind_reusably(listener, address, length) == 0 &&
                  windows_listen(listener, SOMAXCONN) == 0 &&
                  windows_getsockname(listener, address, &length) == 0 &&
                  windows_connect(ends[0], address, length) == 0 &&
                  (ends[1] = accept_own(listener, ends[0])) >= 0;
    int cause = errno;

    windows_close(listener);
    if (!joined && ends[0] >= 0)
        windows_close(ends[0]);
    errno = cause;
    return joined ? 0 : -1;
}
