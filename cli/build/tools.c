/* Puts argument vectors together, and runs them. */
#include "cli/build/tools.h"

#include <errno.h>
#include <string.h>

#include "platform/interrupt.h"
#include "platform/process.h"
#include "support/text.h"

enum { FIRST_SIGNAL_STATUS = 129 };

void tool_add(struct tool *tool, const char *word)
{
    vector_push(tool->invocation->arena, &tool->words, word);
}

void tool_add_all(struct tool *tool, const string_vector *words)
{
    for (size_t i = 0; i < words->count; i++)
        tool_add(tool, words->items[i]);
}

void tool_add_words(struct tool *tool, const char *text)
{
    add_command_words(tool->invocation->arena, &tool->words, text);
}

void tool_show(const struct tool *tool)
{
    for (size_t i = 0; i < tool->words.count; i++) {
        const char *word = tool->words.items[i];
        const char *quote = strpbrk(word, " \t$\"") ? "'" : "";

        fprintf(stderr, "%s%s%s%c", quote, word, quote, i + 1 < tool->words.count ? ' ' : '\n');
    }
}

bool tool_run(struct tool *tool, const char **output)
{
    tool_add(tool, NULL);

    const char *name = tool->words.items[0];
    struct process process = {
        .argv = tool->words.items,
        .input = output ? "" : NULL,
        .capture_output = output != NULL,
        .capture_errors = output != NULL,
    };

    if (!platform_run(&process))
        cli_fail(tool->invocation, "cannot run %s: %s%s", name, strerror(errno),
                 errno == ENOENT ? "; install it, or name a C compiler in CC" : "");
    if (output)
        *output = arena_adopt(tool->invocation->arena, process.output);
    if (platform_held_interrupt())
        diag_stop(tool->invocation->diagnostics);
    if (process.status >= FIRST_SIGNAL_STATUS)
        cli_fail(tool->invocation, "%s crashed or was killed (status %d)", name, process.status);
    return process.status == 0;
}

void tool_deliver(struct invocation *invocation, const char *from, const char *to,
                  enum file_mode mode)
{
    size_t size;
    const char *bytes =
        arena_adopt(invocation->arena, platform_read_file(from, PTRDIFF_MAX, &size));

    if (!bytes || !platform_replace_file(to, bytes, size, mode))
        cli_fail(invocation, "cannot write %s: %s", to, strerror(errno));
}
