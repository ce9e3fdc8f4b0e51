/* Sorts the arguments of `tenon build` by the tool that they are for. */
#include "cli/build/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/compiler.h"
#include "platform/file.h"
#include "platform/path.h"
#include "support/text.h"

enum { FOR_RTT = 1, FOR_CC = 2, FOR_LINK = 4, FOR_CXX = 8, FOR_COMPILERS = FOR_CC | FOR_CXX };

/* How an option is written: by itself, with a value attached or apart, or as the start of a word.
 */
enum form { ALONE, WITH_VALUE, PREFIX };

/* The first that fits is taken. */
static const struct option {
    const char *name;
    enum form form;
    unsigned tools;
} options[] = {
    {"-I", WITH_VALUE, FOR_RTT | FOR_COMPILERS},
    {"-D", WITH_VALUE, FOR_RTT | FOR_COMPILERS},
    {"-U", WITH_VALUE, FOR_RTT | FOR_COMPILERS},
    {"-h", WITH_VALUE, FOR_RTT},
    {"-t", WITH_VALUE, FOR_RTT},
    {"-P", ALONE, FOR_RTT},
    {"-x", ALONE, 0}, /* always on */
    {"-y", ALONE, 0}, /* never needed */
    {"-L", WITH_VALUE, FOR_LINK},
    {"-l", WITH_VALUE, FOR_LINK},
    {"-Wl,", PREFIX, FOR_LINK},
    {"-static-lib", PREFIX, FOR_LINK},
    {"-rdynamic", ALONE, FOR_LINK},
    {"-r", WITH_VALUE, FOR_RTT},
    {"-isystem", WITH_VALUE, FOR_COMPILERS},
    {"-pthread", ALONE, FOR_COMPILERS},
    {"-pedantic", PREFIX, FOR_COMPILERS},
    {"-std=c++", PREFIX, FOR_CXX},
    {"-std=gnu++", PREFIX, FOR_CXX},
    {"-std=", PREFIX, FOR_CC},
    {"-w", ALONE, FOR_COMPILERS},
    {"-O", PREFIX, FOR_COMPILERS},
    {"-W", PREFIX, FOR_COMPILERS},
    {"-f", PREFIX, FOR_COMPILERS},
    {"-g", PREFIX, FOR_COMPILERS},
    {"-m", PREFIX, FOR_COMPILERS},
};

bool is_rtl(const char *path)
{
    return platform_has_extension(path, ".r");
}

bool is_cxx(const char *path)
{
    return platform_has_extension(path, ".cpp") || platform_has_extension(path, ".cc") ||
           platform_has_extension(path, ".cxx");
}

bool has_option(const string_vector *words, const char *option, const char *value)
{
    for (size_t i = 0; i < words->count; i++)
        if (starts_with(words->items[i], option) && strstr(words->items[i], value))
            return true;
    return false;
}

static bool is_source(const char *path)
{
    return is_rtl(path) || is_cxx(path) || platform_has_extension(path, ".c");
}

static bool is_linkable(const char *path)
{
    return platform_has_extension(path, ".o") || platform_has_extension(path, ".a") ||
           platform_has_extension(path, ".dll") || platform_has_extension(path, ".lib") ||
           platform_has_extension(path, PLATFORM_LIBRARY_SUFFIX) ||
           strstr(platform_base_name(path), PLATFORM_LIBRARY_SUFFIX ".");
}

static void give(struct arena *arena, struct plan *plan, unsigned tools, const char *word)
{
    if (tools & FOR_RTT)
        vector_push(arena, &plan->rtt_flags, word);
    if (tools & FOR_CC)
        vector_push(arena, &plan->cc_flags, word);
    if (tools & FOR_CXX)
        vector_push(arena, &plan->cxx_flags, word);
    if (tools & FOR_LINK)
        vector_push(arena, &plan->link_inputs, word);
}

static const char *value_of(struct invocation *invocation, const char *word, const char *name)
{
    const char *attached = word + strlen(name);

    if (*attached)
        return attached;
    return cli_require(invocation, arena_printf(invocation->arena, "the value of %s", name));
}

static void add_setting(struct arena *arena, struct plan *plan, const struct option *option,
                        const char *value)
{
    give(arena, plan, option->tools, option->name);
    give(arena, plan, option->tools, value);
    if (strcmp(option->name, "-L") == 0)
        vector_push(arena, &plan->link_folders, value);

    /* rtt needs the headers there too, to answer an #if about their macros. */
    if (strcmp(option->name, "-isystem") == 0)
        give(arena, plan, FOR_RTT, arena_printf(arena, "-I%s", value));
}

