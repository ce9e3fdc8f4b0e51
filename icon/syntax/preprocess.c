/* Copies source to the output line by line, replacing defined names. */
#include "syntax/preprocessor.h"

#include <string.h>

#include "platform/system.h"
#include "support/paths.h"
#include "support/text.h"

icon_preprocessor *icon_new_preprocessor(icon_context *context, string_vector folders)
{
    static const char predefined[][sizeof "_DYNAMIC_LOADING"] = {"_V2",
                                                                 "_OBJECT_ICON",
                                                                 "_ASCII",
                                                                 "_CO_EXPRESSIONS",
                                                                 "_LARGE_INTEGERS",
                                                                 "_PIPES",
                                                                 "_SYSTEM_FUNCTION",
                                                                 "_DYNAMIC_LOADING",
                                                                 "_TENON",
                                                                 PLATFORM_SYSTEM_SYMBOLS};
    icon_preprocessor *preprocessor = arena_new(&context->arena, icon_preprocessor);

    preprocessor->context = context;
    preprocessor->arena = &context->arena;
    preprocessor->folders = folders;
    preprocessor->macros.arena = &context->arena;
    for (size_t i = 0; i < sizeof predefined / sizeof *predefined; i++)
        icon_define(preprocessor, predefined[i], "1");
    return preprocessor;
}

void icon_define(icon_preprocessor *preprocessor, const char *name, const char *value)
{
    struct macro *macro = value ? arena_new(preprocessor->arena, struct macro) : NULL;

    if (macro)
        macro->value = value;
    map_put(&preprocessor->macros, name, macro);
}

icon_place icon_input_place(icon_preprocessor *preprocessor, const char *at)
{
    const struct input *input = preprocessor->input;
    size_t length = strcspn(input->line_start, "\n");
    size_t column = at - input->line_start;
    const char *copy = arena_printf(preprocessor->arena, "\n%.*s", (int)length, input->line_start);

    return (icon_place){input->file, copy + 1 + (column < length ? column : length), input->line};
}

bool icon_is_skipping(const struct input *input)
{
    return input->conditionals.count > 0 && vector_last(&input->conditionals).state != IN_BRANCH;
}

void icon_append_literal(icon_preprocessor *preprocessor, struct buffer *text, const char *start,
                         const char *end)
{
    bool is_string = *start == '"';
    int encoding = preprocessor->input->encoding;

    /* A string holds a byte for each character, and the lexer takes the others as UTF-8. */
    if (encoding != (is_string ? FROM_UTF8 : FROM_LATIN1)) {
        buffer_append(text, start, end - start);
        return;
    }
    for (const char *at = start; at < end;) {
        const char *character = at;
        int32_t code = is_string ? icon_take_character(&at) : (unsigned char)*at++;

        if (!is_string)
            icon_append_character(text, code);
        else if (code >= 0 && code <= UINT8_MAX)
            buffer_putc(text, (char)code);
        else
            icon_error(preprocessor->context, icon_input_place(preprocessor, character),
                       code < 0 ? "Invalid UTF-8 sequence in string literal"
                                : "Character above 255 in a string literal; use u\"...\"");
    }
}

static void check_size(icon_preprocessor *preprocessor)
{
    if (preprocessor->output.length > ICON_MAX_TEXT)
        icon_fatal(preprocessor->context,
                   icon_input_place(preprocessor, preprocessor->input->line_start),
                   "The file is larger than %d MB after preprocessing", ICON_MAX_TEXT >> 20);
}

static const char *copy_line(icon_preprocessor *preprocessor, const char *at, int depth);

static void expand(icon_preprocessor *preprocessor, struct macro *macro, int depth)
{
    if (depth > MAX_PREPROCESSOR_DEPTH)
        icon_fatal(preprocessor->context,
                   icon_input_place(preprocessor, preprocessor->input->line_start),
                   "Definitions are nested more than %d deep", MAX_PREPROCESSOR_DEPTH);
    if (++preprocessor->replacements > MAX_REPLACEMENTS)
        icon_fatal(preprocessor->context,
                   icon_input_place(preprocessor, preprocessor->input->line_start),
                   "More than %d defined names are replaced in this file", MAX_REPLACEMENTS);
    macro->expanding = true;
    copy_line(preprocessor, macro->value, depth);
    macro->expanding = false;
    check_size(preprocessor);
}

