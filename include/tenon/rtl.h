/* What every file that rtt writes includes first. With -x, it defines TENON_USE_TABLE beforehand.
 *
 * The macros here are rtt's vocabulary, which keeps each RTL statement to one short line of C. They
 * share the names `_args`, `_argc`, `_result`, `_callee`, `_header` and `_frame` with its output.
 */
#ifndef TENON_RTL_H
#define TENON_RTL_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* Only translated code can be checked, since only rtt tells reading an accessor from writing it. */
#ifdef TENON_CHECKED
#define TENON_CHECK_ACCESSORS
#endif

/* A DLL cannot leave a symbol for its host to define, so there -x is implied. */
#if defined _WIN32 && !defined TENON_USE_TABLE && !defined TENON_LINKS_TO_RUNTIME
#define TENON_USE_TABLE
#endif

#include "entries.h"
#include "iteration.h"
#include "library.h"
#include "plugin.h"
#include "retry.h"
#include "shortcuts.h"
#include "stackful.h"
#include "stores.h"
#include "system.h"

/* Classic Icon declares variables with these. */
typedef word C_integer;
typedef double C_double;
typedef char *C_string;

/* By now the author's comments are gone and rtt's macros are expanded, so these warnings can no
 * longer tell what was meant. */
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Woverlength-strings"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wparentheses-equality"
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are tags and types. */

/* The parameters of a tenon_call_fn, a tenon_start_fn and a tenon_resume_fn. */
#define TENON_ARGUMENTS \
    TENON_UNUSED const struct descrip *_args, TENON_UNUSED int _argc, TENON_UNUSED dptr _result
#define TENON_CALL TENON_UNUSED struct b_proc *_callee, TENON_ARGUMENTS
#define TENON_START tenon_frame *_header, TENON_ARGUMENTS
#define TENON_RESUME tenon_frame *_header, TENON_UNUSED dptr _result

/* The frame that the caller provides. One that needs more alignment than callers give asks for that
 * much more room, and lies at the first address in it that will do. */
#define TENON_FRAME_SLACK(tag) \
    (_Alignof(struct tag) > TENON_FRAME_ALIGNMENT ? _Alignof(struct tag) - 1 : 0)
#define TENON_FRAME_SIZE(tag) \
    (sizeof(struct tag) + (TENON_FRAME_SLACK(tag) & -(size_t)TENON_FRAME_ALIGNMENT))
#define TENON_FRAME_AT(tag, header) \
    ((struct tag *)((char *)(header) + (-(uintptr_t)(header)&TENON_FRAME_SLACK(tag))))
#define TENON_FRAME(tag)                                                  \
    TENON_UNUSED struct tag *const _frame = TENON_FRAME_AT(tag, _header); \
    TENON_UNUSED struct b_proc *const _callee = _header->callee

/* A frame is not packed, whatever pragma is in force around its function. */
#define TENON_SAVE_LAYOUT _Pragma("pack(push)")
#define TENON_NATURAL_LAYOUT TENON_SAVE_LAYOUT _Pragma("pack()")
#define TENON_RESTORE_LAYOUT _Pragma("pack(pop)")

/* A function that is not a generator keeps its frame on the C stack. */
#define TENON_OWN_FRAME(tag)                        \
    struct tag _storage, *const _frame = &_storage; \
    tenon_frame *const _header = &_frame->_header;  \
    _header->callee = _callee

#define TENON_CHECK_ALIGNMENT(type)                          \
    _Static_assert(_Alignof(type) <= TENON_HANDLE_ALIGNMENT, \
                   "a handle's fields cannot be aligned to more than 64 bytes")

/* Ends a generator's start, and takes its first step. */
#define TENON_BEGIN(step)   \
    _frame->_resume_at = 0; \
    _header->resume = step; \
    return step(_header, _result)

/* Ways out. `reporting` is TENON_REPORTING in a parallel function, and otherwise nothing. */
#define TENON_RETURN return TENON_OUTCOME(TENON_LAST)
#define TENON_FAIL return TENON_OUTCOME(TENON_FAILED)
#define TENON_RAISE return TENON_OUTCOME(TENON_ERROR)
#define TENON_SUSPEND(n)                \
    _frame->_resume_at = n;             \
    return TENON_OUTCOME(TENON_RESULT); \
    _resume_##n:
#define TENON_FELL_OFF(reporting)                      \
    reporting(tenon_fell_through(__FILE__, __LINE__)); \
    TENON_RAISE
#define TENON_AT_MOST(n)                       \
    do {                                       \
        if (TENON_UNLIKELY(_argc > (n))) {     \
            tenon_surplus_arguments(n, _argc); \
            TENON_RAISE;                       \
        }                                      \
    } while (0)
#define TENON_CHECK_PINS                                                                         \
    do {                                                                                         \
        if (_frame->_resume_at && !tenon_pins_are_open(_frame->_pins, ElemCount(_frame->_pins))) \
            TENON_RAISE;                                                                         \
    } while (0)
#define TENON_HOLD_ARGUMENT(d, function) \
    if (tenon_must_hold(d, _callee))     \
    return tenon_call_holding_counted(_callee, _args, _argc, _result, function)

#define TENON_UNLOCK tenon_parked *_parked = tenon_unlock()
#define TENON_RELOCK tenon_relock(_parked)

