/* Makes an icon_library of checked units: Tenon's own library, or a program that oit stores. */
#ifndef TENON_ICON_PACK_H
#define TENON_ICON_PACK_H

#include "link/linker.h"

/* Packs all the units of `program`, in its arena. Call it from inside icon_attempt(). */
icon_library icon_pack(icon_program *program);

#endif
