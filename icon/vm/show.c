/* Spells out values, calls and operations for people to read. */
#include "vm/show.h"

#include <stdio.h>

#include "runtime/values/image.h"
#include "vm/builtins.h"
#include "vm/calls.h"
#include "vm/operations.h"
#include "vm/routines.h"

static void show_string(struct buffer *out, const struct descrip *string)
{
    buffer_append(out, StrLoc(*string), (size_t)StrLen(*string));
}

void icon_show_value(struct buffer *out, const struct descrip *value)
{
    tenon_pending_error error = tenon_pending;
    struct descrip image = *value;

    /* The text of a substring may have shrunk, which may be the very error being reported. */
    if (IsVariable(*value) && !tenon_fetch(value, &image)) {
        tenon_pending = error;
        buffer_puts(out, "(out of range)");
        return;
    }
    tenon_brief_image(&image, &image);
    show_string(out, &image);
}

void icon_show_variable(struct buffer *out, const struct descrip *variable)
{
    tenon_function *vimage = icon_find_function("vimage");
    struct descrip name;

    if (IsVariable(*variable) &&
        vimage->call(tenon_proc_for(vimage), variable, 1, &name).status == TENON_LAST) {
        show_string(out, &name);
        if (variable->dword == D_Tvtbl)
            return;
        buffer_puts(out, " = ");
    }
    icon_show_value(out, variable);
}

void icon_show_call(struct buffer *out, const icon_frame *frame)
{
    show_string(out, &frame->code->routine->proc.name);
    buffer_putc(out, '(');
    for (int i = 0; i < frame->code->parameter_count; i++) {
        buffer_puts(out, i ? "," : "");
        icon_show_value(out, icon_local(frame, i));
    }
    buffer_putc(out, ')');
}

/* The instruction that `frame` is at or, if that resumes another, the other. */
static const icon_op *current_operation(const icon_frame *frame)
{
    icon_opcode opcode = icon_opcode_at(frame, frame->pc);
    bool resumes = opcode == OP_RESUME || opcode == OP_RESUME_BUILTIN || opcode == OP_TO_NEXT ||
                   opcode == OP_BANG_NEXT || opcode == OP_UNDO_MOVE;

    return resumes ? frame->pc->next - 1 : frame->pc;
}

const struct b_proc *icon_native_callee(const icon_frame *frame)
{
    const icon_op *op = current_operation(frame);
    icon_opcode opcode = icon_opcode_at(frame, op);
    const struct b_proc *proc =
        opcode == OP_CALL || opcode == OP_START_BUILTIN ? op->site->proc : NULL;

    return proc && !icon_routine_of(proc) ? proc : NULL;
}

/* Each % in `form` stands for the next operand, and each $ for the next one as a variable. */
static void show_form(struct buffer *out, const char *form, const struct descrip *operands)
{
    for (; *form; form++) {
        if (*form == '%')
            icon_show_value(out, operands++);
        else if (*form == '$')
            icon_show_variable(out, operands++);
        else
            buffer_putc(out, *form);
    }
}

void icon_show_native_call(struct buffer *out, const struct b_proc *proc,
                           const struct descrip *args, int argc)
{
    const tenon_function *function = proc->function;
    int declared = function->n_parameters - !!(function->flags & TENON_VARARGS);

    show_string(out, &proc->name);
    buffer_putc(out, '(');
    for (int i = 0; i < Max(argc, declared); i++) {
        buffer_puts(out, i ? "," : "");
        show_form(out, function->flags & TENON_UNDEREF ? "$" : "%",
                  i < argc ? &args[i] : &tenon_nulldesc);
    }
    buffer_putc(out, ')');
}

static void show_call_site(struct buffer *out, const icon_frame *frame, const icon_call_site *site)
{
    int skipped = site->kind == ICON_METHOD && !site->seen, argc = site->count - skipped;
    icon_few_arguments few;
    dptr args = icon_argument_room(few, argc);

    for (int i = 0; i < argc; i++)
        icon_load_argument(frame, site->arguments[i + skipped], &args[i]);
    if (site->kind == ICON_FIXED && site->proc == icon_operation_proc(ICON_OP_REVERSIBLE_SWAP))
        show_form(out, "{$ <-> $}", args);
    else
        icon_show_native_call(out, site->proc, args, argc);
}

static void show_operator(struct buffer *out, const icon_frame *frame, const icon_op *op,
                          int operation)
{
    static const char *const forms[ICON_OPERATION_COUNT] = {
        [ICON_OP_SUBSCRIPT] = "{$[%]}", [ICON_OP_SECTION] = "{$[%:%]}",
        [ICON_OP_TO] = "{% to % by %}", [ICON_OP_TAB] = "tab(%)",
        [ICON_OP_MOVE] = "move(%)",     [ICON_OP_BANG] = "{! $}",
        [ICON_OP_RANDOM] = "{? $}",     [ICON_OP_APPLY] = "% ! %",
        [ICON_OP_SCAN] = "{% ? ..}",    [ICON_OP_ASSIGN] = "{$ := %}",
        [ICON_OP_SWAP] = "{$ :=: $}",   [ICON_OP_REVERSIBLE_ASSIGN] = "{$ <- %}",
        [ICON_OP_TRANSMIT] = "{$ @ %}"};
    struct descrip operands[3];

    icon_load_operands(frame, op, operands);
    if (forms[operation]) {
        show_form(out, forms[operation], operands);
        return;
    }

    int arity = icon_operation_arity(operation);

    show_form(out, arity == 2 ? "{% " : "{", operands);
    buffer_puts(out, icon_operation_symbol(operation));
    show_form(out, " %}", &operands[arity - 1]);
}

bool icon_show_operation(struct buffer *out, const icon_frame *frame)
{
    const icon_op *op = current_operation(frame);
    const icon_op_info *info = icon_info_of(frame->code, op);
    icon_opcode opcode = info->opcode;

    if (icon_native_callee(frame)) {
        show_call_site(out, frame, op->site);
    } else if (info->operation != ICON_NO_OPERATION) {
        show_operator(out, frame, op, info->operation);
    } else if (opcode == OP_CALL) {
        icon_show_value(out, icon_locate(frame, op->b));
        if (op->site->kind == ICON_METHOD)
            buffer_printf(out, " . %.*s", StrF(op->site->method->name));
        buffer_puts(out, " ( .. )");
    } else if (opcode == OP_FIELD || opcode == OP_FIELD_VARIABLE || opcode == OP_FIELD_STORE) {
        show_form(out, "{%", icon_locate(frame, op->b));
        buffer_printf(out, " . %.*s}", StrF(op->field->name));
    } else if (opcode == OP_LIMIT) {
        show_form(out, "limit counter: %", icon_locate(frame, op->b));
    } else {
        return false;
    }
    return true;
}

void icon_print(struct buffer *text)
{
    fflush(stdout);
    fwrite(text->bytes, 1, text->length, stderr);
    fflush(stderr);
    text->length = 0;
}
