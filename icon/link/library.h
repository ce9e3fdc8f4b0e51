/* Preprocessed text with an index, so that a program pays only for the declarations it reaches:
 * Tenon's own library, and a program that oit has stored.
 *
 * The tables hold offsets into `text` rather than pointers, which would each cost a relocation at
 * every start. They are used where they lie in a stored program, so their layout is format 2's.
 *
 * The text is each file's source and a NUL, and then the names and paths. Straight after a
 * procedure's parameters may come `$=LENGTH,LINE;`: how far on its `end` is, and on which line. */
#ifndef TENON_ICON_LIBRARY_H
#define TENON_ICON_LIBRARY_H

#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed)) icon_library_file {
    uint32_t package; /* "" for the default one */
    uint32_t start;   /* of its heading */
    uint32_t origin;  /* an icon_origin */
} icon_library_file;

typedef struct __attribute__((packed)) icon_library_entry {
    uint32_t name;
    uint32_t file;              /* an index into `files` */
    uint32_t path, start, line; /* of the declaration */
    uint32_t in_order;          /* in entry i, the index of the entry that was declared i'th */
} icon_library_entry;

typedef struct icon_library {
    const char *text; /* starts with a newline, and ends with a NUL */
    size_t length;
    const icon_library_file *files;
    size_t file_count;
    const icon_library_entry *entries; /* sorted by name */
    size_t entry_count;
} icon_library;

/* Generated, by commands/pack_library.c. */
extern const icon_library icon_standard_library;

#endif
