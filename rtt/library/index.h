/* The index of a source file: its top-level items, and the names that each defines and uses.
 *
 * It is made from the text as written, with no macro expanded and every branch of a conditional
 * read. So it depends on nothing but that text, and can be cached. */
#ifndef RTT_LIBRARY_INDEX_H
#define RTT_LIBRARY_INDEX_H

#include "rtt/unit.h"
#include "support/vector.h"

enum lib_role {
    /* Definitions */
    ROLE_MACRO,
    ROLE_FUNCTION,
    ROLE_VARIABLE,
    ROLE_TYPEDEF,
    ROLE_TAG, /* its name is "struct s", which keeps it apart from an ordinary s */
    ROLE_CONSTANT,
    /* Other things that belong to a name */
    ROLE_DECLARATION,
    ROLE_UNDEF,
    /* Uses */
    ROLE_USE,
    ROLE_POINTER_USE,  /* followed by '*', so that a type may be incomplete */
    ROLE_DOUBTFUL_USE, /* may be a local, so it is no reason to move a macro ahead of it */
    ROLE_LOCAL_USE,    /* a member or a local, which only a macro could change */
    /* The rest */
    ROLE_POSSIBLE_MACRO, /* if this is a macro, the item may declare something other than it seems
                            to */
    ROLE_FILE,           /* what an #include or #use names, with its quotes or brackets */
};

/* What is known of a name. It hangs from rtt_name.meaning, in a table that no parser sees. */
typedef struct lib_symbol {
    rtt_name *name;
    struct lib_binding *binding; /* the linker's: NULL for a name that no file defines */

    /* Scratch: `notes` and `hiders` hold only while `stamp` is the current one. */
    uint32_t stamp, notes, hiders;
    uint32_t ends_item_in;   /* the stamp of the file where it is a macro that makes whole items */
    uint32_t runs_itself_in; /* likewise, where it is a macro that makes a constructor */
} lib_symbol;

typedef struct {
    lib_symbol *symbol;
    uint8_t role;
    bool in_head; /* before the item's body or initialiser */
} lib_mention;

enum lib_item_kind { ITEM_CODE, ITEM_DIRECTIVE, ITEM_INCLUDE, ITEM_USE, ITEM_IF, ITEM_ELSE };

enum lib_item_flag {
    ITEM_ALWAYS = 1 << 0,    /* taken whether or not anything names it */
    ITEM_SETUP = 1 << 1,     /* any later item may need it: a header, or a macro that sets one up */
    ITEM_STATIC = 1 << 2,    /* says `static` */
    ITEM_SEVERAL = 1 << 3,   /* is more than one declaration */
    ITEM_UNCERTAIN = 1 << 4, /* starts with what looks like the call of a macro */
    ITEM_PASTES = 1 << 5,    /* holds a ## */
    ITEM_HAS_BRACES = 1 << 6,
    ITEM_UNTYPED = 1 << 7, /* is a function with an implicit int */
    ITEM_PACKED = 1 << 8,  /* follows a #pragma pack */
    ITEM_IFNDEF = 1 << 9,
    ITEM_GUARD = 1 << 10, /* is the #ifndef of an include guard */
    ITEM_ONCE = 1 << 11,  /* is #pragma once */
    ITEM_TAKES_ARGUMENTS = 1 << 12,
    ITEM_RUNS_ITSELF = 1 << 13, /* declares a constructor or destructor; if a macro, would do */
};

/* Offsets are into the source's text. */
typedef struct {
    uint32_t lead;       /* where the comments before it start */
    uint32_t start, end; /* the end takes in a comment on its last line */
    uint32_t head_end;   /* the text up to here makes a declaration of it; 0 if none does */
    uint32_t names_start, names_end; /* old-style parameters, which that declaration leaves out */
    uint32_t branch;                 /* 1 + the index of the #if or #else that it is in, or 0 */
    uint32_t group;                  /* for ITEM_ELSE, the index of its #if */
    uint32_t first_mention, mention_count;
    uint16_t flags;
    uint16_t kind;
} lib_item;

typedef struct {
    VECTOR(lib_item) items;
    VECTOR(lib_mention) mentions;
} lib_index;

/* A unit with a table of names of its own, shared by all the files of one link. */
typedef struct {
    rtt_unit unit;
    uint32_t stamp; /* the last one used */
} lib_context;

void lib_start_context(lib_context *context, const rtt_unit *parent);
lib_symbol *lib_symbol_for(lib_context *context, rtt_name *name);

enum lib_strictness {
    LIB_STRICT,  /* an unfinished or unbalanced item is an error */
    LIB_LENIENT, /* a missing ';' is left to rtt's parser, which will read the text next */
};

lib_index lib_make_index(lib_context *context, const struct source *source,
                         enum lib_strictness strictness);

/* For text that need not be whole items. If it is not, the result is one item that uses every name
 * in the text. Nothing is reported. */
lib_index lib_make_index_quietly(lib_context *context, const struct source *source);

/* A strict index, from the cache if that has one for this very text. */
lib_index lib_cached_index(lib_context *context, const struct source *source);

static inline bool lib_is_macro_role(enum lib_role role)
{
    return role == ROLE_MACRO || role == ROLE_UNDEF;
}

static inline bool lib_defines(const lib_mention *mention)
{
    return mention->role <= ROLE_CONSTANT;
}

static inline bool lib_owns(const lib_mention *mention)
{
    return mention->role <= ROLE_UNDEF;
}

static inline bool lib_uses(const lib_mention *mention)
{
    return mention->role >= ROLE_USE && mention->role <= ROLE_LOCAL_USE;
}

#endif
