/* The boxed and batch entries of a typed function, which are thin wrappers round its direct one.
 *
 * The boxed entry is for callers that have the runtime's values, as Icon does. Its record lasts for
 * one step, and has no room of its own, so that whatever the body allocates is in the heap. */
#ifndef TENON_ENTRIES_H
#define TENON_ENTRIES_H

#include "batch.h"
#include "typed.h"

static TENON_ALWAYS_INLINE void tenon_open_boxed(tenon_direct *call,
                                                 const tenon_signature *signature)
{
    call->signature = signature;
    call->next = call->end = NULL;
    call->owned = NULL;
    call->report = NULL;
}

/* Icon's false is null, which also asks for a default. So &no and a bool's false have this in their
 * second word, which only a bool parameter looks at. */
enum { TENON_NO_MARK = 0x6E6F };

static TENON_ALWAYS_INLINE bool tenon_means_false(const tenon_declared *type, tenon_value value)
{
    return type->kind == TENON_KIND_BOOL && ChkNull(value) &&
           (value.vword.integer == TENON_NO_MARK || !(type->qualifiers & TENON_OPTIONAL));
}

/* Whether Icon's value means the same as a slot. The body refuses one that is of the wrong type. */
static TENON_ALWAYS_INLINE bool tenon_unbox_quickly(const tenon_declared *type, tenon_value *value)
{
    if (tenon_means_false(type, *value))
        *value = tenon_bool_slot(false);
    if (ChkNull(*value) || type->kind == TENON_KIND_ANY || type->kind > TENON_KIND_ARRAY)
        return true;
    if (tenon_is_number_kind(type->kind))
        return IsCInteger(*value) || value->dword == D_Real || value->dword == D_Yes;
    return IsString(*value) && !(type->qualifiers & TENON_WRITTEN) &&
           (type->kind != TENON_KIND_TEXT ||
            tenon_utf8_length(value->vword.sptr, value->dword) >= 0);
}

/* Converts the slots in place. If it gives false, the record has the error. */
static TENON_ALWAYS_INLINE bool tenon_unbox_all(tenon_direct *call, const tenon_declared *types,
                                                tenon_value *slots, int count)
{
    TENON_UNROLLED
    for (int i = 0; i < count; i++) {
        if (TENON_LIKELY(tenon_unbox_quickly(&types[i], &slots[i])))
            continue;
        slots[i] = tenon_unbox(call, i, TENON_WORDS(slots[i]));
        if (slots[i].dword == TENON_UNFIT)
            return false;
    }
    return true;
}

/* `element` is an array's kind, and otherwise 0. */
static TENON_ALWAYS_INLINE void tenon_box(dptr result, int element, tenon_value slot)
{
    if (IsString(slot) && element)
        tenon_box_array(result, element, TENON_WORDS(slot));
    else if (slot.dword == TENON_UNSIGNED)
        tenon_give_unsigned(result, (uint64_t)slot.vword.integer);
    else if (tenon_is_false(slot))
        tenon_make(D_Null, TENON_NO_MARK, result);
    else if (slot.dword == D_Handle)
        tenon_give_handle(result, tenon_body_of(slot));
    else
        tenon_give(result, slot);
}

static TENON_ALWAYS_INLINE void tenon_box_results(tenon_columns out, bool is_row, dptr result)
{
    struct descrip row, column;

    if (!is_row) {
        tenon_box(result, out.types->element, *out.slots);
        return;
    }
    tenon_create_list(out.count, &row);
    TENON_UNROLLED
    for (int i = 0; i < out.count; i++) {
        tenon_box(&column, out.types[i].element, out.slots[i]);
        tenon_list_put(&row, &column);
    }
    tenon_make(D_List, row.vword.integer, result);
}

static TENON_ALWAYS_INLINE tenon_outcome tenon_close_boxed(tenon_direct *call,
                                                           tenon_outcome outcome, tenon_columns out,
                                                           bool is_row, dptr result)
{
    if (TENON_UNLIKELY(call->report))
        tenon_box_report(call, outcome.status);
    if (outcome.status <= TENON_LAST)
        tenon_box_results(out, is_row, result);
    return outcome;
}

/* What follows is given the stem of some names that rtt has defined for a function: STEM_signature,
 * STEM_takes and STEM_gives, and the constants STEM_arity and STEM_columns. */

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are names and statements. */

