/* Checks the input as an Object Icon program, and generates code for all of it. Nothing is run.
 *
 * A machine keeps what it has generated for as long as the process lasts, so scripts/fuzz starts a
 * new process from time to time. */
#include <tenon.h>

#include "commands/parts.h"
#include "commands/sources.h"
#include "tests/fuzz/fuzz.h"
#include "vm/classes.h"
#include "vm/globals.h"
#include "vm/routines.h"

static void check(icon_program *program, void *unused)
{
    icon_sources sources = {.program = program};

    (void)unused;
    icon_load_file(&sources, "prog.icn", ICON_FROM_COMMAND);
    icon_link_files(&sources, 0);
}

static void generate(const icon_procedure *procedure)
{
    icon_routine *routine = procedure ? icon_routine_of(procedure->runtime) : NULL;

    if (routine)
        icon_code_of(routine);
}

static void generate_all(void *program)
{
    icon_global *global;

    for (size_t i = 0; (global = icon_user_global(program, i)); i++) {
        icon_global_place(global);
        if (global->kind == ICON_GLOBAL_PROCEDURE)
            generate(global->as.procedure);
        if (global->kind == ICON_GLOBAL_CLASS)
            for (int m = 0; m < global->as.type->own_member_count; m++)
                generate(global->as.type->own_members[m].method);
    }
}

int LLVMFuzzerTestOneInput(const char *input, size_t size)
{
    static bool started;
    icon_program *program =
        icon_new_program("icon", ICON_WARNING, icon_find_builtin, &icon_standard_library);

    fuzz_unpack("prog.icn", input, size);
    if (icon_attempt(program, check, NULL)) {
        started = started || icon_start(ICON_STANDARD_PARTS, program, "icon");
        icon_vm.program = program;
        fuzz_require(started && tenon_protect(generate_all, program),
                     "code can be generated for a program that has been checked");
    }
    icon_free_program(program);
    return 0;
}
