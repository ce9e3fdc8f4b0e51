/* What a shared library's file says about itself. The file is read, never mapped or run, so this is
 * safe on one that is damaged or foreign. */
#ifndef RUNTIME_LOADER_IMAGE_H
#define RUNTIME_LOADER_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

#include "support/vector.h"

struct image_export {
    const char *name;
    uint64_t position; /* where its first bytes are in the file; 0 if they are not in it */
};

struct image {
    string_vector dependencies;
    const char *search_path; /* where it says they are; may be NULL */
    bool has_runpath;        /* that is ELF's DT_RUNPATH, and not its older DT_RPATH */
    bool is_foreign;         /* it was refused as being for another processor */
    VECTOR(struct image_export) exports;
    string_vector references; /* symbols that ELF's loader looks up for it, its own included */
    string_vector imports;    /* symbols that it cannot load without */
};

/* Fills in a zeroed `image`, from `arena`. Returns NULL, or why this process cannot load the file,
 * as words to follow its name: "is empty". The file stays open until the arena is freed. */
const char *image_read(struct arena *arena, const char *path, struct image *image);

/* Why a library of this format would have an import that nothing defines. */
extern const char image_undefined_cause[];

/* Words to end a message with, on how to have a dependency found beside its user; or NULL. */
extern const char *const image_neighbour_advice;

const struct image_export *image_find_export(const struct image *image, const char *name);

/* Copies the first `size` bytes of an exported variable, as they are before any code has run. */
bool image_read_export(const char *path, const struct image_export *symbol, void *bytes,
                       size_t size);

#endif
