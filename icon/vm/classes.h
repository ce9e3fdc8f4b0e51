/* Icon's classes as the runtime's, with their initialisation. */
#ifndef TENON_ICON_CLASSES_H
#define TENON_ICON_CLASSES_H

#include "vm/machine.h"

/* A class's `host_data`. The class of a handle has none. */
typedef struct icon_class_data {
    enum { ICON_NOT_BEGUN, ICON_INITIALIZING, ICON_FINISHED } stage;
    icon_class *declaration;
    const tenon_member *new; /* Or NULL. */
} icon_class_data;

/* The shape of an object until its `new` has ended. */
extern tenon_shape icon_unfinished_object_shape;

/* Makes the class the first time. Throws if it cannot be linked. */
struct b_class *icon_class_of(icon_class *declaration);

static inline icon_class_data *icon_class_state(const struct b_class *class)
{
    return class->host_data;
}

/* A member's icon_modifier bits. A handle's methods have none, and are public. */
static inline unsigned icon_member_modifiers(const tenon_member *member)
{
    return member->flags / TENON_MEMBER_HOST;
}

static inline bool icon_is_unfinished(const struct descrip *object)
{
    return ObjectBlk(*object).shape == &icon_unfinished_object_shape;
}

static TENON_ALWAYS_INLINE bool icon_may_write(enum icon_write_access access,
                                               const struct descrip *holder)
{
    return TENON_LIKELY(access == ICON_WRITABLE) ||
           (access == ICON_WHILE_NEW && icon_is_unfinished(holder));
}

#endif
