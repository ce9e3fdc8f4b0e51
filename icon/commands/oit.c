/* oit: checks an Object Icon program, and writes a file that runs it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/launcher.h"
#include "commands/oit_options.h"
#include "commands/parts.h"
#include "commands/sources.h"
#include "commands/stored.h"
#include "platform/file.h"
#include "platform/path.h"
#include "support/paths.h"
#include "support/status.h"

struct job {
    int argc;
    char **argv;
    struct oit_options options;
    icon_sources sources;
    const char *written; /* the program's absolute path */
    int failure_status;
};

/* In the current folder, wherever the source is. */
static const char *output_for(const struct job *job, const char *path, const char *suffix)
{
    const char *name = strcmp(path, "-") == 0 ? "stdin" : platform_base_name(path);

    if (job->options.output)
        return job->options.output;
    return arena_printf(&job->sources.program->context.arena, "%.*s%s",
                        (int)(platform_extension(name) - name), name, suffix);
}

static void stop_unless_clean(const struct job *job)
{
    icon_context *context = &job->sources.program->context;

    if (context->diagnostics.errors > 0)
        diag_stop(&context->diagnostics);
    if (context->diagnostics.warnings > 0 && job->options.warnings_fail)
        icon_fatal(context, ICON_NOWHERE, "there were warnings, and -W makes them fail");
}

static void write_output(const struct job *job, const char *path, const struct buffer *contents,
                         enum file_mode mode)
{
    icon_context *context = &job->sources.program->context;
    bool is_source = platform_has_extension(path, ".icn");

    for (size_t i = 0; i < job->options.files.count; i++)
        is_source |= platform_same_file(path, job->options.files.items[i]);
    if (is_source)
        icon_fatal(context, ICON_NOWHERE, "%s is a source file's name; choose another with -o",
                   path);
    if (!platform_replace_file(path, contents->bytes, contents->length, mode))
        icon_fatal(context, ICON_NOWHERE, "cannot write %s: %s", path, strerror(errno));
}

static const char *find_interpreter(icon_context *context)
{
    const char *chosen = getenv("OIX");

    if (chosen && *chosen)
        return path_absolute(&context->arena, chosen);

    const char *oit = arena_adopt(&context->arena, platform_executable_path());
    if (!oit)
        icon_fatal(context, ICON_NOWHERE, "cannot tell where Tenon is installed: %s",
                   strerror(errno));
    return path_beside(&context->arena, oit, "oix" PLATFORM_PROGRAM_SUFFIX);
}

static void supply_main(icon_program *program)
{
    static const char text[] = "\n#line 1 \"main.icn\"\nprocedure main() end";

    icon_add_text(program, text + 1);
}

static void list_files(const icon_sources *sources)
{
    for (size_t i = 0; i < sources->loaded.count; i++) {
        const icon_loaded_file *file = &sources->loaded.items[i];

        if (file->unit->origin == ICON_BORROWED)
            fprintf(stderr, "%s, for %s\n", file->path, file->unit->globals.items[0]->full_name);
        else
            fprintf(stderr, "%s\n", file->path);
    }
}

static void link_program(struct job *job)
{
    icon_program *program = job->sources.program;
    struct buffer out = {.arena = &program->context.arena};

    for (size_t i = 0; i < job->options.files.count; i++)
        icon_load_file(&job->sources, job->options.files.items[i], ICON_FROM_COMMAND);
    icon_link_files(&job->sources, 0);
    if (job->options.supply_main && !icon_find_global(program, "main", strlen("main")))
        supply_main(program);
    icon_require_main(program);
    stop_unless_clean(job);
    if (job->options.list_files)
        list_files(&job->sources);

    const char *path = output_for(job, job->options.files.items[0], PLATFORM_PROGRAM_SUFFIX);
    if (!*platform_extension(path) && strcmp(path, PLATFORM_NULL_FILE) != 0)
        path = arena_printf(out.arena, "%s" PLATFORM_PROGRAM_SUFFIX, path);
    icon_write_launcher(&program->context, find_interpreter(&program->context), &out);
    icon_store_program(&out, program);
    write_output(job, path, &out, FILE_MODE_PROGRAM);
    job->written = path_absolute(out.arena, path);
}

static void translate(struct job *job, const char *path)
{
    icon_unit *unit = icon_parse_file(&job->sources, path, ICON_FROM_COMMAND);
    struct buffer out = {.arena = &job->sources.program->context.arena};

    stop_unless_clean(job);
    if (platform_has_extension(path, ".u"))
        return;
    icon_store_unit(&out, unit);
    write_output(job, output_for(job, path, ".u"), &out, FILE_MODE_DATA);
}

static void run_job(icon_program *program, void *data)
{
    struct job *job = data;
    const struct oit_options *options = &job->options;

    job->options = oit_read_options(&program->context, job->argc, job->argv);
    job->failure_status = STATUS_FAILED;
    job->sources = (icon_sources){.program = program,
                                  .definitions = options->definitions,
                                  .borrows_all = options->invocable_all};
    switch (options->task) {
    case OIT_LINK:
        link_program(job);
        break;
    case OIT_TRANSLATE:
        for (size_t i = 0; i < options->files.count; i++)
            translate(job, options->files.items[i]);
        break;
    case OIT_PREPROCESS:
        for (size_t i = 0; i < options->files.count; i++)
            puts(icon_read_text(&job->sources, options->files.items[i]));
        break;
    case OIT_SHOW_VERSION:
        fputs("oit (Tenon) " TENON_VERSION "\n", options->version_on_stdout ? stdout : stderr);
        break;
    case OIT_SHOW_HELP:
        fputs(oit_usage, stdout);
        break;
    }
}

int main(int argc, char **argv)
{
    struct job job = {.argc = argc, .argv = argv, .failure_status = STATUS_MISUSED};
    icon_program *program =
        icon_new_program("oit", ICON_WARNING, icon_find_builtin, &icon_standard_library);
    bool succeeded = program && icon_attempt(program, run_job, &job);

    /* The program is already linked, so -x runs it here rather than from its file. */
    if (succeeded && job.written && job.options.program_arguments)
        return icon_run_main(ICON_STANDARD_PARTS, program, job.written,
                             job.options.program_argument_count, job.options.program_arguments);

    int status = succeeded ? status_of_output("oit") : job.failure_status;
    icon_free_program(program);
    return status;
}
