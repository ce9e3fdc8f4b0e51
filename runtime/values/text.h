/* Strings and ucs, which are together called text. Offsets here count characters from 0, and the
 * caller has checked them. `out` may be an operand. */
#ifndef RUNTIME_VALUES_TEXT_H
#define RUNTIME_VALUES_TEXT_H

#include "runtime/heap/heap.h"

/* The 256 bytes in order, in the heap. */
extern char *tenon_all_bytes;

static inline void tenon_one_char_string(unsigned char c, dptr out)
{
    MakeStr(tenon_all_bytes + c, 1, out);
}

static inline bool tenon_is_text(const struct descrip *d)
{
    return IsString(*d) || d->dword == D_Ucs;
}

static inline word tenon_text_length(const struct descrip *text)
{
    return TENON_LIKELY(IsString(*text)) ? StrLen(*text) : UcsBlk(*text).length;
}

/* A string itself, or the UTF-8 of a ucs. */
static inline const struct descrip *tenon_text_bytes(const struct descrip *text)
{
    return IsString(*text) ? text : &UcsBlk(*text).utf8;
}

/* `n` characters from `offset`, of the same type as `text`. */
static TENON_ALWAYS_INLINE void tenon_substring(const struct descrip *text, word offset, word n,
                                                dptr out)
{
    if (TENON_UNLIKELY(!IsString(*text)))
        MakeDesc(D_Ucs, tenon_make_ucs_substring(&UcsBlk(*text), offset + 1, n), out);
    else if (TENON_UNLIKELY(n <= tenon_longest_piece) && n > 1)
        MakeStr(tenon_place_piece(StrLoc(*text) + offset, n, StrLen(*text)), n, out);
    else
        MakeStr(StrLoc(*text) + offset, n, out);
}

/* memcpy(), without a call for the few bytes that most strings have. */
static TENON_ALWAYS_INLINE void tenon_copy_bytes(char *to, const char *from, word n)
{
    if (n > 16) {
        memcpy(to, from, (size_t)n);
    } else if (n >= 8) {
        memcpy(to, from, 8);
        memcpy(to + n - 8, from + n - 8, 8);
    } else if (n >= 4) {
        memcpy(to, from, 4);
        memcpy(to + n - 4, from + n - 4, 4);
    } else if (n > 0) {
        to[0] = from[0];
        to[n / 2] = from[n / 2];
        to[n - 1] = from[n - 1];
    }
}

static inline bool tenon_holds_nul(const struct descrip *string)
{
    return StrLen(*string) > 0 && memchr(StrLoc(*string), '\0', (size_t)StrLen(*string));
}

/* A C string in the heap, which lives for as long as anything points into it. */
static inline char *tenon_terminated_copy(const struct descrip *string)
{
    word length = StrLen(*string);
    char *copy = tenon_allocate_string(length + 1);

    tenon_copy_bytes(copy, StrLoc(*string), length);
    copy[length] = '\0';
    return copy;
}

/* Whether the first `width` of `n` bytes are the same, and the last. */
static TENON_ALWAYS_INLINE bool tenon_same_ends(const char *a, const char *b, word n, size_t width)
{
    return memcmp(a, b, width) == 0 && memcmp(a + n - width, b + n - width, width) == 0;
}

/* Strings that differ usually do so at once, and most are too short to be worth a call. */
static TENON_ALWAYS_INLINE bool tenon_same_bytes(const char *a, const char *b, word n)
{
    if (n == 0 || *a != *b)
        return n == 0;
    if (n < 4)
        return a[n / 2] == b[n / 2] && a[n - 1] == b[n - 1];
    if (n <= 8)
        return tenon_same_ends(a, b, n, 4);
    return n <= 16 ? tenon_same_ends(a, b, n, 8) : memcmp(a, b, (size_t)n) == 0;
}

static TENON_ALWAYS_INLINE bool tenon_same_string(const struct descrip *a, const struct descrip *b)
{
    return StrLen(*a) == StrLen(*b) && tenon_same_bytes(StrLoc(*a), StrLoc(*b), StrLen(*a));
}

/* How many of their first `limit` bytes are the same, before one differs. */
static inline word tenon_common_prefix(const char *a, const char *b, word limit)
{
    word n = 0;

    while (limit - n >= 8 && memcmp(a + n, b + n, 8) == 0)
        n += 8;
    while (n < limit && a[n] == b[n])
        n++;
    return n;
}

/* `string ||:= bytes`, which is how to build text of unknown length. It takes linear time in all,
 * and leaves nothing to free if it throws. */
void tenon_append_bytes(dptr string, const char *bytes, word n);

/* `a || b` for two strings. Repeated appending takes linear time. */
void tenon_concatenate_strings(const struct descrip *a, const struct descrip *b, dptr out);

/* `a || b` for any values. Returns false with the error pending. */
bool tenon_concatenate(const struct descrip *a, const struct descrip *b, dptr out);

/* Converts both in place: to ucs if either needs that, and otherwise to strings. Returns false with
 * the error pending. tenon_lexcmp() of their tenon_text_bytes() is then the lexical order. */
bool tenon_unify_text(dptr a, dptr b);

static inline bool tenon_is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* How many bytes a valid character has, given its first. */
static inline int tenon_utf8_width(char first)
{
    unsigned char byte = (unsigned char)first;

    return 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
}

#endif
