"""What every command does alike: help, version, exit status, streams, colour and closed pipes."""
import os
import pty
import re
import signal

import pytest
from installing import VERSION

# For each command: arguments that make it fail, and arguments that make it print.
COMMANDS = {
    "tenon": (None, "--help"),
    "tenon build": ("bad.r", "--help"),
    "tenon call": ("./lib.so absent", "./lib.so count"),
    "tenon inspect": ("./absent.so", "./lib.so"),
    "tenon link": ("absent.c", "plain.c"),
    "tenon new": ("absent/name", "--help"),
    "tenon package": ("bad.r --name bad --version 1 --for sqlite", "--help"),
    "tenon run": ("bad.icn", "count.icn"),
    "rtt": ("bad.r", "-E lib.r"),
    "oit": ("bad.icn", "-E count.icn"),
    "oix": ("bad.icn", "count"),
}
each_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture(scope="module")
def work(module_work):
    module_work.plugin("function count() body { for (word i = 0;; i++) suspend C_integer i; } end")
    module_work.write("bad.r", "function f( end\n")
    module_work.write("bad.icn", "procedure main() oops end\n")
    module_work.write("plain.c", "int main(void) { return 0; }\n")
    module_work.write("count.icn", "import io\nprocedure main() every write(1 to 100000) end\n")
    module_work.output("oit", "count.icn")
    return module_work


def run(work, command, arguments, **options):
    return work.run(*command.split(), *arguments.split(), **options)


def test_these_are_all_the_subcommands(work):
    listed = re.findall(r"^  (\w+)  ", work.output("tenon", "--help"), re.MULTILINE)
    assert {f"tenon {name}" for name in listed} == {name for name in COMMANDS if " " in name}


@each_command
def test_help_and_version_are_answers(work, command):
    helped, version = run(work, command, "--help"), run(work, command, "--version")
    assert (helped.returncode, helped.stderr, version.returncode, version.stderr) == (0, "", 0, "")
    assert helped.stdout.lower().startswith(f"usage: {command} ")
    assert version.stdout in (f"tenon {VERSION}\n", f"{command} (Tenon) {VERSION}\n")


@each_command
def test_a_mistake_in_the_command_line_gives_2(work, command):
    done = run(work, command, "--no-such-option")
    assert (done.returncode, done.stdout) == (2, "") and "--no-such-option" in done.stderr

    if command != "tenon run":
        done = run(work, command, "")
        assert (done.returncode, done.stdout) == (2, "") and done.stderr


@pytest.mark.parametrize("command", [name for name in COMMANDS if COMMANDS[name][0]])
def test_a_failure_gives_1_and_has_colour_only_on_a_terminal(work, command):
    def shown_on_a_terminal(**environment):
        screen, terminal = pty.openpty()
        run(work, command, failing, stderr=terminal, env=colourful | environment)
        shown = os.read(screen, 65536)
        os.close(screen)
        os.close(terminal)
        return shown

    failing, colourful = COMMANDS[command][0], {"TERM": "xterm", "NO_COLOR": ""}
    done = run(work, command, failing, env=colourful)
    assert (done.returncode, done.stdout) == (1, "") and done.stderr and "\033" not in done.stderr
    if command.startswith(("tenon build", "rtt")):
        assert b"\033[" in shown_on_a_terminal()
    assert b"\033" not in shown_on_a_terminal(NO_COLOR="1") + shown_on_a_terminal(TERM="dumb")


@each_command
@pytest.mark.parametrize("on_sigpipe", [signal.SIG_DFL, signal.SIG_IGN], ids=["usual", "ignored"])
def test_a_closed_pipe_ends_it_quietly(work, command, on_sigpipe):
    reading, writing = os.pipe()
    os.close(reading)
    for arguments in {"--help", COMMANDS[command][1]}:
        done = run(work, command, arguments, stdout=writing,
                   preexec_fn=lambda: signal.signal(signal.SIGPIPE, on_sigpipe))
        assert done.returncode in (-signal.SIGPIPE, 128 + signal.SIGPIPE) and done.stderr == ""
    os.close(writing)


@each_command
def test_output_that_is_lost_is_a_failure(work, command):
    with open("/dev/full", "w") as full:
        done = run(work, command, COMMANDS[command][1], stdout=full)
    assert done.returncode == 1 and "No space left on device" in done.stderr
