"""examples/re2, which throws through a generator in every host. test_duckdb.py has DuckDB."""
import pytest
from harness import SOURCE
from hosts.test_every_host import HOSTS, call, disagreements, each_of

pytestmark = pytest.mark.unsanitized("it can throw only if the process began with libstdc++")

EXAMPLE = [SOURCE / "examples/re2/re2.r", SOURCE / "examples/re2/glue.cpp", "-lre2"]

CASES = [
    (call("re2.integers*", "-?[0-9]+", "from -4 to 12"), "-4 12"),
    (call("re2.integers*", "[a-z0-9]+", "1 2 three"), "!stoll"),
    (call("re2.integers*", "(", ""), "!missing \\)"),
    (call("re2.compile", "a**"), "!bad repetition operator"),
    (call("re2.integers*", "[0-9]", "still 1"), "1"),
]


@pytest.fixture(scope="module")
def work(module_work):
    module_work.output("tenon", "build", *EXAMPLE, "-Wall", "-Wextra", "-Werror")
    module_work.env["OI_NATIVE"] = str(module_work.path)
    return module_work


@each_of(HOSTS)
def test_an_exception_in_a_generator_is_the_hosts_error(host, work):
    assert disagreements(HOSTS[host], work, CASES) == []


def test_the_results_before_it_are_given(work):
    done = work.run("tenon", "call", "re2", "integers", r"\w+", "1 2 three 4")
    assert (done.stdout, done.stderr) == ("1\n2\n", "tenon: error: integers: stoll\n")


def test_a_pattern_finds_empty_matches_between_characters(work):
    assert work.icon("""
        import io, lang
        procedure main()
           local match
           every match := Proc.load_all("./re2.so").compile("x*").find(u"\\u00e9x") do
              writes(match[1], ":", match[2], " ")
        end""").stdout == "0: 2:x 3: "
