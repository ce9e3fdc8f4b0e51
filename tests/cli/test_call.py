"""`tenon call`, and what all the subcommands have in common."""
import re

import pytest
from harness import SOURCE

LIBRARY = r"""
function kinds(a[n])
    body {
        for (int i = 0; i < n; i++)
            suspend C_string is:integer(a[i]) ? "integer" : is:real(a[i]) ? "real" : "string";
        fail;
    }
end

function echo(a[n])
    body {
        struct descrip row;
        create_list(0, &row);
        for (int i = 0; i < n; i++)
            list_put(&row, &a[i]);
        return row;
    }
end

function count(C_integer limit)
    body { for (word i = 1; i <= limit; i++) suspend C_integer i; fail; }
    cleanup { fputs("cleaned up\n", stderr); }
end

function refuse(reason)
    body { if (!is:null(reason)) whyf("%.*s", StrF(reason)); fail; }
end
"""
COMMANDS = ["build", "call", "inspect", "run"]


@pytest.fixture(scope="module")
def call(module_work):
    module_work.plugin(LIBRARY + (SOURCE / "tests/cli/typed.r").read_text())

    def outcome(*words, flags=(), **options):
        done = module_work.run("tenon", "call", *flags, "./lib.so", *words, **options)
        return done.returncode, done.stdout, done.stderr
    return outcome


def test_each_result_has_a_line(call):
    assert call("count", 3) == (0, "1\n2\n3\n", "cleaned up\n")
    assert call("count", 0) == (0, "", "cleaned up\n")


def test_a_word_is_a_number_only_if_nothing_is_lost(call):
    words = ["-12", "9" * 40, "1.5", "007", "1.50", "1e3", " 1", "", "--help", "é"]
    assert call("kinds", *words)[1].split() == ["integer", "integer", "real"] + ["string"] * 7
    assert call("echo", *words)[1] == "\t".join(words) + "\n"
    assert call("kinds", "12", flags=["-s"])[1] == "string\n"


@pytest.mark.parametrize("words, printed", [
    (["MOST"], "18446744073709551615"), (["THIRD"], "0.3333333333333333"), (["IS_LOUD"], "false"),
    (["negate"], "false"), (["negate", "0"], "true"), (["negate", "false"], "true"),
    (["negate", "true"], "false"), (["half", "1e3"], "500.0"), (["half", "-inf"], "-inf"),
    (["doubled", "[1, 2.5]"], "[2.0,5.0]"), (["doubled", "[]"], "[]"),
    (["words", "a é"], "0\ta\tfalse\n2\té\ttrue"),
    (["words", "0.3333333333333333"], "0\t0.3333333333333333\ttrue"),
    (["tally"], "handle Tally#1"), (["mean", "[1, 2, 6]"], "3.0"),
    (["mean", "[1, 4]", "[2, 1]"], "2.0")])
def test_typed_arguments_and_results(call, words, printed):
    assert call(*words) == (0, printed + "\n", "")


@pytest.mark.parametrize("words, message", [
    (["negate", "2"], "negate: argument 'on' must be 0 or 1, not 2"),
    (["tally", "1.5"], "tally: argument 'start' must be an integer"),
    (["doubled", "abcd"], "doubled: argument 'v' must be an array of float"),
    (["doubled", "[1, null]"], "doubled: argument 'v' must be an array of float"),
    (["wipe", "[1]"], "wipe writes an array in place"),
    (["mean", "[1]", "[1, 2]"], "'x' and 'weight' must have the same length")])
def test_a_wrong_typed_argument_is_explained(call, words, message):
    status, printed, complaint = call(*words)
    assert (status, printed) == (1, "") and re.search(message, complaint), complaint


def test_failure_gives_its_reason(call):
    assert call("refuse") == (1, "", "")
    assert call("refuse", "too late") == (1, "", "tenon: error: refuse failed: too late\n")


def test_a_wrong_argument_names_the_function_and_the_value(call):
    status, _, message = call("count", "many")
    assert status == 1 and re.search(r'count: .*limit.* must be an integer.*"many".*101', message)


def test_a_closed_pipe_ends_it_quietly_after_the_cleanup(call, module_work):
    done = module_work.run("bash", "-c", f"tenon call ./lib.so count {2**62} | head -1")
    assert (done.stdout, done.stderr) == ("1\n", "cleaned up\n")


@pytest.mark.parametrize("results", [1, 2**62])
def test_a_failed_write_is_an_error(call, results):
    with open("/dev/full", "w") as full:
        status, _, message = call("count", results, stdout=full)
    assert status == 1 and "cannot write the output: No space left" in message


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_and_version(work, command):
    assert f"tenon {command}" in work.output("tenon", *command.split(), "--help").split("\n")[0]
    version = work.output("tenon", *command.split(), "--version")
    assert re.fullmatch(r"tenon \d+\.\d+\.\d+\n", version)


@pytest.mark.parametrize("words, message", [
    ([], "missing a command"),
    (["biuld"], "did you mean 'build'?"),
    (["call", "./lib.so"], "missing the function's name"),
    (["inspect"], "missing the library"),
])
def test_misuse_has_status_2_and_shows_the_usage(work, words, message):
    done = work.run("tenon", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "usage: tenon" in done.stderr
