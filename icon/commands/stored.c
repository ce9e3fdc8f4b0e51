/* Writes and reads stored programs and units.
 *
 * They hold source text and never instructions, so the machine can change freely while every later
 * release still runs them. The text has been preprocessed, and needs no other file. */
#include "commands/stored.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/launcher.h"
#include "commands/pack.h"
#include "platform/file.h"
#include "support/text.h"
#include "syntax/characters.h"

/* Format 1 is a series of texts. Format 2, for programs only, is an icon_library. */
enum { PLAIN_FORMAT = 1, PACKED_FORMAT = 2 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "format 2 is little-endian");

static const char *heading_of(icon_stored_kind kind)
{
    return kind == ICON_STORED_PROGRAM ? "Tenon Icon program, format " : "Tenon Icon unit, format ";
}

static void put_part(struct buffer *out, const char *name, const void *bytes, size_t length)
{
    buffer_printf(out, "%s%zu\n", name, length);
    buffer_reserve(out, length + sizeof "\nfinish\n");
    buffer_append(out, bytes, length);
    buffer_putc(out, '\n');
}

/* Fletcher's sums, over whole 32-bit words and then the bytes that are left. */
static uint64_t sum_of(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t sum = 0, sum_of_sums = 0;

    for (uint32_t word; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        sum_of_sums += sum += word;
    }
    while (length--)
        sum_of_sums += sum += *at++;
    return sum + (sum_of_sums << 1);
}

/* The remainder is by the greatest prime that fits 32 bits. */
static unsigned long checksum(const icon_library *library)
{
    return (sum_of(library->files, library->file_count * sizeof *library->files) +
            sum_of(library->entries, library->entry_count * sizeof *library->entries) +
            sum_of(library->text, library->length)) %
           4294967291U;
}

void icon_store_unit(struct buffer *out, const icon_unit *unit)
{
    buffer_printf(out, "%s%d\n", heading_of(ICON_STORED_UNIT), PLAIN_FORMAT);
    put_part(out, "source ", unit->start.at, strlen(unit->start.at));
    buffer_puts(out, "finish\n");
}

void icon_store_program(struct buffer *out, icon_program *program)
{
    icon_library packed = icon_pack(program);

    if (packed.length > ICON_MAX_STORED)
        icon_fatal(&program->context, ICON_NOWHERE, "the program is larger than %d MB",
                   ICON_MAX_STORED >> 20);
    buffer_printf(out, "%s%d\n", heading_of(ICON_STORED_PROGRAM), PACKED_FORMAT);
    put_part(out, "files ", packed.files, packed.file_count * sizeof *packed.files);
    put_part(out, "index ", packed.entries, packed.entry_count * sizeof *packed.entries);
    put_part(out, "text ", packed.text, packed.length);
    buffer_printf(out, "sum %lu\nfinish\n", checksum(&packed));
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

struct reader {
    icon_context *context;
    const char *path;
    char *at;
    const char *end;
    unsigned long format;
};

static void require(const struct reader *reader, bool is_whole)
{
    if (!is_whole)
        icon_fatal(reader->context, ICON_NOWHERE,
                   "%s is cut short or has been edited: run oit again", reader->path);
}

static struct reader open_stored(icon_program *program, const char *path, icon_stored_kind kind)
{
    size_t length = 0;
    char *bytes = read_whole(program, path, &length);
    struct reader reader = {&program->context, path, bytes + stub_length(bytes, length),
                            bytes + length, 0};
    unsigned newest = kind == ICON_STORED_PROGRAM ? PACKED_FORMAT : PLAIN_FORMAT;

    if (!icon_is_stored(reader.at, kind))
        icon_fatal(reader.context, ICON_NOWHERE, "%s is not a %s that Tenon's oit wrote", path,
                   kind == ICON_STORED_PROGRAM ? "program" : "unit");
    reader.at += launcher_length(reader.at);
    require(&reader, take_numbered(&reader.at, heading_of(kind), &reader.format));
    if (reader.format > newest)
        icon_fatal(reader.context, ICON_NOWHERE,
                   "%s is in format %lu, and this Tenon reads up to format %u: upgrade Tenon", path,
                   reader.format, newest);
    return reader;
}

/* A line of `name` and a length, then that many bytes and a newline, which becomes a NUL. */
static char *take_part(struct reader *reader, const char *name, size_t *length)
{
    unsigned long number = 0;

    require(reader, take_numbered(&reader->at, name, &number) &&
                        number < (size_t)(reader->end - reader->at) && reader->at[number] == '\n');

    char *bytes = reader->at;
    bytes[number] = '\0';
    reader->at += number + 1;
    *length = number;
    return bytes;
}

static bool is_finished(const struct reader *reader)
{
    return strcmp(reader->at, "finish\n") == 0;
}

static string_vector take_texts(struct reader *reader)
{
    string_vector texts = {0};

    do {
        size_t length = 0;
        const char *text = take_part(reader, "source ", &length);

        require(reader, strlen(text) == length);
        vector_push(&reader->context->arena, &texts, text);
    } while (!is_finished(reader));
    return texts;
}

static bool is_start(const icon_library *library, uint32_t offset)
{
    return offset > 0 && offset < library->length;
}

static const icon_library *take_library(struct reader *reader)
{
    icon_library *library = arena_new(&reader->context->arena, icon_library);
    unsigned long sum = 0;

    library->files = (const void *)take_part(reader, "files ", &library->file_count);
    library->entries = (const void *)take_part(reader, "index ", &library->entry_count);
    library->text = take_part(reader, "text ", &library->length);
    library->file_count /= sizeof *library->files;
    library->entry_count /= sizeof *library->entries;

    bool whole = !take_numbered(&reader->at, "sum ", &sum) || sum == checksum(library);
    for (size_t i = 0; i < library->file_count; i++) {
        icon_library_file file = library->files[i];

        whole &= is_start(library, file.package) && is_start(library, file.start) &&
                 file.origin > ICON_FROM_LIBRARY && file.origin <= ICON_FROM_COMMAND;
    }
    for (size_t i = 0; i < library->entry_count; i++) {
        icon_library_entry entry = library->entries[i];

        whole &= is_start(library, entry.name) && is_start(library, entry.path) &&
                 is_start(library, entry.start) && entry.line <= INT32_MAX / 2 &&
                 entry.file < library->file_count && entry.in_order < library->entry_count;
    }
    require(reader, whole && library->text[0] == '\n' && is_finished(reader));
    return library;
}

const char *icon_read_unit(icon_program *program, const char *path)
{
    struct reader reader = open_stored(program, path, ICON_STORED_UNIT);

    return take_texts(&reader).items[0];
}

void icon_load_program(icon_program *program, const char *path)
{
    struct reader reader = open_stored(program, path, ICON_STORED_PROGRAM);

    if (reader.format == PACKED_FORMAT) {
        icon_add_stored(program, take_library(&reader));
        return;
    }

    string_vector texts = take_texts(&reader);
    for (size_t i = 0; i < texts.count; i++)
        icon_add_text(program, texts.items[i]);
}
