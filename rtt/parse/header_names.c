/* Lets the author's own C headers use the API's plain names, as they can in Object Icon.
 *
 * rtt cannot rewrite a header that the C compiler reads, so the names have to be macros. To keep
 * those out of other people's way, a name gets one only if a header that rtt can find is plainly
 * written for the API, uses that name, and has no declaration of it. */
#include <string.h>

#include "rtt/lex/lexer.h"
#include "rtt/parse/parser.h"
#include "rtt/search.h"
#include "support/text.h"

typedef struct use {
    rtt_binding *binding;
    bool is_call;
} use;

typedef struct survey {
    rtt_parser *p;
    string_vector paths; /* of the header, then of those that it leads to */
    VECTOR(use) uses;
    bool names_api_types;
    bool in_enum;
} survey;

/* `text` starts at the quote or bracket of an #include that stands in the file `includer`. */
static void add_header(survey *s, const char *text, const char *includer)
{
    rtt_unit *unit = s->p->unit;

    if (*text != '"' && *text != '<')
        return;

    const char *name = arena_strndup(unit->arena, text + 1, strcspn(text + 1, "\">\n"));
    if (starts_with(name, "tenon/") || !strcmp(name, "tenon.h") || !strcmp(name, "imported.h"))
        return;

    const char *path = rtt_search(unit, name, *text == '"' ? includer : NULL);
    if (path && !map_get(&s->p->surveyed, rtt_real_path(unit, path))) {
        map_put(&s->p->surveyed, rtt_real_path(unit, path), s->p);
        vector_push(unit->arena, &s->paths, path);
    }
}

static bool may_end_type(const rtt_token *token)
{
    rtt_word word = token->name->keyword;

    return token->kind == RTT_IDENTIFIER && !rtt_is_statement_word(word) && word != WORD_SIZEOF;
}

enum { BEFORE_LAST, LAST, CURRENT, NEXT, WINDOW };

/* `after_define` counts the tokens since one, which tells `#define NIL nulldesc` from a
 * declaration. */
static void note_name(survey *s, const rtt_token near[WINDOW], int after_define)
{
    rtt_binding *binding = near[CURRENT].name->meaning;
    int before = near[LAST].kind;
    bool is_call = near[NEXT].kind == '(';

    s->names_api_types |= near[CURRENT].name->keyword == WORD_DESCRIP ||
                          (!strcmp(near[LAST].name->text, "dptr") && may_end_type(&near[CURRENT]));
    if (!binding || !binding->api || rtt_selects_member(before))
        return;

    /* The header's own `Failed` would otherwise compile, and quietly have the API's value. */
    bool is_defined = s->in_enum ? before == '{' || before == ',' : after_define == 1;
    if (is_defined && rtt_is_mapped(binding) && binding->api->kind == RTT_API_CONSTANT)
        binding->ordinary = NULL;
    if (after_define == 2 || !may_end_type(&near[before == '*' ? BEFORE_LAST : LAST]))
        vector_push(&s->p->scratch, &s->uses, {binding, is_call});
    else if (is_call || binding->api->kind != RTT_API_FUNCTION)
        binding->declared_by_header = true;
}

static void survey_header(survey *s, const char *path)
{
    const struct source *source = rtt_read_source(s->p->unit, path, NOWHERE);
    rtt_token near[WINDOW];
    rtt_lexer lexer;
    int after_define = -1; /* how many tokens ago, or negative */

    rtt_lexer_open(&lexer, s->p->unit, source);
    rtt_lex(&lexer, &near[NEXT]);
    near[LAST] = near[CURRENT] = (rtt_token){.name = rtt_intern_text(s->p->unit, "")};
    while (near[NEXT].kind != RTT_END) {
        memmove(near, near + 1, NEXT * sizeof *near);
        rtt_lex(&lexer, &near[NEXT]);

        const char *directive = near[LAST].kind == '#' ? near[CURRENT].name->text : "";
        after_define = !strcmp(directive, "define") ? 0 : after_define + (after_define >= 0);
        if (near[CURRENT].kind == '{' || near[CURRENT].kind == '}')
            s->in_enum =
                near[CURRENT].kind == '{' && (near[LAST].name->keyword == WORD_ENUM ||
                                              near[BEFORE_LAST].name->keyword == WORD_ENUM);
        if (!strcmp(directive, "include"))
            add_header(s, source->text + near[NEXT].offset, path);
        else if (near[CURRENT].kind == RTT_IDENTIFIER)
            note_name(s, near, after_define);
    }
}

static bool needs_macro(const use *use)
{
    return rtt_is_mapped(use->binding) && !use->binding->declared_by_header;
}

/* A word such as `blank` or `Error` could be anyone's member or enumerator. */
static bool is_telling(const use *use)
{
    const rtt_symbol *api = use->binding->api;

    if (api->kind == RTT_API_FUNCTION)
        return use->is_call;
    return strstr(api->name->text, "desc") || strstr(api->name->text, "empty");
}

/* A macro that takes arguments leaves a member of the same name alone. */
static void define_name(survey *s, const rtt_token *line, rtt_binding *binding)
{
    const char *name = binding->api->name->text, *spelling = binding->api->spelling;
    bool only_called = true;

    for (size_t i = 0; i < s->uses.count; i++)
        only_called &= s->uses.items[i].binding != binding || s->uses.items[i].is_call;
    rtt_keep_line(s->p, line, arena_printf(&s->p->scratch, "#ifndef %s", name));
    rtt_keep_line(s->p, line,
                  arena_printf(&s->p->scratch,
                               only_called ? "#define %s(...) %s(__VA_ARGS__)" : "#define %s %s",
                               name, spelling));
    rtt_keep_line(s->p, line, "#endif");
    binding->used_by_header = binding->has_macro = true;
}

void rtt_define_names_for_header(rtt_parser *p, const rtt_token *line, const char *header)
{
    survey s = {.p = p};

    add_header(&s, header, p->unit->output_path);
    if (s.paths.count == 0)
        add_header(&s, header, p->unit->path);
    for (size_t i = 0; i < s.paths.count; i++)
        survey_header(&s, s.paths.items[i]);

    bool is_for_api = s.names_api_types;
    for (size_t i = 0; i < s.uses.count; i++)
        is_for_api |= needs_macro(&s.uses.items[i]) && is_telling(&s.uses.items[i]);
    for (size_t i = 0; i < s.uses.count && is_for_api; i++)
        if (needs_macro(&s.uses.items[i]) && !s.uses.items[i].binding->has_macro)
            define_name(&s, line, s.uses.items[i].binding);
}
