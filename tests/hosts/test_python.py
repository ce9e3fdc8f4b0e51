"""The Python host."""
import collections
import decimal
import fractions
import gc
import inspect
import multiprocessing
import pathlib
import pickle
import pydoc
import random
import signal
import sys
import weakref

import pytest
from harness import BUILD, python_host

tenon = python_host()


@pytest.fixture
def lib(specimen):
    return tenon.load(specimen)


@pytest.mark.parametrize("value", [
    None, True, False, 0, -2 ** 63, 2 ** 63, -7 ** 900, 0.1, "", "caf\u00e9\0\U0001F600", "\udcff",
    [1, [2.5, "x"]], {"a": {1: None}}, {1, "b"}], ids=lambda value: type(value).__name__)
def test_values_go_there_and_back(lib, value):
    assert lib.same(value) == value and type(lib.same(value)) is type(value)


def test_integers_around_the_shared_ones_keep_their_values_and_counts(lib):
    numbers = [*range(-8, 260), 2 ** 63 - 1, -2 ** 63 - 1]
    before = sys.getrefcount(203)
    for _ in range(100):
        assert lib.same(numbers) == [lib.same(n) for n in numbers] == numbers
    after = sys.getrefcount(203)
    assert after == before or sys.version_info >= (3, 12)  # An immortal's count means nothing.


