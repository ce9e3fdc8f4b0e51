/* Regular expressions, through PCRE2 and its JIT compiler. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#use "common.lib"

"A compiled regular expression."
handle Regex {
    pcre2_code *code; /* Searches only read it, so any number may be under way. */
}
    cleanup { pcre2_code_free(self->code); }
end

/* An error of this plugin's, beside PCRE2's own negative codes. */
enum { STRAY_MATCH = -1000 };

struct message {
    char text[256];
};

static struct message describe(int code)
{
    struct message message = {"\\K in a lookaround put the match out of order"};

    if (code != STRAY_MATCH)
        pcre2_get_error_message(code, (PCRE2_UCHAR *)message.text, sizeof message.text);
    return message;
}

/* PCRE2 refuses a null pointer, which an empty string may have. */
static PCRE2_SPTR bytes_of(const char *text, size_t length)
{
    return (PCRE2_SPTR)(length > 0 ? text : "");
}

/* The place after the first of `marks` in some text; NULL if there is none, or if `text` is. */
static const char *after(const char *text, const char *end, const char *marks)
{
    for (; text && text < end; text++)
        if (*text && strchr(marks, *text))
            return text + 1;
    return NULL;
}

/* PCRE2 skips places where it reckons that no match can start, and some releases skip true matches.
 * This errs toward yes, which only costs time. */
static bool may_skip_matches(const char *pattern, const char *end)
{
    char version[32];

    pcre2_config(PCRE2_CONFIG_VERSION, version);

    long minor = strtol(version + strlen("10."), NULL, 10);

    /* As in (?:EU|USD)\d{4}. */
    if (minor >= 45)
        return minor <= 47 && after(pattern, end, "{") && after(pattern, end, "|?*,");

    /* As in (?=1)\d*1. */
    for (const char *mark = pattern; (mark = after(mark, end, "?")) && mark < end;)
        if (*mark == '=')
            return true;

    /* As in (1|)b*1. */
    return minor <= 42 && after(after(after(pattern, end, "|"), end, ")"), end, "*+");
}

/* Returns false with the error pending. */
static bool compile_into(Regex regex, const char *pattern, size_t length, const char *flags)
{
    static const char letters[] = "imsxb";
    static const uint32_t meanings[] = {PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_DOTALL,
                                        PCRE2_EXTENDED, 0};

    /* Allowing invalid UTF-8 also spares each search from checking the whole subject again. */
    uint32_t options =
        strchr(flags, 'b') ? PCRE2_NEVER_UTF : PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF;
    size_t offset, size = 0;
    int problem;

    if (flags[strspn(flags, letters)]) {
        errorf("The flags \"%s\" are not all among \"%s\"", flags, letters);
        return false;
    }
    for (; *flags; flags++)
        options |= meanings[strchr(letters, *flags) - letters];
    if (length > 0 && may_skip_matches(pattern, pattern + length))
        options |= PCRE2_NO_START_OPTIMIZE;
    regex->code = pcre2_compile(bytes_of(pattern, length), length,
                                options | PCRE2_NEVER_BACKSLASH_C, &problem, &offset, NULL);
    if (!regex->code) {
        errorf("Bad pattern at offset %zu: %s", offset, describe(problem).text);
        return false;
    }
    pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE); /* Without it, PCRE2 interprets. */
    pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &size);
    add_native_memory(size);
    return true;
}

"Compiles a pattern. The flags are i (ignore case), m (^ and $ match at line ends), s (. matches a "
"newline), x (ignore white space) and b (match bytes, not UTF-8 characters)."
function compile(string pattern, C_string flags = "") pure
    body {
        Regex regex = new Regex;

        if (!compile_into(regex, StrLoc(pattern), (size_t)StrLen(pattern), flags))
            runerr(0, pattern);
        return handle(regex);
    }
end

/* A walk over the matches in a subject. It is declared zeroed, and ended by end_search(). */
struct search {
    const pcre2_code *code;
    PCRE2_SPTR subject;
    size_t length;

