/* Tenon's own Icon library, preprocessed and indexed when Tenon is built, so that a program pays
 * only for the declarations it reaches. The tables hold offsets into `text` rather than pointers,
 * which would each cost a relocation at every start. */
#ifndef TENON_ICON_LIBRARY_H
#define TENON_ICON_LIBRARY_H

#include <stddef.h>
#include <stdint.h>

typedef struct icon_library_file {
    uint32_t path, package, start;
} icon_library_file;

typedef struct icon_library_entry {
    uint32_t name;
    uint32_t file;        /* an index into `files` */
    uint32_t start, line; /* of the declaration */
} icon_library_entry;

typedef struct icon_library {
    const char *text;
    const icon_library_file *files;
    size_t file_count;
    const icon_library_entry *entries; /* sorted by name */
    size_t entry_count;
} icon_library;

/* Generated, by commands/pack_library.c. */
extern const icon_library icon_standard_library;

#endif
