/* Reads one top-level declaration: what it declares, where its head ends, and where it ends.
 *
 * rtt's parser cannot do this job: it reads one configuration, with the macros expanded. Here a
 * declaration may hold conditionals, so the state is small enough to save at an #if and restore at
 * each #else, and names are found by their position alone. */
#include <string.h>
#include <strings.h>

#include "rtt/library/indexer.h"

typedef struct lib_declaration {
    lib_token *previous; /* NULL between declarations */
    uint32_t open;       /* 1 + the index of the innermost open bracket, or 0 */
    int depth;
    int grouping;   /* how many of the open brackets merely group a declarator */
    int enum_depth; /* the depth inside the braces of an enumeration, or 0 */
    int tag_word;   /* WORD_STRUCT or WORD_ENUM, while a tag or braces may follow */
    int tag_depth;  /* where that word was */

    bool is_typedef, is_extern, has_type, has_basic_type, has_members, has_comma;
    bool in_initializer, in_body, in_rtl;
    const lib_token *old_style_body;

    lib_token *name;      /* the current declarator's, so far */
    lib_token *last_call; /* the latest name that had parameters */
    bool is_settled, is_function, is_pointer;
} declaration;

typedef struct {
    lib_indexer *indexer;
    lib_token *first;
    declaration now;
    int conditionals; /* opened within the item */
    int finished;     /* declarations */
    bool has_directives;
} reader;

static lib_token *closer_of(lib_token *open)
{
    for (int depth = 0; open->kind != RTT_END; open++)
        if ((depth += lib_opens(open) - lib_closes(open)) == 0)
            break;
    return open;
}

static void set_head_end(reader *r, const lib_token *end)
{
    if (r->now.previous && r->conditionals == 0 && !r->now.has_members &&
        !r->indexer->item.head_end)
        r->indexer->item.head_end =
            end[-1].offset + end[-1].name->length + (end[-1].kind == TOKEN_LINE_END);
}

static void finish_declarator(reader *r)
{
    declaration *d = &r->now;
    bool defines = !d->is_function && (d->in_initializer || !d->is_extern);

    if (d->name && (d->is_settled || d->has_type))
        lib_declare(r->indexer, d->name,
                    d->is_typedef ? ROLE_TYPEDEF
                    : defines     ? ROLE_VARIABLE
                                  : ROLE_DECLARATION);
    else if (d->name)
        lib_mention_name(r->indexer, d->name->name, ROLE_POSSIBLE_MACRO, true);
    d->name = d->last_call = NULL;
    d->is_settled = d->is_function = d->is_pointer = d->in_initializer = false;
}

/* Whether `segment`, up to its ';', names one of the parameters. Moves past it. */
static bool declares_parameter(lib_token **segment, const lib_token *open, const lib_token *close)
{
    bool found = false;
    lib_token *at = *segment;

    for (; at->kind != ';'; at++) {
        if (at->kind == RTT_END || at->kind == '{' || at->kind == '=')
            return false;
        for (const lib_token *parameter = open + 1; parameter < close; parameter += 2)
            found |= parameter->name == at->name;
    }
    *segment = at + 1;
    return found;
}

/* Recognises `f(a, b) int a; char *b; {`, given its '('. */
static void look_for_old_style(reader *r, lib_token *open)
{
    lib_token *close = open + 1;
    int count = 0;

    for (; lib_is_name(close) && count < LIB_NESTING_LIMIT; close += 1 + (close[1].kind == ','))
        count++;
    if (count == 0 || close->kind != ')')
        return;

    lib_token *head_end = close + 1;
    while (head_end->kind == ')' || head_end->kind == '(')
        head_end = head_end->kind == '(' ? closer_of(head_end) : head_end + 1;

    lib_token *at = head_end;
    while (at->kind != '{')
        if (at->kind != RTT_IDENTIFIER || count-- == 0 || !declares_parameter(&at, open, close))
            return;
    r->now.old_style_body = at;
    r->indexer->item.names_start = open->offset + 1;
    r->indexer->item.names_end = close->offset;
    set_head_end(r, head_end);
}

