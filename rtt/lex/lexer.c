/* Splits source text into C's preprocessing tokens.
 *
 * Every byte of a source is white space, comment or part of exactly one token, so lexing fails only
 * on a comment that never ends. A token's offset and line are those of the file as it was saved,
 * though the text that is scanned has its line splices taken out. That text ends with a NUL, which
 * starts no token and continues none, so no loop here tests for the end. */
#include "rtt/lex/lexer.h"

#include <string.h>

#include "support/vector.h"

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Stores the code point at `text` and returns its length in bytes, or 0 if it is not UTF-8. */
static int decode_character(const char *text, uint32_t *code_point)
{
    unsigned char lead = text[0];
    int length = lead < 0x80 ? 1 : lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;

    if (lead > 0xF4)
        return 0;
    *code_point = length == 1 ? lead : lead & (0x7F >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (text[i] & 0x3F);
    }
    return length;
}

/* Letters of other alphabets may be in names. The blocks left out hold what gets pasted from a web
 * page or a word processor: quotes, dashes, spaces and signs that pass for ASCII. */
static bool is_foreign_letter(uint32_t c)
{
    return c >= 0xC0 && c != 0xD7 && c != 0xF7 && !(c >= 0x2000 && c <= 0x303F) &&
           !(c >= 0xFE00 && c <= 0xFFFF);
}

/* The length of the identifier character at `text`, or 0. */
static int word_character(const char *text)
{
    char byte = *text;
    uint32_t code_point = 0;

    if (((byte | 32) >= 'a' && (byte | 32) <= 'z') || is_digit(byte) || byte == '_' || byte == '$')
        return 1;
    if (byte == '\\' && (text[1] | 32) == 'u')
        return 2;

    int length = decode_character(text, &code_point);
    return length > 1 && is_foreign_letter(code_point) ? length : 0;
}

static const char *scan_number(const char *at)
{
    for (;;) {
        int length = *at == '.' ? 1 : word_character(at);

        if (length == 0)
            return at;
        if (((*at | 32) == 'e' || (*at | 32) == 'p') && (at[1] == '+' || at[1] == '-'))
            length = 2;
        at += length;
    }
}

/* Returns NULL if the line ends first. */
static const char *scan_quoted(const char *at, uint8_t *kind)
{
    char quote = *at++;

    for (; *at != quote; at++) {
        at += *at == '\\';
        if (*at == '\n' || *at == '\0')
            return NULL;
    }
    *kind = quote == '"' ? RTT_STRING : RTT_CHARACTER;
    return at + 1;
}

static const char *scan_word(const char *text, uint8_t *kind)
{
    const char *at = text;

    for (int length; (length = word_character(at));)
        at += length;
    *kind = RTT_IDENTIFIER;
    if (*at != '"' && *at != '\'')
        return at;

    bool is_prefix = at - text == 1 ? strchr("LuU", *text) != NULL
                                    : at - text == 2 && text[0] == 'u' && text[1] == '8';
    const char *end = is_prefix ? scan_quoted(at, kind) : NULL;
    return end ? end : at;
}

/* Longest first. */
static const struct {
    char text[5];
    uint8_t kind;
} long_punctuators[] = {
    {"%:%:", RTT_PASTE},
    {"<<=", RTT_COMPOUND_ASSIGN},
    {">>=", RTT_COMPOUND_ASSIGN},
    {"...", RTT_ELLIPSIS},
    {"->", RTT_ARROW},
    {"==", RTT_EQUAL},
    {"++", RTT_INCREMENT},
    {"--", RTT_DECREMENT},
    {"!=", RTT_NOT_EQUAL},
    {"&&", RTT_AND},
    {"||", RTT_OR},
    {"<=", RTT_LESS_EQUAL},
    {">=", RTT_GREATER_EQUAL},
    {"<<", RTT_SHIFT_LEFT},
    {">>", RTT_SHIFT_RIGHT},
    {"+=", RTT_COMPOUND_ASSIGN},
    {"-=", RTT_COMPOUND_ASSIGN},
    {"*=", RTT_COMPOUND_ASSIGN},
    {"/=", RTT_COMPOUND_ASSIGN},
    {"%=", RTT_COMPOUND_ASSIGN},
    {"&=", RTT_COMPOUND_ASSIGN},
    {"|=", RTT_COMPOUND_ASSIGN},
    {"^=", RTT_COMPOUND_ASSIGN},
    {"##", RTT_PASTE},
    {"<:", '['},
    {":>", ']'},
    {"<%", '{'},
    {"%>", '}'},
    {"%:", '#'},
};

static const char *scan_punctuator(const char *text, uint8_t *kind)
{
    for (size_t i = 0; i < sizeof long_punctuators / sizeof *long_punctuators; i++) {
        const char *candidate = long_punctuators[i].text;
        size_t length = 0;

        while (candidate[length] && candidate[length] == text[length])
            length++;
        if (!candidate[length]) {
            *kind = long_punctuators[i].kind;
            return text + length;
        }
    }
    *kind = *text;
    return text + 1;
}

