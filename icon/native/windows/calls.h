/* What stands in for POSIX on Windows. Each function is as POSIX has the one of the same name. */
#ifndef TENON_ICON_WINDOWS_CALLS_H
#define TENON_ICON_WINDOWS_CALLS_H

#include <stdbool.h>
#include <sys/types.h>

#include "platform/windows/win32.h"

#include <ws2tcpip.h>

#include <afunix.h>

enum { F_GETFL, F_SETFL };
typedef unsigned long nfds_t;
typedef DWORD socket_timeout;

ssize_t windows_read(int descriptor, void *bytes, size_t size);
ssize_t windows_write(int descriptor, const void *bytes, size_t size);
off_t windows_lseek(int descriptor, off_t offset, int origin);
int windows_close(int descriptor);
int pipe2(int ends[2], int flags);

/* O_NONBLOCK is the one flag that can be changed. */
int fcntl(int descriptor, int command, ...);

/* `fd` is a descriptor, though its type is Winsock's. */
int poll(struct pollfd *requests, nfds_t count, int timeout);

int windows_socket(int domain, int kind, int protocol);
int windows_connect(int descriptor, const struct sockaddr *address, socklen_t length);
int windows_listen(int descriptor, int backlog);
int windows_shutdown(int descriptor, int how);
int windows_getsockname(int descriptor, struct sockaddr *address, socklen_t *length);
int windows_getpeername(int descriptor, struct sockaddr *address, socklen_t *length);
int windows_getsockopt(int descriptor, int level, int option, void *value, socklen_t *size);
int windows_setsockopt(int descriptor, int level, int option, const void *value, socklen_t size);
ssize_t windows_sendto(int descriptor, const void *bytes, size_t size, int flags,
                       const struct sockaddr *address, socklen_t length);
ssize_t windows_recvfrom(int descriptor, void *bytes, size_t size, int flags,
                         struct sockaddr *address, socklen_t *length);
int windows_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                        struct addrinfo **found);
int accept4(int listener, struct sockaddr *address, socklen_t *length, int flags);
int socketpair(int domain, int kind, int protocol, int ends[2]);

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);

/* The rest is for the files that implement those. */

/* Notes what the C library does not keep about a descriptor, which may be -1, and returns it. */
int note_descriptor(int descriptor, int flags, bool is_socket);

/* INVALID_SOCKET for a descriptor of another kind. */
SOCKET socket_of(int descriptor);

/* Returns a Winsock function's result, having set errno if it is SOCKET_ERROR. */
int socket_result(int result);

#endif
