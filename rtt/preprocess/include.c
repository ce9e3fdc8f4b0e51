/* #include: finds the file, then reads it or leaves it to the C compiler.
 *
 * Object Icon reads every .h file that it finds, so rtt does too, unless the header has no trace of
 * RTL and shows that it was written for a C compiler: it uses a compiler's own words, or includes a
 * system header. Object Icon could not have translated that one. */
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"
#include "rtt/preprocess/state.h"
#include "rtt/search.h"

static const char *const rtl_words[] = {
    "tended", "runerr", "type_case", "descrip", "C_integer", "C_double", "C_string", NULL,
};

static const char *const compiler_words[] = {
    "__cplusplus", "__STDC_VERSION__", "__GNUC__",      "__clang__", "_MSC_VER", "__attribute__",
    "__declspec",  "__extension__",    "__has_include", "inline",    "__inline", "__inline__",
    NULL,
};

static bool is_among(const rtt_token *token, const char *const *words)
{
    while (*words && strcmp(*words, token->name->text) != 0)
        words++;
    return *words != NULL;
}

static bool is_rtl_directive(const rtt_token *name)
{
    return name->name->role == PP_BEGDEF || name->name->role == PP_PASSTHRU ||
           name->name->role == PP_USE;
}

static bool includes_system_header(rtt_preprocessor *pp)
{
    pp_tokens *line = pp_read_line(pp);
    const rtt_token *first = line->items;
    bool is_system = line->count > 2 && first->kind == '<' &&
                     !rtt_search(pp->unit, pp_spell(pp, first + 1, first + line->count - 1), NULL);

    pp_release_list(pp, line);
    return is_system;
}

static bool is_for_compiler(rtt_preprocessor *pp, pp_file *header)
{
    bool has_rtl = false;
    bool needs_compiler = false;
    bool after_hash = false;
    bool after_dptr = false; /* as a type: it is also a member in the dbm headers */
    rtt_token token;

    if (header->reader != PP_UNEXAMINED)
        return header->reader == PP_FOR_COMPILER;

    pp_push_source(pp, header->source);
    while (!has_rtl && pp_read_raw(pp, &token)) {
        if (after_hash && token.name->role == PP_INCLUDE)
            needs_compiler |= includes_system_header(pp);
        if (token.kind == RTT_IDENTIFIER) {
            has_rtl = after_dptr || is_among(&token, rtl_words) ||
                      (after_hash && is_rtl_directive(&token));
            needs_compiler = needs_compiler || is_among(&token, compiler_words);
        }
        after_dptr = strcmp(token.name->text, "dptr") == 0;
        after_hash = pp_starts_directive(&token);
    }
    pp_pop(pp);
    header->reader = needs_compiler && !has_rtl ? PP_FOR_COMPILER : PP_FOR_RTT;
    return header->reader == PP_FOR_COMPILER;
}

pp_file *pp_open_file(rtt_preprocessor *pp, const char *path, const rtt_token *at)
{
    const char *identity = rtt_real_path(pp->unit, path);
    pp_file *file = map_get(&pp->files, identity);

    if (file)
        return file;
    file = arena_new(pp->arena, pp_file);
    file->source = rtt_read_source(pp->unit, path, rtt_location_of(at));
    map_put(&pp->files, identity, file);
    return file;
}

/* Quotes look beside every file that is being included, innermost first, before the -I directories.
 */
static const char *search(rtt_preprocessor *pp, const char *name, bool is_quoted)
{
    const char *path = NULL;

    for (pp_input *input = pp->input; is_quoted && input && !path; input = input->below)
        if (input->file)
            path = rtt_find_beside(pp->unit, name, input->file->source->name);
    return path ? path : rtt_search(pp->unit, name, NULL);
}

/* The header's name with its quotes or brackets. */
static const char *header_name(rtt_preprocessor *pp, const pp_directive *directive)
{
    const rtt_token *first = directive->next;
    const rtt_token *end = directive->end;

    if (first != end && first->kind == RTT_IDENTIFIER) {
        pp_tokens *expanded = pp_take_list(pp);

        pp_expand_all(pp, first, end - first, expanded);
        first = expanded->items;
        end = expanded->count ? first + expanded->count : first;
    }
    if (end - first == 1 && first->name->text[0] == '"' && first->name->length > 2)
        return first->name->text;
    if (end - first > 2 && first->kind == '<' && end[-1].kind == '>')
        return pp_spell(pp, first, end);
    rtt_fail(pp->unit, directive->name, "expected #include \"FILE\" or #include <FILE>");
}

static _Noreturn void report_cycle(rtt_preprocessor *pp, const rtt_token *at, const pp_input *first,
                                   const char *name)
{
    string_vector names = {0};
    struct buffer cycle = {.arena = pp->arena};

    for (const pp_input *input = pp->input; input != first->below; input = input->below)
        if (input->file)
            vector_push(pp->arena, &names, input->file->source->name);
    while (names.count > 0)
        buffer_printf(&cycle, "%s -> ", vector_pop(&names));
    rtt_fail(pp->unit, at, "#include cycle: %s%s", buffer_text(&cycle), name);
}

/* A file may include itself as long as a conditional or a #pragma once can end the recursion.
 * Without either, it is refused at once, before its second copy causes errors that would mislead.
 */
static void check_depth(rtt_preprocessor *pp, const rtt_token *at, const pp_file *file)
{
    const pp_input *earlier = pp->input;
    bool may_end = false;

    for (; earlier && earlier->file != file; earlier = earlier->below)
        may_end |= earlier->file && earlier->file->is_once;

    bool is_too_deep = pp->include_depth > PP_INCLUDE_DEPTH_LIMIT;
    if (earlier &&
        (is_too_deep || (!may_end && earlier->conditional_depth == pp->conditionals.count)))
        report_cycle(pp, at, earlier, file->source->name);
    if (is_too_deep)
        rtt_fail(pp->unit, at, "#include is nested more than %d deep", PP_INCLUDE_DEPTH_LIMIT);
}

/* The C compiler looks beside the C file, which need not be where the includer is. */
static const char *name_for_compiler(rtt_preprocessor *pp, const rtt_token *at, const char *header,
                                     const char *name, const char *path)
{
    const char *found = rtt_search(pp->unit, name, *header == '"' ? pp->unit->output_path : NULL);

    if (found && platform_same_file(found, path))
        return header;
    return rtt_header_name(pp->unit, path, rtt_location_of(at));
}

void pp_include(rtt_preprocessor *pp, pp_directive *directive)
{
    const char *header = header_name(pp, directive);
    const char *name = arena_strndup(pp->arena, header + 1, strlen(header) - 2);
    const char *path = search(pp, name, *header == '"');
    const rtt_token *at = directive->next;
    bool may_be_c = platform_has_extension(name, ".h");

    if (!path && !may_be_c)
        rtt_fail(pp->unit, at, "cannot find '%s' %sin any -I directory", name,
                 *header == '"' ? "beside this file or " : "");
    if (!path) {
        pp_pass_include(pp, at, header);
        return;
    }

    pp_file *file = pp_open_file(pp, path, at);
    if (may_be_c && !pp->in_preamble && is_for_compiler(pp, file)) {
        pp_pass_include(pp, at, name_for_compiler(pp, at, header, name, path));
    } else if (!file->is_once) {
        const char *excess = source_count(pp->arena, &pp->included, file->source->length);

        check_depth(pp, at, file);
        if (excess)
            rtt_fail(pp->unit, at, "%s", excess);
        pp_push_source(pp, file->source)->file = file;
    }
}
