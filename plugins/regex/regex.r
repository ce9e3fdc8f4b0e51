/* Regular expressions, through PCRE2 and its JIT compiler. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#use "common.lib"

"A compiled regular expression."
handle Regex {
    pcre2_code *code; /* Searches only read it, so any number may be under way. */
    uint32_t groups;
    bool is_utf;

    /* The spare match and pcre2_jit_match() will do, which halves the time of a short search. */
    bool takes_shortcut;
}
    cleanup { pcre2_code_free(self->code); }
end

/* An error of this plugin's, beside PCRE2's own negative codes. */
enum { STRAY_MATCH = -1000 };

enum { SPARE_PAIRS = 32 }; /* Of offsets: one for the match, and one for each group. */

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
static PCRE2_SPTR bytes_of(const void *text, size_t length)
{
    return length > 0 ? text : (const void *)"";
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
    uint32_t options = (regex->is_utf = !strchr(flags, 'b'))
                           ? PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF
                           : PCRE2_NEVER_UTF;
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
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &regex->groups);

    /* pcre2_jit_match() overlooks some leading options, such as (*NOTEMPTY). */
    regex->takes_shortcut = size > 0 && regex->groups < SPARE_PAIRS &&
                            !(length >= 2 && memcmp(pattern, "(*", 2) == 0);
    return true;
}

"Compiles a pattern. The flags are i (ignore case), m (^ and $ match at line ends), s (. matches a "
"newline), x (ignore white space) and b (match bytes, not UTF-8 characters)."
function compile(bytes pattern[n], C_string flags = "") returns Regex constructor pure parallel
    body {
        Regex regex = new Regex;

        if (!compile_into(regex, (const char *)pattern, n, flags))
            runerr(0, pattern);
        return handle(regex);
    }
end

"How many groups capture."
function Regex_groups(const Regex self) returns uint32_t property pure parallel
    body { return self->groups; }
end

/* Making room for a match takes as long as a short search, so each thread has one for searches to
 * borrow. It is in the thread's own storage, and the JIT hangs nothing on it, so it is never freed. */
static _Thread_local struct spare {
    pcre2_match_data *found;
    size_t used;
    size_t storage[2 * SPARE_PAIRS + 32];
} spare;

/* Anything later is a copy that PCRE2 makes of the spare, and frees. */
static void *allocate_spare(size_t size, void *unused)
{
    size_t start = spare.used;

    (void)unused;
    if (spare.found)
        return malloc(size);
    spare.used += size / sizeof(size_t) + 1;
    return spare.used <= ElemCount(spare.storage) ? &spare.storage[start] : NULL;
}

static void free_copy(void *copy, void *unused)
{
    (void)unused;
    free(copy);
}

static pcre2_match_data *spare_match(void)
{
    if (!spare.found)
        spare.found = pcre2_match_data_create(
            SPARE_PAIRS, pcre2_general_context_create(allocate_spare, free_copy, NULL));
    return spare.found;
}

/* A walk over the matches in a subject. */
struct search {
    Regex regex;
    PCRE2_SPTR subject;
    size_t length;

    /* The latest match, and the offset and options that it was looked for with. */
    size_t from, to, start;
    uint32_t options;
};

/* The rest of that match, until this thread's next search, and what was needed to find it. It starts
 * as zeros, and is owed a release(). */
struct match {
    pcre2_match_data *found, *own;
    bool lasts; /* It has to outlast this thread's other searches. */

    /* Only if the 32 KB that PCRE2 takes from the C stack have proved too few. */
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    size_t stack_size;
};

static void begin_search(struct search *search, Regex regex, const uint8_t *subject, size_t length)
{
    *search = (struct search){.regex = regex, .subject = bytes_of(subject, length), .length = length};
}

static inline void release(struct match *match)
{
    if (match->own)
        pcre2_match_data_free(match->own);
    if (match->context) {
        pcre2_match_context_free(match->context);
        pcre2_jit_stack_free(match->stack);
    }
}

/* Ordinary patterns need a deep stack once the subject is long. */
static bool grow_stack(struct match *match)
{
    enum { FIRST_SIZE = 1 << 20, GROWTH = 16, LAST_SIZE = 256 << 20 };

    if (match->stack_size == LAST_SIZE ||
        (!match->context && !(match->context = pcre2_match_context_create(NULL))))
        return false;
    match->stack_size = match->stack_size ? match->stack_size * GROWTH : FIRST_SIZE;
    pcre2_jit_stack_free(match->stack);
    match->stack = pcre2_jit_stack_create(match->stack_size, match->stack_size, NULL);
    pcre2_jit_stack_assign(match->context, NULL, match->stack);
    return match->stack != NULL;
}

