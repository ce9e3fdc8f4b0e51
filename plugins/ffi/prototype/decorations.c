/* Headers and manual pages surround a declaration with attributes, annotations and export macros.
 * Those that are known to mean nothing to a caller are dropped here, before parsing. Any other
 * attribute might change a layout or a calling convention, so it is refused. */
#include <strings.h>

#include "plugins/ffi/prototype/parser.h"

static const char ignored_words[] =
    " extern inline __inline __inline__ register volatile __volatile__ restrict __restrict "
    "__restrict__ _Nullable _Null_unspecified _Noreturn noreturn __extension__ __cdecl __stdcall "
    "CALLBACK FAR _CRTIMP __THROW __THROWNL __LEAF __wur ";

/* Each may have arguments. */
static const char attribute_words[] = " __attribute __declspec __nonnull __fortified_attr_access ";

/* Without the underscores that may surround them. The last are glibc's macros' own names. */
static const char harmless_attributes[] =
    " access alias alloc_align alloc_size allocator always_inline artificial assume_aligned "
    "availability cdecl cold const constructor counted_by deprecated designated_init destructor "
    "dllexport dllimport enum_extensibility error externally_visible fd_arg fd_arg_read "
    "fd_arg_write flag_enum flatten format format_arg gnu_inline hot leaf malloc may_alias "
    "maybe_unused no_instrument_function noalias nodiscard noescape noinline nonnull nonstring "
    "noplt noreturn Noreturn nothrow null_terminated_string_arg pure reproducible restrict "
    "returns_nonnull section selectany sentinel stdcall unavailable unsequenced unused used "
    "visibility warn_unused_result warning weak "
    "access_none dealloc dealloc_fclose dealloc_free deprecated_msg format_strfmon ";

/* Whether a word, in any case, has one of those by which macros say that they change a layout. */
static bool speaks_of_layout(const struct token *word)
{
    static const char parts[][8] = {"packed", "align", "pshpack", "packon"};

    for (int i = 0; i < word->length; i++)
        for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
            if (strlen(parts[part]) <= (size_t)(word->length - i) &&
                strncasecmp(word->start + i, parts[part], strlen(parts[part])) == 0)
                return true;
    return false;
}

static bool contains_at(const struct token *token, size_t at, const char *part)
{
    return at + strlen(part) <= (size_t)token->length &&
           memcmp(token->start + at, part, strlen(part)) == 0;
}

static bool is_attribute(const struct token *name)
{
    bool is_annotation = name->start[name->length - 1] == '_' &&
                         (contains_at(name, 0, "_In") || contains_at(name, 0, "_Out"));

    return is_annotation || contains_at(name, 0, "__attribute_") ||
           contains_at(name, 0, "__attr_") || token_is_among(name, attribute_words);
}

static bool ends_with(const struct token *name, const char *part)
{
    return (size_t)name->length >= strlen(part) &&
           contains_at(name, name->length - strlen(part), part);
}

/* Such as SQLITE_API, WINAPI, ZEXTERN, ZEXPORT, STDCALL and SQLITE_DEPRECATED. */
static bool is_export_macro(const struct token *name)
{
    static const char parts[][13] = {"EXPORT",   "EXTERN",     "DECLSPEC",
                                     "APIENTRY", "DEPRECATED", "EXPERIMENTAL"};
    bool says_so = ends_with(name, "API") || ends_with(name, "CALL") || ends_with(name, "PUBLIC");

    if (name[1].kind != TOKEN_NAME && !token_is(&name[1], "*"))
        return false;
    for (int i = 0; i < name->length; i++) {
        if (name->start[i] >= 'a')
            return false;
        for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
            says_so |= contains_at(name, i, parts[part]);
    }
    return says_so && !speaks_of_layout(name) && !ends_with(name, "VECTORCALL");
}

/* Older headers, zlib's among them, write parameters as `OF((int n))`. */
static bool wraps_parameters(const struct token *token)
{
    return token_is_among(token, " OF __P ") && token_is(token + 1, "(") &&
           token_is(token + 2, "(");
}

/* `prefix` is the length of what comes before the attribute's own name. */
static void check_attribute(struct parser *parser, const struct token *name, int prefix)
{
    struct token bare = *name;

    for (; bare.length > 1 && (prefix-- > 0 || *bare.start == '_'); bare.length--)
        bare.start++;
    while (bare.length > 1 && bare.start[bare.length - 1] == '_')
        bare.length--;
    if (!token_is_among(&bare, harmless_attributes))
        refuse(parser, name, "the attribute '%.*s' is not supported", SPELLING(name));
}

