/* Handlers that move values and use variables. */

HANDLER(MOVE)
{
    tenon_copy(A, B);
    NEXT;
}

/* A move to a place outside the frame. */
HANDLER(STORE)
{
    tenon_copy(B, C);
    NEXT;
}

HANDLER(DEREF)
{
    dptr value = through_pointer(icon_in_frame(fp, pc->b));

    SAVE;
    tenon_deref(value, A);
    NEXT;
}

/* Makes a variable of kind `c` for the place `b`. */
HANDLER(LOCATE)
{
    MakeDesc(pc->c, B, A);
    NEXT;
}

/* Assigns `c` to the variable that `b` holds. */
HANDLER(ASSIGN)
{
    dptr variable = B;

    if (TENON_UNLIKELY(!icon_is_pointer(variable)))
        SLOWLY(icon_assign(pc, variable, C));
    tenon_copy(tenon_follow(VarLoc(*variable)), C);
    NEXT;
}

HANDLER(SWAP)
{
    if (!icon_is_pointer(B) || !icon_is_pointer(C))
        goto OPERATOR_handler;

    dptr left = through_pointer(B), right = through_pointer(C);
    struct descrip held;

    tenon_copy(&held, left);
    tenon_copy(left, right);
    tenon_copy(right, &held);
    NEXT;
}

HANDLER(IS_NULL)
NEXT_IF(ChkNull(*B));

HANDLER(NOT_NULL)
NEXT_IF(!ChkNull(*B));

HANDLER(SAME)
{
    dptr right = C;

    if (!identical(B, right))
        FAIL;
    tenon_copy(A, right);
    NEXT;
}

HANDLER(NOT_SAME)
{
    dptr right = C;

    if (identical(B, right))
        FAIL;
    tenon_copy(A, right);
    NEXT;
}
