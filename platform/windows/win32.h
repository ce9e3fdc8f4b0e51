/* The Windows API, and the bridges between its conventions and Tenon's: UTF-16 and UTF-8, error
 * codes and errno, handles and descriptors. A function that fails sets errno. */
#ifndef TENON_PLATFORM_WINDOWS_WIN32_H
#define TENON_PLATFORM_WINDOWS_WIN32_H

#include <stdbool.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The longest path, command line or environment variable, in UTF-16 units. */
enum { WIN32_LONGEST_TEXT = 32768 };

/* The caller frees the results. Text that is not UTF-8 names nothing, and is EILSEQ. */
wchar_t *win32_widen(const char *text);
char *win32_narrow(const wchar_t *text);

struct win32_cause {
    DWORD code;
    int number;
};

/* The errno for one of `count` known codes, or EIO for any other. */
int win32_errno(DWORD code, const struct win32_cause *known, size_t count);

/* Sets errno from GetLastError() unless `worked`, which it returns. */
bool win32_check(BOOL worked);

/* CreateFile, letting others read, write, rename and remove the file, as they can on POSIX. */
HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* open(), for bytes. Child processes do not inherit the file. */
int win32_open_descriptor(const char *path, int flags, int permissions);

/* Starts a program with these as its standard input, output and error. Returns its process, or
 * NULL. `program` is a path, and `command_line` is passed as it is. */
HANDLE win32_start(const char *program, const char *command_line, const HANDLE streams[3]);

char *win32_module_path(HMODULE module);

static inline bool win32_is_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

/* The program or DLL that this code is linked into. */
extern IMAGE_DOS_HEADER __ImageBase;
#define WIN32_THIS_MODULE ((HMODULE)&__ImageBase)

/* The user's folder for temporary files, with a separator at its end. The caller frees it. */
char *win32_temporary_folder(void);

/* A mapped DLL can be renamed but not deleted. These deal with such files: each call first deletes
 * the ones that are no longer in use. The first gives an unused path for one, for the caller to
 * free, and the second moves a file out of its name's way. */
char *win32_spare_path(void);
bool win32_set_aside(const char *path);

#endif
