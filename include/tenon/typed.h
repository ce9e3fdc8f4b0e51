/* The callee's side of a direct call: taking slots, giving them, and running with no lock.
 *
 * rtt writes a typed function's body once, in these terms. The types that it passes here are
 * constants, so each function folds to the one case that applies.
 * Slots go to the runtime a word at a time, so that no address escapes on the usual path. */
#ifndef TENON_TYPED_H
#define TENON_TYPED_H

#include <limits.h>

#include "plugin.h"
#include "slots.h"

_Static_assert(offsetof(struct b_handle, body) == TENON_HANDLE_HEADER, "slots.h is out of step");

#define TENON_WORDS(slot) (slot).dword, (slot).vword.integer

static TENON_ALWAYS_INLINE bool tenon_is_left_out(const tenon_value *args, int argc, int position)
{
    return position >= argc || tenon_is_absent(args[position]);
}

/* Whether the slot is of a C type or a handle type as it stands. */
static TENON_ALWAYS_INLINE bool tenon_fit(const tenon_declared *type, tenon_value *slot)
{
    if (tenon_is_number_kind(type->kind))
        return tenon_fit_number(type->kind, slot);
    if (type->kind == TENON_KIND_HANDLE)
        return tenon_is_handle(slot, type->handle);
    return IsString(*slot) && (type->kind != TENON_KIND_ARRAY ||
                               (size_t)slot->dword % tenon_size_of_kind(type->element) == 0);
}

/* Whether the body can take the slot as it stands. For any other, an entry has the runtime convert
 * or refuse the arguments and call it again. So its usual path is a comparison for each, and it has
 * nothing to keep across a call. */
static TENON_ALWAYS_INLINE bool tenon_is_ready(const tenon_declared *type, tenon_value slot)
{
    int kind = type->kind;

    if (kind == TENON_KIND_ANY || kind > TENON_KIND_C_STRING ||
        (type->qualifiers & TENON_OPTIONAL && tenon_is_absent(slot)))
        return true;
    if (tenon_is_integer_kind(kind))
        return (IsCInteger(slot) || (kind == TENON_KIND_UINT64 && slot.dword == TENON_UNSIGNED)) &&
               tenon_fit_integer(kind, &slot);
    switch (kind) {
    case TENON_KIND_FLOAT:
    case TENON_KIND_DOUBLE:
    case TENON_KIND_C_DOUBLE:
        /* Any float holds an integer of 24 bits, and any double one of 53. */
        return TENON_LIKELY(slot.dword == D_Real)
                   ? kind != TENON_KIND_FLOAT || tenon_fit_real(kind, &slot)
                   : IsCInteger(slot) &&
                         (uword)((slot.vword.integer >> (kind == TENON_KIND_FLOAT ? 24 : 53)) +
                                 1) <= 1;
    case TENON_KIND_C_INTEGER:
        return IsCInteger(slot);
    case TENON_KIND_ARRAY:
        return tenon_fit(type, &slot) &&
               (uword)slot.vword.sptr % tenon_size_of_kind(type->element) == 0;
    case TENON_KIND_HANDLE:
        return tenon_fit(type, &slot) && !tenon_is_closed(tenon_body_of(slot));
    default:
        return tenon_fit(type, &slot);
    }
}

/* Icon's false is null, which also asks for a default. So &no and a bool's false have this in their
 * second word, which only a bool parameter looks at. */
enum { TENON_NO_MARK = 0x6E6F };

static TENON_ALWAYS_INLINE bool tenon_means_false(const tenon_declared *type, tenon_value value)
{
    return type->kind == TENON_KIND_BOOL && ChkNull(value) &&
           (value.vword.integer == TENON_NO_MARK || !(type->qualifiers & TENON_OPTIONAL));
}

/* The same for a value of the runtime's, which no host has vouched for. */
static TENON_ALWAYS_INLINE bool tenon_is_ready_value(const tenon_declared *type, tenon_value value)
{
    if (tenon_means_false(type, value))
        return !(type->qualifiers & TENON_OPTIONAL);
    if (!tenon_is_ready(type, value))
        return false;
    return !IsString(value) || (!(type->qualifiers & TENON_WRITTEN) &&
                                (type->kind != TENON_KIND_TEXT ||
                                 tenon_utf8_length(value.vword.sptr, value.dword) >= 0));
}

