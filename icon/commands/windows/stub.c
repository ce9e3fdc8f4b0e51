/* The executable at the start of each stored program. It does what #! does elsewhere: runs the oix
 * that the file names, with the file's path and the arguments. It needs no DLL of Tenon's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/launcher.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/windows/win32.h"

static char *find_interpreter(const char *program)
{
    static char line[4 * WIN32_LONGEST_TEXT];
    FILE *file = platform_open(program, "rb");
    uint32_t length;

    if (!file)
        return NULL;

    bool found = fseek(file, ICON_STUB_LENGTH_AT, SEEK_SET) == 0 &&
                 fread(&length, sizeof length, 1, file) == 1 &&
                 fseek(file, (long)length, SEEK_SET) == 0 && fgets(line, sizeof line, file) &&
                 strncmp(line, "#!", 2) == 0;
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return found ? line + 2 : NULL;
}

/* The arguments are passed on as they were written, so nothing has to be quoted again. */
static const char *skip_program_name(const char *line)
{
    for (bool quoted = false; *line && (quoted || (*line != ' ' && *line != '\t')); line++)
        quoted ^= *line == '"';
    return line;
}

/* Ctrl-C reaches oix too, which decides. */
static BOOL WINAPI leave_to_child(DWORD event)
{
    (void)event;
    return TRUE;
}

/* Whoever ends this process means to end the program. What the program starts may outlive it. */
static void tie_to_this_process(HANDLE child)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};

    if (job &&
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, child);
}

static int run(const char *oix, const char *program, const char *arguments)
{
    HANDLE streams[] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                        GetStdHandle(STD_ERROR_HANDLE)};
    DWORD status = EXIT_FAILURE;
    HANDLE child = NULL;
    char *line;

    SetConsoleCtrlHandler(leave_to_child, TRUE);
    if (asprintf(&line, "\"%s\" \"%s\"%s", oix, program, arguments) >= 0) {
        child = win32_start(oix, line, streams);
        free(line);
    }
    if (!child) {
        fprintf(stderr, "%s: cannot start %s: %s; run oit again, or give this file to oix\n",
                program, oix, strerror(errno));
        return EXIT_FAILURE;
    }
    tie_to_this_process(child);
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    return (int)status;
}

int main(void)
{
    char *program = platform_executable_path(), *line = win32_narrow(GetCommandLineW());
    const char *oix = program ? find_interpreter(program) : NULL;
    int status = EXIT_FAILURE;

    if (oix && line)
        status = run(oix, program, skip_program_name(line));
    else
        fputs("This program is cut short or has been edited: run oit again\n", stderr);
    free(program);
    free(line);
    return status;
}
