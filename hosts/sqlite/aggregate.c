/* An aggregate, which SQL can also use over a window.
 *
 * A window that slides takes its oldest row out again. If the function has no `remove`, its rows
 * are kept here, and those that are left are given to it afresh when its value is next wanted.
 * SQLite does not say beforehand whether a window will slide, or even that there is one. So rows
 * are kept up to a limit, which is lifted if one is removed by then. */
#include <stdlib.h>
#include <string.h>

#include "hosts/sqlite/quick.h"

enum { MEGABYTES_BEFORE_SLIDING = 16 };

/* The arguments of the rows in the window, one row after another, from `first` to `end`. Every
 * plain aggregate pays for this memory too, so each is packed: a byte for its type, and then only
 * as much of the rest as it uses. */
struct window {
    char *bytes;
    size_t first, end, room;
    size_t size; /* Of all the arguments that it has ever had, unpacked. */
    bool has_slid;
};

struct group {
    enum { UNBEGUN, RUNNING, STALE, BROKEN } state;
    const struct routine *routine;
    int argc;
    bool keeps_rows;

    /* For a quick step, which then needs few registers and no stack. */
    uint8_t takes[QUICK_ARGUMENTS];
    tenon_start_fn *step;
    tenon_value args[QUICK_ARGUMENTS];

    struct window window;
    struct record record;
};

enum {
    NUMBER_SIZE = sizeof(sqlite3_int64),
    OTHER_SIZE = sizeof(struct argument) - offsetof(struct argument, integer)
};

static TENON_ALWAYS_INLINE void pack(struct window *window, int type, const void *rest, size_t size)
{
    char *end = window->bytes + window->end;

    window->end += 1 + size;
    *end = (char)type;
    memcpy(end + 1, rest, size);
}

/* Gives where the next one is. */
static size_t unpack(const struct window *window, size_t at, struct argument *out)
{
    char *rest = (char *)out + offsetof(struct argument, integer);

    out->type = (unsigned char)window->bytes[at++];
    if (out->type <= SQLITE_FLOAT)
        return memcpy(rest, window->bytes + at, NUMBER_SIZE), at + NUMBER_SIZE;
    return memcpy(rest, window->bytes + at, OTHER_SIZE), at + OTHER_SIZE;
}

static void forget_oldest(struct window *window, size_t count)
{
    for (struct argument oldest; count > 0 && window->first < window->end; count--) {
        window->first = unpack(window, window->first, &oldest);
        forget_argument(&oldest);
    }
}

static void forget_rows(struct group *group)
{
    forget_oldest(&group->window, SIZE_MAX);
    free(group->window.bytes);
    group->window.bytes = NULL;
    group->keeps_rows = false;
}

static bool make_room(struct window *window)
{
    size_t used = window->end - window->first, room = 2 * used + 256;

    if (window->first > 0)
        memmove(window->bytes, window->bytes + window->first, used);
    window->first = 0;
    window->end = used;

    char *bytes = realloc(window->bytes, room);

    if (!bytes)
        return false;
    window->bytes = bytes;
    window->room = room;
    return true;
}

static bool is_too_large(const struct window *window)
{
    return window->size >> 20 >= MEGABYTES_BEFORE_SLIDING && !window->has_slid;
}

/* A row with no arguments is kept as one that is left out. */
static size_t width_of_rows(const struct group *group)
{
    return group->argc > 0 ? (size_t)group->argc : 1;
}

static bool add_argument(struct window *window, sqlite3_value *value)
{
    struct argument kept = {0};

    if ((window->room - window->end <= OTHER_SIZE && !make_room(window)) ||
        (value && !(view_argument(value, &kept) && keep_argument(&kept))))
        return false;
    pack(window, kept.type, (char *)&kept + offsetof(struct argument, integer),
         kept.type <= SQLITE_FLOAT ? NUMBER_SIZE : OTHER_SIZE);
    window->size += size_of_argument(&kept);
    return true;
}

