"""The .deb and the wheel, made from the build under test, and what starts from a git URL."""
import re
import shutil
import sys
import tarfile

import pytest
from harness import BUILD, SOURCE, conda
from installing import VERSION, WORDS, in_new_project, newcomer

PIP = sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"

# What these builds prove does not depend on optimisation, which is most of their cost.
UNOPTIMISED = "None"

USE_BOTH_HOSTS = """
import pathlib, re, sqlite3, tenon
db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(str(pathlib.Path(tenon.__file__).parent / "lib/tenon_sqlite"))
db.execute("select tenon_load('./joint.so')")
print(*tenon.load("./joint.so").words("mortise and"), sep="\\n")
print(*db.execute("select * from words(' tenon')").fetchone())
assert len(set(re.findall(r"\\S+/libtenon\\.so.*", open("/proc/self/maps").read()))) == 1
"""


@pytest.fixture
def repository(tmp_path):
    """A git repository of the source as it is now, committed or not."""
    work = newcomer(tmp_path / "repository")
    work.output("git", "init", "--quiet")
    work.output("git", f"--work-tree={SOURCE}", "add", "--all")
    work.output("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Snapshot")
    work.output("git", "branch", "--move", "main")
    return work.path


def check_pip_installs(requirement, tmp_path, **environment):
    venv = tmp_path / "a venv"
    work = newcomer(tmp_path, venv / "bin")
    work.output(sys.executable, "-m", "venv", "--without-pip", venv)
    work.output(*PIP, "--python", venv, "install", "--no-index", requirement,
                env=environment, timeout=900)

    in_new_project(work).output("tenon", "build", "joint.r")
    assert work.output("tenon", "run", "main.icn") == WORDS
    assert work.output("oit", "main.icn", "-x") == WORDS
    assert work.output("python", "-c", USE_BOTH_HOSTS) == WORDS
    return work, next(venv.glob("lib/python*/site-packages/tenon"))


def check_needs_only_libc(work, package):
    binaries = package / "_native.abi3.so", package / "lib/tenon_sqlite.so", *package.glob("bin/*")
    linked = set(re.findall(r"=> (.*?)(?: \(0x.*)?$", work.output("ldd", *binaries), re.MULTILINE))
    outside = {path.rpartition("/")[2] for path in linked if not path.startswith(str(package))}
    assert outside == {"libc.so.6", "libm.so.6"}
    return {file.name for file in package.parent.glob("tenon_rtl-*.dist-info/licenses/*")}


def test_the_wheel_needs_only_libc_and_carries_its_licences(tmp_path):
    newcomer(tmp_path).output(*PIP, "wheel", "--no-index", SOURCE,
                              f"--config-settings=built={BUILD}")
    wheel, = tmp_path.glob(f"tenon_rtl-{VERSION}-cp311-abi3-linux_*.whl")
    work, package = check_pip_installs(wheel, tmp_path)

    licences = check_needs_only_libc(work, package)
    assert {"LICENSE", "libtommath1"} <= licences
    assert len(licences) == 1 + len(list(package.glob("lib/libtenon-*")))

    work.output("cmake", "-B", "build", f"-DTenon_ROOT={package}")
    work.output("cmake", "--build", "build")
    work.output("ctest", "--test-dir", "build", "--no-tests=error")


def test_pip_installs_from_a_git_url(repository, tmp_path):
    check_pip_installs(f"git+{repository.as_uri()}", tmp_path,
                       CMAKE_BUILD_TYPE=UNOPTIMISED, CMAKE_GENERATOR="Ninja")


@pytest.mark.newest
@pytest.mark.parametrize("uses_its_libraries", [False, True])
def test_a_conda_python_builds_a_wheel_that_stands_alone(uses_its_libraries, tmp_path):
    found_first = {"PKG_CONFIG_PATH": str(conda("main") / "lib/pkgconfig")}
    work, package = check_pip_installs(
        SOURCE, tmp_path, CMAKE_BUILD_TYPE=UNOPTIMISED, CMAKE_GENERATOR="Ninja",
        **found_first if uses_its_libraries else {})
    licences = check_needs_only_libc(work, package)
    assert ("libedit" if uses_its_libraries else "libedit2") in licences


def test_the_source_archive_has_the_source_and_its_metadata(repository):
    work = newcomer(repository)
    work.output("git", "checkout", "--quiet", ".")
    name = work.output(sys.executable, "-c", "import backend; print(backend.build_sdist('.'))",
                       env={"PYTHONPATH": "packages/wheel:packages/ship"})
    with tarfile.open(repository / name.strip()) as archive:
        assert f"tenon_rtl-{VERSION}/pyproject.toml" in archive.getnames()
        assert archive.extractfile(f"tenon_rtl-{VERSION}/PKG-INFO").read().decode().startswith(
            f"Metadata-Version: 2.2\nName: tenon-rtl\nVersion: {VERSION}\n")


def test_a_new_project_builds_with_tenon_fetched_from_a_git_url(project, repository):
    recipe = project.path / "CMakeLists.txt"
    recipe.write_text(recipe.read_text().replace("find_package(Tenon REQUIRED)", f"""
        include(FetchContent)
        FetchContent_Declare(Tenon GIT_REPOSITORY {repository.as_uri()} GIT_TAG main)
        FetchContent_MakeAvailable(Tenon)"""))

    # Only rtt is compiled: the test of pip compiles the rest from a fresh clone.
    bare = newcomer(project.path)
    bare.output("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_BUILD_TYPE={UNOPTIMISED}")
    bare.output("cmake", "--build", "build", "--target", "plugin", timeout=900)
    shutil.rmtree(project.path / "build/_deps")
    assert project.output("tenon", "run", "../main.icn", cwd=project.path / "build") == WORDS


def test_the_deb_declares_what_it_links_and_follows_the_system_layout(tmp_path):
    work = newcomer(tmp_path, tmp_path / "root/usr/bin")
    work.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, timeout=900)
    deb, = tmp_path.glob(f"tenon_{VERSION}_*.deb")
    depends = set(re.findall(r"(?:^|, )([^ ,\n]+)", work.output("dpkg-deb", "-f", deb, "Depends")))
    assert {"gcc", "libc6", "libc6-dev", "libedit2", "libtommath1"} <= depends
    assert not any(name.startswith(("tenon", "libtenon", "python", "liblua")) for name in depends)

    work.output("dpkg-deb", "--extract", deb, "root")
    usr = tmp_path / "root/usr"
    assert {entry.name for entry in usr.iterdir()} == {"bin", "include", "lib", "share"}
    for file in ("lib/python3/dist-packages/tenon/_native.abi3.so", "lib/lua/5.4/tenon.so",
                 "lib/tenon/Makedefs", "lib/tenon/bin/rtt", "lib/tenon/include/imported.h",
                 "share/man/man1/tenon.1.gz", "share/doc/tenon/copyright"):
        assert (usr / file).is_file()
    in_new_project(work).output("tenon", "build", "joint.r")
    assert work.output("tenon", "run", "main.icn") == WORDS
