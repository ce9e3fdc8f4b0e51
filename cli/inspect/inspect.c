/* `tenon inspect`: gathers a report on a plugin, from its file and from its manifest. */
#include <string.h>

#include "cli/inspect/dts.h"
#include "cli/inspect/pyi.h"
#include "cli/inspect/report.h"
#include "cli/inspect/source_library.h"
#include "cli/runtime.h"
#include "cli/unresolved.h"
#include "platform/path.h"
#include "runtime/loader/open.h"
#include "runtime/loader/search.h"

/* A name that starts with an underscore is the toolchain's, not the author's. */
static void find_leaks(struct arena *arena, struct report *report, const struct image *image)
{
    for (size_t i = 0; i < image->exports.count; i++) {
        const char *name = image->exports.items[i].name;

        if (name[0] != '_' && strcmp(name, MANIFEST_SYMBOL) != 0)
            vector_push(arena, &report->leaked, name);
    }
}

/* A plugin that does not load still gets a report, since that is when one is most wanted. */
static struct report examine(struct invocation *invocation, const char *name)
{
    struct arena *arena = invocation->arena;
    struct report report = {0};
    struct image image = {0};
    const char *unused;

    cli_preload_for(invocation, name);
    cli_start_runtime(invocation);
    report.library = tenon_load(name);
    if (report.library)
        report.contents = *tenon_contents_of(report.library);
    else
        report.problem = arena_strdup(arena, tenon_last_error()->message);

    report.path = search_for_library(arena, name, &unused);
    if (!report.path || image_read(arena, report.path, &image) ||
        !image_find_export(&image, MANIFEST_SYMBOL))
        cli_fail(invocation, "%s",
                 report.problem ? report.problem : "the library has just changed");

    report.linkage = linkage_of(arena, report.path, &image);
    report.causes = unresolved_causes(arena, &report.linkage.unresolved, (string_vector){0});
    find_leaks(arena, &report, &image);
    return report;
}

static int status_of(struct invocation *invocation, const struct report *report)
{
    size_t faults = 0;

    for (size_t i = 0; i < report->natives.count; i++)
        faults += report->natives.items[i].problem != NULL;
    if (!report->problem && faults == 0)
        return STATUS_OK;

    fflush(stdout);
    if (report->problem)
        cli_fail(invocation, "%s", report->problem);
    cli_fail(invocation, "%zu native %s not match %s", faults,
             faults == 1 ? "method does" : "methods do", report->path);
}

static void print_stub(struct arena *arena, const struct report *report)
{
    if (report->library)
        fputs(python_stub(arena, &report->contents, "tenon"), stdout);
}

static void print_types(struct arena *arena, const struct report *report)
{
    if (report->library)
        fputs(typescript_declarations(arena, &report->contents), stdout);
}

static int run(struct invocation *invocation)
{
    void (*print)(struct arena *, const struct report *) = report_print_text;
    const char *library = NULL;
    string_vector programs = {0};

    for (const char *word; (word = cli_take(invocation));) {
        if (strcmp(word, "--json") == 0)
            print = report_print_json;
        else if (strcmp(word, "--pyi") == 0)
            print = print_stub;
        else if (strcmp(word, "--dts") == 0)
            print = print_types;
        else if (cli_is_option(word))
            cli_other_option(invocation, word);
        else if (platform_has_extension(word, ".icn"))
            vector_push(invocation->arena, &programs, word);
        else if (library)
            cli_misuse(invocation, "'%s' is a second library, or an Icon file without .icn", word);
        else
            library = word;
    }
    if (!library)
        cli_misuse(invocation, "missing the library");
    if (is_source_library(library)) {
        if (print == print_stub || print == print_types || programs.count > 0)
            cli_misuse(invocation, "'%s' is a source library, not a plugin", library);
        return inspect_source_library(library, print == report_print_json) ? STATUS_OK
                                                                           : STATUS_FAILED;
    }

    struct report report = examine(invocation, library);
    for (size_t i = 0; report.library && i < programs.count; i++)
        report_natives(invocation, &report, programs.items[i]);
    print(invocation->arena, &report);
    return status_of(invocation, &report);
}

const struct command inspect_command = {
    .name = "inspect",
    .usage = "LIB [PROG.icn...] [--json | --pyi | --dts]",
    .summary = "Shows what a plugin offers and needs, or why it does not load.",
    .help = "It lists the plugin's ABI version, functions, handles and dependencies, and the\n"
            "symbols that it leaks or lacks. It loads the plugin, so use it on code you trust.\n"
            "For a source library (.lib, .h or .c), it lists the definitions with their help.\n"
            "\n"
            "  PROG.icn  also check this file's native methods against the plugin\n"
            "  --json    print the report as JSON\n"
            "  --pyi     print a Python stub file for the plugin instead\n"
            "  --dts     or TypeScript's declarations for it\n"
            "\n"
            "The exit status is 1 if the plugin does not load, or a native method is unbound or\n"
            "has the wrong number of parameters.\n",
    .run = run,
};
