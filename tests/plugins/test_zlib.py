"""The zlib plugin, against Python's own zlib and gzip."""
import gzip
import os
import random
import zlib

import caps
import pytest
from harness import SOURCE, python_host

tenon = python_host()
SAMPLES = [b"", b"a", b"\0" * 3_000_000, random.Random(1).randbytes(300_000)]


@pytest.fixture
def lib():
    return tenon.load("zlib")


@pytest.mark.parametrize("data", SAMPLES, ids=len)
def test_it_agrees_with_python(lib, data):
    assert zlib.decompress(lib.compress(data)) == gzip.decompress(lib.gzip(data, level=1)) == data
    assert lib.uncompress(zlib.compress(data)) == data
    assert lib.uncompress(gzip.compress(data) * 2) == data * 2
    assert lib.crc32(data[5:], lib.crc32(data[:5])) == zlib.crc32(data)


@pytest.mark.parametrize("data, message", [
    (b"", "cut short"), (zlib.compress(b"abc")[:-1], "cut short"), (b"plain text", "header"),
    (zlib.compress(b"abc") + b"junk", "header"), (zlib.compress(b"\0" * 10 ** 7), "limit")])
def test_bad_data_is_an_error(lib, data, message):
    with pytest.raises(tenon.Error, match=message):
        lib.uncompress(data, limit=10 ** 6)


@pytest.mark.parametrize("ending, start", [("\n", ""), ("\r\n", "\ufeff")])
def test_lines_are_the_same_however_the_file_was_saved(lib, work, ending, start):
    generator = random.Random(2)
    lines = ["caf\u00e9" * generator.choice([0, 1, 9, 40_000]) for _ in range(60)] + ["last"]
    for final in ("", ending):
        text = (start + ending.join(lines) + final).encode()
        assert list(lib.lines(work.write("a b.gz", gzip.compress(text)))) == lines
        assert list(lib.parallel_lines(work.path / "a b.gz")) == lines
        assert list(lib.lines(work.write("plain", text))) == lines
    assert list(lib.lines(work.write("empty.gz", gzip.compress(b"")))) == []


@pytest.mark.parametrize("name", ["lines", "parallel_lines"])
@pytest.mark.parametrize("rest", [b"abcd", b"abcd\n", b"a" * 200_000], ids=len)
def test_a_line_past_the_limit_is_an_error_after_the_earlier_ones(lib, work, name, rest):
    lines = getattr(lib, name)(work.write("a.gz", gzip.compress(b"\xef\xbb\xbfabc\r\n" + rest)), 3)
    assert next(lines) == "abc"
    with pytest.raises(tenon.Error, match="a.gz: a line is longer than the limit of 3 bytes"):
        next(lines)


def test_a_file_of_only_a_byte_order_mark_has_no_lines(lib, tmp_path):
    (tmp_path / "empty").write_bytes(b"\xef\xbb\xbf")
    assert list(lib.lines(tmp_path / "empty")) == []


def test_a_damaged_or_missing_file_is_an_error_and_not_the_end(lib, work):
    whole = gzip.compress(SAMPLES[3])
    for name, content in ("short.gz", whole[:-9]), ("crc.gz", whole[:-8] + b"????" + whole[-4:]):
        with pytest.raises(tenon.Error, match=name):
            list(lib.lines(work.write(name, content)))
    with pytest.raises(tenon.Error, match="absent.gz: No such file"):
        list(lib.lines("absent.gz"))


def test_a_file_that_is_cut_short_anywhere_is_an_error(lib, work):
    small = gzip.compress(b"one\ntwo\n")
    large = gzip.compress("".join(f"{n}\n" for n in range(200_000)).encode())
    cuts = [(small * 2)[:size] for size in range(1, 2 * len(small)) if size != len(small)]
    for cut in cuts + [large[:size] for size in (65_536, 100_000, 131_072, -1)]:
        with pytest.raises(tenon.Error, match="cut.gz: .* cut short"):
            list(lib.lines(work.write("cut.gz", cut)))
        with pytest.raises(tenon.Error, match="cut short"):
            lib.uncompress(cut)


@pytest.mark.parametrize("zeros", [0, 1, 512, 65_536 - 22, 200_000])
def test_zeros_may_pad_a_member_and_nothing_after_one_is_dropped(lib, work, zeros):
    one, two = (gzip.compress(text) + bytes(zeros) for text in (b"a\n", b"b\n"))
    assert lib.uncompress(one + two) == b"a\nb\n"
    assert list(lib.lines(work.write("two.gz", one + two))) == ["a", "b"]
    for rest in b"plain text\n", b"?" + two[1:]:
        lines = lib.lines(work.write("bad.gz", one + rest))
        assert next(lines) == "a"
        with pytest.raises(tenon.Error, match="bad.gz: incorrect header"):
            next(lines)


@pytest.mark.posix
def test_a_pipe_gives_each_line_as_it_comes(lib, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    packer, lines = zlib.compressobj(wbits=31), lib.lines(tmp_path / "pipe")
    with open(tmp_path / "pipe", "r+b", buffering=0) as pipe:
        for word in "one", "two":
            pipe.write(packer.compress(f"{word}\n".encode()) + packer.flush(zlib.Z_SYNC_FLUSH))
            assert next(lines) == word
        pipe.write(packer.flush())
    assert list(lines) == []


@pytest.mark.posix
def test_a_folder_is_not_an_empty_file(lib, tmp_path):
    with pytest.raises(tenon.Error, match="Is a directory"):
        list(lib.lines(tmp_path))


@pytest.mark.posix
def test_taking_one_line_at_a_time_does_not_use_up_descriptors(work):
    work.write("a.gz", gzip.compress(b"one\ntwo\n"))
    done = work.icon("""
        import io, lang
        procedure main()
           local lines
           lines := Proc.load(Files.find_native_lib("zlib"), "lines")
           every 1 to 3000 do lines("a.gz")
           write(lines("a.gz"))
        end""", preexec_fn=caps.descriptors(32))
    assert (done.stdout, done.stderr) == ("one\n", "")


def test_the_example(work):
    work.write("a.gz", gzip.compress(b"1\n2\n3\n4\n"))
    assert work.output("tenon", "run", SOURCE / "examples/plugins/zlib.icn", "a.gz") == "1\n2\n3\n"
