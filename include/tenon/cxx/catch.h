/* What catch.cpp gives to the C of its plugin. */
#ifndef TENON_CXX_CATCH_H
#define TENON_CXX_CATCH_H

#ifdef __cplusplus
extern "C" {
#endif

enum { TENON_FINISHED, TENON_THREW, TENON_EXHAUSTED, TENON_JUMPED };

/* Calls `body`, and says how it ended. After TENON_THREW or TENON_EXHAUSTED, `*text` describes the
 * exception and is the caller's to free, or is NULL if memory ran out. */
int tenon_try(void (*body)(void *data), void *data, char **text);

/* The exceptions that a thread is handling or unwinding for, as the Itanium C++ ABI lays them out.
 * They nest as frames do, so a stack that may be left in a handler needs its own. */
typedef struct tenon_exceptions {
    void *caught;
    unsigned uncaught;
} tenon_exceptions;

/* tenon_try(), for a body that resumes such a stack. */
int tenon_try_apart(void (*body)(void *data), void *data, char **text, tenon_exceptions *own);

/* Unwinds to the innermost tenon_try(), which gives TENON_JUMPED. */
void tenon_throw_jump(void);

#ifdef __cplusplus
}
#endif

#endif
