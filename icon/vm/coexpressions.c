/* Makes co-expressions and switches between them. Each has a stack of its own, so a switch changes
 * only the current frame. */
#include "vm/coexpressions.h"

#include "vm/calls.h"
#include "vm/errors.h"
#include "vm/operations.h"
#include "vm/routines.h"

static void trace_environment(void *block)
{
    const icon_environment *environment = block;

    tenon_mark_values(environment->locals, environment->count);
}

static icon_environment *new_environment(word count)
{
    static const tenon_shape shape = {.trace = trace_environment};
    icon_environment *environment =
        tenon_allocate(&shape, sizeof *environment + (size_t)count * sizeof(struct descrip));

    environment->count = count;
    return environment;
}

/* The locals that are not shared are copied, for the sake of self and of tracebacks. */
static void use_environment(icon_frame *frame, icon_environment *environment)
{
    const icon_procedure *procedure = frame->code->routine->declaration;

    for (int i = 0; i < environment->count; i++) {
        if (procedure->body->locals[i].captured && !(i == 0 && procedure->has_self))
            MakeDesc(D_NamedVar, &environment->locals[i], icon_local(frame, i));
        else
            tenon_copy(icon_local(frame, i), &environment->locals[i]);
    }
    MakeDesc(D_Internal, environment, icon_local(frame, (int)environment->count));
}

void icon_capture_locals(icon_frame *frame)
{
    icon_environment *environment = new_environment(frame->code->local_count - 1);

    for (int i = 0; i < environment->count; i++)
        tenon_copy(&environment->locals[i], icon_local(frame, i));
    use_environment(frame, environment);
}

static void trace_coexpr(void *block)
{
    const icon_coexpr *coexpr = block;
    const icon_frame *frame = icon_frame_of(coexpr);

    tenon_mark_block(coexpr->activator);
    tenon_mark_block(coexpr->environment);
    if (frame)
        icon_mark_stack(frame);
}

static void finalize_coexpr(void *block)
{
    const icon_coexpr *coexpr = block;

    if (coexpr->frame && coexpr != icon_vm.current)
        icon_close_frames(coexpr->frame->last, NULL);
}

icon_coexpr *icon_new_coexpr(icon_code *code, icon_environment *environment)
{
    static const tenon_shape shape = {trace_coexpr, finalize_coexpr};
    static word made;
    icon_coexpr *coexpr = tenon_allocate(&shape, sizeof *coexpr);

    *coexpr = (icon_coexpr){.block = {&shape, ++made}, .code = code, .environment = environment};
    return coexpr;
}

struct b_coexpr *icon_current_coexpr(void)
{
    return &icon_vm.current->block;
}

static struct descrip value_of(icon_coexpr *coexpr)
{
    struct descrip value;

    MakeDesc(D_Coexpr, coexpr, &value);
    return value;
}

struct b_coexpr *icon_refresh(struct b_coexpr *original, bool private_copy)
{
    icon_coexpr *from = (icon_coexpr *)original;
    icon_environment *environment = from->environment;

    if (from == icon_vm.main) {
        struct descrip offender = value_of(from);

        tenon_set_error(private_copy ? 216 : 215, &offender);
        return NULL;
    }
    if (private_copy) {
        environment = new_environment(environment->count);
        memcpy(environment->locals, from->environment->locals,
               (size_t)environment->count * sizeof(struct descrip));
    }
    return &icon_new_coexpr(from->code, environment)->block;
}

static void start(icon_coexpr *coexpr)
{
    icon_frame *frame = icon_new_stack(coexpr->code, 0);

    frame->level = 1;
    use_environment(frame, coexpr->environment);
    coexpr->frame = frame;
    coexpr->on_value = coexpr->on_failure = coexpr->code->ops;
}

static TENON_NOINLINE icon_op *refuse(int number, icon_coexpr *coexpr)
{
    struct descrip offender = value_of(coexpr);

    tenon_set_error(number, &offender);
    if (number == 139)
        tenon_pending.severity = TENON_FATAL;
    return icon_handle_error();
}

/* A local reaches another co-expression as a variable only if that one shares it. */
static bool stays_variable(const struct descrip *variable, const icon_coexpr *target)
{
    const icon_frame *frame = icon_vm.frame;
    int index = icon_local_index(frame, variable);

    if (index < 0)
        return true;
    return icon_local(frame, index)->dword == D_NamedVar &&
           icon_environment_of(frame) == icon_environment_of(target->frame);
}

