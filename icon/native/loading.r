/* Loading plugins into an Icon program. */
#include "native.ri"

#include <native/devices.h>
#include <runtime/call/procs.h>
#include <runtime/loader/loader.h>
#include <runtime/values/records.h>
#include <vm/host.h>

function lang_Proc_load(path, name)
    NeedCString(path)
    NeedString(name)
    body {
        struct b_proc *loaded;

        expect_foreign_output();
        loaded = tenon_load_function(path, &name);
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
            CMakeStr(contents->functions[i]->name, &item);
            list_put(&names, &item);
            MakeDesc(D_Proc, tenon_proc_for(contents->functions[i]), &item);
            list_put(&functions, &item);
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