static TENON_ALWAYS_INLINE bool tenon_are_ready(const tenon_declared *types, int count,
                                                bool has_rest, bool are_values,
                                                const tenon_value *args, int argc)
{
    if (TENON_UNLIKELY(argc > count && !has_rest))
        return false;
    TENON_UNROLLED
    for (int i = 0; i < count; i++) {
        tenon_value slot;

        tenon_take(args, argc, i, &slot);
        if (TENON_UNLIKELY(!(are_values ? tenon_is_ready_value(&types[i], slot)
                                        : tenon_is_ready(&types[i], slot))))
            return false;
    }
    return true;
}

/* Stores a number from a slot that is ready. */
static TENON_ALWAYS_INLINE void tenon_store_number(int kind, tenon_value slot, void *variable)
{
    if (kind >= TENON_KIND_FLOAT && TENON_UNLIKELY(IsCInteger(slot)))
        slot = tenon_real_slot((double)slot.vword.integer);
    tenon_pack(kind, slot, variable);
}

/* The arguments that the caller keeps unchanged, so that a part of one is a result with no copy. */
typedef struct tenon_lent {
    const tenon_value *spans;
    int count; /* Or -1, for a result that is a literal. */
} tenon_lent;

static TENON_ALWAYS_INLINE bool tenon_lasts(tenon_value span, tenon_lent lent)
{
    for (int i = 0; i < lent.count; i++) {
        uword offset = (uword)span.vword.sptr - (uword)lent.spans[i].vword.sptr;

        if (offset <= (uword)lent.spans[i].dword &&
            (uword)span.dword <= lent.spans[i].dword - offset)
            return true;
    }
    return lent.count < 0;
}

/* Stores a result, or that column of one; -1 is no column. Any other bytes than lent ones may be
 * about to change or vanish, so they are copied. If it gives false, the record has the error. */
static TENON_ALWAYS_INLINE bool tenon_give_slot(tenon_direct *call, const tenon_declared *type,
                                                int column, tenon_value slot, tenon_lent lent,
                                                tenon_value *out)
{
    if (TENON_UNLIKELY(type->kind == TENON_KIND_ANY
                           ? slot.dword == TENON_UNFIT
                           : !tenon_fit(type, &slot) && !(column >= 0 && tenon_is_absent(slot)))) {
        slot = tenon_convert_result(call, column, TENON_WORDS(slot));
        if (slot.dword == TENON_UNFIT)
            return false;
    } else if (!tenon_is_number_kind(type->kind) && IsString(slot) && !tenon_lasts(slot, lent) &&
               !(type->element && tenon_direct_holds(call, slot.vword.sptr))) {
        char *copy =
            slot.dword ? tenon_direct_bump(call, slot.dword, type->element ? 16 : 1) : NULL;

        if (copy)
            slot.vword.sptr = memcpy(copy, slot.vword.sptr, slot.dword);
        else if (!(slot.vword.sptr = tenon_keep_result(call, slot.dword, slot.vword.sptr)))
            return false;
    }
    tenon_make(TENON_WORDS(slot), out);
    return true;
}

/* Gives NULL with the error in the record. */
static TENON_ALWAYS_INLINE void *tenon_result_space(tenon_direct *call, size_t count, size_t size)
{
    size_t total;
    char *space;

    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    return (space = tenon_direct_bump(call, total, 16)) ? space : tenon_direct_space(call, total);
}

/* Slots from C expressions. Those for a declared result convert as a `return` in C would. */

static TENON_ALWAYS_INLINE tenon_value tenon_same_slot(tenon_value value)
{
    return tenon_slot(TENON_WORDS(value));
}

static TENON_ALWAYS_INLINE tenon_value tenon_c_string_slot(const void *text)
{
    return text ? tenon_span_slot(strlen(text), text) : tenon_unfit_slot(NULL);
}

