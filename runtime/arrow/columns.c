/* Builds Arrow's schemas and arrays. A reader may move any node out of its parent and release it
 * later, so each node owns one block, which has its children's structs, and releases those children
 * that are still there. */
#include "runtime/arrow/columns.h"

#include <stdlib.h>

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    free(schema->private_data);
    schema->release = NULL;
}

static bool make_schema(const char *format, const char *name, int n_children,
                        struct ArrowSchema *schema)
{
    struct ArrowSchema *children = calloc((size_t)n_children + 1, sizeof *schema + sizeof(void *));

    if (!children)
        return false;
    *schema = (struct ArrowSchema){format,
                                   name,
                                   .flags = *name ? ARROW_FLAG_NULLABLE : 0,
                                   .n_children = n_children,
                                   .children = (struct ArrowSchema **)(children + n_children),
                                   .release = release_schema,
                                   .private_data = children};
    for (int i = 0; i < n_children; i++)
        schema->children[i] = &children[i];
    return true;
}

bool arrow_describe(const tenon_signature *signature, struct ArrowSchema *schema)
{
    static const char formats[][3] = {
        [TENON_KIND_BOOL] = "b", "c", "s", "i", "l", "C", "S", "I", "L", "f", "g", "u", "z", "+l"};
    const tenon_function *function = signature->function;

    schema->release = NULL;

    bool is_made = make_schema("+s", "", tenon_count_results(signature), schema);

    for (int i = 0; is_made && i < tenon_count_results(signature); i++) {
        const tenon_declared *type = &tenon_result_types(signature)[i];
        struct ArrowSchema *field = schema->children[i];
        bool is_list = type->kind == TENON_KIND_ARRAY;

        is_made = make_schema(formats[type->kind],
                              function->n_columns > 0 ? function->columns[i].name : "value",
                              is_list, field) &&
                  (!is_list || make_schema(formats[type->element], "item", 0, *field->children));
    }
    return is_made;
}

/* A column of spans has offsets for its values, and those of text or bytes are into a third. */
enum { VALIDITY, VALUES, BYTES, BUFFERS };

struct node {
    void *buffers[BUFFERS];
    size_t room; /* Of the one buffer that grows: BYTES, or the VALUES of a list's elements. */
    struct ArrowArray children[];
};

static void *buffer_of(const struct ArrowArray *array, int which)
{
    return ((struct node *)array->private_data)->buffers[which];
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    for (int i = 0; i < BUFFERS; i++)
        free(buffer_of(array, i));
    free(array->private_data);
    array->release = NULL;
}

static bool make_array(int n_buffers, int n_children, struct ArrowArray *array)
{
    struct node *node =
        calloc(1, sizeof *node + (size_t)n_children * (sizeof *array + sizeof(void *)));

    if (!node)
        return false;
    *array = (struct ArrowArray){.n_buffers = n_buffers,
                                 .n_children = n_children,
                                 .buffers = (const void **)node->buffers,
                                 .children = (struct ArrowArray **)(node->children + n_children),
                                 .release = release_array,
                                 .private_data = node};
    for (int i = 0; i < n_children; i++)
        array->children[i] = &node->children[i];
    return true;
}

/* Gives the buffer, with room for `size` bytes; or NULL. */
static char *grow(struct ArrowArray *array, int which, size_t size)
{
    struct node *node = array->private_data;

    if (TENON_UNLIKELY(size >= node->room)) {
        size_t room = Max(size + 1, 2 * node->room);
        void *grown = realloc(node->buffers[which], room);

        if (!grown)
            return NULL;
        node->buffers[which] = grown;
        node->room = room;
    }
    return node->buffers[which];
}

