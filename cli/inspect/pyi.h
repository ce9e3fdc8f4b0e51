/* A Python stub file, which describes the module that the Python host makes of a plugin. */
#ifndef CLI_INSPECT_PYI_H
#define CLI_INSPECT_PYI_H

#include <tenon.h>

#include "support/arena.h"

/* `host` is the package that has the host's own types, such as "tenon". */
const char *python_stub(struct arena *arena, const tenon_contents *contents, const char *host);

#endif
