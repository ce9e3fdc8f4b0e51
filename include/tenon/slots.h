/* What a direct call passes: C values in slots, and a record that its caller owns.
 *
 * A slot is a tenon_value that need not belong to the heap:
 *
 *   null                    TENON_NULL: an argument that is left out, or a column with no value
 *   bool                    TENON_YES, or the null that tenon_is_false() knows
 *   an integer              TENON_INTEGER, or TENON_UNSIGNED for a uint64_t
 *   float, double           TENON_REAL
 *   text, bytes, an array   a span: its size in bytes, and its address
 *   a handle                TENON_HANDLE
 *   a typed callback        TENON_CLOSURE
 *
 * A function that is not parallel may also take and give any value of the runtime's, wherever its
 * header does not name a C type.
 *
 * The entry checks each argument against its parameter, so a caller passes what it has: an integer
 * for a double, say. Only that text is UTF-8, and that an array's elements have the declared type,
 * are the caller's to ensure. A result has exactly the tag above. */
#ifndef TENON_SLOTS_H
#define TENON_SLOTS_H

#include <float.h>
#include <string.h>

#include "signature.h"

/* An atomic instruction takes longer than a small method, and a lone thread can do without. */
#if defined __GLIBC__ && __GLIBC_MINOR__ >= 32
#include <sys/single_threaded.h>
#define TENON_HAS_ONE_THREAD __libc_single_threaded
#else
#define TENON_HAS_ONE_THREAD 0
#endif

/* Loops over parameters and columns have to unroll, for the slots to stay in registers. */
#ifdef TENON_STATIC
#define TENON_UNROLLED
#else
#define TENON_UNROLLED _Pragma("GCC unroll 16")
#endif

enum { TENON_UNSIGNED = -32, TENON_UNFIT = -33, TENON_CLOSURE = -34, TENON_RAISED = -35 };

/* Each word is stored by itself, for the reason that tenon_copy() gives. */
static TENON_ALWAYS_INLINE tenon_value tenon_slot(intptr_t tag, intptr_t bits)
{
    tenon_value slot;

    slot.dword = tag;
    slot.vword.integer = bits;
    return slot;
}

/* Stands for an argument that no slot can hold, so that the entry refuses it like any other. `what`
 * is for the message, as "a dict" is. Only a parameter that has a C type or a handle's may get one.
 */
static TENON_ALWAYS_INLINE tenon_value tenon_unfit_slot(const char *what)
{
    return tenon_slot(TENON_UNFIT, (intptr_t)what);
}

static TENON_ALWAYS_INLINE tenon_value tenon_bool_slot(bool truth)
{
    return truth ? tenon_slot(TENON_YES, 0) : tenon_slot(TENON_NULL, TENON_FALSE_MARK);
}

static TENON_ALWAYS_INLINE tenon_value tenon_signed_slot(int64_t n)
{
    return tenon_slot(TENON_INTEGER, (intptr_t)n);
}

static TENON_ALWAYS_INLINE tenon_value tenon_unsigned_slot(uint64_t n)
{
    return tenon_slot(TENON_UNSIGNED, (intptr_t)n);
}

static TENON_ALWAYS_INLINE tenon_value tenon_real_slot(double x)
{
    tenon_value slot;

    slot.dword = TENON_REAL;
    slot.vword.real = x;
    return slot;
}

static TENON_ALWAYS_INLINE tenon_value tenon_span_slot(size_t size, const void *bytes)
{
    bool is_sound = (intptr_t)size >= 0 && (bytes || size == 0);

    return is_sound ? tenon_slot((intptr_t)size, (intptr_t)bytes) : tenon_unfit_slot(NULL);
}

/* A handle's slot points at its header, as any value does, and C knows it by its body. */
enum { TENON_HANDLE_HEADER = 32 };

static TENON_ALWAYS_INLINE tenon_value tenon_handle_slot(const void *body)
{
    return body ? tenon_slot(TENON_HANDLE, (intptr_t)body - TENON_HANDLE_HEADER)
                : tenon_unfit_slot(NULL);
}

static TENON_ALWAYS_INLINE void *tenon_body_of(tenon_value handle)
{
    return handle.vword.sptr + TENON_HANDLE_HEADER;
}

/* A host's function, lent to one call for a typed callback. It starts a struct of the host's.
 *
 * `call` runs on the thread of that call, without the lock. It gives any slot, which the runtime
 * checks; or one tagged TENON_RAISED, if the host has an error of its own to raise in place of the
 * call's. After an error, no closure of that call runs again. */
