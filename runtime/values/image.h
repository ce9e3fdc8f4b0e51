/* Values as people read them. Each result is a string in the heap, and `out` may be `d`. */
#ifndef RUNTIME_VALUES_IMAGE_H
#define RUNTIME_VALUES_IMAGE_H

#include <tenon/plugin.h>

/* `type(d)`. It is "variable" for a variable. */
const char *tenon_type_name(const struct descrip *d);

/* `image(d)`. A procedure shows as its `kind`, a space and its `name`. */
void tenon_image(const struct descrip *d, dptr out);

/* The form in tracebacks, traces and error reports: text is cut short, and a list, record or object
 * shows what it holds. A variable shows as its value. */
void tenon_brief_image(const struct descrip *d, dptr out);

#endif
