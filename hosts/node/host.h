/* The Node host's parts, as they call one another.
 *
 * A call of Node-API costs more than most plugin functions do, and the same test in JavaScript
 * costs almost nothing. So the scripts in tenon/ tell the types of values, make objects and keep
 * the state of loops, and numbers pass between them and C through memory that both can see.
 *
 * A function here that gives NULL or false has left a JavaScript exception pending, unless it says
 * otherwise. Nothing on the way to a parallel function takes the runtime's lock. */
#ifndef HOSTS_NODE_HOST_H
#define HOSTS_NODE_HOST_H

#define NAPI_VERSION 8
#ifdef _WIN32
#define NAPI_EXTERN __declspec(dllimport)
#endif

#include <node_api.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <tenon.h>

#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif

/* realm.c: what each thread that has loaded the module shares with its scripts. */

/* What a value is. tenon/wire.js has the same list. */
enum tag {
    TAG_NUMBER,
    TAG_ABSENT,
    TAG_FALSE,
    TAG_TRUE,
    TAG_STRING, /* Its number is its length. */
    TAG_BIGINT,
    TAG_HELD, /* Its number is the address of a struct held. */
    TAG_BYTES,
    TAG_TYPED_ARRAY,
    TAG_LIST,
    TAG_SET,
    TAG_TABLE,
    TAG_FUNCTION,
    TAG_ITERATOR,
    TAG_UNFIT /* The value has been replaced by words for it. */
};

enum { MOST_ANNOUNCED = 16, MOST_IN_BATCH = 256, MOST_ARGUMENTS = 8192 };

/* Any call of a script may overwrite this, so C reads it first and writes it last. */
struct wire {
    double subject; /* The address of the struct held that a native function is to work on. */
    double numbers[MOST_IN_BATCH];
    int32_t count;      /* Of arguments, or of results. */
    int32_t has_thrown; /* A batch ends with an exception. */
    uint8_t tags[MOST_ANNOUNCED];
};

/* The functions of tenon/helpers.js. */
/* clang-format off */
#define EACH_HELPER(X)                                                                           \
    X(put) X(partsOf) X(firstName) X(isWellFormed) X(listOf) X(newCollection) X(append)          \
    X(bigintOf) X(viewOf) X(makeError) X(makeFunction) X(makeHandle) X(nextOf) X(endOf)          \
    X(wordsFor) X(newMirror) X(reflect)
/* clang-format on */

#define HELPER_NUMBER(name) HELPER_##name,
enum helper { EACH_HELPER(HELPER_NUMBER) N_HELPERS };

struct realm {
    napi_env env; /* NULL once the thread has ended. */
    struct wire *wire;
    napi_ref wire_buffer, helpers[N_HELPERS];
    napi_ref thrown; /* An array of what a callback last threw. */
    const void *thread;

    struct held **buckets;
    size_t n_buckets, n_held, sweep_at;
    bool has_new_held;

    /* The thread, and each of its callbacks, which a plugin may keep for longer than it lives. */
    atomic_size_t users;
    _Atomic(struct callback *) released;
};

/* Gives `exports` the wire and the native functions that every build of the module has. */
bool open_realm(napi_env env, napi_value exports);
void leave_realm(struct realm *realm);
bool is_realms_thread(const struct realm *realm);

/* Most programs have one realm, and asking Node for it is a twentieth of a call. Only the thread
 * that finds its own `env` here uses the rest. */
extern struct first_realm {
    _Atomic(napi_env) env;
    struct realm *realm;
} first_realm;

static inline struct realm *realm_of(napi_env env)
{
    void *realm;

    if (TENON_LIKELY(atomic_load_explicit(&first_realm.env, memory_order_relaxed) == env))
        return first_realm.realm;
    napi_get_instance_data(env, &realm);
    return realm;
}

static inline void *address_in(double number)
{
    return (void *)(intptr_t)number;
}