/* Checks a list of attributes, but for their arguments and their `gnu::`. */
static const struct token *after_attributes(struct parser *parser, const struct token *open)
{
    const struct token *end = after_brackets(parser, open);

    for (const struct token *token = open; token < end; token++) {
        if (token->kind != TOKEN_NAME || token_is(token + 1, ":"))
            continue;
        check_attribute(parser, token, 0);
        if (token_is(token + 1, "("))
            token = after_brackets(parser, token + 1) - 1;
    }
    return end;
}

/* A keyword and its list, or a macro that stands for one attribute and its arguments. */
static const struct token *after_attribute(struct parser *parser, const struct token *name)
{
    bool has_arguments = token_is(name + 1, "(");

    if (token_is_among(name, " __attribute__ __attribute __declspec "))
        return has_arguments ? after_attributes(parser, name + 1) : name + 1;
    if (contains_at(name, 0, "__attr"))
        check_attribute(parser, name, contains_at(name, 0, "__attr_") ? 6 : 11);
    return has_arguments ? after_brackets(parser, name + 1) : name + 1;
}

/* Such as `} PACKED;` and `struct __packed {`, which C would take for a name. */
static bool is_layout_macro(const struct token *before, const struct token *name)
{
    bool has_small_letters = false;

    for (int i = 0; i < name->length; i++)
        has_small_letters |= name->start[i] >= 'a';
    return token_is_among(before, " } struct union enum ") && speaks_of_layout(name) &&
           (!has_small_letters || *name->start == '_') && !token_is(name + 1, "*");
}

/* `#include` is dropped, `#define NAME` makes NAME a decoration, and `#define NAME 1` a constant.
 */
static const struct token *after_directive(struct parser *parser, const struct token *hash,
                                           struct map *empty_macros)
{
    const struct token *end = hash + 1, *name = hash + 2;

    while (!end->starts_line)
        end++;
    if (end > hash + 1 && token_is(hash + 1, "include")) {
        for (; name < end; name++)
            if (speaks_of_layout(name) && !contains_at(name, 0, "std"))
                refuse(parser, name, "this header may change how structs are packed");
        return end;
    }
    if (end <= name || !token_is(hash + 1, "define") || name->kind != TOKEN_NAME)
        refuse(parser, hash, "only #include and #define lines are supported");
    if (end == name + 1) {
        define(empty_macros, name, empty_macros);
        return end;
    }

    /* A copy that ends with the line, so that the expression cannot run on. */
    size_t count = end - name - 1;
    struct token *value = arena_array(parser->scratch, count + 1, sizeof *value);

    memcpy(value, name + 1, count * sizeof *value);
    value[count].start = end[-1].start + end[-1].length;
    parser->at = value;
    define_constant(parser, name, parse_constant(parser));
    if (parser->at->kind != TOKEN_END)
        refuse_expecting(parser, "the end of the line");
    return end;
}

/* The token after the decoration that starts at `token`, or `token` if none does. */
static const struct token *after_decoration(struct parser *parser, const struct token *token,
                                            struct map *empty_macros)
{
    if (token->starts_line && token_is(token, "#"))
        return after_directive(parser, token, empty_macros);
    if (token_is(token, "[") && token_is(token + 1, "["))
        return after_attributes(parser, token);
    if (token->kind != TOKEN_NAME)
        return token;
    if (is_attribute(token))
        return after_attribute(parser, token);
    if (token_is(token, "extern") && token_is(token + 1, "\"C\""))
        return token + 2;
    return token + (token_is_among(token, ignored_words) || is_export_macro(token) ||
                    look_up(empty_macros, token));
}

void drop_decorations(struct parser *parser)
{
    struct map empty_macros = {.arena = parser->scratch};
    struct token *first = (struct token *)parser->at, *kept = first;
    const struct token *token = first, *wrapper_end = NULL;

    while (token->kind != TOKEN_END) {
        const struct token *next = after_decoration(parser, token, &empty_macros);

        if (wraps_parameters(token)) {
            wrapper_end = after_brackets(parser, token + 1) - 1;
            next = token + 2;
        } else if (token == wrapper_end) {
            next++;
        } else if (next == token) {
            if (kept > first && token->kind == TOKEN_NAME && is_layout_macro(kept - 1, token))
                refuse(parser, token, "unknown word '%.*s'", SPELLING(token));
            *kept++ = *next++;
        }
        token = next;
    }
    *kept = *token;
    parser->at = first;
}
