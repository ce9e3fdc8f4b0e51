/* The callee's side of the calling convention: taking arguments, giving results, and owing a
 * cleanup. rtt's output is written in these terms, and so is a plugin in plain C. */
#ifndef TENON_RESULTS_H
#define TENON_RESULTS_H

#include "inline.h"

#define TENON_OUTCOME(status) ((tenon_outcome){status})

/* Copies argument `i`, counting from 0, or &null if the caller passed fewer. */
static TENON_ALWAYS_INLINE void tenon_take(const struct descrip *args, int argc, int i, dptr out)
{
    if (TENON_LIKELY(i < argc))
        tenon_copy(out, &args[i]);
    else
        tenon_make(D_Null, 0, out);
}

/* A writable copy of the arguments from `first` on: in `few` if they fit, or else in the heap. */
static inline dptr tenon_take_rest(const struct descrip *args, int argc, int first, dptr few,
                                   int *count)
{
    int rest = argc > first ? argc - first : 0;

    *count = rest;
    if (TENON_UNLIKELY(rest > TENON_FEW_ARGUMENTS))
        return tenon_copy_values(args + first, rest);
    for (int i = 0; i < rest; i++)
        tenon_copy(&few[i], &args[first + i]);
    return few;
}

static inline void tenon_deref_all(dptr values, int count)
{
    for (int i = 0; i < count; i++)
        tenon_deref(&values[i], &values[i]);
}

static TENON_COLD tenon_outcome tenon_runerr_with(int number, struct descrip value)
{
    tenon_set_error(number, &value);
    return TENON_OUTCOME(TENON_ERROR);
}

/* `return tenon_runerr(101, &v);` ends a call as `runerr(101, v)` does. `value` may be NULL. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_runerr(int number, const struct descrip *value)
{
    if (value)
        return tenon_runerr_with(number, *value);
    tenon_set_error(number, NULL);
    return TENON_OUTCOME(TENON_ERROR);
}

/* Bytes outside the heap may be a buffer that is about to change or vanish, so they are copied. */
static TENON_ALWAYS_INLINE void tenon_give_string(dptr result, word length, const char *bytes)
{
    if (TENON_LIKELY(length >= 0 &&
                     (uword)bytes - tenon_string_space.start < tenon_string_space.size))
        MakeStr(bytes, length, result);
    else
        tenon_bytes2string(bytes, length, result);
}

/* A literal lasts, since a plugin is never unloaded. */
static TENON_ALWAYS_INLINE void tenon_give_literal(dptr result, word length, const char *literal)
{
    MakeStr(literal, length, result);
}

static TENON_ALWAYS_INLINE void tenon_give_c_literal(dptr result, const char *literal)
{
    CMakeStr(literal, result);
}

static TENON_ALWAYS_INLINE void tenon_give_real(dptr result, double value)
{
    MakeReal(value, result);
}

/* `pointer` is a block, or for a variable the descriptor that it names. */
static TENON_ALWAYS_INLINE void tenon_give_pointer(dptr result, word tag, const void *pointer)
{
    if (TENON_UNLIKELY(!pointer))
        tenon_ffatalerr("NULL was returned in place of a value");
    MakeDesc(tag, pointer, result);
}

/* A pointer into a block keeps it alive, so the variable has no need of `block`. */
static TENON_ALWAYS_INLINE void tenon_give_element(dptr result, dptr element, const void *block)
{
    (void)block;
    tenon_give_pointer(result, D_StructVar, element);
}

static TENON_ALWAYS_INLINE void tenon_give(dptr result, struct descrip value)
{
    struct descrip words;

    tenon_copy(&words, &value);
    if (IsString(words))
        tenon_give_string(result, words.dword, words.vword.sptr);
    else
        tenon_make(words.dword, words.vword.integer, result);
}

static TENON_ALWAYS_INLINE void tenon_give_signed(dptr result, word value)
{
    MakeInt(value, result);
}

static TENON_ALWAYS_INLINE void tenon_give_unsigned(dptr result, uint64_t value)
{
    if (TENON_LIKELY(value <= (uint64_t)MaxWord))
        MakeInt(value, result);
    else
        tenon_convert_from_uint64_t(value, result);
}

/* The sum has the type that `value` is promoted to, which matters for bit-fields and enums. */
/* clang-format off */
#define tenon_give_integer(result, value)           \
    _Generic((value) + 0,                           \
        unsigned long: tenon_give_unsigned,         \
        unsigned long long: tenon_give_unsigned,    \
        default: tenon_give_signed)(result, value)
/* clang-format on */

/* Runs one stretch of a call, from its start or from a resumption, where a fatal error that unwinds
 * the C stack will find its cleanup. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_registered(tenon_frame *frame, tenon_resume_fn *step,
                                                          dptr result)
{
    tenon_outcome outcome;

    frame->outer = tenon_running_frame;
    tenon_running_frame = frame;
    outcome = step(frame, result);
    tenon_running_frame = frame->outer;
    return outcome;
}

/* Runs the cleanup of a call that has ended. That may collect, and a host's `result` need not be
 * anywhere that the collector looks, so a copy of it stays on the stack meanwhile. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_ended(tenon_frame *frame, tenon_outcome outcome,
                                                     dptr result)
{
    struct descrip kept = {0};

    if (outcome.status == TENON_LAST)
        tenon_copy(&kept, result);
    __asm__ volatile("" : : "r"(&kept) : "memory");
    return tenon_close_frame(frame) ? outcome : TENON_OUTCOME(TENON_ERROR);
}

/* tenon_registered(), and the cleanup too if the call does not suspend. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_guarded(tenon_frame *frame, tenon_resume_fn *step,
                                                       dptr result)
{
    tenon_outcome outcome = tenon_registered(frame, step, result);

    return outcome.status == TENON_RESULT ? outcome : tenon_ended(frame, outcome, result);
}

#endif
