/* What the files of one plugin share, and how each of them adds its functions to the manifest.
 * Any mix of files links, since each defines the shared variables and the linker keeps one. */
#ifndef TENON_LIBRARY_H
#define TENON_LIBRARY_H

#include "manifest.h"
#ifndef TENON_PACKAGE
/* NOLINTBEGIN(misc-definitions-in-headers) */
TENON_SHARED const struct tenon_table *imported = NULL;
TENON_SHARED tenon_unit *tenon_units = NULL;
/* NOLINTEND(misc-definitions-in-headers) */
#else
extern TENON_HIDDEN const struct tenon_table *imported;
extern TENON_HIDDEN tenon_unit *tenon_units;
#endif

/* Adds this file's functions and handle types. Each argument is a NULL-terminated array, or NULL.
 */
#define TENON_UNIT(functions, handles)                                                     \
    static tenon_unit tenon_this_unit;                                                     \
    __attribute__((constructor)) static void tenon_link_this_unit(void)                    \
    {                                                                                      \
        tenon_this_unit.next = tenon_units;                                                \
        tenon_units = &tenon_this_unit;                                                    \
    }                                                                                      \
    static tenon_unit tenon_this_unit = {TENON_ABI, sizeof(struct tenon_table), functions, \
                                         handles, NULL}

/* Makes the library a plugin, which a package is not. At least one of its files says this. */
#ifdef TENON_PACKAGE
#define TENON_PLUGIN extern tenon_manifest tenon_plugin
#else
#define TENON_PLUGIN \
    TENON_SHARED_EXPORT tenon_manifest tenon_plugin = {TENON_ABI, &tenon_units, &imported}
#endif

#endif
