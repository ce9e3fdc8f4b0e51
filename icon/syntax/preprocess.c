/* The preprocessor copies source to its output line by line, obeying directives and replacing
 * defined names.
 *
 * Each line of output keeps the file and number of its source: where the two would part, a #line
 * comes first. Literals leave in one encoding, so the lexer knows nothing of $encoding. */
#include "syntax/preprocess.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"
#include "platform/system.h"
#include "support/paths.h"
#include "support/text.h"
#include "syntax/characters.h"
#include "syntax/report.h"

enum { MAX_PREPROCESSOR_DEPTH = 200 }; /* of includes, of definitions, and of brackets in a $if */
enum { MAX_REPLACEMENTS = 4000000 };

struct macro {
    const char *value;
    bool expanding;
};

struct conditional {
    icon_place place;
    enum { SEEKING_BRANCH, IN_BRANCH, PAST_BRANCH } state;
    bool seen_else;
};

struct input {
    struct input *includer;
    int depth;
    const char *path;
    const icon_file *file; /* $line changes these two */
    int line;
    const char *line_start;
    enum { AS_WRITTEN, FROM_UTF8, FROM_LATIN1 } encoding;
    VECTOR(struct conditional) conditionals;
};

struct icon_preprocessor {
    icon_context *context;
    struct arena *arena;
    string_vector folders;
    struct map macros;
    struct input *input;
    struct source_tally read;
    size_t replacements;
    struct buffer output;
    bool needs_marker; /* the output's line numbers no longer follow the input's */
};

static bool ends_directive(char c)
{
    return c == '\n' || c == '#' || c == '\0';
}

/* NULL unless the text from `name` to `end` is defined. */
static struct macro *find_macro(const icon_preprocessor *preprocessor, const char *name,
                                const char *end)
{
    const struct map_entry *entry = map_find(&preprocessor->macros, name, end - name);

    return entry ? entry->value : NULL;
}

static void preprocess_input(icon_preprocessor *preprocessor, const struct source *source);
static icon_place input_place(icon_preprocessor *preprocessor, const char *at);
static bool is_skipping(const struct input *input);
static void append_literal(icon_preprocessor *preprocessor, struct buffer *text, const char *start,
                           const char *end);
static void expect_line_end(icon_preprocessor *preprocessor, const char *at);

/* $if, $elsif, $else and $endif. */

struct condition {
    icon_preprocessor *preprocessor;
    const char *at;
    int depth;
};

static _Noreturn void refuse(const struct condition *condition, const char *message)
{
    icon_fatal(condition->preprocessor->context,
               input_place(condition->preprocessor, condition->at), "$if/$elsif: %s", message);
}

static bool skip(struct condition *condition, char mark)
{
    condition->at = icon_skip_blanks(condition->at);
    if (*condition->at != mark)
        return false;
    condition->at++;
    return true;
}

static bool any_of(struct condition *condition);

static bool term(struct condition *condition)
{
    bool negated = false;
    bool value;

    while (skip(condition, '~'))
        negated = !negated;
    if (skip(condition, '(')) {
        if (++condition->depth > MAX_PREPROCESSOR_DEPTH)
            refuse(condition, "Too many nested parentheses");
        value = any_of(condition);
        condition->depth--;
        if (!skip(condition, ')'))
            refuse(condition, "')' expected");
    } else {
        const char *name = condition->at;

        if (!icon_starts_word(*name))
            refuse(condition, "Identifier expected");
        condition->at = icon_skip_word(name);
        value = find_macro(condition->preprocessor, name, condition->at) != NULL;
    }
    return value != negated;
}

static bool all_of(struct condition *condition)
{
    bool value = term(condition);

    while (skip(condition, '&'))
        value &= term(condition);
    return value;
}

static bool any_of(struct condition *condition)
{
    bool value = all_of(condition);

    while (skip(condition, '|'))
        value |= all_of(condition);
    return value;
}

static bool holds(icon_preprocessor *preprocessor, const char *at)
{
    struct condition condition = {preprocessor, at, 0};
    bool value = any_of(&condition);

    expect_line_end(preprocessor, condition.at);
    return value;
}

static void open_conditional(icon_preprocessor *preprocessor, const char *at)
{
    struct input *input = preprocessor->input;
    struct conditional opened = {input_place(preprocessor, icon_skip_blanks(input->line_start)),
                                 PAST_BRANCH, false};

    if (!is_skipping(input))
        opened.state = holds(preprocessor, at) ? IN_BRANCH : SEEKING_BRANCH;
    vector_push(preprocessor->arena, &input->conditionals, opened);
}

