/* What the linker's steps share: every item of every file, in one sequence, joined by names.
 *
 * The sequence is the programs' text with each library spliced in where it is used. gather.c builds
 * it, bind.c and reach.c choose from it, order.c moves declarations ahead of their uses, and
 * write.c turns the result into text.
 *
 * The output means what the whole sequence would, under every setting of its conditionals: a node
 * is left out only if no branch can reach it, and is moved only if its meaning does not depend on
 * where it stands. */
#ifndef RTT_LIBRARY_GRAPH_H
#define RTT_LIBRARY_GRAPH_H

#include "rtt/library/index.h"
#include "rtt/library/link.h"
#include "support/map.h"

#define RTT_LIBRARY_NOT_FOUND "cannot find the library %s beside this file or in any -I directory"

typedef struct lib_node lib_node;

enum lib_file_kind {
    FILE_PROGRAM,
    FILE_LIBRARY,
    FILE_HEADER,         /* a program includes it, so it is compiled but not written out */
    FILE_LIBRARY_HEADER, /* the same for a library */
    FILE_SCANNED,
};

typedef struct lib_file {
    enum lib_file_kind kind;
    const struct source *source;
    lib_node *nodes;
    size_t count;
    lib_node *anchor; /* the #use or #include where it belongs, if any */
    lib_node *branch; /* the conditional around all of it */
    bool is_once, is_placed;
    bool is_shared; /* used under more than one condition */
} lib_file;

/* The ways in which a node can be needed. */
enum lib_piece {
    PIECE_WHOLE,       /* for a conditional, entering its branch */
    PIECE_DECLARATION, /* its head alone */
    PIECE_CLAIM,       /* a macro that says that this definition of the program's is compiled */
    PIECE_TAG,         /* `struct s;` */
    PIECE_MEANING,     /* no text: what a macro's body, a typedef or a condition needs in turn */
    PIECE_KINDS,
};

struct lib_node {
    const lib_item *item;
    lib_file *file;
    const lib_mention *mentions;
    uint32_t mention_count;
    uint32_t position;
    uint16_t flags; /* the item's, corrected by what its macros expand to */
    uint16_t depth; /* of conditionals */
    uint8_t progress[PIECE_KINDS];
    bool is_taken;
    bool may_move;
    bool is_reduced;  /* only its declaration is wanted */
    bool is_replaced; /* a #use or #include whose file is in the sequence instead */

    lib_node *branch;
    lib_node *group, *next_branch; /* for ITEM_IF and ITEM_ELSE */
    uint8_t openings;              /* how often write.c enters the group: 0, 1, or more */
    bool is_recorded;              /* its outcome has been saved in macros */

    lib_file *named; /* the file that its #use or #include names */
    const lib_node *taken_by;
    const lib_symbol *taken_for;
};

/* One node's part in a name. */
typedef struct lib_entry {
    lib_node *node;
    enum lib_role role;
    struct lib_entry *next;
} lib_entry;

enum lib_answer { NOT_KNOWN, NO, YES };

typedef struct lib_binding {
    lib_entry *entries, *last; /* in the order of the sequence */
    lib_entry *unvisited;      /* order.c has dealt with all before this */
    bool has_macro;
    bool is_redefined; /* a macro that means different things in different places */
    bool in_library;
    bool is_overridden; /* the program defines it */
    bool is_contested;  /* the program defines it under some condition */
    bool is_elsewhere;  /* a scanned program defines it */
    bool is_reached, is_macro_reached;
    uint8_t pastes, is_unstable, is_private; /* each a lib_answer, found when first needed */
    uint32_t stamp;
} lib_binding;

typedef struct {
    lib_node *node;
    enum lib_piece piece;
    const lib_symbol *tag; /* for PIECE_TAG */
} lib_step;

typedef struct {
    lib_context context;
    rtt_unit *unit; /* the context's */
    struct arena *arena;
    bool for_rtt;
    size_t expanded; /* tokens, in all the expansions that macros.c has tried */

    struct map files_by_path;
    VECTOR(lib_file *) files;
    VECTOR(lib_node *) sequence;
    VECTOR(lib_node *) taken; /* libraries' nodes, in the order they were reached */
    VECTOR(lib_step) steps;
} lib_graph;

#define FOR_EACH_MENTION(mention, node)                 \
    for (const lib_mention *mention = (node)->mentions; \
         mention && mention != (node)->mentions + (node)->mention_count; mention++)

/* gather.c */
lib_file *lib_open(lib_graph *graph, const char *path, enum lib_file_kind kind, const lib_node *at);
lib_file *lib_add_source(lib_graph *graph, const struct source *source, enum lib_file_kind kind);
void lib_follow(lib_graph *graph, lib_file *file, int depth);
const char *lib_named_file(const lib_node *node); /* with its quotes or brackets, or NULL */
const char *lib_search(lib_graph *graph, const char *neighbour, const char *written);
bool lib_has_use(lib_graph *graph, const struct source *source);

/* sequence.c */
void lib_make_sequence(lib_graph *graph);
bool lib_are_exclusive(const lib_node *a, const lib_node *b);
bool lib_is_conditional(const lib_node *node);
struct location lib_place(const lib_node *node);

/* bind.c */
void lib_bind(lib_graph *graph);
bool lib_is_in_force(const lib_binding *binding, const lib_entry *entry);

/* macros.c */
void lib_discover_definitions(lib_graph *graph, lib_node *node);
void lib_discover_uses(lib_graph *graph, lib_node *node);
bool lib_depends_on_place(const lib_node *node, bool head_only);

/* reach.c */
void lib_reach(lib_graph *graph);
void lib_explain(const lib_graph *graph, struct buffer *reasons);

/* order.c */
void lib_order(lib_graph *graph);

/* write.c, comments.c */
void lib_write(lib_graph *graph, struct buffer *text);
void lib_strip_comments(struct buffer *text, size_t start, bool keep_lines);
uint32_t lib_attached_comment(const struct source *source, const lib_item *item);

#endif
