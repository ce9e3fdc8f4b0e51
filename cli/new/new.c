/* `tenon new`: copies the installation's template project, under a name.
 *
 * In the template, @NAME@, @MODULE@ and @HOSTS@ are filled in. A line or a file's name that starts
 * with @HOST@ is only for that host. A file's .in, which hides it from linters, is dropped. */
#include <errno.h>
#include <string.h>

#include "cli/command.h"
#include "platform/file.h"
#include "platform/path.h"
#include "support/buffer.h"
#include "support/paths.h"
#include "support/text.h"
#include "support/vector.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct project {
    struct invocation *invocation;
    const char *folder, *name;
    string_vector hosts;
    string_vector template_files;
    string_vector made; /* what to remove if the project is not finished */
};

static void choose_hosts(struct project *project, const char *list)
{
    struct invocation *invocation = project->invocation;

    do {
        const char *host = arena_strndup(invocation->arena, list, strcspn(list, ","));

        if (host[strspn(host, LETTERS)] ||
            !path_is_file(arena_printf(invocation->arena, "%s/" PACKAGE_PROGRAM "/for_%s.py",
                                       cli_root(invocation), host)))
            cli_misuse(invocation, "unknown host '%s'", host);
        vector_push(invocation->arena, &project->hosts, host);
        list += strlen(host);
    } while (*list++);
}

static void read_arguments(struct project *project)
{
    struct invocation *invocation = project->invocation;
    char *folder = NULL;

    for (const char *word; (word = cli_take(invocation));) {
        if (strcmp(word, "--for") == 0)
            choose_hosts(project, cli_require(invocation, "the value of --for"));
        else if (starts_with(word, "--for="))
            choose_hosts(project, word + strlen("--for="));
        else if (cli_is_option(word))
            cli_other_option(invocation, word);
        else if (folder)
            cli_misuse(invocation, "unexpected argument '%s'", word);
        else
            folder = arena_strdup(invocation->arena, word);
    }
    if (!folder)
        cli_misuse(invocation, "missing the project's name");
    for (size_t end = strlen(folder); end > 1 && !*platform_base_name(folder);)
        folder[--end] = '\0';
    project->folder = folder;
    project->name = platform_base_name(folder);
    if (project->hosts.count == 0) {
        vector_push(invocation->arena, &project->hosts, "python");
        vector_push(invocation->arena, &project->hosts, "lua");
        vector_push(invocation->arena, &project->hosts, "sqlite");
    }
}

/* The name goes into CMake, Icon and shell text as it stands, and `tenon package` must take it. */
static void check_name(struct invocation *invocation, const char *name)
{
    enum { LONGEST = 64 };
    bool is_fit = strspn(name, LETTERS) && !name[strspn(name, LETTERS "0123456789_-")] &&
                  strlen(name) <= LONGEST;

    for (const char *joint = name; (joint = strpbrk(joint, "_-"));)
        is_fit &= strcspn(++joint, "_-") > 0;
    if (!is_fit)
        cli_misuse(invocation,
                   "'%s' cannot be a project's name: start with a letter, and use up to %d ASCII "
                   "letters and digits, with _ or - between them",
                   name, LONGEST);
}

/* Writes what @word@ stands for. Returns false if it is a host that was not chosen. */
static bool put_word(const struct project *project, const char *word, struct buffer *filled)
{
    bool is_chosen = false;

    if (strcmp(word, "NAME") == 0)
        buffer_puts(filled, project->name);
    for (const char *next = project->name; strcmp(word, "MODULE") == 0 && *next; next++)
        buffer_putc(filled, *next == '-' ? '_' : *next);
    for (size_t i = 0; i < project->hosts.count; i++) {
        if (strcmp(word, "HOSTS") == 0)
            buffer_printf(filled, "%s\"%s\"", i ? ", " : "", project->hosts.items[i]);
        is_chosen |= strcmp(word, project->hosts.items[i]) == 0;
    }
    return is_chosen || *word <= 'Z';
}

static const char *fill_in(const struct project *project, const char *text)
{
    struct buffer filled = {.arena = project->invocation->arena};

    for (const char *gap; (gap = strchr(text, '@'));) {
        const char *word = arena_strndup(filled.arena, gap + 1, strcspn(gap + 1, "@"));

        buffer_append(&filled, text, (size_t)(gap - text));
        text = gap + strlen(word) + 2;
        if (!put_word(project, word, &filled))
            text = strchr(text, '\n') ? strchr(text, '\n') + 1 : "";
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
    const char *name = fill_in(project, file);
    size_t length = strlen(name) - (platform_has_extension(name, ".in") ? strlen(".in") : 0);

    if (length == 0)
        return;

    const char *to = arena_printf(arena, "%s/%.*s", project->folder, (int)length, name);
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
    struct project project = {.invocation = invocation};

    read_arguments(&project);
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
    .usage = "NAME [--for HOST,...]",
    .summary = "Starts a plugin project in a new folder.",
    .help = "The folder gets a generator in NAME.r, a program that uses it, a test, and a\n"
            "CMakeLists.txt. NAME may be a path, whose last part then names the plugin.\n"
            "\n"
            "  --for HOST,...  what `tenon package` is to make, each with a test; by default,\n"
            "                  python,lua,sqlite\n",
    .run = run,
};
