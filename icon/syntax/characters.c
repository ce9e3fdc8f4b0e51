/* Steps over the things in source text that are longer than a byte. */
#include "syntax/characters.h"

const char *icon_literal_end(const char *quote, int *line)
{
    const char *at = quote + 1;

    while (*at != *quote && *at != '\n' && *at != '\0') {
        if (icon_is_continuation(at)) {
            ++*line;
            at = icon_skip_blanks(at + 1) + 1;
        } else if (at[0] == '\\' && at[1] != '\n' && at[1] != '\0') {
            at += at[1] == '^' && at[2] != '\n' && at[2] != '\0' ? 3 : 2;
        } else {
            at++;
        }
    }
    return at;
}

const char *icon_skip_literal(const char *at, int *line)
{
    const char *quote = at + (*at == 'u');
    const char *end = icon_literal_end(quote, line);

    return end + (*end == *quote);
}

/* The first code point that needs each number of continuation bytes. */
static const int32_t first_code_point[] = {0, 0x80, 0x800, 0x10000};

int32_t icon_take_character(const char **at)
{
    const unsigned char *bytes = (const unsigned char *)(*at)++;

    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return -1;

    int extra = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int32_t code = bytes[0] & (0x3F >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return -1;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < first_code_point[extra] || code > ICON_MAX_CODE_POINT)
        return -1;
    *at += extra;
    return code;
}

void icon_append_character(struct buffer *buffer, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int extra = 3;

    while ((int32_t)code < first_code_point[extra])
        extra--;
    buffer_putc(buffer, (char)(lead[extra] | code >> 6 * extra));
    while (extra-- > 0)
        buffer_putc(buffer, (char)(0x80 | (code >> 6 * extra & 0x3F)));
}
