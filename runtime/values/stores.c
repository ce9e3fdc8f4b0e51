/* The runtime's side of tenon/stores.h: no element of a structure is left pointing at bytes that
 * belong to a plugin and may change. */
#include "lists.h"
#include "members.h"
#include "platform/memory.h"
#include "records.h"
#include "runtime/call/errors.h"
#include "runtime/classes/class.h"

static bool is_element(const struct descrip *place)
{
    const tenon_shape *const *block = tenon_block_around(place);

    return block && (*block == &tenon_list_shape || *block == &tenon_list_storage_shape ||
                     *block == &tenon_members_shape || *block == &tenon_record_shape ||
                     *block == &tenon_object_shape);
}

void tenon_store_string(const char *bytes, word length, dptr out)
{
    if (bytes && length > 0 && is_element(out))
        tenon_bytes2string(bytes, length, out);
    else
        MakeStr(bytes, length, out);
}

enum { MOST_WATCHED = 256 };

/* Oldest first. */
static struct watch {
    dptr element;
    const char *bytes; /* What it pointed at before. */
    const char *file;
    int line;
} watches[MOST_WATCHED];
static size_t n_watches;

static void trace_watches(void)
{
    tenon_mark_memory(watches, n_watches * sizeof *watches);
}

static bool is_mistaken(const struct watch *watch)
{
    const char *bytes = StrLoc(*watch->element);

    return StrLen(*watch->element) > 0 && bytes != watch->bytes && !tenon_in_string_space(bytes) &&
           !tenon_block_around(bytes) && !platform_is_read_only(bytes);
}

/* Stops watching the oldest `count`. Each that is mistaken is emptied, so that no one reads it. */
static bool check_oldest(size_t count, bool may_raise)
{
    const struct watch *mistaken = NULL;

    for (size_t i = count; i-- > 0;)
        if (is_mistaken(&watches[i])) {
            mistaken = mistaken ? mistaken : &watches[i];
            *watches[i].element = tenon_emptystr;
        }
    if (mistaken && may_raise) {
        tenon_set_error(205, NULL);
        tenon_explain_error("%s:%d: this element was given a string in the plugin's own memory: "
                            "make it with bytes2string",
                            mistaken->file, mistaken->line);
    }
    n_watches -= count;
    memmove(watches, watches + count, n_watches * sizeof *watches);
    return !mistaken;
}

bool tenon_check_watched(bool may_raise)
{
    return check_oldest(n_watches, may_raise);
}

void tenon_watch_elements(dptr first, word count, const char *file, int line)
{
    static tenon_tracer tracer = {.trace = trace_watches};

    tenon_add_tracer(&tracer);
    for (word i = 0; i < count; i++) {
        if (n_watches == MOST_WATCHED && !check_oldest(MOST_WATCHED / 2, true))
            tenon_throw();
        watches[n_watches++] = (struct watch){&first[i], StrLoc(first[i]), file, line};
    }
}

void tenon_watch_fields(const struct descrip *d, const char *file, int line)
{
    if (d->dword == D_Record)
        tenon_watch_elements(RecordBlk(*d).fields, RecordBlk(*d).constructor->n_fields, file, line);
    else
        tenon_watch_elements(ObjectBlk(*d).fields, ObjectBlk(*d).class->n_slots, file, line);
}
