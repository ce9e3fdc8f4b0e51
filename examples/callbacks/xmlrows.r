/* expat pushes a document into callbacks. Here it is pulled, a row at a time. Link with -lexpat. */
#include <expat.h>

/* `text` is a stack of the open elements' text. The innermost's starts at `own`, just after a copy
 * of its parent's `own`. `seen` was the length at the last tag, so no space is looked at twice. */
struct reader { XML_Parser parser; char *only, *text; size_t length, room, own, seen; int depth; };

static void add_text(void *data, const char *text, int length)
{
    struct reader *r = data;
    if (r->text && r->length + length >= r->room) {
        char *larger = realloc(r->text, r->room = 2 * (r->length + length));
        if (!larger) free(r->text);
        r->text = larger;
    }
    if (r->text) memcpy(r->text + r->length, text, length), r->length += length;
}

static void start(void *data, const char *tag, const char **pair)
{
    struct reader *r = data;
    size_t end = r->text ? r->length : 0;
    while (end > r->seen && (unsigned char)r->text[end - 1] <= ' ') end--;
    if (end == r->own) r->length = end; /* It only indents this one. */
    add_text(r, (char *)&r->own, sizeof r->own);
    r->own = r->seen = r->length;
    for (r->depth++; *pair && (!r->only || !strcmp(tag, r->only)); pair += 2)
        if (!yield(row(r->depth, tag, pair[0], pair[1]))) XML_StopParser(r->parser, XML_FALSE);
}

static void finish(void *data, const char *tag)
{
    struct reader *r = data;
    if (!r->text || ((!r->only || !strcmp(tag, r->only)) &&
        !yield(row(r->depth, tag, nulldesc, string(r->length - r->own, r->text + r->own)))))
        XML_StopParser(r->parser, XML_FALSE);
    r->seen = r->length = r->own - sizeof r->own, r->depth--;
    if (r->text) memcpy(&r->own, r->text + r->length, sizeof r->own);
}

"Generates a row for each attribute of an element, and where it ends, one for its own text."
function rows(C_string path, C_string only = NULL)
        returns (depth int, tag text, attribute text, value text) parallel stackful
    declare { FILE *file; struct reader r; char chunk[1 << 15]; }
    body {
        if (!(file = fopen(path, "rb"))) { errno2why(); fail; }
        r = (struct reader){XML_ParserCreate(NULL), only, .text = malloc(1), .room = 1};
        if (!r.parser) runerr(309);
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, start, finish);
        XML_SetCharacterDataHandler(r.parser, add_text);
        for (int n; n = fread(chunk, 1, sizeof chunk, file), XML_Parse(r.parser, chunk, n, !n);)
            if (!n) fail;
        errorf("%s: line %lu: %s", path, (unsigned long)XML_GetCurrentLineNumber(r.parser),
               ferror(file) ? strerror(errno) : XML_ErrorString(XML_GetErrorCode(r.parser)));
        runerr(r.text ? 0 : 309);
    }
    cleanup { if (file) fclose(file); XML_ParserFree(r.parser); free(r.text); }
end
