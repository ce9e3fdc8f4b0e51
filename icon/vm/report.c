/* Writes error reports and their tracebacks, in Object Icon's format. */
#include "vm/report.h"

#include "vm/builtins.h"
#include "vm/errors.h"
#include "vm/routines.h"
#include "vm/show.h"

enum { MOST_CALLS_SHOWN = 100, MOST_COEXPRS_SHOWN = 100 };

static struct buffer report = {.arena = &icon_vm.arena};

/* The error that `report` is about, and where it will next be seen if it is passed on. */
static struct {
    tenon_pending_error error;
    const icon_frame *frame;
    const icon_op *pc;
} subject;

static struct {
    const icon_op *op;
    const struct descrip *variable, *value; /* They last until the error has been handled. */
} assignment;

void icon_blame_assignment(const icon_op *op, const struct descrip *variable,
                           const struct descrip *value)
{
    if (icon_opcode_at(icon_vm.frame, op) != OP_ASSIGN) {
        assignment.op = op;
        assignment.variable = variable;
        assignment.value = value;
    }
}

/* Its `frame` is NULL except while that call's error is being handled. */
static icon_failed_call failed_call;

icon_op *icon_handle_error_of_call(const icon_failed_call *call)
{
    failed_call = *call;

    icon_op *next = icon_handle_error();

    failed_call.frame = NULL;
    return next;
}

static bool is_at_failed_call(const icon_frame *frame)
{
    return frame == failed_call.frame && !icon_native_callee(frame);
}

static void end_line(const char *preposition, const icon_frame *frame)
{
    const icon_op_info *info = icon_info_of(frame->code, frame->pc);

    buffer_printf(&report, "%s line %d in %s\n", preposition, info->line, info->file->name);
}

static void show_frame(icon_frame *frame)
{
    const icon_frame *caller = icon_visible_frame(frame->caller);

    /* A native function that called back has no frame, but it belongs in the story. */
    if (caller && caller != frame->caller && icon_native_callee(caller)) {
        buffer_puts(&report, "   ");
        icon_show_operation(&report, caller);
        end_line(" from", caller);
    }
    buffer_puts(&report, "   ");
    icon_show_call(&report, frame);
    if (caller)
        end_line(" from", caller);
    else
        buffer_putc(&report, '\n');
}

static void show_operation(const icon_frame *frame)
{
    if (assignment.op == frame->pc) {
        buffer_putc(&report, '{');
        icon_show_variable(&report, assignment.variable);
        buffer_puts(&report, " := ");
        icon_show_value(&report, assignment.value);
        end_line("} from", frame);
    } else if (is_at_failed_call(frame)) {
        icon_show_native_call(&report, failed_call.proc, failed_call.args, failed_call.argc);
        end_line(" from", frame);
    } else {
        end_line(icon_show_operation(&report, frame) ? " from" : "at", frame);
    }
}

static word hidden_calls;

void icon_hide_outer_calls(word count)
{
    hidden_calls = count;
}

static void show_coexpr(const icon_coexpr *coexpr, bool is_in_error)
{
    icon_frame *newest = icon_visible_frame(icon_frame_of(coexpr));
    icon_frame *shown[MOST_CALLS_SHOWN];
    word count = 0, hidden = coexpr == icon_vm.main ? hidden_calls : -1;

    buffer_printf(&report, "co-expression#" WordFmt " activated by co-expression#" WordFmt "\n",
                  coexpr->block.id, coexpr->activator->block.id);
    for (icon_frame *frame = newest; frame && frame->level > hidden;
         frame = icon_visible_frame(frame->caller), count++)
        if (count < MOST_CALLS_SHOWN)
            shown[count] = frame;
    if (count > MOST_CALLS_SHOWN)
        buffer_printf(&report, "   ... " WordFmt " calls omitted\n", count - MOST_CALLS_SHOWN);
    for (word i = Min(count, MOST_CALLS_SHOWN); i-- > 0;)
        show_frame(shown[i]);
    if (!newest)
        return;
    buffer_puts(&report, "   ");
    if (is_in_error)
        show_operation(newest);
    else
        end_line("at", newest);
}

