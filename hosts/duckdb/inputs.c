/* Reads a chunk's vectors as arguments. DuckDB has flattened them, and keeps them for the call, so
 * numbers, strings and lists of the declared type are used where they lie. */
#include "hosts/duckdb/host.h"

/* Makes a column's handles, and keeps them until the chunk is done. */
struct maker {
    tenon_direct call;
    tenon_value latest, args[]; /* The next row is likely to want the same one. */
};

static void *allocate(struct inputs *inputs, size_t size)
{
    void *memory = tenon_direct_allocate(&inputs->scratch, size);

    if (!memory)
        inputs->problem = no_memory;
    return memory;
}

static bool open_input(struct inputs *inputs, struct input *input, const tenon_declared *type,
                       duckdb_vector vector)
{
    duckdb_logical_type came = duckdb_vector_get_column_type(vector);

    *input = (struct input){type,
                            duckdb_get_type_id(came),
                            duckdb_vector_get_data(vector),
                            duckdb_vector_get_validity(vector),
                            NULL,
                            NULL};
    duckdb_destroy_logical_type(&came);
    if (type->kind == TENON_KIND_ARRAY && input->came == DUCKDB_TYPE_LIST) {
        static const tenon_declared element = {0};

        if (!(input->parts = allocate(inputs, sizeof *input->parts)))
            return false;

        /* With no elements, DuckDB 1.2 leaves their vector in a form that it throws on reading. */
        return duckdb_list_vector_get_size(vector) == 0 ||
               open_input(inputs, input->parts, &element, duckdb_list_vector_get_child(vector));
    }
    if (type->kind != TENON_KIND_HANDLE)
        return true;

    const tenon_signature *constructor = constructor_of(type->handle);
    size_t count = (size_t)constructor->function->n_parameters;

    if (!(input->parts = allocate(inputs, count * sizeof *input->parts)) ||
        !(input->maker = allocate(inputs, sizeof *input->maker + count * sizeof(tenon_value))))
        return false;
    tenon_direct_open(&input->maker->call, sizeof input->maker->call, constructor);
    input->maker->latest = tenon_unfit_slot(NULL);
    for (size_t i = 0; i < count; i++)
        if (!open_input(inputs, &input->parts[i], &constructor->parameters[i],
                        duckdb_struct_vector_get_child(vector, i)))
            return false;
    return true;
}

bool open_inputs(struct inputs *inputs, struct room *room, const tenon_signature *signature,
                 duckdb_data_chunk chunk)
{
    int given = (int)duckdb_data_chunk_get_column_count(chunk);

    tenon_direct_open(&inputs->scratch, sizeof inputs->scratch, signature);
    inputs->scratch.next = room->bytes;
    inputs->scratch.end = room->bytes + sizeof room->bytes;
    inputs->problem = NULL;
    inputs->columns = allocate(inputs, (size_t)given * sizeof *inputs->columns);
    for (inputs->count = 0; inputs->count < given && !inputs->problem; inputs->count++) {
        struct input *column = &inputs->columns[inputs->count];

        open_input(inputs, column, &signature->parameters[inputs->count],
                   duckdb_data_chunk_get_vector(chunk, (idx_t)inputs->count));

        /* A column that may have NULLs often has none in a chunk, and then it can be vectorised. */
        if (column->validity && !has_null(column->validity, duckdb_data_chunk_get_size(chunk)))
            column->validity = NULL;
    }
    return !inputs->problem;
}

void close_inputs(struct inputs *inputs)
{
    for (int i = 0; i < inputs->count; i++)
        if (inputs->columns[i].maker)
            tenon_direct_close(&inputs->columns[i].maker->call);
    tenon_direct_close(&inputs->scratch);
}

bool has_nulls(const struct inputs *inputs)
{
    for (int i = 0; i < inputs->count; i++)
        if (inputs->columns[i].validity)
            return true;
    return false;
}

bool is_skipped(const struct inputs *inputs, size_t row)
{
    for (int i = 0; i < inputs->count; i++)
        if (!is_valid(inputs->columns[i].validity, row) &&
            (!(inputs->columns[i].type->qualifiers & TENON_OPTIONAL) ||
             tenon_sql_null_skips(inputs->scratch.signature, i)))
            return true;
    return false;
}

static tenon_value number_at(const struct input *input, tenon_kind kind, size_t row)
{
    if (input->came == DUCKDB_TYPE_HUGEINT)
        return hugeint_slot(((const duckdb_hugeint *)input->data)[row]);
    return tenon_unpack(kind, (const char *)input->data + row * tenon_size_of_kind(kind));
}

static tenon_value list_at(struct inputs *inputs, const struct input *input, size_t row)
{
    duckdb_list_entry list = ((const duckdb_list_entry *)input->data)[row];
    const struct input *elements = input->parts;

    if (list.length == 0)
        return tenon_span_slot(0, "");

    bool is_huge = elements->came == DUCKDB_TYPE_HUGEINT;
    tenon_kind kind = is_huge ? TENON_KIND_UINT64 : kind_of_type(elements->came);
    size_t stride = is_huge ? sizeof(duckdb_hugeint) : tenon_size_of_kind(kind);

    for (size_t at = list.offset; (is_huge || elements->validity) && at < list.offset + list.length;
         at++) {
        if (!is_valid(elements->validity, at))
            return tenon_unfit_slot("a LIST that holds NULL");
        if (is_huge && ((const duckdb_hugeint *)elements->data)[at].upper != 0)
            return tenon_unfit_slot("a LIST that holds an integer out of that range");
    }
    return tenon_direct_array(&inputs->scratch, input->type,
                              &(tenon_array){(char *)elements->data + list.offset * stride,
                                             list.length, (ptrdiff_t)stride, .element = kind});
}

