/* Reads numbers, strings and csets. */
#include "syntax/literals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/system.h"
#include "syntax/characters.h"
#include "syntax/report.h"

enum { MAX_RADIX = 36, NOT_A_DIGIT = 99 };

icon_node *icon_new_leaf(icon_context *context, icon_node_kind kind, icon_place place)
{
    icon_node *node = arena_new(context->trees, icon_node);

    if (++context->nodes - context->nodes_before_body > ICON_MAX_NODES)
        icon_fatal(context, place, "A procedure may have at most %d operands and operators",
                   ICON_MAX_NODES);
    node->kind = kind;
    node->place = place;
    node->height = 1;
    return node;
}

static int digit_value(char c)
{
    if (icon_is_digit(c))
        return c - '0';
    return icon_starts_word(c) && c != '_' ? (c | ' ') - 'a' + 10 : NOT_A_DIGIT;
}

static const char *skip_digits(const char *at)
{
    while (icon_is_digit(*at))
        at++;
    return at;
}

static icon_node *take_real(icon_context *context, icon_place *next)
{
    icon_node *node = icon_new_leaf(context, ICON_REAL, *next);
    char *end;

    node->as.real = strtod(next->at, &end);
    if (icon_skip_word(end) != end)
        icon_error(context, *next, "Invalid real literal");
    else if (isinf(node->as.real))
        icon_error(context, *next, "Real literal out of representable range");
    next->at = icon_skip_word(end);
    return node;
}

static icon_node *take_integer(icon_context *context, icon_place *next, const char *digits,
                               int radix)
{
    icon_node *node = icon_new_leaf(context, ICON_INTEGER, *next);
    size_t count = icon_skip_word(digits) - digits;
    bool valid = count > 0;
    bool large = false;
    int64_t value = 0;

    for (size_t i = 0; i < count; i++) {
        valid &= digit_value(digits[i]) < radix;
        large |= __builtin_mul_overflow(value, radix, &value);
        large |= __builtin_add_overflow(value, digit_value(digits[i]), &value);
    }
    if (!valid)
        icon_error(context, *next, "Invalid digit in integer literal of radix %d", radix);
    next->at = digits + count;
    node->as.integer = value;
    if (large && valid) {
        char *upper = arena_alloc(&context->arena, count + 1);

        for (size_t i = 0; i < count; i++)
            upper[i] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit_value(digits[i])];
        node->kind = ICON_LARGE_INTEGER;
        node->as.large.digits = upper;
        node->as.large.radix = radix;
    }
    return node;
}

icon_node *icon_take_number(icon_context *context, icon_place *next)
{
    const char *end = skip_digits(next->at);

    if (*end == '.' || *end == 'e' || *end == 'E')
        return take_real(context, next);
    if (*end != 'r' && *end != 'R')
        return take_integer(context, next, next->at, 10);

    long radix = strtol(next->at, NULL, 10);
    if (radix < 2 || radix > MAX_RADIX) {
        icon_error(context, *next, "Invalid radix for integer literal: it must be from 2 to 36");
        radix = MAX_RADIX;
    }
    return take_integer(context, next, end + 1, (int)radix);
}

/* The inside of a quoted literal. */
struct reader {
    icon_context *context;
    icon_place next;
    const char *end;
};

/* Steps over any line continuations, and returns whether there is more to read. */
static bool has_more(struct reader *reader)
{
    while (icon_is_continuation(reader->next.at)) {
        reader->next.at = icon_skip_blanks(strchr(reader->next.at, '\n') + 1);
        reader->next.line++;
    }
    return reader->next.at < reader->end;
}

static uint32_t take_code(struct reader *reader, int radix, int most_digits, uint32_t greatest)
{
    icon_place start = reader->next;
    uint32_t code = 0;

    while (most_digits-- > 0 && digit_value(*reader->next.at) < radix)
        code = code * radix + digit_value(*reader->next.at++);
    if (reader->next.at == start.at)
        icon_error(reader->context, start, "Missing hex digits after escape");
    if (code <= greatest)
        return code;
    icon_error(reader->context, start, "%s out of range",
               radix == 8 ? "Octal escape" : "Code point");
    return 0;
}