typedef struct tenon_closure {
    tenon_value (*call)(struct tenon_closure *closure, const tenon_prototype *prototype,
                        const tenon_value *args);
} tenon_closure;

static TENON_ALWAYS_INLINE tenon_value tenon_closure_slot(tenon_closure *closure)
{
    return closure ? tenon_slot(TENON_CLOSURE, (intptr_t)closure) : tenon_unfit_slot(NULL);
}

/* Numbers. Where the kind is a constant, each of these folds to a comparison or to nothing. */

static TENON_ALWAYS_INLINE uint64_t tenon_greatest_of(int integer_kind)
{
    return UINT64_MAX >>
           (64 - 8 * tenon_size_of_kind(integer_kind) + (integer_kind <= TENON_KIND_INT64)) % 64;
}

static TENON_ALWAYS_INLINE bool tenon_fit_integer(int kind, tenon_value *slot)
{
    bool is_signed = kind <= TENON_KIND_INT64;
    uint64_t most = tenon_greatest_of(kind);

    if (TENON_UNLIKELY(slot->dword == TENON_REAL)) {
        double x = slot->vword.real;

        if (x >= 9223372036854775808.0 && x < 18446744073709551616.0)
            *slot = tenon_unsigned_slot((uint64_t)x);
        else if (x >= -9223372036854775808.0 && x < 9223372036854775808.0 &&
                 (double)(int64_t)x == x)
            *slot = tenon_signed_slot((int64_t)x);
    }

    uint64_t bits = (uint64_t)slot->vword.integer;
    bool fits = slot->dword == TENON_INTEGER ? (is_signed ? bits + most + 1 <= 2 * most + 1
                                                          : (int64_t)bits >= 0 && bits <= most)
                                             : slot->dword == TENON_UNSIGNED && bits <= most;

    if (TENON_LIKELY(fits))
        slot->dword =
            kind == TENON_KIND_UINT64 ? (intptr_t)TENON_UNSIGNED : (intptr_t)TENON_INTEGER;
    return fits;
}

/* A real is rounded to a float, as it must be to be one, but an integer has to be exact. */
static TENON_ALWAYS_INLINE bool tenon_fit_real(int kind, tenon_value *slot)
{
    if (TENON_LIKELY(slot->dword == TENON_REAL)) {
        double size = __builtin_fabs(slot->vword.real);

        return kind == TENON_KIND_DOUBLE || !((float)size > FLT_MAX && size <= DBL_MAX);
    }
    if (slot->dword != TENON_INTEGER && slot->dword != TENON_UNSIGNED)
        return false;

    bool is_negative = slot->dword == TENON_INTEGER && slot->vword.integer < 0;
    uint64_t size = is_negative ? 0 - (uint64_t)slot->vword.integer : (uint64_t)slot->vword.integer;
    int digits = kind == TENON_KIND_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG;

    if (size >> digits && size >> __builtin_ctzll(size) >> digits)
        return false;
    *slot = tenon_real_slot(is_negative ? -(double)size : (double)size);
    return true;
}

/* Whether the slot holds a value of that number kind. If so, it gets that kind's tag. */
static TENON_ALWAYS_INLINE bool tenon_fit_number(int kind, tenon_value *slot)
{
    if (kind == TENON_KIND_BOOL)
        return slot->dword == TENON_YES || tenon_is_false(*slot);
    return tenon_is_integer_kind(kind) ? tenon_fit_integer(kind, slot) : tenon_fit_real(kind, slot);
}

/* clang-format off */
#define TENON_EACH_NUMBER(X)                                    \
    X(INT8, int8_t, signed)     X(UINT8, uint8_t, signed)       \
    X(INT16, int16_t, signed)   X(UINT16, uint16_t, signed)     \
    X(INT32, int32_t, signed)   X(UINT32, uint32_t, signed)     \
    X(INT64, int64_t, signed)   X(UINT64, uint64_t, unsigned)   \
    X(FLOAT, float, real)       X(DOUBLE, double, real)
/* clang-format on */

