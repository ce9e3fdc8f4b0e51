/* `tenon new`: copies the installation's template project, under a name. */
#include <errno.h>
#include <string.h>

#include "cli/command.h"
#include "platform/file.h"
#include "platform/path.h"
#include "support/buffer.h"
#include "support/vector.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const char placeholder[] = "@NAME@";

struct project {
    struct invocation *invocation;
    const char *folder, *name;
    string_vector template_files;
    string_vector made; /* what to remove if the project is not finished */
};

static const char *read_folder(struct invocation *invocation)
{
    if (cli_is_option(*invocation->words))
        cli_other_option(invocation, *invocation->words);

    char *folder = arena_strdup(invocation->arena, cli_require(invocation, "the project's name"));
    if (cli_is_option(*invocation->words))
        cli_other_option(invocation, *invocation->words);
    if (*invocation->words)
        cli_misuse(invocation, "unexpected argument '%s'", *invocation->words);

    for (size_t end = strlen(folder); end > 1 && !*platform_base_name(folder);)
        folder[--end] = '\0';
    return folder;
}

/* The name goes into CMake, Icon and shell text as it stands. */
static void check_name(struct invocation *invocation, const char *name)
{
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789_-")])
        cli_misuse(invocation,
                   "'%s' cannot be a project's name: start with a letter, and use only ASCII "
                   "letters, digits, _ and -",
                   name);
}

static const char *fill_in(const struct project *project, const char *text)
{
    struct buffer filled = {.arena = project->invocation->arena};

    for (const char *gap; (gap = strstr(text, placeholder)); text = gap + strlen(placeholder)) {
        buffer_append(&filled, text, (size_t)(gap - text));
        buffer_puts(&filled, project->name);
    }
    buffer_puts(&filled, text);
    return buffer_text(&filled);
}

static _Noreturn void abandon(struct project *project, const char *verb, const char *path)
{
    int cause = errno;

    while (project->made.count)
        platform_remove(vector_pop(&project->made));
    cli_fail(project->invocation, "cannot %s %s: %s", verb, path, strerror(cause));
}

static void copy_file(struct project *project, const char *template, const char *file)
{
    struct arena *arena = project->invocation->arena;
    const char *from = arena_printf(arena, "%s/%s", template, file);
    const char *to = arena_printf(arena, "%s/%s", project->folder, fill_in(project, file));
    size_t length;
    const char *text = arena_adopt(arena, platform_read_file(from, PTRDIFF_MAX, &length));

    if (!text)
        abandon(project, "read", from);
    text = fill_in(project, text);
    if (!platform_replace_file(to, text, strlen(text), FILE_MODE_DATA))
        abandon(project, "write", to);
    vector_push(arena, &project->made, to);
}

static void note_template_file(const char *file, void *context)
{
    struct project *project = context;
    struct arena *arena = project->invocation->arena;

    vector_push(arena, &project->template_files, arena_strdup(arena, file));
}

static int run(struct invocation *invocation)
{
    struct project project = {.invocation = invocation, .folder = read_folder(invocation)};

    project.name = platform_base_name(project.folder);
    check_name(invocation, project.name);

    const char *template =
        arena_printf(invocation->arena, "%s/share/tenon/template", cli_root(invocation));
    if (!platform_list_directory(template, note_template_file, &project))
        abandon(&project, "read", template);
    if (!platform_make_directory(project.folder))
        abandon(&project, "create", project.folder);
    vector_push(invocation->arena, &project.made, project.folder);
    for (size_t i = 0; i < project.template_files.count; i++)
        copy_file(&project, template, project.template_files.items[i]);

    printf("Created %s. In that folder, try:\n\n    tenon build %s.r\n    tenon run main.icn\n",
           project.folder, project.name);
    return STATUS_OK;
}

const struct command new_command = {
    .name = "new",
    .usage = "NAME",
    .summary = "Starts a plugin project in a new folder.",
    .help = "The folder gets a generator in NAME.r, a program that uses it, a test, and a\n"
            "CMakeLists.txt. NAME may be a path, whose last part then names the plugin.\n",
    .run = run,
};
