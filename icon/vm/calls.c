/* Calls any value, and returns from procedures.
 *
 * A call instruction is specialised for the callee that it meets. A native generator's frame leaves
 * the stack only through icon_close_frames(), so its cleanup runs however the call is left. */
#include "vm/calls.h"

#include <limits.h>

#include "runtime/values/lists.h"
#include "runtime/values/records.h"
#include "vm/classes.h"
#include "vm/errors.h"
#include "vm/fields.h"
#include "vm/report.h"
#include "vm/routines.h"
#include "vm/trace.h"

dptr icon_argument_room(icon_few_arguments few, word count)
{
    if (count <= ICON_FEW_ARGUMENTS)
        return few + 1;
    if (count >= INT_MAX)
        tenon_raise(168, NULL);

    /* The first descriptor's place is taken by the block's shape. */
    dptr block = tenon_allocate_array(&tenon_opaque_shape, 0, (size_t)count + 2, sizeof *block);

    return block + 2;
}

static void dereference(dptr args, int argc)
{
    for (int i = 0; i < argc; i++)
        if (icon_is_pointer(&args[i]))
            tenon_copy(&args[i], tenon_follow(VarLoc(args[i])));
        else if (IsVariable(args[i]))
            tenon_read_variable(&args[i], &args[i]);
}

tenon_outcome icon_resume_nothing(tenon_frame *frame, dptr result)
{
    (void)frame;
    (void)result;
    return (tenon_outcome){TENON_FAILED};
}

static icon_op *call_native(icon_frame *frame, icon_op *op, struct b_proc *proc, dptr args,
                            int argc)
{
    const tenon_function *function = proc->function;
    struct descrip result;
    tenon_status status;

    if (function->call) {
        status = function->call(proc, args, argc, &result).status;
    } else {
        icon_frame *callee =
            icon_push_native_frame(frame, op, proc, icon_native_frame_size(function));

        status = function->start(callee->native, args, argc, &result).status;
        if (status != TENON_RESULT || (op->flags & ICON_ONCE))
            status = icon_drop_generator(frame, callee, status);
    }
    if (status == TENON_ERROR && frame->pc == op)
        return icon_handle_error_of_call(&(icon_failed_call){frame, proc, args, argc});
    return icon_after_native(frame, op, status, &result, op + 1);
}

static icon_op *call_routine(icon_frame *frame, icon_op *op, icon_routine *routine, dptr args,
                             int argc)
{
    icon_code *code = icon_code_of(routine);
    int fixed = code->parameter_count - routine->declaration->variadic;
    struct descrip rest = {0};

    if (frame->level >= IntVal(icon_keywords.maxlevel))
        return icon_raise(311, NULL);
    if (routine->declaration->variadic)
        MakeDesc(D_List, tenon_list_of(args + fixed, Max(argc - fixed, 0)), &rest);

    icon_frame *callee = icon_enter_code(frame, op, code, args, Min(argc, fixed));

    if (routine->declaration->variadic)
        tenon_copy(icon_local(callee, fixed), &rest);
    if (icon_is_tracing())
        icon_trace_call(callee);
    return code->ops;
}

/* The arguments are variables only if the callee wants those. */
static icon_op *call_prepared(icon_frame *frame, icon_op *op, struct b_proc *proc, dptr args,
                              int argc)
{
    icon_routine *routine = icon_routine_of(proc);

    return routine ? call_routine(frame, op, routine, args, argc)
                   : call_native(frame, op, proc, args, argc);
}

static icon_op *call_proc(icon_frame *frame, icon_op *op, struct b_proc *proc, dptr args, int argc)
{
    if (!(proc->function->flags & TENON_UNDEREF))
        dereference(args, argc);
    return call_prepared(frame, op, proc, args, argc);
}

/* `new` is called from a hidden frame, which gives the object in place of what `new` returns. */
static icon_code *construction_code(void)
{
    enum { OBJECT, DISCARDED, SLOTS };
    static icon_op ops[3];
    static icon_code code = {.ops = ops,
                             .frame_size = SLOTS * sizeof(struct descrip) + sizeof(icon_frame),
                             .local_count = SLOTS};

    if (!ops[0].fail) {
        ops[0] = (icon_op){.a = (int32_t)icon_slot(DISCARDED), .flags = ICON_ONCE, .fail = &ops[2]};
        ops[1] = ops[2] = icon_make_op(OP_CONSTRUCTED);
        ops[1].b = ops[2].b = icon_slot(OBJECT);
        ops[1].c = true;
    }
    return &code;
}

