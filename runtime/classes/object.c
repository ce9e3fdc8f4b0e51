/* Objects, as plugins reach them. */
#include "runtime/call/errors.h"
#include "runtime/classes/class.h"

static void trace_object(void *block)
{
    const struct b_object *object = block;

    tenon_mark_values(object->fields, object->class->n_slots);
}

const tenon_shape tenon_object_shape = {.trace = trace_object};

void tenon_create_object(const struct descrip *cls, dptr out)
{
    /* A handle's body is for its own plugin to fill in. */
    if (cls->dword != D_Class || ClassBlk(*cls).handle_type)
        tenon_raise(603, cls);
    MakeDesc(D_Object, tenon_new_object(&ClassBlk(*cls)), out);
}

dptr tenon_find_instance_data(struct descrip object, const struct descrip *name,
                              struct inline_field_cache *cache)
{
    if (object.dword != D_Object)
        tenon_raise(602, &object);

    struct b_class *class = ObjectBlk(object).class;
    const tenon_member *member = tenon_find_member(class, name);

    if (!member || !tenon_is_instance_variable(member))
        return NULL;
    if (cache)
        *cache = (struct inline_field_cache){class, member->slot};
    return &ObjectBlk(object).fields[member->slot];
}

/* The class of an object or a handle, or NULL. */
static struct b_class *class_of(const struct descrip *d)
{
    return d->dword == D_Object || d->dword == D_Handle ? ObjectBlk(*d).class : NULL;
}

int tenon_c_is(const struct descrip *d, const struct descrip *class_name,
               struct inline_global_cache *cache)
{
    struct b_class *class = class_of(d);
    int answer = 0;

    if (!class)
        return 0;
    if (cache && cache->seen == class)
        return cache->answer;
    for (word i = 0; i < class->n_ancestors && !answer; i++)
        answer = tenon_equiv(&class->ancestors[i]->name, class_name);
    if (cache)
        *cache = (struct inline_global_cache){class, answer};
    return answer;
}

struct b_class *tenon_get_class_for(const struct descrip *d)
{
    struct b_class *class = d->dword == D_Class ? &ClassBlk(*d) : class_of(d);

    if (!class)
        tenon_set_error(620, d);
    return class;
}