/* `event` is for the trace, and `value` is NULL for failure. */
static TENON_ALWAYS_INLINE icon_op *transmit(const struct descrip *value, icon_coexpr *target,
                                             icon_transfer event)
{
    if (TENON_UNLIKELY(target->dead))
        return refuse(139, target);
    if (TENON_UNLIKELY(target == icon_vm.current))
        target->frame = icon_vm.frame;
    else if (TENON_UNLIKELY(!target->frame))
        start(target);
    if (icon_is_tracing())
        icon_trace_transfer(event, value, target);
    if (!value)
        return icon_switch_to(target, target->on_failure);
    if (target->result) {
        if (IsVariable(*value) && !(target->wants_variable && stays_variable(value, target)))
            tenon_read_variable(value, target->result);
        else
            tenon_copy(target->result, value);
    }
    return icon_switch_to(target, target->on_value);
}

static void wait_at(icon_frame *frame, const icon_op *op, icon_op *next)
{
    icon_coexpr *current = icon_vm.current;

    current->on_value = next;
    current->on_failure = op->fail;
    current->result = icon_in_frame(frame, op->a);
    current->wants_variable = op->flags & ICON_KEEPS_VARIABLE;
}

icon_op *icon_activate_for(icon_frame *frame, icon_op *op, const struct descrip *value,
                           icon_coexpr *target, icon_coexpr *activator)
{
    if (activator && !activator->activator)
        return refuse(136, activator);
    if (!activator && !target->activator)
        return refuse(137, target);
    if (activator)
        target->activator = activator;
    wait_at(frame, op, op + 1);
    return value ? transmit(value, target, ICON_ACTIVATES) : icon_fail_to(target, ICON_ACTIVATES);
}

static TENON_ALWAYS_INLINE icon_op *activate(icon_frame *frame, const icon_op *op, icon_op *next,
                                             const struct descrip *value, icon_coexpr *target)
{
    target->activator = icon_vm.current;
    wait_at(frame, op, next);
    return transmit(value, target, ICON_ACTIVATES);
}

icon_op *icon_activate(icon_frame *frame, icon_op *op)
{
    const struct descrip *target = icon_locate(frame, op->c);
    struct descrip value;

    if (TENON_UNLIKELY(target->dword != D_Coexpr))
        return icon_raise(118, target);
    icon_load_argument(frame, (icon_argument){op->b, op->d}, &value);
    return activate(frame, op, op + 1, &value, (icon_coexpr *)BlkLoc(*target));
}

icon_op *icon_next_of_coexpr(icon_frame *frame, icon_op *op, icon_coexpr *target)
{
    return activate(frame, op, op->next, &tenon_nulldesc, target);
}

icon_op *icon_produce(icon_frame *frame, icon_op *op, const icon_argument *result)
{
    icon_coexpr *current = icon_vm.current;
    struct descrip value;

    current->on_value = current->on_failure = op->fail;
    current->result = NULL;
    if (result)
        icon_load_argument(frame, *result, &value);
    return transmit(result ? &value : NULL, current->activator, ICON_PRODUCES);
}

int icon_await(struct b_coexpr *coexpr, dptr out)
{
    struct descrip transmit, args[] = {tenon_nulldesc, value_of((icon_coexpr *)coexpr)};

    MakeDesc(D_Proc, icon_operation_proc(ICON_OP_TRANSMIT), &transmit);

    tenon_status status = icon_call_once(transmit, args, 2, out);

    return status == TENON_ERROR    ? tenon_Error
           : status == TENON_FAILED ? tenon_Failed
                                    : tenon_Succeeded;
}

void icon_kill_current(void)
{
    icon_coexpr *current = icon_vm.current;
    const icon_run *run = icon_vm.run;

    while (run && run->owner != current)
        run = run->outer;

    icon_frame *root = run ? run->root : NULL;

    icon_close_frames(icon_vm.frame->last, root);
    if (root) {
        root->last = root;
        root->child = &icon_no_child;
    }
    current->frame = root;
    current->dead = true;
}

icon_op *icon_fail_to(icon_coexpr *target, icon_transfer event)
{
    bool cuts_off_callback = !target->dead && icon_cuts_off_callback(target);
    icon_op *next = transmit(NULL, target, event);

    return cuts_off_callback ? icon_abandon_run(target, next) : next;
}