/* Gives a positive number for a match, PCRE2_ERROR_NOMATCH at the end, or another error. */
static inline int find_next(struct search *search, struct match *match)
{
    Regex regex = search->regex;
    int code;

    /* After an empty match, another at the same place would never end. */
    bool must_move = search->options && search->from == search->to;

    search->options = PCRE2_NO_UTF_CHECK | (must_move ? PCRE2_NOTEMPTY_ATSTART : 0);
    search->start = search->to;

    bool borrows = regex->takes_shortcut && !match->lasts;

    if (!borrows && !match->own)
        match->own = pcre2_match_data_create_from_pattern(regex->code, NULL);
    if (!(match->found = borrows ? spare_match() : match->own))
        return PCRE2_ERROR_NOMEMORY;
    do
        code = (regex->takes_shortcut ? pcre2_jit_match : pcre2_match)(
            regex->code, search->subject, search->length, search->start, search->options,
            match->found, match->context);
    while (code == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack(match));
    if (code < 0)
        return code;

    const size_t *bounds = pcre2_get_ovector_pointer(match->found);

    search->from = bounds[0];
    search->to = bounds[1];

    /* Before 10.47, PCRE2 overlooks a \K that a lookaround reaches by calling a group. */
    if (search->from < search->start || search->to < search->from ||
        (must_move && search->to == search->start))
        return STRAY_MATCH;
    return code;
}

/* The same, for a caller that wants no groups, and so needs no cleanup. */
static inline int find_next_bounds(struct search *search)
{
    struct match match = {0};
    int code = find_next(search, &match);

    release(&match);
    return code;
}

/* Returns false, with the error pending. */
static bool give_up(int code)
{
    errorf("The search was given up: %s", describe(code).text);
    return false;
}

/* Runs the statement that follows for each match, and passes on an error. */
#begdef EachMatch(next)
    for (int code; (code = next) != PCRE2_ERROR_NOMATCH;)
        if (code < 0 && !give_up(code))
            runerr(0);
        else
#enddef

/* The latest match, then each of its groups; null for a group that took no part. */
static struct descrip captures(const struct search *search, const struct match *match)
{
    const size_t *bounds = pcre2_get_ovector_pointer(match->found);
    struct descrip groups, group;

    create_list(search->regex->groups + 1, &groups);
    for (uint32_t i = 0; i <= search->regex->groups; i++, bounds += 2) {
        if (bounds[0] == PCRE2_UNSET)
            group = nulldesc;
        else
            MakeStr(search->subject + bounds[0], bounds[1] - bounds[0], &group);
        list_put(&groups, &group);
    }
    return groups;
}

"Generates a list for each match: its text, then that of each group, or null for an unused one."
function Regex_matches(const Regex self, bytes subject[n]) pure
    declare { struct match match; }
    body {
        struct search search;

        begin_search(&search, self, subject, n);
        EachMatch(find_next(&search, &match))
            suspend captures(&search, &match);
        fail;
    }
    cleanup { release(&match); }
end

"Generates a row for each match and each of its groups: the match's number from 1, the group's or "
"0 for the whole, the offset in bytes, and the text. The last two are null for an unused group."
function Regex_captures(const Regex self, bytes subject[n])
    returns (nth int64_t, part int, start int64_t, value text) pure parallel
    declare { struct match match; }
    body {
        struct search search;
        int64_t nth = 0;

        match.lasts = true;
        begin_search(&search, self, subject, n);
        EachMatch(find_next(&search, &match)) {
            const size_t *bounds = pcre2_get_ovector_pointer(match.found);

            nth++;
            for (uint32_t i = 0; i <= self->groups; i++, bounds += 2)
                if (bounds[0] == PCRE2_UNSET)
                    suspend row(nth, i, nulldesc, nulldesc);
                else
                    suspend row(nth, i, bounds[0], string(bounds[1] - bounds[0], subject + bounds[0]));
        }
        fail;
    }
    cleanup { release(&match); }
end