/* False if the directive is none of those. */
static bool obey_conditional(icon_preprocessor *preprocessor, const char *name, const char *at)
{
    struct input *input = preprocessor->input;
    bool is_else = strcmp(name, "else") == 0;
    bool is_endif = strcmp(name, "endif") == 0;

    /* In text that is left out, Icon 9's $ifdef and $ifndef must still pair with their $endif. */
    if (strcmp(name, "if") == 0 || (is_skipping(input) && strncmp(name, "if", 2) == 0)) {
        open_conditional(preprocessor, at);
        return true;
    }
    if (!is_else && !is_endif && strcmp(name, "elsif") != 0)
        return false;

    struct conditional *open =
        input->conditionals.count ? &vector_last(&input->conditionals) : NULL;
    if (!open || (open->seen_else && !is_endif))
        icon_fatal(preprocessor->context, input_place(preprocessor, at - strlen(name)),
                   "Unexpected $%s", name);
    if (is_else || is_endif)
        expect_line_end(preprocessor, at);
    open->seen_else = is_else;
    if (is_endif)
        input->conditionals.count--;
    else if (open->state != SEEKING_BRANCH)
        open->state = PAST_BRANCH;
    else if (is_else || holds(preprocessor, at))
        open->state = IN_BRANCH;
    return true;
}

/* The directives that define names, read other files and describe this one. */

enum { MAX_LINE_NUMBER = 1000000000 };

#define refuse(preprocessor, at, ...) \
    icon_fatal((preprocessor)->context, input_place(preprocessor, at), __VA_ARGS__)

static void expect_line_end(icon_preprocessor *preprocessor, const char *at)
{
    at = icon_skip_blanks(at);
    if (!ends_directive(*at))
        refuse(preprocessor, at, "Extraneous characters after the directive");
}

static const char *take_name(icon_preprocessor *preprocessor, const char **at)
{
    const char *start = icon_skip_blanks(*at);

    if (!icon_starts_word(*start))
        refuse(preprocessor, start, "Missing name in the directive");
    *at = icon_skip_word(start);
    return arena_strndup(preprocessor->arena, start, *at - start);
}

/* A word, or any text in double quotes. NULL if it is neither. */
static const char *find_file_name(icon_preprocessor *preprocessor, const char **at)
{
    const char *start = icon_skip_blanks(*at);
    bool quoted = *start == '"';
    const char *end = quoted ? start + 1 + strcspn(start + 1, "\"\n") : icon_skip_word(start);

    if (end == start + quoted || (quoted && *end != '"'))
        return NULL;
    *at = end + quoted;
    return arena_strndup(preprocessor->arena, start + quoted, end - start - quoted);
}

/* The path of the file that the rest of the line names. */
static const char *take_path(icon_preprocessor *preprocessor, const char *at)
{
    const char *start = icon_skip_blanks(at);
    const char *name = find_file_name(preprocessor, &at);
    const char *includer = preprocessor->input->path;

    if (!name)
        refuse(preprocessor, start, "Invalid file name; write it in double quotes");
    expect_line_end(preprocessor, at);

    const char *path = path_beside(preprocessor->arena, includer, name);
    if (!path_is_file(path))
        path = name;
    for (size_t i = 0; !path_is_file(path); i++) {
        if (i == preprocessor->folders.count)
            refuse(preprocessor, start,
                   "Cannot find \"%s\" beside this file, in the current folder or on OI_INCL",
                   name);
        path = arena_printf(preprocessor->arena, "%s/%s", preprocessor->folders.items[i], name);
    }
    return path;
}

static void define_once(icon_preprocessor *preprocessor, const char *name, const char *value)
{
    const struct macro *earlier = map_get(&preprocessor->macros, name);

    if (earlier && strcmp(earlier->value, value) != 0)
        refuse(preprocessor, icon_skip_blanks(preprocessor->input->line_start),
               "Value redefined: %s; $undef it first", name);
    icon_define(preprocessor, name, value);
}

static void obey_define(icon_preprocessor *preprocessor, const char *at)
{
    const char *name = take_name(preprocessor, &at);
    struct buffer value = {.arena = preprocessor->arena};

    if (*at == '(')
        refuse(preprocessor, at, "$define: \"(\" after name requires preceding space");
    for (at = icon_skip_blanks(at); !ends_directive(*at); at++) {
        if (!icon_starts_literal(at)) {
            buffer_putc(&value, *at);
            continue;
        }

        int continuations = 0;
        const char *quote = at + (*at == 'u');
        const char *end = icon_literal_end(quote, &continuations);
        if (*end != *quote || continuations > 0)
            refuse(preprocessor, at, "$define: Unterminated literal");
        append_literal(preprocessor, &value, at, end + 1);
        at = end;
    }
    while (value.length > 0 && icon_is_blank(value.bytes[value.length - 1]))
        value.length--;
    define_once(preprocessor, name, buffer_text(&value));
}

