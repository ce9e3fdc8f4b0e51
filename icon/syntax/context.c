/* Starts a context, and keeps its one copy of each name. */
#include "syntax/context.h"

#include <string.h>

#include "platform/path.h"
#include "syntax/lexer.h"

void icon_context_start(icon_context *context)
{
    static const char reserved[][sizeof "invocable"] = {
#define X(constant, spelling) spelling,
        ICON_RESERVED_WORDS(X)
#undef X
    };

    context->arena = diag_arena(&context->diagnostics);
    context->brief = diag_arena(&context->diagnostics);
    context->trees = &context->arena;
    context->symbols.arena = &context->arena;
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        icon_symbol_of(icon_intern(context, reserved[i], strlen(reserved[i])))->token =
            TOKEN_NAME + 1 + (int)i;
}

icon_name *icon_intern(icon_context *context, const char *text, size_t length)
{
    struct map_entry *entry = map_insert(&context->symbols, text, length);

    if (!entry->value) {
        icon_symbol *symbol = arena_new(&context->arena, icon_symbol);

        symbol->name = (icon_name){.text = entry->key, .length = (uint32_t)length};
        symbol->token = TOKEN_NAME;
        entry->value = symbol;
    }
    return entry->value;
}

const char *icon_join_names(struct arena *arena, const char *owner, const icon_name *name)
{
    if (!owner)
        return name->text;

    size_t length = strlen(owner);
    char *text = memcpy(arena_alloc(arena, length + name->length + 2), owner, length);

    text[length] = '.';
    memcpy(text + length + 1, name->text, name->length);
    return text;
}

const icon_file *icon_new_file(icon_context *context, const char *path)
{
    icon_file *file = arena_new(&context->arena, icon_file);

    *file = (icon_file){.path = path, .name = platform_base_name(path)};
    return file;
}
