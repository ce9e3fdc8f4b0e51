/* Turns the spelling of a literal into its node. Each function steps `next` past the literal. */
#ifndef TENON_ICON_LITERALS_H
#define TENON_ICON_LITERALS_H

#include "syntax/context.h"

icon_node *icon_take_number(icon_context *context, icon_place *next);

/* A string, ucs or cset. */
icon_node *icon_take_quoted(icon_context *context, icon_place *next);

icon_node *icon_new_leaf(icon_context *context, icon_node_kind kind, icon_place place);

#endif
