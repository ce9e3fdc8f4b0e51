/* expat pushes a document into callbacks. Here it is pulled, a row at a time. Link with -lexpat. */
#include <expat.h>

/* `text` has that of each open element, after a NUL, which XML itself cannot hold. */
struct reader { XML_Parser parser; int depth; char *text; size_t length, room; bool is_full; };

static void add_text(void *data, const char *text, int length)
{
    struct reader *r = data;
    size_t needed = r->length + length;
    char *roomy = needed <= r->room ? r->text : realloc(r->text, 2 * needed);
    if ((r->is_full |= !roomy)) { XML_StopParser(r->parser, XML_FALSE); return; }
    if (needed > r->room) r->room = 2 * needed;
    memcpy((r->text = roomy) + r->length, text, length);
    r->length = needed;
}

static void start(void *data, const char *tag, const char **pair)
{
    struct reader *r = data;
    size_t end = r->length;
    while (end > 0 && (unsigned char)(r->text[end - 1] - 1) < ' ') end--;
    if (end > 0 && !r->text[end - 1]) r->length = end; /* Indentation is not text. */
    add_text(r, "", 1);
    for (r->depth++; *pair; pair += 2)
        if (!yield(row(r->depth, C_string tag, C_string pair[0], C_string pair[1])))
            XML_StopParser(r->parser, XML_FALSE);
}

static void finish(void *data, const char *tag)
{
    struct reader *r = data;
    size_t end = r->length;
    if (r->is_full) return;
    while (r->text[--r->length]) continue;
    if (!yield(row(r->depth--, C_string tag, nulldesc,
                   string(end - r->length - 1, r->text + r->length + 1))))
        XML_StopParser(r->parser, XML_FALSE);
}

"Generates a row for each attribute of an element, and where that ends, one for its own text."
function rows(C_string path) returns (depth int, tag text, attribute text, value text)
        parallel stackful
    declare { FILE *file; struct reader r; char chunk[16384]; }
    body {
        if (!(file = fopen(path, "rb"))) { whyf("%s: %s", path, strerror(errno)); fail; }
        if (!(r.parser = XML_ParserCreate(NULL))) runerr(309);
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, start, finish);
        XML_SetCharacterDataHandler(r.parser, add_text);
        for (int n; n = fread(chunk, 1, sizeof chunk, file), XML_Parse(r.parser, chunk, n, !n);)
            if (!n) fail;
        errorf("%s:%lu: %s", path, (unsigned long)XML_GetCurrentLineNumber(r.parser),
               ferror(file) ? "cannot be read" : XML_ErrorString(XML_GetErrorCode(r.parser)));
        runerr(r.is_full ? 309 : 0);
    }
    cleanup { if (file) fclose(file); XML_ParserFree(r.parser); free(r.text); }
end