static bool is_among(const icon_coexpr *coexpr, const icon_coexpr *const *chain, int count)
{
    for (int i = 0; i < count; i++)
        if (chain[i] == coexpr)
            return true;
    return false;
}

static void show_traceback(const icon_coexpr *last, bool is_in_error)
{
    const icon_coexpr *chain[MOST_COEXPRS_SHOWN], *next = last;
    int count = 0;

    for (; count < MOST_COEXPRS_SHOWN && !is_among(next, chain, count); next = next->activator)
        chain[count++] = next;
    buffer_puts(&report, "Traceback:\n");
    if (!is_among(next, chain, count))
        buffer_puts(&report, "... earlier co-expressions omitted\n");
    while (count-- > 0)
        show_coexpr(chain[count], is_in_error && count == 0);
}

void icon_print_traceback(struct b_coexpr *coexpr)
{
    report.length = 0;
    if (((icon_coexpr *)coexpr)->activator)
        show_traceback((icon_coexpr *)coexpr, false);
    else
        buffer_printf(&report, "Traceback:\nco-expression#" WordFmt " (never activated)\n",
                      coexpr->id);
    icon_print(&report);
}

static bool was_raised_by(const icon_frame *frame, const char *builtin)
{
    if (!frame)
        return false;

    const struct b_proc *callee =
        is_at_failed_call(frame) ? failed_call.proc : icon_native_callee(frame);

    return callee && callee->function == icon_find_function(builtin);
}

static void show_heading(const tenon_pending_error *error, const icon_frame *frame)
{
    bool internal = error->severity == TENON_INTERNAL;
    bool by_program = was_raised_by(frame, "runerr") || was_raised_by(frame, "fatalerr") ||
                      was_raised_by(frame, "syserr");

    if (error->number > 0)
        buffer_printf(&report, "\nRun-time error %d\n", error->number);
    else if (internal && !by_program)
        buffer_puts(&report, "\nSystem error\n");
    else
        buffer_printf(&report, "\n%s error: %.*s\n", internal ? "Icon-level internal" : "Run-time",
                      StrF(error->text));
    if (frame && (internal || !by_program)) {
        const icon_op_info *info = icon_info_of(frame->code, frame->pc);

        buffer_printf(&report, "File %s; Line %d\n", info->file->name, info->line);
    }
    if (error->number > 0 || (internal && !by_program))
        buffer_printf(&report, "%.*s\n", StrF(error->text));
    if (StrLen(error->detail) > 0)
        buffer_printf(&report, "Cause: %.*s\n", StrF(error->detail));
}

static void write_report(void *data)
{
    const tenon_pending_error *error = data;
    const icon_frame *frame = icon_visible_frame(icon_vm.frame);

    report.length = 0;
    show_heading(error, frame);
    if (error->has_value) {
        buffer_puts(&report, "Offending value: ");
        icon_show_value(&report, &error->value);
        buffer_putc(&report, '\n');
    }
    if (frame)
        show_traceback(icon_vm.current, true);
}

static bool is_reported(const tenon_pending_error *error)
{
    return report.length > 0 && subject.frame == icon_vm.frame && subject.pc == icon_vm.frame->pc &&
           subject.error.number == error->number &&
           StrLoc(subject.error.text) == StrLoc(error->text);
}

void icon_prepare_report(void)
{
    tenon_pending_error error = tenon_pending;

    /* With memory exhausted, as much of the report as could be written has to do. */
    if (!is_reported(&error) && !tenon_protect(write_report, &error) && report.length > 0)
        report.bytes[report.length - 1] = '\n';
    tenon_pending = subject.error = error;
    subject.frame = icon_vm.run ? icon_vm.run->root->caller : icon_vm.frame;
    subject.pc = subject.frame->pc;
    assignment.op = NULL;
}

void icon_discard_report(void)
{
    report.length = 0;
    assignment.op = NULL;
}

void icon_print_report(void)
{
    icon_print(&report);
}
