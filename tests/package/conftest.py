"""What the tests of `tenon package` share. Only scripts/test --packages runs them."""
import os
import shutil
import sys
from pathlib import Path

import pytest
from harness import BUILD, Workspace, conda

HERE = Path(__file__).parent

collect_ignore_glob = [] if "TENON_PACKAGES" in os.environ else ["*.py"]


class Patient(Workspace):
    def run(self, *argv, timeout=900, **options):
        """Any `tenon package` may be the one that compiles the runtime."""
        return super().run(*argv, timeout=timeout, **options)


@pytest.fixture(scope="session")
def author_in(tmp_path_factory):
    """Makes workspaces that have a moved installation, and share the runtimes that it compiles."""
    home = Workspace(tmp_path_factory.mktemp("home"))
    home.output("cmake", "--install", BUILD, "--prefix", "first")
    (home.path / "first").rename(home.path / "my tenon")
    tools = home.path / "tools"
    tools.mkdir()
    (tools / "auditwheel").symlink_to(conda("auditwheel") / "bin/auditwheel")

    def author_in(folder):
        work = Patient(folder)
        work.env = {"PATH": f"{home.path}/my tenon/bin:{tools}:/usr/bin:/bin", "HOME": home.path,
                    "TENON_CACHE": os.environ.get("TENON_CACHE", BUILD / "package-cache")}
        return work

    return author_in


@pytest.fixture
def work(author_in, tmp_path):
    return author_in(tmp_path)


@pytest.fixture(scope="session")
def xxh(author_in, tmp_path_factory):
    """A workspace in which xxh.r has been packaged, and its wheel installed in `site`."""
    work = author_in(tmp_path_factory.mktemp("xxh"))
    shutil.copy(HERE / "xxh.r", work.path)
    work.write("LICENSE", "Do as you like.\n")
    work.output("tenon", "package", "xxh.r", "-lxxhash", "--name", "xxh", "--version", "1.2.0",
                "--description", 'Hashes "fast", \\ é')
    work.output(sys.executable, "-m", "pip", "install", "--no-index", "--target", "site",
                *work.path.glob("dist/python/*.whl"))
    return work
