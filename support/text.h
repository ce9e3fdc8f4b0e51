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

/* FNV-1a, folded so that the low bits, which pick a slot, depend on the high ones. */
static inline uint32_t hash_of_text(const char *text, size_t length)
{
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash ^ hash >> 16;
}

/* Appends a C string literal that stands for these bytes. */
void append_c_literal(struct buffer *source, const char *bytes, size_t length);

/* Adds each word of a variable such as CFLAGS, which may be NULL. Quotes hold a word together. */
void add_command_words(struct arena *arena, string_vector *words, const char *text);

#endif