static void add_option(struct invocation *invocation, struct plan *plan, const char *word)
{
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const struct option *option = &options[i];
        size_t length = strlen(option->name);

        if (strncmp(word, option->name, length) != 0 || (option->form == ALONE && word[length]))
            continue;
        if (option->form == WITH_VALUE)
            add_setting(invocation->arena, plan, option, value_of(invocation, word, option->name));
        else
            give(invocation->arena, plan, option->tools, word);
        return;
    }
    cli_other_option(invocation, word);
}

static void add_file(struct invocation *invocation, struct plan *plan, const char *path)
{
    struct file_status status;

    if (!is_source(path) && !is_linkable(path))
        cli_misuse(invocation,
                   "'%s' is not a .r, .c, .cpp, .o, .a or " PLATFORM_LIBRARY_SUFFIX " file", path);
    if (!platform_file_status(path, &status))
        cli_fail(invocation, "cannot read %s: %s", path, strerror(errno));

    /* The tools would take these for an option, and for a file of options. */
    if (path[0] == '-' || path[0] == '@')
        path = arena_printf(invocation->arena, "./%s", path);
    vector_push(invocation->arena, is_source(path) ? &plan->sources : &plan->link_inputs, path);
}

static bool is_among(const char *path, const string_vector *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (platform_same_file(path, files->items[i]))
            return true;
    return false;
}

static void settle_output(struct invocation *invocation, struct plan *plan)
{
    const char *first = platform_base_name(plan->sources.items[0]);

    if (!plan->output)
        plan->output =
            arena_printf(invocation->arena, "%.*s%s", (int)(platform_extension(first) - first),
                         first, plan->for_windows ? ".dll" : PLATFORM_LIBRARY_SUFFIX);
    plan->for_windows |= platform_has_extension(plan->output, ".dll");
    if (is_source(plan->output) || platform_has_extension(plan->output, ".h") ||
        platform_has_extension(plan->output, ".icn"))
        cli_misuse(invocation, "the output '%s' is named like a source file", plan->output);
    if (is_among(plan->output, &plan->sources) || is_among(plan->output, &plan->link_inputs))
        cli_misuse(invocation, "the output '%s' is also an input", plan->output);
}

static void take_target(struct invocation *invocation, struct plan *plan, const char *word)
{
    const char *attached = strchr(word, '=');
    const char *system = attached ? attached + 1 : cli_require(invocation, "the value of --target");

    if (strcmp(system, "windows") != 0)
        cli_misuse(invocation, "unknown target '%s': the only one is windows", system);
    plan->for_windows = true;
}

static void take_checked(struct invocation *invocation, struct plan *plan)
{
    add_option(invocation, plan, "-DTENON_CHECKED");
    plan->checks_memory = true;
}

static void settle_wrappers(struct arena *arena, struct plan *plan)
{
    string_vector flags = {0};

    add_command_words(arena, &flags, getenv("CFLAGS"));
    plan->checks_memory |= has_option(&flags, "-fsanitize=", "address") ||
                           has_option(&plan->cc_flags, "-fsanitize=", "address");
    for (size_t i = 0; i < plan->sources.count; i++)
        plan->catches |= is_cxx(plan->sources.items[i]);

    /* The value of -l is a word of its own by now. */
    plan->catches |= has_option(&plan->link_inputs, "stdc++", "");
}

struct plan plan_read(struct invocation *invocation)
{
    struct plan plan = {.for_windows = platform_compiles_for_windows()};
    bool only_files = false;

    for (const char *word; (word = cli_take(invocation));) {
        if (only_files || !cli_is_option(word))
            add_file(invocation, &plan, word);
        else if (strcmp(word, "--") == 0)
            only_files = true;
        else if (starts_with(word, "-o"))
            plan.output = value_of(invocation, word, "-o");
        else if (strcmp(word, "--target") == 0 || starts_with(word, "--target="))
            take_target(invocation, &plan, word);
        else if (strcmp(word, "--objects") == 0)
            plan.object_folder = cli_require(invocation, "the value of --objects");
        else if (strcmp(word, "-v") == 0 || strcmp(word, "--verbose") == 0)
            plan.verbose = true;
        else if (strcmp(word, "--checked") == 0)
            take_checked(invocation, &plan);
        else
            add_option(invocation, &plan, word);
    }
    if (plan.sources.count == 0)
        cli_misuse(invocation, "missing a .r or .c file to build");
    settle_output(invocation, &plan);
    settle_wrappers(invocation->arena, &plan);
    return plan;
}