static bool groups_declarator(const declaration *d, lib_token *open)
{
    int before = d->previous ? lib_word_of(d->previous) : WORD_NONE;

    if (!d->previous || before == WORD_ATTRIBUTE || before == WORD_TYPEOF || d->is_settled ||
        d->previous->kind == ')')
        return false;
    if (!lib_is_name(d->previous) || d->previous != d->name || open[1].kind == '*')
        return true;

    const lib_token *close = closer_of(open);
    return close->kind != RTT_END && (close[1].kind == '(' || close[1].kind == '[');
}

static void open_parenthesis(reader *r, lib_token *open)
{
    declaration *d = &r->now;
    bool follows_name = d->previous && lib_is_name(d->previous);

    if (follows_name)
        lib_mention_name(r->indexer, d->previous->name, ROLE_POSSIBLE_MACRO, true);
    if (groups_declarator(d, open)) {
        d->has_type |= follows_name;
        d->is_pointer = false;
        d->grouping++;
        return;
    }
    if (!d->name || !d->previous || (!follows_name && d->previous->kind != ')'))
        return;
    if (follows_name)
        d->last_call = d->previous;
    if (d->is_settled)
        return;
    d->is_function = follows_name || !d->is_pointer;
    d->is_settled = d->has_type;
    look_for_old_style(r, open);
}

static void open_brace(reader *r, lib_token *brace)
{
    declaration *d = &r->now;
    lib_token *name = d->last_call && !d->old_style_body ? d->last_call : d->name;

    if (!d->previous)
        lib_fail(r->indexer, brace, "this body belongs to no function%s",
                 brace != r->indexer->tokens && brace[-1].kind == ';' ? "; remove the ';' before it"
                                                                      : "");
    if (name)
        lib_declare(r->indexer, name, ROLE_FUNCTION);
    if (!d->has_type)
        r->indexer->item.flags |= ITEM_UNTYPED;
    set_head_end(r, brace);
    d->in_body = true;
}

static void take_word(reader *r, lib_token *word)
{
    declaration *d = &r->now;
    int kind = lib_word_of(word);

    if (d->name && !d->is_settled && kind != WORD_ATTRIBUTE) {
        /* What seemed to be the name was a type or a macro. */
        if (d->is_function)
            r->indexer->item.flags |= ITEM_UNCERTAIN;
        d->has_type = true;
        d->is_function = false;
        d->name = d->last_call = NULL;
    }
    d->has_basic_type |= kind == WORD_TYPE;
    d->is_typedef |= kind == WORD_TYPEDEF;
    d->is_extern |= kind == WORD_EXTERN;
    d->has_type |= kind == WORD_TYPE || kind == WORD_TYPEOF;
    if (kind == WORD_STATIC)
        r->indexer->item.flags |= ITEM_STATIC;
    if (lib_is_name(word) && !d->is_settled)
        d->name = word;
}

/* A token among the specifiers and declarators themselves. */
static void take_in_head(reader *r, lib_token *token)
{
    declaration *d = &r->now;

    switch (token->kind) {
    case RTT_IDENTIFIER:
        take_word(r, token);
        break;
    case '(':
        open_parenthesis(r, token);
        break;
    case '{':
        open_brace(r, token);
        break;
    case '*':
        d->is_pointer = true;
        break;
    case '[':
        d->is_settled = d->name != NULL;
        break;
    case '=':
        set_head_end(r, token);
        d->in_initializer = d->is_settled = true;
        break;
    default:
        break;
    }
}

/* Tags and enumeration constants are declared at any depth. Returns whether the token is spent. */
static bool take_in_tagged_type(reader *r, lib_token *token)
{
    declaration *d = &r->now;
    int kind = lib_word_of(token);
    int tag_word = d->tag_word;

    if (d->enum_depth && d->depth == d->enum_depth && lib_is_name(token) &&
        (d->previous->kind == '{' || d->previous->kind == ',' || token[1].kind == '(' ||
         d->previous->flags & TOKEN_DECLARED))
        lib_declare(r->indexer, token, ROLE_CONSTANT);

    if (kind == WORD_STRUCT || kind == WORD_ENUM) {
        d->tag_word = kind;
        d->tag_depth = d->depth;
        return false;
    }
    if (!tag_word || d->depth != d->tag_depth || (token->kind != '{' && !lib_is_name(token)))
        return false;

    d->tag_word = 0;
    d->has_type |= d->depth == 0;
    if (token->kind == '{') {
        d->has_members = true;
        d->enum_depth = tag_word == WORD_ENUM ? d->depth + 1 : d->enum_depth;
        return true;
    }
    if (token[1].kind == '{') {
        lib_declare(r->indexer, token, ROLE_TAG);
        d->tag_word = tag_word;
    } else if (token[1].kind == ';' && d->depth == 0) {
        lib_declare(r->indexer, token, ROLE_DECLARATION);
    }
    return true;
}

