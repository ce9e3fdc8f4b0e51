"""examples/vectors."""
import pytest
from harness import SOURCE, Workspace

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
