/* What can be asked of a value of any type. */
#include "actions.ri"

#include <runtime/classes/class.h>
#include <runtime/values/identity.h>
#include <runtime/values/image.h>

static TENON_NOINLINE void keep_type_name(struct descrip sample, dptr name)
{
    struct descrip made;

    cstr2string(tenon_type_name(&sample), &made);
    tenon_keep(made);
    *name = made;
}

"The name of the type of x."
function type(x)
    body {
        /* Made once, in the heap, so that comparing or storing a name copies nothing. */
        static struct descrip names[1 - D_Weakref];
        dptr name = &names[-tenon_type_of(x)];

        if (TENON_UNLIKELY(StrLen(*name) == 0))
            keep_type_name(x, name);
        return *name;
    }
end

"A string that shows x and its type."
function image(x)
    body {
        tenon_image(&x, &x);
        return x;
    }
end

"A new list, set, table or record with the same contents as x. Any other value is its own copy."
function copy(x)
    body {
        struct descrip made;

        tenon_shallow_copy(&x, &made);
        return made;
    }
end

"The serial number of a structure, object, method pointer, co-expression or weak reference."
function serial(x)
    body {
        word number = tenon_serial(&x);

        if (number == 0)
            runerr(123, x);
        return C_integer number;
    }
end

/* The class of an object or a handle, and NULL for anything else. */
static inline struct b_class *class_of_instance(const struct descrip *x)
{
    if (x->dword == D_Handle)
        return HandleBlk(*x).class;
    return is:object(*x) ? ObjectBlk(*x).class : NULL;
}

"The class of an object, or the constructor of a record. A class or constructor is its own."
function classof(x)
    body {
        struct b_class *found = class_of_instance(&x);

        if (found)
            return class(found);
        if (is:record(x))
            return constructor(RecordBlk(x).constructor);
        if (!is:class(x) && !is:constructor(x))
            runerr(635, x);
        return x;
    }
end

"Succeeds if x was made by the constructor c, or is an instance of the class c or of a subclass."
function is(x, c)
    body {
        if (is:class(c)) {
            struct b_class *found = class_of_instance(&x);

            if (found && (found == &ClassBlk(c) || class_is(found, &ClassBlk(c))))
                return nulldesc;
        } else if (is:constructor(c)) {
            if (is:record(x) && RecordBlk(x).constructor == &ConstructorBlk(c))
                return nulldesc;
        } else {
            runerr(634, c);
        }
        fail;
    }
end

"A reference to x that does not keep it alive. Fails unless x is a structure, an object, a method "
"pointer or a co-expression."
function weakref(x)
    body {
        struct descrip made;

        if (!tenon_new_weakref(&x, &made))
            fail;
        return made;
    }
end

"What the weak reference w refers to. Fails once that has been collected."
function weakrefval(w)
    NeedType(weakref, w, 630)
    body {
        if (is:null(WeakrefBlk(w).val))
            fail;
        return WeakrefBlk(w).val;
    }
end

word icon_collections_requested;

"Collects garbage now, and runs the cleanups of what it finds."
function collect()
    body {
        icon_collections_requested++;
        collect(User);
        return nulldesc;
    }
end
