/* Puts a program together from its source files. This is the commands' side of program.h. */
#ifndef TENON_ICON_LINKER_H
#define TENON_ICON_LINKER_H

#include "link/library.h"
#include "link/program.h"
#include "syntax/report.h"
#include "syntax/unit.h"

typedef enum icon_strictness {
    /* The program was checked, perhaps by an earlier release. Its own names come first, so that a
     * new one in the library or among the built-in functions cannot change what it means. */
    ICON_TRUSTING,
    ICON_CHECKING, /* a name with two meanings is an error */
    ICON_WARNING   /* as that, and unused names draw warnings */
} icon_strictness;

/* Asked for a name that a built-in package lacks. `lend` adds a unit that declares it, or is false.
 */
typedef struct icon_lender {
    bool (*lend)(void *data, const icon_name *package, const icon_name *name);
    void *data;
} icon_lender;

/* Packed text, and a unit for each of its files: NULL until that is reached. */
typedef struct icon_shelf {
    const icon_library *library;
    icon_unit **units;
} icon_shelf;

struct icon_program {
    icon_context context;
    icon_strictness strictness;
    icon_builtin_finder *find_builtin;
    const icon_library *library;
    icon_lender lender;          /* set only while a command checks the program */
    icon_shelf standard, stored; /* Tenon's library, and a program in format 2 */
    VECTOR(icon_unit *) units;   /* all the others */
    VECTOR(icon_global *) user_globals;
    icon_name *io, *default_word;
    bool checking; /* inside icon_check_unit(), so nothing has run yet */
    int class_depth;
    size_t member_count; /* of all linked classes */
};

/* `command` opens messages that have no place. NULL, after a message, if memory runs out. */
icon_program *icon_new_program(const char *command, icon_strictness strictness,
                               icon_builtin_finder *find_builtin, const icon_library *library);
void icon_free_program(icon_program *program);

/* Calls `action`, which a fatal diagnostic leaves early. Returns whether it ran without error.
 * Everything below may be called only from inside one. */
bool icon_attempt(icon_program *program, void (*action)(icon_program *program, void *data),
                  void *data);

/* A unit for preprocessed text, not yet parsed. */
icon_unit *icon_new_unit(icon_program *program, const char *text, icon_origin origin);

/* Makes a parsed unit, and its globals, part of the program. */
void icon_add_unit(icon_program *program, icon_unit *unit);

/* Makes a unit of preprocessed text, parses it and adds it. */
void icon_add_text(icon_program *program, const char *text);

/* Makes packed text part of the program, in place of any units. `stored` must last. */
void icon_add_stored(icon_program *program, const icon_library *stored);

/* Takes out the units from number `first` on. Nothing earlier may be bound to their globals. */
void icon_withdraw_units(icon_program *program, size_t first);

/* Whether the library or a whole file supplies the package. */
bool icon_has_package(const icon_program *program, const icon_name *package);

/* Links everything in the unit, reporting each fault. */
void icon_check_unit(icon_program *program, icon_unit *unit);

/* Fatal if the program has no `main`. */
void icon_require_main(icon_program *program);

#endif