@pytest.mark.parametrize("size", [0, 1, 8, 127, 128, 129, 255, 256, 257, 600, 40_000])
def test_containers_are_read_whole_whatever_their_history(lib, size):
    choose = random.Random(size).choice
    plain = [7, -7, 2 ** 40, 0.5, None, True, False, "", "word", "caf\u00e9", "x" * 40]
    for stranger in (0, [1], 2 ** 70, b"raw", "\udcff"):
        items = [choose(plain) for _ in range(size)]
        items.insert(choose([0, size // 2, size]), stranger)
        assert repr(lib.same(items)) == repr(lib.same(tuple(items))) == repr(items)
        for key_of in (str, int, lambda i: (f"\u00e9{i}", i, i + 0.5)[i % 3]):
            entries = {key_of(i): item for i, item in enumerate(items)}
            assert repr(lib.same(entries)) == repr(entries)
            for key in list(entries)[::3]:
                del entries[key]
            assert repr(lib.same(entries)) == repr(entries)


def test_the_dict_of_an_instance_is_read_like_any_other(lib):
    class Point:
        def __init__(self, x, y):
            self.x, self.y = x, y

    assert [lib.same(vars(Point(1, y))) for y in ("up", [2])] == [{"x": 1, "y": "up"},
                                                                  {"x": 1, "y": [2]}]


@pytest.mark.parametrize("count", [9, 80, 1000, 1001])
def test_many_arguments_keep_their_values_through_a_collection(lib, count):
    for args in (list(range(count)), [*range(count - 1), "last"], [*map(str, range(count))]):
        assert lib.count(*args) == count and list(lib.each(*args)) == args
        assert lib.apply(lambda *given: tenon.collect() or list(given), *args) == args


def test_a_library_follows_changes_to_its_attributes(lib, monkeypatch):
    names = [sys.intern(f"extra{i}") for i in range(300)]
    for i, name in enumerate(names):
        monkeypatch.setattr(lib, name, i, raising=False)
        assert getattr(lib, name) == getattr(lib, f"extra{i}") == i and lib.plus(1) == 2
    monkeypatch.setitem(vars(lib), "plus", max)
    assert lib.plus is max and [getattr(lib, name) for name in names] == list(range(300))
    monkeypatch.undo()
    assert lib.plus(1) == 2 and not any(hasattr(lib, name) for name in names)


def test_a_property_of_a_librarys_class_comes_before_its_function(lib, monkeypatch):
    class Traced(tenon.Library):
        plus = property(lambda self: "traced")

    monkeypatch.setattr(lib, "__class__", Traced)
    assert lib.plus == "traced" and lib.same(1) == 1
    with pytest.raises(AttributeError, match="not found in library"):
        lib.missing


def test_a_container_that_changes_while_it_is_read_does_no_harm(lib):
    class Meddler:
        def __init__(self, container):
            self.container = container

        def __index__(self):
            self.container.clear()
            return 7

    items, entries = [], {}
    items += [1, Meddler(items), "x" * 100, 3]
    entries.update(a=Meddler(entries), b="x" * 100)
    assert lib.same(items) == [1, 7]
    with pytest.raises(RuntimeError, match="changed size"):
        lib.same(entries)


@pytest.mark.unsanitized("Python does not free all of its memory at exit")
def test_a_collection_cannot_free_a_large_integer_while_it_is_read(specimen, work):
    script = f"""if True:
        import gc, tenon
        same = tenon.load({str(specimen)!r}).same
        items = [int("9" * 40)]
        try:
            raise ValueError  # While one exception is handled, making another may collect.
        except ValueError:
            gc.callbacks.append(lambda *_: items.clear())
            gc.set_threshold(1)
            print(same(items))"""
    env = {"PYTHONPATH": str(BUILD / "lib/python")}
    assert work.output(sys.executable, "-Xdev", "-c", script, env=env) == f"[{'9' * 40}]\n"


def test_a_subclass_is_read_in_its_own_order(lib):
    entries = collections.OrderedDict(a=1, b=2)
    entries.move_to_end("a")
    assert list(lib.same(entries)) == ["b", "a"]


def test_other_types_pass_as_what_they_stand_for(lib):
    sent = [(1,), range(2), frozenset([3]), collections.UserDict(a=1),
            pathlib.PurePosixPath("a/b"), fractions.Fraction(1, 2), bytearray(b"x"),
            decimal.Decimal("0.10"), collections.UserString("ab")]
    assert lib.same(sent) == [[1], [0, 1], {3}, {"a": 1}, "a/b", 0.5, b"x", "0.10", "ab"]
    assert lib.plus(True, False) == 1
    with pytest.raises(TypeError, match="same: argument 'x': cannot pass an object of type object"):
        lib.same(object())


@pytest.mark.parametrize("value", [
    fractions.Fraction(1, 3), fractions.Fraction(10 ** 400, 3), 1j], ids=type)
def test_a_value_with_no_exact_counterpart_is_refused(lib, value):
    with pytest.raises(TypeError, match="same: argument 'x': cannot pass"):
        lib.same(value)


def test_a_whole_fraction_is_an_integer(lib):
    assert lib.same(fractions.Fraction(10 ** 30 + 1)) == 10 ** 30 + 1


def test_a_real_keeps_its_digits_as_text(lib):
    rolls = random.Random(5)
    for real in (rolls.uniform(-1, 1) * 10. ** rolls.randint(-320, 308) for _ in range(5000)):
        assert float(lib.raw(real)) == real
    assert [lib.raw(real) for real in (.1, -0., 1e10, 1e22)] == [
        b"0.1", b"-0.0", b"10000000000.0", b"1e+22"]
    replaced = tenon.load("regex").compile("x").replace("x", lambda _: 1700000000.123456)
    assert replaced == "1700000000.123456"


def test_a_container_that_makes_parts_for_ever_is_refused(lib):
    class Endless(collections.UserList):
        def __iter__(self):
            return iter([Endless(), Endless()])

    with pytest.raises(RecursionError, match="1000"):
        lib.same(Endless())


def test_str_or_bytes_follows_the_declaration_and_never_the_content(lib):
    assert [lib.raw(sent) for sent in ("a", b"\xff")] == [b"a", b"\xff"]
    for sent in b"a", "\udcff", [b"", "a"]:
        assert lib.same(sent) == sent


def test_records_and_rows(lib):
    assert lib.assortment() == {"set": {1}, "point": {"x": 0.5, "y": 'a"\n'}}
    assert list(lib.located("a be")) == [(1, "a"), (3, "be")]


def test_copies_keep_their_sharing_and_cycles(lib):
    shared = [1]
    original = [shared, {"key": shared}]
    original.append(original)
    copy = lib.same(original)
    assert copy is not original and copy[2] is copy and copy[1]["key"] is copy[0]


def test_python_code_never_sees_a_list_with_missing_items(lib):
    seen, thresholds = [], gc.get_threshold()

    def look(*_):
        seen.extend(len(list(each)) for each in gc.get_objects(0) if type(each) is list)

    gc.callbacks.append(look)
    gc.set_threshold(1)
    try:
        assert lib.same([1, lib.plus, 2])[1](1, 2) == 3
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(look)
    assert seen or sys.version_info >= (3, 12)  # From then on, only Python's own code collects.


def test_a_name_is_not_cut_short_at_a_zero_byte(lib):
    with pytest.raises(TypeError, match="unexpected keyword"):
        lib.plus(1, **{"b\0c": 2})
    with pytest.raises(ValueError, match="null character"):
        tenon.bind_class(lib, "Counter", **{"ptr\0c": 0})


@pytest.mark.unsanitized("Python does not free all of its memory at exit")
@pytest.mark.posix
def test_a_restarted_python_is_refused_cleanly(specimen, work):
    work.write("twice.c", """#include <Python.h>
        int main(int argc, char **argv) {
            for (int run = 0; run < 2; run++) {
                Py_Initialize();
                PyRun_SimpleString(argv[argc - 1]);
                Py_FinalizeEx();
            }
        }""")
    flags = work.output("pkg-config", "--cflags", "--libs", "python3-embed").split()
    work.output("cc", "twice.c", "-o", "twice", *flags)
    script = f"import tenon; print(tenon.load('{specimen}').tally(1).add(2))"
    done = work.run("./twice", script, env={"PYTHONPATH": str(BUILD / "lib/python")})
    assert (done.returncode, done.stdout) == (0, "3\n")
    assert "ImportError: tenon cannot be imported again" in done.stderr


def test_what_cannot_be_copied_faithfully_is_refused(lib):
    deep = []
    for _ in range(5000):
        deep = [deep]
    with pytest.raises(RecursionError, match="1000"):
        lib.same(deep)
    with pytest.raises(RecursionError, match="1000"):
        lib.nest(100000)
    with pytest.raises(ValueError, match="two keys"):
        lib.same({"a": 1, b"a": 2})


def test_keywords_and_defaults(lib):
    assert (lib.plus(1), lib.plus(b=5, a=1), lib.plus(1, None)) == (2, 6, 2)
    assert list(lib.span(from_=2)) == [2, 3]
    assert lib.count(*range(500)) == 500
    with pytest.raises(TypeError, match="unexpected keyword argument 'c'"):
        lib.plus(1, c=2)
    with pytest.raises(TypeError, match="multiple values for argument 'a'"):
        lib.plus(1, a=2)
    with pytest.raises(TypeError, match="at most 2"):
        lib.plus(1, 2, 3)


def test_keywords_reach_any_number_of_parameters(work):
    names = [f"p{i}" for i in range(12)]
    last = tenon.load(work.plugin(f"""
        function last({", ".join(f"C_integer {name} = 0" for name in names)})
            body {{ return C_integer p0 + 10 * p11; }}
        end""")).last
    assert (last(p11=2), last(1, p11=2), last(*range(12))) == (20, 21, 110)


def test_signatures_and_help_come_from_the_manifest(lib):
    signatures = [str(inspect.signature(f)) for f in (lib.span, lib.apply, lib.tally().add)]
    assert signatures == ["(from_, to=3)", "(f, *args)", "(n)"]
    page = pydoc.plain(pydoc.render_doc(lib))
    assert "plus(a, b=1)" in page and "Adds two integers." in page and "A running total." in page


def test_failure_is_none_unless_it_has_a_reason(lib):
    with pytest.raises(tenon.Failure) as caught:
        lib.refuse("reason")
    assert caught.value.reason == "out of luck"
    assert lib.refuse("plain") is None
    assert list(lib.one_then("plain")) == [1]
    with pytest.raises(tenon.Failure):
        list(lib.one_then("reason"))


def test_errors_are_fitting_exceptions_with_their_numbers(lib):
    for call, fitting, number in ((lambda: lib.plus("x"), TypeError, 101),
                                  (lambda: lib.refuse("error"), ValueError, 205),
                                  (lambda: lib.power(0, -1), ZeroDivisionError, 209),
                                  (lambda: list(lib.one_then("fatal")), RuntimeError, None)):
        with pytest.raises(fitting) as caught:
            call()
        copy = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(copy, tenon.Error) and isinstance(copy, fitting) and copy.number == number


def test_missing_libraries_and_functions_are_explained(lib):
    with pytest.raises(tenon.LoadError, match="absent.so"):
        tenon.load("./absent.so")
    with pytest.raises(AttributeError, match="'plus'"):
        lib.pluss


def test_generators_are_lazy_and_close_promptly(lib):
    before = lib.unfinished()
    numbers = lib.span(1, 10 ** 15)
    assert lib.unfinished() == before
    assert (next(numbers), lib.unfinished()) == (1, before + 1)
    numbers.close()
    assert (list(numbers), lib.unfinished()) == ([], before)
    for _ in lib.span(1, 9):
        break
    with lib.span(1, 9) as numbers:
        next(numbers)
    assert lib.unfinished() == before


def test_a_finished_generator_keeps_nothing_alive(lib):
    tenon.collect()
    before = lib.unfinished()
    for _ in range(50):
        assert len(list(lib.each(lib.tally(), lib.tally()))) == 2
        assert list(lib.span(1, 2)) + list(lib.located("a")) == [1, 2, (1, "a")]
    tenon.collect()
    assert lib.unfinished() <= before + 2


@pytest.mark.unsanitized("Python does not free all of its memory at exit")
@pytest.mark.posix
def test_handles_in_reference_cycles_do_not_use_up_descriptors(specimen, work):
    script = f"""if True:
        import resource, tenon
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))
        lib = tenon.load("{specimen}")
        for count in range(2000):
            cycle = [lib.scratch()]
            cycle.append(cycle)
        print(count)"""
    env = {"PYTHONPATH": str(BUILD / "lib/python")}
    assert work.output(sys.executable, "-c", script, env=env) == "1999\n"


def test_an_error_in_a_cleanup_is_never_lost(lib, monkeypatch):
    with pytest.raises(tenon.Error, match="untidy: cannot flush"), lib.untidy() as results:
        next(results)
    with pytest.raises(tenon.Error, match="cannot flush"):
        lib.apply(lib.untidy)
    reports = []
    monkeypatch.setattr("sys.unraisablehook", lambda report: reports.append(str(report.exc_value)))
    next(lib.untidy())
    assert reports == ["untidy: cannot flush"]


def test_handles_are_classes_and_context_managers(lib):
    with lib.tally(1) as tally:
        assert isinstance(tally, lib.Tally) and "Tally" in repr(tally)
        assert (tally.add(n=2), list(tally.upto())) == (3, [1, 2, 3])
        assert {tally: 1}[lib.same(tally)]
    with pytest.raises(ValueError, match="Already closed"):
        tally.add(1)
    with pytest.raises(TypeError):
        lib.Tally()
    with pytest.raises(TypeError):
        pickle.dumps(tally)


def test_a_class_may_have_any_number_of_methods(work):
    methods = "".join(f"function Wide_m{i}(Wide self) body {{ return C_integer {i}; }} end\n"
                      for i in range(70))
    wide = tenon.load(work.plugin(f"""
        handle Wide {{ int unused; }} end
        function wide() body {{ Wide made = new Wide; return handle(made); }} end
        {methods}""")).wide()
    assert [getattr(wide, f"m{i}")() for i in range(70)] == list(range(70))


def test_a_class_can_be_bound(lib):
    Counter = tenon.bind_class(lib, "Counter", ptr=10)
    first, second = Counter(), Counter(ptr=0)
    first.ptr += 1
    assert (first.bump(), second.bump(), first.ptr) == (12, 1, 12)


def test_a_class_cannot_be_subclassed(lib):
    with pytest.raises(TypeError, match="not an acceptable base type"):
        type("Mine", (tenon.bind_class(lib, "Counter", ptr=0),), {})


def test_callables_pass_in_as_callbacks(lib):
    def refuse():
        raise tenon.Failure("no")

    assert lib.apply(divmod, 7, 2) == [3, 1]
    assert [lib.apply(lambda *args: args, *range(n)) for n in range(6)] == [
        list(range(n)) for n in range(6)]
    assert lib.apply(lib.plus, 1, 2) == 3
    assert lib.same(refuse) is refuse
    with pytest.raises(tenon.Failure, match="^no$"):
        lib.apply(refuse)


def test_a_callbacks_exception_comes_back_as_itself(lib):
    def forever():
        return lib.apply(forever)

    with pytest.raises(KeyError) as caught:
        lib.apply(lambda: {}["lost"])
    assert caught.traceback[-1].name == "<lambda>"
    with pytest.raises(RecursionError):
        forever()


def test_a_callbacks_stop_iteration_is_not_the_end_of_the_results(lib):
    with pytest.raises(RuntimeError) as caught:
        list(lib.results_of(lambda _: next(iter([])), 1))
    assert isinstance(caught.value.__cause__, StopIteration)


def test_a_failure_that_a_callback_handled_is_forgotten(lib):
    def careful(n):
        yield n
        with pytest.raises(tenon.Failure):
            lib.refuse("reason")
    assert list(lib.results_of(careful, 1)) == [1]


def test_a_callback_that_generates_is_closed(lib):
    closed = []

    def upto(n):
        try:
            yield from range(n)
        finally:
            closed.append(n)

    assert list(lib.results_of(upto, 3)) == [0, 1, 2]
    with pytest.raises(KeyError):
        for _ in lib.results_of(upto, 4):
            raise KeyError
    assert closed == [3, 4]


def test_callbacks_are_released(lib):
    alive = weakref.WeakSet()
    for _ in range(100):
        alive.add(callback := lambda: 1)
        lib.apply(callback)
    tenon.collect()
    gc.collect()
    assert len(alive) < 10


@pytest.mark.posix
def test_a_signal_stops_a_long_iteration(lib):
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    with pytest.raises(KeyboardInterrupt):
        sum(lib.span(1, 10 ** 15))
    signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize("start", [pytest.param("fork", marks=pytest.mark.posix), "spawn"])
def test_functions_run_under_multiprocessing(lib, start):
    assert pickle.loads(pickle.dumps(lib.plus)) is lib.plus
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map(lib.plus, range(4)) == [1, 2, 3, 4]


@pytest.mark.posix
def test_stubs_let_a_type_checker_find_a_wrong_argument(specimen, work):
    work.write("specimen.pyi", work.output("tenon", "inspect", "--pyi", specimen))
    work.write("user.py", "import specimen\n"
                          "total = sum(specimen.span(from_=1)) + specimen.plus(1, b=2)\n"
                          "words: list[str] = [word for _, word in specimen.located('a b')]\n"
                          "specimen.plus('one')\n")
    report = work.run("mypy", "--strict", "--no-error-summary", "user.py",
                      env={"MYPYPATH": str(BUILD / "lib/python")}).stdout
    assert [line.split(": ")[0] for line in report.splitlines()] == ["user.py:4"]
