/* Handlers that make structures and reach their elements and fields. */

HANDLER(LIST)
{
    const icon_call_site *site = pc->site;

    SAVE;

    struct b_list *list = tenon_new_list(site->count ? site->count : TENON_USUAL_ROOM);

    for (int i = 0; i < site->count; i++)
        tenon_copy(&list->slots[i], icon_locate(fp, site->arguments[i].at));
    list->size = site->count;
    MakeDesc(D_List, list, A);
    NEXT;
}

HANDLER(RECORD)
{
    const icon_call_site *site = pc->site;

    SAVE;

    struct b_record *record = tenon_new_record(&ConstructorBlk(*B), NULL, 0);

    for (word i = Min(site->count, record->constructor->n_fields); i-- > 0;)
        tenon_copy(&record->fields[i], icon_locate(fp, site->arguments[i].at));
    MakeDesc(D_Record, record, A);
    NEXT;
}

HANDLER(SIZE)
{
    dptr operand = B;

    if (IsString(*operand))
        MakeInt(StrLen(*operand), A);
    else if (operand->dword == D_List)
        MakeInt(ListBlk(*operand).size, A);
    else if (operand->dword == D_Set || operand->dword == D_Table)
        MakeInt(SetBlk(*operand).size, A);
    else if (operand->dword == D_Ucs)
        MakeInt(UcsBlk(*operand).length, A);
    else
        goto OPERATOR_handler;
    NEXT;
}

/* Declares `slot`, the element `index` of `list`, or fails. */
#define FIND_ELEMENT(slot, list, index)                                     \
    uword offset = offset_of_item(IntVal(*(index)), ListBlk(*(list)).size); \
                                                                            \
    if (TENON_UNLIKELY(offset >= (uword)ListBlk(*(list)).size))             \
        FAIL;                                                               \
                                                                            \
    dptr slot = &ListBlk(*(list)).slots[offset]

HANDLER(SUBSCRIPT)
{
    dptr container = B, index = C;

    if (TENON_LIKELY(container->dword == D_List && IsCInteger(*index))) {
        FIND_ELEMENT(slot, container, index);
        tenon_copy(A, slot);
        NEXT;
    }
    if (container->dword == D_Table) {
        tenon_copy(A, tenon_table_value(&TableBlk(*container), index));
        NEXT;
    }
    if (!tenon_is_text(container) || !IsCInteger(*index))
        goto OPERATOR_handler;

    word length = tenon_text_length(container);
    uword offset = offset_of_item(IntVal(*index), length);

    if (offset >= (uword)length)
        FAIL;
    GIVE_SUBSTRING(container, (word)offset, 1);
    NEXT;
}

/* Here and in the other handlers that may make a variable, `b` may hold one. */
HANDLER(SUBSCRIPT_VARIABLE)
{
    dptr container = through_pointer(B), index = C;

    if (TENON_LIKELY(container->dword == D_List && IsCInteger(*index))) {
        FIND_ELEMENT(slot, container, index);
        MakeDesc(D_StructVar, slot, A);
        NEXT;
    }
    if (container == B && !IsVariable(*container) && !icon_wants_variable(fp, pc))
        goto SUBSCRIPT_handler;
    if (container->dword != D_Table)
        SLOWLY(icon_select_element(fp, pc));

    dptr entry = pc->flags & ICON_WANTS_TARGET
                     ? tenon_find_entry((struct b_set *)BlkLoc(*container), index)
                     : NULL;

    SAVE;
    if (entry)
        MakeDesc(D_StructVar, entry + 1, A);
    else
        tenon_table_variable(&TableBlk(*container), index, A);
    NEXT;
}

/* b[c] := d */
HANDLER(SUBSCRIPT_STORE)
{
    dptr container = through_pointer(B), index = C;

    if (TENON_LIKELY(container->dword == D_List && IsCInteger(*index))) {
        FIND_ELEMENT(slot, container, index);
        tenon_copy(slot, D);
        NEXT;
    }
    if (container->dword != D_Table)
        SLOWLY(icon_store_element(fp, pc));
    SAVE;
    tenon_table_store(&TableBlk(*container), index, D);
    NEXT;
}

HANDLER(SECTION)
{
    dptr whole = B;
    word from = IntVal(*C), to = IntVal(*D);

    if (whole->dword == D_List && both_integers(C, D)) {
        if (!tenon_cvslice(&from, &to, ListBlk(*whole).size))
            FAIL;
        SAVE;
        MakeDesc(D_List, tenon_list_of(ListBlk(*whole).slots + from - 1, to - from), A);
        NEXT;
    }
    if (!tenon_is_text(whole) || !both_integers(C, D) || icon_wants_variable(fp, pc))
        goto operate;
    if (!tenon_cvslice(&from, &to, tenon_text_length(whole)))
        FAIL;
    GIVE_SUBSTRING(whole, from - 1, to - from);
    NEXT;
}

