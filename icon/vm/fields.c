/* What `x.name` means, and who may use it.
 *
 * Access depends only on the procedure that asks and on the type of `x`, and a site lies in one
 * procedure. So it is checked when a cache is filled, and a hit needs no check. */
#include "vm/fields.h"

#include "runtime/values/records.h"
#include "vm/calls.h"
#include "vm/classes.h"
#include "vm/errors.h"
#include "vm/host.h"
#include "vm/operations.h"
#include "vm/routines.h"

static bool is_method(const tenon_member *member)
{
    return member && (member->flags & TENON_MEMBER_METHOD);
}

static bool is_named(const tenon_member *member, const char *name)
{
    return (size_t)StrLen(member->name) == strlen(name) &&
           memcmp(StrLoc(member->name), name, strlen(name)) == 0;
}

static bool is_new(const tenon_member *member)
{
    return is_method(member) && is_named(member, "new");
}

/* The error that keeps `user` from a member, or 0. `instance` is the object's class, if any. */
static int usual_denial(const icon_routine *user, const tenon_member *member,
                        const struct b_class *instance)
{
    unsigned modifiers = icon_member_modifiers(member);
    const struct b_class *inside = user ? user->proc.owner : NULL;

    if (modifiers & ICON_MOD_PRIVATE)
        return inside == member->owner ? 0 : 608;
    if ((modifiers & ICON_MOD_PROTECTED) && (modifiers & ICON_MOD_STATIC))
        return inside && tenon_class_is(inside, member->owner) ? 0 : 610;
    if (modifiers & ICON_MOD_PROTECTED)
        return inside && tenon_class_is(instance, inside) ? 0 : 609;
    if (modifiers & ICON_MOD_PACKAGE) {
        const icon_name *package = icon_class_declaration(member->owner)->global->package;

        return user && user->declaration->global->package == package ? 0 : 611;
    }
    return 0;
}

/* Package lang may use any member, as in Object Icon, whose library relies on that. */
static int denial(const icon_routine *user, const tenon_member *member,
                  const struct b_class *instance)
{
    int error = usual_denial(user, member, instance);
    const icon_name *package = error && user ? user->declaration->global->package : NULL;

    return package && strcmp(package->text, "lang") == 0 ? 0 : error;
}

typedef struct finding {
    int error;
    enum icon_write_access access;
    const tenon_member *member; /* NULL for a record's field. */
    word slot;
} finding;

static finding judge(const icon_routine *user, const tenon_member *member,
                     const struct b_class *instance)
{
    unsigned modifiers = icon_member_modifiers(member);
    int error = denial(user, member, instance);

    if (error)
        return (finding){modifiers & ICON_MOD_READABLE ? 0 : error, ICON_READ_ONLY, member,
                         member->slot};
    return (finding){0, modifiers & ICON_MOD_CONST ? ICON_WHILE_NEW : ICON_WRITABLE, member,
                     member->slot};
}

static finding find_in_instance(const icon_routine *user, const struct descrip *x,
                                const struct descrip *name)
{
    if (x->dword == D_Record) {
        word index = tenon_field_index(RecordBlk(*x).constructor, name);

        return (finding){index < 0 ? 207 : 0, ICON_WRITABLE, NULL, index};
    }

    const struct b_class *class = ObjectBlk(*x).class;
    const tenon_member *member = tenon_find_member(class, name);

    if (!member || (member->flags & TENON_MEMBER_STATIC))
        return (finding){.error = member ? 601 : 207};
    return judge(user, member, class);
}

/* `self` is the class of the user's own object, if it has one. */
static finding find_in_class(const icon_routine *user, const struct b_class *self,
                             const struct b_class *class, const struct descrip *name)
{
    const tenon_member *member = tenon_find_member(class, name);

    if (!member)
        return (finding){.error = 207};
    if (member->flags & TENON_MEMBER_STATIC)
        return is_method(member) && is_named(member, "init") ? (finding){.error = 621}
                                                             : judge(user, member, NULL);
    if (!is_method(member))
        return (finding){.error = 600};
    if (!self || !tenon_class_is(self, member->owner))
        return (finding){.error = self ? 607 : 606};
    return judge(user, member, self);
}

const tenon_member *icon_fixed_member(const icon_routine *user, const struct b_class *class,
                                      const struct descrip *name, bool *writable)
{
    const icon_procedure *declaration = user->declaration;
    finding found =
        find_in_class(user, declaration->has_self ? user->proc.owner : NULL, class, name);

    /* Only in `new` is it certain that self is unfinished. */
    bool in_new = declaration->member && strcmp(declaration->member->name->text, "new") == 0;

    if (found.error || (is_new(found.member) && !in_new))
        return NULL;
    *writable = found.access != ICON_READ_ONLY;
    return found.member;
}

icon_shared_cache icon_shared_caches[1 << ICON_SHARED_CACHE_BITS];

/* A record type may be collected, and its address then reused. */
void icon_mark_shared_cache(void)
{
    for (size_t i = 0; i < ElemCount(icon_shared_caches); i++)
        if (icon_shared_caches[i].field.tag == D_Record)
            tenon_mark_block(icon_shared_caches[i].field.type);
}

static icon_shared_cache look_up(icon_frame *frame, const struct descrip *x,
                                 const struct descrip *name)
{
    finding found = find_in_instance(icon_routine_at(frame), x, name);
    icon_shared_cache entry = {.field = {x->dword, ObjectBlk(*x).class, 0, found.access},
                               .member = found.member,
                               .error = found.error};

    if (!found.error && !is_method(found.member))
        entry.field.offset = (int)((char *)&ObjectBlk(*x).fields[found.slot] - (char *)BlkLoc(*x));
    return entry;
}

