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

/* With what a batch may already hold, this still fits Arrow's 32-bit offsets. */
enum { LONGEST_SPAN = 2000 * 1000 * 1000 };

const char arrow_no_memory[] = "in memory";

static TENON_ALWAYS_INLINE uint64_t copy_word(char *to, const char *from, size_t at, size_t size)
{
    uint64_t word = 0;

    memcpy(&word, from + at, size);
    memcpy(to + at, &word, size);
    return word;
}

/* Gives whether it is UTF-8. Most text is short and ASCII, and for that, one pass in words that may
 * overlap takes half the time of a copy and a check. */
static bool copy_text(char *to, const char *from, size_t size)
{
    uint64_t seen = 0;

    if (size >= 8) {
        for (size_t at = 0; at < size - 8; at += 8)
            seen |= copy_word(to, from, at, 8);
        seen |= copy_word(to, from, size - 8, 8);
    } else if (size >= 4) {
        seen = copy_word(to, from, 0, 4) | copy_word(to, from, size - 4, 4);
    } else if (size > 0) {
        seen = copy_word(to, from, 0, 1) | copy_word(to, from, size / 2, 1) |
               copy_word(to, from, size - 1, 1);
    }
    return !(seen & 0x8080808080808080U) || tenon_is_utf8(from, (intptr_t)size);
}

/* These give what the slot has to be and is not, or NULL. */

static TENON_NOINLINE const char *store_list(struct ArrowArray *column, int element, size_t row,
                                             size_t size, const char *bytes)
{
    int32_t *offsets = buffer_of(column, VALUES);
    size_t width = tenon_size_of_kind(element), first = (size_t)offsets[row];
    char *to = grow(*column->children, VALUES, first * width + size);

    if (!to)
        return arrow_no_memory;
    if (element == TENON_KIND_BOOL)
        for (size_t i = 0; i < size; i++)
            append_bit((uint8_t *)to, first + i, bytes[i]);
    else if (size > 0)
        memcpy(to + first * width, bytes, size);
    offsets[row + 1] = (int32_t)(first + size / width);
    return NULL;
}

static const char *store_span(struct ArrowArray *column, const tenon_declared *type, size_t row,
                              tenon_value slot)
{
    size_t size = (size_t)slot.dword;

    /* Only a direct entry has checked that it is a span. */
    if (TENON_UNLIKELY(size > LONGEST_SPAN))
        return slot.dword < 0 ? tenon_name_of_kind(type->kind)
                              : "at most 2,000,000,000 bytes long, for Arrow";
    if (type->kind == TENON_KIND_ARRAY)
        return store_list(column, type->element, row, size, slot.vword.sptr);

    int32_t *offsets = buffer_of(column, VALUES);
    size_t first = (size_t)offsets[row];
    char *to = grow(column, BYTES, first + size);

    if (TENON_UNLIKELY(!to))
        return arrow_no_memory;
    offsets[row + 1] = (int32_t)(first + size);
    if (type->kind == TENON_KIND_TEXT)
        return copy_text(to + first, slot.vword.sptr, size) ? NULL : "valid UTF-8";
    if (size > 0)
        memcpy(to + first, slot.vword.sptr, size);
    return NULL;
}

static const char *store(struct ArrowArray *column, const tenon_declared *type, size_t row,
                         tenon_value slot)
{
    char *values = buffer_of(column, VALUES);

    if (tenon_is_absent(slot)) {
        ((uint8_t *)buffer_of(column, VALIDITY))[row / 8] &= (uint8_t) ~(1U << row % 8);
        slot.dword = 0;
    }
    if (tenon_is_span_kind(type->kind))
        return store_span(column, type, row, slot);
    if (type->kind == TENON_KIND_BOOL)
        append_bit((uint8_t *)values, row, slot.dword == TENON_YES);
    else
        tenon_pack(type->kind, slot, values + row * tenon_size_of_kind(type->kind));
    return NULL;
}

TENON_FLATTEN const char *arrow_store_row(struct ArrowArray *batch, const tenon_declared *types,
                                          size_t row, const tenon_value *slots, int *column)
{
    struct ArrowArray *columns = ((struct node *)batch->private_data)->children;

    for (int i = 0, count = (int)batch->n_children; i < count; i++) {
        const char *fault = store(&columns[i], &types[i], row, tenon_same_slot(slots[i]));

        if (TENON_UNLIKELY(fault)) {
            *column = i;
            return fault;
        }
    }
    return NULL;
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