static inline double number_for(const void *address)
{
    return (double)(intptr_t)address;
}

/* NULL, with no exception, if it has been collected. */
static inline napi_value referent(napi_env env, napi_ref ref)
{
    napi_value object = NULL;

    napi_get_reference_value(env, ref, &object);
    return object;
}

/* These give NULL if any of the values is NULL, so that a caller need check only the last. */
napi_value call_script(napi_env env, napi_value function, size_t count, const napi_value *values);
napi_value call_helper(struct realm *realm, enum helper helper, size_t count,
                       const napi_value *values);

#define COUNTED(...)                                                         \
    sizeof((napi_value[]){__VA_ARGS__}) / sizeof(napi_value), (napi_value[]) \
    {                                                                        \
        __VA_ARGS__                                                          \
    }
#define HELP(realm, name, ...) call_helper(realm, HELPER_##name, COUNTED(__VA_ARGS__))

/* windows.c. False, with no exception, if the program is not Node. */
bool find_node_api(void);

/* errors.c. The first five give NULL. */

extern const tenon_wording wording;

napi_value throw_error(struct realm *realm, const tenon_error *error);
napi_value throw_latest(struct realm *realm);
napi_value throw_failure(struct realm *realm, const char *reason);
napi_value throw_message(struct realm *realm, tenon_error_kind kind, const char *message);
napi_value throw_no_memory(struct realm *realm);

/* Has it thrown again for an error whose origin is the realm. It needs no room on the stack. */
bool keep_thrown(struct realm *realm, napi_value exception);

/* Clears the pending exception and gives it; NULL if there is none. */
napi_value take_exception(napi_env env);

/* tenon_enter(), or an exception. */
bool enter(struct realm *realm);

/* holdings.c: what JavaScript's objects own in C. */

struct held {
    struct held *next;
    struct realm *realm;
    const void *key;
    napi_ref object; /* NULL while a script has undertaken to release it. */
    void (*release)(struct held *held);

    tenon_value value; /* Null for a counted handle, or a function that has yet to need one. */
    tenon_ref *ref;
    void *counted;
    const tenon_signature *signature; /* Of a procedure. */
    const tenon_library *library;

    /* What the short ways of calling a function need, at hand. See choose_way(). */
    int short_counts; /* They take fewer arguments than this. */
    tenon_direct_fn *entry;
    uint8_t kinds[MOST_ANNOUNCED];
};

/* `held` has its realm, key and release. If this fails, it has been released. */
bool hold(struct held *held);

/* Releases it once `object` has been collected. */
bool watch(struct held *held, napi_value object);
void let_go(struct held *held);

/* The live object that was made for `key`; or NULL, with no exception. */
napi_value find_held(struct realm *realm, const void *key);

void release_collected(struct realm *realm);
void release_all(struct realm *realm);

/* collection.c. Neither is called with the lock held, and both may run any cleanup. */

void collect_everything(struct realm *realm);

/* For when an object may have been made to hold something. */
void pace(struct realm *realm);

/* handles.c: objects and functions for the values that are used by reference. */

napi_value make_counted(struct realm *realm, void *body);
napi_value make_reference(struct realm *realm, tenon_value value);
napi_value make_library_function(struct realm *realm, const tenon_library *library,
                                 const tenon_function *function);

/* With the lock held. If it gives false, the runtime has the error. */
bool value_of_held(struct held *held, tenon_value *out);

/* calls.c */

struct call {
    struct realm *realm;
    const tenon_signature *signature; /* NULL for a class, and the like. */
    tenon_value callable;             /* If it is not direct. */
    bool is_direct, needs_lock;

    enum {
        BORROW, /* No script can run before the call ends. */
        LEND,   /* Scripts run between its steps, and it can be abandoned after any of them. */
        COPY    /* They may run while it does. */
    } buffers;
    bool outlives_arguments, is_pooled;
    struct loan *loans;

    tenon_generator *generator; /* If it is not direct. */
    tenon_direct record;        /* Its frame may follow. */
};

