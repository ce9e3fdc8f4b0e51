/* TypeScript's declarations for the object that the Node host makes of a plugin. */
#ifndef CLI_INSPECT_DTS_H
#define CLI_INSPECT_DTS_H

#include <tenon.h>

#include "support/arena.h"

const char *typescript_declarations(struct arena *arena, const tenon_contents *contents);

#endif
