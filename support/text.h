/* What string.h leaves out. */
#ifndef TENON_SUPPORT_TEXT_H
#define TENON_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "support/buffer.h"
#include "support/vector.h"

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Eight bytes at a time, since a program hashes every name in a manifest as it starts. The low
 * bits, which pick a slot, come from the middle of a product, where all of the text counts. */
static inline uint32_t hash_of_text(const char *text, size_t length)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = length, piece = 0;

    if (length < sizeof piece) {
        for (size_t i = 0; i < length; i++)
            piece = piece << 8 | (unsigned char)text[i];
    } else {
        const char *last = text + length - sizeof piece;

        for (; text < last; text += sizeof piece) {
            memcpy(&piece, text, sizeof piece);
            hash = (hash ^ piece ^ hash >> 32) * odd;
        }
        memcpy(&piece, last, sizeof piece);
    }
    hash = (hash ^ piece ^ hash >> 32) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

/* Appends a C string literal that stands for these bytes. */
void append_c_literal(struct buffer *source, const char *bytes, size_t length);

/* Adds each word of a variable such as CFLAGS, which may be NULL. Quotes hold a word together. */
void add_command_words(struct arena *arena, string_vector *words, const char *text);

#endif
