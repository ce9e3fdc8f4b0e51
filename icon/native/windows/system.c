/* The library's needs, on Windows. */
#include "native/system.h"

int open_descriptor(const char *path, int flags, int permissions)
{
    return note_descriptor(win32_open_descriptor(path, flags, permissions), flags, false);
}

int link_status(const char *path, struct stat *status)
{
    return stat(path, status);
}

struct fine_status fine_status_of(const struct stat *status)
{
    return (struct fine_status){.block_size = 4096, .blocks = (status->st_size + 511) / 512};
}

socket_timeout timeout_of(int milliseconds)
{
    return (socket_timeout)milliseconds;
}

word milliseconds_in(socket_timeout timeout)
{
    return timeout;
}

/* Pipes have no identity to compare, so two of them are taken for one: it costs only speed. */
bool is_one_file(int first, int second)
{
    HANDLE a = (HANDLE)_get_osfhandle(first), b = (HANDLE)_get_osfhandle(second);
    BY_HANDLE_FILE_INFORMATION x, y;

    if (GetFileType(a) == FILE_TYPE_PIPE)
        return GetFileType(b) == FILE_TYPE_PIPE;
    return GetFileType(a) == FILE_TYPE_DISK && GetFileInformationByHandle(a, &x) &&
           GetFileInformationByHandle(b, &y) && x.dwVolumeSerialNumber == y.dwVolumeSerialNumber &&
           x.nFileIndexHigh == y.nFileIndexHigh && x.nFileIndexLow == y.nFileIndexLow;
}

/* With /s, the shell takes all that is between the outermost quotes as it stands. */
int start_shell(const char *command, int input, int output, word *child)
{
    HANDLE streams[] = {(HANDLE)_get_osfhandle(input >= 0 ? input : STDIN_FILENO),
                        (HANDLE)_get_osfhandle(output >= 0 ? output : STDOUT_FILENO),
                        (HANDLE)_get_osfhandle(STDERR_FILENO)};
    const char *shell = getenv("COMSPEC");
    char *line;

    if (!shell)
        return ENOENT;
    if (asprintf(&line, "cmd /d /s /c \"%s\"", command) < 0)
        return ENOMEM;
    *child = (word)win32_start(shell, line, streams);
    free(line);
    return *child ? 0 : errno;
}

void reap_child(word child, bool wait)
{
    if (wait)
        WaitForSingleObject((HANDLE)child, INFINITE);
    CloseHandle((HANDLE)child);
}

/* Windows has no empty variables: setting one removes it. */
int setenv(const char *name, const char *value, int overwrite)
{
    if (!*name || strchr(name, '=')) {
        errno = EINVAL;
        return -1;
    }
    return (!overwrite && getenv(name)) || _putenv_s(name, value) == 0 ? 0 : -1;
}

int unsetenv(const char *name)
{
    return setenv(name, "", true);
}

const char *local_zone(time_t instant, long *offset, bool *is_daylight)
{
    _tzset();

    struct tm *fields = localtime(&instant);
    if (!fields)
        return NULL;

    *is_daylight = fields->tm_isdst > 0;
    *offset = (long)(_mkgmtime(fields) - instant);
    return _tzname[*is_daylight];
}
