/* Headers and manual pages surround a declaration with attributes, annotations and export macros.
 * Those that mean nothing to a caller are dropped here, before parsing. Those that would change a
 * layout or a calling convention are refused, since ignoring one would give wrong results. */
#include "plugins/ffi/prototype/parser.h"

static const char idle_words[] =
    " extern inline __inline __inline__ register volatile __volatile__ restrict __restrict "
    "__restrict__ _Nullable _Null_unspecified _Noreturn noreturn __extension__ __cdecl __stdcall "
    "CALLBACK FAR _CRTIMP __THROW __THROWNL __LEAF __wur ";

/* Each may have arguments. */
static const char attribute_words[] = " __attribute __declspec __nonnull __fortified_attr_access ";

static const char abi_attributes[] =
    " packed __packed__ aligned __aligned__ align mode __mode__ vector_size __vector_size__ "
    "ms_abi __ms_abi__ sysv_abi __sysv_abi__ regparm __regparm__ transparent_union "
    "__transparent_union__ scalar_storage_order ms_struct gcc_struct ";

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
    return says_so;
}

/* Older headers, zlib's among them, write parameters as `OF((int n))`. */
static bool wraps_parameters(const struct token *token)
{
    return token_is_among(token, " OF __P ") && token_is(token + 1, "(") &&
           token_is(token + 2, "(");
}

static const struct token *after_attribute(struct parser *parser, const struct token *open)
{
    const struct token *end = after_brackets(parser, open);

    for (const struct token *token = open; token < end; token++)
        if (token_is_among(token, abi_attributes))
            refuse(parser, token, "the attribute '%.*s' is not supported", SPELLING(token));
    return end;
}

/* `#include` is dropped, `#define NAME` makes NAME a decoration, and `#define NAME 1` a constant.
 */
static const struct token *after_directive(struct parser *parser, const struct token *hash,
                                           struct map *empty_macros)
{
    const struct token *end = hash + 1, *name = hash + 2;

    while (!end->starts_line)
        end++;
    if (end > hash + 1 && token_is(hash + 1, "include"))
        return end;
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
        return after_attribute(parser, token);
    if (token->kind != TOKEN_NAME)
        return token;
    if (is_attribute(token))
        return token_is(token + 1, "(") ? after_attribute(parser, token + 1) : token + 1;
    if (token_is(token, "extern") && token_is(token + 1, "\"C\""))
        return token + 2;
    return token + (token_is_among(token, idle_words) || is_export_macro(token) ||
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
            *kept++ = *next++;
        }
        token = next;
    }
    *kept = *token;
    parser->at = first;
}
