/* C functions as procedures. */
#ifndef PLUGINS_FFI_CALL_H
#define PLUGINS_FFI_CALL_H

#include "platform/thread.h"
#include "plugins/ffi/signature.h"

struct foreign_proc {
    struct b_proc proc;
    struct signature *signature;
    void *address;
    struct descrip release; /* For the first pointer that each call gives; or null. */
};

#pragma GCC visibility push(hidden)

/* The `kind` of every such procedure, by whose address it is known. */
extern const char foreign_kind[];

/* What this thread's latest call left in errno, which is 0 when a call starts. */
extern PLATFORM_THREAD_LOCAL int foreign_errno;

#pragma GCC visibility pop

/* NULL for any other value. */
static inline const struct foreign_proc *foreign_proc_of(const struct descrip *value)
{
    bool is_foreign = value->dword == D_Proc && ProcBlk(*value).kind == foreign_kind;

    return is_foreign ? (struct foreign_proc *)BlkLoc(*value) : NULL;
}

/* Makes any call, through libffi. `callee` is a struct foreign_proc. */
tenon_call_fn foreign_call;

/* foreign_load() for what a call gives, with the procedure's `release` applied to a pointer. */
void foreign_load_owned(struct c_type *type, const void *memory, const struct descrip *release,
                        dptr out);

#endif
