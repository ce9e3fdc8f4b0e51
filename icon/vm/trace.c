/* Writes the trace of calls and co-expression switches. */
#include "vm/trace.h"

#include "vm/keywords.h"
#include "vm/routines.h"
#include "vm/show.h"

enum { FILE_WIDTH = 13 };

static struct buffer line = {.arena = &icon_vm.arena};

/* `at` gives the place, and is NULL for the call of main. */
static void begin_line(const icon_frame *at, word depth)
{
    IntVal(icon_keywords.trace) = (word)((uword)IntVal(icon_keywords.trace) - 1);
    icon_update_level_limit();
    line.length = 0;
    if (at) {
        const icon_op_info *info = icon_info_of(at->code, at->pc);
        size_t length = strlen(info->file->name);

        buffer_printf(&line, "%-*s:%5d  ", FILE_WIDTH,
                      info->file->name + (length > FILE_WIDTH ? length - FILE_WIDTH : 0),
                      info->line);
    } else {
        buffer_printf(&line, "%*s:%7s", FILE_WIDTH, "", "");
    }
    for (word i = 0; i < depth; i++)
        buffer_puts(&line, "| ");
}

static void end_line(void)
{
    buffer_putc(&line, '\n');
    icon_print(&line);
}

static const char *name_of(const icon_frame *frame)
{
    return frame->code->routine->function.name;
}

void icon_trace_call(icon_frame *callee)
{
    begin_line(icon_visible_frame(callee->caller), callee->level - 1);
    icon_show_call(&line, callee);
    end_line();
}

void icon_trace_resumption(icon_frame *callee)
{
    begin_line(icon_visible_frame(callee->caller), callee->level - 1);
    buffer_printf(&line, "%s resumed", name_of(callee));
    end_line();
}

void icon_trace_exit(icon_frame *frame, const char *event, const struct descrip *result)
{
    begin_line(frame, frame->level - 1);
    buffer_printf(&line, "%s %s%s", name_of(frame), event, result ? " " : "");
    if (result)
        icon_show_variable(&line, result);
    end_line();
}

void icon_trace_transfer(icon_transfer event, const struct descrip *value,
                         const icon_coexpr *target)
{
    const icon_frame *frame = icon_visible_frame(icon_vm.frame);

    if (!frame)
        return;
    begin_line(frame, frame->level);
    buffer_printf(&line, "%s; co-expression#" WordFmt " ", name_of(frame),
                  icon_vm.current->block.id);
    if (value) {
        buffer_puts(&line, event == ICON_ACTIVATES ? ": " : "returned ");
        icon_show_variable(&line, value);
        buffer_puts(&line, event == ICON_ACTIVATES ? " @" : " to");
    } else {
        buffer_puts(&line, event == ICON_RAISES ? "failed to &handler" : "failed to");
    }
    buffer_printf(&line, " co-expression#" WordFmt, target->block.id);
    end_line();
}