static void obey_undef(icon_preprocessor *preprocessor, const char *at)
{
    icon_define(preprocessor, take_name(preprocessor, &at), NULL);
    expect_line_end(preprocessor, at);
}

/* Refuses a file that could not be read, or that is one too many. */
static void check_read(icon_preprocessor *preprocessor, const char *at, const char *path,
                       bool was_read, size_t length)
{
    const char *problem = was_read ? source_count(preprocessor->arena, &preprocessor->read, length)
                                   : source_problem(preprocessor->arena, errno);

    if (problem)
        refuse(preprocessor, icon_skip_blanks(at), "Cannot read %s: %s", path, problem);
}

static void obey_include(icon_preprocessor *preprocessor, const char *at)
{
    const char *path = path_absolute(preprocessor->arena, take_path(preprocessor, at));

    at = icon_skip_blanks(at);
    if (preprocessor->input->depth == MAX_PREPROCESSOR_DEPTH)
        refuse(preprocessor, at, "Includes are nested more than %d deep", MAX_PREPROCESSOR_DEPTH);
    for (const struct input *open = preprocessor->input; open; open = open->includer)
        if (strcmp(open->path, path) == 0)
            refuse(preprocessor, at, "Circular include: %s", platform_base_name(path));

    const struct source *source = source_read(preprocessor->arena, path);
    check_read(preprocessor, at, path, source, source ? source->length : 0);
    preprocess_input(preprocessor, source);
}

static void put_escaped(struct buffer *literal, unsigned char byte)
{
    static const char digits[] = "0123456789abcdef";

    if (byte < ' ' || byte == '"' || byte == '\\')
        buffer_append(literal, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
    else
        buffer_putc(literal, (char)byte);
}

/* The file is data, so its bytes are kept exactly. */
static void load_literal(icon_preprocessor *preprocessor, const char *at, const char *opening)
{
    const char *name = take_name(preprocessor, &at);
    const char *path = take_path(preprocessor, at);
    struct buffer value = {.arena = preprocessor->arena};
    size_t length = 0;
    char *bytes =
        arena_adopt(preprocessor->arena, platform_read_file(path, SOURCE_SIZE_LIMIT, &length));

    check_read(preprocessor, at, path, bytes, length);
    buffer_puts(&value, opening);
    for (size_t i = 0; i < length && value.length <= ICON_MAX_TEXT; i++)
        put_escaped(&value, bytes[i]);
    if (value.length > ICON_MAX_TEXT)
        refuse(preprocessor, icon_skip_blanks(at), "As a literal, %s is larger than %d MB", path,
               ICON_MAX_TEXT >> 20);
    buffer_putc(&value, '"');
    define_once(preprocessor, name, buffer_text(&value));
}

static void obey_load(icon_preprocessor *preprocessor, const char *at)
{
    load_literal(preprocessor, at, "\"");
}

static void obey_uload(icon_preprocessor *preprocessor, const char *at)
{
    load_literal(preprocessor, at, "u\"");
}

/* Returns whether the rest of the line is a number and, if anything more, a file's name. */
static bool renumber(icon_preprocessor *preprocessor, const char *at)
{
    char *digits_end;

    at = icon_skip_blanks(at);
    if (!icon_is_digit(*at))
        return false;

    long line = strtol(at, &digits_end, 10);
    at = digits_end;
    const char *name = find_file_name(preprocessor, &at);
    if (line > MAX_LINE_NUMBER || !ends_directive(*icon_skip_blanks(at)))
        return false;
    preprocessor->input->line = (int)line - 1;
    if (name)
        preprocessor->input->file = icon_new_file(preprocessor->context, name);
    return true;
}

static void obey_line(icon_preprocessor *preprocessor, const char *at)
{
    if (!renumber(preprocessor, at))
        refuse(preprocessor, icon_skip_blanks(at),
               "$line: Expected a line number, and perhaps a file name in double quotes");
}

/* `at` is just past the # of a #line. */
static void obey_line_comment(icon_preprocessor *preprocessor, const char *at)
{
    renumber(preprocessor, at);
}

static void obey_encoding(icon_preprocessor *preprocessor, const char *at)
{
    static const char names[][sizeof "ISO-8859-1"] = {
        [AS_WRITTEN] = "ASCII", [FROM_UTF8] = "UTF-8", [FROM_LATIN1] = "ISO-8859-1"};

    at = icon_skip_blanks(at);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncmp(at, names[i], strlen(names[i])) == 0) {
            preprocessor->input->encoding = i;
            expect_line_end(preprocessor, at + strlen(names[i]));
            return;
        }
    }
    refuse(preprocessor, at, "$encoding: Expected ASCII, UTF-8 or ISO-8859-1");
}

