/* The direct, boxed and batch entries of a typed function, which are thin wrappers round its body.
 *
 * The boxed entry is for callers that have the runtime's values, as Icon does. Its record lasts for
 * one step, and has no room of its own but for an array, so what the body allocates is in the heap.
 */
#ifndef TENON_ENTRIES_H
#define TENON_ENTRIES_H

#include "batch.h"
#include "typed.h"

static TENON_ALWAYS_INLINE void tenon_open_boxed(tenon_direct *call,
                                                 const tenon_signature *signature)
{
    call->signature = signature;
    call->first = call->next = call->end = NULL;
    call->owned = NULL;
    call->report = NULL;
}

/* An array becomes a list at once, so a small one need never be in the heap. */
static TENON_ALWAYS_INLINE void tenon_lend_room(tenon_direct *call, const tenon_declared *result)
{
    if (!result->element)
        return;
    call->next = call->room;
    call->end = call->room + sizeof call->room;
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

/* In a batch, a number is sure to fit unless it is null. */
static TENON_ALWAYS_INLINE bool tenon_is_row_ready(tenon_columns in)
{
    bool is_ready = true;

    TENON_UNROLLED
    for (int i = 0; i < in.count; i++)
        is_ready &= (tenon_is_number_kind(in.types[i].kind) && !tenon_is_absent(in.slots[i])) ||
                    tenon_is_ready(&in.types[i], in.slots[i]);
    return is_ready;
}

/* The runtime gets copies, in `spare`, since slots whose address it had could not be in registers.
 */
static TENON_ALWAYS_INLINE tenon_outcome tenon_retry_row(tenon_direct *call, tenon_columns in,
                                                         tenon_columns out, tenon_value *spare)
{
    TENON_UNROLLED
    for (int i = 0; i < in.count; i++)
        tenon_make(TENON_WORDS(in.slots[i]), &spare[i]);

    tenon_outcome outcome = tenon_retry_direct(call, NULL, NULL, spare, in.count, spare + in.count);

    TENON_UNROLLED
    for (int i = 0; i < out.count; i++)
        tenon_make(TENON_WORDS(spare[in.count + i]), &out.slots[i]);
    return outcome;
}

/* Whether no handle among these ready arguments is in use, for a lone thread. */
static TENON_ALWAYS_INLINE bool tenon_are_idle(const tenon_declared *types, int count,
                                               const tenon_value *args)
{
    TENON_UNROLLED
    for (int i = 0; i < count; i++)
        if (types[i].kind == TENON_KIND_HANDLE && *tenon_lock_of(tenon_body_of(args[i])))
            return false;
    return true;
}

/* What follows is given the stem of some names that rtt has defined for a function: STEM_signature,
 * STEM_takes and STEM_gives, and the constants STEM_arity, STEM_has_rest and STEM_columns. */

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

#define TENON_UNLESS_READY(stem, are_values)                                                     \
    if (TENON_UNLIKELY(!tenon_are_ready(stem##_takes, stem##_arity, stem##_has_rest, are_values, \
                                        _args, _argc)))

#define TENON_BOUND_CALL(stem, body)                                     \
    tenon_outcome stem##_bound(TENON_DIRECT)                             \
    {                                                                    \
        return tenon_bind_callbacks(_call, _args, _argc, _result, body); \
    }

#define TENON_DIRECT_CALL(stem, body)                                        \
    tenon_outcome stem##_direct(TENON_DIRECT)                                \
    {                                                                        \
        TENON_UNLESS_READY(stem, false)                                      \
        return tenon_retry_direct(_call, NULL, NULL, _args, _argc, _result); \
        return body(_call, _args, _argc, _result);                           \
    }

#define TENON_DIRECT_START(stem, body)                                                   \
    tenon_outcome stem##_direct(TENON_START)                                             \
    {                                                                                    \
        TENON_RECORD_OF_FRAME;                                                           \
        TENON_UNLESS_READY(stem, false)                                                  \
        return tenon_retry_direct(_call, _header, stem##_direct, _args, _argc, _result); \
        return body(_header, _args, _argc, _result);                                     \
    }

/* With no heap nothing calls a boxed entry, and this keeps the linker from taking what one needs.
 */
#define TENON_ONLY_WITH_HEAP \
    if (!TENON_HAS_HEAP)     \
    return TENON_OUTCOME(TENON_ERROR)

#define TENON_RUN_BOXED(stem, body)            \
    TENON_OPEN_BOXED(stem);                    \
    if (stem##_columns == 0)                   \
        tenon_lend_room(&_call, stem##_gives); \
    TENON_CLOSE_BOXED(stem, body(&_call, _args, _argc, _out.slots))

#define TENON_BOXED_CALL(stem, body)                                                       \
    tenon_outcome stem##_boxed(TENON_CALL)                                                 \
    {                                                                                      \
        TENON_ONLY_WITH_HEAP;                                                              \
        TENON_UNLESS_READY(stem, true)                                                     \
        return tenon_retry_boxed(_callee, _args, _argc, _result, &stem##_signature, NULL); \
        TENON_RUN_BOXED(stem, body);                                                       \
    }

/* A leaf is a small parallel function that takes handles and calls nothing. With one thread,
 * nothing else can happen while it runs, so it need not take the use of idle handles. Its entries
 * are then straight lines with nothing to save, and leave any other case to the two above. */
#define TENON_LEAF_BODY(stem, start, name, is_alone)          \
    tenon_outcome stem##_##name(TENON_DIRECT)                 \
    {                                                         \
        return start(_call, _args, _argc, _result, is_alone); \
    }

#define TENON_UNLESS_ALONE(stem, are_values)                                                     \
    if (TENON_UNLIKELY(!TENON_HAS_ONE_THREAD ||                                                  \
                       !tenon_are_ready(stem##_takes, stem##_arity, stem##_has_rest, are_values, \
                                        _args, _argc) ||                                         \
                       !tenon_are_idle(stem##_takes, stem##_arity, _args)))

#define TENON_DIRECT_LEAF(stem)                             \
    tenon_outcome stem##_direct_leaf(TENON_DIRECT)          \
    {                                                       \
        TENON_UNLESS_ALONE(stem, false)                     \
        return stem##_direct(_call, _args, _argc, _result); \
        return stem##_alone(_call, _args, _argc, _result);  \
    }

#define TENON_BOXED_LEAF(stem)                               \
    tenon_outcome stem##_boxed_leaf(TENON_CALL)              \
    {                                                        \
        TENON_ONLY_WITH_HEAP;                                \
        TENON_UNLESS_ALONE(stem, true)                       \
        return stem##_boxed(_callee, _args, _argc, _result); \
        TENON_RUN_BOXED(stem, stem##_alone);                 \
    }

#define TENON_BOXED_RESUME(stem, step) TENON_BOXED_STEP(stem, step, stem##_resume)
#define TENON_BOXED_STEP(stem, step, name)                  \
    tenon_outcome name(TENON_RESUME)                        \
    {                                                       \
        TENON_OPEN_BOXED(stem);                             \
        ((tenon_direct_frame *)_header)->call = &_call;     \
        tenon_outcome _outcome = step(_header, _out.slots); \
        ((tenon_direct_frame *)_header)->call = NULL;       \
        TENON_CLOSE_BOXED(stem, _outcome);                  \
    }

#define TENON_BOXED_START(stem, body)                                                      \
    tenon_outcome stem##_boxed(TENON_START)                                                \
    {                                                                                      \
        TENON_ONLY_WITH_HEAP;                                                              \
        TENON_UNLESS_READY(stem, true)                                                     \
        return tenon_retry_boxed(NULL, _args, _argc, _result, &stem##_signature, _header); \
        TENON_OPEN_BOXED(stem);                                                            \
        ((tenon_direct_frame *)_header)->call = &_call;                                    \
        tenon_outcome _outcome = body(_header, _args, _argc, _out.slots);                  \
        ((tenon_direct_frame *)_header)->call = NULL;                                      \
        _header->resume = stem##_resume;                                                   \
        TENON_CLOSE_BOXED(stem, _outcome);                                                 \
    }

#define TENON_BOXED_AGGREGATE(stem)                                             \
    tenon_outcome stem##_boxed(TENON_CALL)                                      \
    {                                                                           \
        TENON_ONLY_WITH_HEAP;                                                   \
        return tenon_aggregate_lists(&stem##_signature, _args, _argc, _result); \
    }

#define TENON_BATCH                                                                            \
    tenon_direct *_call, TENON_UNUSED const tenon_vector *_args, const tenon_vector *_results, \
        size_t *_row, size_t _end

#define TENON_MAP(body, is_dense)                                       \
    TENON_MAP_ROWS(_status, _call,                                      \
                   (TENON_LIKELY(tenon_is_row_ready(_in))               \
                        ? body(_call, _in.slots, _in.count, _out.slots) \
                        : tenon_retry_row(_call, _in, _out, _spare))    \
                       .status,                                         \
                   _in, _out, _row, _end, is_dense)

/* The loop is there twice, so that the compiler can vectorise the one over plain arrays. */
#define TENON_BATCH_CALL(stem, body)                                              \
    tenon_outcome stem##_batch(TENON_BATCH)                                       \
    {                                                                             \
        TENON_INPUTS(stem);                                                       \
        TENON_OUTPUTS(stem);                                                      \
        tenon_value _spare[ElemCount(_in_slots) + ElemCount(_out_slots)] = {{0}}; \
        tenon_status _status;                                                     \
        bool _is_dense = tenon_take_vectors(_in, _args, true);                    \
        if (tenon_take_vectors(_out, _results, false) && _is_dense)               \
            TENON_MAP(body, true);                                                \
        else                                                                      \
            TENON_MAP(body, false);                                               \
        return TENON_OUTCOME(_status);                                            \
    }

#define TENON_FILL(step, header, is_dense, pragma)                                               \
    TENON_FILL_ROWS(_status, _call, step(header, _out.slots).status, _out, _row, _end, is_dense, \
                    pragma)

#define TENON_BATCH_RESUME(stem, step)                    \
    tenon_outcome stem##_batch(TENON_BATCH)               \
    {                                                     \
        TENON_OUTPUTS(stem);                              \
        tenon_status _status;                             \
        tenon_take_vectors(_out, _results, false);        \
        TENON_FILL(step, &_call->frame->header, false, ); \
        return TENON_OUTCOME(_status);                    \
    }

/* A frame that nothing points into can be worked on as a copy, which then lives in registers. A
 * batch only resumes, and a compiler that knows so makes the author's own loop of the state
 * machine. A step may then take less time than counting it, so the loop over plain arrays is
 * unrolled. */
#define TENON_BATCH_RESUME_COPY(stem, step, tag, is_short)                                   \
    tenon_outcome stem##_batch(TENON_BATCH)                                                  \
    {                                                                                        \
        struct tag *_home = (void *)_call->frame, _copy = *_home;                            \
        TENON_OUTPUTS(stem);                                                                 \
        tenon_status _status;                                                                \
        if (!_copy._resume_at)                                                               \
            __builtin_unreachable();                                                         \
        if (tenon_take_vectors(_out, _results, false) && is_short && !tenon_has_spans(_out)) \
            TENON_FILL(step, &_copy._header, true, _Pragma("GCC unroll 4"));                 \
        else                                                                                 \
            TENON_FILL(step, &_copy._header, false, );                                       \
        *_home = _copy;                                                                      \
        return TENON_OUTCOME(_status);                                                       \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
