/* What Tenon's headers ask of the compiler beyond ISO C: symbol visibility and a few hints. */
#ifndef TENON_COMPILER_H
#define TENON_COMPILER_H

/* TENON_API marks what libtenon exports, and TENON_EXPORT what a plugin or a host module does.
 * TENON_HIDDEN marks what the other files of one library can see, and nothing else can.
 * TENON_SHARED marks a variable that every file of one library may define: the linker keeps one. */
#ifdef _WIN32
#define TENON_EXPORT __declspec(dllexport)
#define TENON_IMPORT __declspec(dllimport)
#define TENON_HIDDEN
#define TENON_SHARED __attribute__((selectany))
#define TENON_SHARED_EXPORT __attribute__((selectany)) TENON_EXPORT
#else
#define TENON_EXPORT __attribute__((visibility("default")))
#define TENON_IMPORT __attribute__((visibility("default")))
#define TENON_HIDDEN __attribute__((visibility("hidden")))
#define TENON_SHARED __attribute__((weak, visibility("hidden")))
#define TENON_SHARED_EXPORT __attribute__((weak)) TENON_EXPORT
#endif

/* Either of these says that the runtime is linked into the same library as this code. */
#if defined _WIN32 && (defined TENON_STATIC || defined TENON_PACKAGE)
#define TENON_API
#else
#define TENON_API TENON_IMPORT
#endif

/* A package whose functions are all parallel is compiled with this as 0. Its runtime never starts,
 * so the linker drops all that would need the lock or the heap. */
#ifndef TENON_HAS_HEAP
#define TENON_HAS_HEAP 1
#endif

/* A function that is called through its address, and not by way of a stub that jumps there. */
#if defined __ELF__ && !defined __clang__
#define TENON_HOT_ENTRY __attribute__((noplt))
#else
#define TENON_HOT_ENTRY
#endif

#ifdef __MINGW32__
#define TENON_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#else
#define TENON_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#endif

#define TENON_NORETURN __attribute__((noreturn))
#define TENON_UNUSED __attribute__((unused))
#define TENON_NOINLINE __attribute__((noinline))
#define TENON_COLD __attribute__((cold, noinline, unused))
#define TENON_ALWAYS_INLINE inline __attribute__((always_inline))
#define TENON_FLATTEN __attribute__((flatten))
#define TENON_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TENON_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Makes the compiler hold `variable` in a register, and forget where its value came from. */
#define TENON_OPAQUE(variable) __asm__("" : "+r"(variable))

#endif
