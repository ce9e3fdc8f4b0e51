/* tenon run: checks a source file and runs it, writing nothing. */
#include "commands/run.h"

#include <stdlib.h>

#include "commands/parts.h"
#include "commands/prompt.h"
#include "commands/sources.h"
#include "platform/file.h"
#include "platform/path.h"
#include "support/paths.h"

static void load(icon_program *program, void *data)
{
    const char **path = data;
    struct arena *arena = &program->context.arena;
    const char *with_suffix = arena_printf(arena, "%s.icn", *path);
    icon_sources sources = {.program = program};
    struct file_status status;

    if (!*platform_extension(*path) && platform_file_status(with_suffix, &status))
        *path = with_suffix;
    icon_load_file(&sources, *path, ICON_FROM_COMMAND);
    icon_link_files(&sources, 0);
    icon_require_main(program);
    *path = path_absolute(arena, *path);
}

int icon_run_command(int argc, char **argv)
{
    if (argc < 2)
        return icon_run_prompt();

    const char *path = argv[1];
    icon_program *program =
        icon_new_program("tenon run", ICON_CHECKING, icon_find_builtin, &icon_standard_library);
    if (program && icon_attempt(program, load, &path))
        return icon_run_main(ICON_STANDARD_PARTS, program, path, argc - 2, argv + 2);
    icon_free_program(program);
    return EXIT_FAILURE;
}