    /* The latest match, and the offset and options that it was looked for with. */
    size_t from, to, start;
    uint32_t options;
    pcre2_match_data *found;

    /* Only if the 32 KB that PCRE2 takes from the C stack have proved too few. */
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    size_t stack_size;
};

static void begin_search(struct search *search, Regex regex, const char *subject, size_t length)
{
    search->code = regex->code;
    search->subject = bytes_of(subject, length);
    search->length = length;
}

static void end_search(struct search *search)
{
    pcre2_match_data_free(search->found);
    if (search->context) {
        pcre2_match_context_free(search->context);
        pcre2_jit_stack_free(search->stack);
    }
}

/* Ordinary patterns need a deep stack once the subject is long. */
static bool grow_stack(struct search *search)
{
    enum { FIRST_SIZE = 1 << 20, GROWTH = 16, LAST_SIZE = 256 << 20 };

    if (search->stack_size == LAST_SIZE ||
        (!search->context && !(search->context = pcre2_match_context_create(NULL))))
        return false;
    search->stack_size = search->stack_size ? search->stack_size * GROWTH : FIRST_SIZE;
    pcre2_jit_stack_free(search->stack);
    search->stack = pcre2_jit_stack_create(search->stack_size, search->stack_size, NULL);
    pcre2_jit_stack_assign(search->context, NULL, search->stack);
    return search->stack != NULL;
}

/* Gives a positive number for a match, PCRE2_ERROR_NOMATCH at the end, or another error. */
static inline int find_next(struct search *search)
{
    /* After an empty match, another at the same place would never end. */
    bool must_move = search->found && search->from == search->to;
    int code;

    search->options = PCRE2_NO_UTF_CHECK | (must_move ? PCRE2_NOTEMPTY_ATSTART : 0);
    search->start = search->to;
    if (!search->found)
        search->found = pcre2_match_data_create_from_pattern(search->code, NULL);
    if (!search->found)
        return PCRE2_ERROR_NOMEMORY;
    do
        code = pcre2_match(search->code, search->subject, search->length, search->start,
                           search->options, search->found, search->context);
    while (code == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack(search));
    if (code < 0)
        return code;

    const size_t *bounds = pcre2_get_ovector_pointer(search->found);

    search->from = bounds[0];
    search->to = bounds[1];

    /* Before 10.47, PCRE2 overlooks a \K that a lookaround reaches by calling a group. */
    if (search->from < search->start || search->to < search->from ||
        (must_move && search->to == search->start))
        return STRAY_MATCH;
    return code;
}

/* Runs the statement that follows for each match, and passes on an error. */
#begdef EachMatch(regex, subject, search)
    begin_search(&search, regex, StrLoc(subject), (size_t)StrLen(subject));
    for (int code; (code = find_next(&search)) != PCRE2_ERROR_NOMATCH;)
        if (code < 0)
            Raise("The search was given up: %s", describe(code).text);
        else
#enddef

static struct descrip part_of(const struct search *search, size_t from, size_t to)
{
    struct descrip part;

    MakeStr((char *)search->subject + from, to - from, &part);
    return part;
}

/* The latest match, then each of its groups; null for a group that took no part. */
static struct descrip captures(const struct search *search)
{
    const size_t *bounds = pcre2_get_ovector_pointer(search->found);
    uint32_t count = pcre2_get_ovector_count(search->found);
    struct descrip groups;

    create_list(count, &groups);
    for (; count > 0; count--, bounds += 2) {
        struct descrip group =
            bounds[0] == PCRE2_UNSET ? nulldesc : part_of(search, bounds[0], bounds[1]);

        list_put(&groups, &group);
    }
    return groups;
}

"Generates a list for each match: its text, then that of each group, or null for an unused one."
function Regex_matches(Regex self, string subject) returns text pure
    declare { struct search search; }
    body {
        EachMatch(self, subject, search)
            suspend captures(&search);
        fail;
    }
    cleanup { end_search(&search); }
