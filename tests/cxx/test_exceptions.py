"""A C++ exception becomes the error of the RTL function that it reaches, wherever that is."""
import json
import sys

import pytest
from harness import BUILD, SOURCE

pytestmark = pytest.mark.unsanitized("it can throw only if the process began with libstdc++")

SOURCES = [SOURCE / "tests/cxx/thrower.r", SOURCE / "tests/cxx/thrower.cpp"]

PRELUDE = """
import tenon
lib = tenon.load("./thrower.so")
def error(action, *arguments):
    lib.journal()
    try:
        action(*arguments)
    except (tenon.Error, MemoryError) as error:
        return f"{error}|{lib.journal()}"
"""


@pytest.fixture(scope="module")
def work(module_work):
    module_work.output("tenon", "build", *SOURCES, "-std=c++17", "-std=gnu11", "-Wall", "-Werror")
    return module_work


@pytest.fixture
def python(work):
    return lambda text: work.output(sys.executable, "-", stdin=PRELUDE + text,
                                    env={"PYTHONPATH": f"{BUILD}/lib/python"}).splitlines()


def test_whatever_is_thrown_is_described(python):
    assert python("""
for kind in "standard", "literal", "string", "odd", "silent":
    print(error(lib.boxed, kind))
try:
    lib.plain_free("memory")
except MemoryError as error:
    print("std::bad_alloc" in str(error), lib.boxed("calm"))
""") == [f"boxed: {text}|destructor cleanup" for text in (
        "100% thrown", "a literal", "a string",
        "C++ exception of type (anonymous namespace)::oddity",
        "C++ exception of type std::logic_error")] + ["True 4"]


def test_a_function_with_a_typed_callback_may_throw(python):
    assert python("print(error(lib.asking, lambda: True), lib.asking(lambda: False))") == [
        "asking: too far|cleanup 1"]


def test_a_call_that_only_a_headers_macro_makes_is_caught(python):
    assert python("print(error(lib.hidden))") == ["hidden: 100% thrown|destructor "]


@pytest.mark.parametrize("mode", ["locked", "free"])
def test_every_part_of_a_function_catches(python, mode):
    lines = python(f"""
print(error(lib.plain_{mode}, "standard"))
seen = []
print(error(seen.extend, lib.counting_{mode}(2)), seen)
print(error(lib.sum_{mode}, [1, 3]))
print(error(lib.sum_{mode}, [2, 2, 2]))
print(error(list, lib.untidy_{mode}()))
started = lib.untidy_{mode}()
next(started)
print(error(started.close))
fragile = lib.fragile_{mode}()
print(error(list, fragile.spill()))
print(error(fragile.close))
print(error(fragile.close), error(lib.fragile_{mode}), lib.plain_{mode}("calm"))
""")
    assert [line.split(": ")[-1] for line in lines] == [
        "100% thrown|destructor cleanup", "100% thrown|destructor cleanup [1, 2]",
        "too far|cleanup", "too far|cleanup", "too far|", "too far|", "too far|",
        "too far|released ", "None None 4"]


@pytest.mark.parametrize("mode", ["locked", "free"])
def test_each_stack_has_exceptions_of_its_own(python, mode):
    assert python(f"""
import threading
a, b, c, d = map(lib.pushing_{mode}, "abc!")
print(next(a), next(b), next(c), next(d), next(a), lib.handling(), next(a), next(b), lib.handling())
print(error(next, a))
thread = threading.Thread(target=lambda: print(next(b), error(next, b), lib.handling()))
thread.start(), thread.join()
print(error(c.close), lib.journal(), error(d.close).split(": ")[-1], lib.handling())
""") == ["a b c ! a False unwinding b False", f"pushing_{mode}: a|cleanup",
         f"unwinding pushing_{mode}: b|cleanup False", "None cleanup too far|cleanup False"]


def test_a_batch_stops_at_the_row_that_threw(python):
    assert python("""
import numpy
print(error(lib.scalar_free, numpy.arange(9)), lib.scalar_free(numpy.arange(3)))
print(error(lambda: numpy.asarray(lib.endless())))
""") == ["scalar_free: too far| [0 1 2]", "endless: too far|"]


