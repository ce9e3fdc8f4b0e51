/* Tenon for hosts: load a plugin, call its functions, and exchange values with it. This header
 * compiles as C and as C++.
 *
 * Errors. Nothing here exits, aborts or jumps over the caller. A function that cannot do its job
 * returns NULL, false or TENON_ERROR, and tenon_last_error() says why.
 *
 * Values. A tenon_value in a local variable or argument of the calling thread stays alive by
 * itself. One stored anywhere else needs a tenon_ref. Nothing moves, so the bytes of a string stay
 * where they are for as long as it lives.
 *
 * Threads. A process has one runtime, behind one recursive lock, which each function takes for
 * itself. If more than one thread uses Tenon, a value in a local, the last error and the last
 * reason hold only from tenon_enter() to tenon_leave(). */
#ifndef TENON_H
#define TENON_H

#include <stdbool.h>

#include <tenon/arguments.h>
#include <tenon/arrow.h>
#include <tenon/copier.h>
#include <tenon/direct.h>
#include <tenon/function.h>
#include <tenon/host_handles.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime. */

/* Such as "1.2.3". */
TENON_API const char *tenon_version(void);

/* Takes the lock, and starts the runtime on first use. Returns false, without the lock, if the
 * runtime cannot get the memory to start. */
TENON_API bool tenon_enter(void);

/* The same, but returns false at once if another thread has the lock. */
TENON_API bool tenon_try_enter(void);

TENON_API void tenon_leave(void);

#if !TENON_HAS_HEAP
#define tenon_enter() false
#define tenon_try_enter() false
#endif

/* For a host that has a global lock of its own, which would otherwise deadlock with Tenon's. Any
 * thread calls `begin` before it waits for the runtime or runs a plugin's `unlocked` region, and
 * gives the result to `end` afterwards, unless it is NULL. `begin` must not wait. A process has
 * one such pair. */
typedef struct tenon_waiting {
    void *(*begin)(void);
    void (*end)(void *begun);
} tenon_waiting;

/* `waiting` must last as long as the process. */
TENON_API void tenon_on_waiting(const tenon_waiting *waiting);

/* For a host to put around code that it does not control, such as a callback's. The first releases
 * the lock, if this thread has it, and the second takes it back, with the latest error and reason.
 * In between, the host may wait for any thread, or switch fibers, even ones that copy stacks.
 * Values in locals stay alive, from here to a kilobyte above the outermost entry to Tenon. */
typedef struct tenon_parked tenon_parked;
TENON_API tenon_parked *tenon_pause(void);
TENON_API void tenon_unpause(tenon_parked *parked);

/* Collects garbage now, and runs the cleanups of the handles and generators that it finds. */
TENON_API void tenon_collect_garbage(void);

/* For a host whose own collector is what releases references and closes generators, to ask each
 * time that it wraps one. If true, memory or file descriptors are running short, and it should run
 * that collector and then tenon_collect_garbage(). It needs no lock. */
TENON_API bool tenon_host_should_collect(void);

/* For such a host, if its collector is paced by memory: the bytes that the heap has grown by and
 * that plugins have declared, since this was last asked. It should count them as if it had
 * allocated them. */
TENON_API size_t tenon_take_memory_gained(void);

/* For a host that recurses over a value, and does not use a tenon_copier: false, with error 311, if
 * the C stack is nearly used up. */
TENON_API bool tenon_has_stack(void);

/* Runs every cleanup that is still owed, as happens anyway when the process exits normally. The
 * runtime stays usable, but the handles and generators of every host in the process are closed. */
TENON_API void tenon_shutdown(void);

/* Errors. */

/* For a host to choose among its own classes of error. Later releases may add more. */
typedef enum tenon_error_kind {
    TENON_OTHER_ERROR,
    TENON_WRONG_TYPE,
    TENON_WRONG_VALUE,
    TENON_DIVISION_BY_ZERO,
    TENON_OVERFLOW,
    TENON_NO_SUCH_FIELD,
    TENON_UNSUPPORTED,
    TENON_TOO_DEEP,
    TENON_NO_MEMORY
} tenon_error_kind;

