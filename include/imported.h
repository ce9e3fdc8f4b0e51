/* The plugin API for hand-written C, under its plain names (list_put, nulldesc, why...). Every name
 * goes through the table that the loader provides, so the plugin links against nothing of Tenon's.
 *
 * The plain names are macros, so include third-party headers before this one. */
#ifndef TENON_IMPORTED_H
#define TENON_IMPORTED_H

#if !defined TENON_API_H && !defined TENON_USE_TABLE && !defined TENON_LINKS_TO_RUNTIME
#define TENON_USE_TABLE
#endif

#include <tenon/library.h>
#include <tenon/plugin.h>
#include <tenon/shortcuts.h>
#include <tenon/system.h>

#include <tenon/plain_names.h>

#endif