HANDLER(RANDOM)
{
    dptr operand = B;
    word *seed = &IntVal(icon_keywords.random);

    if (IsCInteger(*operand) && IntVal(*operand) > 0) {
        tenon_random_integer(operand, seed, A);
        NEXT;
    }
    if (operand->dword != D_List || ListBlk(*operand).size == 0 || pc->flags & ICON_KEEPS_VARIABLE)
        goto OPERATOR_handler;
    tenon_copy(A, &ListBlk(*operand).slots[tenon_random_offset(ListBlk(*operand).size, seed)]);
    NEXT;
}

/* The state of `!b` is the structure, and then an index or a cursor. */
HANDLER(BANG)
{
    dptr container = through_pointer(B), state = STATE;
    bool by_value = container == B && !icon_wants_variable(fp, pc);

    *(struct tenon_cursor *)&state[1] = (struct tenon_cursor){0};
    if (container->dword == D_List || container->dword == D_Set || container->dword == D_Cset ||
        (by_value && (tenon_is_text(container) || container->dword == D_Table)))
        tenon_copy(&state[0], container);
    else
        SLOWLY(icon_start_elements(fp, pc, state));
}
/* fall through */

HANDLER(BANG_NEXT)
{
    dptr state = STATE;
    word index = state[1].vword.integer;

    if (TENON_LIKELY(state->dword == D_List)) {
        if (index >= ListBlk(*state).size)
            FAIL;
        state[1].vword.integer = index + 1;
        if (pc->flags & ICON_KEEPS_VARIABLE)
            MakeDesc(D_StructVar, &ListBlk(*state).slots[index], A);
        else
            tenon_copy(A, &ListBlk(*state).slots[index]);
        GO(pc->next);
    }
    if (IsString(*state)) {
        /* The characters are those of the variable, which may have been assigned to since. */
        dptr text = B;

        if (TENON_UNLIKELY(!IsString(*text)))
            SLOWLY(icon_raise(103, text));
        if (index >= StrLen(*text))
            FAIL;
        state[1].vword.integer = index + 1;
        MakeStr(StrLoc(*text) + index, 1, A);
        GO(pc->next);
    }
    if (state->dword == D_Cset) {
        if (index >= CsetBlk(*state).size)
            FAIL;
        state[1].vword.integer = index + 1;
        SAVE;
        tenon_cset_section(&CsetBlk(*state), index, 1, A);
        GO(pc->next);
    }
    if (state->dword == D_Ucs)
        SLOWLY(icon_next_of_ucs(fp, pc, state[1].vword.integer++));
    if (state->dword == D_Coexpr)
        SLOWLY(icon_next_of_coexpr(fp, pc, (icon_coexpr *)BlkLoc(*state)));
    if (state->dword == D_Internal)
        SLOWLY(icon_resume_operation(fp, pc, state));

    dptr entry = tenon_next_entry((struct b_set *)BlkLoc(*state), (struct tenon_cursor *)&state[1]);

    if (!entry)
        FAIL;
    tenon_copy(A, entry + (state->dword == D_Table));
    GO(pc->next);
}

HANDLER(FIELD)
{
    dptr holder = B;
    const icon_field_cache *field = cached_field(pc->field, holder);

    if (!field)
        SLOWLY(icon_field_slowly(fp, pc));
    tenon_copy(A, icon_field_in(field, holder));
    NEXT;
}

HANDLER(FIELD_VARIABLE)
{
    dptr holder = B;
    const icon_field_cache *field = cached_field(pc->field, holder);

    if (!field)
        SLOWLY(icon_field_slowly(fp, pc));
    icon_give_field(field, holder, A);
    NEXT;
}

HANDLER(FIELD_STORE)
{
    dptr holder = B;
    const icon_field_cache *field = cached_field(pc->field, holder);

    if (!field || !icon_may_write(field->access, holder))
        SLOWLY(icon_store_field(fp, pc));
    tenon_copy(icon_field_in(field, holder), C);
    NEXT;
}

HANDLER(INIT_CLASS)
{
    SAVE;
    if (TENON_UNLIKELY(icon_class_state(pc->class)->stage == ICON_NOT_BEGUN) &&
        !icon_initialize_class(pc->class))
        goto error;
    NEXT;
}

/* A static const is a variable only while its class is being initialised. */
HANDLER(STATIC_CONST)
{
    if (icon_class_state(pc->class)->stage == ICON_INITIALIZING)
        MakeDesc(D_NamedVar, B, A);
    else
        tenon_copy(A, B);
    NEXT;
}