static bool are_same_slots(const tenon_value *a, const tenon_value *b, int count)
{
    for (int i = 0; i < count; i++) {
        if (a[i].dword != b[i].dword)
            return false;
        if (a[i].vword.integer != b[i].vword.integer && a[i].dword != 0 &&
            (a[i].dword < 0 || memcmp(a[i].vword.sptr, b[i].vword.sptr, (size_t)a[i].dword) != 0))
            return false;
    }
    return true;
}

static bool is_string(const struct input *input)
{
    return input->came == DUCKDB_TYPE_VARCHAR || input->came == DUCKDB_TYPE_BLOB;
}

/* It follows no pointer, so it can be asked of a NULL. */
static TENON_ALWAYS_INLINE tenon_value span_of(const duckdb_string_t *string)
{
    uint32_t size = string->value.inlined.length;

    return tenon_slot(size, (intptr_t)(size <= sizeof string->value.inlined.inlined
                                           ? string->value.inlined.inlined
                                           : string->value.pointer.ptr));
}

static tenon_value slot_at(struct inputs *inputs, const struct input *input, size_t row);

static tenon_value handle_at(struct inputs *inputs, const struct input *input, size_t row)
{
    struct maker *maker = input->maker;
    int count = maker->call.signature->function->n_parameters;
    tenon_value args[count];

    for (int i = 0; i < count; i++)
        args[i] = slot_at(inputs, &input->parts[i], row);
    if (!inputs->problem &&
        (maker->latest.dword == TENON_UNFIT || !are_same_slots(args, maker->args, count))) {
        memcpy(maker->args, args, sizeof args);
        maker->latest = handle_slot(&maker->call, args, &inputs->problem);
    }
    return maker->latest;
}

static tenon_value slot_at(struct inputs *inputs, const struct input *input, size_t row)
{
    if (!is_valid(input->validity, row))
        return tenon_null();
    if (is_string(input)) {
        tenon_value span = span_of((const duckdb_string_t *)input->data + row);

        return string_slot(&inputs->scratch, input->type, input->came, span.vword.sptr,
                           (size_t)span.dword);
    }
    if (input->type->kind == TENON_KIND_BYTES)
        return tenon_unfit_slot(NULL);
    if (input->parts)
        return input->maker ? handle_at(inputs, input, row) : list_at(inputs, input, row);
    return number_at(input, kind_of_type(input->came), row);
}

bool read_row(struct inputs *inputs, size_t row, tenon_value *args)
{
    for (int i = 0; i < inputs->scratch.signature->function->n_parameters; i++)
        args[i] = i < inputs->count ? slot_at(inputs, &inputs->columns[i], row) : tenon_null();
    return !inputs->problem;
}

/* All of a column of strings or of numbers in one loop, NULLs too. Gives NULL for any other, or if
 * a number does not fit. */
static void *convert_column(struct inputs *inputs, const struct input *input, size_t n_rows)
{
    int kind = input->type->kind;
    tenon_kind came = kind_of_type(input->came);

    if (came && tenon_is_number_kind(kind)) {
        tenon_value numbers = tenon_direct_array(
            &inputs->scratch, &(tenon_declared){TENON_KIND_ARRAY, .element = (uint8_t)kind},
            &(tenon_array){input->data, n_rows, (ptrdiff_t)tenon_size_of_kind(came),
                           .element = came});

        return numbers.dword >= 0 ? numbers.vword.sptr : NULL;
    }
    if (!is_string(input) || kind == TENON_KIND_ARRAY)
        return NULL;

    const duckdb_string_t *strings = input->data;
    tenon_value *spans = tenon_direct_allocate(&inputs->scratch, n_rows * sizeof *spans);

    for (size_t row = 0; spans && row < n_rows; row++)
        spans[row] = span_of(&strings[row]);
    return spans;
}

static size_t read_vector(struct inputs *inputs, const struct input *input, size_t n_rows,
                          tenon_vector *vector)
{
    int kind = input->type->kind;
    tenon_kind came = kind_of_type(input->came);
    size_t size = tenon_size_of_kind(kind);
    bool is_number = tenon_is_number_kind(kind), may_skip = has_nulls(inputs);

    /* DuckDB's words of validity are Tenon's bytes, on the little-endian machines that it runs on.
     */
    *vector = (tenon_vector){convert_column(inputs, input, n_rows), (ptrdiff_t)size,
                             (uint8_t *)input->validity};
    if (vector->data)
        return n_rows;
    if (!(vector->data = allocate(inputs, n_rows * size)))
        return 0;
    for (size_t row = 0; row < n_rows; row++) {
        if (may_skip && (!is_valid(input->validity, row) || is_skipped(inputs, row)))
            continue;

        tenon_value slot = is_number ? number_at(input, came, row) : slot_at(inputs, input, row);

        if (is_number ? !tenon_fit_number(kind, &slot) : inputs->problem != NULL)
            return row;
        tenon_pack(kind, slot, (char *)vector->data + row * size);
    }
    return n_rows;
}

size_t read_vectors(struct inputs *inputs, size_t n_rows, tenon_vector *vectors)
{
    for (int i = 0; i < inputs->scratch.signature->function->n_parameters; i++) {
        vectors[i] = (tenon_vector){0};
        if (i < inputs->count)
            n_rows = read_vector(inputs, &inputs->columns[i], n_rows, &vectors[i]);
    }
    return n_rows;
}
