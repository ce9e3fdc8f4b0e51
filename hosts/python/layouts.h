/* Reads Python's numbers, strings, lists and dicts, and makes numbers, which is most of what a
 * quick call costs.
 *
 * The stable ABI has only calls for that, and hides how the objects are laid out. So the layout is
 * found by looking at samples, and where it is not as expected, the calls are used instead.
 *
 * A number that nothing else refers to can be given a new value, as the interpreter itself does.
 * So the latest few results are kept, and a loop that drops its results allocates none. */
#ifndef HOSTS_PYTHON_LAYOUTS_H
#define HOSTS_PYTHON_LAYOUTS_H

/* A positive int of one digit. */
struct short_int {
    PyObject ob_base;
    uintptr_t tag;
    uint32_t digit;
};

struct plain_list {
    PyVarObject ob_base;
    PyObject **items;
};

/* After the index come the entries, in order: a key and a value, which is NULL once it is removed.
 * Each starts with its hash too, unless all the keys are strs. */
struct dict_storage {
    Py_ssize_t references;
    uint8_t log_slots, log_index_bytes, has_only_strs;
    uint32_t version;
    Py_ssize_t room, n_entries;
    char index[];
};

struct plain_dict {
    PyObject ob_base;
    Py_ssize_t size;
    uint64_t watchers;
    struct dict_storage *storage;
    void *values_apart; /* An instance's, which shares its keys with others. */
};

/* The bits say that it is all ASCII, with its bytes just after its header. */
enum { STORAGE_BITS = 0x7c, INLINE_ASCII = 0x64 };

struct plain_str {
    PyObject ob_base;
    Py_ssize_t length;
    Py_hash_t hash;
    uint8_t state;
};

struct plain_float {
    PyObject ob_base;
    double value;
};

enum { LEAST_SHARED_INTEGER = -5, SHARED_INTEGERS = 262, DIGIT_LIMIT = 1 << 30, RECENT = 4 };

extern struct layouts {
    /* An int is short if those bits of its tag are these. */
    uintptr_t tag_bits, short_tag;
    bool knows_floats, knows_lists, knows_dicts;
    size_t tuple_header, ascii_header; /* In bytes, or 0 if unknown. */

    /* The latest results. An int that Python keeps one of is never among them. */
    intptr_t least_unshared;
    unsigned turn;
    PyObject *integers[RECENT], *reals[RECENT];

    PyObject *shared[SHARED_INTEGERS]; /* The ints that Python keeps one of. */
} layouts;

bool study_layouts(void);

/* Each makes a new number, and if that can be used again, keeps it in `place`. */
PyObject *replace_integer(PyObject **place, long n);
PyObject *replace_real(PyObject **place, double x);

/* Returns false for an int that does not fit. */
static TENON_ALWAYS_INLINE bool read_word(PyObject *integer, intptr_t *out)
{
    const struct short_int *inside = (struct short_int *)integer;
    int overflow;

    if (TENON_LIKELY((inside->tag & layouts.tag_bits) == layouts.short_tag))
        return *out = inside->digit, true;
    *out = PyLong_AsLongAndOverflow(integer, &overflow);
    return TENON_LIKELY(*out != -1) || !overflow;
}

static TENON_ALWAYS_INLINE double read_real(PyObject *real)
{
    return TENON_LIKELY(layouts.knows_floats) ? ((struct plain_float *)real)->value
                                              : PyFloat_AsDouble(real);
}

bool borrow_any_text(PyObject *text, tenon_value *out);

/* The UTF-8 of a str, for as long as that lives; or false for a lone surrogate. It runs no code. */
static TENON_ALWAYS_INLINE bool borrow_text(PyObject *text, tenon_value *out)
{
    const struct plain_str *inside = (struct plain_str *)text;

    if (TENON_UNLIKELY(!layouts.ascii_header || (inside->state & STORAGE_BITS) != INLINE_ASCII))
        return borrow_any_text(text, out);
    *out = tenon_slot(inside->length, (intptr_t)text + (intptr_t)layouts.ascii_header);
    return true;
}

/* These two need `tuple_header` to be known. */
static TENON_ALWAYS_INLINE PyObject **items_of_tuple(PyObject *tuple)
{
    return (PyObject **)((char *)tuple + layouts.tuple_header);
}

static TENON_ALWAYS_INLINE void forget_hash_of_tuple(PyObject *tuple)
{
    if (layouts.tuple_header > sizeof(PyVarObject))
        *(Py_hash_t *)((PyVarObject *)tuple + 1) = -1;
}