static void finish(reader *r)
{
    if (r->finished++ > 0 || r->now.has_comma)
        r->indexer->item.head_end = 0;
    if (r->finished > 1)
        r->indexer->item.flags |= ITEM_SEVERAL;
    r->now = (declaration){0};
}

static _Noreturn void expected_semicolon(reader *r)
{
    lib_fail(r->indexer, r->now.previous, "expected ';' after this declaration");
}

/* A keyword that starts a line, where the declaration before it was complete. */
static bool starts_another(const declaration *d, const lib_token *word)
{
    int kind = lib_word_of(word);
    bool is_type = kind == WORD_TYPE || kind == WORD_STRUCT || kind == WORD_ENUM;
    bool is_storage = kind == WORD_STATIC || kind == WORD_EXTERN || kind == WORD_TYPEDEF;

    if (!(word->flags & RTT_LINE_START) || !(is_type || is_storage))
        return false;
    return d->in_initializer || (d->has_members && (is_type || d->name)) ||
           (d->has_basic_type && d->name && (is_type || d->is_settled));
}

static void open_bracket(reader *r, lib_token *token)
{
    declaration *d = &r->now;

    if (++d->depth > LIB_NESTING_LIMIT)
        lib_fail(r->indexer, token, "brackets are nested more than %d deep", LIB_NESTING_LIMIT);
    if (token->kind == '{')
        r->indexer->item.flags |= ITEM_HAS_BRACES;
    token->link = d->open;
    d->open = token - r->indexer->tokens + 1;
}

static _Noreturn void unclosed(reader *r)
{
    const lib_token *open = &r->indexer->tokens[r->now.open - 1];

    lib_fail(r->indexer, open, "this '%c' is never closed", open->kind);
}

static void close_bracket(reader *r, const lib_token *token)
{
    declaration *d = &r->now;

    if (!d->open)
        lib_fail(r->indexer, token, "this '%c' closes nothing", token->kind);

    const lib_token *open = &r->indexer->tokens[d->open - 1];
    if (open->kind != (token->kind == ')' ? '(' : token->kind == ']' ? '[' : '{')) {
        if (open->kind != '{')
            unclosed(r);
        lib_fail(r->indexer, token, "this '%c' closes nothing", token->kind);
    }
    d->open = open->link;
    d->grouping -= d->grouping == d->depth;
    d->enum_depth = d->enum_depth == d->depth ? 0 : d->enum_depth;
    d->depth--;
}

static bool starts_rtl(const lib_token *token)
{
    if (lib_word_of(token) == WORD_HANDLE)
        return token[1].kind == RTT_IDENTIFIER && token[2].kind == '{';
    return lib_word_of(token) == WORD_FUNCTION &&
           (token[1].kind == '{' || (token[1].kind == RTT_IDENTIFIER && token[2].kind == '('));
}

static bool gap_holds(reader *r, const lib_token *token, const char *text)
{
    const char *source = r->indexer->source->text;

    for (uint32_t i = token[-1].offset + token[-1].name->length; i < token->offset; i++)
        if (strncasecmp(source + i, text, strlen(text)) == 0)
            return true;
    return false;
}

/* Whether the declaration so far is a macro's call that needs no ';' after it. */
static bool is_whole_call(reader *r, const lib_token *next)
{
    const declaration *d = &r->now;

    if (!d->name || d->has_type || d->is_settled || d->old_style_body || next->kind == ';' ||
        next->kind == '{' || (next->kind == '(' && d->previous == d->name))
        return false;

    const lib_symbol *macro = d->name->name->meaning;
    if (macro && macro->ends_item_in == r->indexer->file_stamp)
        return true;
    return next->kind == RTT_END || starts_rtl(next) || next->kind == RTT_STRING ||
           (d->is_function && gap_holds(r, next, "\n\n"));
}

