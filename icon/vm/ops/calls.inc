/* Handlers that make calls, resume them and abandon them. */

/* Whether the callee is the one that the instruction was rewritten for. */
#define FIXED_HOLDS true
#define VALUE_HOLDS (B->dword == D_Proc && &ProcBlk(*B) == site->seen)
#define METHOD_HOLDS has_type(B, site->tag, site->seen)

#define QUICK_CALL(name, holds, miss, ...)     \
    HANDLER(name)                              \
    {                                          \
        const icon_call_site *site = pc->site; \
                                               \
        if (TENON_UNLIKELY(!(holds)))          \
            goto miss;                         \
        SAVE;                                  \
        __VA_ARGS__;                           \
    }

/* After a native function has set `status`, and perhaps its result. */
#define AFTER_NATIVE(target)                                                  \
    icon_forget_draft();                                                      \
    if (TENON_UNLIKELY(status > TENON_LAST))                                  \
        goto no_result;                                                       \
    if (TENON_UNLIKELY(IsVariable(*A)) && !(pc->flags & ICON_KEEPS_VARIABLE)) \
        tenon_read_variable(A, A);                                            \
    GO(target)

#define CALL_NATIVE(count)                                       \
    if (!fetch_arguments(fp, site, count, arguments, 1))         \
        goto call;                                               \
    status = site->call(site->proc, arguments, count, A).status; \
    AFTER_NATIVE(pc + 1)

#define CALL_GENERATOR                                                                 \
    if (!fetch_arguments(fp, site, site->count, arguments, 1))                         \
        goto call;                                                                     \
                                                                                       \
    tenon_start_fn *start = site->start;                                               \
    icon_frame *callee = icon_push_native_frame(fp, pc, site->proc, site->frame_size); \
                                                                                       \
    status = start(callee->native, arguments, site->count, A).status;                  \
    if (TENON_UNLIKELY(status != TENON_RESULT || (pc->flags & ICON_ONCE)))             \
        status = icon_drop_generator(fp, callee, status);                              \
    AFTER_NATIVE(pc + 1)

#define CALL_PROCEDURE(callee_code, frame_size, count)                 \
    icon_code *code = callee_code;                                     \
    icon_frame *callee = icon_reserve_frame(fp, frame_size);           \
    int passed = count;                                                \
                                                                       \
    if (TENON_UNLIKELY(fp->level >= icon_vm.level_limit) ||            \
        !fetch_arguments(fp, site, passed, icon_local(callee, 0), -1)) \
        goto call;                                                     \
    icon_clear_locals(callee, passed, code->local_count);              \
    icon_open_frame(callee, code, fp, pc, fp->level + 1);              \
    ENTER(callee, code->ops)

