/* The places of globals and statics, which are made as code first reaches them. */
#ifndef TENON_ICON_GLOBALS_H
#define TENON_ICON_GLOBALS_H

#include "vm/machine.h"

/* A variable's place, or one that holds the procedure, constructor or class. */
dptr icon_global_place(icon_global *global);

/* The statics of a body, in order. */
dptr icon_new_statics(const icon_body *body);

dptr icon_new_class_static(const icon_member *member);

void icon_mark_globals(void);

#endif
