"""The tests of the hosts and plugins, run by the Python for Windows that they load them into."""
import pytest
from harness import SOURCE
from windows.wine import WINDOWS_BUILD, WINDOWS_HOSTS, windows_path

FILES = ["hosts/test_python.py", "hosts/test_python_typed.py", "hosts/test_sqlite.py",
         "hosts/test_sqlite_typed.py", "plugins/test_regex.py", "plugins/test_sqlite.py",
         "plugins/test_zlib.py"]


@pytest.mark.parametrize("file", FILES)
def test_they_pass(work, file):
    # micromamba puts packages of pure Python where Linux has them.
    env = {"PYTHONPATH": windows_path(WINDOWS_HOSTS / "lib/python3.11/site-packages"),
           "PYTHONUTF8": "1", "TENON_BUILD": windows_path(WINDOWS_BUILD),
           "WINEPATH": ";".join(map(windows_path, [WINDOWS_BUILD / "bin",
                                                   WINDOWS_HOSTS / "Library/bin"]))}
    work.output(WINDOWS_HOSTS / "python", "-m", "pytest", "-m", "not posix", "--tb=short",
                "--basetemp", windows_path(work.path / "inner"),
                windows_path(SOURCE / "tests" / file), env=env, timeout=900)
