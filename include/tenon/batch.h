/* The loops of a batch. A plugin's batch entry is one of these with its function inlined and its
 * types constant, and libtenon runs the same loops for a function that has no such entry. */
#ifndef TENON_BATCH_H
#define TENON_BATCH_H

#include "slots.h"

/* The loops over parameters and columns have to unroll, for the slots to stay in registers. */
#ifdef TENON_BUILDING_RUNTIME
#define TENON_UNROLLED
#else
#define TENON_UNROLLED _Pragma("GCC unroll 16")
#endif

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
    ptrdiff_t stride =
        is_dense ? (ptrdiff_t)tenon_size_of_kind(columns.types[i].kind) : columns.vectors[i].stride;

    return (char *)columns.vectors[i].data + (ptrdiff_t)row * stride;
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

/* Calls a plain function for each row. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_map_rows(tenon_direct *call, tenon_direct_fn *entry,
                                                        tenon_columns in, tenon_columns out,
                                                        size_t *row, size_t end, bool is_dense)
{
    tenon_outcome outcome = {TENON_LAST};
    size_t at = *row;

    for (; at < end; at++) {
        bool is_null = !tenon_read_row(in, at, is_dense);

        if (!is_null) {
            outcome = entry(call, in.slots, in.count, out.slots);
            is_null = outcome.status != TENON_LAST;
            if (TENON_UNLIKELY(is_null && (outcome.status == TENON_ERROR || call->report)))
                break;
        }
        outcome.status = tenon_write_row(out, at, is_dense, is_null) ? TENON_LAST : TENON_FAILED;
        if (outcome.status == TENON_FAILED)
            break;
    }
    *row = at;
    return outcome;
}

/* Resumes a generator for each row. Its results' columns have a validity if they can be null. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_fill_rows(tenon_direct *call,
                                                         tenon_resume_fn *resume,
                                                         tenon_frame *frame, tenon_columns out,
                                                         size_t *row, size_t end)
{
    tenon_outcome outcome = {TENON_RESULT};
    bool allocates = false;
    size_t at = *row;

    TENON_UNROLLED
    for (int i = 0; i < out.count; i++)
        allocates |= !tenon_is_number_kind(out.types[i].kind);
    while (at < end && !(allocates && call->owned_size > TENON_BATCH_MEMORY)) {
        outcome = resume(frame, out.slots);
        if (TENON_LIKELY(outcome.status <= TENON_LAST))
            tenon_write_row(out, at++, false, false);
        if (TENON_UNLIKELY(outcome.status != TENON_RESULT))
            break;
    }
    *row = at;
    return outcome;
}

#endif
