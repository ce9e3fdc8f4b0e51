/* Records and their constructors. */
#include "records.h"

#include "checks.h"

static void trace_constructor(void *block)
{
    struct b_constructor *constructor = block;

    tenon_mark(&constructor->name);
    tenon_mark_values(constructor->field_names, constructor->n_fields);
}

static void trace_record(void *block)
{
    struct b_record *record = block;

    tenon_mark_block(record->constructor);
    tenon_mark_values(record->fields, record->constructor->n_fields);
}

static const tenon_shape constructor_shape = {trace_constructor, NULL};
const tenon_shape tenon_record_shape = {trace_record, NULL};

/* It has room for `n_fields`, and as yet no fields. */
static struct b_constructor *start_constructor(struct descrip name, word n_fields)
{
    struct b_constructor *constructor = tenon_allocate_array(
        &constructor_shape, sizeof *constructor, (size_t)n_fields, sizeof(struct descrip));

    constructor->name = name;
    constructor->instances = constructor->n_fields = 0;
    return constructor;
}

struct b_constructor *tenon_new_constructor(struct descrip name, word n_fields,
                                            const struct descrip *field_names)
{
    struct b_constructor *constructor = start_constructor(name, n_fields);

    for (word i = 0; i < n_fields; i++)
        constructor->field_names[i] = field_names[i];
    constructor->n_fields = n_fields;
    return constructor;
}

void tenon_create_constructor(const char *name, int n_fields, const char *const *fields, dptr out)
{
    struct b_constructor *constructor;
    struct descrip copy;

    expect_range(n_fields, 0, MaxWord);
    tenon_cstr2string(name, &copy);
    expect_string(&copy);
    constructor = start_constructor(copy, n_fields);
    for (int i = 0; i < n_fields; i++) {
        tenon_cstr2string(fields[i], &copy);
        expect_string(&copy);
        constructor->field_names[constructor->n_fields++] = copy;
    }
    MakeDesc(D_Constructor, constructor, out);
}

void tenon_create_record(const struct descrip *constructor, dptr out)
{
    MakeDesc(D_Record, tenon_new_record(expect_block(constructor, D_Constructor, 604), NULL, 0),
             out);
}

struct b_constructor *tenon_get_constructor_for(const struct descrip *d)
{
    if (d->dword == D_Record)
        return RecordBlk(*d).constructor;
    if (d->dword == D_Constructor)
        return &ConstructorBlk(*d);
    tenon_set_error(625, d);
    return NULL;
}

word tenon_field_index(const struct b_constructor *constructor, const struct descrip *name)
{
    for (word i = 0; i < constructor->n_fields; i++) {
        if (tenon_same_string(&constructor->field_names[i], name))
            return i;
    }
    return -1;
}
