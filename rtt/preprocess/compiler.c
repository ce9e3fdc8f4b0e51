/* Asks the C compiler's preprocessor about the macros in C headers, for conditions and for the
 * parser.
 *
 * One run lists all the macros that it has after the lines passed through so far. The list serves
 * every condition until another line is passed, and a definition is parsed only when it is used. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/compiler.h"
#include "platform/path.h"
#include "platform/process.h"
#include "rtt/preprocess/state.h"
#include "support/paths.h"
#include "support/text.h"

typedef struct {
    const char *line;
    size_t length;
    pp_macro *macro;
} listed_macro;

static const char define[] = "#define ";
static const char answer[] = "TENON_CONDITION_HOLDS";

static void add(rtt_preprocessor *pp, string_vector *command, const char *option, const char *value)
{
    vector_push(pp->arena, command, option);
    vector_push(pp->arena, command, value);
}

static const char *const *command_line(rtt_preprocessor *pp)
{
    const rtt_options *options = pp->unit->options;
    const char *root = arena_adopt(pp->arena, platform_installation_root());
    string_vector command = {0};

    if (options->compiler)
        vector_push(pp->arena, &command, options->compiler);
    else
        add_command_words(pp->arena, &command, platform_compiler(options->for_windows));
    add_command_words(pp->arena, &command, getenv("CPPFLAGS"));
    add(pp, &command, "-iquote", path_beside(pp->arena, pp->unit->output_path, "."));
    add(pp, &command, "-iquote", path_beside(pp->arena, pp->unit->path, "."));
    if (options->header_directory)
        add(pp, &command, "-I", options->header_directory);
    else if (root)
        add(pp, &command, "-I", arena_printf(pp->arena, "%s/include", root));
    for (size_t i = 0; i < options->setting_count; i++)
        if (options->settings[i].letter == 'I')
            add(pp, &command, "-I", options->settings[i].value);
        else if (options->settings[i].letter == 'c')
            vector_push(pp->arena, &command, options->settings[i].value);
    add_command_words(pp->arena, &command, "-E -dM -w -x c -");
    vector_push(pp->arena, &command, NULL);
    return command.items;
}

/* The compiler's first complaint, without the place, which is in text the author never saw. */
static const char *complaint(rtt_preprocessor *pp, const struct process *process)
{
    const char *error = strstr(process->output, "error: ");

    if (!error)
        return arena_printf(pp->arena, "%s ended with status %d", process->argv[0],
                            process->status);
    error += strlen("error: ");
    return arena_printf(pp->arena, "%.*s (rtt needs the same -I options as the C compiler)",
                        (int)strcspn(error, "\r\n"), error);
}

/* Returns the list of macros, or NULL having stored the cause. */
static const char *list_macros_after(rtt_preprocessor *pp, const char *lines, const char **failure)
{
    const char *input = arena_printf(
        pp->arena, "#if __has_include(<tenon/rtl.h>)\n#include <tenon/rtl.h>\n#endif\n%s", lines);
    struct process process = {
        .argv = command_line(pp),
        .input = input,
        .input_length = strlen(input),
        .capture_output = true,
        .capture_errors = true,
    };
    if (!platform_run(&process)) {
        *failure = arena_printf(pp->arena, "cannot run %s: %s", process.argv[0], strerror(errno));
        return NULL;
    }
    arena_adopt(pp->arena, process.output);
    *failure = process.status ? complaint(pp, &process) : NULL;
    return process.status ? NULL : process.output;
}

/* The same, after the lines that have been passed through and then `extra`. */
static const char *list_macros(rtt_preprocessor *pp, const char *extra, const char **failure)
{
    struct buffer lines = {.arena = pp->arena};

    buffer_printf(&lines, "%s%s", buffer_text(&pp->compiler.directives), extra);
    for (int i = 0; i < pp->compiler.open_conditionals; i++)
        buffer_puts(&lines, "#endif\n");
    return list_macros_after(pp, buffer_text(&lines), failure);
}

/* `line` is the first of a list, or NULL. */
static struct map index_macros(rtt_preprocessor *pp, const char *line)
{
    struct map macros = {.arena = pp->arena};