/* Reads an element of an array or a tenon_vector, which need not be aligned. */
static TENON_ALWAYS_INLINE tenon_value tenon_unpack(int kind, const void *element)
{
    switch (kind) {
#define TENON_UNPACK(name, type, form)           \
    case TENON_KIND_##name: {                    \
        type number;                             \
        memcpy(&number, element, sizeof number); \
        return tenon_##form##_slot(number);      \
    }
        TENON_EACH_NUMBER(TENON_UNPACK) /* NOLINT(bugprone-signed-char-misuse) */
#undef TENON_UNPACK
    case TENON_KIND_BOOL:
        return tenon_bool_slot(*(const unsigned char *)element);
    default:
        return *(const tenon_value *)element;
    }
}

/* Writes an element from a slot that tenon_fit_number() has passed. */
static TENON_ALWAYS_INLINE void tenon_pack(int kind, tenon_value slot, void *element)
{
    switch (kind) {
#define TENON_PACK(name, type, form)                                                        \
    case TENON_KIND_##name: {                                                               \
        type number =                                                                       \
            tenon_is_integer_kind(kind) ? (type)slot.vword.integer : (type)slot.vword.real; \
        memcpy(element, &number, sizeof number);                                            \
        break;                                                                              \
    }
        TENON_EACH_NUMBER(TENON_PACK)
#undef TENON_PACK
    case TENON_KIND_BOOL:
        *(unsigned char *)element = slot.dword == TENON_YES;
        break;
    default:
        *(tenon_value *)element = slot;
    }
}

#undef TENON_EACH_NUMBER

/* The record. */

/* A host's way to make its own objects, so that a large result is written straight into one. */
typedef struct tenon_allocator {
    /* Gives `size` bytes, aligned to 16, and stores the object that owns them. With NULL it leaves
     * the job to malloc(). It is called on the thread of the call, in the middle of it. */
    void *(*allocate)(tenon_direct *call, size_t size, void **owner);
    void (*release)(tenon_direct *call, void *owner);
} tenon_allocator;

enum { TENON_DIRECT_ROOM = 256 };

/* One call at a time, of one function. All that the call allocates or reports is here, so nothing
 * is global. Only `signature` and `allocator` are a host's to touch. It must not move. */
struct tenon_direct {
    const tenon_signature *signature;
    const tenon_allocator *allocator; /* Or NULL. */

    /* Small allocations take `next` toward `end`. What lies before `first` lasts until the call is
     * closed, and the rest until its next step. With no `first` or no `end`, the heap is used for
     * the rest. */
    char *next, *end;
    char *first, *first_end;

    /* Everything else that has to be released, newest first; and where the lasting part starts. */
    struct tenon_owned *owned, *lasting;
    size_t owned_size;

    struct tenon_report *report; /* The error or the reason, or NULL. */

    tenon_direct_fn *entry; /* If the function is plain and parallel. */
    tenon_direct_frame *frame;
    struct tenon_generator *generator; /* Which holds the frame of one that is not parallel. */
    bool is_suspended;                 /* In `frame`, with no such holder. */
    bool has_room_for_frame;

    __attribute__((aligned(16))) char room[TENON_DIRECT_ROOM];
};

/* A boxed entry's record, whose caller holds the lock and wants its results in the heap. */
static TENON_ALWAYS_INLINE bool tenon_direct_is_boxed(const tenon_direct *call)
{
    return !call->end || !call->first;
}

/* Whether these bytes were taken from the record's own room during this step. */
static TENON_ALWAYS_INLINE bool tenon_direct_holds(const tenon_direct *call, const char *bytes)
{
    uintptr_t room = (uintptr_t)call->room, used = (uintptr_t)call->next - room;

    return used <= sizeof call->room && (uintptr_t)bytes - room < used &&
           (uintptr_t)bytes >= (uintptr_t)call->first;
}

/* Makes all that has been allocated so far last until the call is closed. */
static TENON_ALWAYS_INLINE void tenon_direct_retain(tenon_direct *call)
{
    call->first = call->next;
    call->first_end = call->end;
    call->lasting = call->owned;
}

/* Takes `size` bytes from the record's room, or gives NULL. `alignment` is 1 or 16. */
static TENON_ALWAYS_INLINE char *tenon_direct_bump(tenon_direct *call, size_t size,
                                                   size_t alignment)
{
    uintptr_t start = ((uintptr_t)call->next + alignment - 1) & ~(uintptr_t)(alignment - 1);

    if (TENON_UNLIKELY(size >= (uintptr_t)call->end - start))
        return NULL;
    call->next = (char *)start + size;
    return (char *)start;
}

#endif