def test_the_runtime_is_left_as_it_was(python):
    assert python("""
print(error(lambda: list(lib.in_default())))
print(error(lib.in_unlocked))
print(error(lib.in_protect))
print(error(list, lib.relay(lambda: lib.boxed("standard"))).endswith("cleanup"))
""") == ["in_default: 100% thrown|destructor ", "in_unlocked: 100% thrown|destructor 7",
         "in_protect: 100% thrown|destructor after", "True"]


def test_a_fatal_error_runs_the_destructors_that_it_passes(python):
    assert python("for _ in 1, 2: print(error(lib.fatal))") == [
        "fatal: gave up|destructor cleanup"] * 2
    assert python("print(error(list, lib.fatal_aside()))") == [
        "fatal_aside: gave up|destructor cleanup"]


def test_a_thread_can_still_be_ended(work):
    work.write("host.c", """
        #include <pthread.h>
        #include <tenon.h>
        static void *run(void *signature) {
            tenon_direct call;
            tenon_value word = tenon_span_slot(4, "exit"), result;
            tenon_direct_open(&call, sizeof call, signature);
            tenon_direct_call(&call, &word, 1, &result);
            return signature;
        }
        int main(void) {
            tenon_value function;
            pthread_t thread;
            void *returned;
            tenon_lookup(tenon_load("./thrower.so"), "plain_free", &function);
            pthread_create(&thread, NULL, run,
                           (void *)tenon_signature_of(tenon_function_of(function)));
            return pthread_join(thread, &returned) || returned;
        }""")
    work.output("cc", "host.c", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-ltenon", "-pthread",
                f"-Wl,-rpath,{BUILD}/lib", "-o", "host")
    work.output("./host")


def test_icon_gets_the_errors_of_abandoned_generators_too(work):
    done = work.icon("""
        import io, lang
        procedure try(e)
           errorclear()
           &handler := &current
           while @e
           write(&errortext | "none")
        end
        procedure main()
           local lib
           lib := Proc.load_all("./thrower.so")
           try(create lib.counting_free(2))
           try(create lib.sum_free([1, 3]))
           try(create !lib.untidy_free())
           try(create lib.fragile_free().close())
           lib.untidy_free()
           write("not reached")
        end""")
    assert done.stdout == "100% thrown\ntoo far\ntoo far\ntoo far\n" and "too far" in done.stderr


def test_a_sanitized_plugin_throws_and_leaks_nothing(work):
    work.output("tenon", "build", *SOURCES, "-fsanitize=address", "-O0", "-o", "sanitized.so")
    for call, text in (("counting_free 1", "100% thrown"), ("pushing_locked a", "a"),
                       ("fatal", "gave up"), ("fatal_aside", "gave up")):
        assert work.complaint("tenon", "call", "./sanitized.so", *call.split()) == (
            f"tenon: error: {call.split()[0]}: {text}\n")


def test_no_cxx_symbol_is_exported(work):
    assert " _Z" not in work.output("nm", "-D", "--defined-only", "thrower.so")


def test_a_plugin_with_no_cxx_has_none_of_this(work):
    work.plugin("function f() body { return C_integer rand(); } end")
    report = json.loads(work.output("tenon", "inspect", "./lib.so", "--json"))
    assert not [each for each in report["dependencies"] if "c++" in each["name"]]
    assert "tenon_try" not in work.output("nm", "lib.so")


def test_mistakes_in_building_are_explained(work):
    work.write("one.r", "int one(void);\nfunction f() body { return C_integer one(); } end")
    work.write("one.cc", "int one() { return 1; }")
    assert 'declare it extern "C"' in work.complaint("tenon", "build", "one.r", "one.cc")
    assert "name one in CXX" in work.complaint("tenon", "build", "one.r", "one.cc",
                                               env={"CC": "false"})


def test_another_compiler_and_a_ready_made_object_will_do(work):
    work.write("two.r", "void two(void);\nfunction f() body { two(); fail; } end")
    work.write("two.cxx", 'extern "C" void two() { throw WHAT; }')
    work.output("c++", "-c", "-fPIC", "-DWHAT=2", "two.cxx")
    work.output("tenon", "build", "two.r", "two.o", "-lstdc++")
    assert "f: C++ exception of type int" in work.complaint("tenon", "call", "./two.so", "f")
    work.output("tenon", "build", "two.r", "two.cxx",
                env={"CXX": "clang++", "CXXFLAGS": "-DWHAT=2.0"})
    assert "f: C++ exception of type double" in work.complaint("tenon", "call", "./two.so", "f")
