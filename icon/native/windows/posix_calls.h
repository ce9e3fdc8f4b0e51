/* The POSIX calls that the library makes, as far as it uses them, for those that Windows lacks or
 * has with another meaning. A socket is given a descriptor, so that one kind of channel serves. */
#ifndef TENON_ICON_POSIX_CALLS_H
#define TENON_ICON_POSIX_CALLS_H

#include "calls.h"

#define ONLY_ON_POSIX(...)

#define O_CLOEXEC O_NOINHERIT
#define O_NONBLOCK 0x1000000
#define SOCK_CLOEXEC 0
#define PF_LOCAL PF_UNIX
#define SHUT_RD SD_RECEIVE
#define SHUT_WR SD_SEND
#define SHUT_RDWR SD_BOTH

#undef lseek
#undef gai_strerror
#define read(...) windows_read(__VA_ARGS__)
#define write(...) windows_write(__VA_ARGS__)
#define lseek(...) windows_lseek(__VA_ARGS__)
#define close(...) windows_close(__VA_ARGS__)
#define socket(...) windows_socket(__VA_ARGS__)
#define connect(...) windows_connect(__VA_ARGS__)
#define listen(...) windows_listen(__VA_ARGS__)
#define shutdown(...) windows_shutdown(__VA_ARGS__)
#define getsockname(...) windows_getsockname(__VA_ARGS__)
#define getpeername(...) windows_getpeername(__VA_ARGS__)
#define getsockopt(...) windows_getsockopt(__VA_ARGS__)
#define setsockopt(...) windows_setsockopt(__VA_ARGS__)
#define sendto(...) windows_sendto(__VA_ARGS__)
#define recvfrom(...) windows_recvfrom(__VA_ARGS__)
#define getaddrinfo(...) windows_getaddrinfo(__VA_ARGS__)
#define gai_strerror gai_strerrorA

#endif
