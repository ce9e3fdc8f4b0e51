/* The types that need no declaration. The compiler that builds Tenon supplies each one's size. */
#include <signal.h>
#include <time.h>
#include <wchar.h>

#include "platform/typedefs.h"
#include "plugins/ffi/prototype/parser.h"

/* It holds no pointer, so the table costs a program's start nothing. */
struct standard {
    char name[20];
    unsigned char kind, size, alignment, is_signed, role;
};

/* clang-format off */
#define SCALAR(name, kind, T, role) {name, kind, sizeof(T), _Alignof(T), (T)-1 < (T)1, role},
#define INTEGER(T) SCALAR(#T, C_INTEGER, T, C_NUMBER)
#define EITHER_SIGN(T) INTEGER(T) INTEGER(u##T)
#define WIDTH(bits) \
    EITHER_SIGN(int##bits##_t) EITHER_SIGN(int_least##bits##_t) EITHER_SIGN(int_fast##bits##_t)

static const struct standard standards[] = {
    {"void", C_VOID, 0, 1, false, C_NUMBER},
    SCALAR("bool", C_BOOL, bool, C_NUMBER)
    SCALAR("float", C_FLOAT, float, C_NUMBER)
    SCALAR("double", C_DOUBLE, double, C_NUMBER)
    SCALAR("long double", C_LONG_DOUBLE, long double, C_NUMBER)
    SCALAR("char", C_INTEGER, char, C_CHARACTER)
    SCALAR("wchar_t", C_INTEGER, wchar_t, C_WIDE_CHARACTER)
    SCALAR("size_t", C_INTEGER, size_t, C_SIZE)
    SCALAR("char16_t", C_INTEGER, uint_least16_t, C_NUMBER)
    SCALAR("char32_t", C_INTEGER, uint_least32_t, C_NUMBER)
    INTEGER(signed char) INTEGER(unsigned char)
    INTEGER(short) INTEGER(unsigned short)
    INTEGER(int) INTEGER(unsigned int)
    INTEGER(long) INTEGER(unsigned long)
    INTEGER(long long) INTEGER(unsigned long long)
    WIDTH(8) WIDTH(16) WIDTH(32) WIDTH(64)
    EITHER_SIGN(intptr_t) EITHER_SIGN(intmax_t)
    INTEGER(ptrdiff_t) INTEGER(wint_t) INTEGER(time_t) INTEGER(clock_t) INTEGER(sig_atomic_t)
    PLATFORM_INTEGER_TYPEDEFS(INTEGER)
};
/* clang-format on */

static const struct standard *find_standard(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof standards / sizeof *standards; i++)
        if (strlen(standards[i].name) == length && memcmp(standards[i].name, name, length) == 0)
            return &standards[i];
    return NULL;
}

struct c_type *standard_type(struct parser *parser, const char *name, size_t length)
{
    /* The C library's own headers say __pid_t for pid_t. */
    size_t reserved = length > 4 && memcmp(name, "__", 2) == 0 && name[length - 2] == '_' ? 2 : 0;
    const struct standard *standard = find_standard(name + reserved, length - reserved);

    if (!standard)
        return NULL;

    struct map_entry *made = map_insert(&parser->standards, standard->name, length - reserved);

    if (!made->value)
        made->value = new_type(parser, (struct c_type){.kind = standard->kind,
                                                       .size = standard->size,
                                                       .alignment = standard->alignment,
                                                       .name = standard->name,
                                                       .is_signed = standard->is_signed,
                                                       .role = standard->role});
    return made->value;
}

#define SPELT(name, ...) {#name, #__VA_ARGS__},
#define QUOTIENT(name, T) \
    SPELT(                \
        name, struct name { T quot, rem; })

/* Those that are not scalars are declared as a user would have to. */
static const struct {
    char name[16], declaration[48];
} spelt[] = {QUOTIENT(div_t, int) QUOTIENT(ldiv_t, long) QUOTIENT(lldiv_t, long long)
                 QUOTIENT(imaxdiv_t, intmax_t) PLATFORM_SPELT_TYPEDEFS(SPELT)};

static struct qualified parse_apart(struct parser *parser, const char *text)
{
    const char *outer_text = parser->text, *outer_end = parser->end;
    const struct token *outer_at = parser->at;

    parser->text = text;
    parser->end = text + strlen(text);
    scan_tokens(parser);

    struct specifiers specifiers = parse_specifiers(parser);
    struct qualified type = parse_declarator(parser, &specifiers, false).declared;

    parser->text = outer_text;
    parser->end = outer_end;
    parser->at = outer_at;
    return type;
}

const struct qualified *standard_typedef(struct parser *parser, const struct token *name)
{
    for (size_t i = 0; i < sizeof spelt / sizeof *spelt; i++)
        if (token_is(name, spelt[i].name)) {
            struct qualified *type = arena_new(parser->scratch, struct qualified);

            *type = parse_apart(parser, spelt[i].declaration);
            define(&parser->typedefs, name, type);
            return type;
        }
    return NULL;
}
