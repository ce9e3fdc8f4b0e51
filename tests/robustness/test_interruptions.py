"""A full disk or an interrupt leaves the old output whole, and no temporary file."""
import os
import signal
import subprocess

import caps
import pytest

FUNCTIONS = "".join(f"function f{i}(C_integer n) body {{ return n; }} end\n" for i in range(3000))
SOURCES = {
    "lib.r": "function f() body { fail; } end\n",
    "prog.icn": "procedure main() write(1) end\n",
    "prog.c": "#use a.lib\nint main(void) { return f(); }\n",
    "a.lib": "".join(f"int f{i or ''}(void) {{ return 0; }}\n" for i in range(20)),
}
COMMANDS = {
    "rtt": ["rtt", "lib.r", "--depfile", "lib.d"],
    "build": ["tenon", "build", "lib.r"],
    "link": ["tenon", "link", "prog.c", "-o", "linked.c"],
    "program": ["oit", "-s", "prog.icn"],
    "unit": ["oit", "-s", "-c", "prog.icn"],
}
INTERRUPTS = pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda n: n.name)


@pytest.fixture
def work(work):
    """Holds the temporary folder as well as the cache, so that litter anywhere is seen."""
    (work.path / "tmp").mkdir()
    work.env["TMPDIR"] = str(work.path / "tmp")
    for name, text in SOURCES.items():
        work.write(name, text)
    return work


def snapshot(work):
    return {path: path.is_file() and path.read_bytes() for path in work.path.rglob("*")}


def start(work, number, *argv):
    """The signal gets its default action, whatever the tests were started with."""
    return subprocess.Popen(argv, cwd=work.path, env=work.env,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))


@pytest.mark.parametrize("on_overflow", [signal.SIG_IGN, signal.SIG_DFL], ids=["error", "signal"])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_changes_nothing(work, name, on_overflow):
    work.output(*COMMANDS[name])
    for source, text in SOURCES.items():
        work.write(source, "\n" + text)
    before = snapshot(work)
    done = work.run(*COMMANDS[name], preexec_fn=caps.file_size(40, on_overflow))
    assert done.returncode != 0 and snapshot(work) == before
    assert on_overflow == signal.SIG_DFL or "File too large" in done.stderr


def test_a_link_succeeds_though_its_index_cannot_be_saved(work):
    assert "int f(void)" in work.output("tenon", "link", "prog.c", preexec_fn=caps.file_size(40))
    assert not list((work.path / "cache").iterdir())


@INTERRUPTS
def test_an_interrupted_build_changes_nothing(work, number):
    work.output(*COMMANDS["build"])
    work.write("slow-cc", "#!/bin/sh\necho started\nexec sleep 100\n").chmod(0o755)
    work.env["CC"] = "./slow-cc"
    before = snapshot(work)
    with start(work, number, *COMMANDS["build"]) as build:
        assert build.stdout.readline() == b"started\n"
        build.send_signal(number)
        assert build.communicate(timeout=60) == (b"", b"")
    assert build.returncode == -number and snapshot(work) == before


@INTERRUPTS
def test_a_translation_interrupted_while_it_writes_changes_nothing(work, number):
    work.output(*COMMANDS["rtt"])

    # The compiler that rtt asks about EOF is what holds it still, with its output half written.
    work.write("lib.r", FUNCTIONS + "#include <stdio.h>\n#if EOF\n#endif\n")
    os.mkfifo(work.path / "started")
    work.write("slow-cc", "#!/bin/sh\necho > started\nexec sleep 100\n").chmod(0o755)
    before = snapshot(work)
    with start(work, number, *COMMANDS["rtt"], "--cc", "./slow-cc") as rtt:
        (work.path / "started").read_text()
        assert list(work.path.glob(".tenon-*"))
        rtt.send_signal(number)
        rtt.communicate(timeout=60)
    assert rtt.returncode == -number and snapshot(work) == before