static TENON_NOINLINE void keep_row(sqlite3_context *context, struct group *group,
                                    sqlite3_value **argv)
{
    for (size_t i = 0; i < width_of_rows(group); i++)
        if (!add_argument(&group->window, group->argc > 0 ? argv[i] : NULL)) {
            sqlite3_result_error_nomem(context);
            group->state = BROKEN;
        }
    if (is_too_large(&group->window))
        forget_rows(group);
}

/* Makes the record ready for the next section. A plain failure only passes over its row. */
static TENON_NOINLINE void end_section(sqlite3_context *context, struct group *group,
                                       tenon_status status, const tenon_value *args)
{
    struct source source = {group->routine, &group->record, group->argc, NULL};

    if (status != TENON_LAST && give_status(context, &source, status, args))
        group->state = BROKEN;
    tenon_direct_clear(&group->record.call);
}

/* `status` is that of passing the arguments. */
static void give_row(sqlite3_context *context, struct group *group, tenon_aggregation what,
                     tenon_status status, const tenon_value *args)
{
    if (status != TENON_RESULT)
        end_section(context, group, status, NULL);
    else if (TENON_UNLIKELY((status = tenon_direct_aggregate(&group->record.call, what, args,
                                                             group->argc, NULL)) != TENON_LAST))
        end_section(context, group, status, args);
}

/* Starts from nothing, and then takes the rows that are kept. */
static void begin(sqlite3_context *context, struct group *group)
{
    const struct window *window = &group->window;
    tenon_direct *call = &group->record.call;
    tenon_value args[MAX_ARGUMENTS];

    if (!tenon_direct_close(call)) {
        give_latest_error(context);
        group->state = BROKEN;
        return;
    }

    tenon_status status = tenon_direct_call(call, NULL, 0, args);

    group->state = RUNNING;
    if (status != TENON_RESULT)
        end_section(context, group, status, NULL);
    for (size_t at = window->first; at < window->end && group->state == RUNNING;) {
        status = TENON_RESULT;
        for (int i = 0; i < (int)width_of_rows(group) && at < window->end; i++) {
            struct argument kept;

            at = unpack(window, at, &kept);
            if (i < group->argc && status == TENON_RESULT)
                status = pass_argument(group->routine, &group->record, i, &kept, &args[i]);
        }
        give_row(context, group, TENON_STEP, status, args);
    }
}

/* A group is in SQLite's memory for it, which is aligned only to 8. NULL stays NULL. */
static TENON_ALWAYS_INLINE struct group *group_at(char *memory)
{
    return (struct group *)(((uintptr_t)memory + 15) & ~(uintptr_t)15);
}

/* NULL if the context has an error. */
static struct group *group_of(sqlite3_context *context, int argc)
{
    const struct routine *routine = sqlite3_user_data(context);
    size_t size = size_of_record(routine->signature),
           whole = offsetof(struct group, record) + size + 15;

    if (argc > routine->most_arguments) {
        refuse_surplus(context, routine, argc);
        return NULL;
    }

    struct group *group =
        whole <= INT32_MAX ? group_at(sqlite3_aggregate_context(context, (int)whole)) : NULL;

    if (!group) {
        sqlite3_result_error_nomem(context);
    } else if (!group->routine) {
        group->routine = routine;
        group->step = routine->signature->aggregate->step;
        memcpy(group->takes, routine->takes, sizeof group->takes);
        group->keeps_rows = !routine->signature->aggregate->remove;
        open_record(&group->record, size, routine->signature);
    }
    return group;
}

static void change(sqlite3_context *context, struct group *group, tenon_aggregation what,
                   sqlite3_value **argv)
{
    const struct routine *routine = group->routine;
    tenon_value args[MAX_ARGUMENTS];

    enter_for(routine);
    if (group->state == UNBEGUN)
        begin(context, group);
    if (group->state == RUNNING)
        give_row(context, group, what,
                 pass_values(routine, &group->record, group->argc, argv, NULL, args), args);
    leave_for(routine);
}

static TENON_NOINLINE void step(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct group *group = group_of(context, argc);

    if (!group)
        return;
    group->argc = argc;
    change(context, group, TENON_STEP, argv);
    if (group->keeps_rows)
        keep_row(context, group, argv);
}

