/* Reads the input as C declarations for the FFI, once for each thing that it may be asked for. */
#include <string.h>

#include "plugins/ffi/prototype/prototype.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *input, size_t size)
{
    for (enum c_goal goal = 0; goal < C_GOALS; goal++) {
        struct arena arena = fuzz_arena();
        struct arena scratch = fuzz_arena();
        struct c_unit unit;
        bool parsed = !c_parse(&arena, &scratch, input, size, goal, &unit);

        arena_free(&scratch);
        fuzz_require(!parsed || unit.count > 0, "an accepted text declares something");
        for (size_t i = 0; parsed && i < unit.count; i++) {
            const struct c_declaration *declared = &unit.declarations[i];

            fuzz_require(declared->type && (goal == C_ANY_TYPE ||
                                            (strlen(declared->name) && strlen(declared->text))),
                         "a declaration has a type, a name and a text");
        }
        arena_free(&arena);
    }
    return 0;
}