typedef struct tenon_error {
    int number; /* Icon's number for it, such as 101; or -1 if it has none. */
    const char
        *message; /* One line, with the function's name, the cause and the offending value. */
    bool has_value;
    tenon_value value;  /* The offending value. */
    const void *origin; /* What tenon_callback_error() was given; NULL for any other error. */
    tenon_error_kind kind;
} tenon_error;

/* The latest error, or NULL if there has been none. It lasts until the next call into Tenon. */
TENON_API const tenon_error *tenon_last_error(void);

/* The reason that the latest call gave for failing (Icon's &why), or NULL if it gave none. It lasts
 * until the next call into Tenon. */
TENON_API const char *tenon_last_reason(void);

/* The errno that a reason or a message ends with, if it came from errno2why() or
 * get_system_error(); else 0. It needs no lock. */
TENON_API int tenon_errno_of(const char *reason);

/* Plugins. */

/* A loaded plugin. It is never unloaded, so it and all that it describes last as long as the
 * process does. */
typedef struct tenon_library tenon_library;

/* Loads a plugin, or returns the one already loaded from that file if the file has not changed.
 * A name with a directory in it is used as it is. Any other is looked for, with and without the
 * system's suffix, in OI_NATIVE, the installed plugins and the system's library folders. */
TENON_API tenon_library *tenon_load(const char *name);

#ifdef TENON_PACKAGE
/* Only in what `tenon package` links. The function gives the package's plugin, or NULL if there is
 * no memory. Any thread may call it, any number of times. */
extern const char tenon_package_name[], tenon_package_version[], tenon_package_description[];
tenon_library *tenon_package_library(void);
#endif

/* Stores the function `name` as a value, which needs no tenon_ref. If there is none, the error
 * suggests the nearest names. */
TENON_API bool tenon_lookup(const tenon_library *library, const char *name, tenon_value *function);

typedef struct tenon_contents {
    const char *path;                 /* Absolute. */
    unsigned abi, abi_minor;          /* What it was built for. */
    tenon_function *const *functions; /* In the order of their source, methods included. */
    size_t n_functions;
    tenon_handle_type *const *handles;
    size_t n_handles;
} tenon_contents;

TENON_API const tenon_contents *tenon_contents_of(const tenon_library *library);

/* The name that `function` has as a method of that handle type, or NULL if it is not one. */
TENON_API const char *tenon_method_name(const tenon_handle_type *type,
                                        const tenon_function *function);

/* The function that has that role for the handle type, or NULL. A type may have many properties, so
 * for those, walk the functions instead. */
TENON_API tenon_function *tenon_function_in_role(const tenon_contents *contents,
                                                 const tenon_handle_type *type, tenon_role role);

/* Making values. Each function that has `out` writes it only on success. */

static inline tenon_value tenon_null(void)
{
    tenon_value value = {TENON_NULL, {0}};
    return value;
}

/* A null that tenon_is_false() knows, so that it can be stored as 0 or come back as false. */
static inline tenon_value tenon_false(void)
{
    tenon_value value = {TENON_NULL, {TENON_FALSE_MARK}};
    return value;
}

/* Icon's true. */
static inline tenon_value tenon_yes(void)
{
    tenon_value value = {TENON_YES, {0}};
    return value;
}

static inline tenon_value tenon_from_integer(intptr_t n)
{
    tenon_value value = {TENON_INTEGER, {n}};
    return value;
}

static inline tenon_value tenon_from_real(double x)
{
    tenon_value value = {TENON_REAL, {0}};
    value.vword.real = x;
    return value;
}

/* An integer of any size, from an optional '-' and digits in a radix from 2 to 36. */
TENON_API bool tenon_from_digits(const char *digits, size_t length, int radix, tenon_value *out);

/* A string, which is a copy of the bytes. They may include NULs. */
TENON_API bool tenon_from_bytes(const char *bytes, size_t length, tenon_value *out);

/* A ucs: a string that counts characters. It is error 128 if the bytes are not valid UTF-8. */
TENON_API bool tenon_from_utf8(const char *bytes, size_t length, tenon_value *out);