/* Variables. */
#define TENON_ARGUMENT(i, name) \
    struct descrip name;        \
    tenon_take(_args, _argc, i, &name)
#define TENON_NULL_VALUE \
    {                    \
        D_Null,          \
        {                \
            0            \
        }                \
    }

/* The type of `auto x = value`, which before C23 is an implicit int. */
#if __STDC_VERSION__ > 201710L
#define TENON_AUTO(value) __typeof__((void)0, value)
#else
#define TENON_AUTO(value) int
#endif

#define TENON_ZERO(variable) memset((void *)&(variable), 0, sizeof(variable))
#define TENON_INITIALISE(member, value)                                        \
    _Static_assert(sizeof(member) == sizeof(value),                            \
                   "give this array a size, since it lives across a suspend"); \
    memcpy((void *)&(member), (const void *)&(value), sizeof(value))

/* Copies a compound literal to the frame, and is the copy. */
#define TENON_KEEP(member, ...)                                                                \
    (*((void)sizeof(                                                                           \
           char[sizeof(member) == sizeof(__VA_ARGS__) ? 1 : -1]), /* Give the array a size. */ \
       (__typeof__(member) *)memcpy((void *)&(member), (const void *)&(__VA_ARGS__),           \
                                    sizeof(member))))

/* The collector sees registers and stacks, but not a pointer that only a C library still holds.
 * Once a variable's address has escaped, the compiler has to keep its value until its scope ends.
 */
#define TENON_TEND(variable) __asm__ volatile("" : : "r"(&(variable)))

/* Tests and conversions. */
#define TENON_IS(tag, d) ((d).dword == (tag))
#define TENON_IS_NUMERIC(d) tenon_is_int_or_real(&(d))
#define TENON_IS_TEXT(d) tenon_is_str_or_ucs(&(d))
#define TENON_IS_FLAG(d) tenon_is_flag(&(d))
#define TENON_IS_CALLABLE(d) tenon_can_call(d)
#define TENON_IS_DOUBLE(x) _Generic(x, double : 1, default : 0)
#define TENON_INTO(type, place)                                                        \
    ((void)sizeof(struct {                                                             \
         _Static_assert(sizeof(place) == sizeof(type) &&                               \
                            TENON_IS_DOUBLE(place) == TENON_IS_DOUBLE((type)0),        \
                        "C_integer converts into a word, and C_double into a double"); \
         char unused;                                                                  \
     }),                                                                               \
     &(place))
#define TENON_OR_LITERAL(d, literal) \
    tenon_or_else(&(d), &(struct descrip){sizeof(literal) - 1, {.sptr = (char *)(literal)}})

/* `C_string e`. Libraries such as SQLite give their text as unsigned char. */
static inline void tenon_give_chars(dptr result, const char *text)
{
    tenon_give_c_string(result, text);
}

static inline void tenon_give_unsigned_chars(dptr result, const unsigned char *text)
{
    tenon_give_c_string(result, (const char *)text);
}

/* clang-format off */
#define TENON_GIVE_C_STRING(result, text)                   \
    _Generic(text,                                          \
        unsigned char *: tenon_give_unsigned_chars,         \
        const unsigned char *: tenon_give_unsigned_chars,   \
        default: tenon_give_chars)(result, text)
/* clang-format on */

/* Gives a string result bytes of its own, if it would share those that it was made from. */
static inline void tenon_unshare(dptr result)
{
    if (IsString(*result) &&
        (uword)result->vword.sptr - tenon_string_space.start < tenon_string_space.size)
        tenon_bytes2string(result->vword.sptr, result->dword, result);
}

/* Sees that argument `i`, which is `d`, needs no call of the runtime to convert. */
#define TENON_PREPARE(entry, function, i, d, conversion, error)                                 \
    do {                                                                                        \
        static const tenon_retry _retry = {i, tenon_coercion_##conversion,                      \
                                           tenon_ready_##conversion, error};                    \
        if (TENON_UNLIKELY(!tenon_ready_##conversion(&(d))))                                    \
            return tenon_retry_##entry(TENON_FIRST_OF_##entry, _args, _argc, _result, function, \
                                       &_retry);                                                \
    } while (0)

#define TENON_FIRST_OF_call _callee
#define TENON_FIRST_OF_start _header

#define TENON_CALLABLE(function) \
    ((struct descrip){D_Proc, {.bptr = (union block *)tenon_proc_for(&(function))}})

/* `every`, with the frame's iterator `i`. */
#define TENON_ITERATE(i, callable, argc, args)                          \
    if (!(_frame->_iterators[i] = tenon_iterate(callable, argc, args))) \
    TENON_RAISE
#define TENON_APPLY(i, callable, list)                                    \
    if (!(_frame->_iterators[i] = tenon_iterate_applied(callable, list))) \
    TENON_RAISE
#define TENON_NEXT(i, place)                                              \
    int _status_##i = tenon_next_result(_frame->_iterators[i], &(place)); \
    if (_status_##i == tenon_Error)                                       \
        TENON_RAISE;                                                      \
    if (_status_##i == tenon_Failed)                                      \
    break
#define TENON_END_ITERATION(i) tenon_end_iterations(&_frame->_iterators[i], 1)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