/* A row of numbers is kept from its slots. */
static TENON_ALWAYS_INLINE bool keep_numbers(struct window *window, int argc,
                                             const tenon_value *args)
{
    if (window->room - window->end < (size_t)argc * (1 + NUMBER_SIZE) || is_too_large(window))
        return false;
    for (int i = 0; i < argc; i++)
        if (args[i].dword >= 0)
            return false;
    for (int i = 0; i < argc; i++)
        pack(window, args[i].dword == TENON_REAL ? SQLITE_FLOAT : SQLITE_INTEGER, &args[i].vword,
             NUMBER_SIZE);
    window->size += argc * sizeof(struct argument);
    return true;
}

static TENON_NOINLINE void end_step(sqlite3_context *context, struct group *group,
                                    sqlite3_value **argv, tenon_status status)
{
    end_section(context, group, status, group->args);
    if (group->keeps_rows)
        keep_row(context, group, argv);
}

static TENON_ALWAYS_INLINE void step_quickly(sqlite3_context *context, int argc,
                                             sqlite3_value **argv)
{
    char *memory = sqlite3_aggregate_context(context, 0);
    struct group *group = group_at(memory);

    if (TENON_UNLIKELY(!memory || group->state != RUNNING ||
                       !pass_quickly(group->takes, argc, argv, group->args))) {
        step(context, argc, argv);
        return;
    }

    tenon_direct *call = &group->record.call;
    tenon_status status = group->step(&call->frame->header, group->args, argc, NULL).status;

    if (TENON_UNLIKELY(status != TENON_LAST || !is_clear(call)))
        end_step(context, group, argv, status);
    else if (TENON_UNLIKELY(group->keeps_rows) && !keep_numbers(&group->window, argc, group->args))
        keep_row(context, group, argv);
}

QUICK_ENTRIES(quick_steps, step_quickly);

static void remove_oldest(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct group *group = group_of(context, argc);

    if (!group)
        return;
    if (group->routine->signature->aggregate->remove) {
        change(context, group, TENON_REMOVE, argv);
    } else if (!group->keeps_rows) {
        char *message =
            sqlite3_mprintf("%s has no `remove`, so a window of more than %d MB of rows "
                            "cannot slide",
                            group->routine->name, MEGABYTES_BEFORE_SLIDING);

        sqlite3_result_error(context, message ? message : "out of memory", -1);
        sqlite3_free(message);
        group->state = BROKEN;
    } else if (group->window.first < group->window.end) {
        forget_oldest(&group->window, width_of_rows(group));
        group->window.has_slid = true;
        group->state = STALE;
    }
}

static void give_value_of(sqlite3_context *context, struct group *group)
{
    const struct routine *routine = group->routine;
    struct source source = {routine, &group->record, 0, NULL};
    tenon_value results[routine->function->n_columns + 1];

    enter_for(routine);
    if (group->state == UNBEGUN || group->state == STALE)
        begin(context, group);
    if (group->state == RUNNING) {
        tenon_direct *call = &group->record.call;
        tenon_status status = tenon_direct_aggregate(call, TENON_VALUE, NULL, 0, results);

        if (status == TENON_LAST)
            give_results(context, &source, results);
        end_section(context, group, status, NULL);
    }
    leave_for(routine);
}

static void give_value(sqlite3_context *context)
{
    struct group *group = group_of(context, 0);

    if (group)
        give_value_of(context, group);
}

/* SQLite also calls this when a statement is abandoned, and then ignores what it gives. */
static void finish(sqlite3_context *context)
{
    struct group *group = group_of(context, 0);

    if (!group)
        return;
    enter_for(group->routine);
    give_value_of(context, group);
    if (!tenon_direct_close(&group->record.call))
        give_latest_error(context);
    leave_for(group->routine);
    forget_rows(group);
}

int register_aggregate(sqlite3 *db, struct routine *routine)
{
    int code = SQLITE_OK;

    for (int argc = 0; code == SQLITE_OK && (argc == 0 || has_quick_entry(routine, argc)); argc++)
        code = sqlite3_create_window_function(
            db, routine->name, argc ? argc : -1, function_flags(routine), routine,
            argc ? quick_steps[argc] : step, finish, give_value, remove_oldest, NULL);
    return code;
}
