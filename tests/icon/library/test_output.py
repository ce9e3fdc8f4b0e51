"""Buffered output arrives, in the right order, however the program ends."""
import os
import pty
import select
import signal
import subprocess
import time

import caps
import pytest

PRINTER = """
function shout(text)
    if !cnv:C_string(text) then runerr(103, text)
    body { printf("%s\\n", text); return nulldesc; }
end
function complain(text)
    if !cnv:C_string(text) then runerr(103, text)
    body { fprintf(stderr, "%s\\n", text); return nulldesc; }
end
function stall()
    body {
        fclose(fopen("ready", "w"));
        while (getpid())
            sleep(60);
        fail;
    }
end
function leave()
    body { exit(0); }
end
"""

# A user's stream, which adds what it is given to a file.
APPENDER = """
class Appender(Stream)
   private file
   public override out(s) return file.out(s) end
   public override get_mode() return WRITE end
   public new(name) return file := open(name, "a") end
end
"""

# Standard output is buffered only once there is a lot of it.
FLOOD = 'every 1 to 500 do writes(" ");'


def program(body, declarations=""):
    return (f"import io, lang, posix, util\n{declarations}\n"
            f"procedure main()\nlocal f, i\n{body}\nend\n")


def start(work, body, **streams):
    work.write("prog.icn", program(body))
    return subprocess.Popen(["tenon", "run", "prog.icn"], cwd=work.path, env=work.env, **streams)


def await_bytes(descriptor):
    """The first output that is not part of a flood."""
    while select.select([descriptor], [], [], 20)[0]:
        if (text := os.read(descriptor, 1000)).strip() or not text:
            return text.lstrip()
    raise AssertionError("the output is still in a buffer")


@pytest.fixture(scope="module")
def printer(module_work):
    return f'Proc.load_all("{module_work.plugin(PRINTER)}")'


@pytest.mark.posix
def test_output_and_errors_keep_their_order_in_one_file(work):
    done = work.icon(program(FLOOD + """
        write(1); ewrite(2); writes(3); system("echo 4"); write(5, FileStream.stderr, 6)
        write(7); close(open("cat", "pw").write(8)); write(9); stop(10)
    """), stderr=subprocess.STDOUT)
    assert done.stdout.endswith("1\n2\n34\n5\n6\n7\n8\n9\n10\n")
    assert done.returncode == 1


def test_output_keeps_its_order_with_a_plugins(work, printer):
    done = work.icon(program(FLOOD + f"""
        write(1); f := {printer}; f.shout(2); write(3); f.complain(4); write(5); 1 / 0
    """), stderr=subprocess.STDOUT)
    assert "1\n2\n3\n4\n5\n\nRun-time error 201" in done.stdout


