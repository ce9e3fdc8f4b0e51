/* The prompt's loop: gathers lines until they make an entry, and runs it. */
#include "commands/prompt.h"

#include <stdlib.h>

#include "commands/line_editor.h"
#include "commands/parts.h"
#include "commands/session.h"
#include "native/streams.h"
#include "platform/terminal.h"
#include "vm/report.h"

struct prompt {
    icon_session session;
    bool interactive;
    struct buffer typed; /* the entry so far */
    int first_line, next_line;
    icon_line_outcome reading;
    struct source *text;
};

static void read_more(icon_program *program, void *data)
{
    struct prompt *prompt = data;
    struct buffer *typed = &prompt->typed;

    if (typed->length == 0)
        prompt->first_line = prompt->next_line;
    prompt->next_line++;
    prompt->reading = prompt->interactive ? icon_edit_line(typed->length ? "... " : "> ", typed)
                                          : icon_read_line(typed);
    if (prompt->reading == ICON_LINE_CANCELLED)
        typed->length = 0;
    prompt->text = source_from_memory(typed->arena, "prompt", buffer_text(typed), typed->length);
    if (!prompt->text)
        icon_fatal(&program->context, ICON_NOWHERE, "the entry is too large");
    prompt->text->first_line = prompt->first_line;
}

static void interrupt(int signal_number)
{
    (void)signal_number;
    icon_interrupt(); /* NOLINT(bugprone-signal-handler): it is made for this */
}

/* For a person, Ctrl-C stops the entry. For a script, it stops everything as usual. */
static bool run_entry(const struct prompt *prompt)
{
    if (prompt->interactive)
        platform_on_control_c(interrupt);

    bool finished = icon_run_procedure(prompt->session.show);
    icon_flush_output();
    return finished;
}

/* Returns whether all went well. */
static bool converse(struct prompt *prompt)
{
    bool faultless = true;

    do {
        if (!icon_attempt(prompt->session.sources.program, read_more, prompt))
            return false;

        icon_entry_outcome outcome =
            icon_enter(&prompt->session, prompt->text, prompt->reading != ICON_LINES_ENDED);
        if (outcome != ICON_ENTRY_UNFINISHED)
            prompt->typed.length = 0;
        if (outcome == ICON_ENTRY_REFUSED || (outcome == ICON_ENTRY_RUNNABLE && !run_entry(prompt)))
            faultless = false;
    } while (prompt->reading != ICON_LINES_ENDED);

    /* A person has seen each error, and does not need the exit status to repeat it. */
    return faultless || prompt->interactive;
}

int icon_run_prompt(void)
{
    icon_program *program =
        icon_new_program("tenon run", ICON_TRUSTING, icon_find_builtin, &icon_standard_library);

    if (!program)
        return EXIT_FAILURE;

    struct prompt prompt = {.session.sources.program = program,
                            .interactive = platform_is_terminal(stdin),
                            .typed.arena = &program->context.arena,
                            .next_line = 1};
    if (!icon_start_session(&prompt.session) || !icon_start(ICON_STANDARD_PARTS, program, "tenon"))
        return EXIT_FAILURE;
    icon_hide_outer_calls(ICON_SESSION_CALLS);
    if (prompt.interactive)
        puts("Tenon " TENON_VERSION ". Type Object Icon; io, lang and util are imported. "
             "Ctrl-D leaves.");

    bool faultless = converse(&prompt);
    int status = icon_finish();
    return faultless ? status : EXIT_FAILURE;
}