/* An empty TENON_LIST, TENON_SET or TENON_TABLE, with room for `room` members. */
TENON_API bool tenon_new_structure(tenon_type type, size_t room, tenon_value *out);

/* Adds to the end of a list, or to a set. */
TENON_API bool tenon_add(tenon_value structure, tenon_value value);

/* `table[key] := value`. */
TENON_API bool tenon_store(tenon_value table, tenon_value key, tenon_value value);

/* The value that JSON text stands for. An array is a list, or if it is the outermost and `as_set`
 * is true, a set. Malformed text is error 205, which gives the place. */
TENON_API bool tenon_from_json(const char *text, size_t length, bool as_set, tenon_value *out);

/* Reading values. Ask tenon_type_of() first: the inline functions do not check. */

static inline intptr_t tenon_integer_of(tenon_value value)
{
    return value.vword.integer;
}

static inline double tenon_real_of(tenon_value value)
{
    return value.vword.real;
}

/* A list, set, table or record: what a host copies into a container of its own. */
static inline bool tenon_is_structure(tenon_value value)
{
    return value.dword <= TENON_LIST && value.dword >= TENON_RECORD;
}

/* What a host offers as a function of its own. */
static inline bool tenon_is_function(tenon_value value)
{
    return value.dword == TENON_PROC || value.dword == TENON_METHP ||
           value.dword == TENON_CONSTRUCTOR || value.dword == TENON_CLASS;
}

/* The same for two values of a type from TENON_LIST on only if they are the same value. */
static inline const void *tenon_identity_of(tenon_value value)
{
    return value.vword.bptr;
}

/* How every list starts. Use it only through the next function. */
struct tenon_list_head {
    intptr_t private_words[2], size;
    const tenon_value *slots;
};

/* tenon_elements_of() for a value that is known to be a list. */
static inline const tenon_value *tenon_list_elements(tenon_value list, size_t *count)
{
    const struct tenon_list_head *head = (const struct tenon_list_head *)tenon_identity_of(list);

    *count = (size_t)head->size;
    return head->slots;
}

/* The bytes of a string, or the UTF-8 of a ucs; NULL for any other type. No NUL follows them. */
TENON_API const char *tenon_bytes_of(tenon_value value, size_t *length);

/* The elements of a list or the fields of a record, until the list is next changed; NULL for any
 * other type. */
TENON_API const tenon_value *tenon_elements_of(tenon_value value, size_t *count);

/* The names of a record's fields, as strings; NULL for any other type. */
TENON_API const tenon_value *tenon_field_names_of(tenon_value value, size_t *count);

/* How many members a list, set or table has; 0 for any other type. */
TENON_API size_t tenon_size_of(tenon_value value);

/* A walk over a structure, which may change meanwhile. It starts as zeros. */
typedef struct tenon_walk {
    intptr_t position[3];
} tenon_walk;

/* The next member of a set, or key and value of a table, in order of insertion. Returns false at
 * the end, and for any other type. `value` may be NULL. */
TENON_API bool tenon_next_member(tenon_value structure, tenon_walk *walk, tenon_value *key,
                                 tenon_value *value);

/* The next part of any structure, as a key and a value: a list's index from 1 and its element, a
 * record's field name and its field, or a set's member and yes. Returns false at the end. */
TENON_API bool tenon_next_part(tenon_value structure, tenon_walk *walk, tenon_value *key,
                               tenon_value *value);

/* The `n_columns` parts of a result of `function`, until the result is next changed. If it has any
 * other shape, this gives NULL, and error 205. */
TENON_API const tenon_value *tenon_columns_of(const tenon_function *function, tenon_value result);

/* An integer of either size as a string: an optional '-', and digits in a radix from 2 to 36. */
TENON_API bool tenon_to_digits(tenon_value integer, int radix, tenon_value *out);

/* A number, cset, string or ucs as a string or a ucs; error 129 for anything else. */
TENON_API bool tenon_to_text(tenon_value value, tenon_value *out);

/* The bytes of a string; the UTF-8 of a ucs or a cset; or every digit of a number. They live as a
 * value does, and no NUL follows them. Anything else gives NULL, and error 129. */
