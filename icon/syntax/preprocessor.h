/* What the parts of the preprocessor share. */
#ifndef TENON_ICON_PREPROCESSOR_H
#define TENON_ICON_PREPROCESSOR_H

#include "syntax/characters.h"
#include "syntax/preprocess.h"
#include "syntax/report.h"

enum { MAX_PREPROCESSOR_DEPTH = 200 }; /* of includes, of definitions, and of brackets in a $if */
enum { MAX_REPLACEMENTS = 4000000 };

struct macro {
    const char *value;
    bool expanding;
};

struct conditional {
    icon_place place;
    enum { SEEKING_BRANCH, IN_BRANCH, PAST_BRANCH } state;
    bool seen_else;
};

struct input {
    struct input *includer;
    int depth;
    const char *path;
    const icon_file *file; /* $line changes these two */
    int line;
    const char *line_start;
    enum { AS_WRITTEN, FROM_UTF8, FROM_LATIN1 } encoding;
    VECTOR(struct conditional) conditionals;
};

struct icon_preprocessor {
    icon_context *context;
    struct arena *arena;
    string_vector folders;
    struct map macros;
    struct input *input;
    struct source_tally read;
    size_t replacements;
    struct buffer output;
    bool needs_marker; /* the output's line numbers no longer follow the input's */
};

/* preprocess.c */
void icon_preprocess_input(icon_preprocessor *preprocessor, const struct source *source);
icon_place icon_input_place(icon_preprocessor *preprocessor, const char *at);
bool icon_is_skipping(const struct input *input);

/* Appends the literal from `start` to `end`, in the one encoding that the lexer knows. */
void icon_append_literal(icon_preprocessor *preprocessor, struct buffer *text, const char *start,
                         const char *end);

/* directives.c; `at` is just past the $, or past the # of a #line */
void icon_obey_directive(icon_preprocessor *preprocessor, const char *at);
void icon_obey_line_comment(icon_preprocessor *preprocessor, const char *at);
void icon_expect_line_end(icon_preprocessor *preprocessor, const char *at);

/* conditionals.c; false if the directive is not $if, $elsif, $else or $endif */
bool icon_obey_conditional(icon_preprocessor *preprocessor, const char *name, const char *at);

static inline bool ends_directive(char c)
{
    return c == '\n' || c == '#' || c == '\0';
}

/* NULL unless the text from `name` to `end` is defined. */
static inline struct macro *find_macro(const icon_preprocessor *preprocessor, const char *name,
                                       const char *end)
{
    const struct map_entry *entry = map_find(&preprocessor->macros, name, end - name);

    return entry ? entry->value : NULL;
}

#endif
