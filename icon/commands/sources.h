/* Gathers a program's source files: those that the user names, and those that they import.
 * Everything here must be called from inside icon_attempt(). */
#ifndef TENON_ICON_SOURCES_H
#define TENON_ICON_SOURCES_H

#include "link/linker.h"
#include "syntax/preprocess.h"

typedef struct icon_loaded_file {
    const char *path;
    icon_unit *unit;
} icon_loaded_file;

/* Set `program`, and `definitions` if there are any, and zero the rest. */
typedef struct icon_sources {
    icon_program *program;
    string_vector definitions; /* as oit's -D takes them */
    bool borrows_all;          /* as oit's -f asks */
    VECTOR(icon_loaded_file) loaded;
    VECTOR(struct icon_folder) folders; /* search.c's */
    VECTOR(const icon_name *) sought;
    VECTOR(struct icon_copy *) copies; /* borrow.c's */
} icon_sources;

/* The folders in an environment variable such as OI_PATH. */
string_vector icon_folders_in(struct arena *arena, const char *variable);

icon_preprocessor *icon_preprocessor_for(const icon_sources *sources);

/* The preprocessed text of a .u file, of a source file, or of standard input if `path` is "-". */
const char *icon_read_text(const icon_sources *sources, const char *path);

/* Parses a file, without adding it to the program. */
icon_unit *icon_parse_file(const icon_sources *sources, const char *path, icon_origin origin);

/* Parses a file, and adds it to the program. */
void icon_load_file(icon_sources *sources, const char *path, icon_origin origin);

/* Checks `extra`, unless it is NULL, and the files from number `first` on, borrowing the
 * declarations that they need. */
void icon_check_files(icon_sources *sources, size_t first, icon_unit *extra);

/* Loads what the files from number `first` on import, and then checks all of them. */
void icon_link_files(icon_sources *sources, size_t first);

/* search.c: loads the packages that a unit imports, and the rest of its own. */
void icon_load_imports(icon_sources *sources, const icon_unit *unit);

/* search.c: the paths of a package's files that are not in the program. */
string_vector icon_files_of(icon_sources *sources, const icon_name *package);

/* borrow.c: an icon_lender's function, whose data is an icon_sources. */
bool icon_lend(void *sources, const icon_name *package, const icon_name *name);

/* borrow.c: borrows all that the built-in packages lack, of those that the unit imports. */
void icon_borrow_all(icon_sources *sources, const icon_unit *unit);

/* For files from number `first` on that have been withdrawn, so that they can be found again. */
void icon_forget_files(icon_sources *sources, size_t first);

#endif