/* clang-format off */
#define QUICK_CALLS(how, miss)                                             \
    QUICK_CALL(how##_NATIVE_1, how##_HOLDS, miss, CALL_NATIVE(1))          \
    QUICK_CALL(how##_NATIVE_2, how##_HOLDS, miss, CALL_NATIVE(2))          \
    QUICK_CALL(how##_NATIVE, how##_HOLDS, miss, CALL_NATIVE(site->count))  \
    QUICK_CALL(how##_GENERATOR, how##_HOLDS, miss, CALL_GENERATOR)         \
    QUICK_CALL(how##_PROCEDURE, how##_HOLDS, miss,                         \
               CALL_PROCEDURE(site->code, site->frame_size, site->passed))

QUICK_CALLS(FIXED, call)
QUICK_CALLS(VALUE, other_value)
QUICK_CALLS(METHOD, other_method)
/* clang-format on */

/* A site that meets several procedures, as a table of handlers does, is not rewritten for each. */
other_value:
if (B->dword == D_Proc) {
    const icon_call_site *site = pc->site;
    const icon_routine *routine = icon_routine_of(&ProcBlk(*B));

    if (routine && routine->code && !routine->declaration->variadic) {
        SAVE;
        CALL_PROCEDURE(routine->code, code->frame_size, Min(site->count, code->parameter_count));
    }
}
goto call;

/* A method that misses its site's cache may still be in the shared one. */
other_method:
{
    const icon_call_site *site = pc->site;
    const icon_shared_cache *shared = icon_probe_shared(site->method, B);

    if (shared && shared->code) {
        SAVE;
        CALL_PROCEDURE(shared->code, code->frame_size, Min(site->count, code->parameter_count));
    }
}
/* fall through */

HANDLER(CALL)
call:
SLOWLY(icon_call(fp, pc));

/* A call of an integer, which selects an argument. */
HANDLER(PICK)
{
    const icon_call_site *site = pc->site;
    dptr callee = B;

    if (TENON_UNLIKELY(!IsCInteger(*callee)))
        goto call;

    uword offset = offset_of_item(IntVal(*callee), site->count);

    if (offset >= (uword)site->count)
        FAIL;
    SAVE;
    if (pc->flags & ICON_KEEPS_VARIABLE)
        icon_load_argument(fp, site->arguments[offset], A);
    else
        fetch_argument(fp, &site->arguments[offset], A);
    NEXT;
}

HANDLER(APPLY)
SLOWLY(icon_apply(fp, pc, *B, *C));

no_result:
if (status == TENON_ERROR)
    goto error;
FAIL;

/* An operator, for the cases that have no handler. A unary one has `b` as `c` too. */
HANDLER(OPERATOR)
{
    tenon_copy(&arguments[0], B);
    tenon_copy(&arguments[1], C);
    SAVE;
    status = pc->proc->function->call(pc->proc, arguments, 2, A).status;
    AFTER_NATIVE(pc + 1);
}

/* Resumes the call just before `next`, if that left a frame. It would be the newest. */
HANDLER(RESUME)
{
    icon_frame *callee = fp->child;

    if (TENON_UNLIKELY(callee->site != pc->next - 1))
        FAIL;
    SAVE;
    if (TENON_UNLIKELY(callee->code)) {
        if (icon_is_tracing())
            icon_trace_resumption(callee);
        icon_unlink_child(fp, callee);
        ENTER(callee, callee->pc + 1);
    }
    status = callee->native->resume(callee->native, A).status;
    if (TENON_UNLIKELY(status != TENON_RESULT)) {
        icon_unlink_child(fp, fp->child);
        icon_forget_draft();
        if (status == TENON_FAILED)
            FAIL;
    }
    AFTER_NATIVE(pc->next);
}

/* Abandons the calls that were made from `next` onward. */
HANDLER(UNWIND)
{
    if ((uword)fp->child->site >= (uword)pc->next)
        SLOWLY(icon_unwind(fp, pc));
    NEXT;
}

/* A built-in generator, whose frame is the temporaries from `b` up. */
HANDLER(START_BUILTIN)
{
    const icon_call_site *site = pc->site;
    tenon_frame *native = (tenon_frame *)icon_in_frame(fp, pc->b);

    SAVE;

    /* These are on the C stack, so the collector sees them. */
    for (int i = 0; i < site->count; i++) {
        if (TENON_UNLIKELY(site->passes_variables))
            icon_load_argument(fp, site->arguments[i], &arguments[i]);
        else
            fetch_argument(fp, &site->arguments[i], &arguments[i]);
    }
    native->callee = site->proc;
    native->cleanup = NULL;
    status = site->start(native, arguments, site->count, A).status;
    if (status == TENON_LAST)
        native->resume = icon_resume_nothing;
    AFTER_NATIVE(pc + 1);
}

HANDLER(RESUME_BUILTIN)
{
    tenon_frame *native = (tenon_frame *)icon_in_frame(fp, pc->b);

    SAVE;
    status = native->resume(native, A).status;
    if (status == TENON_LAST)
        native->resume = icon_resume_nothing;
    AFTER_NATIVE(pc->next);
}
