/* A host's array as the argument of an array parameter: borrowed, converted or refused. */
#include "runtime/direct/direct.h"

static tenon_value element_at(const tenon_array *array, size_t i)
{
    size_t size = tenon_size_of_kind(array->element);
    const char *element = (const char *)array->data + (ptrdiff_t)i * array->stride;
    char swapped[sizeof(uint64_t)];

    for (size_t at = 0; at < size && array->is_swapped; at++)
        swapped[at] = element[size - 1 - at];
    return tenon_unpack(array->element, array->is_swapped ? swapped : element);
}

/* Gives how many elements fit. With both kinds constant, this is a tight loop. */
static TENON_ALWAYS_INLINE size_t convert_from(int from, int kind, const tenon_array *array,
                                               char *elements)
{
    const char *next = array->data;
    size_t i = 0;

    for (tenon_array copy = *array; i < copy.count; i++, next += copy.stride) {
        tenon_value element = tenon_unpack(from, next);

        if (TENON_UNLIKELY(!tenon_fit_number(kind, &element)))
            break;
        tenon_pack(kind, element, elements + i * tenon_size_of_kind(kind));
    }
    return i;
}

/* The same, for the types that arrays have by default and the commonest parameters; else 0. */
static size_t convert_quickly(int kind, const tenon_array *array, char *elements)
{
#define CONVERT(from, to)                                               \
    if (array->element == TENON_KIND_##from && kind == TENON_KIND_##to) \
    return convert_from(TENON_KIND_##from, TENON_KIND_##to, array, elements)
    CONVERT(INT64, INT32);
    CONVERT(INT64, UINT32);
    CONVERT(INT64, UINT64);
    CONVERT(INT64, DOUBLE);
    CONVERT(DOUBLE, FLOAT);
#undef CONVERT
    return 0;
}

static tenon_value convert(tenon_direct *call, int kind, const tenon_array *array)
{
    size_t size = tenon_size_of_kind(kind);
    char *elements =
        array->count < PTRDIFF_MAX / size ? tenon_direct_allocate(call, array->count * size) : NULL;

    if (!elements)
        return tenon_unfit_slot("one that there is no memory to convert");
    for (size_t i = array->is_swapped ? 0 : convert_quickly(kind, array, elements);
         i < array->count; i++) {
        tenon_value element = element_at(array, i);

        if (!tenon_fit_number(kind, &element))
            return tenon_unfit_slot(record_printf(call, "an array of %s that holds %s",
                                                  tenon_name_of_kind(array->element),
                                                  describe_slot(call, NULL, element)));
        tenon_pack(kind, element, elements + i * size);
    }
    return tenon_span_slot(array->count * size, elements);
}

tenon_value tenon_direct_array(tenon_direct *call, const tenon_declared *type,
                               const tenon_array *array)
{
    size_t size = array->element ? tenon_size_of_kind(array->element) : 1;
    bool is_packed = array->count <= 1 || array->stride == (ptrdiff_t)size;
    bool is_same = !array->element || array->element == type->element;

    if (type->qualifiers & TENON_WRITTEN && !array->is_writable)
        return tenon_unfit_slot("one that is read-only");
    if (is_same && is_packed && (!array->is_swapped || size == 1))
        return tenon_span_slot(array->count * size, array->data);
    if (!array->element)
        return tenon_unfit_slot("bytes that are not contiguous");
    if (!(type->qualifiers & TENON_WRITTEN))
        return convert(call, type->element, array);
    return tenon_unfit_slot(
        !is_same    ? record_printf(call, "an array of %s", tenon_name_of_kind(array->element))
        : is_packed ? "one whose bytes are swapped"
                    : "one that is not contiguous");
}
