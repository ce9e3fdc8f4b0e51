"""tenon new. The tests of installation build what it writes."""
import caps
import pytest


def test_a_path_names_the_project_by_its_last_part(work):
    (work.path / "my things é").mkdir()
    assert "tenon build dove-tail.r" in work.output("tenon", "new", "my things é/dove-tail//")
    files = {file.name: file.read_text() for file in work.path.glob("my things é/dove-tail/*")}
    assert set(files) == {"CMakeLists.txt", "README.md", "dove-tail.r", "main.icn", "test.icn",
                          "pyproject.toml", "build_backend.py", "test.py", "test.lua", "test.sql"}
    assert "import dove_tail" in files["test.py"]
    assert '"./dove-tail"' in files["main.icn"] and "@" not in "".join(files.values())


def test_a_project_has_only_the_hosts_that_were_chosen(work):
    work.output("tenon", "new", "joint", "--for", "lua,sqlite")
    files = {file.name: file.read_text() for file in work.path.glob("joint/*")}
    assert {"test.lua", "test.sql"} < set(files) and not any(name.endswith(".py") for name in files)
    assert files["pyproject.toml"].endswith('for = ["lua", "sqlite"]\n')
    assert "pip" not in files["README.md"]
    assert "unknown host 'perl'" in work.complaint("tenon", "new", "other", "--for", "lua,perl")


@pytest.mark.parametrize("name", ["", ".", "/", "2nd", "a b", 'a"b', "a;b", "${x}", "a.r", "é",
                                  "a-", "a__b", "a" * 65])
def test_a_name_that_the_files_could_not_hold_is_refused(work, name):
    assert "cannot be a project's name" in work.complaint("tenon", "new", name)
    assert list(work.path.iterdir()) == []


def test_what_exists_is_never_replaced(work):
    mine = work.write("joint/joint.r", "mine")
    assert "cannot create joint: File exists" in work.complaint("tenon", "new", "joint")
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "mine"


def test_a_project_that_cannot_be_finished_is_removed(work):
    only_the_smaller_files = caps.file_size(400)
    complaint = work.complaint("tenon", "new", "joint", preexec_fn=only_the_smaller_files)
    assert "cannot write joint/" in complaint and "File too large" in complaint
    assert list(work.path.iterdir()) == []
