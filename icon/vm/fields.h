/* Finds fields and methods, by the rules of access. What gives an instruction is a slow path of the
 * interpreter, as in calls.h, and what returns false has left an error pending. */
#ifndef TENON_ICON_FIELDS_H
#define TENON_ICON_FIELDS_H

#include "vm/classes.h"

/* A site's own cache holds one type. Those that meet several find the rest here. */
typedef struct icon_shared_cache {
    const icon_field_site *site;
    icon_field_cache field;
    icon_code *code; /* Of a method that can be entered directly, once it has been; or NULL. */
    const tenon_member *member; /* NULL for a record's field. */
    int error;
} icon_shared_cache;

enum { ICON_SHARED_CACHE_BITS = 10 };

extern icon_shared_cache icon_shared_caches[1 << ICON_SHARED_CACHE_BITS];

static TENON_ALWAYS_INLINE bool icon_has_fields(const struct descrip *x)
{
    return x->dword == D_Object || x->dword == D_Record || x->dword == D_Handle;
}

/* The entry that is for `site` and the type of `x`, if any is. */
static TENON_ALWAYS_INLINE icon_shared_cache *icon_shared_entry(const icon_field_site *site,
                                                                const struct descrip *x)
{
    uint64_t mixed = ((uword)site ^ (uword)ObjectBlk(*x).class) * 0x9E3779B97F4A7C15U;

    return &icon_shared_caches[mixed >> (64 - ICON_SHARED_CACHE_BITS)];
}

static TENON_ALWAYS_INLINE icon_shared_cache *icon_probe_shared(const icon_field_site *site,
                                                                const struct descrip *x)
{
    icon_shared_cache *entry = icon_has_fields(x) ? icon_shared_entry(site, x) : NULL;

    return entry && entry->site == site && entry->field.type == ObjectBlk(*x).class ? entry : NULL;
}

static TENON_ALWAYS_INLINE dptr icon_field_in(const icon_field_cache *field,
                                              const struct descrip *x)
{
    return (dptr)((char *)BlkLoc(*x) + field->offset);
}

/* The field as a variable, if it may be written now, and otherwise its value. */
static TENON_ALWAYS_INLINE void icon_give_field(const icon_field_cache *field,
                                                const struct descrip *x, dptr out)
{
    if (icon_may_write(field->access, x))
        MakeDesc(D_StructVar, icon_field_in(field, x), out);
    else
        tenon_copy(out, icon_field_in(field, x));
}

/* `x.name`, as a variable if the code in `frame` may assign to it. It fills the site's cache. */
bool icon_read_field(icon_frame *frame, icon_field_site *site, const struct descrip *x, dptr out);

icon_op *icon_field_slowly(icon_frame *frame, icon_op *op);
icon_op *icon_store_field(icon_frame *frame, icon_op *op);

/* The method that the name means for every instance of the class of `x`, if it does; or NULL. */
struct b_proc *icon_find_method(icon_frame *frame, const icon_field_site *site,
                                const struct descrip *x);

/* What `class.name` means to `user` whenever it is evaluated, or NULL if that cannot be told or is
 * an error. A variable is `*writable` if access allows that, even if it is const. */
const tenon_member *icon_fixed_member(const icon_routine *user, const struct b_class *class,
                                      const struct descrip *name, bool *writable);

/* Initialises the class, and checks that `user` may call it. Gives its `new`, or NULL. */
bool icon_may_construct(struct b_class *class, const icon_routine *user, const tenon_member **new);

void icon_mark_shared_cache(void);

#endif
