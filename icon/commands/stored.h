/* The files that oit writes: preprocessed source behind a versioned header. See docs/oit.md. */
#ifndef TENON_ICON_STORED_H
#define TENON_ICON_STORED_H

#include "link/linker.h"
#include "support/buffer.h"

enum { ICON_MAX_STORED = 1024 * 1024 * 1024 };

typedef enum icon_stored_kind { ICON_STORED_PROGRAM, ICON_STORED_UNIT } icon_stored_kind;

void icon_store_unit(struct buffer *out, const icon_unit *unit);
void icon_store_program(struct buffer *out, icon_program *program);

/* Whether the bytes start as a stored file of this kind does, in any version of the format. */
bool icon_is_stored(const char *bytes, icon_stored_kind kind);

/* These two are fatal if the file is not whole, or is of the other kind. */
const char *icon_read_unit(icon_program *program, const char *path);
void icon_load_program(icon_program *program, const char *path);

#endif
