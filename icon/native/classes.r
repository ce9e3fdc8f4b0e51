/* Reflection on classes and record types. */
#include "native.ri"

#include <native/reflection.h>
#include <runtime/call/errors.h>
#include <runtime/values/records.h>
#include <vm/classes.h>

/* Declares the class of an object or handle, or a class itself. */
#begdef ClassOf(name, x)
    struct b_class *name = get_class_for(&x);

    Must(name);
#enddef

#begdef ConstructorOf(name, x)
    struct b_constructor *name = get_constructor_for(&x);

    Must(name);
#enddef

/* A field is given by its name, or by its place. Returns its index from 0, or -1. */
static word index_at(const struct descrip *field, word count)
{
    word index = cvpos_item(IntVal(*field), count);

    return index == CvtFail ? -1 : index - 1;
}

static const tenon_member *member_for(const struct b_class *owner, const struct descrip *field)
{
    word index;

    if (is:string(*field))
        return tenon_find_member(owner, field);
    index = index_at(field, owner->n_members);
    return index < 0 ? NULL : &owner->members[index];
}

static word record_index(const struct b_constructor *kind, const struct descrip *field)
{
    return is:string(*field) ? tenon_field_index(kind, field) : index_at(field, kind->n_fields);
}

#begdef NeedField(field)
    body {
        word place;

        if (cnv:C_integer(field, place))
            MakeInt(place, &field);
        else if (!cnv:string(field, field))
            runerr(170, field);
    }
#enddef

/* Defines a method that fails if the class has no such member. */
#begdef MemberQuery(name, answer)
function lang_Class_##name(x, field)
    NeedField(field)
    body {
        ClassOf(owner, x);
        const tenon_member *member = member_for(owner, &field);

        if (!member)
            fail;
        return answer;
    }
end
#enddef

#begdef ClassQuery(name, answer)
function lang_Class_##name(x)
    body {
        ClassOf(owner, x);

        return answer;
    }
end
#enddef

#begdef NameGenerator(method, wanted)
function lang_Class_##method(x)
    body {
        ClassOf(owner, x);

        for (word i = 0; i < owner->n_members; i++)
            if (wanted)
                suspend owner->members[i].name;
        fail;
    }
end
#enddef

/* Object Icon's bits, in the order that Class declares them. Three are not modifiers. */
enum { METHOD = 1, PUBLIC = 4, SPECIAL = 1024 };
static const unsigned modifier_of_bit[] = {
    0,                 ICON_MOD_PRIVATE, ICON_MOD_PUBLIC,   ICON_MOD_PROTECTED, ICON_MOD_PACKAGE,
    ICON_MOD_STATIC,   ICON_MOD_CONST,   ICON_MOD_READABLE, ICON_MOD_OPTIONAL,  ICON_MOD_FINAL,
    0,                 ICON_MOD_ABSTRACT, ICON_MOD_NATIVE,  0,                  ICON_MOD_OVERRIDE};

static word flags_of(unsigned modifiers)
{
    word flags = 0;

    for (size_t i = 0; i < ElemCount(modifier_of_bit); i++)
        if (modifiers & modifier_of_bit[i])
            flags |= (word)1 << i;
    return flags;
}

static word flags_of_class(const struct b_class *owner)
{
    const icon_class *declaration = icon_class_declaration(owner);

    return declaration ? flags_of(declaration->global->modifiers & ~ICON_MOD_PACKAGE) : 0;
}

static word flags_of_member(const tenon_member *member)
{
    word flags = icon_member_modifiers(member) ? flags_of(icon_member_modifiers(member)) : PUBLIC;
    const char *name = buffstr(&member->name);

    if (!(member->flags & TENON_MEMBER_METHOD))
        return flags;
    return flags | METHOD | (strcmp(name, "new") == 0 || strcmp(name, "init") == 0 ? SPECIAL : 0);
}

function lang_Class_init()
    body {
        word bits[ElemCount(modifier_of_bit)];

        for (size_t i = 0; i < ElemCount(bits); i++)
            bits[i] = (word)1 << i;
        set_constants("lang.Class", bits, ElemCount(bits));
        return nulldesc;
    }
end

ClassQuery(get_class_flags, C_integer flags_of_class(owner))
ClassQuery(get_n_class_fields, C_integer owner->n_members - owner->n_slots)
MemberQuery(get_field_flags, C_integer flags_of_member(member))
ClassQuery(get_name, owner->name)
ClassQuery(get_class, class(owner))
ClassQuery(get_n_fields, C_integer owner->n_members)
ClassQuery(get_n_instance_fields, C_integer owner->n_slots)
MemberQuery(get_field_name, member->name)
MemberQuery(get_field_index, C_integer member - owner->members + 1)
MemberQuery(get_field_defining_class, class(member->owner))
NameGenerator(get_field_names, true)
NameGenerator(get_instance_field_names, tenon_is_instance_variable(&owner->members[i]))
NameGenerator(get_class_field_names, !tenon_is_instance_variable(&owner->members[i]))

