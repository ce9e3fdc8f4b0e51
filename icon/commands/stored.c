/* Writes and reads stored programs and units.
 *
 * They hold source text and never instructions, so the machine can change freely while every later
 * release still runs them. The text has been preprocessed, and needs no other file. */
#include "commands/stored.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/launcher.h"
#include "platform/file.h"
#include "support/text.h"
#include "syntax/characters.h"

enum { FORMAT = 1 };

static const char *heading_of(icon_stored_kind kind)
{
    return kind == ICON_STORED_PROGRAM ? "Tenon Icon program, format " : "Tenon Icon unit, format ";
}

void icon_store(struct buffer *out, icon_stored_kind kind, icon_unit *const *units, size_t count)
{
    buffer_printf(out, "%s%d\n", heading_of(kind), FORMAT);
    for (size_t i = 0; i < count; i++) {
        const char *text = units[i]->start.at;
        size_t length = strlen(text);

        buffer_printf(out, "source %zu\n", length);
        buffer_reserve(out, length + sizeof "\nfinish\n");
        buffer_append(out, text, length);
        buffer_putc(out, '\n');
    }
    buffer_puts(out, "finish\n");
}

/* The bytes last as long as the program. */
static char *read_whole(icon_program *program, const char *path, size_t *length)
{
    char *bytes = platform_read_file(path, ICON_MAX_STORED, length);

    if (!bytes)
        icon_fatal(&program->context, ICON_NOWHERE, "cannot read %s: %s", path, strerror(errno));
    return arena_adopt(&program->context.arena, bytes);
}

/* The lines that start the interpreter come first in a program, and mean nothing here. */
static size_t launcher_length(const char *bytes)
{
    const char *at = bytes;

    while ((starts_with(at, "#!") || starts_with(at, "exec ")) && strchr(at, '\n'))
        at = strchr(at, '\n') + 1;
    return at - bytes;
}

/* On Windows, a small executable comes before even those. Any system's oix steps over it. */
static size_t stub_length(const char *bytes, size_t length)
{
    uint32_t recorded = 0;

    if (starts_with(bytes, "MZ") && length >= ICON_STUB_LENGTH_AT + sizeof recorded)
        memcpy(&recorded, bytes + ICON_STUB_LENGTH_AT, sizeof recorded);
    return recorded < length ? recorded : 0;
}

bool icon_is_stored(const char *bytes, icon_stored_kind kind)
{
    return starts_with(bytes + launcher_length(bytes), heading_of(kind));
}

/* Reads a line that is `prefix` and a number, or returns false. */
static bool take_numbered(char **at, const char *prefix, unsigned long *number)
{
    char *end;

    if (!starts_with(*at, prefix) || !icon_is_digit((*at)[strlen(prefix)]))
        return false;
    *number = strtoul(*at + strlen(prefix), &end, 10);
    if (*end != '\n')
        return false;
    *at = end + 1;
    return true;
}

string_vector icon_read_stored(icon_program *program, const char *path, icon_stored_kind kind)
{
    icon_context *context = &program->context;
    size_t length = 0;
    char *at = read_whole(program, path, &length);
    const char *end = at + length;
    string_vector texts = {0};
    unsigned long number = 0;

    at += stub_length(at, length);
    if (!icon_is_stored(at, kind))
        icon_fatal(context, ICON_NOWHERE, "%s is not a %s that Tenon's oit wrote", path,
                   kind == ICON_STORED_PROGRAM ? "program" : "unit");
    at += launcher_length(at);

    bool whole = take_numbered(&at, heading_of(kind), &number);
    if (whole && number > FORMAT)
        icon_fatal(context, ICON_NOWHERE,
                   "%s is in format %lu, and this Tenon reads up to format %d: upgrade Tenon", path,
                   number, FORMAT);
    while (whole && strcmp(at, "finish\n") != 0) {
        whole = take_numbered(&at, "source ", &number) && number < (size_t)(end - at) &&
                at[number] == '\n' && !memchr(at, '\0', number);
        if (whole) {
            at[number] = '\0';
            vector_push(&context->arena, &texts, at);
            at += number + 1;
        }
    }
    if (!whole || texts.count == 0)
        icon_fatal(context, ICON_NOWHERE, "%s is cut short or has been edited: run oit again",
                   path);
    return texts;
}
