/* Records and their constructors, beyond the plugin API. */
#ifndef RUNTIME_VALUES_RECORDS_H
#define RUNTIME_VALUES_RECORDS_H

#include "runtime/heap/heap.h"

extern const tenon_shape tenon_record_shape;

/* The names are strings. Each is in the heap, or lasts as long as the process. */
struct b_constructor *tenon_new_constructor(struct descrip name, word n_fields,
                                            const struct descrip *field_names);

/* Fields beyond `n_values` are &null, and surplus values are ignored. */
static inline struct b_record *tenon_new_record(struct b_constructor *constructor,
                                                const struct descrip *values, word n_values)
{
    word n_fields = constructor->n_fields;
    struct b_record *record = tenon_allocate_packed(
        &tenon_record_shape, sizeof *record + (size_t)n_fields * sizeof(struct descrip));

    record->id = ++constructor->instances;
    record->constructor = constructor;
    for (word i = 0; i < n_fields; i++)
        tenon_copy(&record->fields[i], i < n_values ? &values[i] : &tenon_nulldesc);
    return record;
}

/* The index, from 0, of the field that a string names; or -1. */
word tenon_field_index(const struct b_constructor *constructor, const struct descrip *name);

#endif
