/* On Windows, a stored program is a real executable. A batch file would do less: no other program
 * could start it without a shell, which would take its arguments for commands. */
#include "commands/launcher.h"

#include <errno.h>
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"

void icon_write_launcher(icon_context *context, const char *oix, struct buffer *out)
{
    const char *root = arena_adopt(&context->arena, platform_installation_root());
    const char *path = arena_printf(&context->arena, "%s/lib/tenon/stub.exe", root ? root : "");
    size_t size = 0;
    char *stub = arena_adopt(&context->arena, platform_read_file(path, UINT32_MAX, &size));
    uint32_t length = (uint32_t)size;

    if (!stub || size < ICON_STUB_LENGTH_AT + sizeof length)
        icon_fatal(context, ICON_NOWHERE, "cannot read %s: %s", path,
                   stub ? "it is truncated" : strerror(errno));
    memcpy(stub + ICON_STUB_LENGTH_AT, &length, sizeof length);
    buffer_append(out, stub, size);
    buffer_printf(out, "#!%s\n", oix);
}