static bool begin_column(const tenon_declared *type, size_t rows, struct ArrowArray *column)
{
    bool is_span = tenon_is_span_kind(type->kind), is_list = type->kind == TENON_KIND_ARRAY;
    size_t bitmap = rows / 8 + 1;

    if (!make_array(is_span && !is_list ? 3 : 2, is_list, column))
        return false;

    void **buffers = ((struct node *)column->private_data)->buffers;

    buffers[VALIDITY] = malloc(bitmap);
    buffers[VALUES] = type->kind == TENON_KIND_BOOL ? calloc(bitmap, 1)
                      : is_span                     ? malloc((rows + 1) * sizeof(int32_t))
                                                    : malloc(rows * tenon_size_of_kind(type->kind));
    if (!buffers[VALIDITY] || !buffers[VALUES])
        return false;
    memset(buffers[VALIDITY], 0xFF, bitmap);
    if (!is_span)
        return true;
    *(int32_t *)buffers[VALUES] = 0;
    return is_list ? make_array(2, 0, *column->children) && grow(*column->children, VALUES, 0)
                   : grow(column, BYTES, 0) != NULL;
}

bool arrow_begin_batch(const tenon_signature *signature, size_t rows, struct ArrowArray *batch)
{
    bool is_made = make_array(1, tenon_count_results(signature), batch);

    for (int i = 0; is_made && i < tenon_count_results(signature); i++)
        is_made = begin_column(&tenon_result_types(signature)[i], rows, batch->children[i]);
    return is_made;
}

tenon_vector arrow_vector(const struct ArrowArray *column, const tenon_declared *type)
{
    return (tenon_vector){buffer_of(column, VALUES), (ptrdiff_t)tenon_size_of_kind(type->kind),
                          buffer_of(column, VALIDITY)};
}

/* The bits after this one in its byte are cleared. */
static void append_bit(uint8_t *bits, size_t at, bool truth)
{
    bits[at / 8] = (uint8_t)((at % 8 ? bits[at / 8] : 0) | truth << at % 8);
}

static bool store_span(struct ArrowArray *column, const tenon_declared *type, size_t row,
                       size_t size, const char *bytes)
{
    bool is_list = type->kind == TENON_KIND_ARRAY;
    int32_t *offsets = buffer_of(column, VALUES);
    size_t width = is_list ? tenon_size_of_kind(type->element) : 1;
    size_t first = (size_t)offsets[row], count = is_list ? size / width : size;
    char *to = is_list ? grow(*column->children, VALUES, first * width + size)
                       : grow(column, BYTES, first + size);

    if (!to)
        return false;
    if (is_list && type->element == TENON_KIND_BOOL)
        for (size_t i = 0; i < count; i++)
            append_bit((uint8_t *)to, first + i, bytes[i]);
    else if (size > 0)
        memcpy(to + first * width, bytes, size);
    offsets[row + 1] = (int32_t)(first + count);
    return true;
}

bool arrow_store(struct ArrowArray *column, const tenon_declared *type, size_t row,
                 tenon_value slot)
{
    bool is_null = tenon_is_absent(slot);
    char *values = buffer_of(column, VALUES);

    if (TENON_UNLIKELY(is_null))
        ((uint8_t *)buffer_of(column, VALIDITY))[row / 8] &= (uint8_t) ~(1U << row % 8);
    if (tenon_is_span_kind(type->kind))
        return store_span(column, type, row, is_null ? 0 : (size_t)slot.dword, slot.vword.sptr);
    if (type->kind == TENON_KIND_BOOL)
        append_bit((uint8_t *)values, row, slot.dword == TENON_YES);
    else
        tenon_pack(type->kind, slot, values + row * tenon_size_of_kind(type->kind));
    return true;
}

/* A row that was begun and not finished may have cleared a bit after the last. */
static int64_t count_nulls(const uint8_t *validity, size_t rows)
{
    int64_t nulls = __builtin_popcount(~validity[rows / 8] & ((1U << rows % 8) - 1));

    for (size_t i = 0; i < rows / 8; i++)
        if (TENON_UNLIKELY(validity[i] != 0xFF))
            nulls += 8 - __builtin_popcount(validity[i]);
    return nulls;
}

void arrow_end_batch(const tenon_signature *signature, size_t rows, struct ArrowArray *batch)
{
    batch->length = (int64_t)rows;
    for (int i = 0; i < tenon_count_results(signature); i++) {
        struct ArrowArray *column = batch->children[i];

        column->length = (int64_t)rows;
        column->null_count = count_nulls(buffer_of(column, VALIDITY), rows);
        if (column->n_children > 0)
            (*column->children)->length = ((const int32_t *)buffer_of(column, VALUES))[rows];
    }
}