/* For a function that has just been given its signature. */
void choose_way(struct held *callee);

/* `room` is what there is for the record. */
void open_call(struct call *call, const struct held *callee, size_t room);

/* False if a cleanup raised an error. */
bool close_call(struct call *call);

static inline int width_of(const struct call *call)
{
    return call->signature ? tenon_count_results(call->signature) : 1;
}

/* For an outcome that is not a result: throws its error or its reason, and says if it has neither.
 * `args` may be NULL. */
bool ends_quietly(struct call *call, tenon_status status, const tenon_value *args, int argc);

/* Gives a native function's result: the first of `results`, or a row of them. */
napi_value give_result(struct call *call, const tenon_value *results);

/* Runs `body`, with the lock if the call needs it, in a frame that the collector will search. */
napi_value run_call(struct call *call, napi_value (*body)(struct call *call, napi_callback_info),
                    napi_callback_info info);

/* arguments.c: JavaScript's values as the runtime's. */

struct argument {
    napi_value value;
    double number;
    enum tag tag;
};

static inline bool is_real_kind(tenon_kind kind)
{
    return kind == TENON_KIND_DOUBLE || kind == TENON_KIND_FLOAT || kind == TENON_KIND_C_DOUBLE ||
           kind == TENON_KIND_REAL;
}

static inline bool takes_text(tenon_kind kind)
{
    return kind == TENON_KIND_TEXT || kind == TENON_KIND_BYTES || kind == TENON_KIND_C_STRING;
}

#define MOST_SAFE_INTEGER 9007199254740991

/* A whole number is an integer unless a real is wanted, or only a real has its value, as -0 does.
 */
static TENON_ALWAYS_INLINE tenon_value read_number(tenon_kind kind, double x)
{
    if (!is_real_kind(kind) && __builtin_fabs(x) <= MOST_SAFE_INTEGER && (double)(int64_t)x == x &&
        (x != 0 || kind != TENON_KIND_ANY || !__builtin_signbit(x)))
        return tenon_signed_slot((int64_t)x);
    return tenon_real_slot(x);
}

/* A value that no script has announced. */
bool describe(struct realm *realm, napi_value value, struct argument *out);

/* The parts of a container: a Float64Array or an array, which nothing else has. */
napi_value parts_of(struct realm *realm, napi_value container);

enum { MOST_BYTES_IN_CHARACTER = 3 }; /* Of UTF-8, for each unit of UTF-16. */

/* The size to give encode(), which leaves room for its NUL. */
size_t room_for_text(napi_env env, const struct argument *string);

/* Writes UTF-8. False, with no exception, if the string has a lone surrogate. */
bool encode(struct realm *realm, const struct argument *string, char *text, size_t room,
            size_t *length);

struct view {
    tenon_array array;
    size_t size;
    bool is_shared;
};

/* Gives words for a view that cannot be read, and otherwise NULL. */
const char *read_view(napi_env env, const struct argument *argument, struct view *view);

/* With the lock held. If it gives false, either the runtime or JavaScript has the error. */
bool read_value(struct realm *realm, const struct argument *argument, tenon_kind kind,
                tenon_value *out);

/* slots.c. Reads the arguments of a native function, of which there are `argc`. */
bool read_arguments(struct call *call, napi_callback_info info, tenon_value *args, int argc);

/* A number, a null or a boolean; and for anything else, words. */
tenon_value read_scalar(napi_env env, const struct argument *argument, tenon_kind kind);

/* closures.c */
bool lend_function(struct call *call, napi_value function, tenon_value *out);

/* loans.c: the buffers and handles that a call uses while scripts may run. */

/* Changes `*slot`, which is the view's own memory, if the call has to have a copy. */
bool borrow_view(struct call *call, napi_value object, const struct view *view, bool is_written,
                 tenon_value *slot);
bool borrow_handle(struct call *call, void *body);

