"""Libraries, symbols, variables and threads, with a library that is made for the purpose."""
import pytest

SPECIMEN = """
int counter = 3;
const int limit = 9;
short table[3] = {1, 2, 3};
int next(void) { return ++counter; }
int (*find_next(void))(void) { return next; }

static int (*kept)(int), answer;
void keep(int (*f)(int)) { kept = f; }
#ifdef _WIN32
#include <windows.h>
static DWORD WINAPI work(void *unused) { answer = kept(20); return 0; }
int call_on_thread(void)
{
    WaitForSingleObject(CreateThread(0, 0, work, 0, 0, 0), INFINITE);
    return answer;
}
#else
#include <pthread.h>
static void *work(void *unused) { answer = kept(20); return unused; }
int call_on_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
    return answer;
}
#endif
int lend_to_thread(int (*f)(int)) { keep(f); return call_on_thread(); }
"""

PROGRAM = """
import ffi, io
$define LIB "./my specimen.so"
procedure twice(n) collect(); return 2 * n end
procedure broken(n) return n / 0 end
procedure main()
   local c
   c := Ffi.load_all(LIB, "int next(), (*find_next(void))(void), call_on_thread(void);_
                           void keep(int f(int)); int lend_to_thread(int (*)(int))") | stop(&why)
   %s
end
"""


@pytest.fixture(scope="module")
def run(module_work):
    module_work.write("specimen.c", SPECIMEN)
    module_work.output("cc", "-shared", "-fPIC", "-pthread", "specimen.c", "-o", "my specimen.so")
    built = next(module_work.path.glob("my specimen.*"))
    module_work.write(f"cut{built.suffix}", built.read_bytes()[:3000])
    return lambda body: module_work.icon(PROGRAM % body, timeout=20)


def test_variables_are_shared_with_c(run):
    done = run("""Ffi.variable(LIB, "extern int counter;").set(10)
        writes(c["next"](), " ", c.find_next().call(), " ")
        write(Ffi.variable(LIB, "short table[3]").get(2))
        Ffi.variable(LIB, "int limit").set(1)""")
    assert done.stdout == "11 12 3\n"
    assert "read-only" in done.stderr


@pytest.mark.parametrize("expression, reason", [
    ('Ffi.load(LIB, "int counter(void)")', "has 'counter' as data, not a function"),
    ('Ffi.load(LIB, "int limit(void)")', "has 'limit' as data, not a function"),
    ('Ffi.variable(LIB, "int next")', "has 'next' as a function, not a variable"),
    ('Ffi.load(LIB, "int absent(void)")', "has no symbol 'absent'"),
    ('Ffi.load("libabsent.so.1", "int f(void)")', ".1 was not found"),
    ('Ffi.load("./cut.so", "int next(void)")', " is truncated"),
    ('Ffi.load(LIB, "int next(int a b)")', "Bad prototype at column 16: expected ',' or ')'"),
])
def test_a_load_fails_with_its_reason(run, expression, reason):
    assert reason in run(f"{expression} | write(&why)").stdout


def test_a_variable_is_no_larger_than_an_elf_library_says(run, module_work):
    is_elf = (module_work.path / "my specimen.so").exists()
    said = run('Ffi.variable(LIB, "double counter") | write(&why)').stdout
    assert ("has 4 bytes at 'counter', and double takes 8" in said) == is_elf


def test_a_callback_may_come_from_a_thread_that_c_waits_for(run):
    done = run("""write(c.lend_to_thread(twice))
        c.keep(Ffi.callback("int (int)", twice)); collect()
        write(c.call_on_thread())""")
    assert (done.stdout, done.stderr) == ("40\n40\n", "")


@pytest.mark.parametrize("body, error", [
    ("c.lend_to_thread(broken)", "Division by zero"),
    ('c.keep(Ffi.callback("int (int)", broken)); c.call_on_thread()', "Division by zero"),
    ("c.keep(twice); c.call_on_thread()", "C called a callback that had ended"),
])
def test_a_threads_error_is_raised_when_c_returns(run, body, error):
    done = run(f'{body}; write("went on")')
    assert (done.stdout, done.returncode) == ("", 1)
    assert error in done.stderr


def test_the_plugin_can_be_inspected(work):
    assert "load_all" in work.output("tenon", "inspect", "ffi")
