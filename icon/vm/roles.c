/* What a handle's declared roles mean to Icon's operators. An operator comes here only when it has
 * found that its operand is nothing else that it knows. */
#include <tenon/arguments.h>

#include "vm/host.h"

tenon_role icon_role_of(const tenon_function *function)
{
    const tenon_signature *signature = function ? tenon_own_signature(function) : NULL;

    return signature ? signature->role : TENON_ROLE_NONE;
}

bool icon_method_in_role(const struct descrip *x, tenon_role role, dptr out)
{
    const struct b_class *class = x->dword == D_Handle ? HandleBlk(*x).class : NULL;

    for (word i = 0; class && i < class->n_members; i++)
        if (icon_role_of(class->members[i].method->function) == role) {
            MakeDesc(D_Proc, class->members[i].method, out);
            return true;
        }
    return false;
}

/* From Icon's index, which counts from 1 or back from the end, to one that counts from 0. */
static int find_offset(const struct descrip *handle, dptr index)
{
    struct descrip measure, length = tenon_zerodesc;
    word position;

    if (!tenon_cnv_c_int(index, &position)) {
        tenon_set_error(101, index);
        return tenon_Error;
    }
    if (position < 0 && icon_method_in_role(handle, TENON_ROLE_LENGTH, &measure)) {
        int status = tenon_call_value(&measure, 1, handle, &length);

        if (status != tenon_Succeeded)
            return status;
    }
    position = position > 0                         ? position - 1
               : position < 0 && IsCInteger(length) ? IntVal(length) + position
                                                    : -1;
    MakeInt(position, index);
    return position < 0 ? tenon_Failed : tenon_Succeeded;
}

int icon_index_handle(const struct descrip *handle, const struct descrip *index, dptr out)
{
    struct descrip method, args[] = {*handle, *index};

    if (!icon_method_in_role(handle, TENON_ROLE_INDEX, &method)) {
        tenon_set_error(114, handle);
        return tenon_Error;
    }

    tenon_kind kind = tenon_kind_at(tenon_own_signature(ProcBlk(method).function), 1);
    int status = tenon_is_counting_kind(kind) ? find_offset(handle, &args[1]) : tenon_Succeeded;

    return status == tenon_Succeeded ? tenon_call_value(&method, 2, args, out) : status;
}
