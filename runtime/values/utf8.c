/* UTF-8. As in Object Icon, a surrogate is a character like any other. */
#include "checks.h"

static int encoded_length(int c)
{
    return 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
}

/* How many of the bytes are ASCII before one is not. */
static word count_ascii(const char *bytes, word n)
{
    word i = 0;

    for (uint64_t eight; i + 8 <= n; i += 8) {
        memcpy(&eight, bytes + i, 8);
        if (eight & 0x8080808080808080U)
            break;
    }
    while (i < n && !(bytes[i] & 0x80))
        i++;
    return i;
}

int tenon_is_ascii_string(const struct descrip *d)
{
    return IsString(*d) && count_ascii(StrLoc(*d), StrLen(*d)) == StrLen(*d);
}

int tenon_utf8_seq(int c, char *out)
{
    static const unsigned char first_bits[] = {0, 0, 0xC0, 0xE0, 0xF0};
    int length = encoded_length(c);

    expect_range(c, 0, MAX_CODE_POINT);
    if (out) {
        for (int i = length - 1; i > 0; i--, c >>= 6)
            out[i] = (char)(0x80 | (c & 0x3F));
        out[0] = (char)(first_bits[length] | c);
    }
    return length;
}

int tenon_utf8_iter(char **p)
{
    const unsigned char *bytes = (unsigned char *)*p;
    int c = bytes[0], length = 1;

    if (c >= 0x80) {
        length = tenon_utf8_width(**p);
        c &= 0x7F >> length;
        for (int i = 1; i < length; i++)
            c = c << 6 | (bytes[i] & 0x3F);
    }
    *p += length;
    return c;
}

int tenon_utf8_rev_iter(char **p)
{
    char *start;

    do
        --*p;
    while (tenon_is_continuation(**p));
    start = *p;
    return tenon_utf8_iter(&start);
}

/* Always advances, so that a caller can skip what is malformed. */
int tenon_utf8_check(char **p, const char *end)
{
    char *start = *p;
    int length, c;

    if (start >= end)
        return -1;
    ++*p;
    if (tenon_is_continuation(*start) || (unsigned char)*start >= 0xF8)
        return -1;
    length = tenon_utf8_width(*start);
    for (; *p - start < length; ++*p) {
        if (*p == end || !tenon_is_continuation(**p))
            return -1;
    }
    c = tenon_utf8_iter(&start);
    return c <= MAX_CODE_POINT && encoded_length(c) == length ? c : -1;
}

word tenon_utf8_length(const char *bytes, word n)
{
    char *next = (char *)bytes;
    const char *end = bytes + n;
    word length = 0;

    while (next < end) {
        if (*next & 0x80) {
            if (tenon_utf8_check(&next, end) < 0)
                return -1;
            length++;
        } else {
            word plain = count_ascii(next, end - next);

            next += plain;
            length += plain;
        }
    }
    return length;
}
