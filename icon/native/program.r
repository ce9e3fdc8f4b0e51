/* Reflection on the running program: its globals, its built-ins, its clocks and its heap. */
#include "native.ri"

#include <link/linker.h>
#include <native/reflection.h>
#include <vm/builtins.h>
#include <vm/keywords.h>
#include <vm/operations.h>

enum { CONSTANT = 1, PACKAGE = 2, READABLE = 4, BUILTIN = 8 };

function lang_Prog_init()
    body {
        static const word bits[] = {CONSTANT, PACKAGE, READABLE, BUILTIN};

        set_constants("lang.Prog", bits, ElemCount(bits));
        return nulldesc;
    }
end

function lang_global_named(name)
    body {
        struct descrip found;

        if (!icon_global_named(&name, &found))
            fail;
        return found;
    }
end

function lang_flags_of_global(name)
    body {
        const icon_global *global = global_named(&name);
        struct descrip builtin;

        if (global)
            return C_integer (global->kind != ICON_GLOBAL_VARIABLE ? CONSTANT : 0) |
                (global->modifiers & ICON_MOD_PACKAGE ? PACKAGE : 0) |
                (global->modifiers & ICON_MOD_READABLE ? READABLE : 0);
        if (!icon_callable_named(&name, 0, &builtin) || *StrLoc(name) == '&')
            fail;
        return C_integer CONSTANT | BUILTIN;
    }
end

function lang_library_global_names()
    body {
        const icon_library *library = icon_vm.program->library;

        for (size_t i = 0; i < library->entry_count; i++)
            suspend C_string buffprintf(
                "%s.%s", library->text + library->files[library->entries[i].file].package,
                library->text + library->entries[i].name);
        fail;
    }
end

function lang_user_global_name(i)
    NeedInteger(i)
    body {
        const icon_global *global = icon_user_global(icon_vm.program, (size_t)i - 1);

        if (!global)
            fail;
        return C_string global->full_name;
    }
end

/* Generates the procedures that `gather` lists, in the order of their names. */
#begdef BuiltinGenerator(method, gather)
function lang_Prog_##method()
    body {
        struct descrip all;

        create_list(0, &all);
        gather(&all);
        qsort(ListBlk(all).slots, (size_t)ListBlk(all).size, sizeof(struct descrip), by_name);
        for (word i = 0; i < ListBlk(all).size; i++)
            suspend ListBlk(all).slots[i];
        fail;
    }
end
#enddef

static int by_name(const void *a, const void *b)
{
    const struct b_proc *x = callee_of(a), *y = callee_of(b);
    int order = lexcmp(&x->name, &y->name);

    return order ? order : x->function->n_parameters - y->function->n_parameters;
}

static void put_proc(dptr all, struct b_proc *callee)
{
    struct descrip value;

    MakeDesc(D_Proc, callee, &value);
    list_put(all, &value);
}

static void gather_functions(dptr all)
{
    tenon_function *builtin;

    for (size_t place = 0; (builtin = icon_next_function(&place));)
        put_proc(all, tenon_proc_for(builtin));
}

static void gather_operators(dptr all)
{
    const char *symbol;
    int arity;

    for (size_t i = 0; (symbol = icon_operator_at(i, &arity)); i++)
        put_proc(all, icon_operator_named(symbol, arity));
}

static void gather_keywords(dptr all)
{
    for (icon_keyword keyword = 0; keyword < ICON_KEYWORD_COUNT; keyword++)
        put_proc(all, icon_keyword_proc(keyword));
}

BuiltinGenerator(get_functions, gather_functions)
BuiltinGenerator(get_operators, gather_operators)
BuiltinGenerator(get_keywords, gather_keywords)

function lang_Prog_eval_keyword(name, program)
    NeedString(name)
    body {
        int keyword = keyword_named(&name);
        struct descrip value;

        if (keyword < 0)
            runerr(637, name);
        MakeDesc(D_Proc, icon_keyword_proc(keyword), &name);
        create_list(0, &value);
        if (!icon_machine_is_caller()) {
            Try(tenon_call_value(&name, 0, NULL, &value));
            return value;
        }
        icon_request_apply(&name, &value);
        runerr(0);
    }
end

function lang_Internal_compare(a, b)
    body {
        return C_integer anycmp(&a, &b);
    }
end

static word micros_on(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (word)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static word started_at;

__attribute__((constructor)) static void note_start(void)
{
    started_at = micros_on(CLOCK_MONOTONIC);
}

function lang_Prog_get_runtime_millis(program)
    body {
        return C_integer (micros_on(CLOCK_MONOTONIC) - started_at) / 1000;
    }
end

function lang_Prog_get_startup_micros(program)
    body {
        static word answer;

        if (!answer)
            answer = micros_on(CLOCK_REALTIME) - (micros_on(CLOCK_MONOTONIC) - started_at);
        return C_integer answer;
    }
end

function util_Time_get_system_micros()
    body {
        return C_integer micros_on(CLOCK_REALTIME);
    }
end

"The fields of a HeapFigures."
function lang_heap_statistics()
    body {
        tenon_heap_statistics heap = tenon_measure_heap();
        struct descrip figures;

        C_to_list(&figures, "wwwwwwww", (word)heap.collections, icon_collections_requested,
                  (word)heap.live_strings, (word)heap.mapped_strings, (word)heap.allocated_strings,
                  (word)heap.live_blocks, (word)heap.mapped_blocks, (word)heap.allocated_blocks);
        return figures;
    }
end
