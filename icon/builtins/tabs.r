/* Exchanges tabs and spaces. */
#include "actions.ri"

#include <builtins/span.h>

struct layout {
    const struct descrip *stops; /* Ascending small integers. */
    word n_stops;
    word interval; /* Between the stops that follow the last. */

    word column; /* From 1, though backspaces can take it lower. */
    word passed; /* How many stops are known not to lie ahead. */
    word latest; /* A stop that is the last of `stops`, or follows it. */

    icon_span made;
    char *room_end;
};

/* Converts the stops in place. Returns false with the error pending. */
static TENON_ALWAYS_INLINE bool set_stops(struct layout *layout, dptr stops, word n_stops)
{
    static const struct descrip usual = {.dword = D_Integer, .vword.integer = 9};
    word last = 1, stop;

    *layout = (struct layout){.stops = &usual, .n_stops = 1, .interval = 8};
    for (word i = 0; i < n_stops; i++) {
        if (!cnv:C_integer(stops[i], stop))
            ReturnErrVal(101, stops[i], false);
        MakeInt(stop, &stops[i]);
        if (stop <= last)
            ReturnErrVal(210, stops[i], false);
        *layout = (struct layout){.stops = stops, .n_stops = i + 1, .interval = stop - last};
        last = stop;
    }
    layout->column = 1;
    layout->latest = IntVal(layout->stops[layout->n_stops - 1]);
    return true;
}

/* The first stop beyond `column`. */
static TENON_ALWAYS_INLINE word next_stop(struct layout *layout, word column)
{
    word last = IntVal(layout->stops[layout->n_stops - 1]);

    if (column >= last) {
        /* Dividing is slow, and the latest answer is nearly always this stop or the one before. */
        if (column >= layout->latest)
            layout->latest += layout->interval;
        if (column >= layout->latest || column < layout->latest - layout->interval)
            layout->latest = column + layout->interval - (column - last) % layout->interval;
        return layout->latest;
    }
    while (layout->passed > 0 && IntVal(layout->stops[layout->passed - 1]) > column)
        layout->passed--;
    while (IntVal(layout->stops[layout->passed]) <= column)
        layout->passed++;
    return IntVal(layout->stops[layout->passed]);
}

/* Room for `size` more bytes, and then as many again as there are already. */
static icon_span make_room(icon_span made, word size, char **room_end)
{
    struct descrip bytes;
    word extra = size + span_size(made);

    MemProtect(size < MaxWord / 2);
    MakeStr(made.at, span_size(made), &bytes);
    made.at = tenon_extend_string(&bytes, extra);
    made.end = made.at + StrLen(bytes);
    *room_end = made.end + extra;
    return made;
}

/* Where to write `size` more bytes, which are `length` characters. */
static TENON_ALWAYS_INLINE char *claim(struct layout *layout, word size, word length)
{
    if (TENON_UNLIKELY(size > layout->room_end - layout->made.end)) {
        char *room_end;

        layout->made = make_room(layout->made, size, &room_end);
        layout->room_end = room_end;
    }
    layout->made.end += size;
    layout->made.limit += length;
    return layout->made.end - size;
}

static TENON_ALWAYS_INLINE void move_by_spaces(struct layout *layout, word target)
{
    word count = target - layout->column;

    memset(claim(layout, count, count), ' ', (size_t)count);
    layout->column = target;
}

/* Copies the first character of `text`, and moves as a terminal would. */
static TENON_ALWAYS_INLINE void copy_character(struct layout *layout, icon_span *text)
{
    const char *bytes = text->at;
    int c = span_take_first(text);

    if (TENON_LIKELY(text->at == bytes + 1))
        *claim(layout, 1, 1) = *bytes;
    else
        memcpy(claim(layout, text->at - bytes, 1), bytes, (size_t)(text->at - bytes));

    if (c >= ' ' && c != 0x7F)
        layout->column++;
    else if (c == '\t')
        layout->column = next_stop(layout, layout->column);
    else if (c == '\n' || c == '\r')
        layout->column = 1;
    else if (c == '\b')
        layout->column--;
}

/* copy_character() for a whole run of printable ASCII. */
static TENON_ALWAYS_INLINE void copy_plain(struct layout *layout, icon_span *text)
{
    word n = 0;

    while (n < span_size(*text) && text->at[n] >= ' ' && text->at[n] <= '~')
        n++;
    tenon_copy_bytes(claim(layout, n, n), text->at, n);
    layout->column += n;
    text->at += n;
    text->position += n;
}

static TENON_ALWAYS_INLINE void expand_tabs(struct layout *layout, icon_span text)
{
    for (copy_plain(layout, &text); !span_is_empty(text); copy_plain(layout, &text)) {
        if (*text.at == '\t') {
            move_by_spaces(layout, next_stop(layout, layout->column));
            span_take_first(&text);
        } else {
            copy_character(layout, &text);
        }
    }
}

/* Reaches `target` by as many tabs as fit. A tab that would stand for one space is used only if
 * another follows it. */
static TENON_ALWAYS_INLINE void move_by_tabs(struct layout *layout, word target)
{
    word stop = next_stop(layout, layout->column);

    if (stop > layout->column + 1 || next_stop(layout, stop) <= target) {
        for (; stop <= target; stop = next_stop(layout, stop)) {
            *claim(layout, 1, 1) = '\t';
            layout->column = stop;
        }
    }
    if (target > layout->column)
        move_by_spaces(layout, target);
}

static TENON_ALWAYS_INLINE void insert_tabs(struct layout *layout, icon_span text)
{
    while (!span_is_empty(text)) {
        word spaces = 0;

        while (spaces < span_size(text) && text.at[spaces] == ' ')
            spaces++;
        if (spaces > 1) {
            move_by_tabs(layout, layout->column + spaces);
            span_take(&text, spaces);
        } else {
            copy_character(layout, &text);
        }
    }
}

#begdef TabFunction(name, method)
function name(s, stops[n])
    NeedText(s)
    body {
        icon_span text = span_of(&s);
        struct layout layout;

        Must(set_stops(&layout, stops, n));
        layout.made = span_allocate(span_size(text), 0);
        layout.room_end = layout.made.end;
        layout.made.end = layout.made.at;
        method(&layout, text);
        dealcstr(layout.made.end);
        return span_value(&s, layout.made);
    }
end
#enddef

"s with spaces in place of tabs. The last two stops (by default, 1 and 9) set the interval of the "
"rest."
TabFunction(detab, expand_tabs)

"s with tabs in place of runs of spaces. The stops are as for detab."
TabFunction(entab, insert_tabs)