/* Copies a line of source, at depth 0, or a definition. Returns where it ends. */
static const char *copy_line(icon_preprocessor *preprocessor, const char *at, int depth)
{
    struct buffer *output = &preprocessor->output;
    const char *uncopied = at;
    int continuations = 0;

    while (!ends_directive(*at)) {
        const char *start = at;
        bool is_literal = icon_starts_literal(at);

        at = is_literal ? icon_skip_literal(at, &continuations) : icon_skip_word(at);
        if (at == start) {
            at++;
        } else if (is_literal && depth == 0) {
            buffer_append(output, uncopied, start - uncopied);
            icon_append_literal(preprocessor, output, start, at);
            uncopied = at;
        } else if (!is_literal) {
            struct macro *macro = find_macro(preprocessor, start, at);

            if (macro && !macro->expanding) {
                buffer_append(output, uncopied, start - uncopied);
                expand(preprocessor, macro, depth + 1);
                uncopied = at;
            }
        }
    }
    at += strcspn(at, "\n");
    buffer_append(output, uncopied, at - uncopied);
    preprocessor->input->line += continuations;
    return at;
}

/* A line that is left out can still hold a literal that continues on the next. */
static const char *skip_line(icon_preprocessor *preprocessor, const char *at)
{
    while (!ends_directive(*at))
        at = icon_starts_literal(at) ? icon_skip_literal(at, &preprocessor->input->line) : at + 1;
    preprocessor->needs_marker = true;
    return at + strcspn(at, "\n");
}

static void start_output_line(icon_preprocessor *preprocessor)
{
    const struct input *input = preprocessor->input;
    struct buffer *output = &preprocessor->output;

    buffer_putc(output, '\n');
    if (!preprocessor->needs_marker)
        return;
    preprocessor->needs_marker = false;
    buffer_printf(output, "#line %d \"", input->line);
    for (const char *at = input->file->path; *at; at++)
        buffer_putc(output, *at == '\n' ? '?' : *at);
    buffer_puts(output, "\"\n");
}

/* Returns where the line ends. */
static const char *process_line(icon_preprocessor *preprocessor, const char *start)
{
    const char *at = icon_skip_blanks(start);

    if (at[0] == '$' && (at[1] == '\0' || !strchr("()<>", at[1]))) {
        icon_obey_directive(preprocessor, at + 1);
    } else if (starts_with(start, "#line ")) {
        icon_obey_line_comment(preprocessor, start + strlen("#line "));
    } else if (icon_is_skipping(preprocessor->input)) {
        return skip_line(preprocessor, start);
    } else {
        start_output_line(preprocessor);
        return copy_line(preprocessor, start, 0);
    }
    preprocessor->needs_marker = true;
    return at + strcspn(at, "\n");
}

void icon_preprocess_input(icon_preprocessor *preprocessor, const struct source *source)
{
    const char *path = path_absolute(preprocessor->arena, source->name);
    struct input input = {.includer = preprocessor->input,
                          .depth = preprocessor->input ? preprocessor->input->depth + 1 : 0,
                          .path = path,
                          .file = icon_new_file(preprocessor->context, path),
                          .line = (int)source->first_line};
    const char *end = source->text + source->length;

    preprocessor->input = &input;
    preprocessor->needs_marker = true;
    for (const char *at = source->text; at < end; at++, input.line++) {
        input.line_start = at;
        at = process_line(preprocessor, at);
        if (*at == '\0' && at < end)
            icon_fatal(preprocessor->context, icon_input_place(preprocessor, at),
                       "The file holds a NUL byte; if it is UTF-16, save it as UTF-8");
        check_size(preprocessor);
    }
    if (input.conditionals.count > 0)
        icon_error(preprocessor->context, vector_last(&input.conditionals).place,
                   "Unterminated $if");
    if (preprocessor->output.length == 0)
        start_output_line(preprocessor);
    preprocessor->input = input.includer;
}

const char *icon_preprocess(icon_preprocessor *preprocessor, const struct source *source)
{
    preprocessor->input = NULL;
    preprocessor->read = (struct source_tally){1, source->length};
    preprocessor->replacements = 0;
    preprocessor->output = (struct buffer){.arena = preprocessor->arena};
    buffer_reserve(&preprocessor->output, source->length + 256);
    icon_preprocess_input(preprocessor, source);

    /* The newline that this steps over is the one that the lexer expects before a text. */
    return buffer_text(&preprocessor->output) + 1;
}
