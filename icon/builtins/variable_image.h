/* Names a variable, for vimage(). */
#ifndef TENON_ICON_VARIABLE_IMAGE_H
#define TENON_ICON_VARIABLE_IMAGE_H

#include <tenon/value.h>

/* A string. For an element or a field this searches the heap, so it is meant for debugging. */
struct descrip icon_variable_image(struct descrip variable);

#endif
