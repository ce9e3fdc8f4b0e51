/* Lexes a whole file for the indexer, marking where each directive starts and ends. */
#include <stdlib.h>
#include <string.h>

#include "rtt/lex/lexer.h"
#include "rtt/library/indexer.h"

static const char *const words[] = {
    [WORD_TYPE] = "void char short int long float double signed unsigned _Bool _Complex __int128",
    [WORD_QUALIFIER] = "const volatile restrict __restrict __restrict__ __extension__",
    [WORD_STORAGE] = "inline __inline __inline__ register _Noreturn _Thread_local __thread tended",
    [WORD_STATIC] = "static",
    [WORD_EXTERN] = "extern",
    [WORD_TYPEDEF] = "typedef",
    [WORD_STRUCT] = "struct union",
    [WORD_ENUM] = "enum",
    [WORD_ATTRIBUTE] = "__attribute__ __declspec _Alignas _Static_assert _Pragma asm __asm__",
    [WORD_TYPEOF] = "typeof __typeof__ _Atomic",
    [WORD_FUNCTION] = "function",
    [WORD_STATEMENT] = "return goto case do sizeof suspend then type_case",
    [WORD_HANDLE] = "handle",
    [WORD_END] = "end",
    [WORD_IF] = "if ifdef",
    [WORD_IFNDEF] = "ifndef",
    [WORD_ELSE] = "else elif",
    [WORD_ENDIF] = "endif",
    [WORD_DEFINE] = "define",
    [WORD_BEGDEF] = "begdef",
    [WORD_ENDDEF] = "enddef",
    [WORD_UNDEF] = "undef",
    [WORD_INCLUDE] = "include",
    [WORD_USE] = "use",
    [WORD_PRAGMA] = "pragma",
    [WORD_PASSTHRU] = "passthru",
};

void lib_start_context(lib_context *context, const rtt_unit *parent)
{
    *context = (lib_context){.unit = *parent};
    context->unit.names = (rtt_names){.arena = parent->arena};
    rtt_enter_keywords(&context->unit, words, sizeof words / sizeof *words);
}

lib_symbol *lib_symbol_for(lib_context *context, rtt_name *name)
{
    if (!name->meaning) {
        lib_symbol *symbol = arena_new(context->unit.arena, lib_symbol);

        symbol->name = name;
        name->meaning = symbol;
    }
    return name->meaning;
}

void lib_fail(lib_indexer *indexer, const lib_token *at, const char *format, ...)
{
    struct diagnostics *diagnostics = indexer->context->unit.diagnostics;
    struct location place = {indexer->source, at->offset, at->name->length};
    va_list arguments;

    va_start(arguments, format);
    diag_report(diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    diag_stop(diagnostics);
}

lib_token *lib_line_end(lib_token *directive)
{
    while (directive->kind != TOKEN_LINE_END)
        directive++;
    return directive;
}

static void add(lib_indexer *indexer, const rtt_token *token)
{
    if (indexer->token_count == indexer->token_capacity) {
        size_t capacity = indexer->token_capacity * 2 + 64;
        lib_token *grown = realloc(indexer->tokens, capacity * sizeof *grown);

        if (!grown)
            rtt_fail(&indexer->context->unit, NULL, "out of memory");
        indexer->tokens = grown;
        indexer->token_capacity = capacity;
    }
    indexer->tokens[indexer->token_count++] =
        (lib_token){token->name, token->offset, 0, token->kind, token->flags};
}

static void add_directive(lib_indexer *indexer, rtt_lexer *lexer, rtt_token token)
{
    token.kind = TOKEN_DIRECTIVE;
    add(indexer, &token);
    while (!rtt_lexer_at_line_end(lexer)) {
        rtt_lex(lexer, &token);
        add(indexer, &token);
    }
    token.kind = TOKEN_LINE_END;
    token.name = rtt_intern_text(lexer->unit, "");
    token.offset = rtt_lexer_offset(lexer);
    add(indexer, &token);
}

/* What lies under #if 0 need not be C, so it is dropped. `depth` counts the conditionals that are
 * open in such text. Returns the depth after `directive`. */
static int depth_in_dead_text(const lib_token *directive, int depth)
{
    int word = lib_word_of(directive + 1);

    if (depth == 0)
        return word == WORD_IF && strcmp(directive[2].name->text, "0") == 0 &&
               directive[3].kind == TOKEN_LINE_END;
    if (word == WORD_IF || word == WORD_IFNDEF)
        return depth + 1;
    return depth - (word == WORD_ENDIF || (word == WORD_ELSE && depth == 1));
}

void lib_read_tokens(lib_indexer *indexer)
{
    rtt_lexer lexer;
    rtt_token token;
    int dead = 0;

    rtt_lexer_open(&lexer, &indexer->context->unit, indexer->source);
    for (rtt_lex(&lexer, &token); token.kind != RTT_END; rtt_lex(&lexer, &token)) {
        if (token.kind == '#' && token.flags & RTT_LINE_START) {
            size_t start = indexer->token_count;
            bool was_dead = dead > 0;

            add_directive(indexer, &lexer, token);
            dead = depth_in_dead_text(&indexer->tokens[start], dead);
            if (was_dead && dead > 0)
                indexer->token_count = start;
        } else if (dead == 0) {
            if (token.kind == RTT_STRAY)
                rtt_refuse_stray(lexer.unit, &token);
            add(indexer, &token);
        }
    }
    add(indexer, &token);
}