static icon_shared_cache *find_at_site(icon_frame *frame, const icon_field_site *site,
                                       const struct descrip *x)
{
    icon_shared_cache *entry = icon_probe_shared(site, x);

    if (!entry) {
        entry = icon_shared_entry(site, x);
        *entry = look_up(frame, x, &site->name);
        entry->site = site;
    }
    return entry;
}

static bool refuse(int error, const struct descrip *x)
{
    tenon_set_error(error, x);
    return false;
}

static bool bind_method(const tenon_member *member, const struct descrip *self,
                        const struct descrip *x, dptr out)
{
    if (self->dword == D_Object && is_new(member) && !icon_is_unfinished(self))
        return refuse(622, x);
    tenon_new_methp(self, member->method, out);
    return true;
}

static bool is_property(const tenon_member *method, const struct descrip *x)
{
    return x->dword == D_Handle && icon_role_of(method->method->function) == TENON_ROLE_PROPERTY;
}

/* A field reference does not fail, so a property that does is null. */
static bool read_property(const tenon_member *member, struct descrip handle, dptr out)
{
    struct descrip getter;

    MakeDesc(D_Proc, member->method, &getter);

    int status = tenon_call_value(&getter, 1, &handle, out);

    if (status == tenon_Failed)
        *out = tenon_nulldesc;
    return status != tenon_Error;
}

static bool read_instance(const icon_shared_cache *found, const struct descrip *x, dptr out)
{
    if (found->error)
        return refuse(found->error, x);
    if (!found->field.offset)
        return is_property(found->member, x) ? read_property(found->member, *x, out)
                                             : bind_method(found->member, x, x, out);
    icon_give_field(&found->field, x, out);
    return true;
}

static bool read_class(icon_frame *frame, const struct descrip *x, const struct descrip *name,
                       dptr out)
{
    struct b_class *class = &ClassBlk(*x);

    if (!icon_initialize_class(class))
        return false;
    frame = icon_visible_frame(frame);

    const icon_routine *user = frame ? frame->code->routine : NULL;
    dptr self = user && user->declaration->has_self ? icon_local(frame, 0) : NULL;
    bool has_object = self && self->dword == D_Object;
    finding found = find_in_class(user, has_object ? ObjectBlk(*self).class : NULL, class, name);

    if (found.error)
        return refuse(found.error, x);
    if (has_object && !(found.member->flags & TENON_MEMBER_STATIC))
        return bind_method(found.member, self, x, out);
    if (is_method(found.member))
        MakeDesc(D_Proc, found.member->method, out);
    else if (found.access == ICON_WRITABLE ||
             (found.access == ICON_WHILE_NEW && icon_is_initializing(found.member->owner)))
        MakeDesc(D_NamedVar, found.member->variable, out);
    else
        *out = *found.member->variable;
    return true;
}

static bool read_uncached(icon_frame *frame, const struct descrip *x, const struct descrip *name,
                          dptr out)
{
    if (!icon_has_fields(x))
        return x->dword == D_Class ? read_class(frame, x, name, out) : refuse(624, x);

    icon_shared_cache found = look_up(frame, x, name);

    return read_instance(&found, x, out);
}

bool icon_get_field(const struct descrip *x, const struct descrip *name, dptr out)
{
    return read_uncached(icon_vm.frame, x, name, out);
}

bool icon_read_field(icon_frame *frame, icon_field_site *site, const struct descrip *x, dptr out)
{
    if (!icon_has_fields(x))
        return read_uncached(frame, x, &site->name, out);

    const icon_shared_cache *found = find_at_site(frame, site, x);

    if (found->field.offset)
        site->last = found->field;
    return read_instance(found, x, out);
}

struct b_proc *icon_find_method(icon_frame *frame, const icon_field_site *site,
                                const struct descrip *x)
{
    icon_shared_cache *found = icon_has_fields(x) ? find_at_site(frame, site, x) : NULL;

    if (!found || found->error || found->field.offset || is_new(found->member) ||
        is_property(found->member, x))
        return NULL;

    struct b_proc *method = found->member->method;
    icon_routine *routine = icon_routine_of(method);

    if (routine && !routine->declaration->variadic)
        found->code = icon_code_of(routine);
    return method;
}

icon_op *icon_field_slowly(icon_frame *frame, icon_op *op)
{
    struct descrip field;

    if (!icon_read_field(frame, op->field, icon_locate(frame, op->b), &field))
        return icon_handle_error();
    return icon_after_native(frame, op, TENON_LAST, &field, op + 1);
}

icon_op *icon_store_field(icon_frame *frame, icon_op *op)
{
    struct descrip field;

    if (!icon_read_field(frame, op->field, icon_locate(frame, op->b), &field))
        return icon_handle_error();
    return icon_assign(op, &field, icon_locate(frame, op->c));
}

bool icon_may_construct(struct b_class *class, const icon_routine *user, const tenon_member **new)
{
    const icon_class_data *data = icon_class_state(class);
    struct descrip value;

    MakeDesc(D_Class, class, &value);
    if (!data)
        return refuse(106, &value);
    if (data->stage == ICON_NOT_BEGUN && !icon_initialize_class(class))
        return false;
    if (data->declaration->global->modifiers & ICON_MOD_ABSTRACT)
        return refuse(605, &value);
    *new = data->new;

    int error = *new ? denial(user, *new, class) : 0;

    return !error || refuse(error, NULL);
}
