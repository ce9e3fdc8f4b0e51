/* Handlers for the usual cases of the built-in functions that programs call most. Each comes just
 * before the call, has its arguments as `b` and `c`, and skips it by going to `next`. */

#define UNLESS_USUAL(condition)       \
    if (TENON_UNLIKELY(!(condition))) \
    NEXT

#define SCANS_STRING_FOR(cset) ((cset)->dword == D_Cset && IsString(icon_keywords.subject))

HANDLER(ANY)
{
    dptr cset = B;
    word pos = IntVal(icon_keywords.pos);

    UNLESS_USUAL(SCANS_STRING_FOR(cset));
    if (pos > StrLen(icon_keywords.subject) ||
        !tenon_in_cset(&CsetBlk(*cset), (unsigned char)StrLoc(icon_keywords.subject)[pos - 1]))
        FAIL;
    MakeInt(pos + 1, A);
    GO(pc->next);
}

HANDLER(MANY)
{
    dptr cset = B;

    UNLESS_USUAL(SCANS_STRING_FOR(cset));

    word end = end_of_run(cset, true);

    if (end == IntVal(icon_keywords.pos))
        FAIL;
    MakeInt(end, A);
    GO(pc->next);
}

HANDLER(UPTO)
{
    dptr cset = B;

    UNLESS_USUAL(SCANS_STRING_FOR(cset));

    word found = end_of_run(cset, false);

    if (found > StrLen(icon_keywords.subject))
        FAIL;

    unstarted_frame *rest = (unstarted_frame *)icon_in_frame(fp, pc[1].b);

    rest->header.callee = pc[1].site->proc;
    rest->header.resume = start_late;
    tenon_copy(&rest->args[0], cset);
    tenon_copy(&rest->args[1], &icon_keywords.subject);
    MakeInt(found + 1, &rest->args[2]);
    MakeInt(found, A);
    GO(pc->next);
}

HANDLER(PUT)
{
    dptr operand = B;
    struct b_list *list = (struct b_list *)BlkLoc(*operand);

    UNLESS_USUAL(operand->dword == D_List && list->size < list->room);
    tenon_copy(&list->slots[list->size++], C);
    MakeDesc(D_List, list, A);
    GO(pc->next);
}

HANDLER(GET)
{
    dptr operand = B;

    UNLESS_USUAL(operand->dword == D_List);
    if (ListBlk(*operand).size == 0)
        FAIL;
    tenon_take_first(&ListBlk(*operand), A);
    GO(pc->next);
}
