/* The SQLite host's parts, as they call one another. */
#ifndef HOSTS_SQLITE_HOST_H
#define HOSTS_SQLITE_HOST_H

#include <sqlite3ext.h>
#include <tenon.h>

SQLITE_EXTENSION_INIT3

/* A plugin's function, as it is registered on one connection. */
struct routine {
    struct routine *next;
    const tenon_function *function;
    const tenon_contents *contents; /* Of its library. */
    const tenon_signature *signature;
    tenon_value value;
    int number;  /* Its place among the connection's. */
    char name[]; /* In SQL. */
};

/* A call of a scalar function. */
struct call {
    const struct routine *routine;
    int argc;
    sqlite3_value **argv;
};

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

/* values.c. The caller holds the runtime's lock. */

/* Converts an argument. It gives TENON_FAILED for a NULL that means that there is to be no call. */
tenon_status read_argument(const struct routine *routine, int position, sqlite3_value *argument,
                           tenon_value *out);

/* Makes `value` the context's result, or sets its error. `maker` is NULL for a table's column. */
void give_result(sqlite3_context *context, tenon_value value, tenon_content content,
                 const struct call *maker);

/* What tells a pointer value from others, or 0 for any other value. SQLite may evaluate `open('a')`
 * twice for one use of a table, so a handle is known by the call that made it. It needs no lock. */
uint64_t origin_of(sqlite3_value *value);

void give_latest_error(sqlite3_context *context);

/* Why a call gave `status` and no result, for sqlite3_free(); or NULL for a plain failure. Sets
 * `*code` to the SQLite result code. */
char *explain_status(const struct routine *routine, tenon_status status, int *code);

/* arguments.c. These need no lock. */

/* What a hidden column gives, or zeros for none. A join makes a call for each row, so an integer is
 * kept without allocating. */
struct argument {
    bool is_integer;
    sqlite3_int64 integer; /* Or the origin of a pointer value, whose copy is only NULL. */
    sqlite3_value *other;
};

/* Returns false if memory runs out. */
bool keep_argument(struct argument *kept, sqlite3_value *value);
void forget_argument(struct argument *kept);
void give_argument(sqlite3_context *context, const struct argument *kept);

/* A hash of the argument and of the `earlier` hash. */
uint64_t hash_argument(const struct argument *kept, uint64_t earlier);
uint64_t hash_call(const struct call *call);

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

/* scalar.c, table.c */
int register_scalar(sqlite3 *db, struct routine *routine);
int register_table(sqlite3 *db, struct routine *routine);

/* guard.c. Returns true, with the context's error set, if the call must not go ahead. */
bool refuse_if_a_constraint_calls(sqlite3_context *context, struct routine *routine);

#endif