static void check_for_missing_semicolon(reader *r, const lib_token *token)
{
    const declaration *d = &r->now;

    /* Dynamic C's blocks hold whole declarations. */
    if (r->indexer->strictness == LIB_STRICT && token->flags & RTT_LINE_START && d->previous &&
        d->depth == 0 && !d->old_style_body && !d->in_rtl &&
        (gap_holds(r, token, "EndHeader") || starts_another(d, token)))
        expected_semicolon(r);
}

static void take(reader *r, lib_token *token)
{
    declaration *d = &r->now;

    if (d->in_rtl || d->in_body) {
        /* only the brackets matter */
    } else if (d->depth == 0 && starts_rtl(token)) {
        r->indexer->item.flags |= ITEM_ALWAYS;
        d->in_rtl = true;
    } else if (d->old_style_body) {
        if (token == d->old_style_body)
            open_brace(r, token);
    } else if (d->depth == 0 && (token->kind == ';' || token->kind == ',')) {
        if (!d->is_function && !d->is_typedef && d->name)
            set_head_end(r, token);
        finish_declarator(r);
        d->has_comma |= token->kind == ',';
        if (token->kind == ';') {
            finish(r);
            return;
        }
    } else if (!take_in_tagged_type(r, token) && d->depth == d->grouping && !d->in_initializer) {
        take_in_head(r, token);
    }

    if (lib_opens(token))
        open_bracket(r, token);
    else if (lib_closes(token))
        close_bracket(r, token);
    d->previous = token;
    if (d->depth > 0)
        return;

    if (d->in_rtl ? lib_word_of(token) == WORD_END : d->in_body) {
        finish(r);
    } else if (!d->in_rtl && is_whole_call(r, token + 1)) {
        finish_declarator(r);
        finish(r);
    }
}

/* Returns false for the end of a branch that began before the item. */
static bool take_conditional(reader *r, const lib_token *directive)
{
    int word = lib_word_of(directive + 1);
    declaration *saved = r->indexer->snapshots;

    if (word == WORD_IF || word == WORD_IFNDEF) {
        if (r->conditionals == LIB_NESTING_LIMIT)
            lib_fail(r->indexer, directive + 1, "conditionals are nested more than %d deep",
                     LIB_NESTING_LIMIT);
        if (!saved)
            saved = r->indexer->snapshots =
                arena_array(r->indexer->context->unit.arena, LIB_NESTING_LIMIT, sizeof *saved);
        saved[r->conditionals++] = r->now;
    } else if (word == WORD_ELSE || word == WORD_ENDIF) {
        if (r->conditionals == 0)
            return false;
        if (word == WORD_ENDIF)
            r->conditionals--;
        else
            r->now = saved[r->conditionals - 1];
    } else if (word == WORD_INCLUDE && !r->now.in_body && !r->now.in_initializer) {
        r->indexer->item.flags |= ITEM_ALWAYS; /* what it declares is not known */
    }
    return true;
}

static void check_end_of_file(reader *r)
{
    if (r->now.open)
        unclosed(r);
    if (r->conditionals > 0)
        lib_fail(r->indexer, r->first,
                 "a conditional that starts in this declaration has no #endif");
    if (r->indexer->strictness == LIB_LENIENT)
        return;
    if (r->now.in_rtl)
        lib_fail(r->indexer, r->first, "this definition has no 'end'");
    expected_semicolon(r);
}

lib_token *lib_read_code(lib_indexer *indexer, lib_token *first)
{
    reader r = {.indexer = indexer, .first = first};
    lib_token *at = first;

    for (; at == first || r.now.previous || r.conditionals > 0; at++) {
        if (at->kind == RTT_END) {
            check_end_of_file(&r);
            break;
        }
        check_for_missing_semicolon(&r, at);
        if (at->kind != TOKEN_DIRECTIVE) {
            take(&r, at);
        } else if (take_conditional(&r, at)) {
            r.has_directives = true;
            at = lib_note_directive(indexer, at);
        } else {
            return NULL;
        }
    }
    lib_note_uses(indexer, first, at);
    lib_note_attributes(indexer, first, at);
    if (r.has_directives)
        lib_forget_inner_macros(indexer);
    return at;
}
