/* Applies operators through their built-in functions, when the interpreter's own cases miss. */
#include "vm/operations.h"

#include "runtime/values/text.h"
#include "vm/builtins.h"
#include "vm/calls.h"
#include "vm/coexpressions.h"
#include "vm/errors.h"
#include "vm/report.h"
#include "vm/routines.h"

const char *icon_operation_symbol(int operation)
{
    switch (operation) {
    case ICON_OP_SUBSCRIPT:
        return "[]";
    case ICON_OP_SECTION:
        return "[:]";
    case ICON_OP_TO:
        return "...";
    case ICON_OP_TAB:
        return "tab";
    case ICON_OP_MOVE:
        return "move";
    default:
        return icon_operator_spelling((icon_operator)operation);
    }
}

int icon_operation_arity(int operation)
{
    if (operation == ICON_OP_SECTION || operation == ICON_OP_TO)
        return 3;
    return operation < ICON_OP_ADD || operation == ICON_OP_SCAN || operation >= ICON_OP_TAB ? 1 : 2;
}

struct b_proc *icon_operator_named(const char *symbol, int arity)
{
    static const char *const kinds[] = {"operator unary", "operator binary", "operator ternary"};
    tenon_function *function = icon_find_operator(symbol, arity);

    return function ? icon_builtin_proc(function, kinds[arity - 1], "", symbol) : NULL;
}

static struct b_proc *procs[ICON_OPERATION_COUNT];

struct b_proc *icon_operation_proc(int operation)
{
    if (!procs[operation]) {
        const char *symbol = icon_operation_symbol(operation);

        procs[operation] = operation >= ICON_OP_TAB
                               ? tenon_proc_for(icon_find_function(symbol))
                               : icon_operator_named(symbol, icon_operation_arity(operation));
    }
    return procs[operation];
}

void icon_load_operands(const icon_frame *frame, const icon_op *op, struct descrip out[3])
{
    const icon_op_info *info = icon_info_of(frame->code, op);
    const icon_operand operands[] = {op->b, op->c, op->d};

    for (int i = icon_operation_arity(info->operation); i-- > 0;)
        icon_load_argument(frame, (icon_argument){operands[i], info->tags[i]}, &out[i]);
}

/* Starts the operation. A generator's frame is a block of the heap, which `state` then holds.
 * Only the first operand is ever of use as a variable, and then only to make another. */
static TENON_ALWAYS_INLINE tenon_status begin(icon_frame *frame, const icon_op *op,
                                              bool for_variable, dptr state, dptr result)
{
    const icon_op_info *info = icon_info_of(frame->code, op);
    struct b_proc *proc = TENON_LIKELY(procs[info->operation])
                              ? procs[info->operation]
                              : icon_operation_proc(info->operation);
    const tenon_function *function = proc->function;
    int argc = icon_operation_arity(info->operation);
    struct descrip args[3];

    if (for_variable && (function->flags & TENON_UNDEREF))
        icon_load_argument(frame, (icon_argument){op->b, info->tags[0]}, &args[0]);
    else
        tenon_deref(icon_locate(frame, op->b), &args[0]);
    if (argc > 1)
        tenon_copy(&args[1], icon_locate(frame, op->c));
    if (argc > 2)
        tenon_copy(&args[2], icon_locate(frame, op->d));
    if (function->call)
        return function->call(proc, args, argc, result).status;

    char *block = tenon_allocate(&tenon_opaque_shape, TENON_GRANULE + function->frame_size);
    tenon_frame *native = (tenon_frame *)(block + TENON_GRANULE);

    MakeDesc(D_Internal, block, state);

    tenon_status status = tenon_start_frame(native, proc, args, argc, result).status;

    if (status == TENON_LAST)
        native->resume = icon_resume_nothing;
    return status;
}

icon_op *icon_start_operation(icon_frame *frame, icon_op *op, dptr state)
{
    struct descrip result;
    tenon_status status = begin(frame, op, icon_wants_variable(frame, op), state, &result);

    return icon_after_native(frame, op, status, &result, op + 1);
}

icon_op *icon_operate(icon_frame *frame, icon_op *op)
{
    struct descrip state;

    return icon_start_operation(frame, op, &state);
}

icon_op *icon_resume_operation(icon_frame *frame, icon_op *op, dptr state)
{
    tenon_frame *native = (tenon_frame *)((char *)BlkLoc(*state) + TENON_GRANULE);
    struct descrip result;
    tenon_status status = native->resume(native, &result).status;

    if (status == TENON_LAST)
        native->resume = icon_resume_nothing;
    return icon_after_native(frame, op, status, &result, op->next);
}

icon_op *icon_start_elements(icon_frame *frame, icon_op *op, dptr state)
{
    struct descrip container;

    tenon_deref(icon_locate(frame, op->b), &container);
    if (container.dword != D_Coexpr)
        return icon_start_operation(frame, op, state);

    struct b_coexpr *fresh = icon_refresh(&CoexprBlk(container), false);

    if (!fresh)
        return icon_handle_error();
    MakeDesc(D_Coexpr, fresh, state);
    return icon_next_of_coexpr(frame, op, (icon_coexpr *)fresh);
}

icon_op *icon_next_of_ucs(icon_frame *frame, icon_op *op, word index)
{
    const struct descrip *text = icon_locate(frame, op->b);

    if (text->dword != D_Ucs)
        return icon_raise(128, text);
    if (index >= tenon_text_length(text))
        return op->fail;
    tenon_substring(text, index, 1, icon_in_frame(frame, op->a));
    return op->next;
}

icon_op *icon_assign(icon_op *op, const struct descrip *variable, const struct descrip *value)
{
    int status = tenon_assign(variable, value);

    if (status != tenon_Error)
        return status == tenon_Succeeded ? op + 1 : op->fail;
    icon_blame_assignment(op, variable, value);
    return icon_handle_error();
}

/* Makes the variable `b[c]` if that is a character of the text in a plain variable. */
static TENON_ALWAYS_INLINE bool select_character(const icon_frame *frame, const icon_op *op,
                                                 dptr out)
{
    const struct descrip *index = icon_locate(frame, op->c);
    struct descrip whole;

    icon_load_argument(frame, (icon_argument){op->b, icon_info_of(frame->code, op)->tags[0]},
                       &whole);
    if (!icon_is_pointer(&whole) || !tenon_is_text(VarLoc(whole)) || !IsCInteger(*index))
        return false;

    word position = tenon_cvpos_item(IntVal(*index), tenon_text_length(VarLoc(whole)));

    if (position != tenon_CvtFail)
        tenon_substring_variable(&whole, position - 1, 1, out);
    return position != tenon_CvtFail;
}

icon_op *icon_select_element(icon_frame *frame, icon_op *op)
{
    if (icon_wants_variable(frame, op) && select_character(frame, op, icon_in_frame(frame, op->a)))
        return op + 1;
    return icon_operate(frame, op);
}

icon_op *icon_store_element(icon_frame *frame, icon_op *op)
{
    struct descrip state, element;
    tenon_status status = select_character(frame, op, &element)
                              ? TENON_LAST
                              : begin(frame, op, true, &state, &element);

    if (status > TENON_LAST)
        return status == TENON_FAILED ? op->fail : icon_handle_error();
    return icon_assign(op, &element, icon_locate(frame, op->d));
}
