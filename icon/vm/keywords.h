/* The keywords, as the rest of the machine needs them. */
#ifndef TENON_ICON_KEYWORDS_H
#define TENON_ICON_KEYWORDS_H

#include "vm/machine.h"

void icon_start_keywords(const char *progname);

/* False unless the keyword is a constant or a variable, and so can be used without a call. */
bool icon_fixed_keyword(icon_keyword keyword, dptr out);

/* A keyword as a function. The name has no &, and gives NULL if it is not a keyword's. */
struct b_proc *icon_keyword_proc(icon_keyword keyword);
struct b_proc *icon_keyword_named(const char *name);

/* The name of the keyword variable that is kept at `place`, or NULL. */
const char *icon_keyword_at(const struct descrip *place);

/* Follows any change to &trace or &maxlevel. */
void icon_update_level_limit(void);

#endif
