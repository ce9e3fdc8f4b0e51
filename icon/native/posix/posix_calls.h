/* The POSIX calls that the library makes. Here, <tenon/system.h> has declared them all. */
#ifndef TENON_ICON_POSIX_CALLS_H
#define TENON_ICON_POSIX_CALLS_H

#define ONLY_ON_POSIX(...) __VA_ARGS__

typedef struct timeval socket_timeout;

#endif