TENON_API const char *tenon_spelling_of(tenon_value value, size_t *length);

/* A string of JSON, in which lists and sets are arrays, and tables and records are objects. It is
 * an error if a part has no such form, or if the text goes on past `limit` bytes. */
TENON_API bool tenon_to_json(tenon_value value, size_t limit, tenon_value *out);

/* A string that shows any value, as Icon's image() does. */
TENON_API bool tenon_to_image(tenon_value value, tenon_value *out);

/* What is known about a procedure, for the life of the process; NULL for any other type. */
TENON_API const tenon_function *tenon_function_of(tenon_value value);

/* The parameter that takes an argument, counting from 0; NULL if there is none, or no function. */
static inline const tenon_parameter *tenon_parameter_at(const tenon_function *function,
                                                        intptr_t position)
{
    return function && position < function->n_parameters ? &function->parameters[position] : NULL;
}

/* Objects and handles. A class lasts as long as the process, and its methods do too. */

/* Defines a class with these instance variables, whose methods are the library's functions called
 * NAME_method (with `_` for any `.` in the name). Calling the class makes an object whose variables
 * are null. Each call defines another class. */
TENON_API bool tenon_bind_class(const tenon_library *library, const char *name,
                                const char *const *variables, int n_variables, tenon_value *out);

/* The class of an object or a handle; null for any other type. */
TENON_API tenon_value tenon_class_of(tenon_value value);

TENON_API tenon_value tenon_handle_class(const tenon_handle_type *type);

/* A string. */
TENON_API tenon_value tenon_class_name(tenon_value cls);

/* Steps through the instance methods of a class, from `*position` 0, and returns false at the end.
 * `name` is a string, and `method` takes the instance as its first argument. */
TENON_API bool tenon_next_method(tenon_value cls, size_t *position, tenon_value *name,
                                 tenon_value *method);

/* The writable place of an object's instance variable, or NULL if it has none of that name. */
TENON_API tenon_value *tenon_variable_of(tenon_value object, const char *name);

/* Keeping values. */

typedef struct tenon_ref tenon_ref;

/* Keeps `value` alive until tenon_ref_release(). The collector does not look in memory that a host
 * allocated, so a value stored there needs one of these. The caller owns the result. */
TENON_API tenon_ref *tenon_ref_new(tenon_value value);

/* Needs no lock. */
TENON_API tenon_value tenon_ref_value(const tenon_ref *ref);

/* Accepts NULL. It never waits for the lock, since a host's finalizers run anywhere. */
TENON_API void tenon_ref_release(tenon_ref *ref);

/* The same, for a host that keeps values in locals only while it has the lock. If nothing else has
 * the value, it is cleaned up promptly: at once, unless the lock is busy or such collections are
 * taking a tenth of the time, and then by a later call. */
TENON_API void tenon_ref_drop(tenon_ref *ref);

/* Is as prompt about the values that such a host has made since it took the lock, once it leaves.
 * Call it after making a callback. */
TENON_API void tenon_drop_on_leaving(void);

/* A host's own functions, as values that a plugin can call. */

/* Each of these runs with the lock held, and puts tenon_pause() around any code that may wait. It
 * may use this header freely, and must return: a host whose errors unwind has to catch them. To
 * give TENON_ERROR, return tenon_callback_error(), or leave in place the error of a call that the
 * callback made. */
typedef struct tenon_callback {
    /* Gives TENON_LAST, TENON_FAILED or TENON_ERROR; or, if it has more results to come,
     * TENON_RESULT, with whatever `resume` will need in `*iteration`. A generator that turns out to
     * be empty gives TENON_FAILED, and sets `*iteration` to anything but NULL. */
    tenon_status (*call)(void *data, const tenon_value *args, int argc, tenon_value *result,
                         void **iteration);

    /* Both are NULL if `call` never gives TENON_RESULT. `close` follows each time that it does,
     * once, however the iteration ends. */
    tenon_status (*resume)(void *iteration, tenon_value *result);
    void (*close)(void *iteration);

    /* Runs once the value has been collected, or at shutdown. It may be NULL. */
    void (*release)(void *data);
} tenon_callback;

