/* The loops of a batch. A plugin's batch entry is one of these with its function inlined and its
 * types constant, and libtenon runs the same loops for a function that has no such entry. */
#ifndef TENON_BATCH_H
#define TENON_BATCH_H

#include "slots.h"

/* A generator's batch ends early once its results hold this much memory. */
enum { TENON_BATCH_MEMORY = 16 << 20 };

typedef struct tenon_columns {
    int count;
    const tenon_declared *types;
    tenon_vector *vectors; /* A copy, which the loop's stores cannot be thought to change. */
    tenon_value *slots;
} tenon_columns;

/* Copies the vectors. Returns whether all are plain C arrays with no nulls to read. */
static TENON_ALWAYS_INLINE bool tenon_take_vectors(tenon_columns columns, const tenon_vector *from,
                                                   bool are_read)
{
    bool are_dense = true;

    TENON_UNROLLED
    for (int i = 0; i < columns.count; i++) {
        columns.vectors[i] = from[i];
        are_dense &= from[i].data && !(are_read && from[i].validity) &&
                     from[i].stride == (ptrdiff_t)tenon_size_of_kind(columns.types[i].kind);
    }
    return are_dense;
}

static TENON_ALWAYS_INLINE char *tenon_element_at(tenon_columns columns, int i, size_t row,
                                                  bool is_dense)
{
    char *data = columns.vectors[i].data;

    return is_dense ? data + row * tenon_size_of_kind(columns.types[i].kind)
                    : data + (ptrdiff_t)row * columns.vectors[i].stride;
}

/* Returns false if a parameter that has no default is null in that row. */
static TENON_ALWAYS_INLINE bool tenon_read_row(tenon_columns in, size_t row, bool is_dense)
{
    bool is_whole = true;

    TENON_UNROLLED
    for (int i = 0; i < in.count; i++) {
        const uint8_t *validity = in.vectors[i].validity;

        if (is_dense || (in.vectors[i].data && (!validity || validity[row / 8] >> row % 8 & 1))) {
            in.slots[i] = tenon_unpack(in.types[i].kind, tenon_element_at(in, i, row, is_dense));
        } else {
            in.slots[i] = tenon_slot(TENON_NULL, 0);
            is_whole &= !in.vectors[i].data || in.types[i].qualifiers & TENON_OPTIONAL ||
                        in.types[i].kind == TENON_KIND_ANY;
        }
    }
    return is_whole;
}

/* Returns false for a null that has nowhere to be marked. */
static TENON_ALWAYS_INLINE bool tenon_write_row(tenon_columns out, size_t row, bool is_dense,
                                                bool is_null)
{
    TENON_UNROLLED
    for (int i = 0; i < out.count; i++) {
        int kind = out.types[i].kind;
        uint8_t *validity = out.vectors[i].validity;

        if (TENON_LIKELY(!is_null && !tenon_is_absent(out.slots[i])))
            tenon_pack(kind, out.slots[i], tenon_element_at(out, i, row, is_dense));
        else if (validity)
            validity[row / 8] &= (uint8_t) ~(1U << row % 8);
        else
            return false;
    }
    return true;
}

/* Stores what a plain call gave, or its failure as a null. Any status but TENON_LAST ends the
 * batch. */
static TENON_ALWAYS_INLINE tenon_status tenon_write_outcome(const tenon_direct *call,
                                                            tenon_status status, tenon_columns out,
                                                            size_t row, bool is_dense)
{
    if (TENON_UNLIKELY(status == TENON_ERROR || (status == TENON_FAILED && call->report)))
        return status;
    return tenon_write_row(out, row, is_dense, status == TENON_FAILED) ? TENON_LAST : TENON_FAILED;
}

static TENON_ALWAYS_INLINE bool tenon_has_spans(tenon_columns out)
{
    bool has_spans = false;

    TENON_UNROLLED
    for (int i = 0; i < out.count; i++)
        has_spans |= !tenon_is_number_kind(out.types[i].kind);
    return has_spans;
}

static TENON_ALWAYS_INLINE bool tenon_holds_enough(const tenon_direct *call, tenon_columns out)
{
    return tenon_has_spans(out) && call->owned_size > TENON_BATCH_MEMORY;
}

/* The loops set `status`. They are macros, since a compiler is sure to inline only a direct call.
 */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */

/* Evaluates `step`, which gives the status of a plain call, for each row. */
#define TENON_MAP_ROWS(status, call, step, in, out, row, end, is_dense)       \
    do {                                                                      \
        size_t _at = *row;                                                    \
        for (status = TENON_LAST; _at < end; _at++) {                         \
            if (tenon_read_row(in, _at, is_dense))                            \
                status = tenon_write_outcome(call, step, out, _at, is_dense); \
            else if (!tenon_write_row(out, _at, is_dense, true))              \
                status = TENON_FAILED;                                        \
            if (TENON_UNLIKELY(status != TENON_LAST))                         \
                break;                                                        \
        }                                                                     \
        *row = _at;                                                           \
    } while (0)

/* The same, where `step` resumes a generator. `pragma` is for the loop, or is empty. */
#define TENON_FILL_ROWS(status, call, step, out, row, end, is_dense, pragma)                   \
    do {                                                                                       \
        size_t _at = *row;                                                                     \
        status = TENON_RESULT;                                                                 \
        pragma while (_at < end)                                                               \
        {                                                                                      \
            if (TENON_UNLIKELY(tenon_holds_enough(call, out) || (status = step) > TENON_LAST)) \
                break;                                                                         \
            tenon_write_row(out, _at++, is_dense, false);                                      \
            if (TENON_UNLIKELY(status == TENON_LAST))                                          \
                break;                                                                         \
        }                                                                                      \
        *row = _at;                                                                            \
    } while (0)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
