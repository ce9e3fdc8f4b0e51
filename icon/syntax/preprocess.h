/* The preprocessor, from text to text. What it writes needs no other file and no options, so it is
 * the form in which programs are stored: lines of Icon, and markers that read `#line 7 "path"`. */
#ifndef TENON_ICON_PREPROCESS_H
#define TENON_ICON_PREPROCESS_H

#include "support/buffer.h"
#include "syntax/context.h"

enum { ICON_MAX_TEXT = SOURCE_SIZE_LIMIT };

/* Its definitions carry over from one source to the next. */
typedef struct icon_preprocessor icon_preprocessor;

/* `folders` are searched for included files, after the including file's and the current one. */
icon_preprocessor *icon_new_preprocessor(icon_context *context, string_vector folders);

/* A NULL `value` undefines the name. */
void icon_define(icon_preprocessor *preprocessor, const char *name, const char *value);

/* The result starts with a marker, and does not end with a newline. Errors are reported, and the
 * caller should look at their count before using it. */
const char *icon_preprocess(icon_preprocessor *preprocessor, const struct source *source);

#endif