static TENON_ALWAYS_INLINE tenon_value tenon_default_span(const void *text)
{
    return tenon_span_slot(text ? strlen(text) : 0, text);
}

/* Bytes in the heap are given with no copy, but the function may go on to change these. */
static inline tenon_value tenon_unshared(tenon_direct *call, tenon_value slot)
{
    if (!tenon_direct_is_boxed(call) || slot.dword <= 0)
        return slot;

    char *copy = tenon_direct_space(call, slot.dword);

    return tenon_span_slot(slot.dword, copy ? memcpy(copy, slot.vword.sptr, slot.dword) : NULL);
}

static TENON_ALWAYS_INLINE tenon_value tenon_float_slot(float x)
{
    return tenon_real_slot(x);
}

/* clang-format off */
#define TENON_KIND_OF(x)                                                            \
    _Generic((x),                                                                   \
        _Bool: TENON_KIND_BOOL,                                                     \
        char: CHAR_MIN < 0 ? TENON_KIND_INT8 : TENON_KIND_UINT8,                    \
        signed char: TENON_KIND_INT8, unsigned char: TENON_KIND_UINT8,              \
        short: TENON_KIND_INT16, unsigned short: TENON_KIND_UINT16,                 \
        int: TENON_KIND_INT32, unsigned: TENON_KIND_UINT32,                         \
        long: sizeof(long) == 8 ? TENON_KIND_INT64 : TENON_KIND_INT32,              \
        unsigned long: sizeof(long) == 8 ? TENON_KIND_UINT64 : TENON_KIND_UINT32,   \
        long long: TENON_KIND_INT64, unsigned long long: TENON_KIND_UINT64,         \
        float: TENON_KIND_FLOAT, double: TENON_KIND_DOUBLE, default: TENON_KIND_ANY)

#define TENON_SLOT_MAKER(x, of_bool)                                                \
    _Generic((x),                                                                   \
        tenon_value: tenon_same_slot,                                               \
        unsigned long: tenon_unsigned_slot, unsigned long long: tenon_unsigned_slot,\
        float: tenon_real_slot, double: tenon_real_slot,                            \
        long double: tenon_real_slot,                                               \
        _Bool: (of_bool),                                                           \
        default: tenon_signed_slot)

#define TENON_SLOT_AS(convert, x) _Generic((x), tenon_value: tenon_same_slot, default: (convert))(x)

#define TENON_INTEGER_SLOT(x)                                                       \
    _Generic((x) + 0,                                                               \
        unsigned long: tenon_unsigned_slot, unsigned long long: tenon_unsigned_slot,\
        default: tenon_signed_slot)(x)

/* For a number of the declared `type`. An integer is not narrowed here, so that it is checked. */
#define TENON_NUMBER_SLOT(type, x)                                                  \
    TENON_SLOT_AS(_Generic((type)0,                                                 \
        _Bool: tenon_bool_slot, float: tenon_float_slot, double: tenon_real_slot,   \
        default: TENON_SLOT_MAKER(x, tenon_signed_slot)), x)
/* clang-format on */

#define TENON_SLOT(x) TENON_SLOT_MAKER(x, tenon_bool_slot)(x)
#define TENON_LITERAL_SLOT(literal) tenon_span_slot(sizeof(literal) - 1, literal)

/* What only the C compiler can check, in words that are about the author's source. */

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types and messages. */

/* Zero, as a constant. */
#define TENON_REQUIRE(condition, message)    \
    (0 * sizeof(struct {                     \
         _Static_assert(condition, message); \
         char unused;                        \
     }))