end

"Generates the text of each match."
function Regex_find(Regex self, string subject) returns text pure
    declare { struct search search; }
    body {
        EachMatch(self, subject, search)
            suspend string(search.to - search.from, StrLoc(subject) + search.from);
        fail;
    }
    cleanup { end_search(&search); }
end

"Generates the pieces of the subject that lie between the matches."
function Regex_split(Regex self, string subject) returns text pure
    declare { struct search search; }
    body {
        EachMatch(self, subject, search)
            suspend string(search.from - search.start, StrLoc(subject) + search.start);
        return string(search.length - search.to, StrLoc(subject) + search.to);
    }
    cleanup { end_search(&search); }
end

/* Appends what a callable makes of the latest match, or the match itself if it fails. */
static bool append_computed(struct bytes *out, const struct search *search, dptr callable)
{
    struct descrip groups = captures(search), text = *get_element(&groups, 1);

    if (call_value(callable, (int)ListBlk(groups).size, get_element(&groups, 1), &text) == Error)
        return false;
    if (!cnv:string(text, text))
        ReturnErrVal(103, text, false);
    MemProtect(append_bytes(out, StrLoc(text), (size_t)StrLen(text)));
    return true;
}

/* PCRE2 is told not to check, which would take in the whole subject at every match. */
static bool check_template(Regex regex, struct descrip template)
{
    struct descrip characters;
    uint32_t options;

    pcre2_pattern_info(regex->code, PCRE2_INFO_ALLOPTIONS, &options);
    if (options & PCRE2_UTF && !cnv:ucs(template, characters))
        ReturnErrVal(128, template, false);
    return true;
}

/* Appends a template, filled in from the latest match. Gives a negative code for an error. */
static int append_template(struct bytes *out, const struct search *search, const char *template,
                           size_t template_length)
{
    /* PCRE2 insists on the offset and the options that the match was made with. */
    const uint32_t options = search->options | PCRE2_SUBSTITUTE_MATCHED |
                             PCRE2_SUBSTITUTE_REPLACEMENT_ONLY | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                             PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    size_t length = template_length + 1;
    int code = PCRE2_ERROR_NOMEMORY;

    /* The first try may only find out how much room the second needs. */
    for (int tries = 0; code == PCRE2_ERROR_NOMEMORY && tries < 2; tries++) {
        char *room = make_room(out, length);

        if (!room)
            break;
        length = out->capacity - out->length;
        code = pcre2_substitute(search->code, search->subject, search->length, search->start,
                                options, search->found, NULL, bytes_of(template, template_length),
                                template_length, (PCRE2_UCHAR *)room, &length);
    }
    if (code >= 0)
        out->length += length;
    return code;
}

"Replaces every match. The replacement is a template, in which $0, $1 and ${name} stand for groups "
"and $$ for a dollar; or a function of the match and its groups, which may fail to keep the match."
function Regex_replace(Regex self, string subject, replacement) returns text
    declare { struct search search; struct bytes out; }
    body {
        bool computed = is_callable(&replacement);
        int problem;

        if (!computed && !cnv:string(replacement, replacement))
            runerr(103, replacement);
        if (!computed && !check_template(self, replacement))
            runerr(0);
        EachMatch(self, subject, search) {
            MemProtect(append_bytes(&out, StrLoc(subject) + search.start,
                                    search.from - search.start));
            if (computed && !append_computed(&out, &search, &replacement))
                runerr(0);
            if (!computed && (problem = append_template(&out, &search, StrLoc(replacement),
                                                        (size_t)StrLen(replacement))) < 0)
                Raise("Bad replacement: %s", describe(problem).text);
        }
        MemProtect(append_bytes(&out, StrLoc(subject) + search.to, search.length - search.to));
        return string(out.length, out.start);
    }
    cleanup {
        end_search(&search);
        free(out.start);
    }
end
