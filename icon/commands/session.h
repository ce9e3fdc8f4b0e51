/* A program that grows an entry at a time, as at the prompt. */
#ifndef TENON_ICON_SESSION_H
#define TENON_ICON_SESSION_H

#include "commands/sources.h"

/* The calls that lie beneath a running entry: `show`, and the entry itself. */
enum { ICON_SESSION_CALLS = 2 };

/* Set `sources.program` and zero the rest. */
typedef struct icon_session {
    icon_sources sources;
    icon_preprocessor *preprocessor;
    icon_unit *latest; /* the last good entry, which has all the imports so far */
    const struct source *text;
    icon_procedure *show; /* runs the latest entry of statements, and writes its results */
    bool has_statements;
} icon_session;

typedef enum icon_entry_outcome {
    ICON_ENTRY_DECLARED,
    ICON_ENTRY_RUNNABLE, /* by calling `show` */
    ICON_ENTRY_UNFINISHED,
    ICON_ENTRY_REFUSED /* with a message, leaving the program as it was */
} icon_entry_outcome;

bool icon_start_session(icon_session *session);

/* Text that stops short is ICON_ENTRY_UNFINISHED if `more_may_follow`, and otherwise an error. */
icon_entry_outcome icon_enter(icon_session *session, const struct source *text,
                              bool more_may_follow);

#endif