static icon_op *construct(icon_frame *frame, icon_op *op, struct b_class *class, dptr args,
                          int argc)
{
    const tenon_member *new;

    if (!icon_may_construct(class, icon_routine_at(frame), &new))
        return icon_handle_error();
    MakeDesc(D_Object, tenon_new_object(class), &args[-1]);
    if (!new)
        return icon_after_native(frame, op, TENON_LAST, &args[-1], op + 1);

    icon_frame *hidden = icon_push_hidden_frame(construction_code(), op);

    ObjectBlk(args[-1]).shape = &icon_unfinished_object_shape;
    tenon_copy(icon_local(hidden, 0), &args[-1]);
    return call_proc(hidden, hidden->pc, new->method, args - 1, argc + 1);
}

static icon_op *select_argument(icon_frame *frame, icon_op *op, word position, dptr args, int argc)
{
    position = tenon_cvpos_item(position, argc);
    if (position == tenon_CvtFail)
        return op->fail;
    return icon_after_native(frame, op, TENON_LAST, &args[position - 1], op + 1);
}

icon_op *icon_invoke(icon_frame *frame, icon_op *op, struct descrip callee, dptr args, int argc)
{
    struct descrip converted;
    word position;

    switch (callee.dword) {
    case D_Proc:
        return call_proc(frame, op, &ProcBlk(callee), args, argc);
    case D_Methp:
        tenon_copy(&args[-1], &MethpBlk(callee).self);
        return call_proc(frame, op, MethpBlk(callee).proc, args - 1, argc + 1);
    case D_Class:
        return construct(frame, op, &ClassBlk(callee), args, argc);
    case D_Constructor:
        dereference(args, argc);
        MakeDesc(D_Record, tenon_new_record(&ConstructorBlk(callee), args, argc), &converted);
        return icon_after_native(frame, op, TENON_LAST, &converted, op + 1);
    default:
        break;
    }
    if (tenon_cnv_c_int(&callee, &position))
        return select_argument(frame, op, position, args, argc);
    if (tenon_cnv_str(&callee, &converted) && icon_callable_named(&converted, argc, &converted))
        return icon_invoke(frame, op, converted, args, argc);
    return icon_raise(106, &callee);
}

icon_op *icon_apply(icon_frame *frame, icon_op *op, struct descrip callee, struct descrip arguments)
{
    icon_few_arguments few;

    if (arguments.dword != D_List && arguments.dword != D_Record)
        return icon_raise(126, &arguments);

    bool is_list = arguments.dword == D_List;
    word count = is_list ? ListBlk(arguments).size : RecordBlk(arguments).constructor->n_fields;
    dptr args = icon_argument_room(few, count);
    dptr elements = is_list ? ListBlk(arguments).slots : RecordBlk(arguments).fields;

    if (callee.dword == D_Proc && !(ProcBlk(callee).function->flags & TENON_UNDEREF)) {
        memcpy(args, elements, (size_t)count * sizeof *args);
        return call_prepared(frame, op, &ProcBlk(callee), args, (int)count);
    }
    for (word i = 0; i < count; i++)
        MakeDesc(D_StructVar, &elements[i], &args[i]);
    return icon_invoke(frame, op, callee, args, (int)count);
}

/* Rewrites a call for `proc`, if there is a quick form of it. */
static void specialise(icon_op *op, struct b_proc *proc)
{
    static const icon_opcode first[] = {[ICON_FIXED] = OP_FIXED_NATIVE_1,
                                        [ICON_VALUE] = OP_VALUE_NATIVE_1,
                                        [ICON_METHOD] = OP_METHOD_NATIVE_1};
    icon_call_site *site = op->site;
    const tenon_function *function = proc->function;
    icon_routine *routine = icon_routine_of(proc);
    icon_opcode form;

    if (routine) {
        if (routine->declaration->variadic)
            return;
        site->code = icon_code_of(routine);
        site->frame_size = site->code->frame_size;
        site->passed = Min(site->count, site->code->parameter_count);
        form = OP_FIXED_PROCEDURE;
    } else if (site->count > ICON_FEW_ARGUMENTS || (function->flags & TENON_UNDEREF) ||
               icon_is_unbound(proc)) {
        return;
    } else if (function->call) {
        site->call = function->call;
        form = site->count == 1   ? OP_FIXED_NATIVE_1
               : site->count == 2 ? OP_FIXED_NATIVE_2
                                  : OP_FIXED_NATIVE;
    } else {
        site->start = function->start;
        site->frame_size = icon_native_frame_size(function);
        form = OP_FIXED_GENERATOR;
    }
    op->handler = icon_vm.handlers[first[site->kind] + form - OP_FIXED_NATIVE_1];
}

