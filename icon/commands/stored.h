/* The files that oit writes: preprocessed source behind a versioned header. See docs/oit.md. */
#ifndef TENON_ICON_STORED_H
#define TENON_ICON_STORED_H

#include "link/linker.h"
#include "support/buffer.h"

enum { ICON_MAX_STORED = 1024 * 1024 * 1024 };

typedef enum icon_stored_kind { ICON_STORED_PROGRAM, ICON_STORED_UNIT } icon_stored_kind;

void icon_store(struct buffer *out, icon_stored_kind kind, icon_unit *const *units, size_t count);

/* Whether the bytes start as a stored file of this kind does, in any version of the format. */
bool icon_is_stored(const char *bytes, icon_stored_kind kind);

/* The texts that a stored file holds. Fatal if it is not whole, or of another kind. */
string_vector icon_read_stored(icon_program *program, const char *path, icon_stored_kind kind);

#endif
