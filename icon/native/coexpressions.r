/* Reflection on the calls that are in progress. */
#include "native.ri"

#include <native/reflection.h>
#include <vm/routines.h>

/* Declares the co-expression that `x` is, or the current one for &null. */
#begdef CoexprOf(name, x)
    icon_coexpr *name = is:coexpr(x) ? (icon_coexpr *)BlkLoc(x) : icon_vm.current;

    if (!is:coexpr(x) && !is:null(x))
        runerr(118, x);
#enddef

static icon_frame *newest_call(const icon_coexpr *thread)
{
    return icon_visible_frame(icon_frame_of(thread));
}

function lang_Coexpression_get_activator(x)
    body {
        CoexprOf(thread, x);

        if (!thread->activator)
            fail;
        return coexpr(&thread->activator->block);
    }
end

function lang_Coexpression_get_level(x)
    body {
        CoexprOf(thread, x);

        return C_integer newest_call(thread) ? newest_call(thread)->level : 1;
    }
end

function lang_Coexpression_traceback(x)
    body {
        CoexprOf(thread, x);

        icon_print_traceback(&thread->block);
        return class(library_class("lang.Coexpression"));
    }
end

function lang_Prog_get_stack_used(x)
    body {
        CoexprOf(thread, x);
        word bytes = 0;

        for (const icon_frame *call = icon_frame_of(thread); call; call = call->caller)
            bytes += call->code->frame_size;
        return C_integer bytes;
    }
end

/* `call` is NULL for a co-expression that has not started. */
static void describe_call(const icon_coexpr *thread, const icon_frame *call, dptr calls)
{
    const icon_routine *routine = (call ? call->code : thread->code)->routine;
    const icon_op_info *info = call ? icon_info_of(call->code, call->pc) : NULL;
    struct descrip parts, value;

    if (info)
        C_to_list(&parts, "si", info->file->path, info->line);
    else
        C_to_list(&parts, "pp", &nulldesc, &nulldesc);
    MakeDesc(D_Proc, &routine->proc, &value);
    list_push(&parts, &value);
    for (int i = 0; i < routine->function.n_parameters; i++) {
        value = call ? *icon_local(call, i) : thread->environment->locals[i];
        Deref(value);
        list_put(&parts, &value);
    }
    list_put(calls, &parts);
}

function lang_describe_calls(x, limit)
    NeedInteger(limit)
    body {
        CoexprOf(thread, x);
        icon_frame *call = newest_call(thread);
        struct descrip calls;

        create_list(0, &calls);
        if (!call && !thread->dead && limit != 0)
            describe_call(thread, NULL, &calls);
        for (; call && limit != 0; call = icon_visible_frame(call->caller), limit--)
            describe_call(thread, call, &calls);
        return calls;
    }
end

/* A local that no co-expression shares lies on its own call's stack, so another gets its value. */
static bool find_local(const icon_coexpr *thread, const struct descrip *name, dptr out)
{
    const icon_frame *call = newest_call(thread);
    const icon_routine *routine = call ? call->code->routine : NULL;
    const icon_body *code = routine ? icon_routine_body(routine) : NULL;

    for (int i = 0; code && i < code->local_count + code->static_count; i++) {
        struct descrip candidate;

        CMakeStr(variable_at(code, i)->name->text, &candidate);
        if (!equiv(name, &candidate))
            continue;
        if (i >= code->local_count)
            MakeDesc(D_NamedVar, &routine->statics[i - code->local_count], out);
        else if (icon_local(call, i)->dword == D_NamedVar || thread != icon_vm.current ||
                 i < routine->declaration->has_self)
            *out = *icon_local(call, i);
        else
            MakeDesc(D_NamedVar, icon_local(call, i), out);
        return true;
    }
    return false;
}

function lang_Prog_get_variable(name, x)
    NeedString(name)
    body {
        CoexprOf(thread, x);
        struct descrip found;
        const icon_global *global;
        int keyword = keyword_named(&name);

        if (keyword >= 0 && icon_read_keyword(keyword, &found) && is:variable(found))
            return found;
        if (find_local(thread, &name, &found))
            return found;
        global = global_named(&name);
        if (!global || global->kind != ICON_GLOBAL_VARIABLE || global->modifiers & ICON_MOD_PACKAGE)
            fail;
        icon_global_named(&name, &found);
        return found;
    }
end
