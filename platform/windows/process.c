/* Starts programs on Windows. */
#include "platform/process.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "platform/path.h"
#include "platform/run.h"
#include "platform/windows/win32.h"

/* The child gets its three streams and no other handle: a stray end of a pipe would keep that pipe
 * from ever closing. */
static HANDLE create_process(const wchar_t *program, wchar_t *command_line, STARTUPINFOEXW *startup,
                             HANDLE *inherited, size_t count)
{
    PROCESS_INFORMATION child = {0};
    SIZE_T size = 0;

    InitializeProcThreadAttributeList(NULL, 1, 0, &size);

    LPPROC_THREAD_ATTRIBUTE_LIST list = startup->lpAttributeList = malloc(size);
    if (list && win32_check(InitializeProcThreadAttributeList(list, 1, 0, &size))) {
        if (win32_check((count == 0 || UpdateProcThreadAttribute(
                                           list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                           count * sizeof *inherited, NULL, NULL)) &&
                        CreateProcessW(program, command_line, NULL, NULL, count > 0,
                                       EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                                       &startup->StartupInfo, &child)))
            CloseHandle(child.hThread);
        DeleteProcThreadAttributeList(list);
    }
    free(list);
    return child.hProcess;
}

HANDLE win32_start(const char *program, const char *command_line, const HANDLE streams[3])
{
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES}};
    HANDLE *slots[] = {&startup.StartupInfo.hStdInput, &startup.StartupInfo.hStdOutput,
                       &startup.StartupInfo.hStdError};
    HANDLE self = GetCurrentProcess(), inherited[3], child = NULL;
    wchar_t *wide_program = win32_widen(program), *wide_line = win32_widen(command_line);
    size_t count = 0;

    for (size_t i = 0; i < 3; i++)
        if (streams[i] != INVALID_HANDLE_VALUE &&
            DuplicateHandle(self, streams[i], self, slots[i], 0, TRUE, DUPLICATE_SAME_ACCESS))
            inherited[count++] = *slots[i];
    if (wide_program && wide_line)
        child = create_process(wide_program, wide_line, &startup, inherited, count);
    while (count > 0)
        CloseHandle(inherited[--count]);
    free(wide_program);
    free(wide_line);
    return child;
}

/* Only a .exe is run, since Windows would hand a batch file's arguments to a shell. */
static char *program_in(const char *folder, size_t length, const char *name)
{
    bool has_suffix = platform_has_extension(name, PLATFORM_PROGRAM_SUFFIX);
    struct file_status status;
    char *path;

    if (asprintf(&path, "%.*s%s%s%s", (int)length, folder, length ? "\\" : "", name,
                 has_suffix ? "" : PLATFORM_PROGRAM_SUFFIX) < 0)
        return NULL;
    if (platform_file_status(path, &status) && status.kind == FILE_KIND_REGULAR)
        return path;
    free(path);
    return NULL;
}

/* Unlike the system's own search, this leaves out the current directory. */
static char *find_program(const char *name)
{
    const wchar_t *variable = _wgetenv(L"PATH");
    bool is_path = platform_base_name(name) != name;
    char *list = variable && !is_path ? win32_narrow(variable) : NULL;
    char *path = is_path ? program_in("", 0, name) : NULL;

    for (const char *entry = list; entry && *entry && !path;) {
        size_t length = strcspn(entry, ";");

        if (length)
            path = program_in(entry, length, name);
        entry += length + (entry[length] == ';');
    }
    free(list);
    if (!path)
        errno = ENOENT;
    return path;
}

/* The C library splits a command line at blanks outside quotes. Backslashes are special only before
 * a quote, where a pair stands for one and an odd one makes the quote text. */
static char *quote(char *out, const char *word)
{
    size_t backslashes = 0;

    for (*out++ = '"';; word++) {
        if (*word == '"' || *word == '\0')
            for (backslashes += *word == '"'; backslashes > 0; backslashes--)
                *out++ = '\\';
        if (*word == '\0')
            break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *out++ = *word;
    }
    *out++ = '"';
    return out;
}

static char *command_line_of(const char *const *argv)
{
    size_t size = 1;

    for (const char *const *word = argv; *word; word++)
        size += 2 * strlen(*word) + sizeof "\"\"";

    char *line = malloc(size), *end = line;
    if (!line)
        return NULL;
    for (const char *const *word = argv; *word; word++) {
        if (word != argv)
            *end++ = ' ';
        end = quote(end, *word);
    }
    *end = '\0';
    return line;
}

static HANDLE handle_of(FILE *stream)
{
    return _fileno(stream) < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(_fileno(stream));
}

static HANDLE start(const struct process *process, FILE *input, FILE *output)
{
    HANDLE streams[] = {handle_of(input ? input : stdin),
                        handle_of(process->capture_output ? output : stdout),
                        handle_of(process->capture_errors ? output : stderr)};
    char *line = command_line_of(process->argv), *program = find_program(process->argv[0]);
    HANDLE child = line && program ? win32_start(program, line, streams) : NULL;

    free(line);
    free(program);
    return child;
}

/* A crash ends a process with the exception's code, whose top two bits are set. */
static int status_of(DWORD code)
{
    enum { CRASHED = 128 + 11 };

    return code >> 30 == 3 && code != (DWORD)-1 ? CRASHED : (int)code;
}

bool platform_start_and_wait(struct process *process, FILE *input, FILE *output)
{
    HANDLE child = start(process, input, output);
    DWORD code = 0;

    if (!child)
        return false;

    bool ended = win32_check(WaitForSingleObject(child, INFINITE) == WAIT_OBJECT_0 &&
                             GetExitCodeProcess(child, &code));
    CloseHandle(child);
    process->status = status_of(code);
    return ended;
}

long platform_process_id(void)
{
    return (long)GetCurrentProcessId();
}