static void obey_error(icon_preprocessor *preprocessor, const char *at)
{
    at = icon_skip_blanks(at);
    refuse(preprocessor, at, "Explicit $error: %.*s", (int)strcspn(at, "#\n"), at);
}

/* `at` is just past the $. */
static void obey_directive(icon_preprocessor *preprocessor, const char *at)
{
    static const struct {
        const char *name;
        void (*obey)(icon_preprocessor *, const char *at);
    } directives[] = {{"define", obey_define},     {"undef", obey_undef}, {"include", obey_include},
                      {"load", obey_load},         {"uload", obey_uload}, {"line", obey_line},
                      {"encoding", obey_encoding}, {"error", obey_error}};
    const char *start = icon_skip_blanks(at);
    const char *end = icon_skip_word(start);
    const char *name = arena_strndup(preprocessor->arena, start, end - start);

    if (obey_conditional(preprocessor, name, end) || is_skipping(preprocessor->input))
        return;
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
        if (strcmp(name, directives[i].name) == 0) {
            directives[i].obey(preprocessor, end);
            return;
        }
    }
    refuse(preprocessor, start, "Invalid preprocessing directive: %s%s", name,
           strncmp(name, "if", 2) == 0 ? "; write $if NAME or $if ~NAME" : "");
}

/* The text between directives. */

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

static icon_place input_place(icon_preprocessor *preprocessor, const char *at)
{
    const struct input *input = preprocessor->input;
    size_t length = strcspn(input->line_start, "\n");
    size_t column = at - input->line_start;
    const char *copy = arena_printf(preprocessor->arena, "\n%.*s", (int)length, input->line_start);

    return (icon_place){input->file, copy + 1 + (column < length ? column : length), input->line};
}

static bool is_skipping(const struct input *input)
{
    return input->conditionals.count > 0 && vector_last(&input->conditionals).state != IN_BRANCH;
}

/* Appends the literal from `start` to `end`, in the one encoding that the lexer knows. */
static void append_literal(icon_preprocessor *preprocessor, struct buffer *text, const char *start,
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
            icon_error(preprocessor->context, input_place(preprocessor, character),
                       code < 0 ? "Invalid UTF-8 sequence in string literal"
                                : "Character above 255 in a string literal; use u\"...\"");
    }
}

static void check_size(icon_preprocessor *preprocessor)
{
    if (preprocessor->output.length > ICON_MAX_TEXT)
        icon_fatal(preprocessor->context,
                   input_place(preprocessor, preprocessor->input->line_start),
                   "The file is larger than %d MB after preprocessing", ICON_MAX_TEXT >> 20);
}

static const char *copy_line(icon_preprocessor *preprocessor, const char *at, int depth);

static void expand(icon_preprocessor *preprocessor, struct macro *macro, int depth)
{
    if (depth > MAX_PREPROCESSOR_DEPTH)
        icon_fatal(preprocessor->context,
                   input_place(preprocessor, preprocessor->input->line_start),
                   "Definitions are nested more than %d deep", MAX_PREPROCESSOR_DEPTH);
    if (++preprocessor->replacements > MAX_REPLACEMENTS)
        icon_fatal(preprocessor->context,
                   input_place(preprocessor, preprocessor->input->line_start),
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
            append_literal(preprocessor, output, start, at);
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
        obey_directive(preprocessor, at + 1);
    } else if (starts_with(start, "#line ")) {
        obey_line_comment(preprocessor, start + strlen("#line "));
    } else if (is_skipping(preprocessor->input)) {
        return skip_line(preprocessor, start);
    } else {
        start_output_line(preprocessor);
        return copy_line(preprocessor, start, 0);
    }
    preprocessor->needs_marker = true;
    return at + strcspn(at, "\n");
}

static void preprocess_input(icon_preprocessor *preprocessor, const struct source *source)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): check_read() has refused NULL. */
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
            icon_fatal(preprocessor->context, input_place(preprocessor, at),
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
    preprocess_input(preprocessor, source);

    /* The newline that this steps over is the one that the lexer expects before a text. */
    return buffer_text(&preprocessor->output) + 1;
}