/* Before each step but the first, and after each. */
bool renew_loans(struct call *call);
bool write_back(struct call *call);
void end_loans(struct call *call);

/* results.c: the runtime's values as JavaScript's. */

static TENON_ALWAYS_INLINE bool is_number(tenon_value value, double *out)
{
    if (value.dword == TENON_REAL)
        *out = value.vword.real;
    else if (value.dword == TENON_INTEGER &&
             (uint64_t)value.vword.integer + MOST_SAFE_INTEGER <= 2 * (uint64_t)MOST_SAFE_INTEGER)
        *out = (double)value.vword.integer;
    else
        return false;
    return true;
}

napi_value make_number(napi_env env, double x);
napi_value make_name(napi_env env, const char *name);

/* With the lock held, unless it is a number, a null or a string. */
napi_value make_value(struct realm *realm, tenon_value value, tenon_content content);

/* A copy of a slot of that C type. It needs no lock. */
napi_value copy_slot(struct realm *realm, const tenon_declared *type, tenon_value slot);

/* Makes width_of(call) values from one result. */
bool make_columns(struct call *call, const tenon_value *results, napi_value *out);

/* For a call that ends before its native function returns, so that results are written in place. */
extern const tenon_allocator buffer_allocator;

/* iterators.c: calls that last from one native function to another. */

struct run {
    struct held held;
    struct job *job;  /* If it runs on the thread pool. */
    size_t batch;     /* How many results the next batch may have. */
    struct call call; /* Last, since its frame follows. */
};

static inline struct run *run_of(struct call *call)
{
    return (struct run *)((char *)call - offsetof(struct run, call));
}

/* Of the function that is the wire's subject. */
struct run *new_run(struct realm *realm);

/* How many results the next batch may have. */
size_t next_batch_size(struct run *run);

/* Gives the results so far, and the pending exception if `has_thrown`, as an array. */
napi_value list_batch(struct realm *realm, napi_value *values, size_t count, bool has_thrown);

/* pool.c. False if a thread is still using it, and will release the run when it has finished. */
bool release_job(struct job *job);

/* callbacks.c: callable values that stand for JavaScript's functions. */

struct callback {
    struct realm *realm;
    napi_ref object; /* A function, or the iterator that one returned. */
    bool is_weak;
    struct callback *next;
};

extern const tenon_callback node_callback;

static inline bool has_callbacks(const struct realm *realm)
{
    return atomic_load_explicit(&realm->users, memory_order_relaxed) > 1;
}

bool wrap_function(struct realm *realm, napi_value function, tenon_value *out);

/* The function that a value was made from; or NULL, with no exception. */
napi_value unwrap_function(struct realm *realm, tenon_value value);

/* Lets go of the functions that other threads have released. */
void forget_released(struct realm *realm);

/* library.c. Gives what tenon/library.js makes a library's object from. */
napi_value describe_library(struct realm *realm, const tenon_library *library);

/* The native functions that scripts call, by the file that has them. */
napi_value native_call(napi_env env, napi_callback_info info);

napi_value native_start(napi_env env, napi_callback_info info);
napi_value native_step(napi_env env, napi_callback_info info);
napi_value native_stop(napi_env env, napi_callback_info info);
napi_value native_watch(napi_env env, napi_callback_info info);

napi_value native_prepare(napi_env env, napi_callback_info info);
napi_value native_queue(napi_env env, napi_callback_info info);

napi_value native_begin(napi_env env, napi_callback_info info);
napi_value native_add_row(napi_env env, napi_callback_info info);
napi_value native_add_columns(napi_env env, napi_callback_info info);
napi_value native_total(napi_env env, napi_callback_info info);

napi_value native_close(napi_env env, napi_callback_info info);
napi_value native_describe_class(napi_env env, napi_callback_info info);

napi_value native_collect(napi_env env, napi_callback_info info);

#ifndef _WIN32
#pragma GCC visibility pop
#endif

#endif
