/* Reflection on classes and record types. */
#include "native.ri"

#include <runtime/call/errors.h>
#include <runtime/values/records.h>
#include <vm/host.h>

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
        if (!IsCInteger(field) && !cnv:string(field, field))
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

        for (word i = 0; i < owner->n_ancestors; i++)
            suspend class(owner->ancestors[i]);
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
    return number == 207 || (number >= 600 && number <= 624);
}

function lang_Class_getf(x, field)
    NeedField(field)
    body {
        struct descrip found;

        if (get_field(&x, field, &found))
            return found;
        if (!is_refusal_of_access(tenon_pending.number))
            runerr(0);
        whyf("%.*s (error=%d)", StrF(tenon_pending.text), tenon_pending.number);
        tenon_pending.number = 0;
        fail;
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
