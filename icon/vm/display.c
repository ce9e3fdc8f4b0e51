/* display(): the variables of the calls in progress, and the program's globals. */
#include <stdlib.h>

#include "vm/globals.h"
#include "vm/routines.h"
#include "vm/show.h"

static struct buffer text = {.arena = &icon_vm.arena};

static void show_binding(const char *name, const struct descrip *value)
{
    buffer_printf(&text, "   %s = ", name);
    icon_show_value(&text, value);
    buffer_putc(&text, '\n');
}

static void show_locals(const icon_frame *frame)
{
    const icon_routine *routine = frame->code->routine;
    const icon_body *body = icon_routine_body(routine);

    buffer_printf(&text, "%s local identifiers:\n", routine->function.name);
    for (int i = 0; i < body->local_count; i++)
        show_binding(body->locals[i].name->text, icon_local(frame, i));
    for (int i = 0; i < body->static_count; i++)
        show_binding(body->statics[i].name->text, &routine->statics[i]);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(icon_global *const *)a)->full_name, (*(icon_global *const *)b)->full_name);
}

static void show_globals(void)
{
    static VECTOR(icon_global *) globals;
    icon_global *global;

    while ((global = icon_user_global(icon_vm.program, globals.count)))
        vector_push(&icon_vm.arena, &globals, global);
    if (globals.count > 0)
        qsort(globals.items, globals.count, sizeof *globals.items, by_name);
    buffer_puts(&text, "\nglobal identifiers:\n");
    for (size_t i = 0; i < globals.count; i++)
        show_binding(globals.items[i]->full_name, icon_global_place(globals.items[i]));
}

void icon_display(struct b_coexpr *block, word levels)
{
    const icon_coexpr *coexpr = (const icon_coexpr *)block;
    icon_frame *frame = icon_frame_of(coexpr);

    text.length = 0;
    buffer_printf(&text, "co-expression#" WordFmt "\n\n", block->id);
    for (; levels != 0 && (frame = icon_visible_frame(frame)); frame = frame->caller, levels--) {
        show_locals(frame);
        icon_print(&text);
    }
    show_globals();
    icon_print(&text);
}
