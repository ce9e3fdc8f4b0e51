/* Generators as Python iterators, which can also be closed, and used in `with`. */
#include "hosts/python/host.h"

PyTypeObject *iterator_type;
int results_before_signals;

/* The last one to die after running out, with its finished generator. A short loop costs little
 * more than allocating those would. */
static struct iterator *spare;

static const void *part_of(const struct holder *iterator)
{
    return ((const struct iterator *)iterator)->generator;
}

static void let_go(struct holder *iterator)
{
    tenon_stop(((struct iterator *)iterator)->generator);
}

PyObject *make_iterator(const struct callee *callee, const tenon_value *args, int argc)
{
    if (!TENON_HAS_HEAP)
        return raise_latest_error();

    if (!(callee->function->flags & TENON_OWES_NOTHING))
        collect_if_short();

    static const struct holding holding = {part_of, let_go};
    struct iterator *iterator = spare;

    if (TENON_LIKELY(HAS_GIL && iterator)) {
        spare = NULL;
        PyObject_Init((PyObject *)iterator, iterator_type);
    } else if ((iterator = (struct iterator *)allocate_holder(iterator_type))) {
        list_holder(&iterator->holder, &holding);
    } else {
        return NULL;
    }
    iterator->function = callee->function;
    iterator->exhausted = iterator->is_streamed = false;
    iterator->generator = tenon_restart(iterator->generator, callee->value, args, argc);
    if (TENON_LIKELY(iterator->generator))
        return (PyObject *)iterator;
    Py_DECREF((PyObject *)iterator);
    return PyErr_NoMemory();
}

/* sum() and list() never return to the interpreter, which is what would notice Ctrl-C. Asking takes
 * as long as a quick result does, so it is not done for each. */
static bool is_interrupted(void)
{
    if (TENON_LIKELY(HAS_GIL && --results_before_signals > 0))
        return false;
    if (HAS_GIL)
        results_before_signals = 8;
    return PyErr_CheckSignals() != 0;
}

static PyObject *next(struct iterator *iterator)
{
    if (TENON_UNLIKELY(iterator->is_streamed))
        return raise_already_read();
    if (is_interrupted() || !may_wait())
        return NULL;

    tenon_value result;
    int status = tenon_resume_holding(iterator->generator, &result);

    if (TENON_LIKELY(status == TENON_RESULT))
        return make_result(result, iterator->function);
    if (status == TENON_FAILED) {
        iterator->exhausted = true;
        return NULL;
    }
    if (status == (TENON_HOLDING | TENON_ERROR))
        tenon_explain_generator(&wording, iterator->generator);

    PyObject *object = finish_holding(status, &result, iterator->function);

    return object || !PyErr_ExceptionMatches(PyExc_StopIteration) ? object : raise_stray_stop();
}

static PyObject *close_iterator(struct iterator *iterator, PyObject *Py_UNUSED(args))
{
    if (!enter())
        return NULL;

    bool cleaned = check(tenon_stop(iterator->generator));

    tenon_leave();
    return cleaned ? Py_NewRef(Py_None) : NULL;
}

PyObject *enter_block(PyObject *self, PyObject *Py_UNUSED(args))
{
    return Py_NewRef(self);
}

/* There is nobody to raise an error to, so it is reported as one in __del__ would be. */
static TENON_NOINLINE void abandon(tenon_generator *generator)
{
    PyObject *type, *exception, *traceback;

    if (!tenon_try_enter()) {
        tenon_drop(generator);
        return;
    }
    PyErr_Fetch(&type, &exception, &traceback);
    if (!check(tenon_close(generator)))
        PyErr_WriteUnraisable((PyObject *)iterator_type);
    tenon_leave();
    PyErr_Restore(type, exception, traceback);
}

static void deallocate(struct iterator *iterator)
{
    if (TENON_LIKELY(HAS_GIL && iterator->exhausted && !spare && !iterator->holder.was_mirrored)) {
        spare = iterator;
    } else {
        unlist_holder(&iterator->holder);
        abandon(iterator->generator);
        PyObject_GC_Del(iterator);
    }
    Py_DECREF((PyObject *)iterator_type);
}

static PyMethodDef methods[] = {
    {"close", (PyCFunction)close_iterator, METH_NOARGS, CLOSE_ITERATOR_DOC},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
    {"__enter__", enter_block, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)close_iterator, METH_VARARGS, NULL},
    {0},
};

PyType_Spec iterator_spec = {
    .name = "Generator",
    .basicsize = sizeof(struct iterator),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE |
             Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_doc, "The results of a plugin's generator, made on demand."},
                             {Py_tp_iter, PyObject_SelfIter},
                             {Py_tp_iternext, next},
                             {Py_tp_methods, methods},
                             {Py_tp_getset, iterator_readers},
                             {Py_tp_traverse, traverse_holder},
                             {Py_tp_dealloc, deallocate},
                             {0}},
};