icon_op *icon_call(icon_frame *frame, icon_op *op)
{
    icon_call_site *site = op->site;
    struct descrip callee;
    icon_few_arguments few;
    int skipped = 0;

    tenon_copy(&callee, icon_locate(frame, op->b));
    op->handler = icon_vm.handlers[OP_CALL];
    site->proc = NULL;
    site->seen = BlkLoc(callee);
    if (site->kind == ICON_METHOD) {
        struct b_proc *method = icon_find_method(frame, site->method, &callee);

        if (method) {
            site->tag = callee.dword;
            site->seen = ObjectBlk(callee).class;
            MakeDesc(D_Proc, method, &callee);
        } else if (icon_read_field(frame, site->method, &callee, &callee)) {
            site->seen = NULL;
            skipped = 1;
            Deref(callee);
        } else {
            return icon_handle_error();
        }
    }
    if (callee.dword == D_Proc) {
        if (!skipped)
            specialise(op, &ProcBlk(callee));
        site->proc = &ProcBlk(callee);
    } else if (IsCInteger(callee) && site->kind == ICON_VALUE) {
        op->handler = icon_vm.handlers[OP_PICK];
    }

    int argc = site->count - skipped;
    dptr args = icon_argument_room(few, argc);

    for (int i = 0; i < argc; i++)
        icon_load_argument(frame, site->arguments[i + skipped], &args[i]);
    return icon_invoke(frame, op, callee, args, argc);
}

/* The ways out of a call, each of which closes the native generators that it abandons. */

icon_op *icon_unwind(icon_frame *frame, icon_op *op)
{
    const icon_frame *oldest = frame->child;

    while ((uword)oldest->sibling->site >= (uword)op->next)
        oldest = oldest->sibling;

    bool clean = icon_close_frames(frame->last, oldest->below);

    icon_unlink_child(frame, oldest);
    return clean ? op + 1 : icon_handle_error();
}

int icon_local_index(const icon_frame *frame, const struct descrip *variable)
{
    const icon_environment *shared = icon_environment_of(frame);

    if (variable->dword == D_Tvsubs)
        variable = &TvsubsBlk(*variable).whole;
    if (variable->dword != D_NamedVar)
        return -1;

    uword address = (uword)VarLoc(*variable);
    uword index = ((uword)icon_local(frame, 0) - address) / sizeof *variable;

    if (index < (uword)frame->code->local_count)
        return (int)index;
    if (!shared)
        return -1;
    index = (address - (uword)shared->locals) / sizeof *variable;
    return index < (uword)shared->count ? (int)index : -1;
}

/* Gives a result to the caller, after tracing it as `event`. */
static void deliver(icon_frame *frame, const struct descrip *result, const char *event)
{
    struct descrip given;
    dptr place = icon_in_frame(frame->caller, frame->site->a);

    if (icon_local_index(frame, result) >= 0)
        tenon_read_variable(result, &given);
    else
        tenon_copy(&given, result);
    if (icon_is_tracing())
        icon_trace_exit(frame, event, &given);
    if (frame->site->flags & ICON_KEEPS_VARIABLE)
        tenon_copy(place, &given);
    else
        tenon_deref(&given, place);
}

static icon_op *pop(icon_frame *frame, icon_op *next)
{
    if (!icon_close_frames(frame->last, frame))
        return icon_handle_error();
    icon_vm.frame = frame->caller;
    return next;
}

icon_op *icon_return(icon_frame *frame, const struct descrip *result)
{
    if (result)
        deliver(frame, result, "returned");
    else if (icon_is_tracing())
        icon_trace_exit(frame, "failed", NULL);
    return pop(frame, result ? frame->site + 1 : frame->site->fail);
}

icon_op *icon_suspend(icon_frame *frame, const struct descrip *result)
{
    deliver(frame, result, "suspended");
    if (frame->site->flags & ICON_ONCE)
        return pop(frame, frame->site + 1);
    icon_link_child(frame->caller, frame, frame->last);
    icon_vm.frame = frame->caller;
    return frame->site + 1;
}

bool icon_failure_is_ignored(void)
{
    enum { MOST_ACTIVATORS = 16 }; /* They may form a cycle. */
    const icon_coexpr *coexpr = icon_vm.current;
    const icon_frame *frame = icon_vm.frame;

    for (int i = 0; i < MOST_ACTIVATORS; i++) {
        for (; frame && frame->code->routine; frame = frame->caller) {
            icon_reaction reaction = icon_info_of(frame->code, frame->pc)->reaction;

            if (reaction != ICON_PASSES_ON)
                return reaction == ICON_IGNORES;
        }
        if (coexpr == icon_vm.main)
            break;
        coexpr = coexpr->activator;
        frame = coexpr->frame;
    }
    return false;
}