    for (size_t length; line && *line; line += length + strspn(line + length, "\r\n")) {
        length = strcspn(line, "\r\n");
        if (strncmp(line, define, strlen(define)) != 0)
            continue;

        const char *name = line + strlen(define);
        listed_macro *listed = arena_new(pp->arena, listed_macro);
        *listed = (listed_macro){line + 1, length - 1, NULL};
        map_insert(&macros, name, strcspn(name, " (\r\n"))->value = listed;
    }
    return macros;
}

bool pp_consult_compiler(rtt_preprocessor *pp)
{
    pp_compiler *compiler = &pp->compiler;

    if (!compiler->is_current)
        compiler->macros = index_macros(pp, list_macros(pp, "", &compiler->failure));
    compiler->is_current = true;
    return !compiler->failure;
}

bool rtt_is_standard_macro(rtt_preprocessor *pp, const rtt_name *name)
{
    const char *failure;

    if (!pp->compiler.standard_macros.arena)
        pp->compiler.standard_macros = index_macros(pp, list_macros_after(pp, "", &failure));
    return map_get(&pp->compiler.standard_macros, name->text) != NULL;
}

pp_macro *pp_compiler_macro(rtt_preprocessor *pp, const rtt_name *name)
{
    listed_macro *listed = map_get(&pp->compiler.macros, name->text);

    if (listed && !listed->macro) {
        pp_push_source(pp,
                       source_from_memory(pp->arena, "<C macro>", listed->line, listed->length));

        pp_tokens *line = pp_read_line(pp);
        pp_directive directive = {line->items, line->items + 1, line->items + line->count};
        listed->macro = pp_parse_macro(pp, &directive);
        listed->macro->is_predefined = true;
        for (size_t i = 0; i < listed->macro->body_length; i++)
            listed->macro->body[i].flags |= RTT_FROM_HEADER;
        pp_release_list(pp, line);
        pp_pop(pp);
    }
    return listed ? listed->macro : NULL;
}

bool pp_ask_compiler(rtt_preprocessor *pp, const rtt_token *at, const char *condition)
{
    const char *list = map_get(&pp->compiler.answers, condition);
    const char *failure;

    if (!list) {
        list = list_macros(
            pp, arena_printf(pp->arena, "#if %s\n#define %s\n#endif\n", condition, answer),
            &failure);
        if (!list)
            rtt_fail(pp->unit, at, "the C preprocessor cannot evaluate %s: %s", condition, failure);
        map_put(&pp->compiler.answers, condition, (void *)list);
    }
    return strstr(list, answer) != NULL;
}

const char *rtt_learn_header_macros(rtt_preprocessor *pp)
{
    return pp_consult_compiler(pp) ? NULL : pp->compiler.failure;
}

bool rtt_is_header_macro(rtt_preprocessor *pp, const rtt_name *name)
{
    return !name->is_left_to_compiler && pp_compiler_macro(pp, name);
}

void rtt_expand_header_macros(rtt_preprocessor *pp, const rtt_token *tokens, size_t count,
                              struct arena *arena, rtt_tokens *expansion)
{
    pp_tokens *expanded = pp_take_list(pp);

    pp->expanded = 0;
    pp->sees_c_macros = pp->expands_for_parser = true;
    pp_expand_all(pp, tokens, count, expanded);
    pp->sees_c_macros = pp->expands_for_parser = false;

    /* Any other _Pragma("...") in a macro only tunes the warnings or the code for it. */
    for (size_t i = 0; i < expanded->count; i++) {
        rtt_token token = expanded->items[i];

        if (strcmp(token.name->text, "_Pragma") == 0 && i + 3 < expanded->count &&
            token.kind == RTT_IDENTIFIER && expanded->items[i + 2].kind == RTT_STRING) {
            token.kind = RTT_PASSTHRU;
            token.name = pp_pragma_line(pp, &expanded->items[i + 2]);
            i += 3;
        }
        if (token.kind != RTT_PASSTHRU || rtt_sets_layout(token.name->text))
            vector_push(arena, expansion, token);
    }
    pp_release_list(pp, expanded);
}
