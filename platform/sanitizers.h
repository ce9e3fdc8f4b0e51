/* What the sanitizers and Valgrind must be told, in a build that has them. */
#ifndef TENON_PLATFORM_SANITIZERS_H
#define TENON_PLATFORM_SANITIZERS_H

#ifdef __has_feature
#define PLATFORM_COMPILER_HAS(feature) __has_feature(feature)
#else
#define PLATFORM_COMPILER_HAS(feature) 0
#endif

#if defined __SANITIZE_ADDRESS__ || PLATFORM_COMPILER_HAS(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define PLATFORM_SANITIZED
#define PLATFORM_CHECKS_ADDRESSES 1

/* Any use of forbidden memory is reported, and a pointer left in it hides no leak. */
#define platform_forbid_memory __asan_poison_memory_region
#define platform_allow_memory __asan_unpoison_memory_region
#else
#define PLATFORM_CHECKS_ADDRESSES 0
#define platform_forbid_memory(start, size) ((void)(start), (void)(size))
#define platform_allow_memory(start, size) ((void)(start), (void)(size))
#endif

#if defined __SANITIZE_THREAD__ || PLATFORM_COMPILER_HAS(thread_sanitizer)
#define PLATFORM_SANITIZED
#endif

/* Its requests are a few instructions that do nothing elsewhere, and link against nothing. */
#if __has_include(<valgrind/memcheck.h>) && !defined _WIN32
#include <string.h>
#include <valgrind/memcheck.h>
#define platform_checks_definedness() (RUNNING_ON_VALGRIND != 0)

/* Copies memory that may be undefined or dead. The copy counts as defined, and the original stays
 * as it was, so that a plugin's own mistakes are still found. */
static inline void platform_copy_as_defined(void *to, const void *from, size_t size)
{
    VALGRIND_DISABLE_ERROR_REPORTING;
    memcpy(to, from, size);
    VALGRIND_ENABLE_ERROR_REPORTING;
    (void)VALGRIND_MAKE_MEM_DEFINED(to, size);
}
#else
#define platform_checks_definedness() 0
#define platform_copy_as_defined memcpy
#endif

#endif
