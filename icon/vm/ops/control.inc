/* Handlers for control structures and co-expressions. */

HANDLER(JUMP)
FAIL;

/* A gate is a slot that remembers which alternative to resume. */
HANDLER(SET_GATE)
{
    MakeInt(pc->fail, A);
    NEXT;
}

HANDLER(GO_TO_GATE)
GO((icon_op *)IntVal(*A));

/* Succeeds the first time only. */
HANDLER(INITIAL)
{
    if (TENON_LIKELY(pc->c))
        FAIL;
    pc->c = true;
    NEXT;
}

/* Takes one of the `c` jumps that follow, as `selector` says for the value `b`. */
HANDLER(SELECT)
{
    const icon_selector *selector = pc->selector;
    dptr value = B;
    uword offset = (uword)IntVal(*value) - (uword)selector->least;
    word clause = IsCInteger(*value) && offset < selector->span
                      ? selector->clauses[offset]
                      : IntVal(*tenon_table_value(selector->table, value));

    if (clause < 0)
        FAIL;
    GO(pc[1 + clause].fail);
}

HANDLER(LIMIT)
{
    word limit;

    SAVE;
    if (!tenon_cnv_c_int(B, &limit))
        SLOWLY(icon_raise(101, B));
    if (limit < 0)
        SLOWLY(icon_raise(205, B));
    MakeInt(limit, A);
    NEXT_IF(limit > 0);
}

/* Resumes the generator if it may give more results. */
HANDLER(LIMIT_NEXT)
NEXT_IF(--IntVal(*A) == 0);

HANDLER(CAPTURE)
{
    SAVE;
    icon_capture_locals(fp);
    NEXT;
}

HANDLER(CREATE)
{
    SAVE;
    MakeDesc(D_Coexpr, icon_new_coexpr(pc->code, icon_environment_of(fp)), A);
    NEXT;
}

/* b @ c, where `d` is the tag of `b`, as in an icon_argument. */
HANDLER(ACTIVATE)
SLOWLY(icon_activate(fp, pc));

/* A co-expression's own result, or its lack of one. It carries on at `fail`. */
HANDLER(PRODUCE)
SLOWLY(icon_produce(fp, pc, &(icon_argument){pc->b, pc->c}));

HANDLER(EXHAUSTED)
SLOWLY(icon_produce(fp, pc, NULL));
