/* Builds classes, and finds their members by name. */
#include "runtime/classes/class.h"

#include "runtime/values/hash.h"
#include "runtime/values/text.h"

/* Open addressing, and never more than half full. */
struct tenon_member_index {
    size_t mask;
    tenon_member *slots[];
};

static void trace_class(void *block)
{
    const struct b_class *class = block;

    tenon_mark(&class->name);
    tenon_mark_block(class->constructor);
    for (word i = 0; i < class->n_members; i++) {
        tenon_mark(&class->members[i].name);
        if (class->members[i].flags & TENON_MEMBER_METHOD)
            tenon_mark_block(class->members[i].method);
    }
}

struct b_class *tenon_new_class(struct descrip name, word max_members,
                                struct b_class *const *superclasses, word n_superclasses)
{
    static const tenon_shape shape = {.trace = trace_class};
    size_t n_index_slots = 2;

    while (n_index_slots < 2 * (size_t)max_members)
        n_index_slots *= 2;

    /* The class, its members, its ancestors and its index share one block. */
    size_t ancestors_at = sizeof(struct b_class) + (size_t)max_members * sizeof(tenon_member);
    size_t index_at = ancestors_at + (size_t)(n_superclasses + 1) * sizeof *superclasses;
    size_t size = index_at + sizeof(struct tenon_member_index) + n_index_slots * sizeof(void *);
    char *block = memset(tenon_allocate(&shape, size), 0, size);
    struct b_class *class = (struct b_class *)block;
    struct descrip value;

    *class = (struct b_class){
        .shape = &shape,
        .name = name,
        .n_ancestors = n_superclasses + 1,
        .ancestors = (struct b_class **)(block + ancestors_at),
        .members = (tenon_member *)(class + 1),
        .index = (struct tenon_member_index *)(block + index_at),
    };
    class->index->mask = n_index_slots - 1;
    class->ancestors[0] = class;
    for (word i = 0; i < n_superclasses; i++)
        class->ancestors[i + 1] = superclasses[i];
    MakeDesc(D_Class, class, &value);
    tenon_keep(value);
    return class;
}

/* The slot that holds the member with that name, or the empty one where it would go. */
static tenon_member **index_slot(struct tenon_member_index *index, const struct descrip *name)
{
    for (size_t i = tenon_hash_bytes(StrLoc(*name), (size_t)StrLen(*name));; i++) {
        tenon_member **slot = &index->slots[i & index->mask];

        if (!*slot || tenon_same_string(&(*slot)->name, name))
            return slot;
    }
}

tenon_member *tenon_add_member(struct b_class *class, tenon_member member)
{
    tenon_member *added = &class->members[class->n_members++];

    if (tenon_is_instance_variable(&member))
        member.slot = class->n_slots++;
    *added = member;
    return *index_slot(class->index, &member.name) = added;
}

tenon_member *tenon_find_member(const struct b_class *class, const struct descrip *name)
{
    return IsString(*name) ? *index_slot(class->index, name) : NULL;
}

int tenon_class_is(const struct b_class *a, const struct b_class *b)
{
    for (word i = 0; i < a->n_ancestors; i++)
        if (a->ancestors[i] == b)
            return 1;
    return 0;
}