function lang_Class_get_implemented_classes(x)
    body {
        ClassOf(owner, x);
        struct descrip sorted;

        sort_as_declared(owner->ancestors, owner->n_ancestors, &sorted);
        for (word i = 0; i < ListBlk(sorted).size; i++)
            suspend ListBlk(sorted).slots[i];
        fail;
    }
end

function lang_Class_get_supers(x)
    body {
        ClassOf(owner, x);
        const icon_class *declaration = icon_class_declaration(owner);

        for (int i = 0; declaration && i < declaration->parent_count; i++)
            for (word j = 1; j < owner->n_ancestors; j++)
                if (icon_class_declaration(owner->ancestors[j]) == declaration->parents[i])
                    suspend class(owner->ancestors[j]);
        fail;
    }
end

function lang_Class_implements(x, ancestor)
    NeedType(class, ancestor, 603)
    body {
        ClassOf(owner, x);

        if (!class_is(owner, &ClassBlk(ancestor)))
            fail;
        return nulldesc;
    }
end

/* Returns false with the error pending. */
static bool get_field(const struct descrip *x, struct descrip field, dptr out)
{
    if (IsCInteger(field) && is:record(*x)) {
        word index = record_index(RecordBlk(*x).constructor, &field);

        if (index < 0)
            ReturnErrVal(207, *x, false);
        field = RecordBlk(*x).constructor->field_names[index];
    } else if (IsCInteger(field)) {
        const struct b_class *owner = get_class_for(x);
        const tenon_member *member = owner ? member_for(owner, &field) : NULL;

        if (!member)
            ReturnErrVal(owner ? 207 : 624, *x, false);
        field = member->name;
    }
    return icon_get_field(x, &field, out);
}

function lang_Class_get(x, field)
    NeedField(field)
    body {
        struct descrip found;

        Must(get_field(&x, field, &found));
        return found;
    }
end

/* An error in the class's own `init` is not one of these. */
static bool is_refusal_of_access(int number)
{
    return number == 207 || (number >= 600 && number <= 623);
}

#begdef CautiousGetter(name, gives_reason)
function lang_Class_##name(x, field)
    NeedField(field)
    body {
        struct descrip found;

        if (get_field(&x, field, &found))
            return found;
        if (!is_refusal_of_access(tenon_pending.number))
            runerr(0);
        if (gives_reason)
            whyf("%.*s (error=%d)", StrF(tenon_pending.text), tenon_pending.number);
        tenon_pending.number = 0;
        fail;
    }
end
#enddef

CautiousGetter(getf, true)
CautiousGetter(getq, false)

#begdef Creator(name, object_shape)
function lang_Class_##name()
    body {
        struct b_class *caller = icon_calling_class();
        struct b_object *made;

        if (!caller)
            runerr(627);
        if (icon_class_declaration(caller)->global->modifiers & ICON_MOD_ABSTRACT) {
            struct descrip offender;

            MakeDesc(D_Class, caller, &offender);
            runerr(605, offender);
        }
        made = tenon_new_object(caller);
        made->shape = &object_shape;
        return object(made);
    }
end
#enddef

Creator(create_instance, tenon_object_shape)
Creator(create_raw_instance, icon_unfinished_object_shape)

function lang_Class_complete_raw_instance(x)
    body {
        if (x.dword != D_Object)
            runerr(602, x);
        if (icon_is_unfinished(&x))
            ObjectBlk(x).shape = &tenon_object_shape;
        return x;
    }
end

function lang_Class_ensure_initialized(x)
    NeedType(class, x, 603)
    body {
        Must(icon_initialize_class(&ClassBlk(x)));
        return class(library_class("lang.Class"));
    }
end

#begdef ConstructorQuery(name, answer)
function lang_Constructor_##name(x)
    body {
        ConstructorOf(kind, x);

        return answer;
    }
end
#enddef

#begdef RecordFieldQuery(name, answer)
function lang_Constructor_##name(x, field)
    NeedField(field)
    body {
        ConstructorOf(kind, x);
        word index = record_index(kind, &field);

        if (index < 0)
            fail;
        return answer;
    }
end
#enddef

ConstructorQuery(get_name, kind->name)
ConstructorQuery(get_constructor, constructor(kind))
ConstructorQuery(get_n_fields, C_integer kind->n_fields)
RecordFieldQuery(get_field_name, kind->field_names[index])
RecordFieldQuery(get_field_index, C_integer index + 1)
