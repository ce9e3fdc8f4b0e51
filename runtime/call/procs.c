/* Makes procedures and method pointers. A library's function has just one procedure, which is never
 * collected, so hosts need no reference to it. */
#include "runtime/call/procs.h"

void tenon_trace_proc(void *proc)
{
    tenon_mark(&((struct b_proc *)proc)->name);
}

struct b_proc *tenon_new_proc(const tenon_shape *shape, size_t size, const tenon_function *function,
                              const char *kind, struct descrip name)
{
    static const tenon_shape plain = {.trace = tenon_trace_proc};
    struct b_proc *proc = tenon_allocate(&plain, size);

    memset(proc, 0, size);
    *proc = (struct b_proc){shape ? shape : &plain, function, kind, name, NULL};
    return proc;
}

struct b_proc *tenon_new_sized_proc(const tenon_function *function, const char *kind, size_t size)
{
    struct descrip name;

    CMakeStr(function->name, &name);
    return tenon_new_proc(&tenon_opaque_shape, size, function, kind, name);
}

struct b_proc *tenon_proc_for(tenon_function *function)
{
    struct descrip name, value;

    if (!function->proc) {
        CMakeStr(function->name, &name);
        MakeDesc(D_Proc, tenon_new_proc(NULL, sizeof(struct b_proc), function, "function", name),
                 &value);
        tenon_keep(value);
        function->proc = &ProcBlk(value);
    }
    return function->proc;
}

static void trace_methp(void *block)
{
    const struct b_methp *methp = block;

    tenon_mark(&methp->self);
    tenon_mark_block(methp->proc);
}

void tenon_new_methp(const struct descrip *self, struct b_proc *proc, dptr out)
{
    static const tenon_shape shape = {.trace = trace_methp};
    static word made;
    struct b_methp *methp = tenon_allocate(&shape, sizeof *methp);

    *methp = (struct b_methp){&shape, ++made, *self, proc};
    MakeDesc(D_Methp, methp, out);
}
