/* Run-time errors. One is either left pending, and reported by an outcome or a status, or thrown:
 * left pending, and followed by a jump to the innermost tenon_protect(). */
#ifndef RUNTIME_CALL_ERRORS_H
#define RUNTIME_CALL_ERRORS_H

#include <tenon/plugin.h>

typedef enum tenon_severity {
    TENON_TRAPPABLE, /* runerr: Icon's &handler may take it. */
    TENON_FATAL,     /* fatalerr, and running out of memory. */
    TENON_INTERNAL   /* syserr. */
} tenon_severity;

/* The collector sees all of this. */
typedef struct tenon_pending_error {
    int number; /* -1 if the error has only a text, and 0 if there is no error. */
    tenon_severity severity;
    bool has_value;
    bool is_draft;         /* errorf() made it, and a numbered error would take over its text. */
    struct descrip text;   /* A string: the number's standard text, or the error's own. */
    struct descrip detail; /* A string, often empty: what a report should add to the text. */
    struct descrip value;
    struct descrip culprit; /* A string: the name of the function at fault, if a host noted it. */
    const void *origin;     /* Set by a host whose callback raised the error. */
} tenon_pending_error;

extern tenon_pending_error tenon_pending;

/* &why: a string, and a root. */
extern struct descrip tenon_reason;

/* The standard text for an error number; empty if there is none. */
const char *tenon_error_text(int number);

/* tenon_set_error(), then tenon_throw(). The error is trappable. */
void tenon_raise(int number, const struct descrip *value) TENON_NORETURN;

/* Identifies the place where a thrown error would land. Every callback has its own. */
const void *tenon_landing_place(void);

#endif
