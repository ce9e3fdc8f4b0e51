/* What the library needs that the language rightly withholds: the insides of any value. */
#include "native.ri"

#include <native/system.h>
#include <runtime/call/procs.h>
#include <runtime/values/hash.h>
#include <runtime/values/numerals.h>
#include <runtime/values/records.h>
#include <vm/classes.h>

function tenon_internal_blank_instance(maker)
    body {
        struct descrip made;
        const icon_class *declaration;

        if (is:constructor(maker))
            return record(tenon_new_record(&ConstructorBlk(maker), NULL, 0));
        if (is:proc(maker)) {
            tenon_new_methp(&nulldesc, &ProcBlk(maker), &made);
            return made;
        }
        declaration = is:class(maker) ? icon_class_declaration(&ClassBlk(maker)) : NULL;
        if (!declaration || (declaration->global->modifiers & ICON_MOD_ABSTRACT))
            fail;
        Must(icon_initialize_class(&ClassBlk(maker)));
        return object(tenon_new_object(&ClassBlk(maker)));
    }
end

function tenon_internal_reopen(x)
    body {
        ObjectBlk(x).shape = &icon_unfinished_object_shape;
        return x;
    }
end

function tenon_internal_declared_as(name)
    NeedString(name)
    body {
        struct descrip found;

        if (!icon_global_named(&name, &found) || is:variable(found))
            fail;
        return found;
    }
end

function tenon_internal_maker_of(x)
    body {
        if (is:record(x))
            return constructor(RecordBlk(x).constructor);
        if (x.dword == D_Object)
            return class(ObjectBlk(x).class);
        if (is:methp(x))
            return proc(MethpBlk(x).proc);
        fail;
    }
end

static word parts_of(const struct descrip *x, dptr *first)
{
    switch (x->dword) {
    case D_List:
        *first = ListBlk(*x).slots;
        return ListBlk(*x).size;
    case D_Record:
        *first = RecordBlk(*x).fields;
        return RecordBlk(*x).constructor->n_fields;
    case D_Object:
        *first = ObjectBlk(*x).fields;
        return ObjectBlk(*x).class->n_slots;
    case D_Methp:
        *first = &MethpBlk(*x).self;
        return 1;
    default:
        return 0;
    }
}

function tenon_internal_part_count(x)
    body {
        dptr first;

        return C_integer parts_of(&x, &first);
    }
end

function tenon_internal_part(x, i)
    NeedInteger(i)
    body {
        dptr first = NULL;

        if (i < 1 || i > parts_of(&x, &first))
            fail;
        return struct_var(&first[i - 1], BlkLoc(x));
    }
end

function tenon_internal_method_of(owner, name)
    NeedString(name)
    body {
        const tenon_member *member =
            is:class(owner) ? tenon_find_member(&ClassBlk(owner), &name) : NULL;

        if (!member || !(member->flags & TENON_MEMBER_METHOD))
            fail;
        return proc(member->method);
    }
end

function tenon_internal_is_instance_method(method)
    body {
        const icon_procedure *declaration = icon_procedure_declaration(&ProcBlk(method));

        if (!declaration || !declaration->has_self ||
            (declaration->member->modifiers & (ICON_MOD_OPTIONAL | ICON_MOD_ABSTRACT)))
            fail;
        return nulldesc;
    }
end

function tenon_internal_mix_hash(seed, x)
    NeedInteger(seed)
    body {
        return C_integer tenon_hash_word((uint64_t)seed + tenon_hash(&x)) >> 2;
    }
end

function tenon_internal_exact_real(x)
    if !cnv:C_double(x) then
        runerr(102, x)
    body {
        const char *text = double2cstr(x);

        return C_string strtod(text, NULL) == x ? text : buffprintf("%#.17g", x);
    }
end

function tenon_internal_define_system_constants(owner, prefix)
    NeedCString(prefix)
    body {
        size_t skipped = strlen(prefix);

        for (const struct system_constant *entry = system_constants; entry->name; entry++) {
            const tenon_member *member;
            struct descrip name;

            if (strncmp(entry->name, prefix, skipped) != 0)
                continue;
            CMakeStr(entry->name + skipped, &name);
            member = tenon_find_member(&ClassBlk(owner), &name);
            if (member)
                MakeInt(entry->value, member->variable);
        }
        return nulldesc;
    }
end

function tenon_internal_default_of(x)
    NeedType(table, x, 124)
    body {
        return struct_var(&TableBlk(x).defvalue, BlkLoc(x));
    }
end
