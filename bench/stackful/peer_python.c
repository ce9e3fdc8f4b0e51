/* The rows of examples/callbacks/xmlrows.r as a module written for Python alone, to show what any
 * reader that makes them must spend. It is not lazy, switches no stacks and copies no row. */
#include <Python.h>
#include <expat.h>
#include <stdbool.h>

/* A piece's rows are few enough to stay in the cache, and to start no collection. */
enum { PIECE = 1 << 13, MOST_DEPTH = 64, MOST_TEXT = 1 << 16, NAMES = 256 };

static PyObject *rows, *names[NAMES];
static char text[MOST_TEXT];
static int depth, length, starts[MOST_DEPTH];

static PyObject *name_of(const char *name)
{
    unsigned hash = 0;

    for (const char *at = name; *at; at++)
        hash = 31 * hash + (unsigned char)*at;

    PyObject **place = &names[hash % NAMES];

    if (!*place || !PyUnicode_IS_ASCII(*place) || strcmp(PyUnicode_DATA(*place), name) != 0)
        Py_XSETREF(*place, PyUnicode_FromString(name));
    return Py_XNewRef(*place);
}

static void add_row(XML_Parser parser, PyObject *tag, PyObject *key, PyObject *value)
{
    PyObject *row = tag && key && value ? PyTuple_New(4) : NULL;

    if (row) {
        PyTuple_SET_ITEM(row, 0, PyLong_FromLong(depth));
        PyTuple_SET_ITEM(row, 1, tag);
        PyTuple_SET_ITEM(row, 2, key);
        PyTuple_SET_ITEM(row, 3, value);
    }
    if (!row || PyList_Append(rows, row) != 0)
        XML_StopParser(parser, XML_FALSE);
    Py_XDECREF(row);
}

static void start(void *parser, const char *tag, const char **pair)
{
    int blank = starts[depth];

    while (blank < length && (unsigned char)text[blank] <= ' ')
        blank++;
    if (blank == length)
        length = starts[depth];
    if (depth + 1 < MOST_DEPTH)
        starts[++depth] = length;
    else
        XML_StopParser(parser, XML_FALSE);

    PyObject *name = *pair ? name_of(tag) : NULL;

    for (; *pair; pair += 2)
        add_row(parser, Py_XNewRef(name), name_of(pair[0]), PyUnicode_FromString(pair[1]));
    Py_XDECREF(name);
}

static void finish(void *parser, const char *tag)
{
    add_row(parser, name_of(tag), Py_NewRef(Py_None),
            PyUnicode_FromStringAndSize(text + starts[depth], length - starts[depth]));
    length = starts[depth--];
}

static void add_text(void *parser, const char *bytes, int size)
{
    if (size > MOST_TEXT - length) {
        XML_StopParser(parser, XML_FALSE);
        return;
    }
    memcpy(text + length, bytes, (size_t)size);
    length += size;
}

static void ignore_start(void *Py_UNUSED(parser), const char *Py_UNUSED(tag),
                         const char **Py_UNUSED(pair))
{
}

static void ignore_finish(void *Py_UNUSED(parser), const char *Py_UNUSED(tag))
{
}

static void ignore_text(void *Py_UNUSED(parser), const char *Py_UNUSED(bytes), int Py_UNUSED(size))
{
}

static bool read_pieces(XML_Parser parser, int file, PyObject *consume)
{
    for (ssize_t size = 1; size > 0;) {
        if ((size = read(file, XML_GetBuffer(parser, PIECE), PIECE)) < 0 ||
            !XML_ParseBuffer(parser, (int)size, size == 0))
            return PyErr_Format(PyExc_ValueError, "stopped at line %lu",
                                (unsigned long)XML_GetCurrentLineNumber(parser));

        PyObject *result = consume ? PyObject_CallOneArg(consume, rows) : Py_NewRef(Py_None);

        Py_XDECREF(result);
        if (!result || PyList_SetSlice(rows, 0, PY_SSIZE_T_MAX, NULL) != 0)
            return false;
    }
    return true;
}

/* read(file, consume) calls that with each list of rows. Without it, the handlers do nothing. */
static PyObject *read_rows(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *consume = NULL;
    int file;

    if (!PyArg_ParseTuple(args, "i|O", &file, &consume))
        return NULL;

    XML_Parser parser = XML_ParserCreate(NULL);

    depth = length = 0;
    XML_UseParserAsHandlerArg(parser);
    XML_SetElementHandler(parser, consume ? start : ignore_start, consume ? finish : ignore_finish);
    XML_SetCharacterDataHandler(parser, consume ? add_text : ignore_text);

    bool is_read = read_pieces(parser, file, consume);

    XML_ParserFree(parser);
    return is_read ? Py_NewRef(Py_None) : NULL;
}

PyMODINIT_FUNC PyInit_peer(void)
{
    static PyMethodDef functions[] = {{"read", read_rows, METH_VARARGS, NULL}, {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "peer", .m_size = -1,
                                 .m_methods = functions};

    return (rows = PyList_New(0)) ? PyModule_Create(&module) : NULL;
}