/* `callback` must outlive the value, and `name` is copied. On failure `release` is not called. */
TENON_API bool tenon_from_callback(const tenon_callback *callback, void *data, const char *name,
                                   tenon_value *out);

/* The `data` of a value that was made from `callback`; NULL for any other value. */
TENON_API void *tenon_callback_data(tenon_value value, const tenon_callback *callback);

/* A step on the way from what a host holds to one of its own callbacks. */
typedef struct tenon_edge {
    const void *from,
        *to;    /* Each is a holder, or stands for some value. `to` is NULL at the end. */
    void *data; /* At the end: the callback's data, or its iteration. */
    bool is_iteration;
} tenon_edge;

/* For a host's collector, to find the cycles that pass through a plugin. `holders` are tenon_refs
 * and tenon_generators. It gives every path from them to each value of `callback` that nothing else
 * keeps alive. Call it just inside the outermost tenon_enter(). The result lasts until that ends.
 */
TENON_API const tenon_edge *tenon_find_callbacks(const tenon_callback *callback,
                                                 const void *const *holders, size_t n_holders,
                                                 size_t *count);

/* Gives a reason for failing, or none if it is NULL, and returns TENON_FAILED. */
TENON_API tenon_status tenon_callback_failure(const char *reason);

/* Makes an error with this text the latest, and returns TENON_ERROR. `origin` is any pointer: by it
 * the host knows its own error again when that comes out of the plugin. */
TENON_API tenon_status tenon_callback_error(const char *text, const void *origin);

/* Calls. */

/* Takes the first result of a call: TENON_RESULT, TENON_FAILED or TENON_ERROR. A generator is
 * closed after that result. `*result` is written only on TENON_RESULT. */
TENON_API TENON_HOT_ENTRY tenon_status tenon_call(tenon_value callable, const tenon_value *args,
                                                  int argc, tenon_value *result);

/* A call in progress. It keeps its arguments and locals alive, and any thread may use it. */
typedef struct tenon_generator tenon_generator;

/* Prepares a call of any callable, without running it. The caller owes it one tenon_close(). */
TENON_API tenon_generator *tenon_start(tenon_value callable, const tenon_value *args, int argc);

/* Runs the call to its next result: TENON_RESULT, TENON_FAILED or TENON_ERROR. After either of the
 * last two, its cleanup has run, and it only ever fails again. The generator keeps each result
 * alive until the next. */
TENON_API TENON_HOT_ENTRY tenon_status tenon_resume(tenon_generator *generator,
                                                    tenon_value *result);

/* Ends the call now, and runs its cleanup if that is still owed. If it is running, in a callback's
 * caller or in another thread, it ends at its next result. Returns false if the cleanup raised an
 * error. */
TENON_API bool tenon_stop(tenon_generator *generator);

/* Stops the call, and releases it even if that gives false. Accepts NULL. */
TENON_API bool tenon_close(tenon_generator *generator);

/* tenon_close() for a finalizer. It never waits for the lock, and ignores any error. */
TENON_API void tenon_drop(tenon_generator *generator);

/* tenon_close(), then tenon_start(), which is several times as fast if `generator` has finished.
 * It gives NULL if either of those fails, and `generator` is closed all the same. */
TENON_API tenon_generator *tenon_restart(tenon_generator *generator, tenon_value callable,
                                         const tenon_value *args, int argc);

/* For the inner loop of a host that has threads: tenon_call() and tenon_resume(), with no need for
 * tenon_enter() around them. If they leave anything to be read that only the lock keeps safe, they
 * add TENON_HOLDING to the status, and the caller owes a tenon_leave(). That is so for an error, a
 * reason, and any result but null, yes, a small integer, a real or a generator's string. */
enum { TENON_HOLDING = 4 };
TENON_API int tenon_call_holding(tenon_value callable, const tenon_value *args, int argc,
                                 tenon_value *result);
TENON_API int tenon_resume_holding(tenon_generator *generator, tenon_value *result);

#ifdef __cplusplus
}
#endif

#endif