/* Stores the kind of the token at `text`, and returns its end. */
static const char *scan_token(const char *text, uint8_t *kind)
{
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        *kind = RTT_NUMBER;
        return scan_number(text);
    }
    if (*text && strchr("-=+<>!&|*/%^.#:()[]{},;?~", *text))
        return scan_punctuator(text, kind);
    if (word_character(text))
        return scan_word(text, kind);

    const char *end = *text == '"' || *text == '\'' ? scan_quoted(text, kind) : NULL;
    if (end)
        return end;

    uint32_t code_point;
    int length = decode_character(text, &code_point);
    *kind = RTT_STRAY;
    return text + (length ? length : 1);
}

enum {
    BLANK = 1,
    LETTER = 2,
    DIGIT = 4,
    PUNCTUATOR = 8,
    ALWAYS_ALONE = 16,         /* a punctuator that starts no longer token */
    CONTINUES_PUNCTUATOR = 32, /* may be the second character of one */
    CONTINUES_WORD = 64,       /* not a plain letter or digit, but may belong to the word */
};

// clang-format off
static const uint8_t classes[256] = {
    [' '] = BLANK, ['\t'] = BLANK, ['\f'] = BLANK, ['\v'] = BLANK, ['\r'] = BLANK,
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER, ['$'] = LETTER,
    ['0' ... '9'] = DIGIT,
    ['('] = ALWAYS_ALONE, [')'] = ALWAYS_ALONE, ['['] = ALWAYS_ALONE, [']'] = ALWAYS_ALONE,
    ['{'] = ALWAYS_ALONE, ['}'] = ALWAYS_ALONE, [','] = ALWAYS_ALONE, [';'] = ALWAYS_ALONE,
    ['?'] = ALWAYS_ALONE, ['~'] = ALWAYS_ALONE,
    ['!'] = PUNCTUATOR, ['*'] = PUNCTUATOR, ['/'] = PUNCTUATOR, ['^'] = PUNCTUATOR,
#define EITHER (PUNCTUATOR | CONTINUES_PUNCTUATOR)
    ['+'] = EITHER, ['-'] = EITHER, ['<'] = EITHER, ['>'] = EITHER, ['='] = EITHER,
    ['&'] = EITHER, ['|'] = EITHER, ['%'] = EITHER, [':'] = EITHER, ['.'] = EITHER, ['#'] = EITHER,
    ['"'] = CONTINUES_WORD, ['\''] = CONTINUES_WORD, ['\\'] = CONTINUES_WORD,
    [128 ... 255] = CONTINUES_WORD,
};
// clang-format on

static unsigned class_of(char byte)
{
    return classes[(unsigned char)byte];
}

/* Finds a backslash that ends its line, and stores where the next line starts. Blanks after it are
 * allowed, as C compilers allow them. */
static const char *find_splice(const char *at, const char *end, const char **next_line)
{
    while ((at = memchr(at, '\\', end - at))) {
        const char *after = at + 1;

        while (class_of(*after) & BLANK)
            after++;
        if (*after == '\n') {
            *next_line = after + 1;
            return at;
        }
        at = after;
    }
    return NULL;
}

/* Joining continued lines first means that nothing else need expect one inside a token. */
static void join_continued_lines(rtt_lexer *lexer)
{
    struct arena *arena = lexer->unit->arena;
    VECTOR(struct rtt_splice) splices = {0};
    const char *from = lexer->text;
    const char *next_line;
    const char *backslash = find_splice(from, lexer->end, &next_line);

    if (backslash) {
        char *joined = arena_alloc(arena, lexer->end - lexer->text + 1);
        char *to = joined;

        for (; backslash; backslash = find_splice(from, lexer->end, &next_line)) {
            memcpy(to, from, backslash - from);
            to += backslash - from;
            from = next_line;
            vector_push(arena, &splices, {to, (from - lexer->text) - (to - joined)});
        }
        memcpy(to, from, lexer->end - from);
        lexer->end = to + (lexer->end - from);
        lexer->text = joined;
    }
    vector_push(arena, &splices, {lexer->end + 1, 0});
    lexer->splice = splices.items;
}

static void set_source(rtt_lexer *lexer, const struct source *source)
{
    rtt_origin *origin = arena_new(lexer->unit->arena, rtt_origin);

    origin->file = rtt_intern_text(lexer->unit, source->name)->text;
    origin->source = source;
    lexer->origin = origin;
}

void rtt_lexer_open(rtt_lexer *lexer, rtt_unit *unit, const struct source *source)
{
    *lexer = (rtt_lexer){.unit = unit, .line = source->first_line, .flags = RTT_LINE_START};
    lexer->text = source->text;
    lexer->end = source->text + source->length;
    set_source(lexer, source);
    join_continued_lines(lexer);
    lexer->next = lexer->text;
}

