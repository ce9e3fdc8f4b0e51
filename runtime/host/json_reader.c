/* Reads JSON (RFC 8259) as a value, with every digit of its numbers. */
#include "runtime/host/nesting.h"
#include "runtime/values/numerals.h"
#include "runtime/values/text.h"

struct reader {
    const char *start, *next, *end;
    bool wants_set;
    struct descrip whole;
};

static void expect(const struct reader *reader, bool holds, const char *wanted)
{
    if (!holds)
        host_refuse(205, "malformed JSON: expected %s at byte %.0f", wanted,
                    (double)(reader->next - reader->start + 1));
}

/* Passes one character, if it is among `choices`. */
static bool take(struct reader *reader, const char *choices)
{
    bool found = reader->next < reader->end && *reader->next && strchr(choices, *reader->next);

    reader->next += found;
    return found;
}

static bool take_all(struct reader *reader, const char *choices)
{
    const char *first = reader->next;

    while (take(reader, choices))
        continue;
    return reader->next > first;
}

static bool take_word(struct reader *reader, const char *word)
{
    size_t length = strlen(word);
    bool found =
        (size_t)(reader->end - reader->next) >= length && memcmp(reader->next, word, length) == 0;

    reader->next += found ? length : 0;
    return found;
}

static bool take_token(struct reader *reader, const char *token)
{
    take_all(reader, " \t\r\n");
    return take_word(reader, token);
}

static struct descrip read_number(struct reader *reader)
{
    static const char digits[] = "0123456789";
    const char *first = reader->next;
    struct descrip number;

    take(reader, "-");
    expect(reader, take(reader, "0") || take_all(reader, digits), "a value");
    if (take(reader, "."))
        expect(reader, take_all(reader, digits), "a digit");
    if (take(reader, "eE")) {
        take(reader, "+-");
        expect(reader, take_all(reader, digits), "a digit");
    }
    expect(reader, tenon_parse_number(first, reader->next - first, &number), "a smaller number");
    return number;
}

static int read_code_unit(struct reader *reader)
{
    struct descrip unit = tenon_from_integer(0);

    expect(reader,
           reader->end - reader->next >= 4 && tenon_parse_digits(reader->next, 4, 16, false, &unit),
           "four hexadecimal digits");
    reader->next += 4;
    return (int)IntVal(unit);
}

static int read_escape(struct reader *reader)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";

    if (take(reader, letters))
        return meanings[strchr(letters, reader->next[-1]) - letters];
    expect(reader, take(reader, "u"), "an escape");

    int first = read_code_unit(reader);

    if (first < 0xD800 || first > 0xDFFF)
        return first;

    int second = first < 0xDC00 && take_word(reader, "\\u") ? read_code_unit(reader) : 0;

    expect(reader, second >= 0xDC00 && second <= 0xDFFF, "a whole surrogate pair");
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

/* From after its opening quote. */
static struct descrip read_string(struct reader *reader)
{
    struct descrip string = tenon_emptystr;

    for (char utf8[8];;) {
        const char *plain = reader->next;

        while (reader->next < reader->end && (unsigned char)*reader->next >= ' ' &&
               *reader->next != '"' && *reader->next != '\\')
            reader->next++;
        tenon_append_bytes(&string, plain, reader->next - plain);
        if (take(reader, "\""))
            return string;
        expect(reader, take(reader, "\\"), "a closing quote");
        tenon_append_bytes(&string, utf8, tenon_utf8_seq(read_escape(reader), utf8));
    }
}

/* An array or object is only opened, and so is empty. */
static struct descrip read_part(struct reader *reader, bool wants_set)
{
    struct descrip part;

    if (take_token(reader, "\""))
        return read_string(reader);
    if (take_word(reader, "null"))
        return tenon_null();
    if (take_word(reader, "true"))
        return tenon_yes();
    if (take_word(reader, "false"))
        return tenon_false();
    if (take(reader, "{"))
        tenon_create_table(0, 0, &part);
    else if (!take(reader, "["))
        part = read_number(reader);
    else if (wants_set)
        tenon_create_set(0, 0, &part);
    else
        tenon_create_list(0, &part);
    return part;
}

static struct descrip read_into(struct reader *reader, const struct descrip *structure)
{
    struct descrip parts[2];
    size_t count = 0;

    if (structure->dword == D_Table) {
        expect(reader, take_token(reader, "\""), "a key");
        parts[count++] = read_string(reader);
        expect(reader, take_token(reader, ":"), "a colon");
    }
    parts[count++] = read_part(reader, false);
    host_add_parts(structure, parts, count);
    return parts[count - 1];
}

static void read_whole(void *data)
{
    struct reader *reader = data;
    struct descrip open, latest = reader->whole = read_part(reader, reader->wants_set);

    tenon_create_list(0, &open);
    for (struct b_list *stack = &ListBlk(open); stack->size > 0 || tenon_is_structure(latest);) {
        bool is_first = tenon_is_structure(latest);

        if (is_first) {
            host_check_depth(stack->size);
            tenon_list_put(&open, &latest);
        }

        struct descrip innermost = stack->slots[stack->size - 1];

        if (take_token(reader, innermost.dword == D_Table ? "}" : "]")) {
            stack->size--;
            latest = tenon_null();
        } else {
            expect(reader, is_first || take(reader, ","), "a comma or a closing bracket");
            latest = read_into(reader, &innermost);
        }
    }
    expect(reader, take_token(reader, "") && reader->next == reader->end, "the end");
}

bool tenon_from_json(const char *text, size_t length, bool as_set, tenon_value *out)
{
    struct reader reader = {text, text, text + length, .wants_set = as_set};

    if (!host_run(read_whole, &reader))
        return false;
    *out = reader.whole;
    return true;
}