"Generates the text of each match."
function Regex_find(const Regex self, bytes subject[n]) returns text pure parallel
    body {
        struct search search;

        begin_search(&search, self, subject, n);
        EachMatch(find_next_bounds(&search))
            suspend string(search.to - search.from, subject + search.from);
        fail;
    }
end

"Generates the pieces of the subject that lie between the matches."
function Regex_split(const Regex self, bytes subject[n]) returns text pure parallel
    body {
        struct search search;

        begin_search(&search, self, subject, n);
        EachMatch(find_next_bounds(&search))
            suspend string(search.from - search.start, subject + search.start);
        return string(n - search.to, subject + search.to);
    }
end

/* Appends a template, filled in from the latest match. Gives a negative code for an error. */
static int append_template(struct bytes *out, const struct search *search,
                           const struct match *match, const char *template, size_t template_length)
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
        code = pcre2_substitute(search->regex->code, search->subject, search->length,
                                search->start, options, match->found, NULL,
                                bytes_of(template, template_length), template_length,
                                (PCRE2_UCHAR *)room, &length);
    }
    if (code >= 0)
        out->length += length;
    return code;
}

/* Appends the subject from where the search started, up to `end`. */
static bool append_skipped(struct bytes *out, const struct search *search, size_t end)
{
    if (append_bytes(out, (const char *)search->subject + search->start, end - search->start))
        return true;
    ReturnErrNum(309, false);
}

/* PCRE2 is told not to check a template, which would take in the whole subject at every match. */
static bool is_utf8(char *text, const char *end)
{
    while (text < end)
        if (utf8_check(&text, end) < 0)
            return false;
    return true;
}

/* Appends the subject, with a template in place of each match. */
static bool append_substituted(struct bytes *out, struct search *search, struct match *match,
                               const char *template, size_t length)
{
    int code;

    if (search->regex->is_utf && !is_utf8((char *)template, template + length))
        ReturnErrNum(128, false);
    while ((code = find_next(search, match)) > 0) {
        if (!append_skipped(out, search, search->from))
            return false;
        if ((code = append_template(out, search, match, template, length)) < 0) {
            errorf("Bad replacement: %s", describe(code).text);
            return false;
        }
    }
    return code == PCRE2_ERROR_NOMATCH ? append_skipped(out, search, search->length) : give_up(code);
}

"Replaces every match with a template, in which $0, $1 and ${name} stand for groups, and $$ for a "
"dollar."
function Regex_substitute(const Regex self, bytes subject[n], bytes template[length])
    returns text pure parallel
    declare { struct match match; struct bytes out; }
    body {
        struct search search;

        begin_search(&search, self, subject, n);
        if (!append_substituted(&out, &search, &match, (const char *)template, length))
            runerr(0);
        return string(out.length, out.start);
    }
    cleanup {
        release(&match);
        free(out.start);
    }
end

/* Appends the subject, with what a callable makes of each match, or the match itself if it fails. */
static bool append_computed(struct bytes *out, struct search *search, struct match *match,
                            dptr callable)
{
    int code;

    while ((code = find_next(search, match)) > 0) {
        struct descrip groups = captures(search, match), text = *get_element(&groups, 1);
        int count = (int)ListBlk(groups).size;

        if (!append_skipped(out, search, search->from) ||
            call_value(callable, count, get_element(&groups, 1), &text) == Error)
            return false;
        if (!cnv:string(text, text))
            ReturnErrVal(103, text, false);
        MemProtect(append_bytes(out, StrLoc(text), (size_t)StrLen(text)));
    }
    return code == PCRE2_ERROR_NOMATCH ? append_skipped(out, search, search->length) : give_up(code);
}

"The same as `substitute`; or replaces every match with the result of a function of the match and "
"its groups, which may fail to keep the match."
function Regex_replace(const Regex self, bytes subject[n], replacement) returns text
    declare { struct match match; struct bytes out; }
    body {
        struct search search;

        begin_search(&search, self, subject, n);
        if (is_callable(&replacement)) {
            if (!append_computed(&out, &search, &match, &replacement))
                runerr(0);
        } else if (!cnv:string(replacement, replacement)) {
            runerr(103, replacement);
        } else if (!append_substituted(&out, &search, &match, StrLoc(replacement),
                                       (size_t)StrLen(replacement))) {
            runerr(0);
        }
        return string(out.length, out.start);
    }
    cleanup {
        release(&match);
        free(out.start);
    }
end
