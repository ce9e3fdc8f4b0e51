/* Runs the passes over one file. */
#include "rtt/driver/translate.h"

#include <errno.h>
#include <string.h>

#include "platform/path.h"
#include "rtt/emit/generate.h"
#include "rtt/library/link.h"
#include "rtt/output.h"
#include "rtt/preprocess/preprocess.h"
#include "rtt/search.h"

static void name_files(rtt_unit *unit, const char *name)
{
    const char *extension = platform_extension(name);
    const char *stem = arena_strndup(unit->arena, name, extension - name);
    bool is_input = strcmp(name, "-") == 0;

    if (*extension && !platform_has_extension(name, ".r"))
        rtt_fail(unit, NULL, "'%s' is not an RTL source: its name must end in .r", name);
    unit->path = is_input || *extension ? name : arena_printf(unit->arena, "%s.r", stem);
    unit->output_path = unit->options->output;
    if (!unit->output_path)
        unit->output_path = arena_printf(unit->arena, "%s.c", is_input ? "stdin" : stem);
}

static const struct source *read_source(rtt_unit *unit)
{
    if (strcmp(unit->path, "-") != 0)
        return rtt_read_source(unit, unit->path, NOWHERE);

    const struct source *source = source_from_stream(unit->arena, "stdin", stdin);
    if (!source)
        rtt_fail(unit, NULL, "cannot read standard input: %s", source_problem(unit->arena, errno));
    return source;
}

static void translate(rtt_unit *unit, void *name)
{
    const rtt_options *options = unit->options;

    name_files(unit, name);

    const struct source *source = read_source(unit);
    rtt_output *output =
        rtt_start_output(unit, options->preprocess_only ? options->output : unit->output_path);
    rtt_preprocessor *preprocessor = rtt_preprocess(unit, rtt_resolve_uses(unit, source));

    if (options->preprocess_only)
        rtt_print_tokens(preprocessor, &output->text);
    else
        rtt_generate(unit, preprocessor, output);
    rtt_finish_output(output);
}

bool rtt_translate_file(const rtt_options *options, const char *name)
{
    return rtt_with_unit(options, "rtt", stderr, translate, (void *)name);
}
