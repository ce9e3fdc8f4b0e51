/* Writes diagnostics. */
#include "syntax/report.h"

#include <stdlib.h>
#include <string.h>

#include "platform/path.h"
#include "syntax/characters.h"

/* A file in or under the current folder goes by its path from there. */
static const char *short_path(const icon_file *file)
{
    char *here = platform_real_path(".");
    size_t length = here ? strlen(here) : 0;
    bool inside = here && strncmp(file->path, here, length) == 0 && file->path[length] &&
                  strchr(PLATFORM_DIRECTORY_SEPARATORS, file->path[length]);

    free(here);
    return inside ? file->path + length + 1 : file->path;
}

/* All text that a place can point into has a newline before its first line. */
static void show_line(icon_context *context, const char *at)
{
    const char *start = at;

    while (start[-1] != '\n')
        start--;

    uint32_t line_start = 0;
    struct source line = {
        .text = start, .length = strcspn(start, "\n"), .line_starts = &line_start, .line_count = 1};
    if (line.length > 0)
        diag_show_place(&context->diagnostics,
                        (struct location){&line, at - start, icon_skip_word(at) - at});
}

PRINTF_LIKE(4, 0)
static void report(icon_context *context, enum severity severity, icon_place place,
                   const char *format, va_list arguments)
{
    struct diagnostics *diagnostics = &context->diagnostics;
    FILE *stream = diagnostics->stream;

    diag_count(diagnostics, severity);
    if (severity == SEVERITY_NOTE && place.file)
        fprintf(stream, "  note: %s, line %d: ", short_path(place.file), place.line);
    else if (severity == SEVERITY_NOTE)
        fputs("  note: ", stream);
    else if (place.file)
        fprintf(stream, "File %s; Line %d # ", short_path(place.file), place.line);
    else
        fprintf(stream, "%s: ", diagnostics->program);
    if (severity == SEVERITY_WARNING)
        fputs("Warning: ", stream);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    if (place.at)
        show_line(context, place.at);
}

#define REPORT_AT_PLACE(severity)                        \
    va_list arguments;                                   \
    va_start(arguments, format);                         \
    report(context, severity, place, format, arguments); \
    va_end(arguments)

void icon_error(icon_context *context, icon_place place, const char *format, ...)
{
    REPORT_AT_PLACE(SEVERITY_ERROR);
}

void icon_warning(icon_context *context, icon_place place, const char *format, ...)
{
    REPORT_AT_PLACE(SEVERITY_WARNING);
}

void icon_note(icon_context *context, icon_place place, const char *format, ...)
{
    REPORT_AT_PLACE(SEVERITY_NOTE);
}

void icon_fatal(icon_context *context, icon_place place, const char *format, ...)
{
    REPORT_AT_PLACE(SEVERITY_ERROR);
    diag_stop(&context->diagnostics);
}
