/* The plugin API's scalar types, tags and small structures, under Object Icon's names. */
#ifndef TENON_TYPES_H
#define TENON_TYPES_H

#include <inttypes.h>

#include "function.h"

typedef intptr_t word;
typedef uintptr_t uword;
typedef long long longlong;
typedef unsigned long long ulonglong;
typedef struct descrip *dptr;

#define MaxWord INTPTR_MAX
#define MinWord INTPTR_MIN
#define MaxUWord UINTPTR_MAX
#define WordFmt "%" PRIdPTR
#define MAX_CODE_POINT 0x10FFFF
#define MAX_UTF8_SEQ_LEN 6

enum {
    D_Null = TENON_NULL,
    D_Yes = TENON_YES,
    D_Integer = TENON_INTEGER,
    D_Real = TENON_REAL,
    D_Lrgint = TENON_LARGE_INTEGER,
    D_Ucs = TENON_UCS,
    D_Cset = TENON_CSET,
    D_List = TENON_LIST,
    D_Set = TENON_SET,
    D_Table = TENON_TABLE,
    D_Record = TENON_RECORD,
    D_Constructor = TENON_CONSTRUCTOR,
    D_Class = TENON_CLASS,
    D_Object = TENON_OBJECT,
    D_Handle = TENON_HANDLE,
    D_Methp = TENON_METHP,
    D_Proc = TENON_PROC,
    D_Coexpr = TENON_COEXPR,
    D_Weakref = TENON_WEAKREF,

    /* Variables, which only Icon and `underef` functions meet. These point at a descriptor... */
    D_NamedVar = -64,
    D_StructVar = -65,
    D_Kywdint = -66,
    D_Kywdpos = -67,
    D_Kywdsubj = -68,
    D_Kywdstr = -69,
    D_Kywdany = -70,
    D_Kywdhandler = -71,

    /* ...and these at a block that says how to find the value. */
    D_Tvtbl = -72,
    D_Tvsubs = -73,

    /* Left in each old slot when a structure's storage moves, and pointing at the new slot, so
     * that a D_StructVar made earlier still finds its element. It is never a value. */
    D_Moved = -74
};

enum { tenon_Less = -1, tenon_Equal = 0, tenon_Greater = 1 };
enum { tenon_CvtFail = -2, tenon_Failed = -5, tenon_Succeeded = -7, tenon_Error = -8 };
enum { tenon_User = 0, tenon_Strings = 1 };

/* What tenon_coerce() converts to. */
typedef enum tenon_coercion {
    TENON_AS_INTEGER,
    TENON_AS_EXACT_INTEGER,
    TENON_AS_REAL,
    TENON_AS_NUMBER, /* An integer or a real, whichever the value reads as. */
    TENON_AS_STRING,
    TENON_AS_C_STRING, /* A fresh copy with a NUL added and counted; fails if it holds one. */
    TENON_AS_UCS,
    TENON_AS_STRING_OR_UCS,
    TENON_AS_CSET
} tenon_coercion;

/* A string that can be initialised statically, and then used as a `struct descrip`. */
struct sdescrip {
    word length;
    char *string;
};

/* Each remembers one lookup of one name. They start as zeros. */
struct inline_field_cache {
    struct b_class *seen;
    word slot;
};

struct inline_global_cache {
    struct b_class *seen;
    int answer;
};

/* In a table of these, entry 0 is {0, count} and the rest are sorted by strcmp(). */
typedef struct stringint {
    char *s;
    int i;
} stringint;

/* A walk over a list. `result` is always 0, since each step points straight at its element. */
struct lgstate {
    word listindex;
    word result;
    word following; /* how many elements came after it, which is what a step back goes by */
};

/* A walk over a set or table, which may change meanwhile. It starts as zeros. */
struct tenon_cursor {
    word index;
    word order, end;
};

/* How a call wants a counted handle; or, once it has it, what it must give back. */
typedef unsigned tenon_use;
enum { TENON_EXCLUSIVE = 1, TENON_SHARED_USE = 2 };

typedef struct tenon_handle_use {
    void *body; /* Or NULL. */
    tenon_use use;
} tenon_handle_use;

struct rangeset;
typedef struct tenon_generator tenon_generator;
typedef struct tenon_parked tenon_parked;

/* A chained hash table of T, whose first member is its `next` pointer. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a tag and a type. */
#define DefineHash(tag, T)  \
    struct tag {            \
        int init;           \
        uword (*hash)(T *); \
        int size;           \
        int nbuckets;       \
        T **l;              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