#define TENON_KIND_OF_TYPE(type)                                \
    (TENON_KIND_OF(*(type *)0) +                                \
     TENON_REQUIRE(TENON_KIND_OF(*(type *)0) != TENON_KIND_ANY, \
                   #type " is not a number that hosts have: keep it in a handle"))

/* Elements that have no type, as NULL has none, are taken to have the declared one. */
#define TENON_TYPED_POINTER(type, p) \
    _Generic((p), void * : (type *)0, const void * : (type *)0, default : (p))
#define TENON_ARRAY_SLOT(type, count, elements)                                          \
    ((void)TENON_REQUIRE(TENON_KIND_OF((type)0) ==                                       \
                             TENON_KIND_OF(*TENON_TYPED_POINTER(type, elements)),        \
                         "these elements are not of the type that the header declares"), \
     tenon_span_slot((count) * sizeof(type), elements))

#define TENON_VALUE_OR(advice, x) \
    ((void)TENON_REQUIRE(_Generic((x), tenon_value : 1, default : 0), advice), tenon_same_slot(x))
#define TENON_VALUE_SLOT(x)                                                                    \
    TENON_VALUE_OR("this is a C value: declare its type after returns, or write C_integer e, " \
                   "C_double e or C_string e",                                                 \
                   x)
#define TENON_VALUE_FOR_SPAN(x)                                                                 \
    TENON_VALUE_OR("write C_string e, string(length, bytes) or array(count, elements), as the " \
                   "header declares, or nulldesc for a null column",                            \
                   x)

/* NOLINTEND(bugprone-macro-parentheses) */

/* The rest of rtt's vocabulary for typed functions. It adds `_call` to the names of rtl.h. */

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types and statements. */

#define TENON_DIRECT TENON_UNUSED tenon_direct *_call, TENON_ARGUMENTS
#define TENON_RECORD_OF_FRAME \
    TENON_UNUSED tenon_direct *const _call = ((tenon_direct_frame *)_header)->call
#define TENON_OWN_DIRECT_FRAME(tag)                   \
    TENON_UNUSED struct b_proc *const _callee = NULL; \
    TENON_OWN_FRAME(tag);                             \
    _header->cleanup = NULL;                          \
    _frame->_call = _call

#define TENON_OTHER_FRAME(tag) \
    TENON_UNUSED const struct tag *const other = TENON_FRAME_AT(tag, _args->vword.sptr)

/* Begins a section of an aggregate, which has no wrapper to do this. */
#define TENON_READY_ROW(stem, section)                                                            \
    if (TENON_UNLIKELY(!tenon_are_ready(stem##_takes, stem##_arity, false, false, _args, _argc))) \
    return tenon_retry_direct(_call, _header, section, _args, _argc, _result)

/* These work on `_slot`. */
#define TENON_STORE_NUMBER(name) tenon_store_number(TENON_KIND_OF(name), _slot, (void *)&(name))
#define TENON_STORE_C_STRING(i, name)                                  \
    if (!((name) = tenon_copy_c_string(_call, i, TENON_WORDS(_slot)))) \
    TENON_RAISE
#define TENON_COUNT(elements) ((size_t)_slot.dword / sizeof *(elements))
#define TENON_SAME_COUNT(i, elements, other, count)                         \
    if (TENON_UNLIKELY(TENON_COUNT(elements) != (count))) {                 \
        tenon_refuse_length(_call, i, TENON_COUNT(elements), other, count); \
        TENON_RAISE;                                                        \
    }

#define TENON_GIVE(types, column, spans, count)                                                 \
    if (TENON_UNLIKELY(!tenon_give_slot(_call, &types[Max(column, 0)], column, _slot,           \
                                        (tenon_lent){spans, count}, &_result[Max(column, 0)]))) \
    TENON_RAISE
#define TENON_GIVE_ROW                                             \
    if (TENON_UNLIKELY(!tenon_convert_row(_call, _slot, _result))) \
    TENON_RAISE

/* Ends the call, as nothing may jump out of a parallel function, unless `pointer` is one. */
#define TENON_NEEDED(pointer)         \
    __extension__({                   \
        void *_needed = pointer;      \
        if (TENON_UNLIKELY(!_needed)) \
            TENON_RAISE;              \
        _needed;                      \
    })
#define TENON_RESULT_SPACE(count) \
    TENON_NEEDED(tenon_result_space(_call, count, sizeof(union _element)))

/* A typed callback's variable is its context, whose first byte says whether one has failed. A call
 * from the body then ends the function's own. */
#define TENON_END_IF_FAILED(context)                                                \
    if (TENON_UNLIKELY(__atomic_load_n((const bool *)(context), __ATOMIC_RELAXED))) \
    TENON_RAISE
#define TENON_TELL(context, ...)      \
    __extension__({                   \
        __VA_ARGS__;                  \
        TENON_END_IF_FAILED(context); \
    })
#define TENON_ASK(context, ...)           \
    __extension__({                       \
        __auto_type _reply = __VA_ARGS__; \
        TENON_END_IF_FAILED(context);     \
        _reply;                           \
    })

/* The function itself, so that `&f` is the same as `f`; or none. It goes by way of a call, or a
 * compiler would warn that testing it is pointless. */
static TENON_ALWAYS_INLINE uword tenon_function_for(const void *context, uword function)
{
    return context ? function : 0;
}
#define TENON_FUNCTION_FOR(context, function) \
    (*(__typeof__(&function))tenon_function_for(context, (uword)function))

static inline void tenon_stop_listening(tenon_direct *const *outer)
{
    tenon_listen(*outer);
}

/* Until the block ends, the errors and reasons that this thread gives go to the record. */
#define TENON_LISTEN                                                                         \
    TENON_UNUSED __attribute__((cleanup(tenon_stop_listening))) tenon_direct *const _outer = \
        tenon_listen(_call)
#define TENON_REPORTING(...) \
    __extension__({          \
        TENON_LISTEN;        \
        __VA_ARGS__;         \
    })

/* NOLINTEND(bugprone-macro-parentheses) */

/* A parallel function that has handles or a cleanup. */
typedef struct tenon_parallel {
    tenon_resume_fn *step;
    void (*cleanup)(tenon_frame *frame); /* The author's, or NULL. */
    void (*abandon)(tenon_frame *frame); /* What a generator that has one owes. */
    tenon_handle_use *uses;
    int n_uses;
} tenon_parallel;

static TENON_ALWAYS_INLINE void tenon_enter_handles(tenon_parallel function)
{
    if (function.n_uses > 1)
        tenon_begin_uses(function.uses, function.n_uses);
    else if (function.n_uses == 1)
        function.uses->use =
            function.uses->body ? tenon_begin_use(function.uses->body, function.uses->use) : 0;
}

/* A generator that owes a cleanup pins its handles, since the cleanup may use them. */
static TENON_ALWAYS_INLINE void tenon_clean_up(tenon_frame *frame, tenon_parallel function,
                                               bool is_pinned)
{
    frame->cleanup = NULL;
    function.cleanup(frame);
    for (int i = 0; i < function.n_uses && is_pinned; i++)
        tenon_unpin(function.uses[i].body);
}

static TENON_ALWAYS_INLINE void tenon_abandon(tenon_frame *frame, tenon_parallel function)
{
    tenon_enter_handles(function);
    tenon_clean_up(frame, function, true);
    tenon_end_uses(function.uses, function.n_uses);
}

/* Runs one step with the use of its handles, and the cleanup too if the call does not suspend. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_parallel_step(tenon_frame *frame,
                                                             tenon_parallel function, dptr results)
{
    bool is_pinned = function.abandon && frame->cleanup;
    const void *closed = NULL;
    tenon_outcome outcome = {TENON_ERROR};

    tenon_enter_handles(function);
    for (int i = 0; i < function.n_uses; i++)
        if (function.uses[i].body && TENON_UNLIKELY(tenon_is_closed(function.uses[i].body)))
            closed = function.uses[i].body;
    if (closed)
        tenon_refuse_argument(((tenon_direct_frame *)frame)->call, -1,
                              TENON_WORDS(tenon_handle_slot(closed)));
    else
        outcome = function.step(frame, results);

    if (outcome.status != TENON_RESULT) {
        if (function.cleanup && (is_pinned || !closed))
            tenon_clean_up(frame, function, is_pinned);
    } else if (function.abandon && !is_pinned) {
        frame->cleanup = function.abandon;
        for (int i = 0; i < function.n_uses; i++)
            if (function.uses[i].body)
                tenon_pin(function.uses[i].body);
    }
    tenon_end_uses(function.uses, function.n_uses);
    return outcome;
}

#endif
