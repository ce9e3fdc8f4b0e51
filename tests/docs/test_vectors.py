"""examples/vectors."""
import random
import statistics
import struct
import sys

import pytest
from harness import BUILD, SOURCE, Workspace

EXAMPLE = SOURCE / "examples/vectors"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("vectors"))
    work.plugin((EXAMPLE / "vectors.r").read_text(), "-lm", name="vectors")
    return work


def test_icon_passes_lists(built):
    done = built.icon("""
        import io, lang
        procedure main()
           local v
           v := Proc.load_all("./vectors.so")
           write(v.distance([0, 0], [3, 4]), " ", v.cosine_distance([1, 0], [0, 2]))
           every write(!v.normalized([0, -2] | [0, 0]))
           every write(v.median([] | [7] | [9, 1, 2] | [4, 1, 9, 2]))
        end""")
    assert (done.stdout.split(), done.stderr) == ("5.0 1.0 0.0 -1.0 7.0 2.0 3.0".split(), "")


def query(work, *statements):
    return work.output("sqlite3", ":memory:", f".load {BUILD}/lib/tenon_sqlite",
                       "select 1 where tenon_load('./vectors.so') < 0", *statements).split()


def test_the_sql_example(built):
    assert query(built, f".read {EXAMPLE}/nearest.sql") == "olive 1.0 5.0 2.0 8.0 3.0".split()


@pytest.mark.parametrize("before, after", [(0, 0), (1, 0), (4, 3), (500, 0)])
def test_a_moving_median_agrees_with_python(built, before, after):
    numbers = random.Random(before).choices(range(-20, 20), k=200)
    found = query(built, f"select median(value) over (order by key rows between {before} preceding"
                         f" and {after} following) from json_each('{numbers}')")
    assert [*map(float, found)] == [statistics.median(numbers[max(i - before, 0):i + after + 1])
                                    for i in range(len(numbers))]


def test_blobs_are_packed_floats(built):
    blob = struct.pack("2f", 3, 4).hex()
    assert query(built, f"select distance(x'{blob}', zeroblob(8)), quote(median(null))") == [
        "5.0|NULL"]


def test_the_python_example(built):
    assert built.output(sys.executable, EXAMPLE / "nearest.py",
                        env={"PYTHONPATH": str(BUILD / "lib/python")}) == "10 1.0 2543\n"