/* The Py_SIZE() items of a list or tuple, until any Python code runs; or else NULL. */
static TENON_ALWAYS_INLINE PyObject *const *items_of(PyObject *object)
{
    if (PyList_CheckExact(object) && HAS_GIL && layouts.knows_lists)
        return ((struct plain_list *)object)->items;
    if (PyTuple_CheckExact(object) && layouts.tuple_header)
        return items_of_tuple(object);
    return NULL;
}

/* A walk over a dict, which lasts until any Python code runs. */
struct entries {
    PyObject *dict;
    Py_ssize_t position, end, width; /* The first is PyDict_Next()'s. */
    PyObject *const *keys;           /* NULL if that has to be called. */
};

static TENON_ALWAYS_INLINE struct entries entries_of(PyObject *dict, Py_ssize_t position)
{
    const struct plain_dict *inside = (struct plain_dict *)dict;

    if (TENON_UNLIKELY(!layouts.knows_dicts || inside->values_apart))
        return (struct entries){.dict = dict, .position = position};

    const struct dict_storage *storage = inside->storage;
    PyObject *const *first = (PyObject **)&storage->index[(size_t)1 << storage->log_index_bytes];
    Py_ssize_t hashes = !storage->has_only_strs;

    return (struct entries){dict, position, storage->n_entries, 2 + hashes, first + hashes};
}

static TENON_ALWAYS_INLINE bool next_entry(struct entries *walk, PyObject **key, PyObject **value)
{
    if (TENON_UNLIKELY(!walk->keys)) {
        /* With no address taken, the caller's own variables can stay in registers. */
        Py_ssize_t position = walk->position;
        PyObject *entry[2] = {NULL, NULL};
        bool has_one = PyDict_Next(walk->dict, &position, &entry[0], &entry[1]);

        return walk->position = position, *key = entry[0], *value = entry[1], has_one;
    }
    while (walk->position < walk->end) {
        PyObject *const *entry = walk->keys + walk->position++ * walk->width;

        if (TENON_LIKELY(entry[1]))
            return *key = entry[0], *value = entry[1], true;
    }
    return false;
}

static TENON_ALWAYS_INLINE Py_ssize_t size_of_dict(PyObject *dict)
{
    return TENON_LIKELY(layouts.knows_dicts) ? ((struct plain_dict *)dict)->size
                                             : PyDict_Size(dict);
}

/* The value, borrowed, whose key is that very str; or NULL, which proves nothing. */
static TENON_ALWAYS_INLINE PyObject *glance_at(PyObject *dict, PyObject *key)
{
    struct entries all = entries_of(dict, 0);

    if (!all.keys || !PyUnicode_CheckExact(key))
        return NULL;

    /* It probes as Python does, in an index whose slots have one byte or two. */
    const struct dict_storage *storage = ((struct plain_dict *)dict)->storage;
    size_t hash = (size_t)((struct plain_str *)key)->hash;
    size_t mask = ((size_t)1 << storage->log_slots) - 1;
    int log_width = storage->log_index_bytes - storage->log_slots;

    for (size_t slot = hash; log_width <= 1; slot = 5 * slot + (hash >>= 5) + 1) {
        Py_ssize_t position = log_width ? ((int16_t *)storage->index)[slot & mask]
                                        : ((int8_t *)storage->index)[slot & mask];

        if (position < 0)
            break;
        if (all.keys[position * all.width] == key)
            return all.keys[position * all.width + 1];
    }
    return NULL;
}

/* For an int that is going into a container, and so will not soon be free. */
static TENON_ALWAYS_INLINE PyObject *make_lasting_integer(intptr_t n)
{
    size_t index = (size_t)n - LEAST_SHARED_INTEGER;

    if (index < SHARED_INTEGERS)
        return Py_NewRef(layouts.shared[index]);
    return sizeof(long) < sizeof n ? PyLong_FromLongLong(n) : PyLong_FromLong((long)n);
}

static TENON_ALWAYS_INLINE PyObject *make_integer(intptr_t n)
{
    if (!HAS_GIL || n < layouts.least_unshared || TENON_UNLIKELY(n >= DIGIT_LIMIT))
        return make_lasting_integer(n);

    PyObject **place = &layouts.integers[layouts.turn++ % RECENT];

    if (TENON_UNLIKELY(Py_REFCNT(*place) != 1))
        return replace_integer(place, (long)n);
    ((struct short_int *)*place)->digit = (uint32_t)n;
    return Py_NewRef(*place);
}

static TENON_ALWAYS_INLINE PyObject *make_real(double x)
{
    if (!HAS_GIL)
        return PyFloat_FromDouble(x);

    PyObject **place = &layouts.reals[layouts.turn++ % RECENT];

    if (TENON_UNLIKELY(Py_REFCNT(*place) != 1))
        return replace_real(place, x);
    ((struct plain_float *)*place)->value = x;
    return Py_NewRef(*place);
}

#endif
