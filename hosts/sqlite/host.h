/* The SQLite host's parts, as they call one another.
 *
 * A function with a direct entry is called through it, with a record. Any other is called with the
 * runtime's values, and wherever a record is passed here, it has NULL. Either way, the lock is held
 * from reading the arguments until giving the results, unless the function is parallel. */
#ifndef HOSTS_SQLITE_HOST_H
#define HOSTS_SQLITE_HOST_H

#include <sqlite3ext.h>
#include <tenon.h>

/* SQLITE_EXTENSION_INIT3, but hidden, which saves a register in every callback. */
extern TENON_HIDDEN const sqlite3_api_routines *sqlite3_api;

/* A call with up to this many arguments may take the way of quick.h. */
enum { QUICK_ARGUMENTS = 4 };

/* A plugin's function, as it is registered on one connection. */
struct routine {
    struct routine *next;
    const tenon_function *function;
    const tenon_signature *signature;
    tenon_value value; /* If it has no direct entry. */
    int most_arguments;
    uint8_t takes[QUICK_ARGUMENTS];
    struct quick *quick; /* A parallel scalar function's, for free(). */
    int number;          /* Its place among the connection's. */
    char name[];         /* In SQL. */
};

/* SQLite's default limit on the arguments of a function. */
enum { MAX_ARGUMENTS = 127 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static inline bool is_pure(const struct routine *routine)
{
    return routine->function->flags & TENON_PURE;
}

/* A varargs parameter takes all the later positions. */
static inline const tenon_parameter *parameter_at(const struct routine *routine, int position)
{
    int last = routine->function->n_parameters - 1;

    return &routine->function->parameters[position < last ? position : last];
}

static inline void enter_for(const struct routine *routine)
{
    if (!routine->signature->parallel)
        tenon_enter();
}

static inline void leave_for(const struct routine *routine)
{
    if (!routine->signature->parallel)
        tenon_leave();
}

/* pointers.c. SQL has no type for a handle, so one travels as a pointer value, which reads as NULL
 * to every function but ours, and cannot be forged or stored. */

struct pointer;

/* NULL for any other value. */
struct pointer *pointer_in(sqlite3_value *value);

/* `origin` is what tells it from others. SQLite may evaluate `open('a')` twice for one use of a
 * table, so a handle is known by the call that made it. */
void give_pointer(sqlite3_context *context, const struct routine *routine, tenon_value value,
                  uint64_t origin);
uint64_t origin_of(const struct pointer *pointer);

bool read_pointer(const struct routine *routine, struct pointer *pointer, tenon_value *out);
void retain_pointer(struct pointer *pointer);
void release_pointer(void *pointer);

/* record.c */

/* A direct call. The function's frame may follow it. */
struct record {
    struct space *spaces; /* The large results that it has, newest first. */
    tenon_direct call;
};

extern const tenon_allocator space_allocator;

static TENON_ALWAYS_INLINE void open_record(struct record *record, size_t size,
                                            const tenon_signature *signature)
{
    record->spaces = NULL;
    tenon_direct_open(&record->call, size - offsetof(struct record, call), signature);
    record->call.allocator = &space_allocator;
}

/* With the frame. */
static inline size_t size_of_record(const tenon_signature *signature)
{
    return offsetof(struct record, call) + tenon_direct_size(signature);
}

/* Whether tenon_direct_clear() would do nothing, in one branch. */
static TENON_ALWAYS_INLINE bool is_clear(const tenon_direct *call)
{
    return !(((uintptr_t)call->owned ^ (uintptr_t)call->lasting) | (uintptr_t)call->report |
             ((uintptr_t)call->next ^ (uintptr_t)call->first));
}

/* Zeros, for free(), that end with an open record at `offset` and then its frame; or NULL. */
void *new_with_record(size_t offset, const tenon_signature *signature);

/* What SQLite is to do with a result's bytes: copy them, or else release them when it has done. */
sqlite3_destructor_type share_result(struct record *record, const void *bytes);

/* arguments.c */

/* An SQL value, or zeros for none. A NUL follows text. */
struct argument {
    int type; /* SQLite's, or JSON_TEXT. */
    union {
        sqlite3_int64 integer;
        double real;
        size_t size;
    };
    union {
        const char *bytes;
        struct pointer *pointer; /* What a NULL stands for, if anything. */
    };
};

/* How SQLite's JSON functions tell JSON from text that is to be quoted. */
enum { JSON_SUBTYPE = 'J', JSON_TEXT = JSON_SUBTYPE };

/* Borrows the value. This and keeping give false if memory runs out. */
bool view_argument(sqlite3_value *value, struct argument *out);

/* The next two, for what is not a number. */
bool keep_contents(struct argument *argument);
void forget_contents(struct argument *kept);

/* Copies what it borrows, so that it lasts until it is forgotten. */
static inline bool keep_argument(struct argument *argument)
{
    return argument->type <= SQLITE_FLOAT || keep_contents(argument);
}

static inline void forget_argument(struct argument *kept)
{
    if (kept->type > SQLITE_FLOAT)
        forget_contents(kept);
    kept->type = 0;
}

size_t size_of_argument(const struct argument *kept);

void give_argument(sqlite3_context *context, const struct argument *argument);

/* A hash of the argument and of the `earlier` hash. */
uint64_t hash_argument(const struct argument *argument, uint64_t earlier);

/* parameters.c. Each gives TENON_RESULT, TENON_ERROR or one of these. */

#define STATUS_SKIPPED ((tenon_status)(TENON_ERROR + 1)) /* A NULL means that there is no call. */
#define STATUS_NO_MEMORY ((tenon_status)(TENON_ERROR + 2))

tenon_status pass_argument(const struct routine *routine, struct record *record, int position,
                           const struct argument *argument, tenon_value *out);

/* `context` is a scalar function's, in which a constant can stay converted, or else NULL. */
tenon_status pass_values(const struct routine *routine, struct record *record, int argc,
                         sqlite3_value **argv, sqlite3_context *context, tenon_value *args);

/* results.c */

/* Where a result comes from. A table's has no `argv`. */
struct source {
    const struct routine *routine;
    struct record *record;
    int argc;
    sqlite3_value **argv;
};

/* Makes `value` the context's result, or sets its error. `column` is -1 if there are none. */
void give_result(sqlite3_context *context, const struct source *source, int column,
                 tenon_value value);

/* The error that "a result is `what`". */
void refuse_result(sqlite3_context *context, const struct source *source, const char *what);

/* The usual results, which need no lock. Gives false for any other. */
static TENON_ALWAYS_INLINE bool give_number(sqlite3_context *context, const tenon_value *value)
{
    if (TENON_LIKELY(value->dword == TENON_INTEGER))
        sqlite3_result_int64(context, value->vword.integer);
    else if (value->dword == TENON_REAL && !__builtin_isnan(value->vword.real))
        sqlite3_result_double(context, value->vword.real);
    else if (value->dword == TENON_YES || tenon_is_false(*value))
        sqlite3_result_int(context, value->dword == TENON_YES);
    else
        return false;
    return true;
}

void give_latest_error(sqlite3_context *context);

/* Why a call gave `status` and no result, for sqlite3_free(); or NULL for a plain failure. Sets
 * `*code` to the SQLite result code. `args` is NULL unless the call has just been given them. */
char *explain_status(const struct source *source, tenon_status status, const tenon_value *args,
                     int *code);

/* Makes that the context's error. Gives false for a plain failure. */
bool give_status(sqlite3_context *context, const struct source *source, tenon_status status,
                 const tenon_value *args);

/* rows.c. Gives the result of a direct call that is not a table's. */
void give_results(sqlite3_context *context, const struct source *source, const tenon_value *slots);

/* plan.c. A plan is a string with one of these letters for each argument of a generator's call. */

enum { MAX_TABLE_ARGUMENTS = 31 };

enum {
    GIVEN = 'g',
    GIVEN_AND_COMPARED = 'c', /* SQLite keeps only the rows whose hidden column equals it. */
    LEFT_OUT = '-',
    HANDLE_IN_LIST = 'i', /* IN stores its values, and a stored pointer is only NULL. */
    MISSING = '?'         /* The query mentions it, but does not say what it is. */
};

int plan_call(sqlite3_index_info *query, const struct routine *routine, int first_column,
              int n_arguments);

/* scalar.c, aggregate.c, table.c */

int register_scalar(sqlite3 *db, struct routine *routine);
int register_aggregate(sqlite3 *db, struct routine *routine);
int register_table(sqlite3 *db, struct routine *routine);

int function_flags(const struct routine *routine);

void refuse_surplus(sqlite3_context *context, const struct routine *routine, int argc);

/* extension.c. What an entry point does first. Gives false, with a message, if SQLite is too old.
 */
bool adopt_api(const sqlite3_api_routines *api, char **message);

/* routines.c */

/* What has been registered on one connection. Give it to SQLite, to free when that closes. */
struct connection {
    struct routine *routines;
};

void free_connection(void *connection);

/* Defines all that SQL can offer of a library, or else nothing. Gives an SQLite result code, which
 * is SQLITE_CONSTRAINT if names clash, and perhaps a message, for sqlite3_free(). */
int define_library(sqlite3 *db, struct connection *connection, const tenon_library *library,
                   const char *prefix, char **message);

/* guard.c */

bool constraints_need_guarding(void);

/* Returns true, with the context's error set, if the call must not go ahead. */
bool refuse_if_a_constraint_calls(sqlite3_context *context, struct routine *routine);

#endif
