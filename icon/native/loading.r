/* Loading plugins into an Icon program. */
#include "native.ri"

#include <native/devices.h>
#include <runtime/call/procs.h>
#include <runtime/loader/loader.h>
#include <runtime/values/records.h>
#include <vm/host.h>

/* The constructor of the handle type that has this name, or NULL. */
static tenon_function *find_constructor(const tenon_library *library, const struct descrip *name)
{
    const tenon_contents *contents = tenon_contents_of(library);

    for (size_t i = 0; i < contents->n_handles; i++)
        if (equiv(name, &contents->handles[i]->runtime_class->name))
            return tenon_function_in_role(contents, contents->handles[i], TENON_ROLE_CONSTRUCTOR);
    return NULL;
}

function lang_Proc_load(path, name)
    NeedCString(path)
    NeedString(name)
    body {
        struct b_proc *loaded;
        tenon_library *library;
        tenon_function *constructor;

        expect_foreign_output();
        if (!(library = tenon_open_library(path)))
            fail;
        constructor = find_constructor(library, &name);
        loaded = constructor ? tenon_proc_for(constructor) : tenon_load_function(path, &name);
        if (!loaded)
            fail;
        return proc(loaded);
    }
end

function lang_Proc_load_all(path)
    NeedCString(path)
    body {
        struct descrip names, functions, item;
        struct b_constructor *kind;
        const tenon_contents *contents;
        tenon_library *library;

        expect_foreign_output();
        library = tenon_open_library(path);
        if (!library)
            fail;
        contents = tenon_contents_of(library);
        create_list(0, &names);
        create_list(0, &functions);
        for (size_t i = 0; i < contents->n_functions; i++) {
            tenon_function *entry = contents->functions[i];
            struct descrip value;

            MakeDesc(D_Proc, tenon_proc_for(entry), &item);
            value = item;
            if (icon_role_of(entry) == TENON_ROLE_CONSTANT)
                Try(call_value(&item, 0, NULL, &value));
            CMakeStr(entry->name, &item);
            list_put(&names, &item);
            list_put(&functions, &value);
            if (icon_role_of(entry) == TENON_ROLE_CONSTRUCTOR) {
                list_put(&names, &tenon_own_signature(entry)->result.handle->runtime_class->name);
                list_put(&functions, &value);
            }
        }
        LitStr("library", &item);
        kind = tenon_new_constructor(item, ListBlk(names).size, ListBlk(names).slots);
        return record(tenon_new_record(kind, ListBlk(functions).slots, ListBlk(functions).size));
    }
end

function lang_Class_load_library(path)
    NeedCString(path)
    body {
        struct b_class *caller = icon_calling_class();
        tenon_library *library;

        if (!caller)
            runerr(616);
        if (!icon_is_initializing(caller))
            runerr(617);
        expect_foreign_output();
        library = tenon_open_library(path);
        if (!library)
            fail;
        tenon_bind_methods(library, caller);
        ReturnDefiningClass;
    }
end