/* Starts after the backslash. */
static uint32_t take_escape(struct reader *reader)
{
    static const char letters[] = "bdeflnrtv";
    char letter = *reader->next.at;

    if (digit_value(letter) < 8)
        return take_code(reader, 8, 3, UINT8_MAX);
    reader->next.at++;
    if (letter == 'x')
        return take_code(reader, 16, 2, UINT8_MAX);
    if (letter == 'u' || letter == 'U')
        return take_code(reader, 16, letter == 'u' ? 4 : 6, ICON_MAX_CODE_POINT);
    if (letter == '^')
        return *reader->next.at++ & 0x1F;

    const char *known = strchr(letters, letter);
    return (unsigned char)(known ? "\b\177\033\f\n\n\r\t\v"[known - letters] : letter);
}

static bool is_utf8(const char *bytes, size_t length)
{
    for (const char *at = bytes; at < bytes + length;)
        if (icon_take_character(&at) < 0)
            return false;
    return true;
}

static void read_string(struct reader *reader, icon_node *node)
{
    /* No escape is shorter than what it stands for, so the buffer never grows. */
    size_t room = reader->end - reader->next.at + 2;
    struct arena *arena = &reader->context->arena;
    struct buffer text = {.arena = arena, .bytes = arena_alloc(arena, room), .capacity = room};

    while (has_more(reader)) {
        const char *at = reader->next.at++;

        if (*at != '\\') {
            text.bytes[text.length++] = *at;
        } else if (at[1] == 'N') {
            buffer_puts(&text, PLATFORM_LINE_END);
            reader->next.at++;
        } else if (at[1] == 'u' || at[1] == 'U') {
            icon_append_character(&text, take_escape(reader));
        } else {
            buffer_putc(&text, (char)take_escape(reader));
        }
    }
    node->as.string.bytes = buffer_text(&text);
    node->as.string.length = text.length;
    if (node->kind == ICON_UCS && !is_utf8(text.bytes, text.length))
        icon_error(reader->context, node->place, "Invalid UTF-8 sequence in ucs literal");
}

static uint32_t take_member(struct reader *reader)
{
    if (*reader->next.at == '\\') {
        reader->next.at++;
        return take_escape(reader);
    }

    icon_place place = reader->next;
    int32_t code = icon_take_character(&reader->next.at);
    if (code >= 0)
        return code;
    icon_error(reader->context, place, "Invalid UTF-8 sequence in cset literal");
    return 0;
}

static int compare_ranges(const void *left, const void *right)
{
    return (int)((const icon_range *)left)->first - (int)((const icon_range *)right)->first;
}

/* Returns how many are left. */
static size_t merge_ranges(icon_range *ranges, size_t count)
{
    size_t kept = 0;

    qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || ranges[i].first > ranges[kept - 1].last + 1)
            ranges[kept++] = ranges[i];
        else if (ranges[i].last > ranges[kept - 1].last)
            ranges[kept - 1].last = ranges[i].last;
    }
    return kept;
}

static void read_cset(struct reader *reader, icon_node *node)
{
    icon_range *ranges =
        arena_array(&reader->context->arena, reader->end - reader->next.at, sizeof *ranges);
    size_t count = 0;

    while (has_more(reader)) {
        uint32_t first = take_member(reader);
        uint32_t last = first;

        if (has_more(reader) && *reader->next.at == '-') {
            icon_place hyphen = reader->next;

            reader->next.at++;
            if (has_more(reader))
                last = take_member(reader);
            else
                icon_error(reader->context, hyphen,
                           "Incomplete cset range; a hyphen itself is \\-");
        }
        if (first <= last)
            ranges[count++] = (icon_range){first, last};
    }
    node->as.cset.ranges = ranges;
    node->as.cset.count = merge_ranges(ranges, count);
}

icon_node *icon_take_quoted(icon_context *context, icon_place *next)
{
    bool ucs = *next->at == 'u';
    const char *quote = next->at + ucs;
    icon_node_kind kind = ucs ? ICON_UCS : *quote == '"' ? ICON_STRING : ICON_CSET;
    icon_node *node = icon_new_leaf(context, kind, *next);
    struct reader reader = {context, *next, NULL};

    reader.next.at = quote + 1;
    reader.end = icon_literal_end(quote, &next->line);
    if (*reader.end != *quote)
        icon_fatal(context, node->place, "Unclosed quote");
    next->at = reader.end + 1;
    (kind == ICON_CSET ? read_cset : read_string)(&reader, node);
    return node;
}
