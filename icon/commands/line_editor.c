/* Line editing and history, from libedit. */
#include "commands/line_editor.h"

#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

enum { HISTORY_LINES = 1000 };

static EditLine *editor;
static History *past;
static char shown_prompt[16];
static volatile sig_atomic_t cancelled;

static char *give_prompt(EditLine *unused)
{
    (void)unused;
    return shown_prompt;
}

static bool start_editor(void)
{
    HistEvent event;

    /* Only the character set: numbers must still be written with a point. */
    setlocale(LC_CTYPE, "");
    past = history_init();
    editor = past ? el_init("tenon", stdin, stdout, stderr) : NULL;
    if (!editor)
        return false;
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_PROMPT, give_prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_source(editor, NULL);
    return true;
}

static void cancel(int signal_number)
{
    (void)signal_number;
    cancelled = true;
}

icon_line_outcome icon_edit_line(const char *prompt, struct buffer *text)
{
    struct sigaction on_interrupt = {.sa_handler = cancel};
    struct sigaction before;
    HistEvent event;
    int length;

    if (!editor && !start_editor())
        return icon_read_line(text);
    snprintf(shown_prompt, sizeof shown_prompt, "%s", prompt);
    cancelled = false;
    sigaction(SIGINT, &on_interrupt, &before);
    const char *line = el_gets(editor, &length);
    sigaction(SIGINT, &before, NULL);

    if (!line) {
        putchar('\n');
        return cancelled ? ICON_LINE_CANCELLED : ICON_LINES_ENDED;
    }
    if (line[strspn(line, " \t\n")] != '\0')
        history(past, &event, H_ENTER, line);
    buffer_puts(text, line);
    return ICON_LINE_READ;
}
