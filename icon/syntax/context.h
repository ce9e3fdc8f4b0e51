/* What every pass over a program shares: its memory, its names and its diagnostics.
 *
 * The passes are preprocess.c, lexer.c and the parser. None touches the runtime or knows of any
 * other file's declarations. Each spelling has one icon_name, so names are compared as pointers. */
#ifndef TENON_ICON_CONTEXT_H
#define TENON_ICON_CONTEXT_H

#include "support/diagnostics.h"
#include "support/map.h"
#include "syntax/declarations.h"

/* Every icon_name is the start of one of these, so what a name means is never searched for. */
typedef struct icon_symbol {
    icon_name name;
    int token;               /* an icon_token_kind: a reserved word's own, or TOKEN_NAME */
    int slot;                /* in `bound_in`: a local's, or the complement of a static's */
    const void *bound_in;    /* the last body that was linked with a variable of this name */
    const void *declared_in; /* the last scope that was parsed with one */
    icon_global *globals;    /* those of this name in any package, newest first */
    const void *builtin;     /* the function of this name, if any, once `builtin_sought` */
    bool builtin_sought;
    bool stored_sought;  /* `globals` has those of a stored program */
    bool starts_package; /* it is the first word of an imported package's name */
} icon_symbol;

/* A node takes about a hundred bytes. Once a program has this many, further bodies are parsed again
 * each time that they are wanted, and not kept. */
enum { ICON_KEPT_NODES = 200000 };
enum { ICON_MAX_NODES = 2000000 }; /* in one body */

/* Must not move once it is started. */
typedef struct icon_context {
    struct diagnostics diagnostics;
    struct arena arena;
    struct arena brief;              /* for trees that are parsed only to be compiled */
    int brief_trees;                 /* how many of those are still wanted */
    struct arena *trees;             /* which of the two the parser is using */
    size_t nodes, nodes_before_body; /* how many have been made */
    struct map symbols;
    VECTOR(icon_node *) unplaced_nodes; /* the children of nodes that are still being parsed */
    VECTOR(icon_step) unplaced_steps;
    bool more_may_follow; /* at the prompt, where running out of text is not worth a message */
    bool ran_out;
} icon_context;

/* Call it under `diagnostics.escape`, since it allocates. */
void icon_context_start(icon_context *context);

icon_name *icon_intern(icon_context *context, const char *text, size_t length);

static inline icon_symbol *icon_symbol_of(icon_name *name)
{
    return (icon_symbol *)name;
}

/* "owner.name", or just the name if `owner` is NULL. */
const char *icon_join_names(struct arena *arena, const char *owner, const icon_name *name);

/* `path` must last as long as the context. */
const icon_file *icon_new_file(icon_context *context, const char *path);

#endif
