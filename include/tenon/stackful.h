/* The callee's side of `stackful`. The bodies run on a stack of their own, and `yield` only leaves
 * that stack with the address of some C values. Each step, back on its caller's stack, then gives
 * those as any typed function would. So a callback need not know what its function has declared,
 * and an error in a result ends the call as abandoning it does. */
#ifndef TENON_STACKFUL_H
#define TENON_STACKFUL_H

#include "typed.h"

/* A result, or one column of it. */
typedef struct tenon_part {
    tenon_value slot;
    int element; /* An array's kind; TENON_KIND_BYTES for other memory of C's; or else 0. */
} tenon_part;

typedef struct tenon_yielded {
    tenon_status status;
    int n_columns; /* Or 0, for one part that is not a row. */
    const tenon_part *parts;
} tenon_yielded;

/* How many pointers of the runtime's follow the tenon_direct_frame. They start as NULL. */
enum { TENON_STACK_WORDS = 2 };

/* Converts a number as a `return` in C would, but for narrowing an integer, which is checked. */
static TENON_ALWAYS_INLINE tenon_value tenon_as_declared(int kind, tenon_value slot)
{
    if (tenon_is_integer_kind(kind) && TENON_LIKELY(IsCInteger(slot)))
        return slot;
    if (kind == TENON_KIND_BOOL && (IsCInteger(slot) || slot.dword == TENON_UNSIGNED))
        return tenon_bool_slot(slot.vword.integer);
    if (!tenon_is_number_kind(kind) || kind == TENON_KIND_BOOL)
        return slot;
    if (slot.dword == TENON_YES || tenon_is_false(slot))
        slot = tenon_signed_slot(slot.dword == TENON_YES);
    if (tenon_is_integer_kind(kind))
        return slot;
    if (IsCInteger(slot))
        slot = tenon_real_slot((double)slot.vword.integer);
    else if (slot.dword == TENON_UNSIGNED)
        slot = tenon_real_slot((double)(uint64_t)slot.vword.integer);
    return kind == TENON_KIND_FLOAT && slot.dword == TENON_REAL
               ? tenon_float_slot((float)slot.vword.real)
               : slot;
}

static TENON_ALWAYS_INLINE bool tenon_give_yielded(tenon_direct *call, const tenon_yielded *yielded,
                                                   const tenon_declared *types, int n_columns,
                                                   tenon_lent lent, tenon_value *results)
{
    if (TENON_UNLIKELY(yielded->n_columns != n_columns)) {
        if (yielded->n_columns == 0 && yielded->parts->slot.dword != TENON_UNFIT)
            return tenon_convert_row(call, yielded->parts->slot, results);
        return tenon_refuse_yield(call, yielded->n_columns, 0);
    }
    TENON_UNROLLED
    for (int i = 0; i < Max(n_columns, 1); i++) {
        tenon_value slot =
            tenon_as_declared(types[i].kind, tenon_same_slot(yielded->parts[i].slot));
        int element = yielded->parts[i].element;

        if (TENON_UNLIKELY(tenon_is_number_kind(element) && element != types[i].element))
            return tenon_refuse_yield(call, n_columns, element);
        if (!tenon_is_number_kind(types[i].kind) && TENON_UNLIKELY(!call->end) && element &&
            !tenon_lasts(slot, lent))
            slot = tenon_unshared(call, slot);
        if (!tenon_give_slot(call, &types[i], n_columns ? i : -1, slot, lent, &results[i]))
            return false;
    }
    return true;
}

static TENON_ALWAYS_INLINE tenon_outcome tenon_stackful_step(tenon_frame *frame,
                                                             tenon_resume_fn *body,
                                                             const tenon_declared *types,
                                                             int n_columns, tenon_lent lent,
                                                             tenon_value *results)
{
    const tenon_yielded *yielded = tenon_after_resume(frame, tenon_resume_stack(frame, body));
    tenon_status status = yielded->status;

    if (TENON_LIKELY(status <= TENON_LAST) &&
        !tenon_give_yielded(((tenon_direct_frame *)frame)->call, yielded, types, n_columns, lent,
                            results))
        status = TENON_ERROR;
    return TENON_OUTCOME(status);
}

/* rtt's vocabulary. */

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are names. */

#define TENON_STACKFUL_STEP(stem, body, spans, count)                       \
    _frame->_resume_at = 1;                                                 \
    return tenon_stackful_step(_header, body, stem##_gives, stem##_columns, \
                               (tenon_lent){spans, count}, _result)

/* Stands for TENON_BOXED_RESUME, and also defines STEM_next, which resumes a direct call. All that
 * is in progress during a switch is inlined into these two, so that no return is mispredicted. */
#define TENON_STACKFUL_RESUME(stem, step)                \
    TENON_BOXED_STEP(stem, step, stem##_boxed_step)      \
    TENON_JUMPING_STEP(stem##_resume, stem##_boxed_step) \
    TENON_JUMPING_STEP(stem##_next, step)
#define TENON_JUMPING_STEP(name, step)                       \
    static TENON_FLATTEN tenon_outcome name(TENON_RESUME)    \
    {                                                        \
        return tenon_return_by_jump(step(_header, _result)); \
    }

/* These make the parts, in `_parts`, from `_slot` and `_element`. */
#define TENON_PARTS(count) tenon_part _parts[Max(count, 1)]
#define TENON_PART(i) \
    (tenon_make(TENON_WORDS(_slot), &_parts[i].slot), _parts[i].element = _element)
#define TENON_YIELD(status, count) \
    tenon_after_yield(tenon_yield(&(const tenon_yielded){status, count, _parts}))

/* A slot from an expression whose declared type is not known. These two also set `_element`. */
/* clang-format off */
#define TENON_ANY_SLOT(x)                                                       \
    (_element = _Generic((x), tenon_value: 0, default: TENON_KIND_BYTES),       \
     _Generic((x),                                                              \
        char *: tenon_c_string_slot, const char *: tenon_c_string_slot,         \
        default: TENON_SLOT_MAKER(x, tenon_bool_slot))(x))
/* clang-format on */

#define TENON_ANY_ARRAY_SLOT(count, elements)                                             \
    (_element = TENON_KIND_OF(*(elements)) +                                              \
                TENON_REQUIRE(TENON_KIND_OF(*(elements)) != TENON_KIND_ANY,               \
                              "give these elements the type that the function declares"), \
     tenon_span_slot((count) * sizeof *(elements), elements))

/* Ends a parallel function that is not stackful, if a callback of its has tried to yield. */
#define TENON_CHECK_YIELDS                                            \
    if (TENON_UNLIKELY(_call->report) && tenon_yielded_astray(_call)) \
    TENON_RAISE

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
