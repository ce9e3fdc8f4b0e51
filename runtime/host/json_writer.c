/* Writes a value as JSON, for hosts whose nested values are that. */
#include <math.h>
#include <stdio.h>

#include "runtime/host/entry.h"
#include "runtime/values/image.h"
#include "runtime/values/text.h"

/* A structure that has been opened, and not yet closed. */
struct level {
    const tenon_shape *shape;
    struct level *outer;
    struct descrip structure;
    tenon_walk walk;
    word depth, n_written;
};

struct writer {
    struct descrip value, text;
    size_t limit;
    struct level *level;
};

static void write_word(struct writer *writer, const char *word)
{
    tenon_append_bytes(&writer->text, word, (intptr_t)strlen(word));
}

static struct descrip spelling_of(struct descrip value)
{
    if (value.dword == D_Real && !isfinite(RealVal(value)))
        host_refuse(205, "a real that is not finite has no form in JSON");
    if (!host_spell(&value))
        host_refuse(123, "a value of type %s has no form in JSON", tenon_type_name(&value));
    return value;
}

static void write_string(struct writer *writer, struct descrip string)
{
    const char *plain = StrLoc(string), *end = plain + StrLen(string);

    if (!tenon_is_utf8(plain, StrLen(string)))
        host_refuse(205, "bytes that are not valid UTF-8 have no form in JSON");
    write_word(writer, "\"");
    for (const char *next = plain; next < end; next++) {
        char escape[8] = {'\\', *next};

        if ((unsigned char)*next < ' ')
            snprintf(escape, sizeof escape, "\\u%04x", *next);
        else if (*next != '"' && *next != '\\')
            continue;
        tenon_append_bytes(&writer->text, plain, next - plain);
        write_word(writer, escape);
        plain = next + 1;
    }
    tenon_append_bytes(&writer->text, plain, end - plain);
    write_word(writer, "\"");
}

static void write_key(struct writer *writer, struct descrip key)
{
    struct descrip name = spelling_of(key);

    if (!IsString(key) && tenon_table_lookup(&writer->level->structure, &name))
        host_refuse(205, "two keys are both \"%.*s\" in JSON", StrF(name));
    write_string(writer, name);
    write_word(writer, ":");
}

static bool is_object(struct descrip structure)
{
    return structure.dword == D_Table || structure.dword == D_Record;
}

static void open_structure(struct writer *writer, struct descrip structure)
{
    struct level *outer = writer->level,
                 *level = tenon_allocate(&tenon_opaque_shape, sizeof *level);

    *level = (struct level){level->shape, outer, structure, .depth = outer ? outer->depth + 1 : 0};
    if (level->depth >= TENON_MAX_NESTING)
        host_refuse(311, "a value that is cyclic, or nests more than %d deep, has no form in JSON",
                    TENON_MAX_NESTING);
    writer->level = level;
    write_word(writer, is_object(structure) ? "{" : "[");
}

static void write_part(struct writer *writer, struct descrip part)
{
    /* Shared parts are written again each time, so a small structure can make endless text. */
    if ((size_t)StrLen(writer->text) > writer->limit)
        host_refuse(205, "the JSON would be longer than %.0f bytes", (double)writer->limit);

    if (tenon_is_structure(part)) {
        open_structure(writer, part);
    } else if (tenon_is_flag(&part)) {
        write_word(writer, part.dword == D_Yes ? "true" : tenon_is_false(part) ? "false" : "null");
    } else if (tenon_is_int_or_real(&part)) {
        part = spelling_of(part);
        tenon_append_bytes(&writer->text, StrLoc(part), StrLen(part));
    } else {
        write_string(writer, spelling_of(part));
    }
}

static void write_whole(void *data)
{
    struct writer *writer = data;
    struct descrip key, part;

    write_part(writer, writer->value);
    for (struct level *level; (level = writer->level);) {
        if (!tenon_next_part(level->structure, &level->walk, &key, &part)) {
            write_word(writer, is_object(level->structure) ? "}" : "]");
            writer->level = level->outer;
            continue;
        }
        if (level->n_written++ > 0)
            write_word(writer, ",");
        if (is_object(level->structure))
            write_key(writer, key);
        write_part(writer, level->structure.dword == D_Set ? key : part);
    }
}

bool tenon_to_json(tenon_value value, size_t limit, tenon_value *out)
{
    struct writer writer = {.value = value, .text = tenon_emptystr, .limit = limit};

    if (!host_run(write_whole, &writer))
        return false;
    *out = writer.text;
    return true;
}
