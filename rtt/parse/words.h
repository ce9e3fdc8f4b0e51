/* The words that the parser tells apart. C's are reserved; each of RTL's is special only where it
 * could not be C. */
#ifndef RTT_PARSE_WORDS_H
#define RTT_PARSE_WORDS_H

#include "rtt/unit.h"

/* Words that the parser treats alike share a code. The order of the groups matters. */
typedef enum rtt_word {
    WORD_NONE,

    /* These may be among a declaration's specifiers. */
    WORD_TYPEDEF,
    WORD_STATIC,
    WORD_EXTERN,
    WORD_AUTO,
    WORD_REGISTER,
    WORD_INLINE,
    WORD_NORETURN,
    WORD_CONST,
    WORD_VOLATILE,
    WORD_QUALIFIER,
    WORD_ATOMIC,
    WORD_EXTENSION,
    WORD_ARITHMETIC,
    WORD_AUTO_TYPE,
    WORD_STRUCT,
    WORD_ENUM,
    WORD_TYPEOF,
    WORD_ATTRIBUTE,

    /* These begin or continue a statement. */
    WORD_IF,
    WORD_ELSE,
    WORD_WHILE,
    WORD_DO,
    WORD_FOR,
    WORD_SWITCH,
    WORD_CASE,
    WORD_BREAK,
    WORD_CONTINUE,
    WORD_GOTO,
    WORD_RETURN,

    WORD_DEFAULT,
    WORD_SIZEOF,
    WORD_ASM,
    WORD_STATIC_ASSERT,
    WORD_LOCAL_LABEL,
    WORD_BUILTIN,   /* takes arguments as a function does, but calls nothing */
    WORD_SELECTION, /* likewise, and is one of them, which may be an lvalue */
    WORD_OFFSETOF,

    /* From here on, a word may also be an identifier. */
    WORD_ALLOCA,
    WORD_SETJMP,
    WORD_NEVER_RETURNS,
    WORD_FUNCTION,
    WORD_OPERATOR,
    WORD_UNDEREF,
    WORD_RETURNS,
    WORD_PURE,
    WORD_TEXT,
    WORD_BYTES,
    WORD_DECLARE,
    WORD_ABSTRACT,
    WORD_BODY,
    WORD_CLEANUP,
    WORD_END,
    WORD_THEN,
    WORD_OF,
    WORD_TYPE_CASE,
    WORD_LEN_CASE,
    WORD_ARITH_CASE,
    WORD_IS,
    WORD_CNV,
    WORD_DEF,
    WORD_EXACT,
    WORD_TENDED,
    WORD_SUSPEND,
    WORD_FAIL,
    WORD_RUNERR,
    WORD_EVERY,
    WORD_UNLOCKED,
    WORD_HANDLE,
    WORD_NEW,
    WORD_CALLABLE,
    WORD_YIELD,
    WORD_STRING,
    WORD_STRUCT_VAR,
    WORD_DESCRIP
} rtt_word;

static inline bool rtt_is_specifier_word(rtt_word word)
{
    return word >= WORD_TYPEDEF && word <= WORD_ATTRIBUTE;
}

static inline bool rtt_is_storage_word(rtt_word word)
{
    return word >= WORD_TYPEDEF && word <= WORD_REGISTER;
}

static inline bool rtt_is_statement_word(rtt_word word)
{
    return word >= WORD_IF && word <= WORD_RETURN;
}

static inline bool rtt_is_reserved_word(rtt_word word)
{
    return word != WORD_NONE && word < WORD_ALLOCA;
}

/* Gives each word's name its code. */
void rtt_enter_words(rtt_unit *unit);

#endif
