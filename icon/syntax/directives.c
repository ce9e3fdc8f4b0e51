/* Obeys the directives that define names, read other files and describe this one. */
#include "syntax/preprocessor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"
#include "support/paths.h"

enum { MAX_LINE_NUMBER = 1000000000 };

#define refuse(preprocessor, at, ...) \
    icon_fatal((preprocessor)->context, icon_input_place(preprocessor, at), __VA_ARGS__)

void icon_expect_line_end(icon_preprocessor *preprocessor, const char *at)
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
    icon_expect_line_end(preprocessor, at);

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
        icon_append_literal(preprocessor, &value, at, end + 1);
        at = end;
    }
    while (value.length > 0 && icon_is_blank(value.bytes[value.length - 1]))
        value.length--;
    define_once(preprocessor, name, buffer_text(&value));
}

static void obey_undef(icon_preprocessor *preprocessor, const char *at)
{
    icon_define(preprocessor, take_name(preprocessor, &at), NULL);
    icon_expect_line_end(preprocessor, at);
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
    icon_preprocess_input(preprocessor, source);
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

void icon_obey_line_comment(icon_preprocessor *preprocessor, const char *at)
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
            icon_expect_line_end(preprocessor, at + strlen(names[i]));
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

void icon_obey_directive(icon_preprocessor *preprocessor, const char *at)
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

    if (icon_obey_conditional(preprocessor, name, end) || icon_is_skipping(preprocessor->input))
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
