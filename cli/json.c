/* Punctuation, indentation and escapes for JSON. */
#include "cli/json.h"

#include <stdio.h>
#include <string.h>

#include "runtime/values/text.h"
#include "support/buffer.h"

static void start_value(struct json *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->needs_comma ? "," : "", json->depth * 2, "");
    if (key)
        printf("\"%s\": ", key);
    json->needs_comma = true;
}

void json_open(struct json *json, const char *key, char bracket)
{
    start_value(json, key);
    putchar(bracket);
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
    json->depth--;
    if (json->needs_comma)
        printf("\n%*s", json->depth * 2, "");
    putchar(bracket);
    json->needs_comma = true;
}

void json_number(struct json *json, const char *key, long long number)
{
    start_value(json, key);
    printf("%lld", number);
}

void json_flag(struct json *json, const char *key, bool flag)
{
    start_value(json, key);
    fputs(flag ? "true" : "false", stdout);
}

const char *json_quote(struct arena *arena, const char *text)
{
    bool is_utf8 = tenon_utf8_length(text, (word)strlen(text)) >= 0;
    struct buffer quoted = {.arena = arena};

    buffer_putc(&quoted, '"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte == '"' || *byte == '\\')
            buffer_printf(&quoted, "\\%c", *byte);
        else if (*byte < ' ' || (*byte > '~' && !is_utf8))
            buffer_printf(&quoted, "\\u%04x", *byte);
        else
            buffer_putc(&quoted, (char)*byte);
    }
    buffer_putc(&quoted, '"');
    return buffer_text(&quoted);
}

void json_text(struct json *json, const char *key, const char *text)
{
    start_value(json, key);
    fputs(text ? json_quote(json->arena, text) : "null", stdout);
}
