/* Finds the mistakes with memory that a checked plugin makes, in a runtime that has no sanitizer.
 *
 * Each kind is found with no tool, and becomes the error of the step that made it. Under
 * AddressSanitizer or Valgrind it is reported where it happens too. */
#ifndef RUNTIME_CHECKS_CHECKS_H
#define RUNTIME_CHECKS_CHECKS_H

#include <tenon/plugin.h>

/* Once this many allocations are fenced, the oldest gives way. */
enum { MOST_FENCES = 48 };

struct mistake {
    const char *problem; /* Words to follow the site's, or NULL. */
    tenon_site site;
};

struct fence {
    char *end;   /* Of the memory, and so the start of the fence after it. */
    char *start; /* Of an allocation, which has a fence before it too; or NULL. */
    tenon_site site;
};

/* It is on the C stack, so the collector keeps whatever is fenced. */
struct tenon_checks {
    tenon_frame header; /* Under the lock it is a running frame, so a thrown error ends it. */
    struct fence fences[MOST_FENCES];
    int n_fences;
    uword reserved; /* The bytes that reserve() has promised, which have to be contiguous. */
    tenon_view *views;
    struct mistake mistake; /* The first. */
};

/* Gives the length that the message would have, as snprintf() does. */
int describe_mistake(char *message, size_t size, struct mistake mistake);

/* The misuse of a view that this thread has made since it last asked. */
struct mistake take_view_mistake(void);

#endif
