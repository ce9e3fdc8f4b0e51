/* Stores a batch of results in DuckDB's vectors. Nulls are noted apart, and a vector is given a
 * validity only if it has one, since every operator after it is quicker without. */
#include "hosts/duckdb/host.h"

static bool is_number(const struct outputs *outputs, int column)
{
    return tenon_is_number_kind(plain_kind(outputs->types[column].kind));
}

bool open_outputs(struct outputs *outputs, tenon_direct *scratch, uint64_t *validities,
                  const tenon_declared *types, int count, size_t room)
{
    *outputs = (struct outputs){
        count, types, room, tenon_direct_allocate(scratch, (size_t)count * sizeof(duckdb_vector)),
        tenon_direct_allocate(scratch, (size_t)count * sizeof(tenon_vector))};
    if (!outputs->targets || !outputs->vectors || !validities)
        return false;
    memset(validities, 0xFF, (size_t)count * words_for(room) * sizeof *validities);
    for (int i = 0; i < count; i++) {
        size_t stride = tenon_size_of_kind(plain_kind(types[i].kind));
        void *spans = is_number(outputs, i) ? NULL : tenon_direct_allocate(scratch, room * stride);

        if (!spans && !is_number(outputs, i))
            return false;
        outputs->vectors[i] = (tenon_vector){spans, (ptrdiff_t)stride,
                                             (uint8_t *)(validities + (size_t)i * words_for(room))};
    }
    return true;
}

void choose_targets(struct outputs *outputs, duckdb_vector vector, bool is_struct)
{
    for (int i = 0; i < outputs->count; i++)
        outputs->targets[i] = is_struct ? duckdb_struct_vector_get_child(vector, (idx_t)i) : vector;
}

void aim_outputs(struct outputs *outputs, size_t first)
{
    for (int i = 0; i < outputs->count; i++)
        if (is_number(outputs, i))
            outputs->vectors[i].data = (char *)duckdb_vector_get_data(outputs->targets[i]) +
                                       first * (size_t)outputs->vectors[i].stride;
}

void make_output_null(struct outputs *outputs, int column, size_t row)
{
    validity_of(outputs, column)[row / 64] &= ~((uint64_t)1 << row % 64);
}

bool is_null_row(const struct outputs *outputs, size_t row)
{
    for (int i = 0; i < outputs->count; i++)
        if (is_valid(validity_of(outputs, i), row))
            return false;
    return true;
}

void store_null(duckdb_vector vector, size_t row)
{
    duckdb_vector_ensure_validity_writable(vector);
    duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
}

static void store_list(duckdb_vector target, size_t row, int element, tenon_value array)
{
    size_t size = tenon_size_of_kind(element);
    duckdb_list_entry list = {duckdb_list_vector_get_size(target), (size_t)array.dword / size};

    ((duckdb_list_entry *)duckdb_vector_get_data(target))[row] = list;
    if (list.length == 0)
        return;
    duckdb_list_vector_reserve(target, list.offset + list.length);
    duckdb_list_vector_set_size(target, list.offset + list.length);
    memcpy((char *)duckdb_vector_get_data(duckdb_list_vector_get_child(target)) +
               list.offset * size,
           array.vword.sptr, (size_t)array.dword);
}

static const char *store_span(duckdb_vector target, size_t row, const tenon_declared *type,
                              tenon_value span)
{
    if (type->kind == TENON_KIND_ARRAY)
        store_list(target, row, type->element, span);
    else if ((uint64_t)span.dword > UINT32_MAX)
        return "a result is 4 GB or more, which DuckDB cannot hold";
    else if (type->kind != TENON_KIND_BYTES && !tenon_is_utf8(span.vword.sptr, span.dword))
        return "a result is text that is not valid UTF-8";
    else
        duckdb_vector_assign_string_element_len(target, row, span.dword ? span.vword.sptr : "",
                                                (idx_t)span.dword);
    return NULL;
}

/* It leaves every row valid again, for the next batch. */
static void store_nulls(const struct outputs *outputs, int column, size_t first, size_t count)
{
    uint64_t *words = validity_of(outputs, column);

    if (!has_null(words, count))
        return;
    duckdb_vector_ensure_validity_writable(outputs->targets[column]);

    uint64_t *validity = duckdb_vector_get_validity(outputs->targets[column]) + first / 64;

    for (size_t word = 0; word * 64 < count; word++) {
        uint64_t nulls = ~words[word], spilt = first % 64 ? nulls >> (64 - first % 64) : 0;

        validity[word] &= ~(nulls << first % 64);
        if (spilt)
            validity[word + 1] &= ~spilt;
        words[word] = UINT64_MAX;
    }
}

const char *store_outputs(struct outputs *outputs, size_t first, size_t *count)
{
    const char *refused = NULL;

    for (int i = 0; i < outputs->count; i++) {
        const tenon_value *spans = is_number(outputs, i) ? NULL : outputs->vectors[i].data;

        for (size_t row = 0; spans && row < *count; row++) {
            const char *problem =
                is_valid(validity_of(outputs, i), row)
                    ? store_span(outputs->targets[i], first + row, &outputs->types[i], spans[row])
                    : NULL;

            if (problem) {
                refused = problem;
                *count = row;
            }
        }
        store_nulls(outputs, i, first, *count);
    }
    return refused;
}
