/* Handlers that give control back to a caller. The slow paths are for when there are suspended
 * calls to close, a trace to write, or a variable that may not outlast the call. */

HANDLER(RETURN_VARIABLE)
{
    dptr result = icon_in_frame(fp, pc->b);
    icon_op *site = fp->site;

    if (fp->last != fp || icon_is_tracing() || !hand_over(fp, result))
        SLOWLY(icon_return(fp, result));
    ENTER(fp->caller, site + 1);
}

HANDLER(RETURN)
{
    icon_op *site = fp->site;

    if (TENON_UNLIKELY(fp->last != fp) || icon_is_tracing())
        SLOWLY(icon_return(fp, B));
    tenon_copy(icon_in_frame(fp->caller, site->a), B);
    ENTER(fp->caller, site + 1);
}

HANDLER(SUSPEND)
{
    icon_op *site = fp->site;

    SAVE;
    if (TENON_UNLIKELY(site->flags & ICON_ONCE) || icon_is_tracing() || !hand_over(fp, B))
        SLOWLY(icon_suspend(fp, B));
    icon_link_child(fp->caller, fp, fp->last);
    ENTER(fp->caller, site + 1);
}

HANDLER(FAIL)
{
    icon_op *site = fp->site;

    if (TENON_UNLIKELY(fp->last != fp) || icon_is_tracing())
        SLOWLY(icon_return(fp, NULL));
    ENTER(fp->caller, site->fail);
}

/* Follows the call of `new` on the object `b`, and says in `c` whether that succeeded. */
HANDLER(CONSTRUCTED)
{
    icon_op *site = fp->site;

    ObjectBlk(*B).shape = &tenon_object_shape;
    if (!pc->c)
        ENTER(fp->caller, site->fail);
    tenon_copy(icon_in_frame(fp->caller, site->a), B);
    ENTER(fp->caller, site + 1);
}

/* Ends a run, with status `c`. */
HANDLER(LEAVE)
{
    if (TENON_UNLIKELY(icon_vm.run->root != fp))
        SLOWLY(icon_abandon_run(icon_vm.current, pc));
    return (tenon_outcome){(tenon_status)pc->c};
}
