/* Reads C declarations as they are pasted from a header or a manual page. This needs no runtime,
 * and takes time and memory in proportion to the text, whatever the text is. */
#ifndef PLUGINS_FFI_PROTOTYPE_PROTOTYPE_H
#define PLUGINS_FFI_PROTOTYPE_PROTOTYPE_H

#include "plugins/ffi/prototype/types.h"

enum {
    C_MAX_TEXT = 1 << 20,
    C_MAX_DEPTH = 64, /* Of brackets, and of types within types. */
    C_MAX_PARAMETERS = 127,
    C_MAX_MEMBERS = 1023,
    C_MAX_BY_VALUE = 1 << 16, /* Bytes of a function's parameters, which go on the C stack. */
    C_MAX_SIZE = INT32_MAX
};

/* What a text must declare, after any number of types. */
enum c_goal { C_ONE_FUNCTION, C_SOME_FUNCTIONS, C_ONE_VARIABLE, C_ANY_TYPE, C_GOALS };

struct c_declaration {
    const char *name;   /* NULL only for C_ANY_TYPE. */
    const char *symbol; /* The name, unless an `asm` label gives another. */
    const char *text;   /* As it was written, on one line and without comments. */
    struct c_type *type;
    bool is_const;
    struct foreign_function *function; /* The runtime's, once it has been loaded. */
};

struct c_unit {
    struct c_declaration *declarations; /* At least one, and only those that the goal asks for. */
    size_t count;
};

/* Fills in `unit` from `arena`, and returns NULL; or returns what is wrong and where, from
 * `scratch`. Nothing in the unit points into `text` or `scratch`. */
const char *c_parse(struct arena *arena, struct arena *scratch, const char *text, size_t length,
                    enum c_goal goal, struct c_unit *unit);

#endif