/* Counts the joined lines up to `at`, and returns its offset in the source. */
static inline uint32_t advance_to(rtt_lexer *lexer, const char *at)
{
    for (; at >= lexer->splice->at; lexer->splice++) {
        lexer->removed = lexer->splice->removed;
        lexer->line++;
    }
    return (uint32_t)(at - lexer->text) + lexer->removed;
}

uint32_t rtt_lexer_offset(rtt_lexer *lexer)
{
    return advance_to(lexer, lexer->next);
}

void rtt_lexer_renumber(rtt_lexer *lexer, const char *file, int line)
{
    struct location here = {lexer->origin->source, rtt_lexer_offset(lexer), 0};

    set_source(lexer, source_renumber(lexer->unit->arena, here, file, line - 1));
    lexer->line = line - 1;
}

static const char *skip_comment(rtt_lexer *lexer, const char *start)
{
    if (start[1] == '/') {
        const char *newline = memchr(start, '\n', lexer->end - start);

        return newline ? newline : lexer->end;
    }
    for (const char *at = start + 2; at < lexer->end; at++) {
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
        lexer->line += *at == '\n';
    }
    diag_fatal(lexer->unit->diagnostics,
               (struct location){lexer->origin->source, advance_to(lexer, start), 2},
               "unterminated comment");
}

static inline const char *skip_blanks(rtt_lexer *lexer, const char *at)
{
    const char *start = at;

    for (;;) {
        while (class_of(*at) & BLANK)
            at++;
        if (*at != '/' || (at[1] != '*' && at[1] != '/'))
            break;
        at = skip_comment(lexer, at);
    }
    lexer->flags |= at != start ? RTT_SPACE_BEFORE : 0;
    return at;
}

bool rtt_lexer_at_line_end(rtt_lexer *lexer)
{
    lexer->next = skip_blanks(lexer, lexer->next);
    return *lexer->next == '\n' || lexer->next == lexer->end;
}

static bool stands_alone(const char *at)
{
    return class_of(*at) & ALWAYS_ALONE ||
           (class_of(*at) & PUNCTUATOR && !(class_of(at[1]) & (CONTINUES_PUNCTUATOR | DIGIT)));
}

void rtt_lex(rtt_lexer *lexer, rtt_token *token)
{
    const char *start = skip_blanks(lexer, lexer->next);

    for (; *start == '\n'; start = skip_blanks(lexer, start + 1)) {
        lexer->line++;
        lexer->flags = RTT_LINE_START | RTT_SPACE_BEFORE;
    }
    token->offset = advance_to(lexer, start);
    token->origin = lexer->origin;
    token->line = lexer->line;
    token->flags = lexer->flags;
    token->parameter = 0;
    lexer->flags = 0;

    if (class_of(*start) & LETTER) {
        const char *at = start;
        uint32_t hash = 0;

        do
            hash = rtt_hash_step(hash, *at++);
        while (class_of(*at) & (LETTER | DIGIT));
        if (!(class_of(*at) & CONTINUES_WORD)) {
            token->kind = RTT_IDENTIFIER;
            lexer->next = at;
            token->name = rtt_intern_hashed(&lexer->unit->names, start, at - start, hash);
            return;
        }
    } else if (stands_alone(start)) {
        rtt_name **known = &lexer->single[(unsigned char)*start];

        token->kind = *start;
        lexer->next = start + 1;
        token->name = *known ? *known : (*known = rtt_intern(lexer->unit, start, 1));
        return;
    }

    token->kind = RTT_END;
    lexer->next = start == lexer->end ? start : scan_token(start, &token->kind);
    token->name = rtt_intern(lexer->unit, start, lexer->next - start);
}

bool rtt_respell(rtt_unit *unit, rtt_token *token, const char *text, size_t length)
{
    uint8_t kind;

    if (scan_token(text, &kind) != text + length)
        return false;
    token->kind = kind;
    token->name = rtt_intern(unit, text, length);
    return true;
}

void rtt_refuse_stray(rtt_unit *unit, const rtt_token *token)
{
    const char *text = token->name->text;
    uint32_t code_point;

    if (*text == '"' || *text == '\'')
        rtt_fail(unit, token, "missing the closing %c of this %s", *text,
                 *text == '"' ? "string" : "character constant");
    if (!decode_character(text, &code_point))
        rtt_fail(unit, token, "stray byte 0x%02X: the file is not UTF-8", (unsigned char)*text);
    if (code_point < ' ' || code_point == 0x7F)
        rtt_fail(unit, token, "stray control character U+%04X", (unsigned)code_point);

    const char *advice = code_point == 0x201C || code_point == 0x201D   ? "; did you mean \"?"
                         : code_point == 0x2018 || code_point == 0x2019 ? "; did you mean '?"
                                                                        : "";
    rtt_fail(unit, token, "stray character '%s' (U+%04X)%s", text, (unsigned)code_point, advice);
}