def test_a_prompt_appears_before_the_program_waits(work):
    with start(work, FLOOD + 'writes("Name? "); write("Hello, ", read())',
               stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert await_bytes(child.stdout.fileno()) == b"Name? "
        assert child.communicate(b"Ann\r\n")[0] == b"Hello, Ann\n"


@pytest.mark.parametrize("connect, before", [(pty.openpty, FLOOD), (os.pipe, "")])
@pytest.mark.posix
def test_a_terminal_or_a_trickle_is_not_kept_waiting(work, connect, before):
    reader, writer = connect()
    with start(work, before + 'writes("working"); until Files.access("stop")', stdout=writer):
        try:
            assert await_bytes(reader) == b"working"
        finally:
            work.write("stop", "")
            os.close(writer)
    os.close(reader)


@pytest.mark.posix
def test_a_fork_does_not_write_anything_twice(work):
    done = work.icon(program(FLOOD + """
        every write(FileStream.stdout | open("file", "w") | BufferStream(Appender("own")), 1)
        System.wait(0 < System.fork())
    """, APPENDER))
    assert done.stdout.lstrip() == (work.path / "file").read_text() == "1\n"
    assert (work.path / "own").read_text() == "1\n"


@pytest.mark.posix
def test_a_command_reads_on_from_where_the_program_stopped(work):
    with open(work.write("in", "1\n2\n3\n")) as lines:
        with start(work, 'write("<", read(), ">"); system("cat")',
                   stdin=lines, stdout=subprocess.PIPE) as child:
            assert child.stdout.read() == b"<1>\n2\n3\n"


@pytest.mark.parametrize("ending", [
    "", "exit(0)", "stop()", "1 / 0", 'fatalerr("no")', "@create exit(3)"])
@pytest.mark.posix
def test_unclosed_streams_are_flushed_at_every_exit(work, ending):
    work.icon(program(f"""
        write(open("file", "w"), "kept"); write(BufferStream(Appender("own")), "kept")
        write(open("sleep 0.1; cat > piped", "pw"), "kept")
        {ending}
    """, APPENDER))
    for name in "file", "own", "piped":
        assert (work.path / name).read_text() == "kept\n"


def ended_by(work, number, body):
    """The output of a program that gets a signal once it has made the file `ready`."""
    with start(work, body, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
               preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as child:
        while not (work.path / "ready").exists():
            assert child.poll() is None
            time.sleep(0.01)
        time.sleep(0.1)  # So that a wait has usually begun.
        child.send_signal(number)
        child.send_signal(number)  # As timeout(1) does.
        assert child.wait(60) == -number
        return child.stdout.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("wait", ["repeat {}", "read()", "@create repeat i := repl(1, 9)"])
@pytest.mark.posix
def test_a_signal_to_end_loses_no_output(work, number, wait):
    printed = ended_by(work, number, f"""
        f := [open("file", "w"), open("ready.new", "w")]; write(f[1], "kept")
        every write(1 to 500); Files.rename("ready.new", "ready"); {wait}; write("went on")""")
    assert printed.split() == [b"%d" % n for n in range(1, 501)]
    assert (work.path / "file").read_text() == "kept\n"


@pytest.mark.posix
def test_a_signal_ends_a_program_that_is_stuck_in_a_plugin(work, printer):
    ended_by(work, signal.SIGTERM, f'write(f := open("file", "w"), 1); {printer}.stall()')


def test_files_are_flushed_when_a_plugin_exits(work, printer):
    done = work.icon(program(f'write(1); write(f := open("file", "w"), 2); {printer}.leave()'))
    assert (done.stdout, (work.path / "file").read_text()) == ("1\n", "2\n")


@pytest.mark.posix
def test_dropped_streams_are_flushed_and_closed(work):
    done = work.icon(program("""
        every i := 1 to 1000 do {
           write(open("file", "a"), i) | stop(&why)
           write(BufferStream(Appender("own")), i) | stop(&why)
           (FileStream.pipe() & SocketStream()) | stop(&why)
        }
        every 1 to 100 do read(open("echo", "p")) | stop(&why)
    """, APPENDER), preexec_fn=caps.descriptors(64))
    assert done.returncode == 0, done.stderr
    for name in "file", "own":
        assert sorted(map(int, (work.path / name).read_text().split())) == list(range(1, 1001))


@pytest.mark.parametrize("body", [
    'write(open("/dev/full", "w"), 1)',
    'write(open("/dev/full", "w"), repl("x", 100000))',
    'every 1 to 3 do write(open("/dev/full", "w"), 1) & collect()',
    'write(f := open("/dev/full", "w"), 1); close(f)',
    'write(f := open("/dev/full", "w"), 1); f.flush(); f.close(); write()',
    'every close(![open("/dev/full", "w").write(1)])',
    'every (![open("/dev/full", "w").write(1)]).close(); write()',
    'every (![open("/dev/full", "w").write(1)]).close()',
    'write(f := open("/dev/full", "w"), 1); if close(f) then fail',
    'write(f := open("/dev/full", "w"), 1); repeat { close(f); break }; write()',
    'write(f := open("/dev/full", "w"), 1); @create close(f); write()',
    'if f := open("/dev/full", "w") then close(f.write(1)) else write(); write()',
    'use{f := open("/dev/full", "w"), f.write(1)}; write()',
    'write(f := FileStream("/dev/full", FileOpt.WRONLY), 1); close(f)',
    'Files.string_to_file("/dev/full", "text")'])
def test_output_that_is_lost_unnoticed_is_reported(work, body):
    done = work.icon(program(body))
    assert "Cannot write to /dev/full: No space left on device" in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize("body", [
    'close(open("/dev/full", "w").write(1)) | write(&why)',
    'if not open("/dev/full", "w").write(1).close() then write(&why)',
    'every (![open("/dev/full", "w").write(1)]).close() | write(&why) do break',
    'f := 0; if close(open("/dev/full", "w").write(1)) then i := f else { i := f; write(&why) }',
    'Files.string_to_file("/dev/full", "text") | write(&why)'])
def test_a_loss_that_the_program_heeds_is_its_own_business(work, body):
    done = work.icon(program(body))
    assert (done.returncode, done.stdout) == (0, "No space left on device (errno=28)\n")


@pytest.mark.parametrize("before", ["", FLOOD])
def test_lost_standard_output_is_reported(work, before):
    with open("/dev/full", "w") as full:
        done = work.icon(program(before + "write(1)"), stdout=full)
    assert "Cannot write to standard output: No space left on device" in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize("loop", ["write(1)", "write(1) & delay(1)", "ewrite(1)"])
def test_a_closed_pipe_ends_the_program_quietly(work, loop):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stderr": writer} if loop == "ewrite(1)" else {"stderr": subprocess.PIPE}
    with start(work, f'write(f := open("file", "w"), "kept"); repeat {loop}',
               stdout=writer, **streams) as child:
        assert not child.communicate(timeout=20)[1]
    os.close(writer)
    assert (child.returncode, (work.path / "file").read_text()) == (141, "kept\n")