#define TENON_COLUMNS(variable, types, count)            \
    tenon_value variable##_slots[Max(count, 1)] = {{0}}; \
    tenon_vector variable##_vectors[Max(count, 1)];      \
    const tenon_columns variable = {count, types, variable##_vectors, variable##_slots}
#define TENON_INPUTS(stem) TENON_COLUMNS(_in, stem##_takes, stem##_arity)
#define TENON_OUTPUTS(stem) TENON_COLUMNS(_out, stem##_gives, Max(stem##_columns, 1))

#define TENON_OPEN_BOXED(stem) \
    tenon_direct _call;        \
    TENON_OUTPUTS(stem);       \
    tenon_open_boxed(&_call, &stem##_signature)
#define TENON_CLOSE_BOXED(stem, outcome) \
    return tenon_close_boxed(&_call, outcome, _out, stem##_columns > 0, _result)

/* Each of these two declares `_slots` and `_count`, and fills them with the arguments. */
#define TENON_FIXED_SLOTS(stem)                 \
    enum { _count = stem##_arity };             \
    tenon_value _slots[Max(_count, 1)] = {{0}}; \
    if (TENON_UNLIKELY(_argc > _count)) {       \
        tenon_surplus_arguments(_count, _argc); \
        TENON_RAISE;                            \
    }                                           \
    TENON_UNROLLED for (int _i = 0; _i < _count; _i++) tenon_take(_args, _argc, _i, &_slots[_i])
#define TENON_VARYING_SLOTS(stem)          \
    tenon_value _few[TENON_FEW_ARGUMENTS]; \
    int _count;                            \
    dptr _slots = tenon_take_rest(_args, _argc, 0, _few, &_count)

#define TENON_UNBOXED(stem, step)                                                 \
    tenon_unbox_all(&_call, stem##_takes, _slots, Min((int)_count, stem##_arity)) \
        ? step                                                                    \
        : TENON_OUTCOME(TENON_ERROR)

#define TENON_BOXED_CALL(stem, SLOTS, entry)                                                     \
    tenon_outcome stem##_boxed(TENON_CALL)                                                       \
    {                                                                                            \
        SLOTS(stem);                                                                             \
        TENON_OPEN_BOXED(stem);                                                                  \
        TENON_CLOSE_BOXED(stem, TENON_UNBOXED(stem, entry(&_call, _slots, _count, _out.slots))); \
    }

#define TENON_BOXED_RESUME(stem, step)                      \
    tenon_outcome stem##_resume(TENON_RESUME)               \
    {                                                       \
        TENON_OPEN_BOXED(stem);                             \
        ((tenon_direct_frame *)_header)->call = &_call;     \
        TENON_CLOSE_BOXED(stem, step(_header, _out.slots)); \
    }

#define TENON_BOXED_START(stem, SLOTS, entry)                                                     \
    tenon_outcome stem##_boxed(TENON_START)                                                       \
    {                                                                                             \
        SLOTS(stem);                                                                              \
        TENON_OPEN_BOXED(stem);                                                                   \
        ((tenon_direct_frame *)_header)->call = &_call;                                           \
        tenon_outcome _outcome = TENON_UNBOXED(stem, entry(_header, _slots, _count, _out.slots)); \
        _header->resume = stem##_resume;                                                          \
        TENON_CLOSE_BOXED(stem, _outcome);                                                        \
    }

#define TENON_BOXED_AGGREGATE(stem)                                             \
    tenon_outcome stem##_boxed(TENON_CALL)                                      \
    {                                                                           \
        return tenon_aggregate_lists(&stem##_signature, _args, _argc, _result); \
    }

#define TENON_BATCH                                                                            \
    tenon_direct *_call, TENON_UNUSED const tenon_vector *_args, const tenon_vector *_results, \
        size_t *_row, size_t _end

/* The loop is there twice, so that the compiler can vectorise the one over plain arrays. */
#define TENON_BATCH_CALL(stem, entry)                                         \
    tenon_outcome stem##_batch(TENON_BATCH)                                   \
    {                                                                         \
        TENON_INPUTS(stem);                                                   \
        TENON_OUTPUTS(stem);                                                  \
        bool _is_dense = tenon_take_vectors(_in, _args, true);                \
        if (tenon_take_vectors(_out, _results, false) && _is_dense)           \
            return tenon_map_rows(_call, entry, _in, _out, _row, _end, true); \
        return tenon_map_rows(_call, entry, _in, _out, _row, _end, false);    \
    }

/* A frame that nothing points into can be worked on as a copy, which then lives in registers. */
#define TENON_BATCH_RESUME(stem, step, tag, may_move)                                       \
    tenon_outcome stem##_batch(TENON_BATCH)                                                 \
    {                                                                                       \
        struct tag *_home = (void *)_call->frame, _copy[1];                                 \
        bool _moves = may_move && !TENON_FRAME_SLACK(tag);                                  \
        tenon_frame *_header = _moves ? memcpy(_copy, _home, sizeof _copy) : (void *)_home; \
        TENON_OUTPUTS(stem);                                                                \
        tenon_take_vectors(_out, _results, false);                                          \
        tenon_outcome _outcome = tenon_fill_rows(_call, step, _header, _out, _row, _end);   \
        if (_moves)                                                                         \
            memcpy(_home, _copy, sizeof _copy);                                             \
        return _outcome;                                                                    \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
