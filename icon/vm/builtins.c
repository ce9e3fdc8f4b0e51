/* The built-ins are RTL functions in the host's own manifest, beside the library's natives. A
 * function's RTL name is its Icon name, and only those have no underscore. Keywords are key_NAME,
 * and operators are op_NAME by the table below. */
#include "vm/builtins.h"

#include <stdbool.h>
#include <string.h>

#include <tenon/library.h>

#include "support/text.h"

TENON_PLUGIN;

static const struct {
    char symbol[sizeof "~==="];
    char arity;
    char name[sizeof "reversible_assign"];
} operators[] = {
    {"!", 1, "generate"},
    {"*", 1, "size"},
    {"+", 1, "number"},
    {"-", 1, "negate"},
    {".", 1, "value"},
    {"/", 1, "null"},
    {"=", 1, "match"},
    {"?", 1, "random"},
    {"\\", 1, "nonnull"},
    {"^", 1, "refresh"},
    {"~", 1, "complement"},
    {"+", 2, "add"},
    {"-", 2, "subtract"},
    {"*", 2, "multiply"},
    {"/", 2, "divide"},
    {"%", 2, "remainder"},
    {"^", 2, "power"},
    {"<", 2, "less"},
    {"<=", 2, "at_most"},
    {"=", 2, "equal"},
    {">=", 2, "at_least"},
    {">", 2, "greater"},
    {"~=", 2, "unequal"},
    {"<<", 2, "text_less"},
    {"<<=", 2, "text_at_most"},
    {"==", 2, "text_equal"},
    {">>=", 2, "text_at_least"},
    {">>", 2, "text_greater"},
    {"~==", 2, "text_unequal"},
    {"===", 2, "same"},
    {"~===", 2, "different"},
    {"||", 2, "concatenate"},
    {"|||", 2, "concatenate_lists"},
    {"++", 2, "union"},
    {"**", 2, "intersection"},
    {"--", 2, "difference"},
    {":=", 2, "assign"},
    {"<-", 2, "reversible_assign"},
    {":=:", 2, "swap"},
    {"<->", 2, "reversible_swap"},
    {"&", 2, "conjunction"},
    {"@", 2, "activate"},
    {"!", 2, "apply"},
    {"[]", 2, "subscript"},
    {"[:]", 3, "section"},
    {"...", 3, "to"},
};

enum { N_OPERATORS = sizeof operators / sizeof *operators };

/* Every string invocation asks, so the built-ins are hashed by RTL name. There are under 200. */
enum { INDEX_SIZE = 512 };
static tenon_function *by_name[INDEX_SIZE];

/* The slot that holds the function called `prefix` and then `name`, or that it would go in. */
static tenon_function **slot_for(const char *prefix, const char *name)
{
    size_t skip = strlen(prefix);

    for (size_t hash = hash_of_text(name, strlen(name)) + skip;; hash++) {
        tenon_function **slot = &by_name[hash % INDEX_SIZE];

        if (!*slot || (starts_with((*slot)->name, prefix) && !strcmp((*slot)->name + skip, name)))
            return slot;
    }
}

static void index_function(tenon_function *function)
{
    const char *name = function->name, *underscore = strchr(name, '_');

    if (!underscore)
        *slot_for("", name) = function;
    else if (underscore - name == 2 && memcmp(name, "op", 2) == 0)
        *slot_for("op_", underscore + 1) = function;
    else if (underscore - name == 3 && memcmp(name, "key", 3) == 0)
        *slot_for("key_", underscore + 1) = function;
}

static tenon_function *find_rtl(const char *prefix, const char *name)
{
    static bool indexed;

    for (const tenon_unit *unit = tenon_units; unit && !indexed; unit = unit->next) {
        for (tenon_function *const *function = unit->functions; function && *function; function++)
            index_function(*function);
    }
    indexed = true;
    return *slot_for(prefix, name);
}

tenon_function *icon_find_function(const char *name)
{
    return strchr(name, '_') ? NULL : find_rtl("", name);
}

tenon_function *icon_find_operator(const char *symbol, int arity)
{
    static tenon_function *found[N_OPERATORS];

    for (size_t i = 0; i < N_OPERATORS; i++) {
        if (operators[i].symbol[0] != symbol[0] || operators[i].arity != arity ||
            strcmp(operators[i].symbol, symbol) != 0)
            continue;
        if (!found[i])
            found[i] = find_rtl("op_", operators[i].name);
        return found[i];
    }
    return NULL;
}

tenon_function *icon_find_keyword(const char *name)
{
    return find_rtl("key_", name);
}

tenon_function *icon_next_function(size_t *place)
{
    find_rtl("", "");
    while (*place < INDEX_SIZE) {
        tenon_function *function = by_name[(*place)++];

        if (function && !strchr(function->name, '_'))
            return function;
    }
    return NULL;
}

const char *icon_operator_at(size_t index, int *arity)
{
    if (index >= N_OPERATORS)
        return NULL;
    *arity = (unsigned char)operators[index].arity;
    return operators[index].symbol;
}
