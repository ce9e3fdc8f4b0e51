/* Classes: named members over objects or handles. The runtime knows how to find a member and make
 * an instance. Inheritance order, access rules and initialisation belong to the host that defines
 * the class, which hands over the flattened result. A class is never collected, so an inline cache
 * may hold its address. */
#ifndef RUNTIME_CLASSES_CLASS_H
#define RUNTIME_CLASSES_CLASS_H

#include "runtime/heap/heap.h"

enum tenon_member_flags {
    TENON_MEMBER_METHOD = 1,
    TENON_MEMBER_STATIC = 2,
    TENON_MEMBER_UNRESOLVED = 4, /* A native method that no library has supplied yet. */
    TENON_MEMBER_HOST = 256      /* This bit and those above it are the host's. */
};

/* A subclass shares its ancestors' members, except that an instance variable's slot is its own. */
typedef struct tenon_member {
    struct descrip name; /* A string that is outside the heap, or kept. */
    unsigned flags;
    struct b_class *owner; /* The class that declares it. */
    union {
        word slot;             /* An instance variable: its index in `fields`. */
        dptr variable;         /* A static variable, which the host roots. */
        struct b_proc *method; /* The class keeps it alive. */
    };
} tenon_member;

static inline bool tenon_is_instance_variable(const tenon_member *member)
{
    return !(member->flags & (TENON_MEMBER_METHOD | TENON_MEMBER_STATIC));
}

struct b_class {
    const tenon_shape *shape;
    struct descrip name; /* In full, such as "io.FileStream". */
    word instances;      /* How many have been made, for serial numbers. */
    word n_slots;

    word n_ancestors; /* In order of precedence, beginning with the class itself. */
    struct b_class **ancestors;

    word n_members;
    tenon_member *members; /* In the order they were added. They never move. */
    struct tenon_member_index *index;

    const tenon_handle_type *handle_type; /* NULL unless the instances are handles. */
    bool is_counted;          /* They are counted handles. It is set before there are any. */
    bool has_parallel_writer; /* A parallel function takes one that is not `const`. */
    struct counted *spares;   /* Freed ones, kept while the process has one thread. */
    size_t room_for_spares;
    struct slab *open_slabs;

    /* What calling the class calls; its `owner` is the class. If NULL, a call just makes an object.
     */
    struct b_proc *constructor;
    void *host_data;
};

/* A class with room for `max_members`. `superclasses` is the rest of its order of precedence. */
struct b_class *tenon_new_class(struct descrip name, word max_members,
                                struct b_class *const *superclasses, word n_superclasses);

/* Adds a member whose name is new to the class. An instance variable is given the next slot. */
tenon_member *tenon_add_member(struct b_class *class, tenon_member member);

/* The member with that name, or NULL. It takes constant time. */
tenon_member *tenon_find_member(const struct b_class *class, const struct descrip *name);

extern const tenon_shape tenon_object_shape;

static inline struct b_object *tenon_new_object(struct b_class *class)
{
    struct b_object *object = tenon_allocate_packed(
        &tenon_object_shape, sizeof *object + (size_t) class->n_slots * sizeof(struct descrip));

    object->id = ++class->instances;
    object->class = class;
    for (word i = 0; i < class->n_slots; i++)
        tenon_make(D_Null, 0, &object->fields[i]);
    return object;
}

/* The trace function of every handle. */
void trace_handle(void *block);

/* Makes the class of a handle type, with its `close` method and room for `max_methods` more, and
 * stores it in `type->runtime_class`. */
struct b_class *tenon_new_handle_class(tenon_handle_type *type, word max_methods);

#endif
